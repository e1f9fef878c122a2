"""What the benchmarks of worst cases share: a command line, bounds, and timing how long the event loop is held."""

import argparse
import asyncio
import multiprocessing
import os
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from benchmarks.memory import MOST_BYTES, family_pss
from benchmarks.speed.figures import ms

Figures = list[tuple[str, str, bool]]  # what was measured, the figure, and whether it is within its bound

LONGEST_HOLD, SLOWEST_FOR_OTHERS = 0.1, 0.25
TICK = 0.005  # of the timer whose lateness shows how long the event loop is held
SECONDS_FOR_A_CASE = 600
SECONDS_BETWEEN_SAMPLES = 0.25


@dataclass
class Longest:
    seconds: float = 0

    def figure(self, what: str) -> tuple[str, str, bool]:
        return what, ms(self.seconds), self.seconds < LONGEST_HOLD


@asynccontextmanager
async def lateness(wait: Callable[[], Awaitable[Any]] | None = None) -> AsyncIterator[Longest]:
    """How late a timer runs, which also counts a thread that keeps the interpreter; or how long `wait` takes."""
    longest = Longest()

    async def tick() -> None:
        while True:
            began = perf_counter()
            await asyncio.sleep(TICK)
            if wait:
                await wait()
            longest.seconds = max(longest.seconds, perf_counter() - began - TICK)

    ticking = asyncio.create_task(tick())
    await asyncio.sleep(0)
    yield longest
    await asyncio.sleep(2 * TICK)
    ticking.cancel()


def main(name: str, about: str | None, cases: Mapping[str, str], run: Callable[[str, bool], Figures]) -> int:
    """Run the chosen cases and print a table. `cases` describes each by its name, and `run` takes that and --quick."""
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{name}", description=about)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(cases)}; all if none is given")
    parser.add_argument("--quick", action="store_true", help="counts work and bytes, and times nothing")
    arguments = parser.parse_args()
    if unknown := [case for case in arguments.cases if case not in cases]:
        parser.error(f"there is no case called {unknown[0]}; choose from {', '.join(cases)}")
    print("| Case | Measure | Figure |\n|---|---|---|")
    failed = False
    for case in arguments.cases or cases:
        for measure, figure, within in _in_a_process(run, case, arguments.quick):
            failed |= not within
            print(f"| {cases[case]} | {measure} | {figure}{'' if within else ' **out of bounds**'} |", flush=True)
    return int(failed)


def _in_a_process(run: Callable[[str, bool], Figures], case: str, quick: bool) -> Figures:
    """Run one case, and watch its memory from outside."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), signal.alarm, (SECONDS_FOR_A_CASE,)) as pool:
        pid, answer, peak = pool.submit(os.getpid).result(), pool.submit(run, case, quick), 0
        while not wait([answer], SECONDS_BETWEEN_SAMPLES).done:
            peak = max(peak, family_pss(pid))
    try:
        figures = answer.result()
    except BrokenProcessPool:
        return [("Ended within its time", "no", False)]
    return figures and [*figures, ("Most memory, with the workers (PSS)", f"{peak / 1e6:.0f} MB", peak < MOST_BYTES)]
