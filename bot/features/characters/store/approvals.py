"""Sheets that wait for approval by one of the server's GMs. There are none while a server has approval off."""

import hashlib
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from bot.db.connection import Database
from rules.content.sheet import Sheet, Weapon

_WAITING = "SELECT id, owner, sheet, told FROM unapproved JOIN characters USING (guild, owner, key) WHERE guild = ?"


@dataclass(frozen=True)
class PendingSheet:
    id: int
    owner: int
    sheet: Sheet
    told: str  # the digest that was last announced, if any

    @property
    def digest(self) -> str:
        # Unused fields that came later are left out, so that buttons posted before them still match.
        later: dict[str, Any] = {} if self.sheet.lacks else {"lacks": True}
        if isinstance(self.sheet.weapon, Weapon):
            later["weapon"] = {name for name in ("lines", "shots") if not getattr(self.sheet.weapon, name)}
        return hashlib.sha256(self.sheet.model_dump_json(exclude=later).encode()).hexdigest()[:32]


def _waiting(connection: sqlite3.Connection, guild: int, condition: str = "1", *values: int) -> list[PendingSheet]:
    rows = connection.execute(f"{_WAITING} AND {condition} ORDER BY id", (guild, *values))
    return [PendingSheet(number, owner, Sheet.model_validate_json(sheet), told) for number, owner, sheet, told in rows]


def hold(connection: sqlite3.Connection, guild: int, owner: int, key: str) -> None:
    connection.execute(
        "INSERT OR IGNORE INTO unapproved (guild, owner, key) "
        "SELECT guild, ?, ? FROM servers WHERE guild = ? AND json_extract(policy, '$.approval')",
        (owner, key, guild),
    )


def is_held(connection: sqlite3.Connection, guild: int, owner: int, key: str) -> bool:
    query = "SELECT 1 FROM unapproved WHERE guild = ? AND owner = ? AND key = ?"
    return bool(connection.execute(query, (guild, owner, key)).fetchone())


def release(connection: sqlite3.Connection, guild: int, owner: int, key: str) -> None:
    connection.execute("DELETE FROM unapproved WHERE guild = ? AND owner = ? AND key = ?", (guild, owner, key))


async def in_server(database: Database, guild: int) -> list[PendingSheet]:
    return await database.read(lambda connection: _waiting(connection, guild))


async def of_member(database: Database, guild: int, owner: int) -> list[PendingSheet]:
    return await database.read(lambda connection: _waiting(connection, guild, "owner = ?", owner))


async def by_id(database: Database, guild: int, number: int) -> PendingSheet | None:
    return next(iter(await database.read(lambda connection: _waiting(connection, guild, "id = ?", number))), None)


async def approve(database: Database, guild: int, number: int, digest: str) -> PendingSheet | None:
    """Approve a waiting sheet if it still has this digest. Return the sheet, approved or not."""

    def work(connection: sqlite3.Connection) -> PendingSheet | None:
        found = next(iter(_waiting(connection, guild, "id = ?", number)), None)
        if found and found.digest == digest:
            connection.execute("DELETE FROM unapproved WHERE id = ?", (number,))
        return found

    return await database.write(work)


async def to_announce(database: Database, guild: int, owners: Collection[int], *, again: bool) -> list[PendingSheet]:
    """Mark as announced, and return, the waiting sheets that are new or, with `again`, have changed since."""

    def work(connection: sqlite3.Connection) -> list[PendingSheet]:
        theirs = [each for owner in owners for each in _waiting(connection, guild, "owner = ?", owner)]
        news = [each for each in theirs if not each.told or (again and each.told != each.digest)]
        connection.executemany("UPDATE unapproved SET told = ? WHERE id = ?", [(each.digest, each.id) for each in news])
        return news

    return await database.write(work, durable=False)
