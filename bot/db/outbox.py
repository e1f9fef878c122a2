"""Stores undelivered posts and stale trackers. Its writes are not durable, since a lost one only repeats a post."""

import json
import sqlite3
from dataclasses import dataclass
from functools import partial

from bot.db import frames
from bot.db.connection import Database
from bot.framework.messages.post import Call, Post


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
    untried: bool  # it replaced an earlier tracker, and has not been edited yet


@dataclass(frozen=True)
class SpentPrompt:
    encounter: int
    step: int
    message: int
    post: Post  # what is left of the message, with a frame for its embeds
    undone: bool


class OutboxStore:
    """The outbox's tables. A delivery that cannot be saved is kept in memory, so a full disk does not repeat it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._change = partial(database.change, durable=False)
        self._unsaved_posts: dict[tuple[int, int], tuple[int | None, Post | None]] = {}  # by encounter and step
        self._unsaved_trackers: dict[int, Tracker] = {}
        self._spent: dict[int, list[SpentPrompt]] = {}  # by channel; if a restart loses one, its buttons just stay

    async def pending(self, channel: int) -> list[PendingMessage]:
        rows = await self._database.rows(
            "SELECT o.encounter, step, o.request, failures, retry_at, parked, post, at, "
            "EXISTS (SELECT 1 FROM steps WHERE encounter = o.encounter AND number > o.step AND message IS NOT NULL) "
            "FROM outbox o CROSS JOIN steps s ON s.encounter = o.encounter AND s.number = step "
            "WHERE channel = ? ORDER BY o.encounter, step",
            channel,
        )
        messages = [PendingMessage(*row) for row in rows]
        unsaved = [key for pending in messages if (key := (pending.encounter, pending.step)) in self._unsaved_posts]
        for key in unsaved:
            await self.delivered(*key, *self._unsaved_posts[key])
        return await self.pending(channel) if unsaved else messages

    async def delivered(self, encounter: int, step: int, message: int | None, post: Post | None = None) -> None:
        """Record that `post` was sent as this message. The messages that follow it stay in the outbox."""
        key = (encounter, step)
        try:
            spent = await self._database.write(partial(_save_delivery, key, message, post), durable=False)
        except sqlite3.Error:
            self._unsaved_posts[key] = message, post
            raise
        self._unsaved_posts.pop(key, None)
        for channel, prompt in spent:
            self._spent.setdefault(channel, []).append(prompt)

    def take_spent_prompts(self, channel: int) -> list[SpentPrompt]:
        return self._spent.pop(channel, [])

    def forget(self, channels: set[int]) -> None:
        """Drop these channels' spent prompts, so that no edit brings back words that have been deleted."""
        for channel in channels:
            self._spent.pop(channel, None)

    async def postpone(self, pending: PendingMessage, until: float) -> None:
        query = "UPDATE outbox SET failures = failures + 1, retry_at = ? WHERE encounter = ? AND step = ?"
        await self._change(query, until, pending.encounter, pending.step)

    async def park(self, channel: int, *, parked: bool) -> None:
        """Park or unpark a channel's messages. Parked ones are not retried until someone uses the channel."""
        query = "UPDATE outbox SET parked = ?, failures = 0, retry_at = NULL WHERE channel = ?"
        await self._change(query, parked, channel)

    async def abandon(self, channel: int) -> None:
        """Drop all that is owed to a deleted channel."""

        def work(connection: sqlite3.Connection) -> None:
            its = "encounter IN (SELECT id FROM encounters WHERE channel = ?)"
            connection.execute("DELETE FROM outbox WHERE channel = ?", (channel,))
            connection.execute("DELETE FROM rewordings WHERE channel = ?", (channel,))
            connection.execute(f"DELETE FROM trackers WHERE {its}", (channel,))
            connection.execute(f"DELETE FROM join_requests WHERE {its}", (channel,))

        await self._database.write(work, durable=False)

    async def note_outage(self, ended: float, encounter: int | None = None) -> None:
        """Record when an outage ended, for one encounter or for all whose clocks are running."""
        which = "SELECT id FROM encounters WHERE wake_at IS NOT NULL" if encounter is None else encounter
        await self._change(f"UPDATE trackers SET back_at = ? WHERE encounter IN ({which})", ended)

    async def note_alive(self, at: float) -> None:
        await self._change("UPDATE housekeeping SET alive_at = ?", at)

    async def last_alive(self) -> float:
        """Return when the bot last ran. After a crash that is its newest step, which errs in the players' favour."""
        [times] = await self._database.rows(
            "SELECT alive_at, (SELECT at FROM steps ORDER BY rowid DESC LIMIT 1) FROM housekeeping"
        )
        return max(float(at or 0) for at in times)

    async def outage_ended(self, channel: int) -> float | None:
        query = "SELECT max(back_at) FROM encounters CROSS JOIN trackers ON id = encounter WHERE channel = ? AND latest"
        ended: float | None = (await self._database.rows(query, channel))[0][0]
        return ended

    async def channels_owed(self) -> list[int]:
        """Return the channels with something to deliver. Parked messages count if a deadline waits for them."""
        rows = await self._database.rows(
            "SELECT channel FROM outbox o WHERE NOT parked "
            "OR EXISTS (SELECT 1 FROM encounters WHERE channel = o.channel AND latest AND wake_at IS NOT NULL) UNION "
            "SELECT channel FROM rewordings UNION "
            "SELECT channel FROM join_requests WHERE shown IS NOT state UNION "
            "SELECT channel FROM trackers CROSS JOIN encounters ON id = encounter WHERE shown < wanted "
            "AND channel NOT IN (SELECT channel FROM outbox WHERE parked)"
        )
        return [channel for (channel,) in rows]

    async def retries(self) -> list[tuple[float, int]]:
        """Return when each channel with a failed message is to be tried again."""
        return await self._database.rows("SELECT retry_at, channel FROM outbox WHERE retry_at IS NOT NULL")

    async def stale_trackers(self, channel: int) -> list[Tracker]:
        rows = await self._database.rows(
            "SELECT encounter, message, untried FROM encounters CROSS JOIN trackers ON id = encounter "
            "WHERE channel = ? AND (shown < wanted OR EXISTS (SELECT 1 FROM steps s INDEXED BY steps_to_mark "
            "WHERE s.encounter = id AND undone AND NOT marked AND s.message IS NOT NULL)) ORDER BY id",
            channel,
        )
        return [self._unsaved_trackers.get(row[0]) or Tracker(*row) for row in rows]

    async def tracker_shown(self, tracker: Tracker, step: int) -> None:
        self._unsaved_trackers[tracker.encounter] = tracker
        query = "UPDATE trackers SET message = ?, untried = ?, shown = ? WHERE encounter = ?"
        await self._change(query, tracker.message, tracker.untried, step, tracker.encounter)
        self._unsaved_trackers.pop(tracker.encounter, None)

    async def unmarked(self, encounter: int) -> list[tuple[int, int]]:
        """Return the undone steps whose messages do not say so yet, each with such a message."""
        rows = await self._database.rows(
            "SELECT number, earlier_messages, message, (SELECT json_group_array(f.message) FROM frames f "
            "WHERE f.encounter = s.encounter AND step = number AND reply) FROM steps s INDEXED BY steps_to_mark "
            "WHERE encounter = ? AND undone AND NOT marked AND message IS NOT NULL",
            encounter,
        )
        return [
            (step, message)
            for step, earlier, last, replies in rows
            for message in (*json.loads(earlier), last, *json.loads(replies))
        ]

    async def marked(self, encounter: int, step: int) -> None:
        await self._change("UPDATE steps SET marked = 1 WHERE encounter = ? AND number = ?", encounter, step)


def rest_of(post: Post) -> Post | None:
    return post.then[0].model_copy(update={"then": post.then[1:]}) if post.then else None


def _save_delivery(
    key: tuple[int, int], message: int | None, post: Post | None, connection: sqlite3.Connection
) -> list[tuple[int, SpentPrompt]]:
    """Record a delivery. Return the earlier prompts that now need an edit, each with its channel."""
    if post and message:
        frames.keep(connection, key, message, post)
    if rest := post and rest_of(post):
        query = (
            "UPDATE outbox SET post = ?, failures = 0, retry_at = NULL, digest = NULL WHERE encounter = ? AND step = ?"
        )
        connection.execute(query, (rest.model_dump_json(), *key))
        added = "earlier_messages = json_insert(earlier_messages, '$[#]', ?)"
        if message:
            connection.execute(f"UPDATE steps SET {added} WHERE encounter = ? AND number = ?", (message, *key))
        return []
    connection.execute("DELETE FROM outbox WHERE encounter = ? AND step = ?", key)
    noted = connection.execute("UPDATE steps SET message = ? WHERE encounter = ? AND number = ?", (message, *key))
    if not (post and post.prompts and message and noted.rowcount):
        return []
    spent = post.when_spent and post.when_spent.model_dump_json()
    connection.execute("REPLACE INTO prompts VALUES (?, ?, ?, ?)", (*key, message, spent))
    *older, (_, _, _, latest, _) = connection.execute(
        "SELECT channel, p.step, p.message, spent, undone FROM prompts p CROSS JOIN encounters ON id = p.encounter "
        "CROSS JOIN steps s ON s.encounter = id AND number = p.step WHERE p.encounter = ? ORDER BY p.step",
        key[:1],
    ).fetchall()
    awaited = (Post.model_validate_json(latest).awaits if latest else None) or []
    edits = []
    for channel, step, message, stored, undone in older:
        before = Post.model_validate_json(stored) if stored else None
        left = _with_calls_to([] if undone else awaited, before) if before else None
        if left and left.calls:
            query = "UPDATE prompts SET spent = ? WHERE encounter = ? AND step = ?"
            connection.execute(query, (left.model_dump_json(), key[0], step))
        else:
            connection.execute("DELETE FROM prompts WHERE encounter = ? AND step = ?", (key[0], step))
        if left and not (left.calls and left == before):
            edits.append((channel, SpentPrompt(key[0], step, message, left, undone)))
            if not left.keeps_embeds:
                frames.reframe(connection, message, left.embeds)
    return edits


def _with_calls_to(users: list[int], spent: Post) -> Post:
    calls = (Call(users=[user for user in call.users if user in users], text=call.text) for call in spent.calls)
    return spent.model_copy(update={"calls": [call for call in calls if call.users], "awaits": None})
