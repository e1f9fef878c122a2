"""Deleting a member's data, or a server's."""

import json
import sqlite3
import zlib
from contextlib import suppress
from typing import Any

from bot.store import ways_back
from bot.store.database import Database
from rules.basics.terms import DELETED

NOBODY = 1  # stands for a deleted member in a fight that others share; no Discord user has this id
OWNED_TABLES = ("characters", "saved", "carried", "portraits")


async def erase_server(database: Database, guild: int) -> None:
    def work(connection: sqlite3.Connection) -> None:
        for table in (*OWNED_TABLES, "house_rules", "servers", "encounters"):
            connection.execute(f"DELETE FROM {table} WHERE guild = ?", (guild,))
        connection.execute("DELETE FROM packs WHERE digest NOT IN (SELECT pack FROM encounters)")

    await database.write(work)


async def erase_belongings(database: Database, guild: int, user: int) -> None:
    def work(connection: sqlite3.Connection) -> None:
        for table in OWNED_TABLES:
            connection.execute(f"DELETE FROM {table} WHERE guild = ? AND owner = ?", (guild, user))

    await database.write(work)


async def encounters_in(database: Database, guild: int) -> list[tuple[int, int]]:
    """Each encounter's id and channel."""
    return await database.rows("SELECT id, channel FROM encounters WHERE guild = ?", guild)


def _redact(value: Any, fighters: set[int], keys: tuple[str, ...]) -> Any:
    """Blanks these keys, and what is said within anything about one of these combatants."""
    if isinstance(value, list):
        return [_redact(each, fighters, keys) for each in value]
    if not isinstance(value, dict):
        return value
    if any(value.get(key) in fighters for key in ("id", "actor", "who")):
        keys += ("say",)
        value = value | ({"drafts": []} if "drafts" in value else {})
    return {key: DELETED if key in keys and each else _redact(each, fighters, keys) for key, each in value.items()}


def _drop_drafts(state: dict[str, Any], user: int) -> None:
    """Their shelved words, and what a GM may have written for narration or an NPC."""
    owners = {str(user), ""} if user in state["gms"] else {str(user)}
    shelved = state.get("shelved", {})
    state["shelved"] = {shelf: texts for shelf, texts in shelved.items() if shelf.partition(":")[0] not in owners}
    for who in state["combatants"]:
        if str(who["owner"] or "") in owners:
            who["drafts"] = []


async def erase_from_encounter(database: Database, encounter: int, user: int) -> None:
    """Takes a member's id and prose out of a shared fight, which still replays, undoes and goes on."""
    digits = str(user)

    def work(connection: sqlite3.Connection) -> None:
        (state,) = connection.execute("SELECT state FROM encounters WHERE id = ?", (encounter,)).fetchone() or (b"{}",)
        fighters = {
            who["id"] for who in json.loads(state).get("combatants", []) if user in (who["owner"], who["keeper"])
        }

        def clean(data: bytes, *keys: str) -> bytes:
            redacted = _redact(json.loads(data), fighters, keys)
            if "combatants" in redacted:
                _drop_drafts(redacted, user)
            return json.dumps(redacted, separators=(",", ":")).replace(digits, str(NOBODY)).encode()

        query = "SELECT number, user, entry, way_back FROM steps WHERE encounter = ?"
        rows = connection.execute(query, (encounter,))
        steps = [(number, author, zlib.decompress(entry), way_back) for number, author, entry, way_back in rows]
        if not any(author == user or digits.encode() in entry for _, author, entry, _ in steps):
            return
        connection.execute("UPDATE prompts SET spent = NULL WHERE encounter = ?", (encounter,))
        stored, rewritten = {number: way_back for number, _, _, way_back in steps}, dict[int, bytes]()
        for number, author, entry, way_back in sorted(steps):
            if way_back:
                first = ways_back.first_of_run(number)
                earlier = clean(ways_back.decompress(way_back, stored.get(first)))
                rewritten[number] = ways_back.compress(earlier, rewritten.get(first))
            prose = ("say", "text", "reason", "purpose") if author == user and _is_prose(entry) else ()
            connection.execute(
                "UPDATE steps SET user = ?, entry = ?, way_back = ? WHERE encounter = ? AND number = ?",
                (
                    NOBODY if author == user else author,
                    zlib.compress(clean(entry, *prose)),
                    rewritten.get(number),
                    encounter,
                    number,
                ),
            )
        connection.execute(
            "UPDATE encounters SET state = ?, waiting = replace(waiting, ?, ?) WHERE id = ?",
            (clean(state), digits, NOBODY, encounter),
        )

    with suppress(ValueError, zlib.error):  # a damaged encounter must not keep them in all the others
        await database.write(work)


def _is_prose(entry: bytes) -> bool:
    return json.loads(entry)["command"]["kind"] in ("play", "narrate", "check", "write")
