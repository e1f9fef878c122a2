"""Characters that pass from one member to another: at once, or as an offer that waits."""

import sqlite3
from dataclasses import dataclass, replace

from bot.db import belongings, carried, portraits
from bot.db.connection import Database
from bot.db.keys import character_names, key_for
from bot.features.characters.store import former_names, given, history, roster
from rules.content.sheet import Sheet
from rules.session.consent import has_charge
from rules.session.session import Caller
from rules.util.names import fold
from rules.util.refusal import Refusal

MAX_OFFERS = 25  # that one giver has waiting in a server
_OFFERS = (
    "SELECT id, owner, member, coalesce(offers.sheet, characters.sheet), key IS NULL "
    "FROM offers LEFT JOIN characters USING (guild, owner, key) WHERE guild = ? AND ? IN (owner, member) ORDER BY id"
)


@dataclass(frozen=True)
class Gift:
    giver: int
    member: int
    sheet: Sheet
    is_copy: bool = False  # of a ready-made character
    offer: int | None = None  # its id, while it waits


def offers_in(connection: sqlite3.Connection, guild: int, user: int) -> list[Gift]:
    return [
        Gift(giver, member, Sheet.model_validate_json(sheet), bool(is_copy), number)
        for number, giver, member, sheet, is_copy in connection.execute(_OFFERS, (guild, user))
    ]


async def offers(database: Database, guild: int, user: int) -> list[Gift]:
    """Return the offers that a member has made or received."""
    return await database.read(lambda connection: offers_in(connection, guild, user))


async def names_on_offer(database: Database, guild: int) -> dict[int, str]:
    """Return the names of all the characters on offer in a server, by the offer's id."""
    query = (
        "SELECT id, json_extract(coalesce(offers.sheet, characters.sheet), '$.name') "
        "FROM offers LEFT JOIN characters USING (guild, owner, key) WHERE guild = ?"
    )
    return dict(await database.rows(query, guild))


def _givers_key(connection: sqlite3.Connection, guild: int, gift: Gift) -> str:
    """Return the giver's key for the character. Refuse if a fight could still change their wounds or belongings."""
    former_names.note_renames(connection, guild, gift.giver)
    key = key_for(gift.sheet.name, character_names(connection, guild, gift.giver))
    if (gift.giver, key) in carried.held(connection, guild):
        raise Refusal("not_now", f"{gift.sheet.name} is in a fight whose wounds last, and can change hands after it.")
    if belongings.in_fights(connection, guild, (gift.giver, key)):
        raise Refusal("not_now", f"{gift.sheet.name} has belongings in a fight, and can change hands after it.")
    return key


def _move(connection: sqlite3.Connection, guild: int, gift: Gift, *, by_gm: bool) -> None:
    name, old = gift.sheet.name, (gift.giver, _givers_key(connection, guild, gift))

    def add(own: roster.Roster) -> None:
        if any(fold(sheet.name) == fold(name) for sheet in own.values()):
            raise Refusal(
                "invalid", f"The new player already has a character called {name}. Rename one with /character edit."
            )
        own[fold(name)] = gift.sheet

    if carried.fighting_as(connection, guild, gift.member, name):
        raise Refusal("not_now", f"The new player has a character called {name} in a fight. Try again after it.")
    if not gift.is_copy:  # first, so that a full server has room
        connection.execute("DELETE FROM characters WHERE guild = ? AND owner = ? AND key = ?", (guild, *old))
    roster.revise_in(connection, guild, gift.member, add, vetted=by_gm or gift.is_copy, comes_from=old)
    new = gift.member, key_for(name, character_names(connection, guild, gift.member))
    portraits.copy(connection, guild, old, new)
    if not gift.is_copy:
        former_names.hand_over(connection, guild, name, old, new)
        given.note_gift(connection, guild, old, new, gift.sheet)
        history.hand_over(connection, guild, old, new)
        roster.forget(connection, guild, *old)
    connection.execute("DELETE FROM offers WHERE id = ?", (gift.offer,))


def _offer(connection: sqlite3.Connection, guild: int, gift: Gift) -> Gift:
    """Store an offer. Nothing of the recipient's is read, so that no refusal reveals their characters."""
    key = _givers_key(connection, guild, gift)
    own, copy = (None, gift.sheet.model_dump_json()) if gift.is_copy else (key, None)
    mine = "guild = ? AND owner = ?"
    query = f"SELECT id FROM offers WHERE {mine} AND key = ? AND member = ?"
    if standing := connection.execute(query, (guild, gift.giver, own, gift.member)).fetchone():
        return replace(gift, offer=standing[0])  # so that its Take button goes on working
    connection.execute(
        f"DELETE FROM offers WHERE {mine} AND (key = ? OR (member = ? AND sheet = ?))",
        (guild, gift.giver, own, gift.member, copy),
    )
    if connection.execute(f"SELECT count(*) FROM offers WHERE {mine}", (guild, gift.giver)).fetchone()[0] >= MAX_OFFERS:
        raise Refusal("limit", f"You can have {MAX_OFFERS} offers waiting. Withdraw one with /character list.")
    added = connection.execute(
        "INSERT INTO offers VALUES (NULL, ?, ?, ?, ?, ?)", (guild, gift.giver, gift.member, own, copy)
    )
    return replace(gift, offer=added.lastrowid)


def give_in(connection: sqlite3.Connection, guild: int, caller: Caller, gift: Gift) -> Gift:
    if not has_charge(caller, gift.member):
        return _offer(connection, guild, gift)
    _move(connection, guild, gift, by_gm=caller.manager)
    return gift


async def give(database: Database, guild: int, caller: Caller, gift: Gift) -> Gift:
    def work(connection: sqlite3.Connection) -> Gift:
        if not gift.is_copy and gift.sheet not in roster.stored(connection, guild, gift.giver).values():
            raise Refusal("stale", f"{gift.sheet.name} has just changed. Look again with /character show.")
        return give_in(connection, guild, caller, gift)

    gift = await database.write(work)
    await portraits.notice(database, guild, [gift.member])
    return gift


def _open_offer(connection: sqlite3.Connection, guild: int, user: int, offer: int) -> Gift:
    for gift in offers_in(connection, guild, user):
        if gift.offer == offer:
            return gift
    raise Refusal("stale", "That offer is not for you, or no longer stands. /character list shows yours.")


async def take(database: Database, guild: int, caller: Caller, offer: int) -> Gift:
    def work(connection: sqlite3.Connection) -> Gift:
        gift = _open_offer(connection, guild, caller.user or 0, offer)
        if gift.member != caller.user:
            raise Refusal("forbidden", "Only the member to whom you offered them can take them.")
        _move(connection, guild, gift, by_gm=caller.manager)
        return gift

    taken = await database.write(work)
    await portraits.notice(database, guild, [taken.member])
    return taken


async def drop(database: Database, guild: int, user: int, offer: int) -> Gift:
    """Delete an offer, which the giver withdraws or the recipient declines."""

    def work(connection: sqlite3.Connection) -> Gift:
        gift = _open_offer(connection, guild, user, offer)
        connection.execute("DELETE FROM offers WHERE id = ?", (offer,))
        return gift

    return await database.write(work)
