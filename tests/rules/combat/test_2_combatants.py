"""Resources, the body, and what it can wield."""

import pytest

from rules.content.core import core_pack
from tests.support.scenes import (
    CRITICAL,
    FLESH,
    HEAD,
    HIT,
    MISS,
    TORSO,
    Table,
    duel,
    fighter,
    release_2_rules,
    reserve,
    weapon,
)

RIGHT_RUINED, LEFT_RUINED = ("right_arm", "forearm", "broken"), ("left_arm", "forearm", "broken")
LOCATIONS = {"head": 10, "right_arm": 20, "left_arm": 30, "torso": 70, "right_leg": 85, "left_leg": 100}
ARM = {"upper_arm": (35, 1), "elbow": (50, 1.5), "forearm": (75, 1), "hand": (90, 1.5), "thumb": (94, 2)}
LEG = {"thigh": (45, 1), "knee": (60, 1.5), "shin": (85, 1), "foot": (100, 1.5)}
EYES_AND_EARS = {"right_eye": (63, 3), "left_eye": (71, 3), "right_ear": (78, 2), "left_ear": (85, 2)}
PARTS = {  # each part's highest roll, and its sensitivity
    "head": {"skull": (55, 2), **EYES_AND_EARS, "neck": (100, 2.5)},
    "right_arm": {**ARM, "fingers": (100, 2)},
    "left_arm": {**ARM, "fingers": (100, 2)},
    "torso": {"chest": (60, 1), "abdomen": (100, 1.2)},
    "right_leg": LEG,
    "left_leg": LEG,
}


def test_everyone_starts_whole():
    table = duel(None, {"npc": True})
    assert table.facts("Bo", "status", "blood", "pain", "trauma", "morale", "speed") == ("standing", 50, 0, 0, 10, 5)


@pytest.mark.parametrize("location", LOCATIONS)
def test_the_body_table_at_both_ends_of_each_row(location):
    lowest = 1 + max([top for top in LOCATIONS.values() if top < LOCATIONS[location]], default=0)
    low = 1
    for part, (high, sensitivity) in PARTS[location].items():
        for place, roll in ((lowest, low), (LOCATIONS[location], high)):
            wound = duel(pack=release_2_rules()).attack(HIT, place, FLESH, roll).one("wound_taken")
            assert (wound.location, wound.part, wound.pain) == (location, part, pytest.approx(0.3 * sensitivity))
        low = high + 1


@pytest.mark.parametrize(
    ("wounds", "sense", "level"),
    [
        ([("head", "left_eye", "minor")], "vision", (1 + 0.85) / 2),
        ([("head", "skull", "inhibited"), ("head", "left_eye", "disabled")], "vision", (0.6 + 0.6 * 0.3) / 2),
        ([("head", "left_ear", "disabled"), ("head", "left_ear", "minor")], "hearing", (1 + 0.3) / 2),
        ([("head", "neck", "disabled")], "vision", 1),
        ([("left_leg", "thigh", "inhibited"), ("left_leg", "shin", "minor")], "mobility", (1 + 0.6 * 0.85) / 2),
        ([("left_leg", "knee", "broken")], "mobility", 0.5),
    ],
)
def test_a_sense_is_the_mean_integrity_of_its_organs(wounds, sense, level):
    table = duel().given("Bo", *wounds)
    assert table.scene.body(table["Bo"]).senses[sense] == pytest.approx(level)


@pytest.mark.parametrize(
    ("wounds", "grasp"),
    [
        ([("elbow", "inhibited"), ("hand", "minor")], 0.6 * 0.85),
        ([("thumb", "inhibited")], 1),
        ([("thumb", "disabled")], 0.5),
        ([("thumb", "disabled"), ("fingers", "disabled")], 0),
    ],
)
def test_grasp(wounds, grasp):
    table = duel().given("Ada", *[("right_arm", *wound) for wound in wounds])
    assert table.scene.body(table["Ada"]).grasp == pytest.approx(grasp)


@pytest.mark.parametrize(
    ("dominant", "wound", "needed"),
    [("left", LEFT_RUINED, 30), ("left", RIGHT_RUINED, 50), ("right", RIGHT_RUINED, 30), ("right", LEFT_RUINED, 50)],
)
def test_it_is_the_weapon_arm_that_matters(dominant, wound, needed):
    assert duel({"dominant": dominant}).given("Ada", wound).attack(MISS, TORSO).one("attack_rolled").needed == needed


@pytest.mark.parametrize("wound", [LEFT_RUINED, ("left_arm", "forearm", "disabled", "disabled_arm")])
def test_whoever_cannot_wield_a_two_hander_fights_unarmed(wound):
    table = duel({"weapon": weapon(hands=2, guard=40)}).given("Ada", wound).attack(HIT, TORSO, 99, 1, 99, 1)
    assert [(roll.dp, roll.damage) for roll in table.all("damage_rolled")] == [(30, 1), (30, 1)]
    assert table.play("Bo", "attack", "Ada", [MISS, TORSO]).one("attack_rolled").guard == 0


def test_two_critical_arms_cannot_attack():
    assert "no working arm" in duel().given("Ada", LEFT_RUINED, RIGHT_RUINED).refused("Ada", "attack", "Bo").reason


def test_a_wolf_is_hit_on_its_own_body():
    table = duel(None, {"body": "quadruped", "weapon": "fangs"})
    assert "right foreleg" in table.refused("Ada", "attack", "Bo", aim="right_arm").reason
    wound = table.attack(HIT, 20, FLESH, 100).one("wound_taken")
    assert (wound.location, wound.part) == ("right_foreleg", "paw")
    assert table.scene.body(table["Bo"]).senses["mobility"] == pytest.approx((3 + 0.85) / 4)


def test_a_lame_wolf_still_bites():
    table = duel({"body": "quadruped", "weapon": "fangs"}).given("Ada", ("left_foreleg", "paw", "broken"))
    assert table.attack(MISS, TORSO).one("attack_rolled").needed == 50
    assert table.facts("Ada", "speed") == 1


def test_the_downed_hold_no_cards_take_no_actions_and_can_be_attacked():
    table = duel(None, {"deck": ["brace"] * 4}, reserve()).attack(HIT, TORSO, CRITICAL, 1)
    assert table.facts("Bo", "status", "hand") == ("down", [])
    assert table["Bo"].applied == ()
    assert table.refused("Bo", "pass").kind == "not_now"
    assert table.passes().attack(HIT, TORSO, FLESH, 1).facts("Bo", "flesh_wounds") == {"torso": 1}


def test_no_tactic_picks_the_downed():
    table = Table(
        fighter("Wolf", "Foes", (5, 5), npc=True),
        fighter("Bo", "Party", (6, 5)),
        fighter("Cy", "Party", (3, 5)),
        dice=[HIT, HEAD, CRITICAL, 1],
    )
    assert table["Bo"].status == "down"
    assert table.passes(dice=[MISS, TORSO]).one("attack_rolled").other == table["Cy"].id


@pytest.mark.parametrize(
    "name", [*core_pack().characters, *(key for key, each in core_pack().creatures.items() if "thing" not in each.body)]
)
def test_every_ready_made_sheet_can_fight(name):
    sheet = (core_pack().characters | core_pack().creatures)[name]
    attacks = core_pack().weapon(sheet.weapon).attacks
    table = duel(sheet.model_dump(exclude={"name"})).attack(*[MISS, TORSO] * attacks)
    assert [blow.outcome for blow in table.all("attack_rolled")] == ["miss"] * attacks
