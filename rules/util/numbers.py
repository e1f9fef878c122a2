"""Reading a number that someone typed, and exact decimal arithmetic on floats."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rules.util.names import plain_punctuation

PERCENT = ("%", "percent", "pct")

# A comma is a decimal point. Three digits after either may be a thousand, which is left unread rather than guessed.
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?P<digits>[0-9]{1,9}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})(?P<power>e[+-]?[0-9]{1,2})?"
    r" ?(?P<unit>%|[^\W\d_]*)\.?"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class Number(NamedTuple):
    value: float
    signed: bool  # it was typed with + or -
    unit: str  # what followed it, in lower case: "%", "l", "hours" or nothing


def read_number(typed: str, *, no_thousands: bool = False) -> Number | None:
    """Read text such as "61", "61 %", "+1,5L" or "−2". With `no_thousands`, "2.500" is two and a half."""
    text = unicodedata.normalize("NFKC", plain_punctuation(typed)).casefold().replace(",", ".")
    found = _NUMBER.fullmatch(" ".join(text.split()).replace("per cent", "percent"))
    if found is None or (_THOUSANDS.fullmatch(found["digits"]) and not (found["power"] or no_thousands)):
        return None
    return Number(float(found["sign"] + found["digits"] + (found["power"] or "")), bool(found["sign"]), found["unit"])


@lru_cache(maxsize=4096, typed=True)  # rounding is slow, and the same few values keep coming
def exact(value: float) -> float:
    return round(value, 9) + 0  # which makes 0.0 of -0.0, since the cache cannot tell them apart


def floor(value: float) -> int:
    return math.floor(value + 1e-9)
