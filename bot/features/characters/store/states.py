"""A member's characters as they are now: their own, and the ready-made ones that they have played."""

import sqlite3
from dataclasses import dataclass

from bot.db import carried
from bot.db.connection import Database
from bot.db.keys import character_names, key_for
from bot.features.characters.store import former_names, roster
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.model.marks import Carried
from rules.util.names import fold
from rules.util.refusal import Refusal

_PLAYED = """
SELECT DISTINCT json_extract(value, '$.sheet.name') FROM encounters, json_each(CAST(state AS TEXT), '$.combatants')
WHERE guild = ? AND instr(CAST(state AS TEXT), ?) AND json_valid(CAST(state AS TEXT))
AND json_extract(value, '$.keeper') = ? AND json_extract(CAST(state AS TEXT), '$.private') IS NOT TRUE
"""


@dataclass(frozen=True)
class CharacterState:
    sheet: Sheet
    key: str = ""
    carried: Carried | None = None
    is_own: bool = True
    in_fight: bool = False  # only a fight whose wounds last counts
    awaits_approval: bool = False


def _carried(connection: sqlite3.Connection, guild: int, owner: int, key: str, name: str) -> Carried | None:
    record = former_names.record_of(connection, guild, (owner, key))
    left = [] if record else [each for *_, each in former_names.left_under(connection, guild, owner, name)]
    return next((each.carried for each in (record, *left) if each), None)


async def of(database: Database, guild: int, owner: int, pack: Pack, *, thorough: bool = False) -> list[CharacterState]:
    """Return a member's characters. `thorough` also searches past fights, for ready-made ones with no wound record."""

    def work(connection: sqlite3.Connection) -> list[CharacterState]:
        own, names = roster.stored(connection, guild, owner), character_names(connection, guild, owner)
        fighting = carried.held(connection, guild)
        query = "SELECT key FROM unapproved WHERE guild = ? AND owner = ?"
        waiting = {key for (key,) in connection.execute(query, (guild, owner))}
        found = []
        for key, sheet in sorted(own.items(), key=lambda each: fold(each[1].name)):
            record = former_names.record_of(connection, guild, (owner, key))
            found.append(
                CharacterState(sheet, key, record and record.carried, True, (owner, key) in fighting, key in waiting)
            )
        taken = {fold(sheet.name) for sheet in own.values()}
        played = {fold(name) for (name,) in connection.execute(_PLAYED, (guild, str(owner), owner))} if thorough else ()
        for sheet in pack.characters.values():
            if fold(sheet.name) not in taken:
                key = key_for(sheet.name, names)
                state, in_fight = _carried(connection, guild, owner, key, sheet.name), (owner, key) in fighting
                if state or in_fight or fold(sheet.name) in played:
                    found.append(CharacterState(sheet, key, state, False, in_fight))
        return found

    return await database.read(work)


async def carried_under(database: Database, guild: int, owner: int, name: str) -> Carried | None:
    """Return the wounds carried under a name, even if a character who gave up the name left them."""

    def work(connection: sqlite3.Connection) -> Carried | None:
        return _carried(connection, guild, owner, key_for(name, character_names(connection, guild, owner)), name)

    return await database.read(work)


async def claim(database: Database, guild: int, owner: int, name: str, *, is_ready_made: bool) -> None:
    """Take a name, with its wounds, for a character who joins a fight without a sheet in the roster."""

    def work(connection: sqlite3.Connection) -> None:
        former_names.note_renames(connection, guild, owner)
        left = former_names.left_under(connection, guild, owner, name)
        if not is_ready_made and any(holder != owner for _, (holder, _), _ in left):
            raise Refusal("not_now", f"{name} has been given to another member. Use /encounter enrol.")
        former_names.take(connection, guild, (owner, key_for(name, character_names(connection, guild, owner))), name)

    await database.write(work)
