"""The map's geometry. A set of squares is an int with one bit each, so that a step floods the whole map at once."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from rules.util import work
from rules.util.names import plain_punctuation
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE, Square

SQUARES_PER_WORK_UNIT = 100  # in a flood
MAX_CACHED = 1000  # lines of sight, and as many reaches

_SQUARE = re.compile(r"([a-z])[\s,-]*([0-9]{1,3})", re.IGNORECASE | re.ASCII)


def distance(a: Square, b: Square) -> int:
    (ax, ay), (bx, by) = a, b
    across = ax - bx if ax > bx else bx - ax
    down = ay - by if ay > by else by - ay
    return across if across > down else down


def square_name(square: Square) -> str:
    return f"{chr(ord('A') + square[0])}{square[1] + 1}"


def parse_square(text: str) -> Square | None:
    match = _SQUARE.fullmatch(plain_punctuation(text).strip())
    return (ord(match[1].upper()) - ord("A"), int(match[2]) - 1) if match else None


def parse_squares(text: str) -> list[Square]:
    """Read squares and blocks of them, as in "C4, F1:F5"."""
    squares: list[Square] = []
    listed = [0] * MAX_MAP_SIDE  # each column's rows, as bits, since blocks may overlap hundreds of times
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
        rows = (2 << bottom) - (1 << top)
        for x in range(left, right + 1):
            if new := rows & ~listed[x]:
                listed[x] |= new
                squares += [(x, y) for y in range(top, bottom + 1) if new >> y & 1]
    return squares


@lru_cache(maxsize=256)
def area(text: str) -> frozenset[Square]:
    """Return `parse_squares` as a cached set, for text that is read at every play."""
    return frozenset(parse_squares(text))


def blocks(squares: Iterable[Square]) -> str:
    """Write squares as people type them, joined into blocks: "C4, F1:F5"."""
    left, found = set(squares), []
    for x, y in sorted(left):
        if (x, y) not in left:
            continue
        bottom = next(row for row in count(y) if (x, row + 1) not in left)
        rows = range(y, bottom + 1)
        right = next(column for column in count(x) if any((column + 1, row) not in left for row in rows))
        left -= {(column, row) for column in range(x, right + 1) for row in rows}
        found.append(":".join(dict.fromkeys(map(square_name, [(x, y), (right, bottom)]))))
    return ", ".join(found)


class Grid:
    """A map's squares. Nobody enters `walls`, and nobody sees through `opaque` squares.

    `costs` has the squares that cost more than 1 to enter, and `hazards` those that paths go round.
    It is a hindrance to fight from `poor` squares, and a risk to stand beside `drops`.
    """

    def __init__(
        self,
        width: int,
        height: int,
        walls: Iterable[Square],
        opaque: Iterable[Square],
        costs: Mapping[Square, int],
        hazards: Iterable[Square],
        poor: Iterable[Square] = (),
        drops: Iterable[Square] = (),
    ) -> None:
        self.width, self.height = width, height
        self.walls = frozenset(walls)
        self.opaque = frozenset(opaque)
        self._stride = width + 1  # the spare column keeps a sideways shift from wrapping into the next row
        rows = sum(((1 << width) - 1) << (y * self._stride) for y in range(height))
        self.floor = rows & ~self.mask(self.walls)
        self.hazards = self.mask(hazards)
        self.poor = self.mask(poor)
        self.brinks = self.around(self.mask(drops))
        self._costs = costs
        self._in_reach: dict[tuple[Square, int], int] = {}
        self._in_sight: dict[tuple[Square, Square], bool] = {}
        self._regions: list[int] = []
        # The squares that cost 1, 2, 3...
        self._by_cost = [self.floor & ~self.mask(costs)] + [
            self.mask(square for square in costs if costs[square] == cost)
            for cost in range(2, max(costs.values(), default=1) + 1)
        ]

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

    def around(self, squares: int) -> int:
        """Return the squares one step from any of these. A diagonal step does not squeeze between two walls."""
        floor, stride = self.floor, self._stride
        across = (squares << 1 | squares >> 1) & floor
        along = (squares << stride | squares >> stride) & floor
        return (across | along | across << stride | across >> stride | along << 1 | along >> 1) & floor

    def rings(self, start: Square, blocked: int = 0) -> Iterator[int]:
        """The squares that cost 0, 1, 2... to get to. On hard going, some rings are empty."""
        return self.flood(self.bit(start), blocked)

    def flood(self, ring: int, blocked: int = 0) -> Iterator[int]:
        """Yield rings as `rings` does, measured from the nearest of several squares."""
        unseen = self.floor & ~blocked & ~ring
        work.spend(1 + self.width * self.height // SQUARES_PER_WORK_UNIT)
        ahead = [0] * len(self._by_cost)
        while ring and not self._costs:  # the same as below, at a third of the cost
            yield ring
            ring = self.around(ring) & unseen
            unseen ^= ring
        while ring or any(ahead):
            work.spend(1)
            yield ring
            edge = self.around(ring) & unseen
            unseen ^= edge
            ring, *ahead = *(due | edge & costing for due, costing in zip(ahead, self._by_cost, strict=True)), 0

    def hazards_on_way(self, start: Square, end: Square, allowance: int, blocked: int) -> list[Square] | None:
        """Return the hazards on the safest path, in order, or None if there is no path. One step is always allowed."""
        ways: list[tuple[int, int, Square, list[Square]]] = [(0, 0, start, [])]
        cheapest: dict[Square, int] = {}
        while ways:
            work.spend(1)
            _, spent, square, entered = heappop(ways)
            if square == end:
                return entered
            if spent < cheapest.get(square, allowance):
                cheapest[square] = spent
                for step in self.squares(self.around(self.bit(square)) & ~blocked):
                    cost = spent + self._costs.get(step, 1)
                    met = [*entered, step] if self.bit(step) & self.hazards else entered
                    if cost <= allowance or square == start:
                        heappush(ways, (len(met), cost, step, met))
        return None

    def in_sight(self, a: Square, b: Square) -> bool:
        """Whether nothing opaque lies on the line between two squares' centres. It is the same from either end."""
        if not self.opaque:
            return True
        clear = self._in_sight.get((a, b))
        if clear is None:
            if len(self._in_sight) >= MAX_CACHED:
                self._in_sight.clear()
            clear = self._in_sight[a, b] = self._is_clear(a, b)
        return clear

    def _is_clear(self, a: Square, b: Square) -> bool:
        opaque = self.opaque
        (x, y), across, down = a, abs(b[0] - a[0]), abs(b[1] - a[1])
        step_x, step_y = (1 if b[0] > x else -1), (1 if b[1] > y else -1)
        lead = across - down
        while (x, y) != b:
            if lead == 0 and (x + step_x, y) in opaque and (x, y + step_y) in opaque:
                return False
            sideways, vertical = lead >= 0, lead <= 0
            if sideways:
                x, lead = x + step_x, lead - 2 * down
            if vertical:
                y, lead = y + step_y, lead + 2 * across
            if (x, y) in opaque and (x, y) != b:
                return False
        return True

    def reaches(self, a: Square, b: Square, reach: int) -> bool:
        return distance(a, b) <= reach and self.in_sight(a, b)

    def within_reach_of(self, goal: Square, reach: int) -> int:
        """Return the floor squares from which the goal is in reach and in sight."""
        found = self._in_reach.get((goal, reach))
        if found is None:
            columns, rows = (
                range(max(0, at - reach), min(end, at + reach + 1))
                for at, end in zip(goal, (self.width, self.height), strict=True)
            )
            found = self.floor & self.mask((x, y) for x in columns for y in rows if self._is_clear((x, y), goal))
            if len(self._in_reach) >= MAX_CACHED:
                self._in_reach.clear()
            self._in_reach[goal, reach] = found
        return found

    def region_of(self, square: Square) -> int:
        """Return the squares that can be walked to from this one, ignoring distance and combatants."""
        bit = self.bit(square)
        found = next((region for region in self._regions if region & bit), 0)
        if not found:
            found = bit
            while (wider := found | self.around(found)) != found:
                found = wider
            if bit & self.floor:
                self._regions.append(found)
        return found
