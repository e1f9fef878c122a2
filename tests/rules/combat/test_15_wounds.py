"""Pain and trauma apart, edge and weight, adrenaline that burns, a breath, and what a creature lacks."""

import pytest

from rules.model.commands import SetCondition, SetResource
from rules.util.refusal import Refusal
from tests.support.scenes import (
    FLESH,
    HEAD,
    HIT,
    INJURY,
    LEFT_ARM,
    LEFT_LEG,
    MISS,
    TORSO,
    duel,
    fighter,
    house_pack,
    reserve,
    rule,
    weapon,
)

FOREARM, SHIN, CHEST = 60, 70, 1  # part rolls
CUT = ("torso", "chest", "inhibited", "deep_wound")  # bleeds 3
DEAD = {"lacks": ["pain", "blood", "adrenaline_surge"]}


def armed(bo=None, **changes):
    return duel({"weapon": weapon(**changes)}, bo, reserve())


@pytest.mark.parametrize(
    ("aims", "pain", "trauma"),
    [
        ("head.skull head.left_eye head.right_ear head.neck", (0.8, 1.5), 1.8),
        ("left_arm.hand left_arm.thumb left_arm.fingers left_arm.elbow left_leg.knee left_leg.foot", (2.5, 2.5), 0.6),
        ("torso.chest torso.abdomen left_arm.upper_arm left_arm.forearm left_leg.thigh left_leg.shin", (1.5, 1.5), 1),
    ],
)
def test_a_part_has_a_multiplier_for_pain_and_another_for_trauma(aims, pain, trauma):
    for aim in aims.split():
        wound = duel().attack(HIT, INJURY, aim=aim).one("wound_taken")  # 1 pain and 0.5 trauma, before its part
        assert pain[0] <= wound.pain <= pain[1] and wound.trauma == trauma / 2, aim


@pytest.mark.parametrize("edge", [{"style": "blade"}, {"style": "arrow"}, {"mode": "thrust"}])
@pytest.mark.parametrize(("damage", "bleeding"), [(0, 0), (1, 1), (4, 2), (8, 3)])
def test_an_edge_or_a_point_makes_a_limb_bleed_by_its_grade(edge, damage, bleeding):
    for place, part in (LEFT_ARM, FOREARM), (LEFT_LEG, SHIN):
        table = armed(damage=damage, **edge).attack(HIT, place, INJURY, part)
        assert table.passes().facts("Bo", "bleeding", "blood") == (bleeding, 50 - bleeding)


@pytest.mark.parametrize(("place", "part", "bleeding"), [(TORSO, CHEST, 3), (HEAD, 1, 0), (LEFT_ARM, 1, 4 + 2)])
def test_an_edge_adds_nothing_to_the_torso_or_head_but_does_to_a_limbs_artery(place, part, bleeding):
    table = armed(damage=2 if place == HEAD else 4, style="blade").attack(HIT, place, INJURY, part)
    assert table.facts("Bo", "bleeding") == bleeding


@pytest.mark.parametrize("style", [None, "fire", "of_our_own"])
def test_any_other_style_adds_nothing(style):
    table = armed(damage=4, style=style).attack(HIT, LEFT_ARM, INJURY, FOREARM)
    assert table.facts("Bo", "bleeding", "trauma") == (0, 0.5)


@pytest.mark.parametrize(
    ("rolls", "pain", "trauma"),
    [((FLESH, FOREARM), 0.45, 0.26), ((INJURY, FOREARM), 1.5, 0.65), ((INJURY, 1), 1.5, 2.15)],
)
def test_a_blunt_weapon_gives_more_trauma_but_no_more_from_an_artery(rolls, pain, trauma):
    assert armed(damage=4, style="blunt").attack(HIT, LEFT_ARM, *rolls).facts("Bo", "pain", "trauma") == (pain, trauma)


def test_a_cut_that_subdues_does_not_bleed():
    table = armed(damage=4, style="blade").attack(HIT, LEFT_ARM, INJURY, FOREARM, subdue=True)
    assert table.facts("Bo", "wound_effects", "bleeding") == (["wounded_arm"], 0)


def test_a_bandage_stops_a_cut_and_ends_the_turn():
    table = armed({"kit": ["bandage"]}, damage=4, style="blade").attack(HIT, LEFT_ARM, INJURY, FOREARM)
    assert (table.play("Bo", "bandage").facts("Bo", "blood", "bleeding"), table.up) == ((50, 0), ["Cy"])


TURNS = {
    "attack": lambda table: table.play("Bo", "attack", "Ada", [MISS, TORSO]),
    "cast": lambda table: table.play("Bo", "hum", dice=[MISS]),
    "sprint": lambda table: table.play("Bo", "sprint", to=(6, 10 - table["Bo"].at[1] + 1)),
    "defend": lambda table: table.play("Bo", "defend"),
    "walk": lambda table: table.play("Bo", "move", to=(6, 10 - table["Bo"].at[1] + 1)).passes(),
}


@pytest.mark.parametrize(
    "turns",
    [
        "attack attack",
        "cast cast",
        "sprint sprint",
        "defend walk defend walk",
        "attack defend defend",
        "walk walk cast",
    ],
)
def test_the_pain_comes_after_two_turns_of_effort_or_four_of_holding_back(turns):
    pack = house_pack(spells={"hum": {"rules": [rule("on_play", {"do": "draw"})]}})
    table = duel(None, {"caster": "arcane", "spells": ["hum"]}, pack=pack).given("Bo", pain=3)
    table.attack(HIT, TORSO, INJURY, CHEST)
    for turn in turns.split():
        assert table.facts("Bo", "conditions") == ["adrenaline_surge"]
        TURNS[turn](table).passes()
    assert table.facts("Bo", "conditions", "hand") == (["adrenaline_crash", "distracted"], ["wince"])


def test_defend_holds_the_blood_for_that_turn_alone():
    table = duel().given("Ada", CUT).play("Ada", "defend")
    assert (table.facts("Ada", "blood", "bleeding"), table.one("bleeding_held").amount) == ((50, 3), 3)
    assert table.passes(2).facts("Ada", "blood") == 47


def test_a_breath_taken_unhurt_is_not_saved_for_later():
    table = duel().play("Ada", "defend").given("Ada", CUT)
    assert table.passes(2).facts("Ada", "blood") == 47


def test_defend_takes_one_dud_out_of_the_game_and_no_technique():
    table = duel().given("Ada", hand=["stagger", "wince", "feint"]).play("Ada", "defend")
    ada = table["Ada"]
    assert sorted(ada.hand + ada.draw + ada.discards) == ["feint", "stagger"]


def test_defend_is_no_way_round_a_forced_dud():
    assert "Retch" in duel().given("Ada", hand=["retch", "wince"]).refused("Ada", "defend").reason


def test_defending_a_friend_is_a_breath_too():
    table = duel(None, None, fighter("Di", "Party", (5, 6))).given("Ada", CUT, hand=["wince"])
    assert table.play("Ada", "defend_ally", "Di").facts("Ada", "blood", "hand") == (50, [])


def test_the_walking_dead_take_only_trauma():
    table = armed(DEAD, damage=8, style="blade", speed=2).attack(HIT, LEFT_LEG, INJURY, 1, INJURY, SHIN).passes()
    assert table.facts("Bo", "pain", "blood", "bleeding", "trauma", "conditions") == (0, 50, 0, 3, ["dazed"])


@pytest.mark.parametrize(
    ("lack", "pain", "bleeding", "conditions"),
    [
        ("pain", 0, 5, ["adrenaline_surge"]),
        ("blood", 3.75, 0, ["adrenaline_surge"]),
        ("adrenaline_surge", 3.75, 5, ["distracted"]),
    ],
)
def test_a_creature_can_lack_any_one_of_the_three(lack, pain, bleeding, conditions):
    table = armed({"lacks": [lack]}, damage=8).attack(HIT, TORSO, INJURY, CHEST)
    assert table.facts("Bo", "pain", "bleeding", "conditions") == (pain, bleeding, conditions)


def test_whoever_lacks_a_rung_of_a_ladder_stays_on_the_one_below():
    assert duel(None, {"lacks": ["agonized"]}).given("Bo", pain=9).facts("Bo", "conditions") == ["suffering"]


def test_whoever_lacks_morale_cannot_be_talked_down():
    assert "lose heart" in duel(None, {"npc": True, "lacks": ["morale"]}).refused("Ada", "parley", "Bo").reason


@pytest.mark.parametrize(
    "edit", [SetResource(who=1, resource="pain", value=5), SetCondition(who=1, condition="adrenaline_surge")]
)
def test_a_gm_is_told_what_a_creature_lacks(edit):
    with pytest.raises(Refusal, match=r"has no pain|never has"):
        duel(None, DEAD).do(edit)
