"""Actions described in words, changing weapon, shields and walls."""

import pytest

from tests.support.scenes import HIT, MISS, TORSO, duel, weapon

BOW = {"weapon": weapon(mode="ranged", range=10)}


def test_an_action_in_words_needs_no_dice_and_ends_the_turn():
    table = duel().play("Ada", "act", say="Kicks the brazier over")
    assert (table.one("card_played").say, table.up) == ("Kicks the brazier over", ["Bo"])


@pytest.mark.parametrize(("difficulty", "target"), [(40, 90), (0, 50), (-40, 10)])
def test_an_action_can_call_for_a_check(difficulty, target):
    check = duel().play("Ada", "act", stat="str", difficulty=difficulty, dice=[50]).one("check_rolled")
    assert (check.target, check.passed) == (target, difficulty > 0)


@pytest.mark.parametrize("difficulty", [41, -41])
def test_a_difficulty_stops_at_forty(difficulty):
    assert duel().refused("Ada", "act", stat="str", difficulty=difficulty).kind == "limit"


def test_changing_weapon_costs_one_action_and_keeps_the_old_one_spare():
    table = duel({"weapon": "shortbow", "spare_weapons": ["dagger"]})
    assert table.refused("Ada", "change_weapon", weapon="maul").kind == "unknown"
    table.play("Ada", "change_weapon", weapon="dagger").attack(MISS, TORSO)
    assert (table.one("attack_rolled").weapon, table["Ada"].sheet.spare_weapons) == ("Dagger", ["shortbow"])


@pytest.mark.parametrize(("ada", "hands", "guard"), [(None, 1, 15), (BOW, 1, 10), (None, 2, 5)])
def test_a_shield_guards_against_blows_and_shots_if_an_arm_is_free(ada, hands, guard):
    table = duel(ada, {"weapon": weapon(guard=5, hands=hands), "shield": "round_shield"}).attack(MISS, TORSO)
    assert table.one("attack_rolled").needed == 50 - guard


def test_a_critical_arm_leaves_none_for_the_shield():
    table = duel(None, {"shield": "round_shield"}).given("Bo", ("left_arm", "forearm", "broken"))
    assert table.attack(MISS, TORSO).one("attack_rolled").guard == 0


def test_a_move_goes_round_a_wall_and_pays_for_the_way():
    def behind_wall(rows):
        return duel(None, {"at": (19, 19)}, walls=[(6, row) for row in rows])

    assert behind_wall(range(4, 7)).play("Ada", "move", to=(7, 5))["Ada"].at == (7, 5)
    assert behind_wall(range(3, 8)).refused("Ada", "move", to=(7, 5)).kind == "out_of_reach"


@pytest.mark.parametrize("card", ["attack", "firebolt"])
def test_a_wall_blocks_shots_and_spells(card):
    ada = {**BOW, "caster": "arcane", "spells": ["firebolt"]}
    table = duel(ada, {"at": (9, 5)}, walls=[(7, row) for row in range(20)])
    assert "behind a wall" in str(table.refused("Ada", card, "Bo"))


def test_an_archer_steps_out_from_behind_a_pillar_to_shoot():
    table = duel(BOW, {"at": (9, 5)}, walls=[(7, 5)]).attack(MISS, TORSO)
    assert [event.card for event in table.all("card_played")] == ["move", "attack"]


def test_a_wall_stops_a_shove():
    table = duel(walls=[(8, 5)]).given("Ada", hand=["shove"]).play("Ada", "shove", "Bo", [HIT])
    assert table["Bo"].at == (7, 5)
