"""Prints, for each worst case, how long the event loop was held and how the other servers fared. Exits 1 on a miss."""

import argparse
import multiprocessing
import sys

from benchmarks.fairness import trial
from benchmarks.fairness.cases import cases
from benchmarks.speed.figures import ms, percentile
from bot.basics.lanes import UNITS_ON_THE_LOOP
from rules.play.fight import STEP_WORK, TURN_WORK

LONGEST_HOLD, SLOWEST_FOR_OTHERS = 0.1, 0.25
SECONDS_FOR_A_CASE = 180
ACTIONS = 100  # by other servers
HEADINGS = ("Case", "Most work in a job", "Of it, on the loop")
TIMED = ("Longest callback", "Worst delay", "Others' 99th percentile", "Its own slowest", "Memory")


def _cells(result: trial.Result, *, quick: bool) -> list[tuple[str, bool]]:
    """Each with whether it is within its limit."""
    cells = [
        (f"{result.units:,} ({result.heaviest})", 0 < result.units <= 1.1 * (STEP_WORK + TURN_WORK)),
        (f"{result.units_on_the_loop:,}", result.units_on_the_loop <= 2 * UNITS_ON_THE_LOOP),
    ]
    if quick:
        return cells
    slow = percentile(result.others, 99)
    return [
        *cells,
        (f"{ms(result.callback)} ({result.during})", result.callback < LONGEST_HOLD),
        (ms(result.lag), result.lag < LONGEST_HOLD),
        (ms(slow), slow < SLOWEST_FOR_OTHERS),
        (f"{result.slowest:.1f} s", True),
        (f"{result.peak / 1e6:.0f} MB", True),
    ]


def main() -> int:
    known = cases()
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fairness", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(known)}; all if none is given")
    parser.add_argument("--quick", action="store_true", help="counts the work, and does not time it")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.cases if name not in known]:
        parser.error(f"there is no case called {unknown[0]}; choose from {', '.join(known)}")
    headings, met = HEADINGS + TIMED * (not arguments.quick), True
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for name in arguments.cases or known:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            result = pool.apply_async(trial.run, (name, ACTIONS * (not arguments.quick))).get(SECONDS_FOR_A_CASE)
        cells = _cells(result, quick=arguments.quick)
        met &= all(within for _, within in cells)
        print(
            f"| {known[name].about} | {' | '.join(text + ' **missed**' * (not within) for text, within in cells)} |",
            flush=True,
        )
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
