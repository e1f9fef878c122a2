"""Aiming at a part, Disarmed and Prone, and severed parts."""

import pytest

from rules.combat.aims import aims_on
from rules.content.core import core_pack
from rules.content.sheet import Sheet
from rules.flow.between_fights import carried_out_of, days_until_fit, fitted, rested
from rules.model.body import examine
from rules.model.commands import GiveWound, SetCondition
from rules.model.marks import Carried, Wound
from rules.tools.house_rules import overlay
from tests.support.scenes import (
    CRITICAL,
    FLESH,
    HIT,
    INJURY,
    LEFT_ARM,
    MISS,
    RIGHT_ARM,
    TORSO,
    duel,
    house_pack,
    release_2_rules,
    reserve,
    rule,
    weapon,
)

FAIL = 100
CORE, BO = core_pack(), Sheet(name="Bo", weapon=weapon())


def armed(bo=None, damage=4, **more):
    """Ada's injuries are moderate."""
    return duel({"weapon": weapon(damage=damage, **more)}, bo, reserve())


def wielded(table):
    return table.scene.body(table["Bo"]).weapon.name


def test_aiming_at_a_part_takes_30_and_every_damage_roll_lands_there():
    table = armed(speed=3).attack(19, FLESH, FLESH, FLESH, aim="left_leg.knee")
    assert table.one("attack_rolled").needed == 20
    assert [(wound.location, wound.part) for wound in table["Bo"].wounds] == [("left_leg", "knee")] * 3


def test_a_part_is_under_its_locations_armour():
    table = armed({"armour": {"head": {"value": 1, "modifier": -10}}}).attack(10, aim="head.neck")
    assert table.one("attack_rolled").outcome == "glanced"


@pytest.mark.parametrize(("own", "chosen", "needed"), [("knee", None, 45), ("leg", "left_leg.knee", 35)])
def test_a_card_that_aims_pays_only_for_a_finer_aim_than_its_own(own, chosen, needed):
    cut = {"target": "enemy", "rules": [rule("on_play", {"do": "attack", "aim": own, "hit": -5})]}
    table = duel(pack=house_pack(cards={"cut": cut})).given("Ada", hand=["cut"])
    table.play("Ada", "cut", "Bo", [HIT, FLESH], aim=chosen)
    assert (table.one("attack_rolled").needed, table["Bo"].wounds[0].part) == (needed, "knee")


def test_no_part_can_be_aimed_at_with_a_tremor_or_under_the_rules_of_0_2():
    assert "Tremor" in duel().given("Ada", hand=["tremor"]).refused("Ada", "attack", "Bo", aim="head.neck").reason
    assert duel(pack=release_2_rules()).refused("Ada", "attack", "Bo", aim="head.neck").kind == "unknown"


@pytest.mark.parametrize("part", ["hand", "thumb", "fingers"])
@pytest.mark.parametrize(("roll", "holds"), [(49, "Weapon"), (50, "Fists")])
def test_an_injury_to_the_weapon_hand_disarms_on_a_failed_str_check(part, roll, holds):
    table = armed().attack(HIT, INJURY, roll, aim=f"right_arm.{part}")
    assert (table.one("check_rolled").stat, wielded(table)) == ("str", holds)


@pytest.mark.parametrize(
    ("bo", "damage", "aim"),
    [
        ({}, 3, "right_arm.hand"),
        ({}, 3, "left_leg.knee"),
        ({}, 4, "right_arm.elbow"),
        ({}, 4, "left_arm.hand"),
        ({"dominant": "left"}, 4, "right_arm.hand"),
        ({"weapon": None}, 4, "right_arm.hand"),
        ({"weapon": weapon(style="fist")}, 4, "right_arm.hand"),
        ({"weapon": weapon(hands=0)}, 4, "right_arm.hand"),
        ({"lacks": ["prone"]}, 4, "left_leg.knee"),
    ],
)
def test_there_is_no_check_for_a_graze_another_part_or_nothing_to_drop(bo, damage, aim):
    assert not armed(bo, damage).attack(HIT, INJURY, aim=aim).all("check_rolled")


def test_an_unaimed_blow_disarms_too_and_a_second_asks_no_more():
    assert wielded(armed(speed=2).attack(HIT, RIGHT_ARM, INJURY, 80, FAIL, INJURY, 80)) == "Fists"


@pytest.mark.parametrize(
    ("card", "options", "holds"), [("pick_up", {}, "Weapon"), ("change_weapon", {"weapon": "dagger"}, "Dagger")]
)
def test_the_disarmed_spend_one_action_to_be_armed_again(card, options, holds):
    table = armed({"spare_weapons": ["dagger"]}).attack(HIT, INJURY, FAIL, aim="right_arm.hand")
    table.play("Bo", card, **options)
    assert (wielded(table), table.up, table.scene.actions_left(table["Bo"])) == (holds, ["Bo"], 1)
    assert "disarmed" not in table.facts("Bo", "conditions")


def test_a_dropped_weapon_guards_nothing_and_stays_dropped():
    table = duel(None, {"weapon": weapon(guard=10)}).do(SetCondition(who=1, condition="disarmed"))
    assert table.passes(6).attack(MISS, TORSO).one("attack_rolled").guard == 0
    assert table.play("Bo", "attack", "Ada", [MISS, TORSO]).one("attack_rolled").weapon == "Fists"


@pytest.mark.parametrize("part", ["knee", "foot"])
@pytest.mark.parametrize(("roll", "prone"), [(44, False), (45, True)])  # the injury itself takes 5 off
def test_an_injury_to_a_knee_or_foot_floors_on_a_failed_agl_check(part, roll, prone):
    table = armed().attack(HIT, INJURY, roll, aim=f"left_leg.{part}")
    assert (table.one("check_rolled").stat, "prone" in table.facts("Bo", "conditions")) == ("agl", prone)


def test_the_prone_hit_less_and_are_hit_more():
    table = duel().given("Bo", condition="prone")
    assert table.attack(MISS, TORSO).one("attack_rolled").needed == 70
    assert table.play("Bo", "attack", "Ada", [MISS, TORSO]).one("attack_rolled").needed == 40


def test_the_prone_go_nowhere_until_they_spend_an_action_standing():
    rush = {"target": "enemy", "advance": 1, "rules": [rule("on_play", {"do": "attack"})]}
    table = duel(None, {"at": (8, 5)}, pack=house_pack(cards={"rush": rush}))
    table.given("Ada", condition="prone", hand=["rush"])
    for card, options in ("move", {"to": (6, 5)}), ("sprint", {"to": (6, 5)}), ("flee", {}):
        assert "Stand Up" in table.refused("Ada", card, **options).reason
    for card in "attack", "rush":
        assert "Stand Up" in table.refused("Ada", card, "Bo").reason
    table.play("Ada", "stand_up").play("Ada", "move", to=(6, 5))
    assert (table["Ada"].at, table.up) == ((6, 5), ["Bo"])


def test_nobody_stands_up_or_picks_up_for_nothing():
    assert {duel().refused("Ada", card).kind for card in ("stand_up", "pick_up")} == {"blocked"}


def maimed(part, location="left_arm", **bo):
    """Bo feels no pain, so that he is still standing."""
    return armed({"lacks": ["pain"], **bo}, 0, speed=2).attack(HIT, CRITICAL, FAIL, aim=f"{location}.{part}")


def test_the_part_struck_is_severed_with_what_hangs_from_it_and_the_hit_stops():
    table = maimed("forearm")
    body = table.scene.body(table["Bo"])
    assert {part for _, part in body.lost} == {"forearm", "hand", "thumb", "fingers"}
    assert (body.severed, body.critical, body.bleeding) == (set(), {"left_arm"}, 5)
    aims = aims_on(table.scene, table["Bo"], CORE.cards["attack"].attack)
    left = [aim for aim in aims if aim.startswith("left_arm")]
    assert left == ["left_arm", "left_arm.upper_arm", "left_arm.elbow"]


def test_a_blow_on_a_lost_part_strikes_the_stump():
    table = maimed("forearm").passes(2).attack(HIT, LEFT_ARM, FLESH, 100, FLESH, 1)
    assert [wound.part for wound in table.all("wound_taken")] == ["elbow", "upper_arm"]


def test_the_top_of_a_limb_takes_it_all():
    table = maimed("upper_arm").passes(2).attack(HIT, LEFT_ARM, FLESH, 1, FLESH, 1)
    assert table.facts("Bo", "severed", "flesh_wounds") == (["left_arm"], {"torso": 2})


def after_losing(part, location="right_arm"):
    table = duel(None, {"lacks": ["pain", "trauma"]})
    table.do(GiveWound(who=1, location=location, part=part, severity="missing", grade=0))
    return carried_out_of(CORE, table["Bo"])


def test_the_limb_is_useless_until_all_that_is_left_of_it_heals():
    carried = after_losing("fingers")
    assert days_until_fit(CORE, carried) == 14
    nearly = rested(CORE, rested(CORE, carried, 6), 7)
    assert examine(CORE, BO, nearly.wounds).off_hand and not examine(CORE, BO, nearly.wounds).bleeding
    healed = rested(CORE, nearly, 1)
    body = examine(CORE, BO, healed.wounds)
    assert (body.off_hand, body.injuries, body.effects, body.grasp) == (False, {}, [], 0.5)  # the thumb is left
    assert days_until_fit(CORE, healed) == 0 and rested(CORE, healed, 365) == healed


def test_a_healed_stump_holds_no_weapon_and_does_not_sprint():
    arm, leg = (rested(CORE, each, 14) for each in (after_losing("hand"), after_losing("foot", "left_leg")))
    assert examine(CORE, Sheet(name="Bo", weapon=weapon(hands=2)), arm.wounds).weapon.name == "Fists"
    assert examine(CORE, BO, arm.wounds).off_hand
    assert (examine(CORE, BO, leg.wounds).speed, examine(CORE, BO, leg.wounds).can_sprint) == (2, False)


def test_a_later_injury_on_a_healed_limb_mends_in_a_day():
    healed = rested(CORE, after_losing("fingers"), 14)
    assert rested(CORE, Carried((*healed.wounds, Wound("right_arm", "elbow", "inhibited")), {}), 1) == healed


def test_a_wound_from_before_parts_were_severed_is_still_the_whole_limb():
    old = Carried((Wound("right_arm", "fingers", "missing", bound=True, rested=14),), {})
    assert examine(CORE, BO, rested(CORE, fitted(CORE, BO, old), 30).wounds).severed == {"right_arm"}


def test_no_later_house_rule_opens_a_healed_stump():
    slow = overlay(CORE, b"numbers.critical_rest_days = 60")
    assert not examine(slow, BO, rested(CORE, after_losing("fingers"), 14).wounds).critical


def test_a_lost_part_that_house_rules_make_the_whole_limb_is_the_whole_limb():
    simple = overlay(CORE, b'clear = ["parts.arm"]\nparts.arm.forearm.roll = [1, 100]')
    assert examine(simple, BO, fitted(simple, BO, after_losing("forearm")).wounds).severed == {"right_arm"}
