"""Bystanders and objects, and leading them."""

import pytest

from rules.model.commands import Play, SetState
from rules.resolver import resolve
from rules.util.dice import Dice
from rules.util.grid import distance
from rules.util.refusal import Refusal
from tests.support.scenes import CRITICAL, HIT, INJURY, TORSO, Table
from tests.support.staging import at, bystander, goal, someone, stage, where


def test_a_bystander_takes_no_turn_and_decides_nothing():
    table = stage(bystander("H8"))
    assert table.passes(2).up == ["Ada"] and table.encounter.round == 2
    assert table.play("Ada", "surrender").encounter.winner == "Foes"


def test_a_bystander_is_no_second_side():
    with pytest.raises(Refusal, match="two sides"):
        Table(someone("Ada", "Party", "B2"), bystander("H8"))


def test_a_bystanders_dying_runs_once_at_each_rounds_end():
    table = stage(bystander("H8"))
    table.do(SetState(who=table["Hostage"].id, state="dying"))
    table.passes(2 * table.pack.numbers.dying_grace).passes()
    assert table.facts("Hostage", "status") == "down"
    assert table.passes(dice=[100]).facts("Hostage", "status") == "dead"


@pytest.mark.parametrize(("body", "injuries"), [("thing", 3), ("large_thing", 5), ("humanoid", 3)])
def test_an_object_feels_no_pain_and_is_destroyed_by_its_count_of_injuries(body, injuries):
    table = stage(bystander("C2", "Idol", "object", body=body, weapon={"dp": 0, "damage": 0, "hands": 0}))
    for roll in [CRITICAL] + [INJURY] * (injuries - 2):
        table.play("Ada", "attack", "Idol", dice=(HIT, TORSO, roll, 50)).passes()
        assert table.facts("Idol", "status", "pain", "trauma", "bleeding") == ("standing", 0, 0, 0)
    assert table.play("Ada", "attack", "Idol", dice=(HIT, TORSO, INJURY, 50)).facts("Idol", "status") == "dead"


def test_tactics_leave_alone_a_bystander_whom_no_goal_of_theirs_names():
    table = Table(someone("Ada", "Party", "A1"), someone("Bo", "Foes", "T20", npc=True), bystander("S20"))
    goal(table, "Party", "Hostage is down")
    _, events = resolve(table.pack, table.encounter, Play(actor=0, card="pass"), Dice(1))
    assert not any(event.kind == "attack_rolled" for event in events)


def test_anyone_adjacent_leads_at_half_speed():
    table = stage(bystander("A2"))
    table.refused("Ada", "lead", to=at("E2"))
    table.play("Ada", "lead", to=at("D2"))
    assert (where(table, "Ada"), where(table, "Hostage")) == ("D2", "C2")


def test_nobody_leads_from_afar_and_a_plain_move_leaves_them_behind():
    table = stage(bystander("A2")).play("Ada", "move", to=at("D2"))
    assert where(table, "Hostage") == "A2"
    assert "beside" in table.refused("Ada", "lead", to=at("E2")).reason


def test_the_led_keep_up_with_a_leader_of_speed_1_through_water():
    table = stage(bystander("A2"), sheet={"speed": 1}, terrain={"water": "A1:H9"})
    table.play("Ada", "lead", to=at("C2")).play("Ada", "lead", to=at("D2"))
    assert distance(table["Ada"].at, table["Hostage"].at) == 1


def test_of_two_the_one_who_is_named_is_led():
    table = stage(bystander("A2"), bystander("A3", "Child"))
    table.play("Ada", "lead", to=at("D2"), leads=table["Child"].id)
    assert where(table, "Hostage") == "A2" and distance(table["Child"].at, at("D2")) == 1


def test_a_player_cannot_join_in_an_objects_body():
    with pytest.raises(Refusal, match="object's body"):
        stage(sheet={"body": "thing", "weapon": {"dp": 1, "damage": 0, "hands": 0}})
