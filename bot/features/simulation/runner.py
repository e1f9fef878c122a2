"""Plays simulations in the workers, a few fights at a time, so that servers take turns and can see the progress."""

import asyncio
import contextvars
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from bot import workers
from rules.content.pack import Pack
from rules.model.state import Encounter
from rules.tools.simulation import Tally, simulate
from rules.util.dice import SEED_RANGE
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

DEFAULT_FIGHTS = 300
MAX_FIGHTS = 5000
MAX_SECONDS = 120  # from the command, however much of it goes to other servers
MAX_AN_HOUR = 20  # for each server, which also has only one at a time
MAX_AT_ONCE = 8
COMBATANTS_IN_A_BATCH = 64  # over all its fights, which then take about 0.2 s
HOUR = 3600

Ending = Literal["complete", "out_of_time", "closing", "failed"]


def check_count(fights: int) -> None:
    if not 1 <= fights <= MAX_FIGHTS:
        raise Refusal("limit", f"I can play from 1 to {MAX_FIGHTS:,} fights. Ask for a number in that range.")


@dataclass(eq=False)
class Simulation:
    """Fights to be played. `changed` is called after each batch of them, and by the `Simulator` at the ending."""

    pack: Pack
    encounter: Encounter
    wanted: int
    changed: Callable[["Simulation"], None]
    tally: Tally = field(default_factory=Tally)
    ending: Ending | None = None
    refusal: Refusal | None = None
    began: float = field(default_factory=time.perf_counter)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.began

    async def play(self, seed: int, batch: int, *, patient: bool = False) -> None:
        """Play on every core. Each batch has its own seed, so the tally does not depend on which worker plays it."""
        seeds = Random(seed)
        batches = ((min(batch, left), seeds.randrange(SEED_RANGE)) for left in range(self.wanted, 0, -batch))

        async def play_on(core: int) -> None:
            key = "simulations", core  # shared by all servers, which therefore take turns
            for fights, seed in batches:
                tally = await workers.run(key, simulate, self.pack, self.encounter, fights, seed, patient=patient)
                self.tally += tally
                self.changed(self)
                if self.seconds >= MAX_SECONDS and not patient:
                    return

        try:
            async with asyncio.TaskGroup() as group:
                for core in range(workers.CORES):
                    group.create_task(play_on(core))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None


class Simulator:
    """Runs the servers' simulations in the background, within the limits."""

    def __init__(self) -> None:
        self._running: dict[int, asyncio.Task[None]] = {}  # by server
        self._started: deque[tuple[float, int]] = deque()  # time and server, over the last hour
        self._closed = False

    def start(self, guild: int, simulation: Simulation, *, seed: int, at: float) -> None:
        self._admit(guild, simulation.wanted, at)
        self._started.append((at, guild))
        playing = simulation.play(seed, math.ceil(COMBATANTS_IN_A_BATCH / (len(simulation.encounter.combatants) or 1)))
        # The task gets a fresh `contextvars` context, or the local table would wait for it as part of the command.
        self._running[guild] = task = contextvars.Context().run(asyncio.create_task, playing)
        task.add_done_callback(lambda _: self._end(guild, simulation))

    async def close(self) -> None:
        """End the simulations that are running, with the fights played so far."""
        self._closed = True
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    def _admit(self, guild: int, fights: int, at: float) -> None:
        check_count(fights)
        if self._closed:
            raise Refusal("not_now", "I am shutting down. Try again once I am back.")
        if guild in self._running:
            raise Refusal("limit", "A server can run one simulation at a time. Try again when this one's is done.")
        while self._started and self._started[0][0] <= at - HOUR:
            self._started.popleft()
        recent = [then for then, server in self._started if server == guild]
        if len(recent) >= MAX_AN_HOUR:
            minutes = math.ceil((recent[0] + HOUR - at) / 60)
            raise Refusal("limit", f"A server can run {MAX_AN_HOUR} simulations an hour. Try again in {minutes} min.")
        if len(self._running) >= MAX_AT_ONCE:
            raise Refusal("limit", f"I am running {MAX_AT_ONCE} simulations, which is my limit. Try again in a minute.")

    def _end(self, guild: int, simulation: Simulation) -> None:
        task = self._running.pop(guild)
        match None if task.cancelled() else task.exception():
            case None if task.cancelled():
                simulation.ending = "closing"
            case None:
                simulation.ending = "complete" if simulation.tally.fights == simulation.wanted else "out_of_time"
            case Refusal(kind="timeout"):
                simulation.ending = "out_of_time"
            case Refusal(kind="crashed"):
                simulation.ending = "failed"
            case Refusal() as refusal:
                simulation.ending, simulation.refusal = "failed", refusal
            case error:
                log.error("A simulation failed in server %s", guild, exc_info=error)
                simulation.ending = "failed"
        simulation.changed(simulation)
