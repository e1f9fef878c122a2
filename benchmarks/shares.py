"""Shares of simulated fights, with their 95% intervals, and the tables that show them."""

import math
from typing import NamedTuple

Row = dict[str, tuple[str, bool]]  # each figure as it is shown, and whether it meets its target


class Share(NamedTuple):
    value: float
    error: float  # the half-width of the interval

    def less(self, other: "Share") -> "Share":
        return Share(self.value - other.value, math.hypot(self.error, other.error))

    @property
    def is_measurable(self) -> bool:
        """Whether the whole interval is above zero."""
        return self.value > self.error


def share(count: int, of: int) -> Share:
    value = count / max(of, 1)
    return Share(value, 1.96 * math.sqrt(value * (1 - value) / max(of, 1)))


def shown(figure: Share) -> str:
    return f"{100 * figure.value:.1f} ± {100 * figure.error:.1f}"


def print_table(rows: dict[str, Row], corner: str) -> None:
    columns = list(next(iter(rows.values())))
    print(f"| {corner} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(text if met else f'{text} (missed)' for text, met in row.values())} |")
    print(flush=True)
