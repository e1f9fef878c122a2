"""The map's geometry. A set of squares is an int with one bit each, so that a step floods the whole map at once."""

import re
from collections.abc import Iterable, Iterator

from rules.basics.names import plain_punctuation
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_MAP_SIDE, Square

_SQUARE = re.compile(r"([a-z])[\s,-]*([0-9]{1,3})", re.IGNORECASE | re.ASCII)


def distance(a: Square, b: Square) -> int:
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return across if across > down else down


def square_name(square: Square) -> str:
    return f"{chr(ord('A') + square[0])}{square[1] + 1}"


def parse_square(text: str) -> Square | None:
    match = _SQUARE.fullmatch(plain_punctuation(text).strip())
    return (ord(match[1].upper()) - ord("A"), int(match[2]) - 1) if match else None


def parse_squares(text: str) -> list[Square]:
    """Squares and blocks of them, as in "C4, F1:F5"."""
    squares: list[Square] = []
    for part in re.sub(r"\s*[:-]\s*", ":", plain_punctuation(text)).replace(",", " ").replace(";", " ").split():
        corners = [parse_square(corner) for corner in part.split(":")]
        first, last = corners[0], corners[-1]
        if (
            first is None
            or last is None
            or len(corners) > 2
            or not 0 <= min(first[1], last[1]) <= max(first[1], last[1]) < MAX_MAP_SIDE
        ):
            raise Refusal("invalid", f'"{part[:20]}" is not a square such as C4, nor a block such as F1:F5.')
        (left, right), (top, bottom) = sorted((first[0], last[0])), sorted((first[1], last[1]))
        squares += [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]
    return list(dict.fromkeys(squares))


class Grid:
    def __init__(self, width: int, height: int, walls: Iterable[Square]) -> None:
        self.width, self.height = width, height
        self.walls = frozenset(walls)
        self._stride = width + 1  # the spare column keeps a sideways shift from wrapping into the next row
        rows = sum(((1 << width) - 1) << (y * self._stride) for y in range(height))
        self.floor = rows & ~self.mask(self.walls)

    def contains(self, square: Square) -> bool:
        return 0 <= square[0] < self.width and 0 <= square[1] < self.height

    def bit(self, square: Square) -> int:
        return 1 << (square[1] * self._stride + square[0])

    def mask(self, squares: Iterable[Square]) -> int:
        mask = 0
        for x, y in squares:
            mask |= 1 << (y * self._stride + x)
        return mask

    def squares(self, mask: int) -> Iterator[Square]:
        while mask:
            lowest = mask & -mask
            y, x = divmod(lowest.bit_length() - 1, self._stride)
            yield x, y
            mask ^= lowest

    def rings(self, start: Square, blocked: int = 0) -> Iterator[int]:
        """The squares 0, 1, 2... steps away. A diagonal step does not squeeze between two walls."""
        floor, stride = self.floor, self._stride
        ring = self.bit(start)
        unseen = floor & ~blocked & ~ring
        while ring:
            yield ring
            across = (ring << 1 | ring >> 1) & floor
            along = (ring << stride | ring >> stride) & floor
            ring = (across | along | across << stride | across >> stride | along << 1 | along >> 1) & unseen
            unseen ^= ring

    def in_sight(self, a: Square, b: Square) -> bool:
        """Whether the line between two squares' centres is free of walls. It is the same from either end."""
        if not self.walls:
            return True
        (x, y), across, down = a, abs(b[0] - a[0]), abs(b[1] - a[1])
        step_x, step_y = (1 if b[0] > x else -1), (1 if b[1] > y else -1)
        lead = across - down
        while (x, y) != b:
            if lead == 0 and (x + step_x, y) in self.walls and (x, y + step_y) in self.walls:
                return False
            sideways, vertical = lead >= 0, lead <= 0
            if sideways:
                x, lead = x + step_x, lead - 2 * down
            if vertical:
                y, lead = y + step_y, lead + 2 * across
            if (x, y) in self.walls:
                return False
        return True

    def reaches(self, a: Square, b: Square, reach: int) -> bool:
        return distance(a, b) <= reach and self.in_sight(a, b)
