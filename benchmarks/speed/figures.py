"""A measured figure and its bound."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """`met` is None where there is no bound. A `timed` figure depends on the machine and on what else it runs."""

    name: str
    value: str
    bound: str = ""
    met: bool | None = None
    timed: bool = True


def count(name: str, value: int, bound: str, met: bool) -> Figure:
    return Figure(name, f"{value:,}", bound, met, timed=False)


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def percentile(samples: Sequence[float], rank: int) -> float:
    return sorted(samples)[math.ceil(len(samples) * rank / 100) - 1]


def table(figures: Iterable[Figure]) -> str:
    """A bound is shown only where a figure is outside it."""
    rows = ["| Figure | Measured |", "|---|---|"]
    for each in figures:
        fault = f" **should be {each.bound}**" if each.met is False else ""
        rows.append(f"| {each.name} | {each.value}{fault} |")
    return "\n".join(rows)
