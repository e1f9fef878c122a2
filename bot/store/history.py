"""A channel's past encounters, and whole logs."""

import json
import zlib
from dataclasses import dataclass

from pydantic import ValidationError

from bot.store.database import Database
from bot.store.encounters import Logged, read_log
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
    try:
        return await read_log(database, encounter, 1, last)
    except (ValidationError, zlib.error) as error:
        raise Unreadable(encounter) from error
