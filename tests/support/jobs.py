"""Jobs for the workers, which must be able to import them."""

import os
from contextlib import suppress

from rules.util import work
from rules.util.refusal import Refusal


def working(units):
    for _ in range(units):
        with suppress(Refusal, work.Exhausted):  # as the rules do
            work.spend(1)
    return os.getpid()


def refusing():
    raise Refusal("blocked", "Retch must be played first.", card="retch")
