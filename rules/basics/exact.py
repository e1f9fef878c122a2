"""Exact decimal arithmetic on floats: the rules' numbers have few digits, so noise past the ninth is dropped."""

import math
from functools import lru_cache


@lru_cache(maxsize=4096, typed=True)  # rounding is slow, and the same few values keep coming
def exact(value: float) -> float:
    return round(value, 9) + 0  # which makes 0.0 of -0.0, since the cache cannot tell them apart


def floor(value: float) -> int:
    return math.floor(value + 1e-9)
