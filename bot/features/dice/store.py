"""Secret rolls, kept apart from an encounter's steps so that nothing but the GM's desk can show them."""

import sqlite3

from bot.db.connection import Database
from rules.session.session import Session

MAX_KEPT = 5  # for each encounter
MAX_LINE = 180  # so that all of them fit their list at the desk
_NEWEST = "FROM secret_rolls WHERE encounter = ? ORDER BY id DESC LIMIT ?"


async def keep_secret(database: Database, session: Session, member: int, line: str) -> None:
    """Save a roll's line of Markdown, and drop the oldest beyond the limit."""

    def work(connection: sqlite3.Connection) -> None:
        connection.execute(
            "INSERT INTO secret_rolls (encounter, guild, member, line) SELECT id, guild, ?, ? FROM encounters "
            "WHERE id = ?",
            (member, line, session.id),
        )
        connection.execute(
            f"DELETE FROM secret_rolls WHERE encounter = ? AND id NOT IN (SELECT id {_NEWEST})",
            (session.id, session.id, MAX_KEPT),
        )

    await database.write(work)


async def secret_lines(database: Database, encounter_id: int) -> list[str]:
    """Return an encounter's secret rolls as lines of Markdown, the newest first."""
    return [line for (line,) in await database.rows(f"SELECT line {_NEWEST}", encounter_id, MAX_KEPT)]
