"""The one sleeping task. All that it waits for is in the database, so a restart loses nothing."""

import logging
import math
import sqlite3
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.delivery.errands import now
from bot.store.errors import Unreadable
from rules.basics.refusal import Refusal
from rules.model.commands import Command, Pause
from rules.table.clock import falling_due, least_notice
from rules.table.sitting import THE_BOT, Sitting

if TYPE_CHECKING:
    from bot.app import Fleshwound

log = logging.getLogger(__name__)

WAKE = "fleshwound_wake"
SECONDS_AFTER_A_FAULT = 60
SECONDS_FOR_THE_UNREADABLE = 24 * 3600
BATCH = 100


class Scheduler:
    def __init__(self, bot: "Fleshwound") -> None:
        self._bot = bot
        self._next = math.inf
        self._online_since = math.inf
        self._offline_shards: set[int] = set()
        self._told_late: dict[int, float] = {}  # by channel
        # Deadlines just served. One that is still due afterwards has to wait, so that this task cannot spin.
        self._resting_until: dict[tuple[float, int], float] = {}

    def wake(self, at: float | None) -> None:
        """Something falls due at this time."""
        if at is not None and at < self._next:
            self._next = at
            self._bot.dispatch(WAKE)

    def note_shard(self, shard: int, *, online: bool) -> None:
        """Players cannot reach a bot whose gateway is down, so no deadline is served until it is back."""
        if not online:
            self._offline_shards.add(shard)
        elif shard in self._offline_shards:
            self._offline_shards.remove(shard)
            self._online_since = now()
            self.wake(now())

    def note_late_post(self, channel: int) -> None:
        """A call that arrives just before its deadline must not cost the turn."""
        self._told_late[channel] = now()

    async def run(self) -> None:
        await self._bot.wait_until_ready()
        self._online_since, resumed = now(), False
        while True:
            self._next = math.inf
            try:
                if not resumed:
                    for channel in await self._bot.mail.channels_owed():
                        self._bot.courier.nudge(channel, in_use=True)
                    resumed = True
                await self._serve()
            except Exception:
                log.exception("Could not serve what is due")
                # Players cannot act either while the database is out of use.
                self._online_since = now() + SECONDS_AFTER_A_FAULT
                self.wake(self._online_since)
            while (delay := self._next - now()) > 0:
                with suppress(TimeoutError):
                    await self._bot.wait_for(WAKE, timeout=None if math.isinf(delay) else delay)

    async def _serve(self) -> None:
        self._bot.courier.errands.retry_what_is_due()
        self._bot.trackers.errands.retry_what_is_due()
        for at, channel in await self._bot.mail.retries():
            if at <= now():
                self._bot.courier.nudge(channel)
            else:
                self.wake(at)
        if self._offline_shards:
            return
        due = await self._bot.encounters.next_due(BATCH + len(self._resting_until))
        resting = self._resting_until = {
            key: until for key in due if (until := self._resting_until.get(key, 0)) > now()
        }
        self.wake(min(resting.values(), default=None))
        for at, channel in [key for key in due if key not in resting][:BATCH]:
            if at > now():
                self.wake(at)
                return
            resting[at, channel] = now() + SECONDS_AFTER_A_FAULT
            await self._serve_deadline(channel)
            self.wake(at)  # there may be more than one batch

    async def _serve_deadline(self, channel: int) -> None:
        bot = self._bot
        # While a post is undelivered, the players may never have been told of their turn.
        heard_since = math.inf if await bot.mail.letters(channel) else self._online_since

        def build(sitting: Sitting) -> Command:
            warned_by = self._told_late.get(channel, -math.inf) + least_notice(sitting.encounter.settings)
            if warned_by < (sitting.clock.wake_at or 0):
                self._told_late.pop(channel, None)
            command = falling_due(sitting.clock, now(), heard_since=max(heard_since, warned_by))
            if command is None:
                raise Refusal("stale", "Someone acted just in time.")
            return command

        try:
            await bot.referee.submit(channel, THE_BOT, build)
        except sqlite3.OperationalError:
            raise  # no fault of this encounter's: all of them wait and are tried again
        except Unreadable as error:
            log.error("%s Its deadline is put off.", error)
            await bot.encounters.put_off(channel, now() + SECONDS_FOR_THE_UNREADABLE)
        except Exception as error:
            if not (isinstance(error, Refusal) and error.kind == "stale"):
                await self._give_up(channel, error)
        bot.courier.nudge(channel)

    async def _give_up(self, channel: int, error: Exception) -> None:
        """A turn that cannot be played must not be tried for ever, nor stall in silence."""
        if not isinstance(error, Refusal):
            log.error("The deadline in channel %s failed", channel, exc_info=error)
        detail = error.reason if isinstance(error, Refusal) else "It is logged."
        try:
            await self._bot.referee.submit(channel, THE_BOT, lambda _: Pause(reason="fault", detail=detail))
        except Exception:
            log.exception("Could not pause the encounter in channel %s", channel)
            await self._bot.encounters.put_off(channel, now() + SECONDS_FOR_THE_UNREADABLE)
