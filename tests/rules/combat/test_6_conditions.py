"""Conditions, and adrenaline."""

import pytest

from tests.support.scenes import FLESH, HIT, INJURY, MISS, TORSO, duel, house_pack, weapon

TABLE = {  # hit, damage, defence, dodge, footwork
    "distracted": (-5, 1, 0.95, 0, 1),
    "suffering": (-15, 0.9, 0.85, 0, 1),
    "agonized": (-30, 0.7, 0.7, -20, 1),
    "dazed": (-10, 1, 0.95, 0, 1),
    "unsteady": (0, 1, 1, -15, 0.7),
    "trembling": (-10, 0.8, 1, 0, 1),
    "reeling": (-25, 1, 0.7, -25, 0.4),
    "lightheaded": (-5, 0.9, 1, 0, 1),
    "bleeding_out": (-15, 0.8, 0.9, 0, 1),
    "hypovolemic_shock": (-30, 0.6, 0.75, -20, 0.5),
    "blinded": (-20, 1, 0.6, -20, 1),
    "deafened": (0, 1, 0.9, 0, 1),
    "adrenaline_surge": (5, 1, 1, 0, 1),
    "adrenaline_crash": (-10, 1, 0.85, 0, 0.85),
}
LADDERS = {
    "pain": {3: "distracted", 6: "suffering", 8.5: "agonized", 9.5: "incapacitated"},
    "trauma": {3: "dazed", 5: "unsteady", 7: "trembling", 9: "reeling", 9.5: "incapacitated"},
    "blood": {45: "lightheaded", 35: "bleeding_out", 25: "hypovolemic_shock"},
}


@pytest.mark.parametrize("condition", TABLE)
def test_the_condition_table(condition):
    hit, damage, defence, dodge, footwork = TABLE[condition]
    table = duel({"weapon": weapon(dp=100, guard=100)}).given("Ada", condition=condition)
    assert table.scene.modifiers(table["Ada"]).footwork == footwork
    table.attack(HIT, TORSO, 100, 1)
    assert (table.one("attack_rolled").needed, table.one("damage_rolled").dp) == (50 + hit, round(100 * damage))
    reply = table.play("Bo", "attack", "Ada", [MISS, TORSO, *[1] * (condition == "agonized")]).one("attack_rolled")
    assert (reply.guard, sum(amount for _, amount in reply.reasons)) == (round(100 * defence), 50 - dodge)


@pytest.mark.parametrize("resource", LADDERS)
def test_only_the_worst_rung_applies_from_its_own_value_on(resource):
    table, milder = duel(), []
    for level, name in LADDERS[resource].items():
        just_short = level + (1 if resource == "blood" else -0.1)
        assert table.given("Bo", **{resource: just_short}).facts("Bo", "conditions") == milder
        assert table.given("Bo", **{resource: level}).facts("Bo", "conditions") == [name]
        milder = [name]


def test_hit_adds_and_damage_multiplies():
    table = duel().given("Ada", pain=6, trauma=7).attack(HIT, TORSO, 99, 1)
    assert (table.one("attack_rolled").needed, table.one("damage_rolled").dp) == (25, 43)


def test_the_senses_fail_below_three_tenths():
    table = duel().given("Bo", ("head", "skull", "disabled"))
    assert table.facts("Bo", "conditions") == []
    assert table.given("Bo", ("head", "left_eye", "minor")).facts("Bo", "conditions") == ["blinded"]
    assert table.given("Bo", ("head", "left_ear", "minor")).facts("Bo", "conditions") == ["blinded", "deafened"]


@pytest.mark.parametrize("resource", ["pain", "trauma"])
def test_95_percent_is_collapse_even_in_a_surge(resource):
    table = duel().given("Bo", **{resource: 9.4}).attack(HIT, TORSO, INJURY, 1)
    assert (table["Bo"].downfall, table["Bo"].hand, table.encounter.winner) == ("incapacitated", (), "Party")


def test_a_flesh_wound_starts_no_surge():
    assert duel().attack(HIT, TORSO, FLESH, 1).facts("Bo", "conditions") == []


def test_a_surge_holds_pain_off_for_four_turns_then_a_crash_lasts_six_and_there_is_no_second():
    table = duel().given("Bo", pain=2.5).attack(HIT, TORSO, INJURY, 1)
    assert table.passes(6).facts("Bo", "pain", "conditions", "hand") == (4, ["adrenaline_surge"], [])
    assert table.passes().facts("Bo", "conditions", "hand") == (["adrenaline_crash", "distracted"], ["wince"])
    assert "adrenaline_crash" in table.passes(11).facts("Bo", "conditions")
    assert table.passes().attack(HIT, TORSO, INJURY, 1).facts("Bo", "conditions") == ["distracted"]


def test_any_condition_can_suppress_and_have_a_successor():
    listener = {
        "trigger": "on_event",
        "event": "wound_taken",
        "effects": [{"do": "add_condition", "condition": "numb"}],
    }
    numb = {"ticks": 2, "suppresses": ["trauma"], "successor": "deafened", "listeners": [listener]}
    table = duel(pack=house_pack(conditions={"numb": numb})).given("Bo", trauma=3).attack(HIT, TORSO, FLESH, 1)
    assert table.facts("Bo", "conditions") == ["numb"]
    assert table.passes().facts("Bo", "conditions") == ["dazed", "deafened"]
