"""The wounds that characters carry from fight to fight."""

import sqlite3
from collections.abc import Callable

from pydantic import TypeAdapter

from bot.store.database import Database
from bot.store.keys import CHARACTER_NAMES, character_names, key_for, names_by_key
from rules.model.state import Carried
from rules.play.between_fights import survivors_and_fallen, taken_away
from rules.table.campaign import Patient, leaves_wounds, may_mark, takes_wounds_back
from rules.table.sitting import Sitting, Step

_BODY = TypeAdapter(Carried)
_NEWEST = "ORDER BY ended_at DESC, rowid DESC LIMIT 1"
_CURRENT = f"SELECT body FROM carried WHERE guild = ? AND owner = ? AND key = ? {_NEWEST}"


def record(connection: sqlite3.Connection, step: Step) -> None:
    """Part of every step's transaction. Only an ending, or the undoing of one, writes anything."""
    sitting, encounter = step.after, step.after.encounter
    if takes_wounds_back(step):
        connection.execute("DELETE FROM carried WHERE guild = ? AND encounter = ?", (sitting.guild, sitting.id))
    elif leaves_wounds(step):
        for who in survivors_and_fallen(encounter):
            if who.keeper is None:
                continue
            name = who.sheet.name
            key = key_for(name, character_names(connection, sitting.guild, who.keeper))
            if _may_mark(connection, sitting, who.keeper, key):
                body = _BODY.dump_json(taken_away(sitting.pack, who)).decode()
                connection.execute(
                    "REPLACE INTO carried VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (sitting.guild, who.keeper, key, sitting.id, sitting.channel, name, step.at, body),
                )


def _may_mark(connection: sqlite3.Connection, sitting: Sitting, keeper: int, key: str) -> bool:
    current = connection.execute(_CURRENT, (sitting.guild, keeper, key)).fetchone()
    query = "SELECT 1 FROM encounters CROSS JOIN steps ON encounter = id WHERE channel = ? AND user = ? LIMIT 1"
    plays_there = bool(connection.execute(query, (sitting.channel, keeper)).fetchone())
    return may_mark(sitting.encounter, current and _BODY.validate_json(current[0]), plays_there=plays_there)


def rename(connection: sqlite3.Connection, guild: int, owner: int, old: str, new: str) -> None:
    """The wounds take the new name, in place of any that a character who is gone left under it."""
    names = character_names(connection, guild, owner)
    key = key_for(old, names)
    connection.execute(
        "DELETE FROM carried WHERE guild = ? AND owner = ? AND key = ? AND key != ? "
        "AND key NOT IN (SELECT key FROM characters WHERE guild = carried.guild AND owner = carried.owner)",
        (guild, owner, key_for(new, names), key),
    )
    connection.execute(
        "UPDATE carried SET name = ? WHERE guild = ? AND owner = ? AND key = ?", (new, guild, owner, key)
    )


async def carried_by(database: Database, guild: int, owner: int, name: str) -> Carried | None:
    names = names_by_key(await database.rows(CHARACTER_NAMES, guild, owner, guild, owner))
    for (body,) in await database.rows(_CURRENT, guild, owner, key_for(name, names)):
        return _BODY.validate_json(body)
    return None


async def patients(database: Database, guild: int) -> list[Patient]:
    rows = await database.rows(
        "SELECT owner, key, coalesce(json_extract(sheet, '$.name'), name), channel "
        "FROM carried LEFT JOIN characters USING (guild, owner, key) "
        "WHERE guild = ? ORDER BY key, owner, ended_at, carried.rowid",
        guild,
    )
    return list({(owner, key): Patient(owner, name, channel, key) for owner, key, name, channel in rows}.values())


async def treat(
    database: Database, guild: int, chosen: list[Patient], heal: Callable[[Carried], Carried]
) -> list[tuple[Patient, Carried, Carried]]:
    """Heals them all in one transaction, and gives each with their state before and after."""

    def work(connection: sqlite3.Connection) -> list[tuple[Patient, Carried, Carried]]:
        query = f"SELECT rowid, body FROM carried WHERE guild = ? AND owner = ? AND key = ? {_NEWEST}"
        changes = []
        for patient in chosen:
            key = patient.key or key_for(patient.name, character_names(connection, guild, patient.owner))
            for row, body in connection.execute(query, (guild, patient.owner, key)).fetchall():
                before = _BODY.validate_json(body)
                after = heal(before)
                connection.execute(
                    "UPDATE carried SET body = ? WHERE rowid = ?", (_BODY.dump_json(after).decode(), row)
                )
                changes.append((patient, before, after))
        return changes

    return await database.write(work)
