"""The one sleeping task. All that it waits for is in the database, so a restart loses nothing."""

import logging
import math
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.delivery.errands import now

if TYPE_CHECKING:
    from bot.app import Fleshwound

log = logging.getLogger(__name__)

WAKE = "fleshwound_wake"
SECONDS_AFTER_A_FAULT = 60


class Scheduler:
    def __init__(self, bot: "Fleshwound") -> None:
        self._bot = bot
        self._next = math.inf

    def wake(self, at: float) -> None:
        """Something falls due at this time."""
        if at < self._next:
            self._next = at
            self._bot.dispatch(WAKE)

    async def run(self) -> None:
        await self._bot.wait_until_ready()
        for channel in await self._bot.mail.channels_owed():
            self._bot.courier.nudge(channel, in_use=True)
        while True:
            self._next = math.inf
            try:
                await self._serve()
            except Exception:
                log.exception("Could not serve what is due")
                self.wake(now() + SECONDS_AFTER_A_FAULT)
            while (delay := self._next - now()) > 0:
                with suppress(TimeoutError):
                    await self._bot.wait_for(WAKE, timeout=None if math.isinf(delay) else delay)

    async def _serve(self) -> None:
        for at, channel in await self._bot.mail.retries():
            if at <= now():
                self._bot.courier.nudge(channel)
            else:
                self.wake(at)
