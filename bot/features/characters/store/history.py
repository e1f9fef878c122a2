"""The last few changes that GMs made to each character outside a fight."""

import sqlite3
from typing import NamedTuple

from bot.db.carried import Identity
from bot.db.connection import Database
from rules.content.belongings import Things
from rules.model.marks import Carried
from rules.util.terms import Data

MOST_KEPT = 5  # for each character
_ROW = "guild = ? AND owner = ? AND key = ?"


class Change(NamedTuple):
    gm: int
    at: float
    text: str  # not escaped


class Reversal(Data):
    """How to take a change back: the things to add, or the wounds to restore while they are still as `after`."""

    things: Things = {}
    before: Carried | None = None
    after: Carried | None = None
    fought_at: float = 0  # when their last fight ended, since a later one may leave them just as `after`


class Outcome(NamedTuple):
    text: str  # not escaped, such as "RWS 40 → 45"
    reversal: Reversal | None = None
    is_recorded: bool = True


def record(
    connection: sqlite3.Connection, guild: int, who: Identity, request: int, change: Change, reversal: Reversal | None
) -> None:
    """Save a change under the id of its request, which no later change can have."""
    row = request, guild, *who, *change, reversal and reversal.model_dump_json()
    connection.execute("INSERT INTO character_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    older = f"SELECT id FROM character_changes WHERE {_ROW} ORDER BY id DESC LIMIT -1 OFFSET {MOST_KEPT}"
    connection.execute(f"DELETE FROM character_changes WHERE id IN ({older})", (guild, *who))


def undoable(connection: sqlite3.Connection, guild: int, request: int) -> tuple[Identity, str, Reversal] | None:
    query = "SELECT owner, key, text, reversal FROM character_changes WHERE id = ? AND guild = ? AND reversal NOT NULL"
    for owner, key, text, reversal in connection.execute(query, (request, guild)).fetchall():
        return (owner, key), text, Reversal.model_validate_json(reversal)
    return None


def forget_change(connection: sqlite3.Connection, request: int) -> None:
    connection.execute("DELETE FROM character_changes WHERE id = ?", (request,))


async def of(database: Database, guild: int, who: Identity) -> list[Change]:
    """Return a character's changes, the newest first."""
    query = f"SELECT gm, at, text FROM character_changes WHERE {_ROW} ORDER BY id DESC"
    return [Change(*row) for row in await database.rows(query, guild, *who)]


def hand_over(connection: sqlite3.Connection, guild: int, old: Identity, new: Identity) -> None:
    connection.execute(f"UPDATE character_changes SET owner = ?, key = ? WHERE {_ROW}", (*new, guild, *old))


def forget(connection: sqlite3.Connection, guild: int, who: Identity) -> None:
    connection.execute(f"DELETE FROM character_changes WHERE {_ROW}", (guild, *who))
