"""Background work, one task for each channel, so that a broken channel delays no other."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord

log = logging.getLogger(__name__)

T = TypeVar("T")
DISCORD_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
RETRY_SECONDS = (15, 60, 300, 1800, 7200)
SECONDS_FOR_A_REQUEST = 30
EDITS_CAPPED = 30046


def now() -> float:
    return discord.utils.utcnow().timestamp()


async def promptly(request: Awaitable[T]) -> T:
    """discord.py sits out a 429 of any length, and a silent connection for minutes. `TimeoutError` is an `OSError`."""
    async with asyncio.timeout(SECONDS_FOR_A_REQUEST):
        return await request


def is_lasting(error: Exception) -> bool:
    """Discord blocks hosts that keep repeating refused requests, so these are never retried by the clock."""
    if not isinstance(error, discord.HTTPException):
        return False
    return error.code == EDITS_CAPPED or (error.status < 500 and error.status != 429)


class Errands:
    """Nudges that come while a channel's errand is under way are coalesced into one more run.

    An errand that raises is run again at growing intervals, for which `wake` asks the scheduler.
    """

    def __init__(self, run: Callable[[int], Awaitable[None]], at_once: int, wake: Callable[[float], None]) -> None:
        self._run, self._at_once, self._wake = run, at_once, wake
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

    def drop_backlog(self) -> None:
        """It is in the database, and is taken up at the next start."""
        self._waiting = {channel: None for channel in self._waiting if channel in self.tasks}

    def stop(self) -> None:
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
        except Exception as error:
            if isinstance(error, (*DISCORD_FAILURES, sqlite3.OperationalError)):
                log.warning("Background work in channel %s has to wait: %r", channel, error)
            else:
                log.exception("Background work failed in channel %s", channel)
            self._retry_later(channel)
        else:
            self._failures.pop(channel, None)
            self._retry_at.pop(channel, None)
        finally:
            del self.tasks[channel]
        self._start_next()

    def _retry_later(self, channel: int) -> None:
        if channel in self._retry_at:  # an extra try, which uses up no retry
            return
        failures = self._failures.pop(channel, 0)
        if failures < len(RETRY_SECONDS):
            self._failures[channel], self._retry_at[channel] = failures + 1, now() + RETRY_SECONDS[failures]
            self._wake(self._retry_at[channel])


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
