"""Flesh wounds, injuries, criticals, wound effects, pain and trauma."""

import pytest

from rules.combat.checks import check_reasons, total
from rules.util.terms import STATS
from tests.support.scenes import (
    CRITICAL,
    FLESH,
    HEAD,
    HIT,
    INJURY,
    LEFT_ARM,
    LEFT_LEG,
    TORSO,
    duel,
    release_2_rules,
    reserve,
    weapon,
)

EFFECTS = {
    LEFT_ARM: ["grazed_arm", "wounded_arm", "disabled_arm"],
    LEFT_LEG: ["grazed_leg", "wounded_leg", "disabled_leg"],
    TORSO: ["shallow_cut", "deep_wound", "gut_wound"],
}


def armed(damage, bo=None, **more):
    return duel({"weapon": weapon(damage=damage, **more)}, bo, reserve())


def test_the_fourth_flesh_wound_is_an_injury_without_effect():
    table = armed(20, speed=5).attack(HIT, TORSO, *[FLESH, 1] * 5)
    assert table.facts("Bo", "flesh_wounds", "injuries", "wound_effects") == ({"torso": 1}, {"torso": 1}, [])
    assert table.facts("Bo", "pain", "trauma") == (3.3, 1.3)  # (4 × 0.3 + 1) × 1.5, and 4 × 0.2 + 0.5


@pytest.mark.parametrize(
    ("wound", "changed"),
    [
        (("left_leg", "shin", "inhibited"), {"agl": 40}),
        (("torso", "chest", "inhibited"), {"str": 40, "tgh": 40}),
        (("head", "neck", "inhibited"), {"mnd": 40, "per": 40}),
        (("torso", "chest", "disabled", "gut_wound"), dict.fromkeys(STATS, 30) | {"str": 20, "tgh": 20}),
    ],
)
def test_two_injuries_hinder_checks_twice(wound, changed):
    table = duel().given("Bo", wound, wound)
    assert {stat: total(check_reasons(table.scene, table["Bo"], stat)) for stat in STATS} == dict.fromkeys(
        STATS, 50
    ) | changed


@pytest.mark.parametrize(
    ("rolls", "critical", "severed", "bleeding"),
    [([11, 60], [], [], 0), ([10, 60, 49], ["left_arm"], [], 0), ([10, 60, 50], ["left_arm"], ["left_arm.forearm"], 5)],
)
def test_more_than_four_degrees_is_critical_and_toughness_keeps_the_limb(rolls, critical, severed, bleeding):
    assert duel().attack(HIT, LEFT_ARM, *rolls).facts("Bo", "critical", "severed", "bleeding") == (
        critical,
        severed,
        bleeding,
    )


@pytest.mark.parametrize(
    ("roll", "location", "part", "count", "check"),
    [
        (HEAD, "head", "neck", 5, []),
        (LEFT_ARM, "left_arm", "hand", 10, [1]),
        (TORSO, "torso", "chest", 20, []),
        (LEFT_LEG, "left_leg", "shin", 10, [1]),
    ],
)
def test_a_location_turns_critical_at_its_count(roll, location, part, count, check):
    table = armed(0).given("Bo", *[(location, part, "inhibited")] * (count - 2))
    assert table.attack(HIT, roll, INJURY, 1).facts("Bo", "critical") == []
    assert table.passes(2).attack(HIT, roll, INJURY, 1, *check).facts("Bo", "critical") == [location]


def test_a_location_turns_critical_once():
    table = duel().given("Bo", ("left_arm", "hand", "broken")).attack(HIT, LEFT_ARM, CRITICAL, 60)
    assert table.one("wound_taken").severity == "inhibited"


@pytest.mark.parametrize(("location", "target"), [(HEAD, 50), (TORSO, 45)])
def test_the_dying_check_toughness_from_their_third_turn_until_they_fail(location, target):
    table = armed(0).attack(HIT, location, CRITICAL, 1).passes(2)
    assert table.passes(2, dice=[target - 1])["Bo"].downfall == "dying"
    assert table.passes(2, dice=[target])["Bo"].status == "dead"


def test_wound_effects_stop_mattering_to_the_downed():
    table = armed(8).attack(HIT, TORSO, CRITICAL, 1).passes(2).passes(2, dice=[1])
    assert table.facts("Bo", "wound_effects", "bleeding", "blood") == (["gut_wound"], 0, 50)
    assert table.one("check_rolled").target == 45


def test_the_stabilised_roll_no_more():
    table = armed(0).attack(HIT, TORSO, CRITICAL, 1).passes().play("Ada", "stabilise", "Bo", [1]).passes(8)
    assert (table["Bo"].status, table["Bo"].downfall) == ("down", "stabilised")


@pytest.mark.parametrize("location", EFFECTS)
@pytest.mark.parametrize(("excess", "grade"), [(1, 0), (3, 0), (4, 1), (7, 1), (8, 2)])
def test_wound_effects(location, excess, grade):
    assert armed(excess).attack(HIT, location, INJURY, 70).facts("Bo", "wound_effects") == [EFFECTS[location][grade]]


@pytest.mark.parametrize(("armour", "final"), [(0, 1), (2, 5), (5, 11)])
def test_armour_holds_off_effects_below_its_threshold(armour, final):
    bo = {"armour": {"torso": {"value": armour}}}
    assert armed(final + armour - 1, bo).attack(HIT, TORSO, INJURY, 1).facts("Bo", "wound_effects") == []
    assert armed(final + armour - 1, bo).attack(HIT, TORSO, 50, 1).facts("Bo", "wound_effects") == ["shallow_cut"]


@pytest.mark.parametrize(("damage", "check", "downfall"), [(2, [], None), (3, [49], None), (3, [50], "knocked_out")])
def test_the_head_takes_triple_damage_and_no_effect_but_a_knockout(damage, check, downfall):
    table = armed(damage).attack(HIT, HEAD, INJURY, 1, *check)
    assert (table["Bo"].downfall, table.facts("Bo", "wound_effects")) == (downfall, [])


@pytest.mark.parametrize(
    ("damage", "location", "part", "bleeding"),
    [
        (1, TORSO, 1, 1),
        (4, TORSO, 1, 3),
        (8, TORSO, 1, 5),
        (3, LEFT_ARM, 1, 0),
        (4, LEFT_ARM, 1, 4),
        (4, LEFT_LEG, 1, 5),
        (2, HEAD, 100, 10),
    ],
)
def test_each_cut_and_artery_adds_its_bleeding(damage, location, part, bleeding):
    table = armed(damage, speed=2).attack(HIT, location, INJURY, part, INJURY, part)
    assert table.passes().facts("Bo", "blood") == 50 - 2 * bleeding


def test_no_blood_is_death():
    table = duel().given("Ada", ("torso", "chest", "inhibited", "deep_wound"), blood=2).passes()
    assert table.facts("Ada", "status", "blood") == ("dead", 0)


@pytest.mark.parametrize(
    ("damage", "rolls", "pain", "trauma"),
    [
        (0, [FLESH, 60], 0.3, 0.2),
        (7, [INJURY, 60], 1, 0.5),
        (8, [INJURY, 60], 2.5, 1.5),
        (8, [CRITICAL, 60, 1], 4, 3),
        (8, [CRITICAL, 60, 99], 5, 4),
        (8, [INJURY, 100], 5, 3),
        (4, [INJURY, 1], 1, 0.5 + 1.5),
    ],
)
def test_pain_and_trauma(damage, rolls, pain, trauma):
    table = duel({"weapon": weapon(damage=damage)}, None, reserve(), pack=release_2_rules())
    assert table.attack(HIT, LEFT_ARM, *rolls).facts("Bo", "pain", "trauma") == (pain, trauma)
