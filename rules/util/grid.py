"""The map's geometry. A set of squares is an int with one bit each, so that a step floods the whole map at once."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from rules.util import work
from rules.util.names import plain_punctuation
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE, Square
from rules.util.walls import STEPS, Barriers, Door, DoorState, Segment, barriers_of, between, touches

SQUARES_PER_WORK_UNIT = 100  # in a flood
SIGHTS_PER_WORK_UNIT = 10  # on a map where something may be in the way
LETTERS = 26
DOOR_COST = 2  # more squares, to go through one that is shut
MAX_CACHED = 1000  # lines of sight, and as many reaches

Steps = list[tuple[int, int]]  # for each kind of step: how far it shifts a bit, and the squares that it may start from

_SQUARE = re.compile(r"(?:([a-z])[\s,-]*|a([a-z]))([0-9]{1,3})", re.IGNORECASE | re.ASCII)


def distance(a: Square, b: Square) -> int:
    (ax, ay), (bx, by) = a, b
    across = ax - bx if ax > bx else bx - ax
    down = ay - by if ay > by else by - ay
    return across if across > down else down


def column_name(x: int) -> str:
    return (column_name(x // LETTERS - 1) if x >= LETTERS else "") + chr(ord("A") + x % LETTERS)


def square_name(square: Square) -> str:
    return f"{column_name(square[0])}{square[1] + 1}"


def parse_square(text: str) -> Square | None:
    match = _SQUARE.fullmatch(plain_punctuation(text).strip())
    if match is None:
        return None
    return ord((match[1] or match[2]).upper()) - ord("A") + (LETTERS if match[2] else 0), int(match[3]) - 1


def parse_squares(text: str) -> list[Square]:
    """Read squares and blocks of them, as in "C4, F1:F5"."""
    squares: list[Square] = []
    listed = [0] * MAX_MAP_SIDE  # each column's rows, as bits, since blocks may overlap hundreds of times
    for (left, top), (right, bottom) in parse_blocks(text):
        rows = (2 << bottom) - (1 << top)
        for x in range(left, right + 1):
            if new := rows & ~listed[x]:
                listed[x] |= new
                squares += [(x, y) for y in range(top, bottom + 1) if new >> y & 1]
    return squares


def parse_blocks(text: str) -> Iterator[tuple[Square, Square]]:
    """Read squares and blocks as the top left and bottom right corner of each."""
    for part in (
        re.sub(r"(?i)\s*(?:[:-]|\bto\b)\s*", ":", plain_punctuation(text)).replace(",", " ").replace(";", " ").split()
    ):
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
        yield (left, top), (right, bottom)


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

    `thin_walls` are packed, as in `walls.py`. They and the doors that are not open bar sight and adjacency.
    A path goes through the doors whose state is in `passes`, at a cost.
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
        thin_walls: str = "",
        doors: Sequence[Door] = (),
        passes: Collection[DoorState] = (),
    ) -> None:
        self.width, self.height = width, height
        self.walls = frozenset(walls)
        self.opaque = frozenset(opaque)
        self._stride = width + 1  # the spare column keeps a sideways shift from wrapping into the next row
        rows = sum(((1 << width) - 1) << (y * self._stride) for y in range(height))
        self.floor = rows & ~self.mask(self.walls)
        self.hazards = self.mask(hazards)
        self.poor = self.mask(poor)
        self._index_barriers(thin_walls, [door for door in doors if door.state != "open"], passes)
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

    def _index_barriers(self, thin_walls: str, closed: list[Door], passes: Collection[DoorState]) -> None:
        self._lines: dict[Square, list[Segment]] = {}  # by each square that they touch
        self._open_steps: Steps = []
        self._door_steps: Steps = []
        if not (thin_walls or closed):
            return
        walls = barriers_of(thin_walls, self.width, self.height)
        passable, barred = (
            Barriers([door.line for door in closed if (door.state in passes) == passed], self.width, self.height)
            for passed in (True, False)
        )
        self._lines = dict(walls.at)
        for square, lines in (*passable.at.items(), *barred.at.items()):
            self._lines[square] = self._lines.get(square, []) + lines
        floor, stride = self.floor, self._stride
        for step in STEPS:
            shift = step[1] * stride + step[0]
            # From a step's first square. As on a bare map, a diagonal needs floor on one side or the other.
            clear = floor >> stride | (floor >> 1 if step[0] > 0 else floor << 1) if all(step) else -1
            clear &= ~self.mask(walls.steps[step] | barred.steps[step])
            doors = self.mask(passable.steps[step])
            self._open_steps.append((shift, clear & ~doors))
            if clear & doors:
                self._door_steps.append((shift, clear & doors))

    def _stepping(self, squares: int, steps: Steps) -> int:
        found = 0
        for shift, allowed in steps:
            found |= (squares & allowed) << shift | squares >> shift & allowed
        return found & self.floor

    def through_doors(self, squares: int) -> int:
        """Return the squares one step from any of these, by a door that a path may open."""
        return self._stepping(squares, self._door_steps)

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
        if self._open_steps:
            return self._stepping(squares, self._open_steps)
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
        ahead = [0] * (len(self._by_cost) + (DOOR_COST if self._door_steps else 0))
        while ring and len(ahead) == 1:  # the same as below, at a third of the cost
            yield ring
            ring = self.around(ring) & unseen
            unseen ^= ring
        while ring or any(ahead):
            work.spend(1)
            yield ring
            for extra, edge in (0, self.around(ring)), (DOOR_COST, self.through_doors(ring)):
                for cost, costing in enumerate(self._by_cost, extra) if edge else ():
                    ahead[cost] |= edge & costing
            ring = ahead[0] & unseen
            unseen ^= ring
            ahead = [*(due & unseen for due in ahead[1:]), 0]

    def way(self, start: Square, end: Square, allowance: int, blocked: int) -> list[Square] | None:
        """Return the path with the fewest hazards, and then doors, or None. One plain step is always allowed."""
        ways: list[tuple[int, int, int, Square, list[Square]]] = [(0, 0, 0, start, [])]
        cheapest: dict[Square, int] = {}
        while ways:
            work.spend(1)
            hazards, doors, spent, square, entered = heappop(ways)
            if square == end:
                return entered
            if spent < cheapest.get(square, allowance):
                cheapest[square], bit = spent, self.bit(square)
                for opened, edge in enumerate((self.around(bit), self.through_doors(bit))):
                    for step in self.squares(edge & ~blocked):
                        cost = spent + self._costs.get(step, 1) + opened * DOOR_COST
                        if cost <= allowance or (square == start and not opened):
                            met = hazards + bool(self.bit(step) & self.hazards)
                            heappush(ways, (met, doors + opened, cost, step, [*entered, step]))
        return None

    def in_sight(self, a: Square, b: Square) -> bool:
        """Whether nothing opaque lies on the line between two squares' centres. It is the same from either end."""
        if not (self.opaque or self._lines):
            return True
        clear = self._in_sight.get((a, b))
        if clear is None:
            if len(self._in_sight) >= MAX_CACHED:
                self._in_sight.clear()
            clear = self._in_sight[a, b] = self._is_clear(a, b)
        return clear

    def is_near(self, a: Square, b: Square, squares: int = 1) -> bool:
        """Whether two squares are this close, with no thin wall or closed door between. Terrain is not counted."""
        return distance(a, b) <= squares and (not self._lines or self._is_clear(a, b, lines_only=True))

    def _is_clear(self, a: Square, b: Square, *, lines_only: bool = False) -> bool:
        work.check_deadline()  # among many thin walls, a line takes far longer than it is counted for
        opaque = () if lines_only else self.opaque
        (x, y), across, down = a, abs(b[0] - a[0]), abs(b[1] - a[1])
        step_x, step_y = (1 if b[0] > x else -1), (1 if b[1] > y else -1)
        lead, lines = across - down, self._lines
        line = between(a, b) if lines and a != b else None
        if line and a in lines and touches(line, lines[a]):
            return False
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
            if line and (x, y) in lines and touches(line, lines[x, y]):
                return False
        return True

    def reaches(self, a: Square, b: Square, reach: int) -> bool:
        return distance(a, b) <= reach and self.in_sight(a, b)

    def within_reach_of(self, goal: Square, reach: int) -> int:
        """Return the floor squares from which the goal is in reach and in sight."""
        columns, rows = (
            range(max(0, at - reach), min(end, at + reach + 1))
            for at, end in zip(goal, (self.width, self.height), strict=True)
        )
        if not (self.opaque or self._lines):
            row = (1 << columns.stop) - (1 << columns.start)
            return self.floor & sum(row << y * self._stride for y in rows)
        # Cached or not, so that the count is the same on every machine.
        work.spend(len(columns) * len(rows) // SIGHTS_PER_WORK_UNIT)
        found = self._in_reach.get((goal, reach))
        if found is None:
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
            while (wider := found | self.around(found) | self.through_doors(found)) != found:
                found = wider
            if bit & self.floor:
                self._regions.append(found)
        return found
