"""Where someone goes who is given no square, or one that is taken."""

from itertools import dropwhile, islice
from math import dist

from rules.combat.map.movement import occupied
from rules.model.commands import NO_SIDE, PLAYERS
from rules.model.scene import Scene
from rules.util import work
from rules.util.grid import distance, square_name
from rules.util.refusal import Refusal
from rules.util.terms import Square

SPREAD = 3  # how many steps, from the nearest free square on, are looked at on a map with rooms
SQUARES_PER_WORK_UNIT = 8  # that are weighed one by one


def muster_point(scene: Scene, side: str, sides: list[str]) -> Square:
    """Return where one of these sides gathers: with its own, or else within the muster square's walls and doors."""
    usual = _usual_point(scene, side, sides)
    if not scene.has_rooms:
        return usual
    grid = scene.grid_passing()
    placed = [who for who in scene.combatants if who.present and not who.role and grid.contains(who.at)]
    party = next((who.at for who in placed if who.side == PLAYERS), _usual_point(scene, PLAYERS, sides))
    home = scene.encounter.muster or party
    if not (own := [who.at for who in placed if who.side == side]):
        return facing(scene, side, sides, home)
    point = facing(scene, side, sides, home, own[0])
    return point if any(grid.is_near(at, point, grid.width + grid.height) for at in own) else own[0]


def facing(scene: Scene, side: str, sides: list[str], home: Square, within: Square | None = None) -> Square:
    """Return the square nearest a side's usual one in the room of `within`, or else of the party's `home`.

    In the party's room, another side keeps between one and two starting gaps from them, as far as there is space.
    It goes beyond an open door, which may be a window, only for that.
    """
    grid, usual, gap = scene.grid_passing(), _usual_point(scene, side, sides), scene.numbers.starting_gap
    if not grid.contains(within := within or home):
        return usual
    region = grid.region_of(within) & grid.floor
    keeps_off = side not in (PLAYERS, NO_SIDE) and grid.contains(home) and region & grid.bit(home)
    room = room_of(scene, within)
    work.spend(region.bit_count() // SQUARES_PER_WORK_UNIT)

    def cost(square: Square) -> tuple[int, bool, float]:
        apart = distance(square, home)
        off_by = max(0, gap - apart, apart - 2 * gap) if keeps_off else 0
        return off_by, not grid.bit(square) & room, dist(square, usual)

    return min(grid.squares(region), key=cost, default=usual)


def room_of(scene: Scene, square: Square) -> int:
    """Return a mask of the squares that can be walked to from this one by no door, not even an open one."""
    return scene.with_doors(were_open="shut", others="shut").grid_passing().region_of(square)


def _usual_point(scene: Scene, side: str, sides: list[str]) -> Square:
    """Return where a side starts. The first two face each other one move apart, and the others surround them."""
    grid, gap = scene.grid, scene.numbers.starting_gap
    west, north = max(0, (grid.width - 1 - gap) // 2), max(0, (grid.height - 1 - gap) // 2 - 1)
    east, south = min(grid.width - 1, west + gap), min(grid.height - 1, north + gap + 2)
    middle, centre = (grid.height - 1) // 2, (west + east) // 2
    right, bottom = grid.width - 1, grid.height - 1
    ring = [(west, middle), (east, middle), (centre, north), (centre, south)]
    corners = [(0, 0), (right, bottom), (right, 0), (0, bottom)]
    if side == NO_SIDE:
        return centre, middle
    if side == PLAYERS and scene.encounter.muster:
        return scene.encounter.muster
    points = ring + corners
    return points[list(dict.fromkeys([*sides, side])).index(side) % len(points)]  # a side that has left may be one more


def out_of_harm(scene: Scene, square: Square) -> Square:
    """Return the nearest square that is no hazard. Fire may have spread to where a side gathers."""
    grid = scene.grid_passing()
    if not (grid.contains(square) and grid.bit(square) & grid.hazards):
        return square
    return next((at for ring in grid.rings(square) for at in grid.squares(ring & ~grid.hazards)), square)


def free_square(scene: Scene, near: Square, taken: int | None = None, *, anywhere: bool = False) -> Square:
    """Return the best free square near another, filling one rank before the ranks behind it.

    It is on the same side of walls and doors. If that room is full, it may be elsewhere only with `anywhere`.
    """
    grid = scene.grid_passing()
    inward = 1 if near[0] * 2 < grid.width else -1
    free = grid.floor & ~(occupied(scene) if taken is None else taken)
    region = grid.region_of(near) & grid.floor if grid.contains(near) else 0
    in_a_room = scene.has_rooms and bool(region)
    if in_a_room and not (free & region or anywhere):
        raise Refusal("limit", f"The room at {square_name(near)} has no free square left. Name another square.")
    free = free & region or free
    if in_a_room:
        free = free & room_of(scene, near) or free
        wanted = free & ~grid.hazards | free & grid.bit(near) or free
        free = wanted & sum(islice(dropwhile(lambda ring: not ring & wanted, grid.rings(near)), SPREAD)) or free

    def cost(square: Square) -> tuple[bool, bool, int, int]:
        across, down = square[0] - near[0], square[1] - near[1]
        return (
            square != near and bool(grid.bit(square) & grid.hazards),
            in_a_room and not grid.is_near(near, square, grid.width + grid.height),
            abs(down) + abs(across) * (8 if across * inward > 0 else 3),
            -down,
        )

    work.spend(free.bit_count() // SQUARES_PER_WORK_UNIT)
    square = min(grid.squares(free), key=cost, default=None)
    if square is None:
        raise Refusal("limit", "The map has no free square left. Make it larger first.")
    return square
