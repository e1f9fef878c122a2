"""Background work, one task for each channel, so that a broken channel delays no other."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextvars import copy_context
from typing import TypeVar

import aiohttp
import discord

from bot.delivery.permissions import CannotEmbed
from bot.delivery.rate_limits import Wait, current_wait

log = logging.getLogger(__name__)

T = TypeVar("T")
DISCORD_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError, CannotEmbed)
RETRY_SECONDS = (15, 60, 300)  # the last is repeated
SECONDS_FOR_A_REQUEST = 30
EDITS_CAPPED = 30046
PASSING_STATUSES = (401, 408, 429)  # a 401 is about the host's token, and no GM could mend it
CHANNELS_IN_AN_OUTAGE = 20
SECONDS_BETWEEN_PROBES = 15


def now() -> float:
    return discord.utils.utcnow().timestamp()


async def promptly(request: Awaitable[T]) -> T:
    """Gives up on a silent connection with `TimeoutError`, and on a route's long 429 with `RateLimited`.

    A request that is sleeping through a global 429 is never cancelled: discord.py would send nothing ever again.
    """
    wait, context = Wait(), copy_context()
    context.run(current_wait.set, wait)
    task = context.run(lambda: asyncio.ensure_future(request))
    try:
        await asyncio.wait([task], timeout=SECONDS_FOR_A_REQUEST)
        while wait.is_global and not task.done():
            await asyncio.wait([task], timeout=wait.left + SECONDS_FOR_A_REQUEST)
        if task.done():
            return task.result()
        raise discord.RateLimited(wait.left) if wait.left else TimeoutError()
    finally:
        if not wait.is_global:
            task.cancel()


def is_lasting(error: Exception) -> bool:
    """Discord blocks hosts that keep repeating refused requests, so these are never retried by the clock."""
    if not isinstance(error, discord.HTTPException):
        return isinstance(error, CannotEmbed)
    return error.code == EDITS_CAPPED or (error.status < 500 and error.status not in PASSING_STATUSES)


def next_try(failures: int, error: Exception) -> float:
    """When to try again, after this many earlier failures."""
    asked = error.retry_after if isinstance(error, discord.RateLimited) else 0
    return now() + max(asked, RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])


class Outage:
    """When many channels fail and none works, one request now and then finds out whether Discord is back."""

    def __init__(self) -> None:
        self.failing: set[int] = set()
        self.probe_at: float | None = None  # None while Discord is well

    def failed(self, channel: int) -> None:
        self.failing.add(channel)
        if len(self.failing) >= CHANNELS_IN_AN_OUTAGE:
            self.probe_at = now() + SECONDS_BETWEEN_PROBES

    def answered(self) -> None:
        self.failing.clear()
        self.probe_at = None


class Errands:
    """Nudges that come while a channel's errand is under way are coalesced into one more run.

    An errand that raises is run again at growing intervals, for which `wake` asks the scheduler.
    """

    def __init__(
        self,
        run: Callable[[int], Awaitable[None]],
        at_once: int,
        wake: Callable[[float], None],
        outage: Outage,
    ) -> None:
        self._run, self._at_once, self._wake, self._outage = run, at_once, wake, outage
        self._failures: dict[int, int] = {}
        self._retry_at: dict[int, float] = {}
        self._waiting: dict[int, None] = {}  # in order of arrival
        self.tasks: dict[int, asyncio.Task[None]] = {}

    def nudge(self, channel: int) -> None:
        self._waiting[channel] = None
        self._start_next()

    def retry_what_is_due(self) -> None:
        moment = now()
        for channel, at in list(self._retry_at.items()):
            if at <= moment:
                del self._retry_at[channel]
                self.nudge(channel)
        if self._retry_at:
            self._wake(min(self._retry_at.values()))
        self._start_next()

    def drop_backlog(self) -> None:
        """It is in the database, and is taken up at the next start."""
        self._waiting = {channel: None for channel in self._waiting if channel in self.tasks}

    def stop(self) -> None:
        self._at_once = 0

    def _start_next(self) -> None:
        probe_at = self._outage.probe_at
        if self._waiting and probe_at and probe_at > now():
            self._wake(probe_at)
            return
        while len(self.tasks) < (min(self._at_once, 1) if probe_at else self._at_once):
            free = (channel for channel in self._waiting if channel not in self.tasks)
            # The failing channels may be the only ones, so any other makes the better probe.
            channel = min(free, key=self._outage.failing.__contains__, default=None) if probe_at else next(free, None)
            if channel is None:
                return
            del self._waiting[channel]
            self.tasks[channel] = asyncio.create_task(self._serve(channel))

    async def _serve(self, channel: int) -> None:
        try:
            await self._run(channel)
        except Exception as error:
            if isinstance(error, (*DISCORD_FAILURES, sqlite3.OperationalError)):
                log.warning("Background work in channel %s has to wait: %r", channel, error)
            else:
                log.exception("Background work failed in channel %s", channel)
            self._retry_later(channel, error)
        else:
            self._failures.pop(channel, None)
            self._retry_at.pop(channel, None)
        finally:
            del self.tasks[channel]
        self._start_next()

    def _retry_later(self, channel: int, error: Exception) -> None:
        if channel in self._retry_at:  # an extra try, which leaves the next where it was
            return
        failures = self._failures.get(channel, 0)
        self._failures[channel], self._retry_at[channel] = failures + 1, next_try(failures, error)
        self._wake(self._retry_at[channel])


class Pace:
    """Keeps the bot's own requests under Discord's 50 a second. Replies to interactions are exempt."""

    BURST = 9

    def __init__(self, per_second: float) -> None:
        self._gap, self._free_at, self._held_until = 1 / per_second, 0.0, 0.0

    def hold(self, seconds: float) -> None:
        """Or all that waited out a global 429 would go at once, and earn the next."""
        self._held_until = max(self._held_until, asyncio.get_running_loop().time() + seconds)
        self._free_at = max(self._free_at, self._held_until)

    async def wait(self) -> None:
        moment, held_until = asyncio.get_running_loop().time(), self._held_until
        self._free_at = max(self._free_at, moment - self.BURST * self._gap) + self._gap
        if self._free_at > moment:
            await asyncio.sleep(self._free_at - moment)
        if self._held_until != held_until:
            await self.wait()
