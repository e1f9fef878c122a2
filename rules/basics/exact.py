"""Exact decimal arithmetic on floats: the rules' numbers have few digits, so noise past the ninth is dropped."""

import math


def exact(value: float) -> float:
    return value if value % 1 == 0 else round(value, 9)  # rounding is slow, and most values are whole


def floor(value: float) -> int:
    return math.floor(value + 1e-9)
