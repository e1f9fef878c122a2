"""Wounds stay with a name: a member's character who takes a name that another gave up inherits its wounds."""

import sqlite3
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.db import carried
from bot.db.carried import Identity
from bot.db.keys import character_names, key_for
from rules.flow.between_fights import is_marked
from rules.model.marks import Carried
from rules.util.names import fold
from rules.util.refusal import Refusal

_BODY = TypeAdapter(Carried)
_ROW = "guild = ? AND owner = ? AND key = ?"


class Record(NamedTuple):
    encounter: int
    channel: int
    ended_at: float
    body: str

    @property
    def carried(self) -> Carried:
        return _BODY.validate_json(self.body)


def record_of(connection: sqlite3.Connection, guild: int, who: Identity) -> Record | None:
    query = f"SELECT encounter, channel, ended_at, body FROM carried WHERE {_ROW} ORDER BY ended_at DESC, rowid DESC"
    return next((Record(*row) for row in connection.execute(query, (guild, *who)).fetchall()), None)


def _give_up(connection: sqlite3.Connection, guild: int, who: Identity, name: str) -> None:
    record = record_of(connection, guild, who) or (None,) * len(Record._fields)
    connection.execute(
        "REPLACE INTO former_names VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (guild, who[0], name, *who, *record)
    )


def note_renames(connection: sqlite3.Connection, guild: int, owner: int) -> None:
    """Move wound records to characters' current names. A fight writes them under the name that joined it."""
    query = (
        "SELECT DISTINCT key, name, json_extract(sheet, '$.name') AS now FROM carried "
        "JOIN characters USING (guild, owner, key) WHERE guild = ? AND owner = ? AND name != now"
    )
    for key, old, new in connection.execute(query, (guild, owner)).fetchall():
        if fold(old) != fold(new):
            _give_up(connection, guild, (owner, key), old)
        connection.execute(f"UPDATE carried SET name = ? WHERE {_ROW}", (new, guild, owner, key))


def left_under(
    connection: sqlite3.Connection, guild: int, owner: int, name: str
) -> list[tuple[str, Identity, Record | None]]:
    """Return each given-up spelling of the name, with who had it and what they carried."""
    query = (
        "SELECT name, holder, key, encounter, channel, ended_at, body FROM former_names WHERE guild = ? AND owner = ?"
    )
    return [
        (former, (holder, key), Record(*record) if record[-1] else None)
        for former, holder, key, *record in connection.execute(query, (guild, owner)).fetchall()
        if fold(former) == fold(name)
    ]


def take(
    connection: sqlite3.Connection,
    guild: int,
    who: Identity,
    name: str,
    *,
    comes_from: Identity | None = None,
    may_inherit: bool = True,
) -> None:
    """Give a character a name and the wounds left under it, or refuse if those conflict with their own.

    Call this before the sheet is saved. `comes_from` is whose wound record the character brings, if any.
    """
    owner, key = who
    if any(other != who for other in carried.fighting_as(connection, guild, owner, name)):
        raise Refusal("not_now", f"Another {name} of the same player is in a fight. Use that name after the fight.")
    left = left_under(connection, guild, owner, name)
    brought = record_of(connection, guild, comes_from) if comes_from else None
    records = [record for _, holder, record in left if not (brought and holder == comes_from)]
    vacated = key_for(name, character_names(connection, guild, owner))
    is_vacant = not connection.execute(f"SELECT 1 FROM characters WHERE {_ROW}", (guild, owner, vacated)).fetchone()
    if is_vacant:
        records.append(record_of(connection, guild, (owner, vacated)))
    marked = [record for record in (*records, brought) if record and is_marked(record.carried)]
    kept = marked[-1] if marked else brought or next(filter(None, reversed(records)), None)
    if any(record.carried != marked[-1].carried for record in marked) or (
        marked and kept != brought and not may_inherit
    ):
        raise Refusal(
            "invalid",
            f"The same player has had another {name}, whose wounds or death stay with that name. "
            "Choose another name with /character edit.",
        )
    connection.executemany(
        "DELETE FROM former_names WHERE guild = ? AND owner = ? AND name = ?", [(guild, owner, old) for old, *_ in left]
    )
    if is_vacant and vacated != key:
        connection.execute(f"DELETE FROM carried WHERE {_ROW}", (guild, owner, vacated))
    if kept and kept != record_of(connection, guild, who):
        connection.execute(f"DELETE FROM carried WHERE {_ROW}", (guild, *who))
        connection.execute(
            "INSERT INTO carried (guild, owner, key, name, encounter, channel, ended_at, body) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (guild, *who, name, *kept),
        )


def correct(connection: sqlite3.Connection, guild: int, who: Identity, mistaken: Record, wounds: Carried) -> None:
    """Replace a mistaken record under the names that a character gave up while they had it."""
    query = "SELECT owner, name, body FROM former_names WHERE guild = ? AND holder = ? AND key = ? AND ended_at = ?"
    for owner, name, body in connection.execute(query, (guild, *who, mistaken.ended_at)).fetchall():
        if _BODY.validate_json(body) == mistaken.carried:
            connection.execute(
                "UPDATE former_names SET body = ? WHERE guild = ? AND owner = ? AND name = ?",
                (_BODY.dump_json(wounds).decode(), guild, owner, name),
            )


def hand_over(connection: sqlite3.Connection, guild: int, name: str, old: Identity, new: Identity) -> None:
    """Clear the old owner's wound record after a gift. Call this after `take`, which copies the record."""
    _give_up(connection, guild, old, name)
    connection.execute(f"DELETE FROM carried WHERE {_ROW}", (guild, *old))
    connection.execute(
        "UPDATE former_names SET holder = ?, key = ? WHERE guild = ? AND holder = ? AND key = ?", (*new, guild, *old)
    )
