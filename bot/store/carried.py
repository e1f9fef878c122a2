"""The wounds that characters carry from fight to fight."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import TypeAdapter

from bot.store.database import Database
from rules.basics.names import fold
from rules.model.commands import Begin
from rules.model.state import Carried
from rules.play.between_fights import survivors_and_fallen, taken_away
from rules.table.sitting import Sitting, Step

_BODY = TypeAdapter(Carried)
_NEWEST = "ORDER BY ended_at DESC, rowid DESC LIMIT 1"
_CURRENT = f"SELECT body FROM carried WHERE guild = ? AND owner = ? AND key = ? {_NEWEST}"


@dataclass(frozen=True)
class Patient:
    """A character with a record. `channel` is where they last fought."""

    owner: int
    name: str
    channel: int


def record(connection: sqlite3.Connection, step: Step) -> None:
    """Part of every step's transaction. Only an ending, or the undoing of one, writes anything."""
    if step.before is None:
        return
    sitting, was, encounter = step.after, step.before.encounter.phase, step.after.encounter
    if was == "ended" and encounter.phase != "ended":
        connection.execute("DELETE FROM carried WHERE guild = ? AND encounter = ?", (sitting.guild, sitting.id))
    elif encounter.phase == "ended" and encounter.settings.carry and (was == "running" or type(step.command) is Begin):
        for who in survivors_and_fallen(encounter):
            if who.keeper is not None and _may_mark(connection, sitting, who.keeper, who.sheet.name):
                name, body = who.sheet.name, _BODY.dump_json(taken_away(sitting.pack, who)).decode()
                connection.execute(
                    "REPLACE INTO carried VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (sitting.guild, who.keeper, fold(name), sitting.id, sitting.channel, name, step.at, body),
                )


def _may_mark(connection: sqlite3.Connection, sitting: Sitting, keeper: int, name: str) -> bool:
    """Anyone can start a fight and enrol anyone, so it counts only under a server's GM or where the player plays."""
    if any(
        _BODY.validate_json(body).dead for (body,) in connection.execute(_CURRENT, (sitting.guild, keeper, fold(name)))
    ):
        return False  # they died in another fight meanwhile
    query = "SELECT 1 FROM encounters CROSS JOIN steps ON encounter = id WHERE channel = ? AND user = ? LIMIT 1"
    return sitting.encounter.official or bool(connection.execute(query, (sitting.channel, keeper)).fetchone())


def rename(connection: sqlite3.Connection, guild: int, owner: int, old: str, new: str) -> None:
    connection.execute("DELETE FROM carried WHERE guild = ? AND owner = ? AND key = ?", (guild, owner, fold(new)))
    connection.execute(
        "UPDATE carried SET key = ?, name = ? WHERE guild = ? AND owner = ? AND key = ?",
        (fold(new), new, guild, owner, fold(old)),
    )


async def carried_by(database: Database, guild: int, owner: int, name: str) -> Carried | None:
    for (body,) in await database.rows(_CURRENT, guild, owner, fold(name)):
        return _BODY.validate_json(body)
    return None


async def patients(database: Database, guild: int) -> list[Patient]:
    rows = await database.rows(
        "SELECT owner, key, name, channel FROM carried WHERE guild = ? ORDER BY key, owner, ended_at, rowid", guild
    )
    return list({(owner, key): Patient(owner, name, channel) for owner, key, name, channel in rows}.values())


async def treat(
    database: Database, guild: int, chosen: list[Patient], heal: Callable[[Carried], Carried]
) -> list[tuple[Patient, Carried, Carried]]:
    """Heals them all in one transaction, and gives each with their state before and after."""

    def work(connection: sqlite3.Connection) -> list[tuple[Patient, Carried, Carried]]:
        query = f"SELECT rowid, body FROM carried WHERE guild = ? AND owner = ? AND key = ? {_NEWEST}"
        changes = []
        for patient in chosen:
            for row, body in connection.execute(query, (guild, patient.owner, fold(patient.name))).fetchall():
                before = _BODY.validate_json(body)
                after = heal(before)
                connection.execute(
                    "UPDATE carried SET body = ? WHERE rowid = ?", (_BODY.dump_json(after).decode(), row)
                )
                changes.append((patient, before, after))
        return changes

    return await database.write(work)
