"""Tactics, and fire, among walls and doors."""

import json
from itertools import pairwise

import pytest

from rules.combat.fight import Fight
from rules.combat.map import ground
from rules.content.core import core_pack
from rules.content.preset import Preset
from rules.model.commands import Start
from rules.model.events import DoorChanged
from rules.model.scene import Scene
from rules.resolver import open_encounter
from rules.tools.simulation import play_outs, ready_made_party, with_party
from rules.util import walls
from rules.util.dice import Dice
from rules.util.grid import area, parse_square
from tests.support.paths import SHARED

PACK = core_pack()
CELL = {"name": "Cell", "rooms": "A1:D4", "muster": "M9"}


def laid_out(party=1, **preset):
    encounter, _ = open_encounter(PACK, Start(title="Doors", gm=0, seed=0, preset=Preset.model_validate(preset)))
    return with_party(PACK, encounter, ready_made_party(PACK)[:party])


def played(encounter):
    end, events = next(play_outs(PACK, encounter, 1, 1))
    return end, [each for each in events if isinstance(each, DoorChanged)]


def test_a_prisoner_forces_the_door_on_his_way_to_the_goal_and_leaves_the_other():
    locked = [{"at": at, "state": "locked", "difficulty": 20} for at in ("D2-E2", "A4-A5")]
    prisoner = [{"creature": "bandit", "at": "A3"}]
    goals = [{"side": "Foes", "when": "Bandit reaches F1:F2"}]
    end, opened = played(laid_out(**CELL | {"rooms": "A1:D4 L8:N10"}, doors=locked, groups=prisoner, goals=goals))
    assert end.winner == "Foes" and [(each.who, each.door) for each in opened] == [(0, 1)]


@pytest.mark.parametrize(("state", "opener"), [("shut", 1), ("locked", 0)])
def test_a_wolf_breaks_a_lock_but_lifts_no_latch(state, opener):
    door = [{"at": "D2-E2", "state": state, "difficulty": 40}]
    den = {"width": 52, "muster": "AZ9", "groups": [{"creature": "wolf", "at": "B2"}]}
    end, opened = played(laid_out(**CELL | den, doors=door))
    assert end.winner and [each.who for each in opened] == [opener]


@pytest.mark.parametrize("square", ["A1", "D2"])
@pytest.mark.parametrize("state", ["shut", "locked"])
def test_an_escort_gets_through_a_door_even_if_their_charge_stands_at_it(square, state):
    groups = [{"creature": "villager", "role": "bystander", "at": square}, {"creature": "bandit", "at": "M9"}]
    scene = {"rooms": "A1:D4 L8:N10", "muster": "B2", "goals": [{"side": "Party", "when": "Villager reaches H1:H4"}]}
    end, opened = played(laid_out(2, **CELL | scene, doors=[{"at": "D2-E2", "state": state}], groups=groups))
    assert end.winner == "Party" and opened


@pytest.mark.parametrize(("state", "escapes"), [("shut", False), ("open", True)])
def test_wildfire_leaves_a_room_only_by_an_open_door(state, escapes):
    encounter = laid_out(**CELL, doors=[{"at": "D2-E2", "state": state}], terrain={"wildfire": "C2"})
    fight = Fight(PACK, encounter, Dice(0), lambda *_: None)
    for fight.encounter.round in range(1, 10):
        ground.age(fight)
    assert set(fight.ground) >= area("A1:D4") and (set(fight.ground) > area("A1:D4")) == escapes


def test_four_against_four_find_each_other_in_the_tomb():
    if not (path := SHARED / "maps" / "tomb.dd2vtt").exists():
        pytest.skip("The sample maps are not shipped")
    tomb = json.loads(path.read_text())

    def line(*ends):
        return tuple(round((end[axis] - tomb["resolution"]["map_origin"][axis]) * 1e6) for end in ends for axis in "xy")

    encounter = laid_out(4, name="Tomb", width=48, height=27, groups=[{"creature": "bandit", "count": 4}])
    encounter.thin_walls = walls.packed([line(*ends) for each in tomb["line_of_sight"] for ends in pairwise(each)])
    encounter.doors = tuple(walls.Door(n, line(*each["bounds"]), "locked") for n, each in enumerate(tomb["portals"], 1))
    grid = Scene(PACK, encounter).grid_passing("locked")
    inside = sorted(grid.squares(grid.region_of(parse_square("AE10"))))
    for who, square in zip(encounter.combatants, inside[:4] + inside[-4:], strict=True):
        who.at = square
    end, opened = played(encounter)
    assert end.winner and opened
