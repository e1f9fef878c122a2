"""Keeping the belongings on members' sheets in step with their fights.

Each step writes what it changed, so an undo writes the opposite. A thing is in one live fight at a time.
"""

import json
import sqlite3
from collections import Counter

from bot.db.carried import Identity, character_key, identity_of
from bot.db.connection import Database
from bot.db.keys import key_of_character
from rules.combat.equipment.belongings import name_of
from rules.content.belongings import Things, minus, plus, require_room
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.model.commands import Loot, Play, Undo
from rules.model.state import Combatant, Encounter
from rules.session.personal import STAND_INS
from rules.session.session import Session, Step
from rules.util.refusal import Refusal

_IN_FIGHTS = """
SELECT json_extract(value, '$.sheet.name'), json_extract(value, '$.likeness.key'), json_extract(value, '$.belongings')
FROM encounters, json_each(CAST(state AS TEXT), '$.combatants')
WHERE guild = ? AND live AND encounters.id != ? AND json_valid(CAST(state AS TEXT))
AND json_extract(value, '$.keeper') = ? AND json_extract(value, '$.keeps')
AND json_extract(value, '$.status') != 'removed'
"""


def in_fights(connection: sqlite3.Connection, guild: int, identity: Identity, *, but_for: int = 0) -> Things:
    """Return the belongings that a character has with them in live fights."""
    total: Things = {}
    for name, likeness, things in connection.execute(_IN_FIGHTS, (guild, but_for, identity[0])).fetchall():
        if character_key(connection, guild, identity[0], name, likeness) == identity[1]:
            total = plus(total, json.loads(things))
    return total


async def elsewhere(database: Database, session: Session, owner: int, sheet: Sheet) -> Things:
    """Return the belongings on a sheet that cannot come to this fight: they are in another, or gone."""

    def work(connection: sqlite3.Connection) -> Things:
        identity = owner, key_of_character(connection, session.guild, owner, sheet.name)
        return minus(sheet.belongings, _available(connection, session, identity, sheet.name))

    return await database.read(work) if sheet.belongings else {}


def _sheet(connection: sqlite3.Connection, guild: int, pack: Pack, identity: Identity, name: str) -> Sheet | None:
    """Return a character's stored sheet, or else the ready-made one. There is none once they are deleted or given."""
    query = "SELECT sheet FROM characters WHERE guild = ? AND owner = ? AND key = ?"
    if row := connection.execute(query, (guild, *identity)).fetchone():
        return Sheet.model_validate_json(row[0])
    return next((sheet for sheet in pack.characters.values() if sheet.name == name), None)


def _available(connection: sqlite3.Connection, session: Session, identity: Identity, name: str) -> Things:
    """Return a character's belongings that are in no live fight but this one."""
    sheet = _sheet(connection, session.guild, session.pack, identity, name)
    return minus(sheet.belongings if sheet else {}, in_fights(connection, session.guild, identity, but_for=session.id))


def change(connection: sqlite3.Connection, guild: int, pack: Pack, identity: Identity, name: str, by: Things) -> None:
    """Add to a character's belongings, or take from them. A ready-made character becomes their player's own."""
    if sheet := _sheet(connection, guild, pack, identity, name):
        things = plus(sheet.belongings, by)
        require_room(things, sheet.name)
        saved = sheet.model_copy(update={"belongings": things}).model_dump_json()
        connection.execute(
            "INSERT INTO characters VALUES (?, ?, ?, ?) ON CONFLICT (guild, owner, key) DO UPDATE SET sheet = ?",
            (guild, *identity, saved, saved),
        )


def _keepers(encounter: Encounter) -> dict[int, Combatant]:
    return {who.id: who for who in encounter.roster if who.keeps and who.keeper and who.keeper not in STAND_INS}


def record(connection: sqlite3.Connection, step: Step) -> None:
    """Save a step's changes in its transaction. Refuse one that would have a thing in two places."""
    if step.before is None:
        return
    session, before = step.after, _keepers(step.before.encounter)
    is_live = session.encounter.phase != "ended"
    reopens = is_live and step.before.encounter.phase == "ended"
    # Using an item is never refused, since orders and tactics do that with nobody there to ask.
    moves_things = isinstance(step.command, Undo | Loot) or (isinstance(step.command, Play) and step.command.transfer)
    for who in _keepers(session.encounter).values():
        had = before[who.id].belongings if who.id in before else who.belongings
        arrives = is_live and (reopens or who.id not in before)
        if had == who.belongings and not (arrives and had):
            continue
        identity = identity_of(connection, session.guild, who)
        if arrives or moves_things:
            needed = had if arrives else minus(had, who.belongings)
            for thing in minus(needed, _available(connection, session, identity, who.sheet.name)):
                raise Refusal(
                    "not_now",
                    f"{who.name} has parted with {name_of(session.pack, thing)} since, or has it in another fight, so "
                    "nothing was changed. End that fight, or have a GM hand it back with /gm give, and try again.",
                )
        gains = minus(who.belongings, had) and not isinstance(step.command, Undo)
        if gains and not _sheet(connection, session.guild, session.pack, identity, who.sheet.name):
            raise Refusal(
                "not_now",
                f"{who.name} has been deleted or given away since joining, so that would be lost. Choose someone else.",
            )
        if had != who.belongings:
            by = Counter(who.belongings)
            by.subtract(had)
            change(connection, session.guild, session.pack, identity, who.sheet.name, by)
