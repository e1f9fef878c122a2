"""The task that serves deadlines and retries. All that it waits for is in the database, so a restart loses nothing."""

import asyncio
import logging
import math
import sqlite3
from typing import Protocol

from bot.db.encounters import Encounters
from bot.db.errors import Unreadable
from bot.db.outbox import OutboxStore
from bot.delivery.channel_tasks import Alarm
from bot.delivery.outbox import LATE_SECONDS, Outbox
from bot.delivery.retries import now
from rules.model.commands import Command, Pause
from rules.referee import Referee
from rules.session.clock import falling_due, is_cut_short
from rules.session.session import THE_BOT, Session
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

SECONDS_AFTER_A_FAULT = 60
SECONDS_TO_PUT_OFF = 24 * 3600
SECONDS_FOR_A_STEP = 0.05  # a slower one goes on by itself, and holds up only its own server
SECONDS_FOR_A_RESTART = 600  # a longer stop is an outage
BATCH = 100


class Chore(Protocol):
    """Timed work that belongs to no encounter."""

    due: float | None

    async def serve(self, now: float, /) -> None: ...


class Scheduler:
    def __init__(
        self, encounters: Encounters, store: OutboxStore, referee: Referee, outbox: Outbox, alarm: Alarm, chore: Chore
    ) -> None:
        self._encounters, self._store, self._referee = encounters, store, referee
        self._outbox, self._alarm, self._chore = outbox, alarm, chore
        self.wake = alarm.wake
        self._running = False
        self._last_alive = 0.0  # before this start
        self._online_since = math.inf
        self._offline_shards: set[int] = set()
        self._offline_since = math.inf
        self._outage_ended: float | None = None  # until it is written down
        self.tasks: dict[int, asyncio.Task[None]] = {}  # by server: the deadline being served
        self._behind: dict[tuple[float, int], int] = {}  # deadlines that wait for one of those, with their servers
        # Deadlines just served. One that is still due afterwards has to wait, so that this task cannot spin.
        self._resting_until: dict[tuple[float, int], float] = {}

    def note_shard(self, shard: int, *, online: bool) -> None:
        """Track the gateway. No deadline is served while a shard is down, since players cannot act."""
        if not online:
            if not self._offline_shards:
                self._offline_since = now()
            self._offline_shards.add(shard)
        elif shard in self._offline_shards:
            self._offline_shards.remove(shard)
            self._online_since = now()
            if now() - self._offline_since > LATE_SECONDS:
                self._outage_ended = now()
            self.wake(now())

    async def note_start(self) -> None:
        """Read when the bot last ran. Call it before connecting, since a new step would hide how long it was off."""
        self._last_alive = await self._store.last_alive()

    async def run(self) -> None:
        """Serve what is due, for ever. Start it once the bot is ready."""
        self._online_since = now()
        while True:
            try:
                if not self._running:
                    if now() - self._last_alive > SECONDS_FOR_A_RESTART:
                        self._outage_ended = now()
                    for channel in await self._store.channels_owed():
                        self._outbox.nudge(channel, in_use=True)
                    self._running = True
                await self._serve()
            except Exception:
                self._wait_out_fault()
            await self._alarm.sleep()

    async def note_stop(self) -> None:
        """Record when the bot stopped, unless an outage is still unrecorded: the next start then finds that too."""
        was_running, self._running = self._running, False
        if was_running and not self._outage_ended:
            try:
                await self._store.note_alive(self._offline_since if self._offline_shards else now())
            except sqlite3.Error as error:
                log.warning("Could not note the stop, so the next start may extend deadlines: %s", error)

    def _wait_out_fault(self) -> None:
        log.exception("Could not serve what is due")
        # Players cannot act either while the database is out of use.
        self._online_since = now() + SECONDS_AFTER_A_FAULT
        self.wake(self._online_since)

    async def _serve(self) -> None:
        self._outbox.channel_tasks.retry_what_is_due()
        self._outbox.trackers.channel_tasks.retry_what_is_due()
        for at, channel in await self._store.retries():
            if at <= now():
                self._outbox.nudge(channel)
            else:
                self.wake(at)
        if self._offline_shards:
            return
        if ended := self._outage_ended:
            await self._store.note_outage(ended)
            if self._outage_ended == ended:
                self._outage_ended = None
        if self._chore.due is not None and self._chore.due <= now():
            await self._chore.serve(now())
        self.wake(self._chore.due)
        await self._serve_deadlines()

    async def _serve_deadlines(self) -> None:
        behind = self._behind = {key: guild for key, guild in self._behind.items() if guild in self.tasks}
        due = await self._encounters.next_due(BATCH + len(self._resting_until) + len(behind))
        resting = self._resting_until = {
            key: until for key in due if (until := self._resting_until.get(key, 0)) > now()
        }
        self.wake(min(resting.values(), default=None))
        for at, channel in [key for key in due if key not in resting and key not in behind][:BATCH]:
            if at > now():
                self.wake(at)
                return
            self.wake(at)  # there may be more than one batch
            guild = await self._encounters.guild_of(channel)
            if self._offline_shards or self._outage_ended:
                return
            if guild in self.tasks:
                behind[at, channel] = guild
                continue
            resting[at, channel] = now() + SECONDS_AFTER_A_FAULT
            task = self.tasks[guild] = asyncio.create_task(self._serve_for(guild, channel))
            await asyncio.wait([task], timeout=SECONDS_FOR_A_STEP)

    async def _serve_for(self, guild: int, channel: int) -> None:
        try:
            await self._serve_deadline(channel)
        except Exception:
            self._wait_out_fault()
        finally:
            del self.tasks[guild]
        if guild in self._behind.values():
            self.wake(now())

    async def _serve_deadline(self, channel: int) -> None:
        if await self._store.pending(channel):
            return  # the players may never have been told of their turn
        ended = await self._store.outage_ended(channel)

        def build(session: Session) -> Command:
            owed_since = ended if ended and is_cut_short(session.clock, session.encounter.settings, ended) else None
            command = falling_due(session.clock, now(), heard_since=self._online_since, owed_since=owed_since)
            if command is None:
                raise Refusal("stale", "Someone acted just in time.")
            return command

        try:
            await self._referee.submit(channel, THE_BOT, build)
        except sqlite3.OperationalError:
            raise  # no fault of this encounter's: all of them wait and are tried again
        except Unreadable as error:
            log.error("%s Its deadline is put off.", error)
            await self._encounters.put_off(channel, now() + SECONDS_TO_PUT_OFF)
        except Exception as error:
            if isinstance(error, Refusal) and error.kind in ("stale", "busy"):
                return
            await self._give_up(channel, error)
        else:
            self._outbox.nudge(channel)

    async def _give_up(self, channel: int, error: Exception) -> None:
        """Pause an encounter whose deadline failed, so that it is neither retried for ever nor stalls in silence."""
        if not isinstance(error, Refusal):
            log.error("The deadline in channel %s failed", channel, exc_info=error)
        detail = error.reason if isinstance(error, Refusal) else "It is logged."
        try:
            await self._referee.submit(channel, THE_BOT, lambda _: Pause(reason="fault", detail=detail))
        except Exception:
            log.exception("Could not pause the encounter in channel %s", channel)
            await self._encounters.put_off(channel, now() + SECONDS_TO_PUT_OFF)
        else:
            self._outbox.nudge(channel)
