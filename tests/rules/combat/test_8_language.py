"""Every trigger, predicate and effect, in cards that the engine has never heard of."""

import pytest
from pydantic import ValidationError

from rules.content.language import Rule
from rules.model.marks import Applied
from tests.support.scenes import FLESH, HIT, INJURY, MISS, TORSO, duel, fighter, house_pack, reserve, rule

RING = {"do": "emit", "name": "ring"}
YES, NO = {"test": "is_standing"}, {"test": "is_bleeding"}
CUT = ("torso", "chest", "inhibited", "shallow_cut")


def holding(*rules, ada=None, bo=None, others=(), **card):
    """Ada holds one house card, the charm."""
    pack = house_pack(
        cards={"charm": {"target": "enemy", "tags": ["quick"], "rules": rules, **card}}, shields={"kite": {"guard": 5}}
    )
    return duel(ada, bo, *others, pack=pack).given("Ada", hand=["charm"])


def played(*effects, dice=(), **options):
    return holding(rule("on_play", *effects), **options).play("Ada", "charm", "Bo", dice)


def rings(table):
    return len(table.all("signal"))


@pytest.mark.parametrize(
    ("trigger", "heard"),
    [  # as Ada moves, Ada passes, Bo passes, and Ada plays the charm
        ("on_play", [0, 0, 0, 1]),
        ("on_play_attempt", [1, 1, 0, 1]),
        ("on_resolve", [1, 1, 0, 1]),
        ("on_draw", [0, 1, 0, 0]),
        ("on_discard", [0, 1, 0, 0]),
        ("start_of_turn", [0, 0, 1, 0]),
        ("end_of_turn", [0, 1, 0, 0]),
    ],
)
def test_when_each_trigger_fires(trigger, heard):
    table = holding(rule(trigger, RING))
    moved = rings(table.play("Ada", "move", to=(5, 6)))
    assert [moved, rings(table.passes()), rings(table.passes()), rings(table.play("Ada", "charm", "Bo"))] == heard


def test_while_in_hand_modifies_hit_damage_and_guard():
    table = holding(rule("while_in_hand", {"do": "modify", "hit": 7, "guard": 9, "damage": 0.5})).attack(
        HIT, TORSO, 99, 1
    )
    assert (table.one("attack_rolled").needed, table.one("damage_rolled").dp) == (57, 30)
    assert table.play("Bo", "attack", "Ada", [MISS, TORSO]).one("attack_rolled").guard == 9


@pytest.mark.parametrize(
    ("about", "heard"), [("owner", [1, 0, 0]), ("target", [0, 1, 0]), ("enemy", [0, 1, 0]), ("ally", [0, 0, 1])]
)
def test_whose_events_a_rule_hears(about, heard):
    table = holding(rule("on_event", RING, event="attack_rolled", about=about), others=[fighter("Cy", "Party", (7, 5))])
    blows = [("Ada", "Bo"), ("Bo", "Ada"), ("Cy", "Bo")]
    assert [rings(table.play(who, "attack", whom, [MISS, TORSO])) for who, whom in blows] == heard


def test_a_definition_listens_before_any_copy_exists():
    listener = rule("on_event", {"do": "deal_card", "card": "charm"}, event="wound_taken")
    assert holding(listeners=[listener]).attack(HIT, TORSO, FLESH, 1)["Bo"].hand == ("charm",)


@pytest.mark.parametrize(
    ("predicate", "true"),
    [
        ({"test": "all", "of": [YES, YES]}, True),
        ({"test": "all", "of": [YES, NO]}, False),
        ({"test": "any", "of": [NO, YES]}, True),
        ({"test": "any", "of": [NO, NO]}, False),
        ({"test": "not", "of": [NO, NO]}, True),
        ({"test": "not", "of": [NO, YES]}, False),
        ({"test": "card_has_tag", "tag": "quick"}, True),
        ({"test": "card_has_tag", "tag": "status"}, False),
        ({"test": "holds_card", "tag": "status"}, True),
        ({"test": "holds_card", "tag": "finesse"}, False),
        ({"test": "has_condition", "condition": "distracted"}, True),
        ({"test": "has_condition", "condition": "distracted", "who": "target"}, False),
        ({"test": "resource_past", "resource": "pain", "percent": 30}, True),
        ({"test": "resource_past", "resource": "pain", "percent": 31}, False),
        ({"test": "resource_past", "resource": "blood", "percent": 10, "who": "target"}, True),
        ({"test": "wields", "modes": ["swing"]}, True),
        ({"test": "wields", "modes": ["ranged"]}, False),
        ({"test": "enemy_within", "squares": 3}, True),
        ({"test": "enemy_within", "squares": 2}, False),
        ({"test": "is_bleeding", "who": "target"}, True),
        ({"test": "is_injured", "who": "target"}, True),
        ({"test": "is_injured"}, False),
        ({"test": "has_shield"}, True),
        ({"test": "has_shield", "who": "target"}, False),
    ],
)
def test_predicates(predicate, true):
    table = holding(rule("on_play", RING, when=predicate), ada={"shield": "kite"}, bo={"at": (8, 5)}, range=3)
    table.given("Ada", hand=["charm", "wince"], pain=3).given("Bo", CUT, blood=45)
    assert rings(table.play("Ada", "charm", "Bo")) == true


@pytest.mark.parametrize(
    ("event", "predicate", "true"),
    [
        ("condition_gained", {"test": "event_names", "name": "adrenaline_surge"}, True),
        ("condition_gained", {"test": "event_names", "name": "dazed"}, False),
        ("wound_effect_applied", {"test": "event_names", "name": "shallow_cut"}, True),
        ("wound_taken", {"test": "wound_at_least", "severity": "inhibited"}, True),
        ("wound_taken", {"test": "wound_at_least", "severity": "disabled"}, False),
    ],
)
def test_predicates_about_the_event(event, predicate, true):
    table = holding(rule("on_event", RING, event=event, about="enemy", when=predicate))
    assert rings(table.attack(HIT, TORSO, 50, 1)) == true


def under_a_spell_of_bos(test):
    spell = {"rules": [rule("on_play_attempt", {"do": "cancel_play", "reason": "Not Bo."}, when={"test": test})]}
    table = duel(None, {"at": (8, 5)}, fighter("Cy", "Foes", (4, 5)), pack=house_pack(conditions={"awed": spell}))
    table["Ada"].applied = (Applied("awed", source=table["Bo"].id),)
    return table


def test_target_is_source():
    table = under_a_spell_of_bos("target_is_source")
    assert table.refused("Ada", "attack", "Bo").reason == "Not Bo."
    assert table.play("Ada", "attack", "Cy", [MISS, TORSO]).up == ["Bo"]


def test_moves_toward_source_also_stops_closing_in():
    table = under_a_spell_of_bos("moves_toward_source")
    assert table.refused("Ada", "move", to=(6, 5)).reason == table.refused("Ada", "attack", "Bo").reason == "Not Bo."
    assert table.play("Ada", "move", to=(5, 6))["Ada"].at == (5, 6)


def test_discarded_by_card_is_not_the_end_of_a_turn():
    table = holding(rule("on_discard", RING, when={"test": "discarded_by_card"}), tags=["status"])
    assert rings(table.passes()) == 0
    assert rings(table.passes().given("Ada", hand=["charm", "grit_teeth"]).play("Ada", "grit_teeth")) == 1


@pytest.mark.parametrize(
    ("effect", "dice", "name", "fact", "value"),
    [
        ({"do": "attack", "attacks": 2}, [HIT, TORSO, FLESH, 1] * 2, "Bo", "flesh_wounds", {"torso": 2}),
        ({"do": "damage", "dp": 60, "damage": 4, "speed": 2}, [TORSO, INJURY, 1, FLESH, 1], "Bo", "bleeding", 3),
        ({"do": "push", "squares": 3}, [], "Bo", "at", [9, 5]),
        ({"do": "add_condition", "condition": "blinded", "who": "target"}, [], "Bo", "conditions", ["blinded"]),
        ({"do": "change_resource", "resource": "pain", "amount": 6}, [], "Ada", "hand", ["retch"]),
        ({"do": "change_resource", "resource": "blood", "amount": 9}, [], "Ada", "blood", 50),
        ({"do": "change_resource", "resource": "blood", "amount": -99}, [], "Ada", "status", "dead"),
        ({"do": "deal_card", "card": "brace", "who": "target"}, [], "Bo", "hand", ["brace"]),
        ({"do": "draw"}, [], "Ada", "hand", ["charm"]),
        ({"do": "leave_fight", "how": "surrendered"}, [], "Ada", "status", "surrendered"),
        ({"do": "leave_fight", "how": "fled"}, [], "Ada", "status", "fled"),
    ],
)
def test_effects(effect, dice, name, fact, value):
    assert played(effect, dice=dice).facts(name, fact) == value


@pytest.mark.parametrize(
    ("effect", "dice", "count"),
    [
        ({"do": "attack", "on_hit": [RING]}, [HIT, TORSO, FLESH, 1], 1),
        ({"do": "attack", "on_hit": [RING]}, [MISS, TORSO], 0),
        ({"do": "check", "stat": "cha", "difficulty": -10, "passed": [RING], "failed": [RING] * 2}, [39], 1),
        ({"do": "check", "stat": "cha", "difficulty": -10, "passed": [RING], "failed": [RING] * 2}, [40], 2),
        ({"do": "if", "when": YES, "then": [RING], "otherwise": [RING] * 2}, [], 1),
        ({"do": "if", "when": NO, "then": [RING], "otherwise": [RING] * 2}, [], 2),
        ({"do": "repeat", "times": 3, "effects": [RING]}, [], 3),
    ],
)
def test_effects_that_hold_others(effect, dice, count):
    assert rings(played(effect, dice=dice)) == count


@pytest.mark.parametrize(
    ("who", "ids"),
    [("owner", [0]), ("target", [1]), ("allies", [2]), ("adjacent_enemies", [1, 3]), ("around_target", [0, 1, 2])],
)
def test_whom_an_effect_reaches(who, ids):
    others = [fighter("Ally", "Party", (7, 5)), fighter("Foe", "Foes", (4, 5)), reserve()]
    assert [signal.who for signal in played(RING | {"who": who}, others=others).all("signal")] == ids


@pytest.mark.parametrize(
    ("effect", "dice"), [({"do": "attack", "bonus_damage": 6}, [HIT]), ({"do": "damage", "dp": 60, "damage": 6}, [])]
)
def test_armour_counts_against_a_cards_blow(effect, dice):
    assert played(effect, dice=[*dice, TORSO, INJURY, 1], bo={"armour": "leather"}).one("damage_rolled").excess == 0


def test_add_guard_adds_to_defend():
    table = played({"do": "add_guard", "amount": 15}).play("Ada", "defend")
    assert table.play("Bo", "attack", "Ada", [MISS, TORSO]).one("attack_rolled").guard == 25


def test_remove_condition():
    table = holding(rule("on_play", {"do": "remove_condition", "condition": "blinded"})).given(
        "Ada", condition="blinded"
    )
    assert table.play("Ada", "charm", "Bo").one("condition_lost").condition == "blinded"


def test_discard_takes_the_newest_cards_with_the_tag():
    table = holding(rule("on_play", {"do": "discard", "tag": "quick", "who": "target"}))
    assert table.given("Bo", hand=["brace", "shove", "feint"]).play("Ada", "charm", "Bo")["Bo"].hand == (
        "brace",
        "feint",
    )


def test_exhaust_and_end_turn():
    table = played({"do": "exhaust"}, {"do": "end_turn"})
    assert (table["Ada"].hand + table["Ada"].draw + table["Ada"].discards, table.up) == ((), ["Bo"])


def test_fleeing_can_draw_a_free_attack():
    table = played({"do": "leave_fight", "how": "fled"}, dice=[MISS, TORSO], bo={"stats": {"agl": 90}})
    assert (table.one("attack_rolled").free, table["Ada"].status) == (True, "fled")


def test_attempt_makes_the_check_that_the_player_names():
    table = holding(rule("on_play", {"do": "attempt"}), target="none")
    assert table.refused("Ada", "charm", stat="str", difficulty=41).kind == "limit"
    assert table.play("Ada", "charm", dice=[9], stat="str", difficulty=-40).one("check_rolled").target == 10


def test_change_weapon():
    table = holding(
        rule("on_play", {"do": "change_weapon"}), ada={"weapon": "club", "spare_weapons": ["spear"]}, target="none"
    )
    assert "Spear" in table.refused("Ada", "charm", weapon="rapier").reason
    sheet = table.play("Ada", "charm", weapon="spear")["Ada"].sheet
    assert (sheet.weapon, sheet.spare_weapons) == ("spear", ["club"])


def test_cancel_play_blocks_innate_cards_but_never_a_pass():
    table = holding(rule("on_play_attempt", {"do": "cancel_play", "reason": "Hold still."}))
    assert table.refused("Ada", "defend").reason == "Hold still."
    assert table.passes().up == ["Bo"]


def test_a_rule_that_feeds_itself_is_stopped_and_changes_nothing():
    refusal = holding(rule("on_play", RING), listeners=[rule("on_event", RING, event="signal")]).refused(
        "Ada", "charm", "Bo"
    )
    assert refusal.kind == "runaway" and "charm" in refusal.reason


def test_a_million_repeats_are_stopped():
    effect = RING
    for _ in range(6):
        effect = {"do": "repeat", "times": 10, "effects": [effect]}
    assert holding(rule("on_play", effect)).refused("Ada", "charm", "Bo").kind == "runaway"


@pytest.mark.parametrize(
    "bad",
    [
        rule("on_event", RING),
        rule("on_play", RING, event="signal"),
        rule("on_play", {"do": "cancel_play", "reason": "No."}),
        rule("on_play", {"do": "modify"}),
        rule("while_in_hand", RING),
        rule("on_play", {"do": "explode"}),
    ],
)
def test_a_rule_that_could_not_work_is_rejected(bad):
    with pytest.raises(ValidationError):
        Rule.model_validate(bad)
