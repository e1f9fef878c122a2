"""Exact decimal arithmetic on floats: the rules' numbers have few digits, so noise past the ninth is dropped."""

import math


def exact(value: float) -> float:
    return round(value, 9)


def floor(value: float) -> int:
    return math.floor(value + 1e-9)
