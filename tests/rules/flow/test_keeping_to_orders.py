"""What one order has done, no later line and no tactic undoes."""

import pytest

from rules.content.language import ResourcePast
from rules.model.commands import Away, Expire, SetOrders
from rules.model.order import Order
from rules.util.grid import distance
from tests.support.scenes import MISS, TORSO, Table, fighter

HURT = ResourcePast(test="resource_past", resource="pain", percent=20)
KEEP_AWAY = Order(card="move", retreat=True, when=HURT)
ATTACK = Order(card="attack", target="nearest")


def scene(at=(5, 5), foe=(8, 5), **ada):
    """Ada is up, then Cy, whose player is present, and then two foes whom the GM runs."""
    return Table(
        fighter("Ada", "Party", at, **ada).model_copy(update={"owner": 2}),
        fighter("Cy", "Party", (19, 0)).model_copy(update={"owner": 3}),
        fighter("Bo", "Foes", foe, npc=True),
        fighter("Di", "Foes", (19, 19), npc=True),
        npcs="manual",
    )


def played(table):
    return [event.card for event in table.all("card_played")]


@pytest.mark.parametrize("absence", [Expire(), Away(user=2)])
@pytest.mark.parametrize("orders", [[KEEP_AWAY, ATTACK], [ATTACK, KEEP_AWAY], [KEEP_AWAY]])
def test_she_who_is_to_keep_away_does_not_walk_back(orders, absence):
    table = scene().given("Ada", pain=2).do(SetOrders(actor=0, standing=orders)).do(absence)
    assert played(table) == ["move", "defend"]
    assert distance(table["Ada"].at, table["Bo"].at) == 3 + 5


def test_with_nowhere_farther_to_go_she_stays_where_she_is():
    table = scene(at=(0, 0), foe=(5, 5)).given("Ada", pain=2)
    table.do(SetOrders(actor=0, standing=[Order(card="move", to=(0, 0)), ATTACK])).do(Expire())
    assert (played(table), table["Ada"].at) == (["defend"], (0, 0))


def test_unhurt_she_follows_the_other_line():
    table = scene().do(SetOrders(actor=0, standing=[KEEP_AWAY, ATTACK])).do(Expire(), [MISS, TORSO])
    assert played(table) == ["move", "attack"]


def test_a_queued_retreat_is_not_undone_at_the_deadline():
    table = scene().do(SetOrders(actor=0, queued=[Order(card="move", retreat=True)], standing=[ATTACK])).passes(4)
    assert played(table) == ["pass", "move"]
    assert played(table.do(Expire())) == ["defend"]


def test_a_square_that_is_far_off_is_the_way_to_go():
    table = scene(speed=1).do(SetOrders(actor=0, standing=[Order(card="move", to=(0, 1))])).do(Away(user=2))
    assert distance(table["Ada"].at, (0, 1)) == 4


def test_what_is_queued_for_the_next_turn_does_not_fire_at_this_deadline():
    table = scene().do(SetOrders(actor=0, queued=[Order(card="flee")], standing=[Order(card="pass")])).do(Expire())
    assert (played(table), table["Ada"].status) == (["pass"], "standing")
    assert table.passes(3)["Ada"].status == "fled"


@pytest.mark.parametrize("pick", ["nearest", "weakest"])
def test_a_foe_who_is_giving_up_is_passed_over(pick):
    table = scene(foe=(6, 5)).given("Bo", morale=0)
    table["Di"].at = (5, 7)
    table["Ada"].sheet = table["Ada"].sheet.model_copy(update={"stats": {"agl": 100}})
    table.do(SetOrders(actor=0, standing=[Order(card="attack", target=pick)])).do(Expire(), [MISS, TORSO])
    assert table.one("attack_rolled").other == table["Di"].id


def test_an_archer_closes_in_no_farther_than_the_bow_needs():
    table = scene(at=(0, 5), foe=(12, 5), weapon={"dp": 60, "damage": 0, "mode": "ranged", "range": 4})
    table.do(SetOrders(actor=0, standing=[ATTACK])).do(Expire())
    assert distance(table["Ada"].at, table["Bo"].at) == 4


def test_queued_moves_are_a_sequence():
    there_and_on = [Order(card="move", to=(5, 9)), Order(card="move", to=(9, 9))]
    table = scene().do(SetOrders(actor=0, queued=there_and_on)).passes(4)
    assert table["Ada"].at == (9, 9)


def test_a_move_toward_a_foe_is_carried_on_and_is_done_once_beside_them():
    orders = SetOrders(actor=0, standing=[Order(card="move", target="nearest"), Order(card="attack", target=2)])
    assert played(scene(foe=(17, 5)).do(orders).do(Expire())) == ["move", "sprint"]
    assert played(scene(foe=(6, 5)).do(orders).do(Expire(), [MISS, TORSO])) == ["attack"]
