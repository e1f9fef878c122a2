"""Prints what packs, saved encounters and long logs cost in memory and in holding the bot up. Exits 1 on a miss."""

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from benchmarks.bulk.cases import CASES, run


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bulk", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; all if none is given")
    parser.add_argument("--quick", action="store_true", help="counts bytes and parses, and does not time")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.cases if name not in CASES]:
        parser.error(f"there is no case called {unknown[0]}; choose from {', '.join(CASES)}")
    print("| Case | Measure | Figure |\n|---|---|---|")
    met = True
    for name in arguments.cases or CASES:
        if arguments.quick and not CASES[name].counts:
            continue
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            try:
                figures = pool.submit(run, name, arguments.quick).result()
            except (BrokenProcessPool, MemoryError):
                figures = [("Within its time and memory", "no", False)]
        for measure, figure, within in figures:
            met &= within
            print(f"| {CASES[name].about} | {measure} | {figure}{' **missed**' * (not within)} |", flush=True)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
