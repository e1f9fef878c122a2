"""Tactics play to the goals, and know nothing of the GM's other cues."""

import pytest

from rules.ai.damage_estimate import spots
from rules.ai.scoring import Scorer
from rules.ai.tactics import choose
from rules.content.core import core_pack
from rules.content.moments import parse_moment
from rules.flow.cues import subjects
from rules.model.commands import Add, Narrate, Redraw, SetCue, Win
from rules.util.grid import area, distance
from tests.support.scenes import duel, fighter

PACK = core_pack()
SWORD = {"weapon": "arming_sword", "stats": {"mws": 85}}
FAR = {"at": (19, 5)}


def thing(creature, at):
    return Add(
        sheet=PACK.creatures[creature],
        side="Foes",
        npc=True,
        at=at,
        role="bystander" if creature == "villager" else None,
    )


def cue(table, when, command):
    return table.do(SetCue(when=parse_moment(when, subjects(table.scene), PACK.resources), command=command))


def goal(table, side, when):
    return cue(table, when, Win(side=side))


def choice(table, name="Ada"):
    return choose(table.scene, table[name]).play


def test_whoever_a_goal_needs_somewhere_makes_for_it_and_leaves_the_foe():
    table = duel(SWORD, {"at": (8, 5)})
    assert choice(table).card == "attack"
    assert choice(goal(table, "Party", "Ada reaches A6")).to == (0, 5)


def test_they_take_the_cheaper_way_and_not_the_shorter():
    table = duel(SWORD, FAR).do(Redraw(terrain={"water": "B1:E20"}))  # A6 costs 9, and L6 costs 6
    assert choice(goal(table, "Party", "Ada reaches A6 L6")).to == (10, 5)


def test_those_who_have_arrived_stay_and_fight_from_there():
    table = goal(duel(SWORD, {"at": (9, 5)}, fighter("Cy", "Party", (19, 19))), "Party", "all Party reach E5:F7")
    assert choice(table).card == "defend"
    table["Bo"].at = (6, 5)
    assert choice(table).card == "attack"


def test_an_archer_who_is_held_up_in_a_doorway_shoots_and_gives_no_ground():
    walls = [(6, y) for y in range(20) if y != 5]
    table = duel({"weapon": "shortbow", "stats": {"rws": 85, "agl": 90}}, walls=walls)
    assert choice(table).card == "move"
    assert choice(goal(table, "Party", "Ada reaches T6")).card == "attack"


def test_the_nearest_leads_the_cart_home_and_the_rest_fight():
    table = duel(SWORD, FAR, thing("cart", (4, 5)), fighter("Cy", "Party", (7, 5)))
    goal(table, "Party", "Cart reaches A1:A20")
    assert choice(table, "Cy").target == table["Bo"].id
    for _ in range(3):  # two squares a Lead, and the first only gets her in front
        assert choice(table).card == "lead"
        table.do(choice(table))
        if table.up and table.up != ["Ada"]:
            table.passes(2)
    assert table["Cart"].at in area("A1:A20")
    assert table.encounter.winner == "Party"


@pytest.mark.parametrize("name", ["Idol", "Villager", "Cy"])
def test_whom_a_goal_names_is_preferred_to_a_nearer_foe(name):
    table = duel(SWORD, None, thing("idol", (2, 5)), thing("villager", (2, 6)), fighter("Cy", "Foes", (2, 4)))
    assert choice(table).target == table["Bo"].id
    assert choice(goal(table, "Party", f"{name} is down")).target == table[name].id


def test_a_blast_spares_a_bystander_whom_no_goal_names():
    mage = {"caster": "arcane", "spells": ["frost_burst"], "stats": {"mnd": 85}}

    def worth(table):
        scorer = Scorer(table.scene, table["Ada"], PACK.tactics["caster"], may_aim=False)
        return scorer.of("frost_burst", PACK.spells["frost_burst"], table["Bo"]).value

    alone, beside = duel(mage, {"at": (9, 5)}), duel(mage, {"at": (9, 5)}, thing("villager", (10, 5)))
    assert worth(beside) < worth(alone) < worth(goal(beside, "Party", "Villager is down"))


@pytest.mark.parametrize("when", ["Villager is down", "Cy reaches A1"])
def test_they_go_for_the_foe_who_is_about_to_win(when):
    table = duel(SWORD, {"at": (8, 5)}, fighter("Cy", "Foes", (1, 5)), thing("villager", (0, 5)))
    assert choice(table).target == table["Bo"].id
    assert choice(goal(table, "Foes", when)).target == table["Cy"].id


def test_the_side_that_wins_by_waiting_holds_and_the_other_comes_on():
    table = goal(goal(duel(SWORD, FAR), "Foes", "round 9"), "Party", "round 6")
    assert choice(table).card == "defend"
    assert choice(table, "Bo").target == table["Ada"].id


def test_habit_attacks_the_nearest_whatever_the_goals_and_the_ground():
    table = duel({**SWORD, "tactics": "habit"}, None, thing("idol", (4, 5))).do(Redraw(terrain={"fire": "F6"}))
    play = choice(goal(goal(table, "Party", "Idol is down"), "Party", "Ada reaches A1"))
    assert (play.card, play.target) == ("attack", table["Bo"].id)


def test_a_secret_cue_changes_no_choice():
    table = goal(duel(SWORD, FAR), "Foes", "round 9")
    before = choose(table.scene, table["Ada"])
    for when in ("Ada reaches A1", "round 2", "Bo is down"):
        cue(table, when, Narrate(text="Something stirs."))
    cue(table, "round 2", fighter("Cy", "Foes", (4, 5), npc=True))
    after = choose(table.scene, table["Ada"])
    assert after.play == before.play
    assert distance(after.to, table["Bo"].at) < distance(table["Ada"].at, table["Bo"].at)


def test_a_blow_at_an_object_is_worth_its_share_of_breaking_it():
    table = duel(None, None, thing("idol", (1, 1)), thing("cart", (2, 2)))
    harms = [
        spots(table.scene, table[name], 200, 0, 1, "").locations[0].harm for name in ("Idol", "Cart")
    ]  # always an injury
    assert harms == pytest.approx([1 / 3, 1 / 5], abs=0.01)
