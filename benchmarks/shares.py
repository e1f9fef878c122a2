"""Shares of simulated fights, with their 95% intervals, and the tables that show them."""

import math
from typing import NamedTuple

Row = dict[str, tuple[str, bool]]  # each figure as it is shown, and whether it is within its bounds


class Share(NamedTuple):
    value: float
    error: float  # the half-width of the interval

    def less(self, other: "Share") -> "Share":
        return Share(self.value - other.value, math.hypot(self.error, other.error))

    def could_be(self, least: float, most: float = 1) -> bool:
        """Whether the interval reaches into these bounds, so that bad luck alone seldom fails a run."""
        return self.value + self.error >= least and self.value - self.error <= most


def share(count: int, of: int) -> Share:
    value = count / max(of, 1)
    return Share(value, 1.96 * math.sqrt(value * (1 - value) / max(of, 1)))


def shown(figure: Share) -> str:
    return f"{100 * figure.value:.1f} ± {100 * figure.error:.1f}"


def print_table(rows: dict[str, Row], corner: str) -> None:
    columns = list(next(iter(rows.values())))
    print(f"| {corner} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, row in rows.items():
        cells = [text if within else f"{text} **out of bounds**" for text, within in row.values()]
        print(f"| {name} | {' | '.join(cells)} |")
    print(flush=True)


def all_within(rows: dict[str, Row]) -> bool:
    return all(within for row in rows.values() for _, within in row.values())
