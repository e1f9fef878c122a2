"""The step that is picked for a player or an order is the safest that serves."""

from random import Random

import pytest

from rules.combat.choosing.choices import also_caught
from rules.combat.choosing.legality import legal
from rules.combat.map import free_attacks, movement
from rules.model.commands import Play, Redraw, SetOrders
from rules.model.order import Order
from rules.util.grid import blocks, distance
from tests.support.scenes import MISS, TORSO, Table, duel, fighter, weapon

BOW = weapon(mode="ranged", range=8)


def behind_a_wall(**sheet):
    foes = [fighter(f"Foe {row}", "Foes", (8, row - 1)) for row in (4, 5, 6)]
    return Table(fighter("Edda", "Party", (4, 4), speed=6, **sheet), *foes, walls=[(6, y) for y in range(2, 7)])


def test_a_thrower_keeps_out_of_her_own_blast_and_an_archer_out_of_melee():
    for card, dice in (("fire_flask", [MISS]), ("attack", [MISS, TORSO])):
        table = behind_a_wall(weapon=BOW, kit=["fire_flask"]).play("Edda", card, "Foe 5", dice=dice)
        assert all(distance(table["Edda"].at, foe.at) > 1 for foe in table.scene.enemies(table["Edda"]))


def test_an_order_takes_the_same_care():
    table = duel({}, {"at": (8, 5)}).do(Redraw(terrain={"water": "H5:H6"}))
    table.do(SetOrders(actor=0, queued=[Order(card="attack", target=1)])).passes().passes(dice=[MISS, TORSO])
    assert table["Ada"].at == (7, 6)


def test_no_step_is_taken_into_ones_own_blast_even_if_it_is_the_only_one():
    table = duel({"kit": ["fire_flask"], "speed": 1}, {"at": (7, 6)}, walls=[(5, 6), (6, 6), (6, 4), (5, 4)])
    assert "would catch Ada too" in table.refused("Ada", "fire_flask", "Bo").reason


def scattered(seed, sheet):
    random = Random(seed)
    squares = random.sample([(x, y) for x in range(10) for y in range(10)], 45)
    foes = [fighter(f"Foe {n}", "Foes", squares.pop(), stats={"agl": 90}) for n in range(4)]
    table = Table(fighter("Ada", "Party", squares.pop(), **sheet), *foes, walls=squares[:20])
    ground = {"water": squares[20:30], "fire": squares[30:35], "pit": squares[35:]}
    return table.do(Redraw(terrain={kind: blocks(found) for kind, found in ground.items()}))


def dangers(scene, who, square):
    """Worst first."""
    near = sum(scene.grid.reaches(foe.at, square, 1) for foe in scene.enemies(who))
    here = scene.ground[square].name if square in scene.ground else ""
    pits = [at for at, kind in scene.ground.items() if kind.fall]
    brink = any(scene.grid.bit(square) & scene.grid.around(scene.grid.bit(pit)) for pit in pits)
    return here == "Fire", len(free_attacks.free_attackers(scene, who, square)), near > 0, here == "Water", brink, near


@pytest.mark.parametrize(
    ("card", "reach", "sheet"),
    [("attack", 1, {}), ("attack", 8, {"weapon": BOW}), ("fire_flask", 5, {"kit": ["fire_flask"]})],
)
def test_no_step_harms_its_own_side_when_another_would_have_served(card, reach, sheet):
    steps = 0
    for seed in range(40):
        scene = scattered(seed, sheet).scene
        ada = scene.combatants[0]
        for foe in scene.enemies(ada):
            prepared = legal(scene, Play(actor=0, card=card, target=foe.id))
            if not (prepared and prepared.ends_on):
                continue
            steps += 1
            serving = [
                square
                for square in movement.reachable(scene, ada, ada.sheet.speed)
                if scene.grid.reaches(square, foe.at, reach) and (card == "attack" or distance(square, foe.at) > 1)
            ]
            assert ada not in also_caught(scene, prepared), seed
            assert dangers(scene, ada, prepared.ends_on) == min(dangers(scene, ada, each) for each in serving), seed
    assert steps > 30


def test_a_move_toward_someone_ends_on_the_safest_of_the_squares_that_are_as_near():
    table = duel({}, {"at": (8, 5)}).do(Redraw(terrain={"water": "H6", "pit": "G4"}))
    assert table.play("Ada", "move", "Bo")["Ada"].at == (7, 6)
