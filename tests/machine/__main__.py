"""The long run: python -m tests.machine --steps 100000 --seed 1"""

import argparse
import gc
import itertools
import sys
import time
import traceback

from bot.framework.router import HANDLERS
from tests.machine.game import Tally
from tests.machine.machine import play
from tests.machine.moves import COMMANDS

SESSIONS, STEPS = 5, 300  # for each seed


def report(tally):
    print(", ".join(f"{count:,} {name}" for name, count in sorted(tally.counts.items())))
    for kind, names in (("commands", [f"/{name}" for name in COMMANDS]), ("kinds of button and menu", HANDLERS)):
        tried, never = sum(tally.tried[name] > 0 for name in names), [n for n in names if not tally.accepted[n]]
        print(f"{tried} of {len(names)} {kind} tried; never accepted: {', '.join(never) or 'none'}", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.machine", description="Run the state machine at length.")
    parser.add_argument("--steps", type=int, default=100_000, help="stop once this many have been run")
    parser.add_argument("--seed", type=int, default=1, help=f"the first seed; each plays {SESSIONS * STEPS:,} steps")
    arguments, tally, failed, began = parser.parse_args(), Tally(), [], time.perf_counter()
    gc.freeze()  # or much of the time goes on searching the imported modules for garbage
    gc.set_threshold(50_000)
    for seed in itertools.count(arguments.seed):
        if tally.steps >= arguments.steps:
            break
        try:
            play(tally, seed, SESSIONS, STEPS)
        except Exception:
            failed.append(seed)
            traceback.print_exc(limit=-4)
        seconds = time.perf_counter() - began
        print(f"Seed {seed}: {tally.steps:,} steps in {seconds:.0f} s; seeds that failed: {failed or 'none'}")
        report(tally)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
