"""Thin walls stand between two squares if the line between their centres crosses or touches them."""

import itertools
import random
from fractions import Fraction

import pytest

from rules.util import walls
from rules.util.grid import Grid, parse_square, square_name
from rules.util.walls import HALF, UNIT, Door


def grid_of(width, height, segments, doors=(), solid=(), **more):
    return Grid(width, height, solid, solid, {}, (), thin_walls=walls.packed(segments), doors=doors, **more)


def meet(one, other):
    """Solves for the crossing point, apart from the code under test."""
    (ax, ay, bx, by), (px, py, qx, qy) = one, other
    if cross := (bx - ax) * (qy - py) - (by - ay) * (qx - px):
        along = Fraction((px - ax) * (qy - py) - (py - ay) * (qx - px), cross)
        return 0 <= along <= 1 and 0 <= Fraction((px - ax) * (by - ay) - (py - ay) * (bx - ax), cross) <= 1
    ends, others = sorted([(ax, ay), (bx, by)]), sorted([(px, py), (qx, qy)])
    return (bx - ax) * (py - ay) == (by - ay) * (px - ax) and max(ends[0], others[0]) <= min(ends[1], others[1])


@pytest.mark.parametrize("grain", [HALF, UNIT // 4, 1])
def test_sight_and_steps_go_by_the_one_rule(grain):
    chance, squares = random.Random(grain), list(itertools.product(range(5), range(4)))
    for _ in range(25):
        segments = [tuple(chance.randrange(-UNIT, 6 * UNIT, grain) for _ in range(4)) for _ in range(2)]
        grid = grid_of(5, 4, segments)
        for a, b in itertools.permutations(squares, 2):
            clear = not any(meet(walls.between(a, b), each) for each in segments)
            assert grid.in_sight(a, b) == clear, (segments, a, b)
            is_step = clear and max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1
            assert bool(grid.around(grid.bit(a)) & grid.bit(b)) == is_step, (segments, a, b)


def test_a_far_wall_changes_no_step_among_solid_ones():
    solid = [(1, 0), (0, 1), (2, 2), (3, 1)]
    plain, thin = (grid_of(5, 4, each, solid=solid) for each in ([], [(0, 0, UNIT, 0)]))
    for square in plain.squares(plain.floor):
        bit = plain.bit(square)
        assert thin.around(bit) & ~bit == plain.around(bit) & ~bit


@pytest.mark.parametrize(
    ("state", "passes", "cost"), [("open", (), 2), ("shut", ("shut",), 4), ("locked", ("shut",), None)]
)
def test_a_shut_door_costs_two_more_squares(state, passes, cost):
    edge = walls.edge_between((1, 1), (2, 1))
    room = walls.cut_out(walls.outline((0, 0), (1, 2)), walls.doorway(edge))
    grid = grid_of(5, 3, room, [Door(1, edge, state)], passes=passes)
    assert next((n for n, ring in enumerate(grid.rings((0, 1))) if ring & grid.bit((2, 1))), None) == cost
    assert grid.way((0, 1), (2, 1), 4, 0) == (cost and [(1, 1), (2, 1)])
    assert grid.in_sight((0, 1), (4, 1)) == (state == "open")


def test_columns_go_on_from_z_to_az():
    assert [square_name((x, 0)) for x in (25, 26, 51)] == ["Z1", "AA1", "AZ1"]
    assert [parse_square(each) for each in ("az52", "A 3", "BA1", "Al 1")] == [(51, 51), (0, 2), None, None]
