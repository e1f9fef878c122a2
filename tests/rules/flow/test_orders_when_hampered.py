"""Orders that were written before their owner was Disarmed or Prone."""

import pytest

from rules.model.commands import Expire, Play, SetCondition, SetOrders
from rules.model.order import Order
from rules.resolver import resolve
from tests.support.scenes import duel

ATTACK = Order(card="attack", target="nearest")


def bos_plays(table, *statuses, command=None):
    for status in statuses:
        table.do(SetCondition(who=1, condition=status))
    _, events = resolve(table.pack, table.encounter, command or Play(actor=0, card="pass"))
    return [event.card for event in events if event.kind == "card_played" and event.who == 1]


def test_a_disarmed_archer_picks_up_the_bow_and_does_not_run_in_with_fists():
    table = duel(None, {"weapon": "shortbow", "at": (9, 5)}).do(SetOrders(actor=1, queued=[ATTACK]))
    assert bos_plays(table, "disarmed") == ["pick_up", "attack"]


@pytest.mark.parametrize(("status", "recovery"), [("disarmed", "pick_up"), ("prone", "stand_up")])
def test_standing_orders_do_not_leave_anyone_so_for_the_rest_of_the_fight(status, recovery):
    table = duel().do(SetOrders(actor=1, standing=[ATTACK])).passes()
    assert bos_plays(table, status, command=Expire()) == [recovery, "attack"]


def test_the_last_action_is_kept_for_the_order():
    table = duel().do(SetOrders(actor=1, queued=[ATTACK]))
    assert bos_plays(table, "prone", "disarmed") == ["stand_up", "attack"]


def test_an_order_that_neither_attacks_nor_moves_is_played_as_written():
    table = duel(None, {"spare_weapons": ["dagger"]})
    table.do(SetOrders(actor=1, queued=[Order(card="change_weapon", weapon="dagger"), ATTACK]))
    assert bos_plays(table, "disarmed") == ["change_weapon", "attack"]
