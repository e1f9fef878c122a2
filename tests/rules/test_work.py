"""A step counts its work, and stops when it has done too much."""

import pytest

from benchmarks.log_replay import replay
from rules import resolver
from rules.ai import tactics
from rules.combat import fight
from rules.content.core import core_pack
from rules.content.moments import Reaches, Subject
from rules.model.commands import Begin, Narrate, Redraw, Resume, SetCue, Start
from rules.resolver import resolve, start
from rules.util import work
from rules.util.dice import Dice
from rules.util.grid import Grid
from rules.util.refusal import Refusal
from tests.support.scenes import fighter, house_pack, rule

PACK = core_pack()
START = Start(title="Brawl", gm=1, seed=7)


def armies(size, **sheet):
    """Two lines of NPCs, in columns C and H."""
    return [
        fighter(f"{side} {row}", side, (column, row), npc=True, **sheet)
        for side, column in (("Reds", 2), ("Blues", 7))
        for row in range(size)
    ]


def set_up(commands, pack=PACK):
    encounter, _ = start(START)
    for command in commands:
        encounter, _ = resolve(pack, encounter, command)
    return encounter


def work_of(encounter, command):
    with work.metered(work.Meter()) as meter:
        resolve(PACK, encounter, command)
    return meter.spent


def play_through(encounter):
    """With one stream of dice, however many steps it takes."""
    dice = Dice(1)
    dice.next_seed = lambda: 0
    encounter, events = resolve(PACK, encounter, Begin(), dice)
    while encounter.paused == "long":
        encounter, more = resolve(PACK, encounter, Resume(), dice)
        events += more
    return events


def test_a_long_step_pauses_and_goes_on_with_nothing_lost(monkeypatch):
    encounter = set_up(armies(2))
    whole = play_through(encounter)
    monkeypatch.setattr(fight, "STEP_WORK", 200)
    broken = play_through(encounter)
    assert sum(event.kind == "paused" and event.reason == "long" for event in broken) > 1
    kept = [event for event in broken if event.kind not in ("paused", "resumed")]
    unbroken = [event for event in whole if event.kind not in ("paused", "resumed")]
    assert any(event.kind == "attack_rolled" for event in unbroken)
    assert kept[: len(unbroken)] == unbroken  # a resume also puts off the pause for idling


def test_a_log_with_long_steps_replays_to_the_same_state(monkeypatch):
    monkeypatch.setattr(fight, "STEP_WORK", 200)
    log = [*armies(2), Begin(), Resume(), Resume()]
    played = set_up(log)
    assert played.paused == "long"
    assert replay(PACK, [START, *log]) == played


def test_the_count_does_not_depend_on_what_was_worked_out_before():
    encounter = set_up([Redraw(terrain={"wall": "E1:E2"}), *armies(3, weapon={"dp": 53, "damage": 2})])
    assert work_of(encounter, Begin()) == work_of(encounter, Begin())


def test_a_card_too_deep_to_weigh_leaves_tactics_to_habit(monkeypatch):
    monkeypatch.setattr(tactics, "CHOICE_WORK", 2000)
    effect = {"do": "add_guard", "amount": 1}
    for _ in range(5):
        effect = {"do": "check", "stat": "mnd", "who": "allies", "passed": [effect]}
    pack = house_pack(cards={"chorus": {"tags": ["innate"], "rules": [rule("on_play", effect)]}})
    encounter = set_up(armies(8), pack)
    with work.limit(20_000):  # less than weighing it twice would take
        encounter, events = resolve(pack, encounter, Begin())
    assert encounter.paused != "long"
    played = {event.card for event in events if event.kind == "card_played"}
    assert "attack" in played and "chorus" not in played


def test_work_past_the_hard_limit_is_refused_and_changes_nothing(monkeypatch):
    encounter = set_up(armies(2))
    before = encounter.copy()
    monkeypatch.setattr(resolver, "STEP_WORK", 100)
    monkeypatch.setattr(resolver, "TURN_WORK", 100)
    with pytest.raises(Refusal, match="more than I can work out in one step"):
        resolve(PACK, encounter, Begin())
    assert encounter == before


def test_foes_behind_an_unbroken_wall_cost_little_work():
    encounter = set_up([Redraw(terrain={"wall": "E1:E10"}), *armies(10)])
    with work.metered(work.Meter()) as meter:
        _, events = resolve(PACK, encounter, Begin())
    turns = sum(event.kind == "turn_began" for event in events)
    assert turns >= 20 and meter.spent < 100 * turns


def test_watching_for_cues_is_counted():
    never = SetCue(when=Reaches(subject=Subject(name="Reds", is_side=True), squares="N10"), command=Narrate(text="Hm."))
    assert work_of(set_up([*armies(2), never]), Begin()) > work_of(set_up(armies(2)), Begin())


def test_lines_of_sight_stop_at_the_deadline_and_leave_no_half_answer():
    grid, whole = (Grid(9, 9, [(4, 4)], [(4, 4)], {}, ()) for _ in range(2))
    with pytest.raises(work.Interrupted), work.metered(work.Meter(deadline=0, next_check=1000)):
        grid.within_reach_of((0, 0), 8)
    assert grid.within_reach_of((0, 0), 8) == whole.within_reach_of((0, 0), 8) != grid.floor
