"""What a combatant with nobody to run it chooses to do."""

import pytest

from rules.ai import efforts
from rules.ai.tactics import choose
from rules.content.core import core_pack
from rules.content.sheet import Sheet
from rules.model.commands import Away
from rules.resolver import resolve
from rules.tools.house_rules import overlay
from rules.util.grid import distance
from rules.util.refusal import Refusal
from tests.support.scenes import duel, fighter, house_pack, reserve, rule, weapon

SKILLED = {"stats": {"mws": 85, "rws": 85, "mnd": 85}}
SWORD = {"weapon": "arming_sword", **SKILLED}
PICKY = {**SWORD, "tactics": "skirmisher"}
MAIL_BUT_FOR_THE_HEAD = {kind: {"value": 3, "modifier": -10} for kind in ("torso", "arm", "leg")}
BOW = {"weapon": "shortbow", **SKILLED}
MAGE = {"caster": "arcane", "weapon": None, **SKILLED}


def choice(table):
    return choose(table.scene, table["Ada"]).play


def fallen(table, name, how, turns=0):
    table[name].status, table[name].downfall, table[name].dying_turns = "down", how, turns
    return table


@pytest.mark.parametrize(
    ("sheet", "name"),
    [
        (SWORD, "Brute"),
        (BOW, "Archer"),
        ({**MAGE, "spells": ["firebolt"]}, "Caster"),
        ({"tactics": "coward"}, "Coward"),
    ],
)
def test_a_sheet_that_names_no_tactics_gets_those_that_suit_its_arms(sheet, name):
    assert core_pack().tactics_of(Sheet(name="Ada", **sheet)).name == name


def test_unknown_tactics_are_refused_with_the_choices():
    with pytest.raises(Refusal, match=r"sneak.*brute, skirmisher"):
        duel({"tactics": "sneak"})


@pytest.mark.parametrize(
    "key", ['always_aims_at = "horn"', 'flees_when = { test = "resource_past", resource = "fear", percent = 5 }']
)
def test_house_tactics_must_name_things_that_exist(key):
    with pytest.raises(Refusal, match=r"tactics\.brute\.\w+.*there is no"):
        overlay(core_pack(), f"[tactics.brute]\n{key}".encode())


def test_a_forced_dud_comes_first():
    assert choice(duel(SWORD).given("Ada", hand=["feint", "retch"])).card == "retch"


def test_a_spare_action_sheds_a_dud_but_the_last_one_attacks():
    table = duel(SWORD).given("Ada", hand=["wince", "stagger"])
    table.play("Ada", choice(table).card)
    assert (len(table["Ada"].hand), choice(table).card) == (1, "attack")


def test_the_downed_and_allies_are_left_alone():
    table = fallen(duel(SWORD, None, fighter("Di", "Party", (4, 5)), reserve()), "Bo", "knocked_out")
    assert (choice(table).card, choice(table).target) == ("move", table["Cy"].id)


def test_of_two_foes_the_hurt_one_is_chosen():
    table = duel(SWORD, None, fighter("Cy", "Foes", (6, 6))).given("Cy", pain=2.9)
    assert choice(table).target == table["Cy"].id


def test_a_bare_head_is_aimed_at_and_a_helmet_is_not():
    assert choice(duel(PICKY, {"armour": MAIL_BUT_FOR_THE_HEAD})).aim == "head"
    assert "head" not in (choice(duel(PICKY, {"armour": "mail"})).aim or "")


@pytest.mark.parametrize(
    ("bare", "foe", "aim"),
    [
        ("arm", {"weapon": "greatsword", "stats": {"str": 20}}, "right_arm.hand"),
        ("arm", {"weapon": "greatsword", "stats": {"str": 20}, "dominant": "left"}, "left_arm.hand"),
        ("leg", {"stats": {"agl": 20}}, "right_leg.knee"),
        ("torso", {"lacks": ["pain"]}, "torso"),
    ],
)
def test_each_aim_is_best_against_someone(bare, foe, aim):
    armour = {kind: {"value": 5, "modifier": -20} for kind in ("head", "torso", "arm", "leg") if kind != bare}
    ada = {**PICKY, "weapon": weapon(dp=50, damage=4), "stats": {"mws": 100}}  # whose injuries are moderate or worse
    assert choice(duel(ada, {**foe, "armour": armour})).aim == aim


@pytest.mark.parametrize(("condition", "card"), [("prone", "stand_up"), ("disarmed", "pick_up")])
def test_a_recovery_comes_before_the_next_blow(condition, card):
    assert choice(duel(SWORD).given("Ada", condition=condition)).card == card


@pytest.mark.parametrize(("how", "card"), [("dying", "hang_on"), ("knocked_out", "get_up"), ("stabilised", "call_out")])
def test_the_downed_make_the_effort_that_helps_most(how, card):
    table = fallen(duel(SWORD, None, fighter("Di", "Party", (5, 6))), "Ada", how)
    assert efforts.choose(table.scene, table["Ada"]).play.card == card


def test_a_tremor_stops_the_aim_and_not_the_attack():
    table = duel(SWORD).given("Ada", hand=["tremor"], condition="stun")
    assert (choice(table).card, choice(table).aim) == ("attack", None)


def test_a_feint_is_for_a_foe_with_guard():
    guarded = {"weapon": "rapier", "shield": "tower_shield"}
    assert choice(duel(SWORD, guarded).given("Ada", hand=["feint", "measured_strike"])).card == "feint"
    clumsy = {**SWORD, "stats": {"mws": 60}}
    assert choice(duel(clumsy).given("Ada", hand=["feint", "measured_strike"])).card == "measured_strike"


@pytest.mark.parametrize(("hit", "chosen"), [(10, "whim"), (-10, "attack")])
def test_a_house_card_is_judged_by_its_effects(hit, chosen):
    pack = house_pack(cards={"whim": {"target": "enemy", "rules": [rule("on_play", {"do": "attack", "hit": hit})]}})
    assert choice(duel(pack=pack).given("Ada", hand=["whim"])).card == chosen


def test_a_charge_reaches_a_foe_whom_a_move_would_not():
    assert choice(duel(SWORD, {"at": (15, 5)}).given("Ada", hand=["charge"])).card == "charge"


def test_a_charmed_fighter_turns_on_someone_else():
    table = duel({"stats": {"agl": 10}}, {**MAGE, "spells": ["beguile"]}, fighter("Cy", "Foes", (9, 5)))
    table.passes().play("Bo", "beguile", "Ada", dice=[1]).passes(2)
    assert (choice(table).card, choice(table).target) == ("attack", table["Cy"].id)


def test_a_burst_is_for_a_crowd_with_no_friend_in_it():
    mage, crowd = {**MAGE, "spells": ["firebolt", "frost_burst"]}, [(12, 4), (12, 6)]
    for side, spell in (("Foes", "frost_burst"), ("Party", "firebolt")):
        table = duel(mage, {"at": (12, 5)}, *(fighter("Cy", side, at) for at in crowd))
        assert choice(table).card == spell


def test_a_caster_does_not_strain_themself_senseless():
    table = duel({**MAGE, "spells": ["firebolt"]}, {"at": (12, 5)}).given("Ada", trauma=9.2)
    assert choice(table).card != "firebolt"


def test_an_archer_backs_away_unless_that_draws_a_free_attack():
    table = duel(BOW, {"at": (7, 5)})
    assert distance(choice(table).to, table["Bo"].at) > 2
    assert choice(duel({**BOW, "stats": {"agl": 10}}, {"stats": {"agl": 90}})).card == "attack"


def test_an_archer_with_a_ruined_arm_draws_a_dagger():
    table = duel({**BOW, "spare_weapons": ["crossbow", "dagger"]}).given("Ada", ("left_arm", "elbow", "broken"))
    assert (choice(table).card, choice(table).weapon) == ("change_weapon", "dagger")


@pytest.mark.parametrize(("tactics", "card"), [("archer", "stabilise"), ("brute", "attack")])
def test_only_some_tend_a_dying_ally(tactics, card):
    table = duel({**BOW, "tactics": tactics}, {"at": (12, 5)}, fighter("Di", "Party", (3, 5)))
    assert choice(fallen(table, "Di", "dying", turns=1)).card == card


@pytest.mark.parametrize(("pain", "card"), [(5.9, "attack"), (6, "flee")])
def test_a_coward_runs_from_pain(pain, card):
    assert choice(duel({"tactics": "coward", "weapon": weapon()}).given("Ada", pain=pain)).card == card


def test_someone_walled_in_defends():
    assert choice(duel({"at": (0, 0)}, walls=[(1, 0), (1, 1), (0, 1)])).card == "defend"


@pytest.mark.parametrize(
    ("sheet", "gap", "hand", "pain"),
    [
        (SWORD, 3, [], 0),
        (SWORD, 3, ["charge"], 0),
        (SWORD, 12, [], 0),
        (BOW, 2, [], 0),
        ({**SWORD, "tactics": "coward"}, 1, [], 7),
    ],
    ids=["approach", "advance", "sprint", "back away", "flee"],
)
def test_told_to_stay_they_make_no_play_that_moves_them(sheet, gap, hand, pain):
    def after(stay):
        table = duel(sheet, {"at": (5 + gap, 5)}, reserve("Party")).given("Ada", hand=hand, pain=pain)
        play = choose(table.scene, table["Ada"], stay=stay).play
        ada = resolve(table.pack, table.encounter, play)[0].combatants[0]
        return ada.at, ada.status

    assert after(stay=True) == ((5, 5), "standing") != after(stay=False)


PRIEST = {"caster": "divine", "spells": ["searing_light"], "weapon": "mace", "tactics": "brute", **SKILLED}


def vigil(*squares, npc=False, owner=7):
    """Ada has a foe beside her, and friends who have only just fallen."""
    friends = [fighter(name, "Party", at) for name, at in zip(("Di", "Ed"), squares, strict=False)]
    table = duel(PRIEST, None, *friends)
    table["Ada"].npc, table["Ada"].owner = npc, owner
    for friend in friends:
        fallen(table, friend.sheet.name, "dying")
    return table


def test_an_absent_player_tends_first_the_friend_who_has_least_time():
    table = vigil((2, 5), (4, 5))
    assert (choice(table).card, choice(table).target) == ("stabilise", table["Ed"].id)
    fallen(table, "Di", "dying", turns=1)
    assert (choice(table).card, choice(table).target) == ("stabilise", table["Di"].id)


def test_an_away_priest_tends_a_friend_with_a_foe_beside_him():
    table = duel(PRIEST, None, *(fighter(name, "Party", (4, row)) for row, name in ((4, "Di"), (5, "Ed"), (9, "Flo"))))
    table["Ada"].owner, table["Flo"].owner = 7, 8
    fallen(fallen(table, "Di", "dying"), "Ed", "dying").do(Away(user=7, away=True), dice=[1])
    assert table["Di"].downfall == "stabilised"


def test_an_absent_player_fights_on_if_the_friend_is_more_than_a_move_away():
    assert choice(vigil((15, 15))).card != "stabilise"


def test_told_to_stay_an_absent_player_does_not_walk_to_a_friend():
    table = vigil((2, 5))
    assert choose(table.scene, table["Ada"], stay=True).play.target == table["Bo"].id


@pytest.mark.parametrize("owner", [None, 7], ids=["simulated", "handed to a member"])
def test_an_npc_with_a_foe_beside_it_fights_on(owner):
    assert choice(vigil((4, 5), npc=True, owner=owner)).target == 1


def wavering(cy_at, **options):
    """Bo is hurt, and so the better mark, but has no morale left."""
    return duel(SWORD, None, fighter("Cy", "Foes", cy_at), **options).given("Bo", pain=5, morale=0)


@pytest.mark.parametrize("cy_at", [(6, 6), (5, 9)], ids=["in reach", "a move away"])
def test_a_foe_who_will_give_up_is_passed_over(cy_at):
    table = wavering(cy_at)
    assert (choice(table).card, choice(table).target) == ("attack", table["Cy"].id)
    assert choice(table.given("Bo", morale=1)).target == table["Bo"].id


def test_a_foe_who_will_give_up_is_struck_if_no_other_can_be():
    table = wavering((19, 19))
    assert (choice(table).card, choice(table).target) == ("attack", table["Bo"].id)
    table = wavering((5, 9))
    assert choose(table.scene, table["Ada"], stay=True).play.target == table["Bo"].id
