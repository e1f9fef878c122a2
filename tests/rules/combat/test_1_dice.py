"""Checks, degrees and exact arithmetic."""

import pytest

from rules.util.dice import Dice
from tests.support.scenes import FLESH, HIT, MISS, TORSO, duel, release_2_rules, weapon


def test_a_d100_shows_1_to_100():
    dice = Dice(1)
    assert {dice.d100() for _ in range(3000)} == set(range(1, 101))


@pytest.mark.parametrize(("skill", "highest_hit"), [(50, 49), (1, 5), (100, 95)])
def test_a_check_passes_below_its_target_which_is_held_to_6_to_96(skill, highest_hit):
    ada = {"stats": {"mws": skill}}
    assert duel(ada).attack(highest_hit, TORSO, FLESH, 1).one("attack_rolled").outcome == "hit"
    assert duel(ada).attack(highest_hit + 1, TORSO).one("attack_rolled").outcome == "miss"


def test_an_aimed_attack_is_not_raised_to_6():
    assert duel({"stats": {"mws": 21}}).attack(1, aim="head").one("attack_rolled").outcome == "miss"


@pytest.mark.parametrize(("dp", "roll", "severity"), [(1, 1, "minor"), (101, 100, "inhibited")])
def test_the_damage_roll_is_not_held(dp, roll, severity):
    assert duel({"weapon": weapon(dp=dp)}).attack(HIT, TORSO, roll, 1).one("wound_taken").severity == severity


@pytest.mark.parametrize(("roll", "degrees"), [(51, 0), (50, 1), (11, 4)])
def test_degrees_are_whole_tens(roll, degrees):
    assert duel().attack(HIT, TORSO, roll, 1).one("damage_rolled").degrees == degrees


def test_ten_scratches_reach_30_percent_exactly():
    rolls = [die for place in [11, 21, 31, 71, 86] * 2 for die in (HIT, place, FLESH, 1)]
    table = duel({"weapon": weapon(attacks=10)}, pack=release_2_rules()).attack(*rolls)
    assert table.facts("Bo", "pain", "conditions") == (3.0, ["distracted"])


def test_a_miss_wounds_nobody():
    assert duel().attack(MISS, TORSO)["Bo"].wounds == ()
