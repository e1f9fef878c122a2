"""Delayed and repeating moments, and waves that may not come."""

import pytest

from rules.content.moments import MAX_REPEATS, as_typed, finder, parse_moment
from rules.content.preset import PlannedDoor
from rules.flow.saving import saved_encounter
from rules.model.commands import Redraw, Remove, Resume, SetState, Start
from rules.resolver import open_encounter
from rules.tools.simulation import simulate
from tests.support.staging import cue, goal, someone, stage, told

WOLF = someone("Wolf", "Foes", "K9", npc=True)
TYPED = {
    "Bo is wounded": ["bo gets hurt", "when Bo's injured.", "Bo wounded", "Bo takes a wound"],
    "Bo is hit": ["Bo takes damage", "Bo has been hit"],
    "all Foes are hit": ["all of the foes are hit"],
    "Bo is alerted": ["Bo wakes up", "Bo raises the alarm"],
    "Door 2 opens": ["door #2 is opened", "door2 open", "someone opens door 2", "the door 2 is forced open"],
    "1 round after Bo is down": ["a round after bo dies", "the round after Bo falls", "1 turn after Bo is down"],
    "round 6": [
        "in 2 rounds",
        "Survive 2 rounds",
        "at the end of round 5",
        "hold out for two rounds",
        "after two rounds",
        "2 rounds from now",
        "3 rounds after round 3",
        "in the 6th round",
    ],
    "round 5": ["next round", "in a round", "in round 5"],
    "every round": ["Each round", "every turn"],
    "every 2 rounds": ["every other round", "every 2nd round"],
}


@pytest.mark.parametrize("meant", TYPED)
def test_a_moment_is_read_as_people_type_it(meant):
    for typed in (meant, *TYPED[meant]):
        assert as_typed(parse_moment(typed, finder(["Bo"], ["Foes"]), {}, now=4)) == meant, typed


def fell(table, name):
    return table.do(SetState(who=table[name].id, state="dead"))


def test_a_door_starts_a_count_which_saving_forgets_and_which_brings_its_wave_early():
    table = stage().do(Redraw(doors=[PlannedDoor(at="F5-G5")]))
    goal(cue(table, "3 rounds after door 1 opens", WOLF), "Foes", "5 rounds after door 1 opens")
    table.do(Redraw(doors=[PlannedDoor(at="1", state="open")])).do(Redraw(doors=[PlannedDoor(at="1", state="shut")]))
    again, _ = open_encounter(table.pack, Start(title="Again", gm=1, seed=1, preset=saved_encounter(table.scene, "A")))
    assert [(each.when, each.due) for each in again.cues] == [(each.when, None) for each in table.encounter.cues]
    assert [each.due for each in table.encounter.cues] == [4, 6]
    assert fell(table, "Bo")["Wolf"].standing


def test_a_repeating_cue_runs_out_and_a_repeating_wave_lets_the_fight_end():
    table = cue(stage(), "every round")
    assert [len(told(table.passes(2))) for _ in range(MAX_REPEATS + 1)] == [1] * MAX_REPEATS + [0]
    table = fell(fell(cue(stage(), "every 3 rounds", WOLF), "Bo"), "Wolf")
    assert table.encounter.paused == "last_foe" and table.do(Resume(waves="never")).encounter.winner == "Party"


def test_being_removed_is_not_being_down_and_tactics_play_on_with_no_foe():
    table = cue(stage(someone("Cy", "Party", "B3", npc=True)), "Bo is down", WOLF)
    table.do(Remove(who=table["Bo"].id))
    assert table.encounter.paused == "last_foe"
    assert simulate(table.pack, table.encounter, 1, 1).wins == {"Party": 1}
    assert table.do(Resume(waves="wait")).passes(2).encounter.round == 3
    assert sum(simulate(table.pack, table.encounter, 1, 1).rounds.values()) == 1
