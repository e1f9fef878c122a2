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
