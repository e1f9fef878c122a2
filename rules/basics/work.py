"""Counts the work that the rules do, so that none of it is without end. A unit is roughly ten microseconds.

The count is the same on every machine, so a log replays to the same state whatever was cut short.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf

BETWEEN_BREATHS = 100


class Exhausted(Exception):
    """The work under a `limit` has come to more than it."""


@dataclass(slots=True)
class Meter:
    """`breathe` is called every so often. It may sleep, to let others work, or raise, to break this work off."""

    breathe: Callable[[], None] = lambda: None
    spent: int = 0
    limit: float = inf
    next_breath: int = BETWEEN_BREATHS


_current = ContextVar[Meter | None]("meter", default=None)


def spend(units: int) -> None:
    if meter := _current.get():
        meter.spent += units
        if meter.spent > meter.next_breath:
            meter.next_breath = meter.spent + BETWEEN_BREATHS
            meter.breathe()
        if meter.spent > meter.limit:
            raise Exhausted


def breathe() -> None:
    """For work whose result is kept. Counting it would make a step depend on what had been worked out before."""
    if meter := _current.get():
        meter.breathe()


def spent() -> int:
    return meter.spent if (meter := _current.get()) else 0


@contextmanager
def metered(meter: Meter | None = None) -> Iterator[Meter]:
    """With no meter, the one in use goes on, or else a new one."""
    meter = meter or _current.get() or Meter()
    token = _current.set(meter)
    try:
        yield meter
    finally:
        _current.reset(token)


class limit:
    """Raises `Exhausted` inside it once so much more has been spent. A class, since each choice of tactics has one."""

    def __init__(self, units: int) -> None:
        self._units = units

    def __enter__(self) -> None:
        meter = self._meter = _current.get() or Meter()
        self._token, self._outer = _current.set(meter), meter.limit
        meter.limit = min(meter.limit, meter.spent + self._units)

    def __exit__(self, *_: object) -> None:
        self._meter.limit = self._outer
        _current.reset(self._token)
