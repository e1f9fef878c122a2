"""Members' own characters. A fight holds its own copy of a sheet, so nothing here touches one."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from bot.db import portraits
from bot.db.carried import Identity
from bot.db.connection import Database
from bot.db.keys import character_names, key_for
from bot.features.characters.store import approvals, former_names, history
from rules.content.sheet import Sheet
from rules.session.consent import changes_play
from rules.util.names import fold, listing
from rules.util.refusal import Refusal

T = TypeVar("T")
Roster = dict[str, Sheet]  # by `key_of` each name

MAX_FOR_MEMBER = 200
MAX_FOR_SERVER = 5000


def key_of(roster: Roster, name: str) -> str:
    """Return a name's key: the folded name, or the exact one if an earlier release saved two that now fold alike."""
    return _exact(name) if _exact(name) in roster else fold(name)


def _exact(name: str) -> str:
    return f"EXACTLY {name}"  # nothing folds to capitals


async def characters(database: Database, guild: int, owner: int) -> list[Sheet]:
    rows = await database.rows("SELECT sheet FROM characters WHERE guild = ? AND owner = ?", guild, owner)
    return sorted((Sheet.model_validate_json(sheet) for (sheet,) in rows), key=lambda sheet: fold(sheet.name))


async def names_in_server(database: Database, guild: int) -> list[tuple[str, int]]:
    """Return each character's name and owner."""
    return await database.rows("SELECT json_extract(sheet, '$.name'), owner FROM characters WHERE guild = ?", guild)


async def by_key(database: Database, guild: int, owner: int, key: str) -> Sheet | None:
    query = "SELECT sheet FROM characters WHERE guild = ? AND owner = ? AND key = ?"
    return next((Sheet.model_validate_json(sheet) for (sheet,) in await database.rows(query, guild, owner, key)), None)


def stored(connection: sqlite3.Connection, guild: int, owner: int) -> dict[str, Sheet]:
    rows = connection.execute("SELECT key, sheet FROM characters WHERE guild = ? AND owner = ?", (guild, owner))
    return {row: Sheet.model_validate_json(sheet) for row, sheet in rows}


async def revise(
    database: Database, guild: int, owner: int, change: Callable[[Roster], T], *, vetted: bool = True
) -> T:
    """Let `change` alter a member's roster in one transaction. If it raises, or a limit is passed, nothing is kept.

    Unless `vetted`, a changed sheet waits for approval, where the server asks for that.
    """
    return await database.write(lambda connection: revise_in(connection, guild, owner, change, vetted=vetted))


def revise_in(
    connection: sqlite3.Connection,
    guild: int,
    owner: int,
    change: Callable[[Roster], T],
    *,
    vetted: bool,
    twins: Collection[str] = (),
    comes_from: Identity | None = None,
) -> T:
    """Do the work of `revise` inside a transaction.

    `twins` are folded names that several characters may share. `comes_from` is whose wound record a gift brings.
    """
    rows = stored(connection, guild, owner)
    alike = Counter(fold(sheet.name) for sheet in rows.values())
    row_of = {
        _exact(sheet.name) if alike[fold(sheet.name)] > 1 else fold(sheet.name): row for row, sheet in rows.items()
    }
    before = {key: rows[row] for key, row in row_of.items()}
    after = dict(before)
    result = change(after)
    _check_names(alike, [sheet for sheet in after.values() if fold(sheet.name) not in twins])
    if len(after) > len(before):
        (in_server,) = connection.execute("SELECT count(*) FROM characters WHERE guild = ?", (guild,)).fetchone()
        _check_room("A member", MAX_FOR_MEMBER, len(after))
        _check_room("A server", MAX_FOR_SERVER, in_server + len(after) - len(before))
    former_names.note_renames(connection, guild, owner)
    gone, new = before.keys() - after.keys(), after.keys() - before.keys()
    if len(gone) == len(new) == 1:  # only an edit of the name does both, and wounds go with the character
        key, old = new.pop(), gone.pop()
        row_of[key] = row_of.pop(old)
        who = owner, row_of[key]
        if fold(after[key].name) != fold(before[old].name):
            former_names.take(connection, guild, who, after[key].name, comes_from=who, may_inherit=False)
        _withdraw_offer(connection, guild, *who)
    for key in gone:
        forget(connection, guild, owner, row_of[key])
    names = character_names(connection, guild, owner)
    for key in sorted(new, key=lambda key: after[key].name not in names.values()):
        taken = {row_of[other]: "" for other in after if other in row_of}  # so that no twin takes another's row
        row_of[key] = key_for(after[key].name, names | taken)
        names[row_of[key]] = after[key].name
        if fold(after[key].name) not in twins or former_names.left_under(connection, guild, owner, after[key].name):
            former_names.take(connection, guild, (owner, row_of[key]), after[key].name, comes_from=comes_from)
    for key, sheet in after.items():
        if (old_sheet := rows.get(row_of[key])) != sheet:
            row = guild, owner, row_of[key]
            connection.execute("REPLACE INTO characters VALUES (?, ?, ?, ?)", (*row, sheet.model_dump_json()))
            if vetted:
                approvals.release(connection, *row)
            elif changes_play(old_sheet, sheet):
                approvals.hold(connection, *row)
    former_names.note_renames(connection, guild, owner)
    return result


def _withdraw_offer(connection: sqlite3.Connection, guild: int, owner: int, key: str) -> None:
    connection.execute("DELETE FROM offers WHERE guild = ? AND owner = ? AND key = ?", (guild, owner, key))


def forget(connection: sqlite3.Connection, guild: int, owner: int, key: str) -> None:
    """Delete a sheet with its portrait, pending approval, offer, givers and history. Its wounds stay."""
    connection.execute("DELETE FROM characters WHERE guild = ? AND owner = ? AND key = ?", (guild, owner, key))
    connection.execute("DELETE FROM given WHERE guild = ? AND owner = ? AND key = ?", (guild, owner, key))
    portraits.drop(connection, guild, owner, portraits.CHARACTER + key)
    approvals.release(connection, guild, owner, key)
    history.forget(connection, guild, (owner, key))
    _withdraw_offer(connection, guild, owner, key)


def save_in(
    connection: sqlite3.Connection, guild: int, owner: int, sheets: Sequence[Sheet], *, vetted: bool
) -> list[str]:
    twins = {folded for folded, count in Counter(fold(sheet.name) for sheet in sheets).items() if count > 1}

    def put(roster: Roster) -> list[str]:
        by_exact_name = {sheet.name: key for key, sheet in roster.items()}
        keys = [
            by_exact_name.get(sheet.name, _exact(sheet.name))
            if fold(sheet.name) in twins
            else key_of(roster, sheet.name)
            for sheet in sheets
        ]
        replaced = [sheet.name for key, sheet in zip(keys, sheets, strict=True) if key in roster]
        roster.update(zip(keys, sheets, strict=True))
        return replaced

    return revise_in(connection, guild, owner, put, vetted=vetted, twins=twins)


def _check_names(before: Counter[str], sheets: list[Sheet]) -> None:
    """Refuse new names that fold alike. Those that were already stored may stay."""
    for folded, count in Counter(fold(sheet.name) for sheet in sheets).items():
        if count > 1:
            names = [sheet.name for sheet in sheets if fold(sheet.name) == folded]
            if count > min(before[folded], len(set(names))):
                raise Refusal(
                    "invalid", f"These names are too alike: {listing(names)}. Rename one with /character edit."
                )


def _check_room(holder: str, limit: int, wanted: int) -> None:
    if wanted > limit:
        raise Refusal(
            "limit",
            f"{holder} can keep {limit:,} characters, and this would make {wanted:,}. "
            "Make room with /character delete.",
        )
