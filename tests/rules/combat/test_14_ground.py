"""Terrain, row by row."""

import pytest

from rules.model.commands import Redraw
from tests.support.scenes import FLESH, INJURY, TORSO, house_pack, reserve, rule, weapon
from tests.support.staging import at, someone, stage, where

BOW = {"weapon": weapon(mode="ranged", range=10)}
PASS, FAIL = 1, 100
SINGED = (TORSO, 50, 50)  # location, damage and part: 50 is not under fire's DP
SCRATCHED = (TORSO, FLESH, 50)


def outcome(table, roll, *wound):
    return table.attack(roll, *(wound or [TORSO])).one("attack_rolled").outcome


def test_a_wall_stops_feet_and_shots_but_a_pit_only_feet():
    walled, gap = (stage(bo="F2", sheet=BOW, terrain={kind: "D1:D20"}) for kind in ("wall", "pit"))
    assert "wall" in walled.refused("Ada", "attack", "Bo").reason
    assert "pit" in gap.refused("Ada", "move", to=at("D2")).reason
    assert gap.refused("Ada", "move", to=at("E2")).kind == "out_of_reach"
    assert outcome(gap, 49, *SCRATCHED) == "hit"


def test_whoever_is_pushed_at_a_pit_stays_put_under_their_agl_or_is_out_as_if_fled():
    held, lost = (stage(reserve(), bo="C2", terrain={"pit": "D2"}) for _ in range(2))
    assert held.play("Ada", "push", "Bo", dice=(PASS, 49)).facts("Bo", "status", "at") == ("standing", [2, 1])
    assert lost.play("Ada", "push", "Bo", dice=(PASS, 50)).facts("Bo", "status") == "fled"


@pytest.mark.parametrize("kind", ["rough", "water"])
def test_hard_going_costs_2_a_square(kind):
    table = stage(terrain={kind: "C1:D20"})
    assert table.refused("Ada", "move", to=at("F2")).kind == "out_of_reach"  # 2 + 2 + 1 + 1 is over her 5
    assert where(table.play("Ada", "move", to=at("E2")), "Ada") == "E2"


def test_speed_1_always_allows_one_step_and_no_more():
    table = stage(sheet={"speed": 1}, terrain={"water": "C1:H20"})
    table.refused("Ada", "move", to=at("D2"))
    assert where(table.play("Ada", "move", to=at("C2")), "Ada") == "C2"
    assert table.play("Ada", "move", "Bo")["Ada"].at[0] == 3


@pytest.mark.parametrize(
    ("terrain", "target"),
    [
        ({"water": "B2"}, 40),
        ({"water": "C2"}, 60),
        ({"water": "B2:C2"}, 50),
        ({"dark": "B2"}, 30),
        ({"dark": "C2"}, 30),
        ({"dark": "B2:C2"}, 30),
        ({"cover": "C2"}, 50),
        ({"rough": "B2:C2"}, 50),
    ],
)
def test_the_ground_under_either_changes_a_blow(terrain, target):
    assert outcome(stage(bo="C2", terrain=terrain), target - 1, *SCRATCHED) == "hit"
    assert outcome(stage(bo="C2", terrain=terrain), target) == "miss"


def test_cover_is_15_guard_against_shots_and_dark_between_is_nothing():
    def shot(*dice):
        return outcome(stage(bo="F2", sheet=BOW, terrain={"cover": "F2", "dark": "D2"}), *dice)

    assert [shot(34, *SCRATCHED), shot(35), shot(49), shot(50)] == ["hit", "parried", "parried", "miss"]


def test_fire_burns_on_entering_and_on_starting_a_turn_in_it():
    table = stage(terrain={"fire": "C2"}).play("Ada", "move", to=at("C2"), dice=SINGED)
    assert table.facts("Ada", "flesh_wounds", "injuries") == ({"torso": 1}, {})
    assert table.passes(2, dice=(TORSO, 49, 50)).facts("Ada", "injuries") == {"torso": 1}


def test_paths_go_round_fire_and_cross_it_only_when_there_is_no_other_way():
    assert not stage(terrain={"fire": "C1:C3"}).play("Ada", "move", to=at("D2"))["Ada"].wounds
    table = stage(terrain={"fire": "C1:D20"}).play("Ada", "move", to=at("E2"), dice=SINGED * 2)
    assert (where(table, "Ada"), table.facts("Ada", "flesh_wounds")) == ("E2", {"torso": 2})


def test_moving_toward_someone_stops_short_of_fire():
    table = stage(bo="J2", terrain={"fire": "E1:E20"}).play("Ada", "move", "Bo")
    assert table["Ada"].at[0] == 3


def test_a_push_into_fire_burns():
    table = stage(someone("Cy", "Party", "A9"), bo="C2", terrain={"fire": "D2"})
    table.play("Ada", "push", "Bo", dice=(PASS, *SINGED, *SINGED))  # and again as his turn starts
    assert table.facts("Bo", "flesh_wounds") == {"torso": 2}


def test_a_square_has_one_kind():
    table = stage(terrain={"wall": "D1:D3"}).do(Redraw(terrain={"water": "D2:E2"})).do(Redraw(clear="E2"))
    assert {square: kind.name for square, kind in table.scene.ground.items()} == {
        at("D1"): "Wall",
        at("D2"): "Water",
        at("D3"): "Wall",
    }


def test_a_smoke_pot_darkens_bare_ground():
    table = stage(bo="F2", sheet={"kit": ["smoke_pot"]}, terrain={"water": "G1:G3"}).play("Ada", "smoke_pot", "Bo")
    assert set(table.scene.laid["dark"]) == {(x, y) for x in (4, 5) for y in (0, 1, 2)}


def test_a_new_kind_of_terrain_needs_only_data():
    thorns = {"cost": 3, "hazard": {"dp": 60, "damage": 0}}
    sow = {
        "tags": ["innate", "quick"],
        "rules": [rule("on_play", {"do": "lay_terrain", "terrain": "thorns", "radius": 1, "who": "owner"})],
    }
    table = stage(pack=house_pack(terrain={"thorns": thorns}, cards={"sow": sow})).play("Ada", "sow")
    table.refused("Ada", "move", to=at("F2"))
    assert table.play("Ada", "move", to=at("E2"), dice=(TORSO, INJURY, 50)).facts("Ada", "injuries") == {"torso": 1}
