"""Which Discord messages each step's post became."""

import json

from bot.db.connection import Database


async def messages_of(database: Database, encounter: int, first: int = 1, last: int = 2**62) -> dict[int, list[int]]:
    """Return these steps' messages in order, by step. One that is silent, or still in the outbox, is left out."""
    rows = await database.rows(
        "SELECT number, earlier_messages, message FROM steps "
        "WHERE encounter = ? AND number BETWEEN ? AND ? AND message IS NOT NULL",
        *(encounter, first, last),
    )
    return {step: [*json.loads(earlier), message] for step, earlier, message in rows}


async def step_of(database: Database, channel: int, message: int) -> tuple[int, int] | None:
    """Return the encounter and step that a message belongs to."""
    rows = await database.rows("SELECT encounter, step FROM frames WHERE message = ?", message) or await database.rows(
        "SELECT encounter, number FROM encounters CROSS JOIN steps ON encounter = id WHERE channel = ?1 "
        "AND (message = ?2 OR earlier_messages != '[]' AND ?2 IN (SELECT value FROM json_each(earlier_messages)))",
        *(channel, message),
    )
    return rows[0] if rows else None


async def public_steps(database: Database, encounter: int, last: int, count: int) -> list[int]:
    """Return the newest steps up to `last` that stand, and whose posts are sent or on their way. Newest first."""
    rows = await database.rows(
        "SELECT number FROM steps s WHERE encounter = ?1 AND number <= ?2 AND NOT undone AND (message IS NOT NULL "
        "OR EXISTS (SELECT 1 FROM outbox WHERE encounter = ?1 AND step = s.number)) ORDER BY number DESC LIMIT ?3",
        *(encounter, last, count),
    )
    return [step for (step,) in rows]
