"""Prints what packs, saved encounters and long logs cost in memory and in holding the bot up."""

import sys

from benchmarks.bulk.cases import CASES, run
from benchmarks.worst_cases import main

if __name__ == "__main__":
    sys.exit(main("bulk", __doc__, {name: case.about for name, case in CASES.items()}, run))
