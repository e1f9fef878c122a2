"""Where people belong on a map that has just been brought in with its walls.

An export does not say what is water or rock, but those have no doors, and mostly reach the map's edge.
"""

from collections.abc import Iterator
from math import dist

from rules.combat.map.doors import ways_off
from rules.model.scene import Scene
from rules.util import work
from rules.util.grid import Grid
from rules.util.terms import Square

SMALLEST_ROOM = 12  # squares: any less is a cupboard, or the inside of a pillar
ROOM_FOR_A_FIGHT = 24  # squares
WIDEST_ENTRANCE = 6  # squares of the map's edge. A space with more is out of doors
SHARE_WITHOUT_DOORS = 0.1  # of the map, for a walled space with no door to count as a room


def _regions(grid: Grid, left: int) -> Iterator[int]:
    """Split a mask of squares into the parts that no path joins."""
    while left:
        region = left & -left  # not by `region_of`, whose cache is slow with thousands of regions
        while more := (grid.around(region) | grid.through_doors(region)) & ~region:
            work.spend(1)
            region |= more
        yield region
        left &= ~region


def entrance(scene: Scene) -> Square | None:
    """Return where a party comes in: just inside the first room, from the map's edge, that can hold a fight.

    If no room can, it is near the middle of the largest space.
    """
    # What an export calls an open door is often a window. It parts two rooms, and is the last choice of a way in.
    closed = scene.with_doors(were_open="locked", others="shut")
    grid = closed.grid_passing("shut", "locked")
    rim, doorways = grid.mask(square for square, _ in ways_off(scene, grid.floor)), grid.through_doors(grid.floor)

    def is_indoors(room: int) -> bool:
        return (room & rim).bit_count() <= WIDEST_ENTRANCE

    def merit(site: int) -> tuple[bool, bool, bool, int]:
        size, has_door = site.bit_count(), bool(site & doorways)
        is_walled = is_indoors(site) and size >= SHARE_WITHOUT_DOORS * grid.width * grid.height
        return size >= SMALLEST_ROOM, has_door, is_walled and not has_door, size

    if not (site := max(_regions(grid, grid.floor), key=merit, default=0)):
        return None
    rooms = list(_regions(closed.grid_passing(), site))
    halls = [room for room in rooms if is_indoors(room) and room.bit_count() >= ROOM_FOR_A_FIGHT]
    if not halls:
        return _left_of_the_middle(scene, max(rooms, key=int.bit_count))
    outside = site & rim or _nearest_the_edge(grid, site)
    rings = (ring for each in (closed.grid, grid) for ring in each.flood(outside))
    indoors = sum(halls)
    first = next(ring & indoors for ring in rings if ring & indoors)
    hall = max((room for room in halls if room & first), key=int.bit_count)
    side = _left_of_the_middle(scene, hall)
    return min(grid.squares(first & hall), key=lambda square: dist(square, side))


def _nearest_the_edge(grid: Grid, squares: int) -> int:
    gaps = {(x, y): min(x, y, grid.width - 1 - x, grid.height - 1 - y) for x, y in grid.squares(squares)}
    least = min(gaps.values())
    return grid.mask(square for square, gap in gaps.items() if gap == least)


def _left_of_the_middle(scene: Scene, room: int) -> Square:
    """Return the square of a room that is half the gap between two sides from its middle."""
    squares = list(scene.grid.squares(room))
    across, down = (sum(each) / len(squares) for each in zip(*squares, strict=True))
    return min(squares, key=lambda square: dist(square, (across - scene.numbers.starting_gap / 2, down)))
