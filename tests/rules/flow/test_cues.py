"""Cues: each moment, and what becomes of a cue afterwards."""

import pytest

from benchmarks.log_replay import replay
from rules.content.core import core_pack
from rules.content.definitions import Improvised
from rules.content.moments import Subject, as_typed, finder, parse_moment
from rules.model import commands
from rules.model.commands import (
    DropCue,
    Expire,
    Narrate,
    Pause,
    Redraw,
    Resume,
    SetOrders,
    SetResource,
    SetState,
    SetStatus,
    Undo,
)
from rules.model.order import Order
from rules.resolver import resolve
from rules.session.history import rewind
from rules.util.refusal import Refusal
from tests.support.scenes import MISS, TORSO, Table, reserve
from tests.support.staging import at, cue, cue_of, someone, stage, told, where

FOES = Subject(name="Foes", is_side=True)


def wave(name="Wolf", square="K10"):
    return someone(name, "Foes", square)


def fell(table, name, state="knocked_out"):
    return table.do(SetState(who=table[name].id, state=state))


def undo(table, earlier):
    table.encounter, _ = rewind(table.encounter, earlier, Undo(seed=5), 0)
    return table


def test_a_round_cue_comes_once_as_that_round_begins_and_is_set_in_silence():
    table = cue(stage(), "round 2")
    assert table.events == [] and told(table.passes()) == []
    assert told(table.passes()) == ["round 2"]
    kinds = [event.kind for event in table.events]
    assert kinds.index("round_began") < kinds.index("edited") < kinds.index("turn_began")
    assert told(table.passes(2)) == []


@pytest.mark.parametrize("when", ["Ada reaches D1:D20", "Party reaches D2"])
def test_a_place_is_reached_by_ending_a_move_there(when):
    table = cue(stage(), when)
    assert told(table.play("Ada", "move", to=at("F2"))) == []
    assert told(table.play("Ada", "move", to=at("D2"))) == [when]


def test_closing_in_to_attack_ends_a_move_too():
    table = cue(stage(bo="F2"), "Ada reaches E1:E3")
    assert told(table.attack(MISS, TORSO)) == ["Ada reaches E1:E3"]


def test_all_means_all_who_stand():
    table = cue(stage(reserve("Party"), bo="K9"), "all Party reach D1:D9")
    assert told(table.play("Ada", "move", to=at("D2"))) == []
    assert told(fell(table, "Cy")) == ["all Party reach D1:D9"]


@pytest.mark.parametrize(("state", "down"), [("dying", True), ("dead", True), ("surrendered", True), ("fled", False)])
def test_one_who_flees_has_got_away(state, down):
    assert told(fell(cue(stage(reserve(), bo="K9"), "Bo is down"), "Bo", state)) == ["Bo is down"] * down


def test_one_who_falls_into_a_pit_is_down():
    table = cue(stage(reserve(), bo="C2", terrain={"pit": "D2"}), "Bo is down")
    assert told(table.play("Ada", "push", "Bo", dice=(1, 100))) == ["Bo is down"]


def test_a_side_is_down_when_all_are_down_or_gone():
    table = cue(stage(reserve(), bo="K9"), "Foes are down")
    assert told(fell(table, "Bo")) == [] and told(fell(table, "Cy", "fled")) == ["Foes are down"]


@pytest.mark.parametrize(
    ("when", "resource", "short", "enough"), [("Bo pain 50", "pain", 4.9, 5), ("Bo blood 10", "blood", 46, 45)]
)
def test_a_share_of_a_resource_is_used_up(when, resource, short, enough):
    table = cue(stage(), when)
    assert told(table.do(SetResource(who=1, resource=resource, value=short))) == []
    assert told(table.do(SetResource(who=1, resource=resource, value=enough))) == [when]


@pytest.mark.parametrize("when", ["round 1", "Ada reaches A1:C3", "all Foes reach T20"])
def test_one_that_is_due_already_is_refused(when):
    with pytest.raises(Refusal, match="already"):
        cue(stage(), when)


def test_one_that_cannot_happen_is_dropped_and_the_players_step_stands():
    table = cue(stage(reserve(), bo="K9"), "Ada reaches D2", SetStatus(subject=Subject(name="Bo"), status="blinded"))
    fell(table, "Bo", "dead").play("Ada", "move", to=at("D2"))
    assert where(table, "Ada") == "D2" and table.one("cue_failed") and "Bo" in table.encounter.cues[0].failure
    assert not table.play("Ada", "move", to=at("E2")).all("cue_failed")


def test_cues_set_each_other_off_once_each():
    table = cue(stage(), "round 2", wave())
    cue(cue(table, "Wolf reaches K10", Redraw(terrain={"wall": "K10"})), "Wolf reaches K9 K11 J10 L10")
    assert told(table.passes(2)) == ["Wolf reaches K9 K11 J10 L10"]


def test_an_arrival_steps_aside_for_whoever_has_taken_its_square():
    table = cue(stage(), "Ada reaches D2", wave(square="D2")).play("Ada", "move", to=at("D2"))
    assert table["Wolf"].at != table["Ada"].at


def test_an_undo_rearms_a_cue_and_keeps_those_set_or_dropped_since():
    table = cue(cue(stage(), "Ada reaches D2"), "Ada reaches D1:D3")
    before = table.encounter
    table.play("Ada", "move", to=at("D2")).do(DropCue(number=2))
    undo(cue(table, "round 2"), before)
    assert told(table.play("Ada", "move", to=at("D2"))) == ["Ada reaches D2"]
    assert told(table.passes(2)) == ["round 2"]


def test_a_hold_stops_queued_orders_half_way_and_they_go_on_afterwards():
    table = cue(stage(bo="H2"), "Bo reaches E2", Pause())
    table.do(SetOrders(actor=1, queued=[Order(card="move", to=at("E2")), Order(card="defend")])).passes()
    assert (table.encounter.paused, where(table, "Bo"), table["Bo"].braced) == ("cue", "E2", 0)
    assert table.do(Resume()).up == ["Ada"] and table["Bo"].braced


def test_a_hold_at_a_deadline_leaves_the_others_their_turns():
    table = cue(stage(someone("Cy", "Party", "B9"), order="sides"), "Ada reaches D2", Pause())
    table.do(SetOrders(actor=0, standing=[Order(card="move", to=at("D2"))])).do(Expire())
    assert table.encounter.paused == "cue" and "Cy" in table.do(Resume()).up


def test_a_side_with_reinforcements_is_not_beaten_and_the_next_come_at_once():
    table = cue(cue(stage(), "round 9", wave("Late")), "round 5", wave())
    fell(table, "Bo")
    assert [who.name for who in table.encounter.combatants] == ["Ada", "Bo", "Wolf"]
    assert (table.encounter.phase, table.encounter.round) == ("running", 1)
    assert fell(fell(table, "Wolf"), "Late").encounter.winner == "Party"


def test_waiting_reinforcements_are_a_side_to_begin_with_and_a_log_replays():
    log = [commands.Start(title="Ford", gm=1, seed=3), someone("Ada", "Party", "B2")]
    table = Table.__new__(Table)
    table.pack, table.encounter = core_pack(), replay(core_pack(), log)
    log += [cue_of(table, "round 3", wave()), commands.Begin(roll_initiative=False)]
    log += [
        cue_of(table, "Ada reaches D2", Narrate(text="Mud.")),
        move := commands.Play(actor=0, card="move", to=at("D2")),
    ]
    fired, undone = replay(table.pack, log), replay(table.pack, [*log, Undo(seed=4)])
    assert [who.name for who in fired.combatants] == ["Ada", "Wolf"] and fired.round <= 1
    assert [[each.done for each in state.cues] for state in (fired, undone)] == [[True, True], [True, False]]
    assert replay(table.pack, [*log, Undo(seed=4), move]) == resolve(table.pack, undone, move)[0]


def test_an_improvised_status_falls_on_a_whole_side_and_counts():
    table = stage(reserve(), bo="C2").do(SetStatus(subject=FOES, status=Improvised(name="Soaked", dodge=-20)))
    assert [len(table[name].applied) for name in ("Ada", "Bo", "Cy")] == [0, 1, 1]
    assert table.attack(69, TORSO, 60, 50).one("attack_rolled").outcome == "hit"


def test_an_improvised_status_that_waits_is_unknown_until_it_comes_and_then_runs_out():
    table = cue(stage(), "round 2", SetStatus(subject=FOES, status=Improvised(name="Dazzled", hit=-5), ticks=2))
    assert not table.encounter.improvised
    assert table.passes(2)["Bo"].applied and not table.passes(2)["Bo"].applied


def test_an_improvised_status_cannot_take_the_name_of_one_in_the_rules():
    with pytest.raises(Refusal, match="in the rules already"):
        stage().do(SetStatus(subject=FOES, status=Improvised(name="blinded", hit=5)))


def read(typed):
    named = finder(["Ada", "Mad Abbot", "Bandit 1", "Bandit 10", "Ka'ra", "All Seeing Eye"], ["Party", "Foes"])
    return as_typed(parse_moment(typed, named, core_pack().resources))


@pytest.mark.parametrize(
    ("meant", "typings"),
    [
        (
            "round 3",
            [
                "Round 3",
                " round  3. ",
                "r3",
                "round3",
                "at round 3",
                "“round 3”",
                "at the start of round 3",
                "when round 3 begins",
                "3rd round",
                "round #3",
                "`round 3`",
            ],
        ),
        (
            "Ada reaches H1:H10",
            ["ada reaches h1:h10", "Ada reaches H1 – H10", "when Ada enters H10:H1", "Ada reaches H1 to H10"],
        ),
        (
            "Party reaches H4",
            [
                "the party reaches H4",
                "Party reach h4",
                "any Party reaches H4",
                "anyone of the party reaches H4",
                "Party reaches H 4",
            ],
        ),
        (
            "all Party reach A1:B10",
            ["All of the party reach A1:B10", "all party reaches a1-b10", "the whole party reaches A1:B10"],
        ),
        (
            "Mad Abbot is down",
            ["abbot is down", "the Abbot falls", "Abbot down", "Abbot is down!", "Abbot is defeated"],
        ),
        ("Bandit 1 is down", ["bandit 1 is down", "Bandit 1 down"]),
        ("Ka'ra is down", ["Ka’ra is down"]),
        ("All Seeing Eye is down", ["All Seeing Eye is down"]),
        ("Foes are down", ["foes is down", "all foes are down", "all the foes down", "Foes are all down"]),
        (
            "Mad Abbot pain 50",
            [
                "Abbot pain 50%",
                "Abbot’s pain reaches 50 %",
                "abbot pain at 50",
                "Abbot pain >= 50",
                "Abbot 50% pain",
                "Abbot at 50% pain",
            ],
        ),
        ("Bandit 10 trauma 30", ["Bandit 10 trauma 30"]),
    ],
)
def test_a_moment_is_read_as_people_type_it(meant, typings):
    assert {typed: read(typed) for typed in [meant, *typings]} == dict.fromkeys([meant, *typings], meant)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("soon", '"round 3"'),
        ("", '"round 3"'),
        ("round 0", "from 1"),
        ("Zed is down", "Zed"),
        ("Bandit is down", "Bandit 10"),
        ("Ada reaches the door", "not a square"),
        ("Abbot pain 150", "1 to 100"),
        ("Abbot hp 50", "Abbot pain 50"),
    ],
)
def test_a_mistyped_moment_gets_its_cause_or_examples(typed, cause):
    with pytest.raises(Refusal) as caught:
        read(typed)
    assert cause in caught.value.reason
