"""Thin walls and doors: lines between any two points, and what they stand between.

Lengths are whole millionths of a square, so that whether two lines touch is exact. A square's corner is at its own
coordinates, and its centre half a square further on.
"""

import struct
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from rules.util import work
from rules.util.terms import Square

UNIT = 10**6
HALF = UNIT // 2
MAX_SEGMENTS = 6000
MAX_LENGTH = 20_000  # of all walls together, in squares, which is what bounds the work of reading them
MAX_DOORS = 200
FARTHEST = 2000 * UNIT  # from the map's corner, so that a coordinate fits 32 bits

Segment = tuple[int, int, int, int]  # x and y of one end, then of the other
DoorState = Literal["open", "shut", "locked"]
STEPS: tuple[Square, ...] = ((1, 0), (0, 1), (1, 1), (-1, 1))  # one of each pair of opposite steps


@dataclass(frozen=True, slots=True)
class Door:
    number: int
    line: Segment
    state: DoorState = "shut"
    difficulty: int = 0  # of forcing or picking it
    forced: bool = False  # so it stays open


def packed(segments: Iterable[Segment]) -> str:
    """Write walls as one string. An encounter is saved at every step, and a string costs far less than a list."""
    numbers = [number for segment in segments for number in segment]
    return b64encode(zlib.compress(struct.pack(f"<{len(numbers)}i", *numbers))).decode() if numbers else ""


@lru_cache(maxsize=8)
def unpacked(text: str) -> tuple[Segment, ...]:
    return tuple(struct.iter_unpack("<4i", zlib.decompress(b64decode(text)))) if text else ()


def length_of(segments: Iterable[Segment]) -> int:
    """Return about how many squares these lines run through."""
    return sum(abs(x2 - x1) + abs(y2 - y1) for x1, y1, x2, y2 in segments) // UNIT


def centre(square: Square) -> tuple[int, int]:
    return square[0] * UNIT + HALF, square[1] * UNIT + HALF


def between(a: Square, b: Square) -> Segment:
    """Return the line from one square's centre to another's."""
    return (*centre(a), *centre(b))


def touches(line: Segment, others: Iterable[Segment]) -> bool:
    """Return whether a line crosses or touches any of the others."""
    ax, ay, bx, by = line
    across, down = bx - ax, by - ay
    for px, py, qx, qy in others:
        p_side, q_side = across * (py - ay) - down * (px - ax), across * (qy - ay) - down * (qx - ax)
        if p_side * q_side > 0:
            continue
        if p_side or q_side:
            wide, high = qx - px, qy - py
            if (wide * (ay - py) - high * (ax - px)) * (wide * (by - py) - high * (bx - px)) <= 0:
                return True
        elif _overlap(ax, bx, px, qx) and _overlap(ay, by, py, qy):  # they lie along one line
            return True
    return False


def _overlap(a: int, b: int, p: int, q: int) -> bool:
    return max(min(a, b), min(p, q)) <= min(max(a, b), max(p, q))


def _cells(low: int, high: int, count: int, scale: int = 1) -> range:
    """Return the columns or rows that a span touches, edges included. Its ends are multiplied by `scale`."""
    return range(max(0, -(-low // (UNIT * scale)) - 1), min(count, high // (UNIT * scale) + 1))


def squares_touched(segment: Segment, width: int, height: int) -> Iterator[Square]:
    """Yield the squares of a map that a line runs through or along."""
    (x1, y1), (x2, y2) = sorted((segment[:2], segment[2:]))
    for x in _cells(x1, x2, width):
        if wide := x2 - x1:
            ends = [y1 * wide + (y2 - y1) * (at - x1) for at in (max(x1, x * UNIT), min(x2, (x + 1) * UNIT))]
            rows = _cells(min(ends), max(ends), height, wide)
        else:
            rows = _cells(y1, y2, height)
        for y in rows:
            yield x, y


def steps_crossed(segment: Segment, width: int, height: int) -> Iterator[tuple[Square, Square]]:
    """Yield each step on a map that a line stands in the way of, as its first square and one of `STEPS`."""
    x1, y1, x2, y2 = (each - HALF for each in segment)  # so that centres lie on whole squares
    for step in STEPS:
        across, down = step
        # Steps of one kind follow one another along tracks. A point is on a track, and some way along it.
        tracks = down * x1 - across * y1, down * x2 - across * y2
        ways = (y1, y2) if down else (x1, x2)
        (low, start), (high, end) = sorted(zip(tracks, ways, strict=True))
        most = width + height
        for track in range(max(-most, -(-low // UNIT)), min(most, high // UNIT) + 1):
            if span := high - low:
                at = start * span + (end - start) * (track * UNIT - low)
                alongs = _cells(at, at, most, span)
            else:
                alongs = _cells(start, end, most)
            for along in alongs:
                x, y = (track + across * along, along) if down else (along, -track)
                if min(x, x + across) >= 0 and max(x, x + across) < width and y >= 0 and y + down < height:
                    yield (x, y), step


class Barriers:
    """Lines on one map, indexed by the squares that they touch and the steps that they bar."""

    def __init__(self, segments: Sequence[Segment], width: int, height: int) -> None:
        self.at: dict[Square, list[Segment]] = {}
        self.steps: dict[Square, set[Square]] = {step: set() for step in STEPS}
        for segment in segments:
            work.check_deadline()
            for square in squares_touched(segment, width, height):
                self.at.setdefault(square, []).append(segment)
            for square, step in steps_crossed(segment, width, height):
                self.steps[step].add(square)


@lru_cache(maxsize=8)
def barriers_of(walls: str, width: int, height: int) -> Barriers:
    """Index packed walls. They are kept apart from the doors, which change more often."""
    return Barriers(unpacked(walls), width, height)


def edge_between(a: Square, b: Square) -> Segment | None:
    """Return the side that two squares share, or None if they share none."""
    (x, y), (across, down) = max(a, b), (abs(a[0] - b[0]), abs(a[1] - b[1]))
    if across + down != 1:
        return None
    return x * UNIT, y * UNIT, (x + down) * UNIT, (y + across) * UNIT


def outline(first: Square, last: Square) -> list[Segment]:
    """Return the four walls round a block of squares."""
    left, right = min(first[0], last[0]) * UNIT, (max(first[0], last[0]) + 1) * UNIT
    top, bottom = min(first[1], last[1]) * UNIT, (max(first[1], last[1]) + 1) * UNIT
    return [
        (left, top, right, top),
        (left, bottom, right, bottom),
        (left, top, left, bottom),
        (right, top, right, bottom),
    ]


def doorway(edge: Segment) -> Segment:
    """Return the box to cut out for a door on a square's side: as wide as that, and reaching to the two centres."""
    left, top, right, bottom = edge
    return (left - HALF, top, right + HALF, bottom) if left == right else (left, top - HALF, right, bottom + HALF)


def cut_out(segments: Iterable[Segment], box: Segment) -> list[Segment]:
    """Return lines without their parts strictly inside a box, given as left, top, right and bottom."""
    left, top, right, bottom = box
    kept = []
    for segment in segments:
        x1, y1, x2, y2 = segment
        if max(x1, x2) <= left or min(x1, x2) >= right or max(y1, y2) <= top or min(y1, y2) >= bottom:
            kept.append(segment)
            continue
        enters, leaves = Fraction(0), Fraction(1)
        for start, span, low, high in (x1, x2 - x1, left, right), (y1, y2 - y1, top, bottom):
            if span:
                first, last = sorted((Fraction(low - start, span), Fraction(high - start, span)))
                enters, leaves = max(enters, first), min(leaves, last)
        if enters >= leaves:
            kept.append(segment)
            continue
        if enters > 0:
            kept.append((x1, y1, round(x1 + (x2 - x1) * enters), round(y1 + (y2 - y1) * enters)))
        if leaves < 1:
            kept.append((round(x1 + (x2 - x1) * leaves), round(y1 + (y2 - y1) * leaves), x2, y2))
    return kept
