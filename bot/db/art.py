"""The pictures of maps. A fight holds only a picture's digest, so a deleted one is gone from its snapshots too.

A picture lasts while it has rows in both `art_uploads` and `art_uses`. The schema's triggers see to that, and to
saved encounters.
"""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.db.connection import Database
from rules.session.session import Session, Step

KEPT_FOR_UNDO = 10  # pictures in each encounter, beside the one that it shows


async def load(database: Database, digest: str) -> bytes | None:
    """Return a picture as WebP, or None if it has been deleted."""
    rows = await database.rows("SELECT image FROM art WHERE digest = ?", digest)
    return rows[0][0] if rows else None


@asynccontextmanager
async def storing(database: Database, session: Session, owner: int, digest: str, image: bytes) -> AsyncIterator[None]:
    """Store a picture for the step that the block takes, and drop it again if that step is not taken."""

    def work(connection: sqlite3.Connection) -> bool:
        connection.execute("INSERT OR IGNORE INTO art VALUES (?, ?)", (digest, image))
        connection.execute("INSERT OR IGNORE INTO art_uploads VALUES (?, ?, ?)", (digest, session.guild, owner))
        return _use(connection, session, digest)

    is_new = await database.write(work)
    try:
        yield
    except Exception:
        if is_new:
            await database.write(lambda connection: release(connection, "id = ? AND digest = ?", session.id, digest))
        raise


def record(connection: sqlite3.Connection, step: Step) -> None:
    """Keep the picture that a step brings in, as from a saved encounter, and drop those that were replaced long ago."""
    after = step.after
    if (art := after.encounter.art) and art != (step.before and step.before.encounter.art):
        _use(connection, after, art.digest)
        connection.execute(
            "DELETE FROM art_uses WHERE id IN "
            "(SELECT id FROM art_uses WHERE encounter = ? AND digest != ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            (after.id, art.digest, KEPT_FOR_UNDO),
        )


def _use(connection: sqlite3.Connection, session: Session, digest: str) -> bool:
    """Note that an encounter has a picture, if its server still does. Return whether this is news."""
    query = (
        "INSERT OR IGNORE INTO art_uses (digest, guild, encounter) "
        "SELECT digest, guild, ? FROM art_uploads WHERE digest = ? AND guild = ?"
    )
    return connection.execute(query, (session.id, digest, session.guild)).rowcount > 0


def release(connection: sqlite3.Connection, which: str, *parameters: int | str) -> None:
    """Let go of the pictures that these encounters do not show."""
    connection.execute(
        f"DELETE FROM art_uses WHERE encounter IN (SELECT id FROM encounters WHERE {which}) "
        "AND NOT instr((SELECT CAST(state AS TEXT) FROM encounters WHERE id = encounter), digest)",
        parameters,
    )
