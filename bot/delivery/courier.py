"""Delivers the outbox in order. It retries what may pass, and pauses the fight on what will not."""

import logging
from collections import Counter
from contextlib import suppress

import discord

from bot.basics.text import clip
from bot.delivery.alarm import Alarm
from bot.delivery.errands import DISCORD_FAILURES, RETRY_SECONDS, Errands, is_lasting, now, promptly
from bot.delivery.sender import Sender
from bot.delivery.trackers import Trackers
from bot.post import MAX_CONTENT, Post
from bot.store.errors import Unreadable
from bot.store.mail import Letter, Mail, rest_of
from rules.basics.refusal import Refusal
from rules.model.commands import Pause
from rules.referee import Referee
from rules.table.sitting import THE_BOT

log = logging.getLogger(__name__)

CHANNELS_AT_ONCE = 64
LATE_SECONDS = 60
OVERTAKEN = "⏳ **Delayed.** The fight has gone on since this. See `/status`."
UNSHOWN = "Discord would not take my account of the last step. See `/status` and `/encounter log`."
_POST_REFUSED = {50035, 200000, 240000}  # an invalid form, AutoMod, the filter of harmful links
_REASONS = {
    10003: "the channel was deleted",
    10004: "I was removed from the server",
    50001: "I can no longer see the channel",
    50013: "I lack the permission to post there",
    50083: "the thread is archived",
    160005: "the thread is locked",
}


class Courier:
    def __init__(self, mail: Mail, referee: Referee, sender: Sender, trackers: Trackers, alarm: Alarm) -> None:
        self._mail, self._referee, self._sender, self._trackers, self._alarm = mail, referee, sender, trackers, alarm
        self.errands = Errands(self._deliver, CHANNELS_AT_ONCE, alarm.wake)
        self.told_late: dict[int, float] = {}  # by channel: when a post last came long after its step
        # Interactions whose own reply will carry their post. Counted, since one can arrive twice.
        self.answering = Counter[int]()
        self.held: set[int] = set()  # channels whose letters wait for one of those replies
        self._in_use: set[int] = set()

    def nudge(self, channel: int, *, in_use: bool = False) -> None:
        """A channel that someone has just used is worth another try at once."""
        if in_use:
            self._in_use.add(channel)
        self.errands.nudge(channel)

    async def _deliver(self, channel: int) -> None:
        mail, in_use = self._mail, channel in self._in_use
        self._in_use.discard(channel)
        self.held.discard(channel)
        answering = set(self.answering)
        letters = await mail.letters(channel)
        answering.update(self.answering)
        if in_use and any(letter.parked for letter in letters):
            await mail.park(channel, parked=False)
        for letter in letters:
            if letter.request in self.answering:
                self.held.add(channel)
                return
            if letter.request in answering:  # its reply has ended meanwhile, and may have carried it
                self.nudge(channel, in_use=in_use)
                return
            if not in_use and (letter.parked or (letter.retry_at or 0) > now()):
                return
            post: Post | None = Post.model_validate_json(letter.post)
            while post:
                try:
                    message, post = await self._send(channel, letter, post)
                except DISCORD_FAILURES as error:
                    await self._failed(channel, letter, error)
                    return
                if now() - letter.at > LATE_SECONDS:
                    self.told_late[channel] = now()
                await mail.delivered(letter.encounter, letter.step, message.id, post)
                post = rest_of(post)
        self._trackers.errands.nudge(channel)

    async def _send(self, channel: int, letter: Letter, post: Post) -> tuple[discord.Message, Post]:
        """Gives the message, and the post as it was sent."""
        # The nonce makes a resend after a crash harmless.
        nonce = f"{letter.encounter:x}-{letter.step:x}" + f"-{len(post.then):x}" * bool(post.then)
        if letter.overtaken:
            post.content = clip(f"{OVERTAKEN}\n{post.content}".strip(), MAX_CONTENT)
            if post.when_spent:
                post.when_spent.content = OVERTAKEN
        try:
            return await promptly(self._sender.send(channel, post, nonce)), post
        except discord.HTTPException as error:
            if error.code not in _POST_REFUSED:
                raise
            log.warning("Discord refused a post in channel %s, so a bare notice goes instead: %s", channel, error)
        # It would be refused for ever, and hold up every post behind it.
        notice = " ".join([*(f"<@{user}>" for user in post.pings), UNSHOWN])
        post = Post(content=notice, pings=post.pings, then=post.then)
        return await promptly(self._sender.send(channel, post, nonce)), post

    async def _failed(self, channel: int, letter: Letter, error: Exception) -> None:
        log.warning("Could not post in channel %s: %r", channel, error)
        if not is_lasting(error) and (letter.retry_at or 0) > now():
            return  # an extra try uses up no retry, or a busy table would be paused by a short outage
        if not is_lasting(error) and letter.failures < len(RETRY_SECONDS):
            retry_at = now() + RETRY_SECONDS[letter.failures]
            await self._mail.postpone(letter, retry_at)
            self._alarm.wake(retry_at)
            return
        reason = _REASONS.get(getattr(error, "code", 0), "Discord keeps turning my messages away")
        with suppress(Refusal, Unreadable):  # it is paused or over already
            step = await self._referee.submit(channel, THE_BOT, lambda _: Pause(reason="unreachable", detail=reason))
            await self._tell_gm(step.after.encounter.gms[0], channel, reason)
        await self._mail.park(channel, parked=True)

    async def _tell_gm(self, gm: int, channel: int, reason: str) -> None:
        """The channel cannot be told, so one direct message is tried."""
        text = f"Your encounter in <#{channel}> is paused: {reason}. Once that is mended, use /encounter resume there."
        with suppress(*DISCORD_FAILURES):
            await self._sender.send_directly(gm, Post(content=text))
