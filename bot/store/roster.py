"""Members' own characters. A fight holds its own copy of a sheet, so nothing here touches one."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from bot.store import carried, portraits
from bot.store.database import Database
from bot.store.keys import character_names, key_for
from rules.basics.names import fold, listing
from rules.basics.refusal import Refusal
from rules.content.sheet import Sheet

T = TypeVar("T")
Roster = dict[str, Sheet]  # by `key_of` each name

MAX_FOR_MEMBER = 200
MAX_FOR_SERVER = 5000


def key_of(roster: Roster, name: str) -> str:
    """The folded name, unless an earlier release saved two that now fold alike. Those go by their exact names."""
    return _exact(name) if _exact(name) in roster else fold(name)


def _exact(name: str) -> str:
    return f"EXACTLY {name}"  # nothing folds to capitals


async def characters(database: Database, guild: int, owner: int) -> list[Sheet]:
    rows = await database.rows("SELECT sheet FROM characters WHERE guild = ? AND owner = ?", guild, owner)
    return sorted((Sheet.model_validate_json(sheet) for (sheet,) in rows), key=lambda sheet: fold(sheet.name))


async def by_key(database: Database, guild: int, owner: int, key: str) -> Sheet | None:
    query = "SELECT sheet FROM characters WHERE guild = ? AND owner = ? AND key = ?"
    return next((Sheet.model_validate_json(sheet) for (sheet,) in await database.rows(query, guild, owner, key)), None)


async def revise(
    database: Database, guild: int, owner: int, change: Callable[[Roster], T], *, twins: Collection[str] = ()
) -> T:
    """Lets `change` alter a member's roster in one transaction. If it raises, or a limit is passed, nothing is kept.

    `twins` are folded names that several characters may come to share.
    """

    def work(connection: sqlite3.Connection) -> T:
        rows = connection.execute("SELECT key, sheet FROM characters WHERE guild = ? AND owner = ?", (guild, owner))
        stored = {row: Sheet.model_validate_json(sheet) for row, sheet in rows}
        alike = Counter(fold(sheet.name) for sheet in stored.values())
        row_of = {
            _exact(sheet.name) if alike[fold(sheet.name)] > 1 else fold(sheet.name): row
            for row, sheet in stored.items()
        }
        before = {key: stored[row] for key, row in row_of.items()}
        after = dict(before)
        result = change(after)
        _check_names(alike, [sheet for sheet in after.values() if fold(sheet.name) not in twins])
        if len(after) > len(before):
            (in_server,) = connection.execute("SELECT count(*) FROM characters WHERE guild = ?", (guild,)).fetchone()
            _check_room("A member", MAX_FOR_MEMBER, len(after))
            _check_room("A server", MAX_FOR_SERVER, in_server + len(after) - len(before))
        gone, new = before.keys() - after.keys(), after.keys() - before.keys()
        if len(gone) == len(new) == 1:  # only an edit of the name does both, and wounds go with the character
            carried.rename(connection, guild, owner, before[min(gone)].name, after[min(new)].name)
            row_of[new.pop()] = row_of[gone.pop()]
        connection.executemany(
            "DELETE FROM characters WHERE guild = ? AND owner = ? AND key = ?",
            [(guild, owner, row_of[key]) for key in gone],
        )
        for key in gone:
            portraits.drop(connection, guild, owner, portraits.CHARACTER + row_of[key])
        names = character_names(connection, guild, owner)
        for key in sorted(new, key=lambda key: after[key].name not in names.values()):
            taken = {row_of[other]: "" for other in after if other in row_of}  # so that no twin takes another's row
            row_of[key] = key_for(after[key].name, names | taken)
            names[row_of[key]] = after[key].name
        changed = {key: sheet for key, sheet in after.items() if before.get(key) != sheet}
        connection.executemany(
            "INSERT OR REPLACE INTO characters (guild, owner, key, sheet) VALUES (?, ?, ?, ?)",
            [(guild, owner, row_of[key], sheet.model_dump_json()) for key, sheet in changed.items()],
        )
        return result

    return await database.write(work)


async def save(database: Database, guild: int, owner: int, sheets: Sequence[Sheet]) -> list[str]:
    """Keeps all of the sheets or none. Gives the names of those that replaced one of the same name."""
    twins = {folded for folded, count in Counter(fold(sheet.name) for sheet in sheets).items() if count > 1}

    def put(roster: Roster) -> list[str]:
        very = {sheet.name: key for key, sheet in roster.items()}
        keys = [
            very.get(sheet.name, _exact(sheet.name)) if fold(sheet.name) in twins else key_of(roster, sheet.name)
            for sheet in sheets
        ]
        replaced = [sheet.name for key, sheet in zip(keys, sheets, strict=True) if key in roster]
        roster.update(zip(keys, sheets, strict=True))
        return replaced

    return await revise(database, guild, owner, put, twins=twins)


def _check_names(before: Counter[str], sheets: list[Sheet]) -> None:
    """Names that fold alike may stay, but no more are made."""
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
