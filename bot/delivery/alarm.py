"""When the scheduler next has to look at the database. Anyone can bring that moment forward."""

import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.delivery.errands import now

WAKE = "fleshwound_wake"


class Alarm:
    """It sleeps through discord.py's `dispatch` and `wait_for`, which a simulated Discord knows to be idle."""

    def __init__(self, dispatch: Callable[[str], None], wait_for: Callable[..., Awaitable[object]]) -> None:
        self._dispatch, self._wait_for = dispatch, wait_for
        self._next = math.inf

    def wake(self, at: float | None) -> None:
        """Something falls due at this time."""
        if at is not None and at < self._next:
            self._next = at
            self._dispatch(WAKE)

    async def sleep(self) -> None:
        """Until the earliest time that was asked for since the last sleep."""
        while (delay := self._next - now()) > 0:
            with suppress(TimeoutError):
                await self._wait_for(WAKE, timeout=None if math.isinf(delay) else delay)
        self._next = math.inf
