"""Counts the work that the rules do, so that it can be limited. A unit is roughly ten microseconds.

The count is the same on every machine, so a step has the same result wherever it is worked out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import perf_counter

_UNITS_BETWEEN_CHECKS = 50


class Exhausted(Exception):
    """The work inside a `limit` block has exceeded the limit."""


class Interrupted(Exception):
    """The work has passed a meter's `most` or `deadline`. The rules never catch this, so it cannot alter a result."""


@dataclass(slots=True)
class Meter:
    most: float = inf  # units
    deadline: float = inf  # by `perf_counter`, since reading a thread's CPU time is a slow system call
    spent: int = 0
    limit: float = inf
    next_check: int = 0


_current = ContextVar[Meter | None]("meter", default=None)


def spend(units: int) -> None:
    if meter := _current.get():
        meter.spent += units
        if meter.spent > meter.next_check:
            meter.next_check = meter.spent + _UNITS_BETWEEN_CHECKS
            if meter.spent > meter.most or perf_counter() > meter.deadline:
                raise Interrupted
        if meter.spent > meter.limit:
            raise Exhausted


def check_deadline() -> None:
    """Raise `Interrupted` if the time is up. It is for work that is cached, which must not be counted."""
    if (meter := _current.get()) and perf_counter() > meter.deadline:
        raise Interrupted


def spent() -> int:
    return meter.spent if (meter := _current.get()) else 0


@contextmanager
def metered(meter: Meter | None = None) -> Iterator[Meter]:
    """Count the block's work on this meter, or else on the current one, or else on a new one."""
    meter = meter or _current.get() or Meter()
    token = _current.set(meter)
    try:
        yield meter
    finally:
        _current.reset(token)


class limit:
    """A block that raises `Exhausted` after so many units. A class for speed: tactics enter one at every choice."""

    def __init__(self, units: int) -> None:
        self._units = units

    def __enter__(self) -> None:
        meter = self._meter = _current.get() or Meter()
        self._token, self._outer = _current.set(meter), meter.limit
        meter.limit = min(meter.limit, meter.spent + self._units)

    def __exit__(self, *_: object) -> None:
        self._meter.limit = self._outer
        _current.reset(self._token)
