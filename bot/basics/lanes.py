"""Fair shares of the one process. Each server has a lane, in which its heavy work goes one job at a time.

Its packs have another. So no server has more than two threads, which share the interpreter with the event loop by the
millisecond.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from math import inf
from threading import get_ident
from time import perf_counter, sleep, thread_time
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from rules.basics import work
from rules.basics.refusal import Refusal

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

UNITS_ON_THE_LOOP, SECONDS_ON_THE_LOOP = 1500, 0.025  # whichever comes first
REST_FOR_A_SECOND_ON_THE_LOOP = 2  # seconds, so that a lane has about a third of the loop
REST_PUT_OFF = 0.025  # seconds that a lane may owe and still go on, so that one request's few jobs never wait
LONGEST_REST = 0.2  # seconds, however long the whole process was held up in the middle of a job
LANES_REMEMBERED = 1000
SECONDS_FOR_A_JOB = 30  # a step's own budget is far less, so that a slow host plays the same game
MOST_WAITING = 32  # jobs in one lane
LANES_AT_ONCE = 16
SECONDS_BETWEEN_RESTS, SECONDS_OF_REST = 0.002, 0.001
BUSY = f"This server has {MOST_WAITING} heavy requests waiting, and can have no more. Try again in a minute."
TOO_LONG = (
    f"That would take me more than {SECONDS_FOR_A_JOB} seconds, so I stopped. Nothing has changed. Try it with "
    "a smaller encounter or file."
)


@dataclass
class _Lane:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0


_lanes = WeakValueDictionary[Hashable, _Lane]()
_rested_at = LRUCache[Hashable, float](LANES_REMEMBERED)  # when each lane will owe no rest
_threads = ThreadPoolExecutor(LANES_AT_ONCE, "lane")  # not asyncio's few, which pictures need
_running = set[int]()  # those of them that have a job


class _BrokenOff(Exception):
    """No `Refusal`, which the rules would take for an illegal play, and go on."""


@asynccontextmanager
async def turn(lane: Hashable, *, refusing: bool = True) -> AsyncIterator[None]:
    """Whatever waits for something shared while it holds this keeps only one place in that queue."""
    own = _lanes.setdefault(lane, _Lane())
    if refusing and own.waiting >= MOST_WAITING:
        raise Refusal("limit", BUSY)
    own.waiting += 1
    try:
        async with own.lock:
            yield
    finally:
        own.waiting -= 1


async def apart(guild: Hashable, job: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """Off the event loop, in the server's lane."""
    async with turn(guild):
        return await _in_a_thread(lambda: job(*arguments), SECONDS_FOR_A_JOB)


async def patiently(lane: Hashable, job: Callable[[], T]) -> T:
    """As `apart`, for work that must be done however long it takes, and however many jobs wait."""
    async with turn(lane, refusing=False):
        return await _in_a_thread(job, inf)


async def soon(guild: Hashable, job: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """At once if it proves quick, as most do. If not it starts again `apart`, so it must change nothing."""
    with suppress(_BrokenOff):
        return await _if_quick(guild, lambda: job(*arguments))
    return await apart(guild, job, *arguments)


async def unless_busy(guild: int, job: Callable[[*Ts], T], *arguments: *Ts) -> T | None:
    """As `soon`, for what is not worth waiting for."""
    with suppress(_BrokenOff):
        return await _if_quick(guild, lambda: job(*arguments))
    return None if (lane := _lanes.get(guild)) and lane.waiting else await apart(guild, job, *arguments)


async def _if_quick(lane: Hashable, job: Callable[[], T]) -> T:
    """On the event loop. A burst of quick jobs waits only for the lane's share of it, and never behind a heavy job."""
    async with turn((lane, "on the loop"), refusing=False):
        if (owed := _rested_at.get(lane, -inf) - perf_counter()) > REST_PUT_OFF:
            await asyncio.sleep(owed)
        began = perf_counter()  # by the clock, since the loop is held just as much while threads have the interpreter

        def breathe() -> None:
            if meter.spent > UNITS_ON_THE_LOOP or perf_counter() - began > SECONDS_ON_THE_LOOP:
                raise _BrokenOff

        try:
            with work.metered(meter := work.Meter(breathe, next_breath=0)):
                return job()
        finally:
            now = perf_counter()
            owed = max(0, _rested_at.get(lane, began) - began)
            _rested_at[lane] = now + min(LONGEST_REST, owed + (now - began) * REST_FOR_A_SECOND_ON_THE_LOOP)


async def _in_a_thread(job: Callable[[], T], seconds: float) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, _considerately, job, seconds)


def _considerately(job: Callable[[], T], seconds: float) -> T:
    """Rests so that all jobs together leave the interpreter free for a part of the time.

    The event loop and the database's thread would otherwise wait behind each of them, whenever they take it back.
    """
    rested = began = thread_time()

    def breathe() -> None:
        nonlocal rested
        if (now := thread_time()) - began > seconds:
            raise _BrokenOff
        if now - rested > SECONDS_BETWEEN_RESTS:
            rested, others = now, len(_running) - 1
            sleep(SECONDS_OF_REST + others * (SECONDS_BETWEEN_RESTS + SECONDS_OF_REST))

    _running.add(get_ident())
    try:
        with suppress(_BrokenOff), work.metered(work.Meter(breathe)):
            return job()
    finally:
        _running.remove(get_ident())
    raise Refusal("limit", TOO_LONG)
