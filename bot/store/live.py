"""A server's live fights in brief, read without their packs."""

import json
import sqlite3
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass

from bot.store.database import Database

# After one of these events, the fight waits for something new.
_CALLS = {"turn_began", "paused", "resumed", "ruling_asked", "ruling_made", "undone", "started"}
_LIVE = """
SELECT id, channel, title, waiting, json_extract(clock, '$.due'),
    json_extract(CAST(state AS TEXT), '$.phase', '$.private', '$.paused', '$.attempt.actor', '$.gms'),
    EXISTS (
        SELECT 1 FROM json_each(CAST(state AS TEXT), '$.combatants') WHERE json_extract(value, '$.status') != 'removed'
        AND ?2 IN (json_extract(value, '$.owner'), json_extract(value, '$.keeper'))
    )
FROM encounters WHERE guild = ?1 AND live AND json_valid(CAST(state AS TEXT)) ORDER BY id
"""


@dataclass(frozen=True)
class LiveFight:
    id: int
    channel: int
    title: str
    awaited: list[int]
    due: float | None
    gms: list[int]
    setting_up: bool
    private: bool
    paused: bool
    held: bool  # for a ruling
    mine: bool  # the member who asks takes part


async def live_fights(database: Database, guild: int, user: int) -> list[LiveFight]:
    found = []
    for encounter, channel, title, waiting, due, brief, plays in await database.rows(_LIVE, guild, user):
        phase, private, paused, attempt, gms = json.loads(brief)
        state = phase == "setup", bool(private), bool(paused), attempt is not None
        if gms:  # or it is damaged
            mine = bool(plays) or user in gms
            found.append(LiveFight(encounter, channel, title, json.loads(waiting), due, gms, *state, mine))
    return found


async def waiting_since(database: Database, fights: list[LiveFight]) -> list[float | None]:
    """A reminder, a draft or a partner's action does not start the wait again."""

    def since(connection: sqlite3.Connection, encounter: int) -> float | None:
        query = "SELECT at, entry FROM steps WHERE encounter = ? ORDER BY number DESC"
        with closing(connection.execute(query, (encounter,))) as steps, suppress(zlib.error, ValueError):
            for at, entry in steps:
                if any(event["kind"] in _CALLS for event in json.loads(zlib.decompress(entry))["events"]):
                    return float(at)
        return None

    return await database.read(lambda connection: [since(connection, each.id) for each in fights])
