"""A play that is queued again is still of use when the fight has moved on."""

import pytest

from rules.flow.order_choices import repeating
from rules.model.commands import SetOrders
from rules.model.order import Order
from tests.support.scenes import MISS, TORSO, duel, fighter, reserve, weapon

BO, CY = 1, 2
AT_THE_HEAD = Order(card="attack", target=BO, aim="head")


def queue(table, order):
    """Ada has had her turn."""
    table.passes()
    return table.do(SetOrders(actor=0, queued=repeating(table.scene, table["Ada"], order)))


def plays(table):
    return [(each.card, each.other) for each in table.all("card_played") if each.who == 0]


def test_a_fallen_target_gives_way_to_the_nearest_foe():
    table = queue(duel(None, None, fighter("Cy", "Foes", (5, 6))), AT_THE_HEAD)
    table.play("Bo", "surrender").passes(dice=[MISS, TORSO])
    assert plays(table) == [("attack", CY)]


@pytest.mark.parametrize(("arms", "way"), [(weapon(), "sprint"), (weapon(mode="ranged", range=3), "move")])
def test_with_nobody_in_reach_she_closes_in(arms, way):
    table = queue(duel({"weapon": arms}, None, reserve()), AT_THE_HEAD)
    table.play("Bo", "surrender").passes()
    assert plays(table) == [(way, CY)]


def test_a_card_that_is_not_in_hand_again_gives_way_to_an_attack_on_the_same_foe():
    table = queue(duel(None, None, fighter("Cy", "Foes", (5, 6))), Order(card="heavy_blow", target=CY))
    table.passes(2, dice=[MISS, TORSO])
    assert plays(table) == [("attack", CY)]


def test_a_run_at_a_foe_ends_in_an_attack():
    table = duel(None, None, reserve())
    run = Order(card="sprint", target=CY)
    assert repeating(table.scene, table["Ada"], run) == [Order(card="attack", target=CY), run]


@pytest.mark.parametrize(
    "order",
    [
        *(Order(card=card) for card in ("retch", "surrender", "flee", "pass")),
        Order(card="change_weapon", weapon="dagger"),
        Order(card="move", to=(1, 1)),
        Order(card="sprint", target=BO),  # who is beside her
        Order(card="stabilise", target=CY),  # who is not dying
        Order(card="attack", target=CY),  # a friend
    ],
)
def test_some_plays_make_no_sense_twice(order):
    table = duel(None, None, reserve("Party"))
    assert repeating(table.scene, table["Ada"], order) == []
