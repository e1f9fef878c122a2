"""The pictures of maps. A fight holds only a picture's digest, so a deleted one is gone from its snapshots too."""

from bot.db.connection import Database


async def load(database: Database, digest: str) -> bytes | None:
    """Return a picture as WebP, or None if it has been deleted."""
    rows = await database.rows("SELECT image FROM art WHERE digest = ?", digest)
    return rows[0][0] if rows else None
