"""The process pool that keeps heavy work off the event loop. Each server's jobs go one at a time.

A job is a module-level function. Its arguments and result are pickled, so it must change nothing but return its answer.
Workers start when they are first needed.
"""

import asyncio
import contextvars
import faulthandler
import gc
import logging
import multiprocessing.connection
import multiprocessing.forkserver
import os
import pickle
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from io import BytesIO
from multiprocessing.connection import Connection
from multiprocessing.context import BaseContext
from queue import LifoQueue
from time import perf_counter
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from rules.content.pack import Pack
from rules.content.sharing import load_pack, pack_cache
from rules.util import work
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

CORES = min(os.cpu_count() or 1, 4)
WORKERS = CORES + 1  # simulations take one for each core, and so leave one for everything else
UNITS_ON_THE_LOOP, SECONDS_ON_THE_LOOP = 2500, 0.03  # whichever comes first
SECONDS_TO_FILL_A_CACHE = 0.01  # on the loop
SECONDS_FOR_A_JOB, SECONDS_FOR_A_PATIENT_JOB = 30, 900
MOST_WAITING = 32  # jobs in one queue
BYTES_FOR_A_WORKER = 1024 * 2**20  # on Linux. The largest map that is allowed needs about 750 MB
BYTES_OF_PACKS = 8_000_000  # that each worker keeps

BUSY = f"This server has {MOST_WAITING} heavy requests waiting, and can have no more. Try again in a minute."
TRY_SMALLER = "so I stopped. Nothing has changed. Try it with a smaller encounter or file."
TOO_LONG = f"That would take me more than {SECONDS_FOR_A_JOB} seconds, {TRY_SMALLER}"
TOO_LARGE = f"That would take too much of my memory, {TRY_SMALLER}"
CRASHED = "Something broke off my work on that. Nothing has changed. Try it again."


async def run(key: Hashable, job: Callable[[*Ts], T], *arguments: *Ts, patient: bool = False) -> T:
    """Run a job in a worker, after the earlier jobs with the same key. The key is usually the server's id.

    Raises `Refusal` if the queue is full, or if the job runs out of time or memory, or its worker dies.
    A `patient` job is one that must be done: it joins even a full queue, and has much longer.
    """
    seconds = SECONDS_FOR_A_PATIENT_JOB if patient else SECONDS_FOR_A_JOB
    async with queue(key, patient=patient):
        packs: dict[str, Pack] = {}
        pickled, pool = _dumps(partial(job, *arguments), packs), _pool()  # on the loop, where nothing changes meanwhile
        # In the command's own context the local table's clock stands still, and starting a worker would never end.
        call = partial(contextvars.Context().run, pool.call, pickled, packs, seconds)
        result: T = await asyncio.get_running_loop().run_in_executor(pool.threads, call)
        return result


async def run_if_heavy(
    key: Hashable, job: Callable[[*Ts], T], *arguments: *Ts, wait: bool = True, patient: bool = False
) -> T:
    """Try a job on the event loop, and start it again in a worker if the meter of work finds it heavy.

    Without `wait`, a heavy job is refused as busy if any other is ahead of it. `patient` is as for `run`.
    """
    began = perf_counter()
    if (seconds := SECONDS_ON_THE_LOOP - _on_the_loop[key]) > 0:
        try:
            with suppress(work.Interrupted), work.metered(work.Meter(UNITS_ON_THE_LOOP, began + seconds)):
                return job(*arguments)
        finally:
            _on_the_loop[key] += perf_counter() - began
            asyncio.get_running_loop().call_soon(_on_the_loop.clear)
    if not wait and (waiting := _queues.get(key)) and waiting.length:
        raise Refusal("busy", BUSY)
    return await run(key, job, *arguments, patient=patient)


async def fill_cache(job: Callable[[], object]) -> None:
    """Run a job that fills a cache of this process, which a worker cannot do. A slow one begins again in a thread."""
    with suppress(work.Interrupted), work.metered(work.Meter(deadline=perf_counter() + SECONDS_TO_FILL_A_CACHE)):
        job()
        return
    async with queue("caches", patient=True):  # one at a time, since each thread competes with the event loop
        await asyncio.to_thread(job)


@asynccontextmanager
async def queue(key: Hashable, *, patient: bool = False) -> AsyncIterator[None]:
    """Hold the lock for this key. Raises `Refusal` if too many are waiting for it, unless `patient`."""
    own = _queues.setdefault(key, _Queue())
    if own.length >= MOST_WAITING and not patient:
        raise Refusal("busy", BUSY)
    own.length += 1
    try:
        async with own.lock:
            yield
    finally:
        own.length -= 1


def warm_up() -> None:
    """Start the fork server in the background. Its imports take over a second, which the first job would wait for."""
    if sys.platform != "win32":
        _context()
        multiprocessing.forkserver.ensure_running()


async def close() -> None:
    """End the workers, even in the middle of a job. A later job starts new ones."""
    if _pool.cache_info().currsize:
        pool = _pool()
        _pool.cache_clear()
        await asyncio.to_thread(pool.close)


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


_queues = WeakValueDictionary[Hashable, _Queue]()
# Seconds used by each key in this round of the event loop, so that a burst of jobs shares one allowance.
_on_the_loop = defaultdict[Hashable, float](float)


def _context() -> BaseContext:
    """A plain fork would copy the bot's sockets and database. A fork server imports our modules only once."""
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload([name for name in list(sys.modules) if name.startswith("bot.")])
    return context


class _Pool:
    """Each worker has an executor to itself, because the death of a process fails every job of its executor."""

    def __init__(self) -> None:
        # Starting a worker and unpickling a large result are slow, so a thread attends each job.
        self.threads = ThreadPoolExecutor(WORKERS, "worker")
        self._workers_end, self._our_end = multiprocessing.Pipe(duplex=False)
        self._idle = LifoQueue[ProcessPoolExecutor | None]()  # None is a worker that has yet to be started
        for _ in range(WORKERS):
            self._idle.put(None)

    def call(self, pickled: bytes, packs: dict[str, Pack], seconds: float) -> Any:
        """Send a job to an idle worker and wait for its result. Packs are sent only if the worker lacks them."""
        worker, began = self._idle.get(), perf_counter()
        try:
            worker, answer = self._submit(worker, pickled, dict.fromkeys(packs), seconds)
            if answer.result() is None:
                bodies = {digest: pack.compressed for digest, pack in packs.items()}
                worker, answer = self._submit(worker, pickled, bodies, seconds)
            return _loads(answer.result(), packs)
        except MemoryError:
            raise Refusal("limit", TOO_LARGE) from None
        except BrokenProcessPool:
            if not self._our_end.closed:
                log.warning("A worker ended in the middle of a job, and will be replaced")
            timed_out = perf_counter() - began >= seconds
            raise (Refusal("timeout", TOO_LONG) if timed_out else Refusal("crashed", CRASHED)) from None
        finally:
            self._idle.put(worker)

    def _submit(self, worker: ProcessPoolExecutor | None, *job: Any) -> tuple[ProcessPoolExecutor, Future[Any]]:
        """Give the job to this worker, or to a new one if it is missing or dead."""
        if worker:
            with suppress(BrokenProcessPool):
                return worker, worker.submit(_do_job, *job)
            worker.shutdown()
        worker = ProcessPoolExecutor(1, _context(), _start_worker, (self._workers_end,))
        return worker, worker.submit(_do_job, *job)

    def close(self) -> None:
        self._our_end.close()
        self.threads.shutdown(cancel_futures=True)
        for _ in range(WORKERS):
            if worker := self._idle.get():
                worker.shutdown()
        self._workers_end.close()


_pool = cache(_Pool)


class _Pickler(pickle.Pickler):
    packs: dict[str, Pack]

    def persistent_id(self, part: object) -> str | None:
        return self.packs.setdefault(part.digest, part).digest if type(part) is Pack else None


class _Unpickler(pickle.Unpickler):
    packs: dict[str, Pack]

    def persistent_load(self, digest: str) -> Pack:
        return self.packs[digest]


def _dumps(value: object, packs: dict[str, Pack]) -> bytes:
    """Pickle a value with digests in place of its packs, which are added to `packs`."""
    pickler = _Pickler(file := BytesIO())
    pickler.packs = packs
    pickler.dump(value)
    return file.getvalue()


def _loads(pickled: bytes, packs: dict[str, Pack]) -> Any:
    unpickler = _Unpickler(BytesIO(pickled))
    unpickler.packs = packs
    return unpickler.load()


# The rest runs in the workers.

_packs = pack_cache(BYTES_OF_PACKS)


def _start_worker(pipe: Connection) -> None:
    def exit_with_the_bot() -> None:
        multiprocessing.connection.wait([pipe])  # nothing is ever sent: it ends when the bot closes the pool, or dies
        os._exit(0)

    threading.Thread(target=exit_with_the_bot, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the bot stops us in its own time
    gc.freeze()  # a collection would copy the pages that are shared with the fork server
    gc.set_threshold(50_000)  # a simulated fight's events all live until it ends, so frequent collections free nothing
    if sys.platform == "linux":
        import resource

        limits = [each for each in resource.getrlimit(resource.RLIMIT_DATA) if each != resource.RLIM_INFINITY]
        resource.setrlimit(resource.RLIMIT_DATA, (most := min([BYTES_FOR_A_WORKER, *limits]), most))


def _do_job(pickled: bytes, bodies: dict[str, bytes | None], seconds: float) -> bytes | None:
    """Return the pickled result, or None to ask for the bodies of the job's packs."""
    faulthandler.dump_traceback_later(seconds, exit=True)  # ends this process, even if it is stuck in C
    try:
        if _packs.currsize == _packs.maxsize and _packs.keys().isdisjoint(bodies):
            _packs.clear()  # a pack that overfills the cache is not kept through a job that does not use it
        packs = {}
        for digest, body in bodies.items():
            if body:
                _packs[digest] = load_pack(body)
            elif digest not in _packs:
                return None
            packs[digest] = _packs[digest].pack
        return _dumps(_loads(pickled, packs)(), packs)
    finally:
        faulthandler.cancel_dump_traceback_later()
