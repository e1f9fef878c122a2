"""Encounters and creatures that a GM has saved. They are private unless shared with the server's GMs."""

import sqlite3
from dataclasses import dataclass

from bot.db import portraits
from bot.db.connection import Database
from bot.db.keys import key_for
from rules.content.preset import Preset
from rules.content.sheet import Sheet
from rules.util.refusal import Refusal
from rules.util.terms import Role

MAX_SAVED = 200  # for each GM in a server
_ROW = "guild = ? AND owner = ? AND kind = ? AND key = ?"


class Creature(Sheet):
    hidden: bool = False
    elite: int | None = None
    role: Role | None = None

    @property
    def sheet(self) -> Sheet:
        return Sheet(**{name: getattr(self, name) for name in Sheet.model_fields})


@dataclass(frozen=True)
class Heading:
    """The name and description of a saved encounter or creature, without its body."""

    guild: int
    owner: int
    kind: str
    key: str
    name: str
    text: str
    shared: bool

    @property
    def row(self) -> tuple[int, int, str, str]:
        return self.guild, self.owner, self.kind, self.key


async def headings(database: Database, guild: int, user: int, kind: str, *, shared: bool = False) -> list[Heading]:
    """Return a member's own saved things and then, with `shared`, those that others have shared."""
    query = (
        "SELECT guild, owner, kind, key, name, text, shared FROM saved_headings "
        "WHERE guild = ?1 AND kind = ?3 AND (owner = ?2 OR (shared AND ?4)) ORDER BY owner != ?2, key, owner"
    )
    return [Heading(*row) for row in await database.rows(query, guild, user, kind, shared)]


async def body_of(database: Database, heading: Heading) -> str:
    for (body,) in await database.rows(f"SELECT body FROM saved WHERE {_ROW}", *heading.row):
        return str(body)
    raise Refusal("stale", f"{heading.name} is no longer saved. Choose another.")


async def cast_of(database: Database, heading: Heading) -> list[str]:
    """Return the kind of each creature in a saved encounter, without parsing the rest of it."""
    query = (
        "SELECT coalesce(json_extract(value, '$.creature.name'), json_extract(value, '$.creature')) FROM saved, "
        "json_each(body, '$.groups') WHERE guild = ? AND owner = ? AND kind = ? AND saved.key = ?"
    )
    return [name for (name,) in await database.rows(query, *heading.row)]


async def share(database: Database, heading: Heading, *, shared: bool) -> None:
    await database.change(f"UPDATE saved_headings SET shared = ? WHERE {_ROW}", shared, *heading.row)


async def creatures(database: Database, guild: int, owner: int) -> list[Creature]:
    query = "SELECT body FROM saved WHERE guild = ? AND owner = ? AND kind = 'creature' ORDER BY key"
    return [Creature.model_validate_json(body) for (body,) in await database.rows(query, guild, owner)]


async def save(database: Database, guild: int, owner: int, thing: Preset | Sheet, *, past_limit: bool = False) -> bool:
    """Save an encounter or a creature. Return whether it replaced one with the same name."""
    kind = "encounter" if isinstance(thing, Preset) else "creature"

    def work(connection: sqlite3.Connection) -> bool:
        query = "SELECT key, name FROM saved_headings WHERE guild = ? AND owner = ? AND kind = ?"
        row = guild, owner, kind, key_for(thing.name, dict(connection.execute(query, (guild, owner, kind))))
        earlier = connection.execute(f"SELECT shared FROM saved_headings WHERE {_ROW}", row).fetchone()
        replaced = connection.execute(f"DELETE FROM saved WHERE {_ROW}", row).rowcount > 0
        connection.execute("INSERT INTO saved VALUES (?, ?, ?, ?, ?)", (*row, thing.model_dump_json()))
        if earlier:  # a trigger has just added a new heading
            connection.execute(f"UPDATE saved_headings SET shared = ? WHERE {_ROW}", (*earlier, *row))
        (count,) = connection.execute("SELECT count(*) FROM saved WHERE guild = ? AND owner = ?", row[:2]).fetchone()
        if count > MAX_SAVED and not (past_limit or replaced):
            raise Refusal("limit", f"You can save {MAX_SAVED} encounters and creatures. Drop one with /gm forget.")
        return replaced

    return await database.write(work)


async def forget(database: Database, heading: Heading) -> None:
    def work(connection: sqlite3.Connection) -> None:
        connection.execute(f"DELETE FROM saved WHERE {_ROW}", heading.row)
        if heading.kind == "creature":
            portraits.drop(connection, heading.guild, heading.owner, portraits.CREATURE + heading.key)

    await database.write(work)
