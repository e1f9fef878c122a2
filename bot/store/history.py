"""A channel's past encounters, and whole logs."""

import asyncio
import json
import zlib
from dataclasses import dataclass

from pydantic import ValidationError

from bot.store.database import Database
from bot.store.encounters import LOG, Logged, decode_log
from bot.store.errors import Unreadable


@dataclass(frozen=True)
class Heading:
    id: int
    title: str
    private: bool
    gms: list[int]


async def headings(database: Database, channel: int) -> list[Heading]:
    """Oldest first."""
    rows = await database.rows(
        "SELECT id, title, json_extract(CAST(state AS TEXT), '$.private', '$.gms') FROM encounters "
        "WHERE channel = ? AND json_valid(CAST(state AS TEXT)) ORDER BY id",
        channel,
    )
    return [Heading(encounter, title, *json.loads(access)) for encounter, title, access in rows]


async def whole_log(database: Database, encounter: int, last: int) -> list[Logged]:
    """Decoded off the event loop, because a long fight has thousands of steps."""
    rows = await database.rows(LOG, encounter, 1, last)
    try:
        return await asyncio.to_thread(decode_log, rows)
    except (ValidationError, zlib.error) as error:
        raise Unreadable(encounter) from error
