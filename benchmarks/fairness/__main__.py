"""Prints, for each worst case, how long the event loop was held and how the other servers fared."""

import sys

from benchmarks.fairness.cases import cases
from benchmarks.fairness.trial import run
from benchmarks.worst_cases import main

if __name__ == "__main__":
    sys.exit(main("fairness", __doc__, {name: case.about for name, case in cases().items()}, run))
