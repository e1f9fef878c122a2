"""Plays simulations in a worker process, a slice at a time, so that no channel waits and servers take turns."""

import asyncio
import gc
import logging
import math
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from random import Random
from typing import Literal

from cachetools import LRUCache, cached

from rules.basics.dice import SEED_RANGE
from rules.basics.refusal import Refusal
from rules.content.pack import Pack
from rules.content.sharing import read_stored
from rules.model.state import Encounter
from rules.tools.simulation import Tally, simulate

log = logging.getLogger(__name__)

DEFAULT_FIGHTS = 300
MAX_FIGHTS = 5000
MAX_SECONDS = 120  # from the command, however much of it goes to other servers
MAX_AN_HOUR = 20  # for each server, which also has only one at a time
MAX_AT_ONCE = 8
SLICE_SECONDS = 0.5
STUCK_SECONDS = 30
HOUR = 3600
OBJECTS_BETWEEN_COLLECTIONS = 50_000
BYTES_OF_PACKS = 4_000_000  # of JSON, that the worker keeps read between slices

Ending = Literal["complete", "out_of_time", "closing", "failed"]


@dataclass(eq=False)
class Simulation:
    """`changed` is called on the event loop after each slice, and at the ending."""

    guild: int
    pack: Pack
    encounter: Encounter
    wanted: int
    seeds: Random
    changed: Callable[["Simulation"], None]
    tally: Tally = field(default_factory=Tally)
    slice: int = 1  # fights
    ending: Ending | None = None
    refusal: Refusal | None = None
    crashes: int = 0
    began: float = field(default_factory=time.perf_counter)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.began


class Simulator:
    def __init__(self) -> None:
        self._worker = Worker()
        # Its one thread serves slices in the order of asking, and each simulation asks for one at a time.
        self._turns = ThreadPoolExecutor(1, thread_name_prefix="simulator")
        self._running: dict[int, Simulation] = {}  # by server
        self._started: deque[tuple[float, int]] = deque()  # time and server, over the last hour
        self._closed = False

    def start(
        self,
        guild: int,
        pack: Pack,
        encounter: Encounter,
        fights: int,
        *,
        seed: int,
        at: float,
        changed: Callable[[Simulation], None],
    ) -> Simulation:
        self._admit(guild, fights, at)
        self._started.append((at, guild))
        simulation = self._running[guild] = Simulation(guild, pack, encounter, fights, Random(seed), changed)
        self._ask(simulation)
        return simulation

    async def close(self) -> None:
        """Ends the simulations that are running, with the fights played so far, and then the worker."""
        self._closed = True
        for simulation in list(self._running.values()):
            self._end(simulation, "closing")
        self._worker.retire()
        if self._started:
            await asyncio.to_thread(self._turns.shutdown, cancel_futures=True)
            self._worker.stop()

    def _admit(self, guild: int, fights: int, at: float) -> None:
        if not 1 <= fights <= MAX_FIGHTS:
            raise Refusal("limit", f"I can play from 1 to {MAX_FIGHTS:,} fights. Ask for a number in that range.")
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

    def _ask(self, simulation: Simulation) -> None:
        loop, seed = asyncio.get_running_loop(), simulation.seeds.randrange(SEED_RANGE)
        fights = min(simulation.slice, simulation.wanted - simulation.tally.fights)

        def play() -> None:
            began = time.perf_counter()
            try:
                result: Tally | Exception = self._worker.play(simulation.pack, simulation.encounter, fights, seed)
            except Exception as error:
                result = error
            loop.call_soon_threadsafe(partial(self._count, simulation, fights, result, time.perf_counter() - began))

        self._turns.submit(play)

    def _count(self, simulation: Simulation, fights: int, result: Tally | Exception, seconds: float) -> None:
        if simulation.ending:
            return
        if isinstance(result, Tally):
            simulation.tally += result
            simulation.slice = max(1, min(2 * fights, int(fights * SLICE_SECONDS / seconds)))
        elif isinstance(result, WorkerDied) and not simulation.crashes:
            log.warning("The simulation worker died, and will be replaced")
            simulation.crashes += 1
        elif isinstance(result, TimeoutError):
            return self._end(simulation, "out_of_time")
        else:
            if isinstance(result, Refusal):
                simulation.refusal = result
            else:
                log.error("A simulation failed in server %s", simulation.guild, exc_info=result)
            return self._end(simulation, "failed")
        if simulation.tally.fights == simulation.wanted:
            self._end(simulation, "complete")
        elif simulation.seconds >= MAX_SECONDS:
            self._end(simulation, "out_of_time")
        else:
            self._ask(simulation)
            simulation.changed(simulation)

    def _end(self, simulation: Simulation, ending: Ending) -> None:
        simulation.ending = ending
        del self._running[simulation.guild]
        simulation.changed(simulation)


class WorkerDied(Exception):
    pass


class Worker:
    """The process, started at its first use. A ProcessPoolExecutor could not stop a slice that is stuck."""

    def __init__(self) -> None:
        self._live: tuple[BaseProcess, Connection] | None = None
        self._retired = False
        self._lock = threading.Lock()

    def play(self, pack: Pack, encounter: Encounter, fights: int, seed: int) -> Tally:
        """Blocks, so it is for a thread."""
        pipe = self._connect()
        try:
            pipe.send((pack.compressed, encounter, fights, seed))
            answer: Tally | tuple[str, str] | None = pipe.recv() if pipe.poll(STUCK_SECONDS) else None
        except (EOFError, OSError) as error:
            self.stop()
            raise WorkerDied from error
        if answer is None:
            self.stop()
            raise TimeoutError
        if isinstance(answer, Tally):
            return answer
        kind, text = answer
        raise Refusal("invalid", text) if kind == "refusal" else RuntimeError(text)

    def retire(self) -> None:
        """Breaks off the slice in play, from any thread, and starts no other."""
        with self._lock:
            self._retired = True
            if self._live:
                self._live[0].kill()

    def stop(self) -> None:
        with self._lock:
            if self._live:
                (process, pipe), self._live = self._live, None
                process.kill()
                process.join()
                pipe.close()

    def _connect(self) -> Connection:
        with self._lock:
            if self._retired:
                raise WorkerDied
            if self._live is None:
                # Spawned, because a fork would take the bot's sockets and database with it.
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_serve, args=(theirs,), name="simulator", daemon=True)
                    process.start()
                self._live = process, ours
            return self._live[1]


def collect_garbage_seldom() -> None:
    """For a process that simulates: a fight's events all live until it ends, so frequent collections free nothing."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def _serve(pipe: Connection) -> None:
    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the bot stops us in its own time
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    read_pack = cached(LRUCache(BYTES_OF_PACKS, lambda pack: min(pack.size, BYTES_OF_PACKS)))(read_stored)
    with suppress(EOFError, OSError):
        while True:
            stored, encounter, fights, seed = pipe.recv()
            try:
                pipe.send(simulate(read_pack(stored), encounter, fights, seed))
            except Refusal as refusal:
                pipe.send(("refusal", refusal.reason))
            except Exception:
                pipe.send(("fault", traceback.format_exc()))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
