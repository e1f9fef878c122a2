"""Requests to Discord that fail: giving up on one, when to try again, and noticing an outage."""

import asyncio
from collections.abc import Awaitable
from contextvars import copy_context
from typing import TypeVar

import aiohttp
import discord

from bot.delivery.permissions import CannotEmbed
from bot.delivery.rate_limits import Wait, current_wait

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


async def with_timeout(request: Awaitable[T]) -> T:
    """Await a request. Raise `TimeoutError` on a silent connection, and `RateLimited` on a route's long 429.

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
    """Return whether a retry would fail too. Discord blocks hosts that keep repeating refused requests."""
    if not isinstance(error, discord.HTTPException):
        return isinstance(error, CannotEmbed)
    return error.code == EDITS_CAPPED or (error.status < 500 and error.status not in PASSING_STATUSES)


def next_try(failures: int, error: Exception) -> float:
    """Return when to try again, after this many earlier failures."""
    asked = error.retry_after if isinstance(error, discord.RateLimited) else 0
    return now() + max(asked, RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])


class Outage:
    """Notices when many channels fail and none works. Then one request at `probe_at` tests whether Discord is back."""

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
