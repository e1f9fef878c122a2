"""A channel's past encounters."""

import json
from dataclasses import dataclass

from bot.store.database import Database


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
