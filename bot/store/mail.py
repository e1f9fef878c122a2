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
    at: float  # when its step was committed
    overtaken: bool  # a later step has been posted


@dataclass(frozen=True)
class Tracker:
    encounter: int
    message: int | None
    untried: bool


class Mail:
    """What was sent but could not be written down is remembered, so that a full disk does not repeat it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unnoted_posts: dict[tuple[int, int], int | None] = {}  # messages, by encounter and step
        self._unnoted_trackers: dict[int, Tracker] = {}

    async def letters(self, channel: int) -> list[Letter]:
        rows = await self._database.rows(
            "SELECT o.encounter, step, o.request, failures, retry_at, parked, post, at, "
            "EXISTS (SELECT 1 FROM steps WHERE encounter = o.encounter AND number > o.step AND message IS NOT NULL) "
            "FROM outbox o CROSS JOIN steps s ON s.encounter = o.encounter AND s.number = step "
            "WHERE channel = ? ORDER BY o.encounter, step",
            channel,
        )
        letters = []
        for letter in (Letter(*row) for row in rows):
            if (key := (letter.encounter, letter.step)) in self._unnoted_posts:
                await self.delivered(*key, self._unnoted_posts[key])
            else:
                letters.append(letter)
        return letters

    async def delivered(self, encounter: int, step: int, message: int | None) -> None:
        key = (encounter, step)

        def work(connection: sqlite3.Connection) -> None:
            connection.execute("DELETE FROM outbox WHERE encounter = ? AND step = ?", key)
            connection.execute("UPDATE steps SET message = ? WHERE encounter = ? AND number = ?", (message, *key))

        try:
            await self._database.write(work, durable=False)
        except sqlite3.Error:
            self._unnoted_posts[key] = message
            raise
        self._unnoted_posts.pop(key, None)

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
            "SELECT channel FROM trackers CROSS JOIN encounters ON id = encounter WHERE shown < wanted "
            "AND channel NOT IN (SELECT channel FROM outbox WHERE parked)"
        )
        return [channel for (channel,) in rows]

    async def retries(self) -> list[tuple[float, int]]:
        """When each channel with a failed letter is to be tried again."""
        return await self._database.rows("SELECT retry_at, channel FROM outbox WHERE retry_at IS NOT NULL")

    async def stale_trackers(self, channel: int) -> list[Tracker]:
        rows = await self._database.rows(
            "SELECT encounter, message, untried FROM encounters CROSS JOIN trackers ON id = encounter "
            "WHERE channel = ? AND (shown < wanted OR EXISTS (SELECT 1 FROM steps s INDEXED BY steps_to_mark "
            "WHERE s.encounter = id AND undone AND NOT marked AND s.message IS NOT NULL)) ORDER BY id",
            channel,
        )
        return [self._unnoted_trackers.get(row[0]) or Tracker(*row) for row in rows]

    async def tracker_shown(self, tracker: Tracker, step: int) -> None:
        self._unnoted_trackers[tracker.encounter] = tracker
        await self._database.change(
            "UPDATE trackers SET message = ?, untried = ?, shown = ? WHERE encounter = ?",
            *(tracker.message, tracker.untried, step, tracker.encounter),
            durable=False,
        )
        self._unnoted_trackers.pop(tracker.encounter, None)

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
