"""Delivers the outbox in order. It retries what may pass, and pauses the fight on what will not."""

import logging
from contextlib import suppress
from typing import TYPE_CHECKING

import discord

from bot.delivery.errands import DISCORD_FAILURES, Errands, now
from bot.delivery.wire import Parcel
from bot.post import Post
from bot.store.errors import Unreadable
from bot.store.mail import Letter
from rules.commands import Pause
from rules.refusal import Refusal
from rules.sitting import THE_BOT

if TYPE_CHECKING:
    from bot.app import Fleshwound

log = logging.getLogger(__name__)

RETRY_SECONDS = (15, 60, 300, 1800, 7200)
CHANNELS_AT_ONCE = 64
_REASONS = {
    10003: "the channel was deleted",
    10004: "I was removed from the server",
    50001: "I can no longer see the channel",
    50013: "I lack the permission to post there",
    50083: "the thread is archived",
    160005: "the thread is locked",
}


def _is_lasting(error: Exception) -> bool:
    """Discord blocks hosts that keep repeating refused requests, so these are never retried by the clock."""
    return isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429


class Courier:
    def __init__(self, bot: "Fleshwound") -> None:
        self._bot = bot
        self.errands = Errands(self._deliver, CHANNELS_AT_ONCE)
        self.answering: set[int] = set()  # interactions whose own reply will carry their post
        self._in_use: set[int] = set()

    def nudge(self, channel: int, *, in_use: bool = False) -> None:
        """A channel that someone has just used is worth another try at once."""
        if in_use:
            self._in_use.add(channel)
        self.errands.nudge(channel)

    async def _deliver(self, channel: int) -> None:
        mail, in_use = self._bot.mail, channel in self._in_use
        self._in_use.discard(channel)
        answering = set(self.answering)
        letters = await mail.letters(channel)
        answering |= self.answering
        if in_use and any(letter.parked for letter in letters):
            await mail.park(channel, parked=False)
        for letter in letters:
            if letter.request in answering or (not in_use and (letter.parked or (letter.retry_at or 0) > now())):
                return
            try:
                message = await self._send(channel, letter)
            except DISCORD_FAILURES as error:
                await self._failed(channel, letter, error)
                return
            await mail.delivered(letter.encounter, letter.step, message.id)
        self._bot.trackers.errands.nudge(channel)

    async def _send(self, channel: int, letter: Letter) -> discord.Message:
        nonce = f"{letter.encounter:x}-{letter.step:x}"  # makes a resend after a crash harmless
        return await self._bot.send(channel, Post.model_validate_json(letter.post), nonce)

    async def _failed(self, channel: int, letter: Letter, error: Exception) -> None:
        log.warning("Could not post in channel %s: %s", channel, error)
        if not _is_lasting(error) and letter.failures < len(RETRY_SECONDS):
            retry_at = now() + RETRY_SECONDS[letter.failures]
            await self._bot.mail.postpone(letter, retry_at)
            self._bot.scheduler.wake(retry_at)
            return
        reason = _REASONS.get(getattr(error, "code", 0), "Discord keeps turning my messages away")
        with suppress(Refusal, Unreadable):  # it is paused or over already
            step = await self._bot.referee.submit(
                channel, THE_BOT, lambda _: Pause(reason="unreachable", detail=reason)
            )
            await self._tell_gm(step.after.encounter.gms[0], channel, reason)
        await self._bot.mail.park(channel, parked=True)

    async def _tell_gm(self, gm: int, channel: int, reason: str) -> None:
        """The channel cannot be told, so one direct message is tried."""
        text = f"Your encounter in <#{channel}> is paused: {reason}. Once that is mended, use /encounter resume there."
        with suppress(*DISCORD_FAILURES):
            await self._bot.pace.wait()
            direct = await self._bot.create_dm(discord.Object(gm))
            await self._bot.pace.wait()
            await Parcel(Post(content=text)).send(direct.send)
