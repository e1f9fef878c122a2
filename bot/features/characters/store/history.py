"""The last few changes that GMs made to each character outside a fight."""

import sqlite3
from typing import NamedTuple

from bot.db.carried import Identity
from bot.db.connection import Database

MOST_KEPT = 5  # for each character
_ROW = "guild = ? AND owner = ? AND key = ?"


class Change(NamedTuple):
    gm: int
    at: float
    text: str  # not escaped


def record(connection: sqlite3.Connection, guild: int, who: Identity, change: Change) -> None:
    connection.execute("INSERT INTO character_changes VALUES (NULL, ?, ?, ?, ?, ?, ?)", (guild, *who, *change))
    older = f"SELECT id FROM character_changes WHERE {_ROW} ORDER BY id DESC LIMIT -1 OFFSET {MOST_KEPT}"
    connection.execute(f"DELETE FROM character_changes WHERE id IN ({older})", (guild, *who))


async def of(database: Database, guild: int, who: Identity) -> list[Change]:
    """Return a character's changes, the newest first."""
    query = f"SELECT gm, at, text FROM character_changes WHERE {_ROW} ORDER BY id DESC"
    return [Change(*row) for row in await database.rows(query, guild, *who)]


def hand_over(connection: sqlite3.Connection, guild: int, old: Identity, new: Identity) -> None:
    connection.execute(f"UPDATE character_changes SET owner = ?, key = ? WHERE {_ROW}", (*new, guild, *old))


def forget(connection: sqlite3.Connection, guild: int, who: Identity) -> None:
    connection.execute(f"DELETE FROM character_changes WHERE {_ROW}", (guild, *who))
