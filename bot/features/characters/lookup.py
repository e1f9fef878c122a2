"""Finding a member's character by name, and what they bring to a fight."""

from bot.db.connection import Database
from bot.features.characters.store import states
from bot.features.characters.store.approvals import of_member as waiting_sheets
from bot.framework import autocomplete
from bot.framework.client import Client
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.model.marks import Carried
from rules.session.campaign import brought_along
from rules.session.consent import awaits_approval
from rules.util.names import find, fold, matches


def character_named(typed: str, own: list[Sheet], pack: Pack) -> Sheet:
    """Find a character. A whole name beats part of one, and then the member's own beat the ready-made."""
    mine = [(sheet.name, sheet) for sheet in own]
    taken = {fold(sheet.name) for sheet in own}
    ready = {key: sheet for key, sheet in pack.characters.items() if fold(sheet.name) not in taken}
    if fold(typed) not in taken:
        for key, sheet in ready.items():
            if fold(typed) in (fold(key), fold(sheet.name)):
                return sheet
    return find(typed, matches(typed, mine) or [*mine, *((sheet.name, sheet) for sheet in ready.values())], "character")


def character_offers(own: list[Sheet], pack: Pack) -> list[autocomplete.Offer]:
    taken = {fold(sheet.name) for sheet in own}
    ready = [(name, text) for name, text in autocomplete.entries(pack.characters) if fold(name) not in taken]
    return [*((sheet.name, "yours") for sheet in own), *ready]


async def carried_wounds(bot: Client, guild: int, pack: Pack, owner: int, sheet: Sheet) -> Carried | None:
    return brought_along(pack, sheet, await states.carried_under(bot.database, guild, owner, sheet.name))


async def require_approved(database: Database, guild: int, owner: int, sheet: Sheet) -> None:
    if any(each.sheet.name == sheet.name for each in await waiting_sheets(database, guild, owner)):
        raise awaits_approval(sheet.name)
