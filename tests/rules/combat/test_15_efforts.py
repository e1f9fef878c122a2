"""What the downed can do."""

import pytest

from rules.combat.choosing.choices import efforts
from rules.model.commands import SetOrders, SetResource, SetState
from rules.model.order import Order
from tests.support.scenes import MISS, TORSO, Table, fighter


def fallen(how, di=(5, 7), **ada):
    """Ada is down beside Bo, who is up. Her friend Di comes after him, and she after Di."""
    table = Table(
        fighter("Bo", "Foes", (6, 5)), fighter("Di", "Party", di), fighter("Ada", "Party", (5, 5), **ada), npcs="manual"
    )
    return table.do(
        SetResource(who=2, resource="pain", value=10) if how == "incapacitated" else SetState(who=2, state=how)
    )


@pytest.mark.parametrize(
    ("how", "open_to_her"),
    [
        ("incapacitated", ["call_out", "crawl", "get_up"]),
        ("knocked_out", ["call_out", "get_up"]),
        ("stabilised", ["call_out", "crawl"]),
        ("dying", ["call_out", "hang_on"]),
    ],
)
def test_who_can_make_which_effort(how, open_to_her):
    table = fallen(how)
    assert efforts(table.scene, table["Ada"]) == open_to_her


def test_there_is_one_a_round_at_any_moment_and_nobody_waits_or_saves_it_up():
    table = fallen("stabilised").passes(2)
    assert (table.encounter.round, table.up) == (2, ["Bo"])
    assert table.play("Ada", "crawl", to=(4, 5)).up == ["Bo"]
    assert "this round's effort" in table.passes().refused("Ada", "call_out", "Di").reason
    assert table.passes().play("Ada", "crawl", to=(3, 5))["Ada"].at == (3, 5)


def test_npcs_and_the_standing_make_none_and_the_downed_nothing_else():
    assert fallen("knocked_out", npc=True).refused("Ada", "call_out", "Di").kind == "not_now"
    table = fallen("knocked_out")
    assert table.passes().refused("Di", "call_out", "Di").kind == "not_now"
    assert table.refused("Ada", "attack", "Bo").kind == "not_now"


def test_calling_out_inspires_an_ally_within_six_squares_and_does_not_stack():
    assert "7 squares away" in fallen("dying", di=(5, 12)).refused("Ada", "call_out", "Di").reason
    table = fallen("stabilised", di=(5, 11))
    for nobody in "Ada", "Bo":
        table.refused("Ada", "call_out", nobody)
    assert table.play("Ada", "call_out", "Di").facts("Di", "conditions") == ["inspiration"]
    assert "no Inspiration yet" in table.passes(2).refused("Ada", "call_out", "Di").reason


def test_a_crawl_is_one_square_and_draws_no_attack():
    table = fallen("incapacitated")
    for too_far_or_taken in (3, 5), (6, 5):
        table.refused("Ada", "crawl", to=too_far_or_taken)
    assert table.play("Ada", "crawl", to=(4, 5)).facts("Ada", "at", "status") == ([4, 5], "down")


def test_getting_up_is_a_tgh_check_at_minus_20_and_a_failure_costs_only_the_effort():
    table = fallen("incapacitated").play("Ada", "get_up", dice=[30])
    assert table.facts("Ada", "status") == "down"
    table.passes(2).play("Ada", "get_up", dice=[29])
    assert table.facts("Ada", "status", "pain", "hand") == ("standing", 7, [])
    assert table.passes(2).play("Ada", "attack", "Bo", [MISS, TORSO]).one("attack_rolled")


def test_getting_up_uses_up_first_aids_once_a_fight():
    table = fallen("knocked_out", di=(5, 6)).play("Ada", "get_up", dice=[1]).do(SetState(who=2, state="knocked_out"))
    assert "not yet roused" in table.passes().refused("Di", "first_aid", "Ada").reason
    assert "have not been up again" in table.passes().refused("Ada", "get_up").reason


def test_hanging_on_adds_20_to_the_next_check_against_death_and_no_other():
    table = fallen("dying").play("Ada", "hang_on").passes(2)
    assert "already" in table.refused("Ada", "hang_on").reason
    assert table.passes(4, dice=[69]).one("check_rolled").target == 70
    assert table.passes(2, dice=[50]).facts("Ada", "status") == "dead"


def test_standing_orders_make_an_effort_as_the_round_ends_unless_one_was_made():
    table = fallen("incapacitated").do(
        SetOrders(actor=2, standing=[Order(card="attack", target="nearest"), Order(card="get_up")])
    )
    table.play("Ada", "crawl", to=(4, 5)).passes(3)
    assert table.facts("Ada", "status") == "down"
    assert table.passes(dice=[1]).facts("Ada", "status") == "standing"


def test_a_side_with_nobody_standing_has_lost_whatever_efforts_are_left():
    table = fallen("knocked_out").do(SetState(who=1, state="knocked_out"))
    assert table.encounter.winner == "Foes"
    table.refused("Ada", "get_up")
