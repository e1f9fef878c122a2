"""Background work: one task for each channel, so that a broken one delays no other, and the alarm that wakes it."""

import asyncio
import logging
import math
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.delivery.retries import DISCORD_FAILURES, Outage, next_try, now

log = logging.getLogger(__name__)

WAKE = "fleshwound_wake"


class Alarm:
    """The scheduler's timer. It uses discord.py's `wait_for`, so that a simulated Discord can tell that it is idle."""

    def __init__(self, dispatch: Callable[[str], None], wait_for: Callable[..., Awaitable[object]]) -> None:
        self._dispatch, self._wait_for = dispatch, wait_for
        self._next = math.inf

    def wake(self, at: float | None) -> None:
        """Ask for `sleep` to end by this time."""
        if at is not None and at < self._next:
            self._next = at
            self._dispatch(WAKE)

    async def sleep(self) -> None:
        """Sleep until the earliest time that was asked for since the last sleep."""
        while (delay := self._next - now()) > 0:
            with suppress(TimeoutError):
                await self._wait_for(WAKE, timeout=None if math.isinf(delay) else delay)
        self._next = math.inf


class ChannelTasks:
    """Runs a task for each channel that is nudged. Nudges that come while it runs cause one more run.

    A task that raises is run again at growing intervals.
    """

    def __init__(self, run: Callable[[int], Awaitable[None]], at_once: int, alarm: Alarm, outage: Outage) -> None:
        self._run, self._at_once, self._wake, self._outage = run, at_once, alarm.wake, outage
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
        """Forget the channels that have not started. Their work is in the database for the next start."""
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
            # In an outage, probe with a channel that has not failed: the fault may lie with those that have.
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
