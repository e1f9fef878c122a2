"""Encounters and creatures that a GM has saved. They are that GM's alone, so nobody can peek."""

import sqlite3

from bot.store import portraits
from bot.store.database import Database
from bot.store.keys import key_for
from rules.basics.refusal import Refusal
from rules.basics.terms import Role
from rules.content.preset import Preset
from rules.content.sheet import Sheet

MAX_SAVED = 200  # for each GM in a server


class Creature(Sheet):
    hidden: bool = False
    elite: int | None = None
    role: Role | None = None

    @property
    def sheet(self) -> Sheet:
        return Sheet(**{name: getattr(self, name) for name in Sheet.model_fields})


async def _bodies(database: Database, guild: int, owner: int, kind: str) -> list[str]:
    query = "SELECT body FROM saved WHERE guild = ? AND owner = ? AND kind = ? ORDER BY key"
    return [body for (body,) in await database.rows(query, guild, owner, kind)]


async def encounters(database: Database, guild: int, owner: int) -> list[Preset]:
    return [Preset.model_validate_json(body) for body in await _bodies(database, guild, owner, "encounter")]


async def creatures(database: Database, guild: int, owner: int) -> list[Creature]:
    return [Creature.model_validate_json(body) for body in await _bodies(database, guild, owner, "creature")]


def _key(connection: sqlite3.Connection, guild: int, owner: int, kind: str, name: str) -> str:
    query = "SELECT key, json_extract(body, '$.name') FROM saved WHERE guild = ? AND owner = ? AND kind = ?"
    return key_for(name, dict(connection.execute(query, (guild, owner, kind))))


async def save(database: Database, guild: int, owner: int, thing: Preset | Sheet) -> bool:
    """Says whether it took the place of one with the same name."""
    kind = "encounter" if isinstance(thing, Preset) else "creature"

    def work(connection: sqlite3.Connection) -> bool:
        row = (guild, owner, kind, _key(connection, guild, owner, kind, thing.name), thing.model_dump_json())
        query = "DELETE FROM saved WHERE guild = ? AND owner = ? AND kind = ? AND key = ?"
        replaced = connection.execute(query, row[:-1]).rowcount > 0
        connection.execute("INSERT INTO saved VALUES (?, ?, ?, ?, ?)", row)
        (count,) = connection.execute("SELECT count(*) FROM saved WHERE guild = ? AND owner = ?", row[:2]).fetchone()
        if count > MAX_SAVED:
            raise Refusal("limit", f"You can save {MAX_SAVED} encounters and creatures. Drop one with /gm forget.")
        return replaced

    return await database.write(work)


async def forget(database: Database, guild: int, owner: int, thing: Preset | Sheet) -> None:
    kind = "encounter" if isinstance(thing, Preset) else "creature"
    query = "DELETE FROM saved WHERE guild = ? AND owner = ? AND kind = ? AND key = ?"

    def work(connection: sqlite3.Connection) -> None:
        key = _key(connection, guild, owner, kind, thing.name)
        connection.execute(query, (guild, owner, kind, key))
        if isinstance(thing, Sheet):
            portraits.drop(connection, guild, owner, portraits.CREATURE + key)

    await database.write(work)
