"""The odds, against sums done by hand and against the resolver itself."""

from math import sqrt

import pytest

from rules.model.commands import Play
from rules.model.marks import Wound
from rules.odds.attacks import Matchup
from rules.resolver import resolve
from rules.util.dice import Dice
from tests.support.scenes import duel, house_pack, reserve, rule, weapon

TRIALS = 1000
BOLT = {"target": "enemy", "rules": [rule("on_play", {"do": "damage", "dp": 56, "damage": 4, "speed": 3})]}
BASH = {"do": "check", "stat": "str", "passed": [{"do": "damage", "dp": 60, "damage": 2}]}
CARDS = {
    "bash": {"target": "enemy", "rules": [rule("on_play", BASH)]},
    "low_cut": {"target": "enemy", "rules": [rule("on_play", {"do": "attack", "aim": "leg", "bonus_damage": 3})]},
}
LIGHT_ARMOUR = {"torso": {"value": 2, "modifier": -5}, "arm": {"value": 1}, "leg": {"value": 1}, "head": {"value": 1}}
PACK = house_pack(cards=CARDS, spells={"bolt": BOLT}, conditions={"sure": {"hit": 50}})


def odds(table, card="attack", aim=None):
    return Matchup(table.scene, table["Ada"], table["Bo"]).odds(card, aim)


def armed(**changes):
    """Bo's turn does not come next, so that nothing but Ada's play can drop him."""
    ada = {"weapon": weapon(**{"dp": 57, "damage": 4, "speed": 2, **changes}), "stats": {"mws": 85, "mnd": 80}}
    table = duel(
        {**ada, "caster": "arcane", "spells": ["bolt"]},
        {"armour": LIGHT_ARMOUR},
        reserve("Party"),
        pack=PACK,
        order="sides",
    )
    return table.given("Ada", hand=list(CARDS))


def battered(table):
    wounds = [("torso", "chest", "inhibited")] * 2 + [("head", "skull", "minor"), ("right_leg", "shin", "minor")] * 3
    return table.given("Bo", *wounds, ("left_arm", "hand", "missing"), pain=6.5, trauma=7)


def simulated(table, card, aim):
    play, counts = Play(actor=0, card=card, target=1, aim=aim), [0, 0, 0]
    dice, before = Dice(7), len(table["Bo"].wounds)
    for _ in range(TRIALS):
        bo = resolve(table.pack, table.encounter, play, dice)[0].combatants[1]
        taken = bo.wounds[before:]
        for index, happened in enumerate((taken, any(w.severity != "minor" for w in taken), not bo.standing)):
            counts[index] += bool(happened)
    return [count / TRIALS for count in counts]


@pytest.mark.parametrize("wounded", [False, True], ids=["fresh", "battered"])
@pytest.mark.parametrize(
    ("card", "aim", "arms"),
    [
        ("attack", None, {}),
        ("attack", "head", {}),
        ("attack", "right_arm", {"dp": 75, "speed": 4, "attacks": 2}),
        ("attack", None, {"dp": 40, "attacks": 3, "speed": 3}),
        ("low_cut", None, {}),
        ("bash", None, {}),
        ("bolt", None, {}),
    ],
)
def test_the_odds_are_what_the_resolver_rolls(card, aim, arms, wounded):
    table = battered(armed(**arms)) if wounded else armed(**arms)
    for worked_out, rolled in zip(odds(table, card, aim), simulated(table, card, aim), strict=True):
        assert rolled == pytest.approx(worked_out, abs=3.5 * sqrt(worked_out * (1 - worked_out) / TRIALS) + 0.002)


def handless(table):
    table["Bo"].wounds = (Wound("left_arm", "hand", "missing", partial=True),)
    return table.given("Bo", pain=5, trauma=6)


def sure(table):
    """Ada can hit no more often, so it does not matter that a lamed Bo is easier to hit, which the odds leave out."""
    return table.given("Ada", condition="sure")


def numb(table):
    table["Bo"].sheet = table["Bo"].sheet.model_copy(update={"lacks": ["pain", "blood"]})
    return table.given("Bo", trauma=5)


@pytest.mark.parametrize(
    ("aim", "arms", "state"),
    [
        ("right_arm.hand", {"style": "blade"}, handless),
        ("head.neck", {"style": "point"}, numb),
        ("left_leg.knee", {"attacks": 2}, battered),
        ("torso.chest", {"style": "blunt", "speed": 3}, numb),
        ("left_arm", {"style": "blunt"}, handless),
        ("left_arm.fingers", {}, handless),
        ("left_leg.shin", {"dp": 100, "damage": 0, "speed": 1, "attacks": 3}, lambda table: table),
        ("left_leg.shin", {"dp": 100, "damage": 0, "speed": 1, "attacks": 3}, lambda table: sure(numb(table))),
    ],
)
def test_the_odds_follow_parts_styles_stumps_and_lacks(aim, arms, state):
    table = state(armed(**arms))
    for worked_out, rolled in zip(odds(table, aim=aim), simulated(table, "attack", aim), strict=True):
        assert rolled == pytest.approx(worked_out, abs=3.5 * sqrt(worked_out * (1 - worked_out) / TRIALS) + 0.002)


def test_one_roll_at_a_knee():
    # 50 - 30 hits on 1-19. Only a critical, on 1-10, brings the pain that drops him.
    assert odds(duel(), aim="left_leg.knee") == pytest.approx((0.19, 0.19 * 0.59, 0.19 * 0.10))


def test_after_a_part_is_severed_the_next_hit_is_on_its_stump_and_not_the_torso():
    # Every roll is critical, and he feels nothing: only a critical on the torso could drop him.
    table = duel({"weapon": weapon(dp=200, attacks=2)}, {"lacks": ["pain", "trauma"]})
    assert odds(table, aim="left_leg.shin").drop == 0
    assert odds(table, aim="left_leg.thigh").drop > 0


def test_one_roll_at_the_torso():
    # 50 - 20 hits on 1-29; DP 60 injures on 1-59; five degrees, on 1-10, are a critical.
    assert odds(duel(), aim="torso") == pytest.approx((0.29, 0.29 * 0.59, 0.29 * 0.10))


def test_the_fourth_flesh_wound_is_an_injury():
    table = duel().given("Bo", *[("torso", "chest", "minor")] * 3)
    assert odds(table, aim="torso").injure == pytest.approx(0.29)


def test_any_wound_drops_someone_on_the_edge_of_collapse():
    chances = odds(duel().given("Bo", pain=9.4))
    assert chances.drop == pytest.approx(chances.hit)


def test_defend_and_inspiration_count_for_the_first_roll_only():
    table = duel({"weapon": weapon(attacks=2)})
    table["Bo"].braced = 10
    assert odds(table).hit == pytest.approx(1 - 0.61 * 0.51)
    table["Bo"].braced = 0
    assert odds(table.given("Ada", condition="inspiration")).hit == pytest.approx(1 - 0.41 * 0.51)


def test_a_spell_must_be_cast_and_not_dodged():
    assert odds(armed(), "bolt").hit == pytest.approx(0.79 * (1 - 0.29))


def test_the_largest_weapon_still_has_true_odds():
    table = armed(dp=20, attacks=10, speed=10).given("Ada", condition="stun")
    table["Ada"].sheet = table["Ada"].sheet.model_copy(update={"stats": {"mws": 35}})
    assert list(odds(table)) == pytest.approx(simulated(table, "attack", None), abs=0.05)


def test_guard_lost_between_two_attacks_moves_the_odds_but_little():
    table = armed(attacks=2)
    table["Bo"].sheet = table["Bo"].sheet.model_copy(update={"weapon": "arming_sword", "shield": "round_shield"})
    assert list(odds(table)) == pytest.approx(simulated(table, "attack", None), abs=0.05)


def test_a_card_that_strikes_no_blow_has_no_odds():
    assert odds(duel(), "defend") is None
