"""What Discord has yet to be told: undelivered posts and stale trackers. Losing a write here only repeats a post."""

import sqlite3
from dataclasses import dataclass

from bot.store.database import Database


@dataclass(frozen=True)
class Letter:
    encounter: int
    step: int
    request: int | None
    failures: int
    retry_at: float | None
    parked: bool
    post: str


@dataclass(frozen=True)
class Tracker:
    encounter: int
    message: int | None
    untried: bool


class Mail:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def letters(self, channel: int) -> list[Letter]:
        rows = await self._database.rows(
            "SELECT encounter, step, request, failures, retry_at, parked, post FROM outbox WHERE channel = ? "
            "ORDER BY encounter, step",
            channel,
        )
        return [Letter(*row) for row in rows]

    async def delivered(self, encounter: int, step: int, message: int | None) -> None:
        def work(connection: sqlite3.Connection) -> None:
            key = (encounter, step)
            connection.execute("DELETE FROM outbox WHERE encounter = ? AND step = ?", key)
            connection.execute("UPDATE steps SET message = ? WHERE encounter = ? AND number = ?", (message, *key))

        await self._database.write(work, durable=False)

    async def postpone(self, letter: Letter, until: float) -> None:
        await self._database.change(
            "UPDATE outbox SET failures = failures + 1, retry_at = ? WHERE encounter = ? AND step = ?",
            *(until, letter.encounter, letter.step),
            durable=False,
        )

    async def park(self, channel: int, *, parked: bool) -> None:
        """Parked letters wait, with no retries, until someone uses the channel again."""
        await self._database.change(
            "UPDATE outbox SET parked = ?, failures = 0, retry_at = NULL WHERE channel = ?",
            *(parked, channel),
            durable=False,
        )

    async def channels_owed(self) -> list[int]:
        rows = await self._database.rows(
            "SELECT channel FROM outbox WHERE NOT parked UNION "
            "SELECT channel FROM trackers CROSS JOIN encounters ON id = encounter WHERE shown < wanted"
        )
        return [channel for (channel,) in rows]

    async def retries(self) -> list[tuple[float, int]]:
        """When each channel with a failed letter is to be tried again."""
        return await self._database.rows("SELECT retry_at, channel FROM outbox WHERE retry_at IS NOT NULL")

    async def stale_trackers(self, channel: int) -> list[Tracker]:
        rows = await self._database.rows(
            "SELECT encounter, message, untried FROM encounters CROSS JOIN trackers ON id = encounter "
            "WHERE channel = ? AND shown < wanted ORDER BY id",
            channel,
        )
        return [Tracker(*row) for row in rows]

    async def tracker_shown(self, tracker: Tracker, step: int) -> None:
        await self._database.change(
            "UPDATE trackers SET message = ?, untried = ?, shown = ? WHERE encounter = ?",
            *(tracker.message, tracker.untried, step, tracker.encounter),
            durable=False,
        )

    async def unmarked(self, encounter: int) -> list[tuple[int, int]]:
        """The undone steps whose messages do not say so yet, and those messages."""
        return await self._database.rows(
            "SELECT number, message FROM steps INDEXED BY steps_to_mark "
            "WHERE encounter = ? AND undone AND NOT marked AND message IS NOT NULL",
            encounter,
        )

    async def marked(self, encounter: int, step: int) -> None:
        query = "UPDATE steps SET marked = 1 WHERE encounter = ? AND number = ?"
        await self._database.change(query, encounter, step, durable=False)
