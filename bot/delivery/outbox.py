"""Delivers each channel's posts in order. It retries a passing failure, and pauses the fight on a lasting one."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.db.errors import Unreadable
from bot.db.outbox import OutboxStore, PendingMessage, rest_of
from bot.delivery.channel_tasks import Alarm, ChannelTasks
from bot.delivery.permissions import NO_EMBEDS, CannotEmbed
from bot.delivery.retries import DISCORD_FAILURES, is_lasting, next_try, now
from bot.delivery.sender import Sender
from bot.delivery.trackers import Trackers
from bot.framework.messages.post import MAX_CONTENT, Post
from bot.framework.messages.text import clip, plain
from rules.model.commands import End, Pause
from rules.referee import Referee
from rules.session.session import THE_BOT
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

CHANNELS_AT_ONCE = 64
LATE_SECONDS = 60  # a longer delay is an outage
FAILURES_BEFORE_A_NOTICE = 6  # about 20 minutes
OVERTAKEN = "⏳ **Delayed.** The fight has gone on since this. See `/status`."
UNSHOWN = "Discord would not take my account of the last step. See `/status` and `/encounter log`."
_POST_REFUSED = {50035, 200000, 240000}  # an invalid form, AutoMod, the filter of harmful links
UNKNOWN_CHANNEL = 10003
_REASONS = {
    UNKNOWN_CHANNEL: "I cannot reach the server",
    10004: "I was removed from the server",
    50001: "I can no longer see the channel (in a private thread, mention me to add me)",
    50013: "I lack the permission to post there",
    50083: "the thread is archived",
    160005: "the thread is locked",
}


class Outbox:
    def __init__(
        self,
        store: OutboxStore,
        referee: Referee,
        sender: Sender,
        trackers: Trackers,
        alarm: Alarm,
        reaches: Callable[[int], Awaitable[bool]],
    ) -> None:
        self._reaches = reaches  # whether the bot is in a channel's server, and Discord has that up
        self._store, self._referee, self._sender, self._alarm = store, referee, sender, alarm
        self.trackers = trackers
        self.channel_tasks = ChannelTasks(self._deliver, CHANNELS_AT_ONCE, alarm, sender.outage)
        # Interactions whose own reply will carry their post. Counted, since one can arrive twice.
        self.answering = Counter[int]()
        self.held: set[int] = set()  # channels whose messages wait for one of those replies
        self._in_use: set[int] = set()
        self._doubted: dict[int, Callable[[], Awaitable[object]]] = {}  # by channel: a request that needs it to exist

    def nudge(self, channel: int, *, in_use: bool = False) -> None:
        """Deliver a channel's posts. If someone has just used it (`in_use`), failed ones are retried at once."""
        if in_use:
            self._in_use.add(channel)
        self.channel_tasks.nudge(channel)

    def check_exists(self, channel: int, fetch: Callable[[], Awaitable[object]]) -> None:
        """Ask Discord, until it answers, whether a channel is still there, and close it if it is not."""
        self._doubted[channel] = fetch
        self.nudge(channel)

    async def _close_if_unknown(self, channel: int, error: Exception) -> bool:
        """Close a channel that Discord does not know. That proves no deletion while its server is out of reach."""
        if getattr(error, "code", 0) != UNKNOWN_CHANNEL or not await self._reaches(channel):
            return False
        await self.close_deleted(channel)
        return True

    async def close_deleted(self, channel: int) -> None:
        """End the encounter of a deleted channel, which frees its characters, and give up on its messages."""
        try:
            step = await self._referee.submit(channel, THE_BOT, lambda _: End())
        except (Refusal, Unreadable) as refusal:  # as a rule, there is none or it is over
            if isinstance(refusal, Refusal) and refusal.kind == "busy":
                raise TimeoutError(refusal.reason) from refusal
            step = None
        await self._store.abandon(channel)
        if step:
            title = plain(step.after.encounter.title)
            await self._tell_gm(step.after.encounter.gms[0], f"**{title}** has ended: its channel was deleted.")

    async def _settle_doubt(self, channel: int) -> None:
        try:
            await self._sender.request(channel, self._doubted[channel])
        except discord.HTTPException as error:
            if not is_lasting(error):
                raise
            await self._close_if_unknown(channel, error)
        del self._doubted[channel]

    async def _deliver(self, channel: int) -> None:
        if channel in self._doubted:
            await self._settle_doubt(channel)
        store, in_use = self._store, channel in self._in_use
        self._in_use.discard(channel)
        self.held.discard(channel)
        answering = set(self.answering)
        messages = await store.pending(channel)
        answering.update(self.answering)
        if in_use and any(pending.parked for pending in messages):
            await store.park(channel, parked=False)
        for pending in messages:
            if pending.request in self.answering:
                self.held.add(channel)
                return
            if pending.request in answering:  # its reply has ended meanwhile, and may have carried it
                self.nudge(channel, in_use=in_use)
                return
            if not in_use and (pending.parked or (pending.retry_at or 0) > now()):
                return
            post: Post | None = Post.model_validate_json(pending.post)
            while post:
                post = await self.trackers.words.with_newest(pending.encounter, pending.step, post)
                if post.frame and not (post.embeds or post.content):  # it had only words, which have been removed
                    await store.delivered(pending.encounter, pending.step, None, post)
                    post = rest_of(post)
                    continue
                try:
                    message, post = await self._send(channel, pending, post)
                except Exception as error:
                    await self._failed(channel, pending, error)
                    return
                self.trackers.note_post(channel, message.id, post)
                try:
                    if now() - pending.at > LATE_SECONDS:
                        await store.note_outage(now(), pending.encounter)
                finally:
                    await store.delivered(pending.encounter, pending.step, message.id, post)
                post = rest_of(post)
        self._alarm.wake(now() + 1)  # for a deadline that waited for these messages; not at once, so that many share it
        self.trackers.channel_tasks.nudge(channel)

    async def _send(self, channel: int, pending: PendingMessage, post: Post) -> tuple[discord.Message, Post]:
        """Send a post, or a bare notice if Discord will not take it. Return the message and what was sent."""
        # The nonce makes a resend after a crash harmless.
        nonce = f"{pending.encounter:x}-{pending.step:x}"
        if post.then:
            nonce += f"-{len(post.then):x}"
        if pending.overtaken:
            post.content = clip(f"{OVERTAKEN}\n{post.content}".strip(), MAX_CONTENT)
            if post.when_spent:
                post.when_spent.content = f"{OVERTAKEN}\n{post.when_spent.content}".strip()
        try:
            return await self._sender.send(channel, post, nonce), post
        except Exception as error:
            refused = isinstance(error, discord.HTTPException) and error.code in _POST_REFUSED
            if not refused and not self._may_be_at_fault(pending, error):
                raise
            log.warning("A post failed in channel %s, so a bare notice is tried instead: %r", channel, error)
        # The post could fail for ever, and hold up every post behind it.
        words = " ".join([*(f"<@{user}>" for user in post.pings), UNSHOWN])
        notice = Post(content=words, pings=post.pings, then=post.then)
        message = await self._sender.send(channel, notice, nonce.replace("-", "n", 1))
        if not refused:
            with suppress(Exception):  # Discord may have come back only just now
                return await self._sender.send(channel, post, nonce), post
        return message, notice

    def _may_be_at_fault(self, pending: PendingMessage, error: Exception) -> bool:
        """Return whether the post, and not Discord, may be the cause of its repeated failures."""
        turned_away = isinstance(error, discord.HTTPException) and error.status < 500
        if turned_away or isinstance(error, discord.RateLimited | CannotEmbed):
            return False
        return pending.failures >= FAILURES_BEFORE_A_NOTICE and self._sender.outage.probe_at is None

    async def _failed(self, channel: int, pending: PendingMessage, error: Exception) -> None:
        unforeseen = None if isinstance(error, DISCORD_FAILURES) else error
        level = logging.ERROR if unforeseen else logging.WARNING
        log.log(level, "Could not post in channel %s: %r", channel, error, exc_info=unforeseen)
        if not is_lasting(error):
            if (pending.retry_at or 0) <= now():  # an extra try leaves the next where it was
                retry_at = next_try(pending.failures, error)
                await self._store.postpone(pending, retry_at)
                self._alarm.wake(retry_at)
            return
        if await self._close_if_unknown(channel, error):
            return
        reason = _REASONS.get(getattr(error, "code", 0), "Discord keeps turning my messages away")
        reason = NO_EMBEDS if isinstance(error, CannotEmbed) else reason
        try:
            step = await self._referee.submit(channel, THE_BOT, lambda _: Pause(reason="unreachable", detail=reason))
        except (Refusal, Unreadable) as refusal:  # as a rule, it is paused or over already
            if isinstance(refusal, Refusal) and refusal.kind == "busy":
                raise TimeoutError(refusal.reason) from refusal
            await self._store.park(channel, parked=True)
            return
        try:  # park first, since the GM may resume as soon as they are told
            await self._store.park(channel, parked=True)
        finally:
            advice = "Once that is mended, use /encounter resume there."
            await self._tell_gm(
                step.after.encounter.gms[0], f"Your encounter in <#{channel}> is paused: {reason}. {advice}"
            )

    async def _tell_gm(self, gm: int, text: str) -> None:
        """Try once to tell the GM by direct message."""
        with suppress(*DISCORD_FAILURES):
            await self._sender.send_directly(gm, Post(content=text))
