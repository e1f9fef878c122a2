"""Positions in which first aid, an item, a contest or defending another is the tactics' choice."""

import pytest

from rules.ai.tactics import choose
from rules.content.core import core_pack
from rules.model.commands import FISTS
from rules.model.marks import Applied
from tests.support.scenes import duel, fighter

SWORD = {"weapon": "arming_sword", "stats": {"mws": 85, "rws": 70}}
FEEBLE = {"weapon": None, "stats": {"mws": 40, "str": 85}}
PLATED = {"weapon": "greatsword", "armour": "plate", "stats": {"mws": 85}}
GUT_WOUND = ("torso", "chest", "disabled", "gut_wound")
FAR = {"at": (17, 5)}


def choice(table):
    play = choose(table.scene, table["Ada"]).play
    return play.card, None if play.target is None else table.encounter.combatants[play.target].name


def with_friend(ada=SWORD, bo=None, at=(5, 6)):
    return duel(ada, bo, fighter("Di", "Party", at))


def knocked_out(table):
    table["Di"].status, table["Di"].downfall = "down", "knocked_out"
    return table


def poisoned(table):
    table["Ada"].applied = (Applied("poison", 6),)
    return table.given("Ada", pain=5)


NEEDS = {
    "bandage": lambda table: table.given("Ada", GUT_WOUND),
    "poppy_milk": lambda table: table.given("Ada", pain=5),
    "brandy": lambda table: table.given("Ada", trauma=5),
    "antidote": poisoned,
    "smelling_salts": knocked_out,
}
THROWN = ("throwing_knife", "flash_powder", "fire_flask")
LAID = ("smoke_pot", "lamp_oil")  # see test_footing.py


def test_no_item_is_left_out():
    assert {*NEEDS, *THROWN, *LAID} == set(core_pack().items)


@pytest.mark.parametrize("item", NEEDS)
def test_a_remedy_is_kept_until_it_is_needed(item):
    table = with_friend({**SWORD, "kit": [item]}, {"armour": "mail"})
    assert choice(table)[0] == "attack"
    assert choice(NEEDS[item](table))[0] == item


@pytest.mark.parametrize("item", THROWN)
def test_something_is_thrown_into_a_crowd(item):
    crowd = [fighter(name, "Foes", (7, row)) for name, row in (("Cy", 4), ("Ed", 5), ("Flo", 6))]
    assert choice(duel({**SWORD, "weapon": "spear", "kit": [item]}, {"at": (8, 5)}, *crowd))[0] == item


@pytest.mark.parametrize(("sheet", "card"), [({}, "first_aid"), ({"body": "quadruped", "weapon": "fangs"}, "defend")])
def test_someone_who_would_bleed_out_binds_the_wound_or_if_a_beast_takes_a_breath(sheet, card):
    assert choice(duel({**SWORD, **sheet}).given("Ada", GUT_WOUND, blood=15))[0] == card


def test_a_friend_is_got_up_once():
    table = knocked_out(with_friend(bo=FAR))
    assert choice(table) == ("first_aid", "Di")
    table["Di"].roused = True
    assert choice(table)[1] == "Bo"


def test_an_absent_player_leaves_a_foe_to_bind_a_friend():
    table = with_friend(at=(2, 5)).given("Di", GUT_WOUND, blood=15)
    assert choice(table) == ("attack", "Bo")
    table["Ada"].owner = 7
    assert choice(table) == ("first_aid", "Di")


@pytest.mark.parametrize(("tactics", "play"), [("bodyguard", ("defend_ally", "Di")), ("brute", ("attack", "Bo"))])
def test_a_bodyguard_stands_over_an_unarmoured_friend(tactics, play):
    assert choice(with_friend({**SWORD, "armour": "mail", "tactics": tactics}, PLATED)) == play


def test_a_protected_foe_is_a_poor_mark():
    table = duel(SWORD, None, fighter("Cy", "Foes", (7, 5), **PLATED), fighter("Ed", "Foes", (4, 5), armour="leather"))
    assert choice(table) == ("attack", "Bo")
    table["Cy"].protects = table["Bo"].id, 30
    assert choice(table) == ("attack", "Ed")


def test_a_foe_whom_she_cannot_hurt_is_held_for_her_friends():
    table = duel(FEEBLE, PLATED, fighter("Di", "Party", (7, 5)), fighter("Ed", "Party", (7, 6)))
    assert choice(table) == ("grapple", "Bo")


def test_a_stunned_foe_is_pushed_out_of_reach():
    assert choice(duel(FEEBLE, PLATED).given("Bo", condition="stun")) == ("push", "Bo")


def test_a_wavering_foe_is_talked_out_of_the_fight():
    table = duel({**SWORD, "stats": {"mws": 85, "cha": 80}}, {"armour": "leather"})
    assert choice(table.given("Bo", morale=10))[0] == "attack"
    assert choice(table.given("Bo", morale=3)) == ("parley", "Bo")


def test_neither_parley_nor_a_knife_keeps_a_swordswoman_from_sprinting_in():
    assert choice(duel({**SWORD, "kit": ["throwing_knife"]}, {"at": (16, 5)})) == ("sprint", "Bo")


def test_habit_attacks_the_nearest_and_plays_nothing():
    table = duel({**SWORD, "tactics": "habit", "kit": ["bandage"]}, PLATED, fighter("Cy", "Foes", (7, 7)))
    assert choice(table.given("Ada", GUT_WOUND, hand=["feint"])) == ("attack", "Bo")


def test_an_assassin_walks_past_armour():
    table = duel({**SWORD, "tactics": "assassin"}, PLATED, fighter("Cy", "Foes", (8, 7)))
    assert choice(table) == ("attack", "Cy")


def test_someone_who_chose_bare_hands_is_not_rearmed():
    table = duel({**SWORD, "spare_weapons": ["dagger"]}).play("Ada", "change_weapon", weapon=FISTS)
    assert choice(table)[0] != "change_weapon"
