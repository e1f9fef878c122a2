"""What the chart of a simulation shows. Plain data; its text is unescaped."""

from typing import Literal

from rules.basics.terms import Data


class Bar(Data):
    """Shares from 0 to 1."""

    value: float
    low: float
    high: float


class RiskRow(Data):
    name: str
    dead: Bar
    maimed: Bar


class ChartPicture(Data):
    kind: Literal["chart"] = "chart"
    alt: str
    endings: dict[str, float]  # the share of fights that ended in each span of rounds
    risks: tuple[RiskRow, ...]
    left_out: int = 0
