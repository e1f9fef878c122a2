"""Keeps posted messages current: the tracker, spent prompts and buttons, undone steps. A failure stops no fight."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord
from cachetools import LRUCache

from bot.db.connection import Database
from bot.db.encounters import Encounters
from bot.db.errors import Unreadable
from bot.db.outbox import OutboxStore, SpentPrompt, Tracker
from bot.delivery.channel_tasks import Alarm, ChannelTasks
from bot.delivery.join_notices import refresh_join_notices
from bot.delivery.posted_words import PostedWords
from bot.delivery.retries import DISCORD_FAILURES, is_lasting, now
from bot.delivery.sender import Sender
from bot.framework.messages.post import MAX_CONTENT, Post
from bot.framework.messages.text import clip
from bot.render.buttons import TURN_BUTTON
from bot.render.status import tracker_post
from rules.session.session import Session

log = logging.getLogger(__name__)

CHANNELS_AT_ONCE = 8  # few, so that trackers leave most of the rate limit to posts
THREAD_ARCHIVED = 50083
HOUR = 3600
CHANNELS_REMEMBERED = 50_000
UNDONE = "↩️ **Undone by the GM.** This did not happen."


class Trackers:
    def __init__(
        self,
        database: Database,
        encounters: Encounters,
        store: OutboxStore,
        sender: Sender,
        words: PostedWords,
        alarm: Alarm,
    ) -> None:
        self.words = words
        self._refresh_join_notices = partial(refresh_join_notices, database, encounters, sender)
        self._encounters, self._store, self._sender = encounters, store, sender
        self.channel_tasks = ChannelTasks(self._refresh, CHANNELS_AT_ONCE, alarm, sender.outage)
        # By channel, the messages with a My turn button. One that a restart forgets keeps it, and it still works.
        self._newest_button = LRUCache[int, int](CHANNELS_REMEMBERED)
        self._spent_buttons: dict[int, list[int]] = {}

    def note_post(self, channel: int, message: int | None, post: Post) -> None:
        """Note a public post. If it leads to the turn, the channel's next refresh takes the button off the last."""
        has_button = post.rows == [[TURN_BUTTON]]
        if not (has_button or post.prompts) or not message or message <= self._newest_button.get(channel, 0):
            return
        if earlier := self._newest_button.pop(channel, None):
            self._spent_buttons.setdefault(channel, []).append(earlier)
        if has_button:
            self._newest_button[channel] = message

    async def _refresh(self, channel: int) -> None:
        """Update a channel's messages. A passing failure is raised, so that the task is run again."""
        try:
            await self._refresh_join_notices(channel)
            await self._refresh_trackers(channel)
            await self.words.show_edits(channel)
        finally:
            for prompt in self._store.take_spent_prompts(channel):
                await self.words.spend(channel, prompt, partial(self._remove_prompt, channel, prompt))
            for message in self._spent_buttons.pop(channel, []):  # no text is sent, so no older words can come back
                await self._try(channel, partial(self._sender.message(channel, message).edit, view=None))

    async def _remove_prompt(self, channel: int, prompt: SpentPrompt, post: Post) -> bool:
        """Try once to remove a spent prompt. One that stays is harmless, since its buttons name their turn."""
        message = self._sender.message(channel, prompt.message)
        post.content = clip("\n".join([post.content, *map(str, post.calls)]).strip(), MAX_CONTENT)
        post.pings = list({user for call in post.calls for user in call.users})  # an edit notifies nobody again
        if prompt.undone:
            post.content, post.rows = UNDONE, []
        if post.content or post.embeds or post.keeps_embeds or post.rows:
            outgoing = await self._sender.prepare(channel, post)
            return await self._try(channel, lambda: outgoing.send(message.edit, editing=True))
        return await self._try(channel, message.delete)

    async def _refresh_trackers(self, channel: int) -> None:
        for tracker in await self._store.stale_trackers(channel):
            try:
                session = await self._encounters.by_id(tracker.encounter)
            except Unreadable:
                continue  # the channel's next encounter still needs its tracker
            if session is None:
                continue
            try:
                await self._show(session, tracker)
            except DISCORD_FAILURES as error:
                if not is_lasting(error):
                    raise
                log.warning("The tracker in channel %s stays as it is until the next step: %s", channel, error)
                await self._store.tracker_shown(tracker, session.step)
            await self._mark_undone(session)

    async def _mark_undone(self, session: Session) -> None:
        for step, message in await self._store.unmarked(session.id):
            undone = self._sender.message(session.channel, message)
            try:
                await self._sender.request(session.channel, partial(undone.edit, content=UNDONE, view=None))
            except discord.HTTPException as error:
                if not is_lasting(error):
                    raise
            await self._store.marked(session.id, step)

    async def _show(self, session: Session, tracker: Tracker) -> None:
        store, sender = self._store, self._sender
        post, ended = tracker_post(session, pictures=sender.pictures_on), session.encounter.phase == "ended"
        sender.require_embeds(session.channel, post)
        old = sender.message(session.channel, tracker.message) if tracker.message else None
        if old:
            try:
                outgoing = await sender.prepare(session.channel, post)
                await sender.request(session.channel, lambda: outgoing.send(old.edit, editing=True))
            except (discord.HTTPException, discord.RateLimited, TimeoutError) as error:
                if not _needs_replacing(error, tracker, old):
                    raise
                if not isinstance(error, discord.NotFound):
                    await self._try(session.channel, old.delete)
            else:
                # An ended encounter's tracker is forgotten, so that an undo of the ending pins a new one.
                await store.tracker_shown(Tracker(session.id, None if ended else old.id, False), session.step)
                if ended:
                    await self._try(session.channel, old.unpin)
                return
        nonce = f"t{session.id:x}-{session.step:x}"
        message = None if ended else await sender.send(session.channel, post, nonce)
        try:
            await store.tracker_shown(Tracker(session.id, message.id if message else None, bool(old)), session.step)
        finally:
            if message:
                await self._try(session.channel, message.pin)

    async def _try(self, channel: int, request: Callable[[], Awaitable[object]]) -> bool:
        """Make a request whose failure does not matter, such as a pin without the permission or the room for it."""
        with suppress(*DISCORD_FAILURES):
            await self._sender.request(channel, request)
            return True
        return False


def _needs_replacing(error: Exception, tracker: Tracker, old: discord.PartialMessage) -> bool:
    if isinstance(error, discord.NotFound):
        return True
    fresh = now() - old.created_at.timestamp() < HOUR
    if not isinstance(error, discord.HTTPException):
        return not fresh  # discord.py waits out the cap on edits to old messages, and does not report it
    # If a fresh replacement takes no edit either, another would fare no better.
    return is_lasting(error) and error.code != THREAD_ARCHIVED and not (tracker.untried and fresh)
