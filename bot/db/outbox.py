"""What Discord has yet to be told: undelivered posts and stale trackers. Losing a write here only repeats a post."""

import json
import sqlite3
from dataclasses import dataclass

from bot.db.connection import Database
from bot.framework.messages.post import Post


@dataclass(frozen=True)
class PendingMessage:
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


@dataclass(frozen=True)
class SpentPrompt:
    message: int
    post: str  # what is left of the message, as JSON
    undone: bool


class OutboxStore:
    """What was sent but could not be written down is remembered, so that a full disk does not repeat it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unnoted_posts: dict[tuple[int, int], tuple[int | None, Post | None]] = {}  # by encounter and step
        self._unnoted_trackers: dict[int, Tracker] = {}
        self._spent: dict[int, list[SpentPrompt]] = {}  # by channel; one that a restart loses only stays as it is

    async def pending(self, channel: int) -> list[PendingMessage]:
        rows = await self._database.rows(
            "SELECT o.encounter, step, o.request, failures, retry_at, parked, post, at, "
            "EXISTS (SELECT 1 FROM steps WHERE encounter = o.encounter AND number > o.step AND message IS NOT NULL) "
            "FROM outbox o CROSS JOIN steps s ON s.encounter = o.encounter AND s.number = step "
            "WHERE channel = ? ORDER BY o.encounter, step",
            channel,
        )
        messages = [PendingMessage(*row) for row in rows]
        unnoted = [key for pending in messages if (key := (pending.encounter, pending.step)) in self._unnoted_posts]
        for key in unnoted:
            await self.delivered(*key, *self._unnoted_posts[key])
        return await self.pending(channel) if unnoted else messages

    async def delivered(self, encounter: int, step: int, message: int | None, post: Post | None = None) -> None:
        """`post` is what was sent. The messages that follow it stay in the outbox."""
        key = (encounter, step)
        try:
            spent = await self._database.write(lambda connection: _note(connection, key, message, post), durable=False)
        except sqlite3.Error:
            self._unnoted_posts[key] = message, post
            raise
        self._unnoted_posts.pop(key, None)
        for channel, prompt in spent:
            self._spent.setdefault(channel, []).append(prompt)

    def take_spent_prompts(self, channel: int) -> list[SpentPrompt]:
        return self._spent.pop(channel, [])

    def forget(self, channels: set[int]) -> None:
        """After a deletion, no message is edited to words that were remembered from before it."""
        for channel in channels:
            self._spent.pop(channel, None)

    async def postpone(self, pending: PendingMessage, until: float) -> None:
        await self._database.change(
            "UPDATE outbox SET failures = failures + 1, retry_at = ? WHERE encounter = ? AND step = ?",
            *(until, pending.encounter, pending.step),
            durable=False,
        )

    async def park(self, channel: int, *, parked: bool) -> None:
        """Parked messages wait, with no retries, until someone uses the channel again."""
        await self._database.change(
            "UPDATE outbox SET parked = ?, failures = 0, retry_at = NULL WHERE channel = ?",
            *(parked, channel),
            durable=False,
        )

    async def note_outage(self, ended: float, encounter: int | None = None) -> None:
        """For one encounter, or for all whose clocks are running."""
        which = "SELECT id FROM encounters WHERE wake_at IS NOT NULL" if encounter is None else encounter
        await self._database.change(
            f"UPDATE trackers SET back_at = ? WHERE encounter IN ({which})", ended, durable=False
        )

    async def note_alive(self, at: float) -> None:
        await self._database.change("UPDATE housekeeping SET alive_at = ?", at, durable=False)

    async def last_alive(self) -> float:
        """A crash notes nothing, so the newest step stands in. That errs in the players' favour."""
        [times] = await self._database.rows(
            "SELECT alive_at, (SELECT at FROM steps ORDER BY rowid DESC LIMIT 1) FROM housekeeping"
        )
        return max(float(at or 0) for at in times)

    async def outage_ended(self, channel: int) -> float | None:
        query = "SELECT max(back_at) FROM encounters CROSS JOIN trackers ON id = encounter WHERE channel = ? AND latest"
        ended: float | None = (await self._database.rows(query, channel))[0][0]
        return ended

    async def channels_owed(self) -> list[int]:
        """Parked messages count where a clock is running, since its deadline waits for them."""
        rows = await self._database.rows(
            "SELECT channel FROM outbox o WHERE NOT parked "
            "OR EXISTS (SELECT 1 FROM encounters WHERE channel = o.channel AND latest AND wake_at IS NOT NULL) UNION "
            "SELECT channel FROM trackers CROSS JOIN encounters ON id = encounter WHERE shown < wanted "
            "AND channel NOT IN (SELECT channel FROM outbox WHERE parked)"
        )
        return [channel for (channel,) in rows]

    async def retries(self) -> list[tuple[float, int]]:
        """When each channel with a failed pending is to be tried again."""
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
        rows = await self._database.rows(
            "SELECT number, earlier_messages, message FROM steps INDEXED BY steps_to_mark "
            "WHERE encounter = ? AND undone AND NOT marked AND message IS NOT NULL",
            encounter,
        )
        return [(step, message) for step, earlier, last in rows for message in (*json.loads(earlier), last)]

    async def marked(self, encounter: int, step: int) -> None:
        query = "UPDATE steps SET marked = 1 WHERE encounter = ? AND number = ?"
        await self._database.change(query, encounter, step, durable=False)


def rest_of(post: Post) -> Post | None:
    return post.then[0].model_copy(update={"then": post.then[1:]}) if post.then else None


def _note(
    connection: sqlite3.Connection, key: tuple[int, int], message: int | None, post: Post | None
) -> list[tuple[int, SpentPrompt]]:
    """Gives the prompts that this message has spent, each with its channel."""
    if rest := post and rest_of(post):
        query = "UPDATE outbox SET post = ?, failures = 0, retry_at = NULL WHERE encounter = ? AND step = ?"
        connection.execute(query, (rest.model_dump_json(), *key))
        added = "earlier_messages = json_insert(earlier_messages, '$[#]', ?)"
        connection.execute(f"UPDATE steps SET {added} WHERE encounter = ? AND number = ?", (message, *key))
        return []
    connection.execute("DELETE FROM outbox WHERE encounter = ? AND step = ?", key)
    noted = connection.execute("UPDATE steps SET message = ? WHERE encounter = ? AND number = ?", (message, *key))
    if not (post and post.prompts and message and noted.rowcount):
        return []
    spent = post.when_spent and post.when_spent.model_dump_json()
    connection.execute("REPLACE INTO prompts VALUES (?, ?, ?, ?)", (*key, message, spent))
    older = "p.encounter = ?1 AND p.step < (SELECT max(step) FROM prompts WHERE encounter = ?1)"
    rows = connection.execute(
        "SELECT channel, p.message, spent, undone FROM prompts p CROSS JOIN encounters ON id = p.encounter "
        f"CROSS JOIN steps s ON s.encounter = id AND number = p.step WHERE {older} AND spent IS NOT NULL",
        key[:1],
    ).fetchall()
    connection.execute(f"DELETE FROM prompts AS p WHERE {older}", key[:1])
    return [(channel, SpentPrompt(*row)) for channel, *row in rows]
