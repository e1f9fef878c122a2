"""Doors as people type them: by number, or by the two squares on either side."""

import re

from rules.util.grid import parse_square, square_name
from rules.util.names import plain_punctuation
from rules.util.refusal import Refusal
from rules.util.terms import Square
from rules.util.walls import edge_between

DoorName = int | tuple[Square, Square]

_NUMBER = re.compile(r"(?:door)?\s*#?([0-9]{1,9})", re.IGNORECASE)
_APART = re.compile(r"(?<=[0-9])(?:\s*[-:/,|]\s*|\s+(?:to |and )?)", re.IGNORECASE)


def parse_door(typed: str) -> DoorName:
    text = plain_punctuation(typed).strip()
    if number := _NUMBER.fullmatch(text):
        return int(number[1])
    match [parse_square(each) for each in _APART.split(text)]:
        case [tuple() as first, tuple() as last] if edge_between(first, last) and min(*first, *last) >= 0:
            return min(first, last), max(first, last)
    raise Refusal("invalid", "Name a door by its number, or by two squares that share a side, as in F5-G5.")


def parse_doors(typed: str) -> list[DoorName]:
    """Read one door or several, as in "2, 3, F5-G5"."""
    try:
        return [parse_door(typed)]
    except Refusal:
        parts = re.split(r"[,;]|\band\b|(?<=[0-9])\s+(?=[0-9]|\w+-)", plain_punctuation(typed))
        return list(dict.fromkeys(map(parse_door, [part for part in parts if part.strip()] or [typed])))


def door_name(door: DoorName) -> str:
    return str(door) if isinstance(door, int) else "-".join(map(square_name, door))
