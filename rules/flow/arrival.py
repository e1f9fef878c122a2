"""Where people belong on a map that has just been brought in with its walls."""

from collections.abc import Iterator

from rules.model.scene import Scene
from rules.util import work
from rules.util.grid import Grid
from rules.util.terms import Square
from rules.util.walls import steps_crossed

SMALLEST_ROOM = 12  # squares: any less is a cupboard, or the inside of a pillar
SHARE_WITHOUT_DOORS = 0.1  # of the map, for a walled space with no door to count as a room


def room_at(grid: Grid, squares: int) -> int:
    """Return the squares that can be walked to from these without opening a door."""
    while more := grid.around(squares) & ~squares:
        work.spend(1)
        squares |= more
    return squares


def _rooms(grid: Grid) -> Iterator[int]:
    left = grid.floor
    while left:
        yield (room := room_at(grid, left & -left))
        left &= ~room


def main_room(scene: Scene) -> int:
    """Return the likeliest place for a fight: the largest room indoors, or else the largest space with a door.

    An export does not say what is water or rock, but those have no doors, and mostly reach the map's edge.
    """
    grid = scene.grid_passing("shut", "locked")
    inner = grid.mask((x, y) for x in range(1, grid.width - 1) for y in range(1, grid.height - 1))
    doorways = grid.through_doors(grid.floor)
    for door in scene.encounter.doors:
        if door.state == "open":
            doorways |= grid.mask(square for square, _ in steps_crossed(door.line, grid.width, grid.height))

    def merit(room: int) -> tuple[bool, bool, bool, int]:
        size, has_door = room.bit_count(), bool(room & doorways)
        walled = not room & ~inner and (has_door or size >= SHARE_WITHOUT_DOORS * grid.width * grid.height)
        return size >= SMALLEST_ROOM, has_door, walled, size

    return max(_rooms(grid), key=merit, default=0)


def facing_squares(scene: Scene, room: int) -> tuple[Square, Square]:
    """Return two squares of a room, on either side of its middle and about one move apart."""
    squares = list(scene.grid.squares(room))
    across, down = (sum(each) / len(squares) for each in zip(*squares, strict=True))

    def nearest(x: float) -> Square:
        return min(squares, key=lambda square: (square[0] - x) ** 2 + (square[1] - down) ** 2)

    half = scene.numbers.starting_gap / 2
    return nearest(across - half), nearest(across + half)
