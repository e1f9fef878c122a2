"""The one way to read a number that someone typed."""

import re
import unicodedata
from typing import NamedTuple

# A comma is a decimal point. Three digits after either may be a thousand, which is left unread rather than guessed.
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?P<digits>[0-9]{1,9}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})(?P<power>e[+-]?[0-9]{1,2})?"
    r" ?(?P<unit>%|[^\W\d_]*)\.?"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_AS_TYPED = str.maketrans({",": ".", "−": "-", "–": "-", "—": "-", "‐": "-"})


class Number(NamedTuple):
    value: float
    signed: bool  # it was typed with + or -
    unit: str  # what followed it, in lower case: "%", "l", "hours" or nothing


def read_number(typed: str) -> Number | None:
    """Such as "61", "61 %", "+1,5L" or "−2"."""
    found = _NUMBER.fullmatch(" ".join(unicodedata.normalize("NFKC", typed).casefold().translate(_AS_TYPED).split()))
    if found is None or (_THOUSANDS.fullmatch(found["digits"]) and not found["power"]):
        return None
    return Number(float(found["sign"] + found["digits"] + (found["power"] or "")), bool(found["sign"]), found["unit"])
