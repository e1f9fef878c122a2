"""Saving a file of sheets: keeping them, giving them away, or updating those that were given out before."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.db import portraits
from bot.db.connection import Database
from bot.db.keys import key_for
from bot.features.characters.sheets.reading import SheetFile
from bot.features.characters.store import gifts, given, roster
from bot.features.characters.store.gifts import Gift
from bot.features.characters.store.given import Given
from rules.combat.equipment.belongings import with_gear_swapped
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.session.consent import has_charge, require_charge
from rules.session.session import Caller
from rules.util.names import fold
from rules.util.refusal import Refusal


class Update(NamedTuple):
    owner: int
    name: str
    changed: list[str]  # headings


@dataclass
class ImportResult:
    """What became of each character, by name."""

    saved: list[str] = field(default_factory=list)  # as the importer's, before any was given away
    replaced: list[str] = field(default_factory=list)
    overwritten: list[Sheet] = field(default_factory=list)  # the importer's sheets that changed, as they were
    gifts: list[Gift] = field(default_factory=list)
    still_offered: list[str] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    seconds: list[str] = field(default_factory=list)  # given to one player while another has them
    other_belongings: list[str] = field(default_factory=list)  # who keep theirs, though the file lists others
    kept: dict[str, str] = field(default_factory=dict)  # why they could not be given away
    not_updated: dict[str, str] = field(default_factory=dict)  # why


async def save(
    database: Database, guild: int, caller: Caller, pack: Pack, file: SheetFile, players: Mapping[str, int]
) -> ImportResult:
    """Save a file in one transaction. `players` has the members that its player column names, by character."""
    importer = caller.user or 0

    def work(connection: sqlite3.Connection) -> ImportResult:
        result, given_out = ImportResult(), given.by_name(connection, guild, importer)
        before = roster.stored(connection, guild, importer)
        names = {key: sheet.name for key, sheet in before.items()}
        own = {fold(sheet.name) for sheet in before.values()}
        waiting = gifts.offers_in(connection, guild, importer)

        def to_update(sheet: Sheet) -> list[Given]:
            alike = given_out.get(fold(sheet.name), [])
            if sheet.name in players:
                return [each for each in alike if each.owner == players[sheet.name]]
            if fold(sheet.name) in own:
                return []
            # With no player named and no charge, it is a member who takes back a copy of what they gave away.
            return [each for each in alike if sheet.name in file.players or has_charge(caller, each.owner)]

        def note_belongings(read: Sheet, present: Sheet) -> None:
            if read.belongings and read.belongings != present.belongings:
                result.other_belongings.append(present.name)

        def update(sheet: Sheet, each: Given) -> None:
            try:
                require_charge(caller, each.owner, "their player's characters")
                entry = file.entries[sheet.name]
                changed = given.update(connection, guild, pack, each, sheet, entry, vetted=caller.manager)
                result.updates.append(Update(each.owner, each.sheet.name, changed))
                note_belongings(sheet, each.sheet)
            except Refusal as refusal:
                result.not_updated[sheet.name] = refusal.reason

        def give(sheet: Sheet, member: int) -> None:
            connection.execute("SAVEPOINT gift")
            try:
                gift = gifts.give_in(connection, guild, caller, Gift(importer, member, sheet))
            except Refusal as refusal:
                connection.execute("ROLLBACK TO gift")
                result.kept[sheet.name] = refusal.reason
            else:
                if gift in waiting:
                    result.still_offered.append(sheet.name)
                else:
                    result.gifts.append(gift)
                if fold(sheet.name) in given_out:
                    result.seconds.append(sheet.name)
            connection.execute("RELEASE gift")

        def with_present_belongings(sheet: Sheet) -> Sheet:
            """Play changes belongings, so an old file would bring back what is spent and lose what is new."""
            old = before.get(key_for(sheet.name, names)) if fold(sheet.name) in own else None
            if old is None:
                return sheet
            note_belongings(sheet, old)
            return with_gear_swapped(pack, old, sheet.model_copy(update={"belongings": old.belongings}))

        new = [with_present_belongings(sheet) for sheet in file.sheets if not to_update(sheet)]
        result.saved = [sheet.name for sheet in new]
        result.replaced = roster.save_in(connection, guild, importer, new, vetted=caller.manager)
        after = roster.stored(connection, guild, importer)
        result.overwritten = [sheet for row, sheet in before.items() if after.get(row) != sheet]
        for sheet in file.sheets:
            for each in to_update(sheet):
                update(sheet, each)
        for sheet in new:
            if (member := players.get(sheet.name, importer)) != importer:
                give(sheet, member)
        return result

    result = await database.write(work)
    await portraits.notice(database, guild, {gift.member for gift in result.gifts})
    return result
