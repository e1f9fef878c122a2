"""Members' own characters. A fight holds its own copy of a sheet, so nothing here touches one."""

import sqlite3
from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.store import carried
from bot.store.database import Database
from rules.basics.names import fold
from rules.basics.refusal import Refusal
from rules.content.sheet import Sheet

T = TypeVar("T")
Roster = dict[str, Sheet]  # by folded name

MAX_FOR_MEMBER = 200
MAX_FOR_SERVER = 5000


async def characters(database: Database, guild: int, owner: int) -> list[Sheet]:
    rows = await database.rows("SELECT sheet FROM characters WHERE guild = ? AND owner = ? ORDER BY key", guild, owner)
    return [Sheet.model_validate_json(sheet) for (sheet,) in rows]


async def revise(database: Database, guild: int, owner: int, change: Callable[[Roster], T]) -> T:
    """Lets `change` alter a member's roster in one transaction. If it raises, or a limit is passed, nothing is kept."""

    def work(connection: sqlite3.Connection) -> T:
        rows = connection.execute("SELECT key, sheet FROM characters WHERE guild = ? AND owner = ?", (guild, owner))
        before = {key: Sheet.model_validate_json(sheet) for key, sheet in rows}
        after = dict(before)
        result = change(after)
        if len(after) > len(before):
            (in_server,) = connection.execute("SELECT count(*) FROM characters WHERE guild = ?", (guild,)).fetchone()
            _check_room("A member", MAX_FOR_MEMBER, len(after))
            _check_room("A server", MAX_FOR_SERVER, in_server + len(after) - len(before))
        gone, new = before.keys() - after.keys(), after.keys() - before.keys()
        if len(gone) == len(new) == 1:  # only an edit of the name does both, and wounds go with the character
            carried.rename(connection, guild, owner, before[min(gone)].name, after[min(new)].name)
        connection.executemany(
            "DELETE FROM characters WHERE guild = ? AND owner = ? AND key = ?",
            [(guild, owner, key) for key in gone],
        )
        connection.executemany(
            "INSERT OR REPLACE INTO characters (guild, owner, key, sheet) VALUES (?, ?, ?, ?)",
            [(guild, owner, key, sheet.model_dump_json()) for key, sheet in after.items() if before.get(key) != sheet],
        )
        return result

    return await database.write(work)


async def save(database: Database, guild: int, owner: int, sheets: Sequence[Sheet]) -> list[str]:
    """Keeps all of the sheets or none. Gives the names of those that replaced one of the same name."""

    def put(roster: Roster) -> list[str]:
        replaced = [sheet.name for sheet in sheets if fold(sheet.name) in roster]
        roster.update({fold(sheet.name): sheet for sheet in sheets})
        return replaced

    return await revise(database, guild, owner, put)


def _check_room(holder: str, limit: int, wanted: int) -> None:
    if wanted > limit:
        raise Refusal(
            "limit",
            f"{holder} can keep {limit:,} characters, and this would make {wanted:,}. "
            "Make room with /character delete.",
        )
