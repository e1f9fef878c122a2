"""The target, guard, armour and damage rolls."""

import pytest

from tests.support.scenes import CRITICAL, FLESH, HEAD, HIT, LEFT_ARM, MISS, TORSO, duel, house_pack, reserve, weapon

SKILLED = {"stats": {"mws": 90, "rws": 80}}
GRAZED_ARM = ("left_arm", "thumb", "inhibited", "grazed_arm")
GUT_WOUND = ("torso", "abdomen", "disabled", "gut_wound")
SHIELDS = house_pack(shields={"kite": {"guard": 15}})


@pytest.mark.parametrize(
    ("held", "wounds", "needed"),
    [
        ({}, [], 90),
        ({"mode": "ranged"}, [], 80),
        ({}, [("right_arm", "thumb", "inhibited")] * 2, 80),
        ({}, [("left_arm", "thumb", "inhibited")], 90),
        ({"hands": 2}, [("left_arm", "thumb", "inhibited"), ("right_arm", "thumb", "inhibited")], 80),
        ({}, [GRAZED_ARM, ("left_arm", "thumb", "inhibited", "wounded_arm")], 90 - 5 - 15),
        ({}, [("left_arm", "thumb", "disabled", "disabled_arm")], 60),
        ({}, [GUT_WOUND], 80),
        ({}, [("right_arm", "hand", "minor")], 90 - 3),
        ({}, [("right_arm", "thumb", "disabled")], 90 - 5 - 12),
        ({}, [("right_arm", "hand", "broken"), ("left_arm", "hand", "inhibited")], 90 - 20 - 5 - 10),
    ],
)
def test_the_attackers_wounds(held, wounds, needed):
    table = duel(SKILLED | {"weapon": weapon(**held)}).given("Ada", *wounds)
    assert table.attack(MISS, TORSO).one("attack_rolled").needed == needed


@pytest.mark.parametrize(("mode", "needed"), [("thrust", 60), ("swing", 70), ("ranged", 35), ("other", 75)])
def test_attacking_blind(mode, needed):
    table = duel(SKILLED | {"weapon": weapon(mode=mode)}).given("Ada", condition="blinded")
    assert table.attack(MISS, TORSO).one("attack_rolled").needed == needed


@pytest.mark.parametrize(("severity", "needed"), [("minor", 52), ("inhibited", 56), ("broken", 65)])
def test_a_limping_defender_is_easier_to_hit(severity, needed):
    assert duel().given("Bo", ("left_leg", "foot", severity)).attack(MISS, TORSO).one("attack_rolled").needed == needed


def test_an_aimed_attack_takes_20_and_rolls_no_location():
    roll = duel().attack(29, FLESH, 1, aim="left_leg").one("attack_rolled")
    assert (roll.needed, roll.location, roll.outcome) == (30, "left_leg", "hit")


@pytest.mark.parametrize(
    ("mode", "wounds", "pain", "defends", "guard"),
    [
        ("swing", [], 0, False, 25),
        ("ranged", [], 0, False, 15),
        ("swing", [GRAZED_ARM], 0, False, 20),
        ("swing", [GUT_WOUND] * 3, 0, True, 10),
        ("swing", [], 6, True, 29),
    ],
)
def test_guard(mode, wounds, pain, defends, guard):
    table = duel({"weapon": weapon(mode=mode)}, {"weapon": weapon(guard=10), "shield": "kite"}, pack=SHIELDS)
    table.passes().play("Bo", "defend" if defends else "pass").given("Bo", *wounds, pain=pain)
    assert table.attack(MISS, TORSO).one("attack_rolled").guard == guard


@pytest.mark.parametrize(
    ("roll", "outcome"), [(29, "hit"), (30, "glanced"), (39, "glanced"), (40, "parried"), (49, "parried"), (50, "miss")]
)
def test_hit_glance_parry_or_miss(roll, outcome):
    table = duel(None, {"weapon": weapon(guard=10), "armour": {"torso": {"modifier": -10}}})
    table.attack(roll, TORSO, *[FLESH, 1] * (outcome == "hit"))
    assert (table.one("attack_rolled").outcome, len(table["Bo"].wounds)) == (outcome, outcome == "hit")


def test_a_severed_location_becomes_the_torso():
    table = duel().given("Bo", ("left_arm", "hand", "missing")).attack(HIT, LEFT_ARM, FLESH, 1)
    assert table.facts("Bo", "flesh_wounds") == {"torso": 1}


def test_dp_falls_with_conditions_and_grasp():
    table = duel().given("Ada", ("right_arm", "hand", "inhibited"), pain=6).attack(HIT, TORSO, 99, 1)
    assert table.one("damage_rolled").dp == 43  # 60 x 0.9 x (0.5 + 0.5 x 0.6)


def test_each_attack_rolls_to_hit_and_each_point_of_speed_rolls_damage():
    table = duel({"weapon": weapon(speed=2, attacks=2)}).attack(HIT, TORSO, 60, 1, 59, 1, HIT, HEAD, 60, 1, 60, 1)
    assert table.facts("Bo", "flesh_wounds", "injuries") == ({"torso": 1, "head": 2}, {"torso": 1})


def test_the_rolls_stop_when_the_defender_goes_down():
    table = duel({"weapon": weapon(speed=3, attacks=3)}, None, reserve()).attack(HIT, TORSO, CRITICAL, 1)
    assert len(table["Bo"].wounds) == 1


def test_a_severed_limb_takes_no_more_of_that_hit():
    table = duel({"weapon": weapon(speed=3)}).attack(HIT, LEFT_ARM, CRITICAL, 60, 99)
    assert (len(table["Bo"].wounds), table["Bo"].status) == (1, "standing")


def test_a_bow_shoots_from_where_it_stands_but_not_through_walls():
    archer, far = {"weapon": weapon(mode="ranged", range=10)}, {"at": (15, 5)}
    assert duel(archer, far).attack(MISS, TORSO)["Ada"].at == (5, 5)
    assert "wall" in duel(archer, far, walls=[(14, y) for y in range(20)]).refused("Ada", "attack", "Bo").reason


@pytest.mark.parametrize("target", [None, "Ada"])
def test_an_attack_needs_someone_else(target):
    assert duel().refused("Ada", "attack", target).kind == "invalid"
