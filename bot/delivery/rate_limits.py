"""Discord's rate limits: watching for 429s, which discord.py sleeps through in silence, and pacing requests."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from http import HTTPStatus

import aiohttp


@dataclass
class Wait:
    until: float = 0  # on the event loop's clock
    is_global: bool = False  # discord.py then bars all other requests, until this one wakes and lets them go

    @property
    def left(self) -> float:
        return max(0, self.until - asyncio.get_running_loop().time())


current_wait = ContextVar[Wait]("current_wait")


def watch(on_global: Callable[[float], None]) -> aiohttp.TraceConfig:
    """Return a trace for discord.py's `http_trace`, which records each 429 in the request's `current_wait`."""

    async def began(_session: object, _context: object, _request: object) -> None:
        if wait := current_wait.get(None):
            wait.until, wait.is_global = 0, False

    async def answered(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
        if request.response.status == HTTPStatus.TOO_MANY_REQUESTS and (wait := current_wait.get(None)):
            with suppress(aiohttp.ContentTypeError, ValueError, KeyError):  # a proxy's page, which discord.py raises
                body = await request.response.json()
                wait.until = asyncio.get_running_loop().time() + body["retry_after"]
                wait.is_global = body.get("global", False)
                if wait.is_global:
                    on_global(wait.left)

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(began)
    trace.on_request_end.append(answered)
    return trace


class Pace:
    """Keeps the bot's own requests under Discord's 50 a second. Replies to interactions are exempt."""

    BURST = 9

    def __init__(self, per_second: float) -> None:
        self._gap, self._free_at, self._held_until = 1 / per_second, 0.0, 0.0

    def hold(self, seconds: float) -> None:
        """Delay all requests for a global 429. Otherwise those that waited would go at once, and earn another."""
        self._held_until = max(self._held_until, asyncio.get_running_loop().time() + seconds)
        self._free_at = max(self._free_at, self._held_until)

    async def wait(self) -> None:
        moment, held_until = asyncio.get_running_loop().time(), self._held_until
        self._free_at = max(self._free_at, moment - self.BURST * self._gap) + self._gap
        if self._free_at > moment:
            await asyncio.sleep(self._free_at - moment)
        if self._held_until != held_until:
            await self.wait()
