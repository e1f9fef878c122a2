"""Morale, surrender and fleeing."""

import pytest

from tests.support.scenes import CRITICAL, FLESH, HIT, INJURY, MISS, TORSO, duel, fighter, reserve, weapon


def against_npc(*others, ada=None, **bo):
    return duel(ada, {"npc": True, **bo}, *others, npcs="manual")


@pytest.mark.parametrize(("roll", "morale"), [(FLESH, 10), (INJURY, 8)])
def test_an_injury_costs_two_morale(roll, morale):
    assert against_npc().attack(HIT, TORSO, roll, 1).facts("Bo", "morale") == morale


def test_players_and_the_fearless_have_no_morale_to_lose():
    table = against_npc(nerve="fearless").attack(HIT, TORSO, INJURY, 1)
    assert "morale" not in table["Ada"].resources | table["Bo"].resources


def test_each_five_blood_lost_costs_one_morale():
    table = against_npc().given("Bo", ("torso", "chest", "inhibited", "deep_wound"))
    assert [table.passes(2).facts("Bo", "blood", "morale") for _ in range(4)] == [(47, 10), (44, 9), (41, 9), (38, 8)]


def test_a_fallen_ally_costs_eight_over_the_size_of_the_side():
    band = [fighter(name, "Foes", (19, row), npc=True) for row, name in enumerate(["Cy", "Di", "Ed"])]
    assert against_npc(*band).attack(HIT, TORSO, CRITICAL, 1).facts("Cy", "morale") == 8


@pytest.mark.parametrize(
    ("morale", "conditions", "needed", "dp", "guard"),
    [(7.5, [], 50, 60, 20), (7, ["shaken"], 45, 60, 20), (4, ["fearful"], 40, 54, 20), (2, ["panicked"], 30, 54, 17)],
)
def test_the_morale_ladder(morale, conditions, needed, dp, guard):
    table = against_npc(weapon=weapon(guard=20)).given("Bo", morale=morale)
    assert table.attack(MISS, TORSO).one("attack_rolled").guard == guard
    table.play("Bo", "attack", "Ada", [HIT, TORSO, 99, 1])
    assert (table.one("attack_rolled").needed, table.one("damage_rolled").dp) == (needed, dp)
    assert table.facts("Bo", "conditions") == conditions


@pytest.mark.parametrize(("nerve", "status"), [("surrenders", "surrendered"), ("flees", "fled")])
def test_broken_morale_gives_up_as_its_turn_starts(nerve, status):
    table = against_npc(nerve=nerve, at=(9, 9)).given("Bo", morale=0)
    assert table.play("Ada", "move", to=(4, 4))["Bo"].standing
    assert (table.passes()["Bo"].status, table.encounter.winner) == (status, "Party")


@pytest.mark.parametrize("dud", ["retch", "blackout"])
def test_a_forced_dud_blocks_fleeing_but_not_surrender(dud):
    table = duel().given("Ada", hand=[dud])
    assert table.refused("Ada", "flee").kind == "blocked"
    assert (table.play("Ada", "surrender")["Ada"].status, table.encounter.winner) == ("surrendered", "Foes")


def test_the_nimble_flee_untouched_and_the_fight_goes_on():
    table = duel(None, None, reserve("Party")).play("Ada", "flee")
    assert (table["Ada"].status, table.all("attack_rolled"), table.up) == ("fled", [], ["Bo"])


@pytest.mark.parametrize(("dice", "status"), [([MISS, TORSO], "fled"), ([HIT, TORSO, CRITICAL, 1], "down")])
def test_fleeing_can_draw_a_free_attack(dice, status):
    table = duel({"stats": {"agl": 20}}, {"stats": {"agl": 90}}, reserve("Party")).play("Ada", "flee", dice=dice)
    assert (table.one("attack_rolled").free, table["Ada"].status) == (True, status)


def test_nobody_flees_on_a_disabled_leg():
    table = duel().given("Ada", ("left_leg", "shin", "disabled", "disabled_leg"))
    assert table.refused("Ada", "flee").kind == "blocked"
