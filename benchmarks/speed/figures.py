"""A measured figure beside its target."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """`met` is None where there is no target. A `timed` figure depends on the machine and on what else it runs."""

    name: str
    value: str
    target: str = ""
    met: bool | None = None
    timed: bool = True


def count(name: str, value: int, target: str, met: bool) -> Figure:
    return Figure(name, f"{value:,}", target, met, timed=False)


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def percentile(samples: Sequence[float], rank: int) -> float:
    return sorted(samples)[math.ceil(len(samples) * rank / 100) - 1]


def table(figures: Iterable[Figure]) -> str:
    verdicts = {True: "met", False: "**missed**", None: ""}
    rows = (f"| {each.name} | {each.value} | {each.target} | {verdicts[each.met]} |" for each in figures)
    return "\n".join(["| Figure | Measured | Target | Verdict |", "|---|---|---|---|", *rows])
