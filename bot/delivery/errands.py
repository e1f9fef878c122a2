"""Background work, one task for each channel, so that a broken channel delays no other."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import aiohttp
import discord

log = logging.getLogger(__name__)

DISCORD_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)


def now() -> float:
    return discord.utils.utcnow().timestamp()


class Errands:
    """Nudges that come while a channel's errand is under way are coalesced into one more run."""

    def __init__(self, run: Callable[[int], Awaitable[None]], at_once: int) -> None:
        self._run, self._at_once = run, at_once
        self._waiting: dict[int, None] = {}  # in order of arrival
        self.tasks: dict[int, asyncio.Task[None]] = {}

    def nudge(self, channel: int) -> None:
        self._waiting[channel] = None
        self._start_next()

    def stop(self) -> None:
        """What was waiting is in the database, and is taken up at the next start."""
        self._at_once = 0

    def _start_next(self) -> None:
        if len(self.tasks) < self._at_once:
            channel = next((channel for channel in self._waiting if channel not in self.tasks), None)
            if channel is not None:
                del self._waiting[channel]
                self.tasks[channel] = asyncio.create_task(self._serve(channel))

    async def _serve(self, channel: int) -> None:
        try:
            await self._run(channel)
        except Exception:
            log.exception("Background work failed in channel %s", channel)
        finally:
            del self.tasks[channel]
        self._start_next()


class Pace:
    """Keeps the bot's own requests under Discord's 50 a second. Replies to interactions are exempt."""

    BURST = 9

    def __init__(self, per_second: float) -> None:
        self._gap, self._free_at = 1 / per_second, 0.0

    async def wait(self) -> None:
        moment = asyncio.get_running_loop().time()
        self._free_at = max(self._free_at, moment - self.BURST * self._gap) + self._gap
        if self._free_at > moment:
            await asyncio.sleep(self._free_at - moment)
