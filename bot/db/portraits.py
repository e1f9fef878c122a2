"""Members' portraits. A fight holds only their keys, so a new picture shows at once and a deleted one is gone."""

import sqlite3
from collections.abc import Collection
from weakref import WeakKeyDictionary

from bot.db.connection import Database
from bot.db.keys import key_for, key_of_character
from bot.framework.messages.pictures import Portrait
from rules.util.refusal import Refusal

MAX_FOR_MEMBER = 100
CHARACTER, CREATURE = "character:", "creature:"  # how a key starts
_ROW = "guild = ? AND owner = ? AND key = ?"

# Each owner and key that has had a portrait since the start, so that a post with none costs no query.
_known = WeakKeyDictionary[Database, set[tuple[int, str]]]()


async def _index(database: Database) -> set[tuple[int, str]]:
    if database not in _known:
        _known.setdefault(database, set(await database.rows("SELECT owner, key FROM portraits")))
    return _known[database]


async def character_key(database: Database, guild: int, owner: int, name: str) -> str:
    """Return the portrait key of a member's character, whether their own or ready-made."""
    return CHARACTER + await database.read(lambda connection: key_of_character(connection, guild, owner, name))


async def creature_key(database: Database, guild: int, owner: int, name: str) -> str:
    """Return the portrait key of a member's creature, even one that is not saved yet."""
    query = "SELECT key, json_extract(body, '$.name') FROM saved WHERE guild = ? AND owner = ? AND kind = 'creature'"
    return CREATURE + key_for(name, dict(await database.rows(query, guild, owner)))


async def load(database: Database, channel: int, wanted: Collection[Portrait]) -> dict[Portrait, bytes]:
    """Return those of the wanted portraits that exist in this channel's server."""
    query = (
        "SELECT png FROM portraits WHERE owner = ? AND key = ? "
        "AND guild = coalesce(?, (SELECT guild FROM encounters WHERE channel = ?))"
    )
    known = await _index(database)
    return {
        each: png
        for each in wanted
        if (each.owner, each.key) in known
        for (png,) in await database.rows(query, each.owner, each.key, each.guild, channel)
    }


async def get(database: Database, guild: int, owner: int, key: str) -> bytes | None:
    rows = await database.rows(f"SELECT png FROM portraits WHERE {_ROW}", guild, owner, key)
    return rows[0][0] if rows else None


async def put(database: Database, guild: int, owner: int, key: str, png: bytes) -> list[int]:
    """Save a portrait. Return the channels whose trackers are now out of date."""

    def work(connection: sqlite3.Connection) -> list[int]:
        connection.execute("REPLACE INTO portraits VALUES (?, ?, ?, ?)", (guild, owner, key, png))
        query = "SELECT count(*) FROM portraits WHERE guild = ? AND owner = ?"
        if connection.execute(query, (guild, owner)).fetchone()[0] > MAX_FOR_MEMBER:
            raise Refusal(
                "limit",
                f"You can keep {MAX_FOR_MEMBER} portraits in a server. "
                "Make room with the remove option of /character portrait.",
            )
        return _outdate_trackers(connection, guild, owner)

    (await _index(database)).add((owner, key))
    return await database.write(work)


def copy(connection: sqlite3.Connection, guild: int, old: tuple[int, str], new: tuple[int, str]) -> None:
    """Copy a portrait from one member's character to another's. Call `notice` afterwards."""
    connection.execute(
        f"REPLACE INTO portraits SELECT guild, ?, ?, png FROM portraits WHERE {_ROW}",
        (new[0], CHARACTER + new[1], guild, old[0], CHARACTER + old[1]),
    )


async def notice(database: Database, guild: int, owners: Collection[int]) -> None:
    """Add these members' portraits to the index, after a `copy`."""
    for owner in owners:
        query = "SELECT owner, key FROM portraits WHERE guild = ? AND owner = ?"
        (await _index(database)).update(await database.rows(query, guild, owner))


def drop(connection: sqlite3.Connection, guild: int, owner: int, key: str) -> list[int]:
    """Delete a portrait. Return the channels whose trackers are now out of date."""
    dropped = connection.execute(f"DELETE FROM portraits WHERE {_ROW}", (guild, owner, key)).rowcount
    return _outdate_trackers(connection, guild, owner) if dropped else []


def _outdate_trackers(connection: sqlite3.Connection, guild: int, owner: int) -> list[int]:
    """Mark as stale the trackers of fights that name this member, and return their channels."""
    query = (
        "SELECT id, channel FROM encounters CROSS JOIN trackers ON id = encounter "
        "WHERE guild = ? AND message IS NOT NULL AND instr(CAST(state AS TEXT), ?)"
    )
    channels = dict(connection.execute(query, (guild, str(owner))))
    connection.executemany("UPDATE trackers SET shown = 0 WHERE encounter = ?", [(each,) for each in channels])
    return list(channels.values())
