"""Goals: cues that everyone sees, and that end the fight."""

import pytest

from rules.model.commands import DropCue, SetState
from tests.support.scenes import reserve
from tests.support.staging import at, bystander, cue, goal, someone, stage, told


def fell(table, name, state="knocked_out"):
    return table.do(SetState(who=table[name].id, state=state))


def test_holding_for_two_rounds_is_won_as_round_3_begins():
    table = goal(stage(), "Party", "round 3")
    assert table.one("goal_changed") and table.passes(3).encounter.phase == "running"
    assert table.passes().encounter.winner == "Party" and not table.all("turn_began")


def test_losing_the_hostage_is_a_victory_for_the_foes():
    assert fell(goal(stage(bystander("H8")), "foes", "Hostage is down"), "Hostage").encounter.winner == "Foes"


def test_leading_the_hostage_out_wins():
    table = goal(stage(bystander("A2")), "Party", "Hostage reaches C1:E9")
    assert table.play("Ada", "lead", to=at("D2")).encounter.winner == "Party"


@pytest.mark.parametrize("sides", [("Party", "Foes"), ("Foes", "Party")])
def test_of_two_that_come_together_the_one_set_first_counts(sides):
    table = goal(goal(stage(), sides[0], "round 2"), sides[1], "round 2")
    assert table.passes(2).encounter.winner == sides[0]


def test_a_goal_counts_only_for_a_side_with_someone_standing():
    table = goal(stage(someone("Cy", "Watch", "K9")), "Watch", "round 2")
    assert fell(table, "Cy", "dead").passes(2).encounter.phase == "running"


def test_every_side_tends_its_dying():
    table = goal(stage(someone("Cy", "Party", "K9"), someone("Di", "Foes", "K12")), "Party", "Ada reaches D2")
    fell(fell(table, "Cy", "dying"), "Di", "dying").play("Ada", "move", to=at("D2"), dice=(1, 1))
    assert [table[name].downfall for name in ("Cy", "Di")] == ["stabilised", "stabilised"]


def test_the_last_side_standing_still_wins():
    assert fell(goal(stage(), "Foes", "round 9"), "Bo").encounter.winner == "Party"


def test_a_leader_who_flees_does_not_meet_the_goal():
    table = goal(stage(reserve(), bo="K9"), "Party", "Bo is down")
    assert fell(table, "Bo", "fled").encounter.phase == "running"


def test_a_goal_ends_the_fight_although_reinforcements_wait_and_its_words_are_told():
    table = cue(goal(stage(), "Party", "Bo is down"), "round 5", someone("Wolf", "Foes", "K9"))
    fell(cue(table, "Bo is down"), "Bo")
    assert (table.encounter.winner, told(table), len(table.encounter.combatants)) == ("Party", ["Bo is down"], 2)


def test_a_goal_met_in_closing_in_spares_the_blow():
    assert goal(stage(bo="F2"), "Party", "Ada reaches E1:E3").attack().encounter.winner == "Party"


def test_a_dropped_goal_ends_nothing():
    assert goal(stage(), "Party", "round 2").do(DropCue(number=1)).passes(2).encounter.phase == "running"
