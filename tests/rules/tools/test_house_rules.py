"""Laying a pack over the core rules, and refusing a wrong one."""

import json
import re
from typing import get_args

import pytest

from bot.cli import main
from rules.content import language
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.tools.house_rules import MAX_BYTES, check_report, overlay
from rules.tools.soundness import pack_faults
from rules.util.refusal import Refusal
from tests.support.paths import ROOT
from tests.support.scenes import HIT, INJURY, TORSO, duel

WINTER = (ROOT / "examples/long_winter.toml").read_bytes()
MANUAL = (ROOT / "docs/packs.md").read_text("utf-8")


def laid(text):
    return overlay(core_pack(), text.encode())


def refusal(data):
    with pytest.raises(Refusal) as caught:
        overlay(core_pack(), data if isinstance(data, bytes) else data.encode())
    return caught.value.reason


def card(effect, trigger='"on_play"', section="cards"):
    return f'[{section}.x]\nname = "X"\nrules = [{{ trigger = {trigger}, effects = [{effect}] }}]'


def ford(keys):
    return f'[encounters.x]\nname = "X"\n{keys}'


def test_the_core_pack_passes_the_checks_that_house_rules_must():
    assert pack_faults(core_pack()) == []


def test_one_number_changes_and_nothing_else():
    core = core_pack()
    assert laid("numbers.aimed = -10") == core.model_copy(
        update={"numbers": core.numbers.model_copy(update={"aimed": -10})}
    )
    assert core_pack().numbers.aimed == -20


def test_lists_and_predicates_are_replaced_whole():
    pack = laid('characters.ada.deck = ["feint"]\ncards.feint.needs = { test = "has_shield" }')
    assert pack.characters["ada"].deck == ["feint"]
    assert pack.cards["feint"].needs == language.State(test="has_shield")


def test_clear_replaces_a_table_unsets_a_key_and_deletes_an_entry():
    text = """
        clear = ["bodies.serpent.locations", "parts.torso", "conditions.adrenaline_surge.successor", "cards.wince"]
        bodies.serpent.locations.coils = { roll = [1, 100], kind = "torso", critical_at = 9 }
        parts.torso.trunk = { roll = [1, 100] }
    """
    pack = overlay(overlay(core_pack(), WINTER), text.encode())
    assert (list(pack.bodies["serpent"].locations), list(pack.parts["torso"])) == (["coils"], ["trunk"])
    assert pack.conditions["adrenaline_surge"].successor is None
    assert "wince" not in pack.cards


def test_a_pack_is_the_same_from_windows_and_after_storage():
    pack = overlay(core_pack(), WINTER)
    assert overlay(core_pack(), b"\xef\xbb\xbf" + WINTER.replace(b"\n", b"\r\n")).digest == pack.digest
    assert Pack.model_validate_json(pack.model_dump_json()).digest == pack.digest


@pytest.mark.parametrize(("house", "distracted"), [(False, False), (True, True)])
def test_in_the_long_winter_pain_distracts_at_two(house, distracted):
    table = duel(pack=overlay(core_pack(), WINTER) if house else core_pack()).given("Bo", pain=0.5)
    table["Bo"].had = ("adrenaline_surge",)
    table.attack(HIT, TORSO, INJURY, 1)
    assert table.facts("Bo", "pain") == 2
    assert ("distracted" in table.facts("Bo", "conditions")) == distracted


def test_the_report_holds_what_the_file_sets():
    assert check_report(b'name = "Keen"\n[weapons.club]\nname = " Cudgel "\ndamage = 5.0') == {
        "format": 1,
        "name": "Keen",
        "text": "",
        "clear": [],
        "bottom": False,
        "sets": {"weapons": {"club": {"name": "Cudgel", "damage": 5}}},
    }


EFFECT = "cards.x.rules[0].effects[0]"
FAULTY = [
    ("format = 4", "format"),
    ("number.aimed = 1", "number"),
    ("numbers = 1", "numbers"),
    ("numbers.aimed = true", "numbers.aimed"),
    ("numbers.aimed = nan", "numbers.aimed"),
    ("numbers.aimed = 2026-01-01", "numbers.aimed"),
    ("numbers.degree = 0", "numbers.degree"),
    ("numbers.lowest_target = 99", "numbers.lowest_target"),
    ("numbers.moderate_excess = 9", "numbers.moderate_excess"),
    ('clear = ["cards.nothing"]', "clear[0]"),
    ('clear = ["resources.blood"]', "resources.blood"),
    ('clear = ["severities.broken"]', "severities.broken"),
    ('clear = ["cards.move"]', "cards.move"),
    ("resources.blood.starts_full = false", "resources.blood.starts_full"),
    ("resources.pain.maximum = 9", "conditions.incapacitated.at.pain"),
    ('cards.pass.tags = ["innate"]', "cards.pass.tags"),
    ('cards.surrender.needs = { test = "is_injured" }', "cards.surrender"),
    ("cards.attack.tags = []", "cards.attack.tags"),
    ("cards.attack.rules = []", "cards.attack.rules"),
    ('cards.defend.target = "enemy"', "cards.defend.target"),
    ('cards.Big.name = "Big"', "cards.Big"),
    ('cards.x.name = "FEINT"', "cards.x.name"),
    ('spells.feint.name = "X"', "spells.feint"),
    ('cards.feint.needs = { test = "wields", modes = ["poke"] }', "cards.feint.needs.modes[0]"),
    ('cards.feint.needs = { test = "has_condition", condition = "x" }', "cards.feint.needs.condition"),
    (card('{ do = "explode" }'), EFFECT),
    (card('{ do = "damage", dp = 50, damage = -1 }'), f"{EFFECT}.damage"),
    (card('{ do = "repeat", times = 11, effects = [] }'), f"{EFFECT}.times"),
    (card('{ do = "attack", on_hit = [{ do = "deal_card", card = "y" }] }'), f"{EFFECT}.on_hit[0].card"),
    (card('{ do = "attack", aim = "horn" }'), f"{EFFECT}.aim"),
    (card('{ do = "deal_card", card = "pass" }'), f"{EFFECT}.card"),
    (card('{ do = "change_resource", resource = "y", amount = 1 }'), f"{EFFECT}.resource"),
    (card('{ do = "move" }', '"on_draw"'), "cards.x.rules[0]"),
    (card('{ do = "modify", damage = 9 },' * 2, '"while_in_hand"'), "cards.x.rules"),
    (
        card("", '"on_event", event = "signal", when = { test = "event_names", name = "y" }'),
        "cards.x.rules[0].when.name",
    ),
    (card("", section="conditions"), "conditions.x.rules[0].trigger"),
    ('conditions.dazed.successor = "x"', "conditions.dazed.successor"),
    ('conditions.dazed.suppresses = ["x"]', "conditions.dazed.suppresses[0]"),
    ("conditions.dazed.at.x = 1", "conditions.dazed.at.x"),
    ("conditions.distracted.at.pain = 6", "conditions.suffering.at.pain"),
    ("conditions.distracted.at.pain = 7", "conditions.distracted.at.pain"),
    ("conditions.incapacitated.at.trauma = 4", "conditions.incapacitated.at.trauma"),
    ("conditions.blinded.below.vision = 0", "conditions.blinded.below.vision"),
    ("conditions.distraced.hit = -10", "conditions.distraced"),
    ('location_kinds.arm.effects = ["x", "deep_wound", "gut_wound"]', "location_kinds.arm.effects[0]"),
    ("parts.torso.chest.roll = [1, 50]", "parts.torso"),
    ('bodies.humanoid.core = "left_arm"', "bodies.humanoid.core"),
    ('bodies.humanoid.locations.head.kind = "x"', "bodies.humanoid.locations.head.kind"),
    ('bodies.humanoid.locations.head.parts = "x"', "bodies.humanoid.locations.head.parts"),
    ("armour.outbox_store.pieces.horn = { value = 1 }", "armour.outbox_store.pieces.horn"),
    ('creatures.wolf.caster = "x"', "creatures.wolf.caster"),
    ('creatures.wolf.weapon = "club"', "creatures.wolf.weapon"),
    ("creatures.wolf.weapon = { dp = 50 }", "creatures.wolf.weapon.damage"),
    ("characters.ada.armour = { head = { value = -1 } }", "characters.ada.armour.head.value"),
    (ford('walls = "north"'), "encounters.x.walls"),
    (ford('walls = "Z1"'), "encounters.x.walls"),
    (ford('groups = [{ creature = "x" }]'), "encounters.x.groups[0].creature"),
    (ford('groups = [{ creature = { name = "Y", body = "x" } }]'), "encounters.x.groups[0].creature.body"),
    (ford('groups = [{ creature = "wolf", at = "A0" }]'), "encounters.x.groups[0].at"),
    (ford('walls = "A1:B2"\ngroups = [{ creature = "wolf", at = "b1" }]'), "encounters.x.groups[0].at"),
    (ford('width = 4\nheight = 4\ngroups = [{ creature = "wolf", count = 17 }]'), "encounters.x.groups"),
]


@pytest.mark.parametrize(("text", "path"), FAULTY)
def test_a_wrong_pack_is_refused_with_the_path_of_the_fault(text, path):
    assert path in [line.split(": ")[0] for line in refusal(text).splitlines()]


def test_an_entry_with_no_name_is_named_after_its_id():
    pack = laid("weapons.war_pick = { dp = 55, damage = 5 }\nshields.pavise.guard = 20\ncreatures.imp.speed = 7")
    names = pack.weapons["war_pick"].name, pack.shields["pavise"].name, pack.creatures["imp"].name
    assert names == ("War pick", "Pavise", "Imp")


def test_a_rung_is_moved_past_another_by_clearing_it_first():
    assert laid('clear = ["conditions.dazed.at"]\nconditions.dazed.at.trauma = 6').conditions["dazed"].at["trauma"] == 6


def test_a_slip_in_a_weapon_of_its_own_gets_one_line():
    assert refusal("creatures.wolf.weapon = { dp = 50, damage = 1, hand = 0 }") == (
        "creatures.wolf.weapon.hand: this key is not known; check its spelling and letter case"
    )


UNUSABLE = {
    "empty": ('name = "Nothing"', "changes nothing"),
    "broken": ("[numbers]\naimed = ", "not valid TOML"),
    "utf-16": ("numbers.aimed = 1".encode("utf-16"), "UTF-8"),
    "large": ("#" * (MAX_BYTES + 1), "256,000 bytes"),
    "long number": ("numbers.aimed = " + "9" * 5000, "not valid TOML"),
    "deep": ("a = " + "[" * 40 + "]" * 40, "32 deep"),
    "bottomless": ("a = " + "[" * 50_000, "32 deep"),
    "long key": ("a." * 5000 + "a = 1", "line 1: tables and lists can be nested 32 deep"),
    "entries": ("".join(f'casters.c{n} = "mnd"\n' for n in range(1000)), "1,000"),
    "multipliers": ("".join(f'conditions.c{n} = {{ name = "{n}", damage = 10 }}\n' for n in range(400)), "too large"),
    "listeners": (
        "".join(
            f'cards.c{n} = {{ name = "{n}", listeners = [{{ trigger = "on_event", event = "died", effects = [] }}] }}\n'
            for n in range(301)
        ),
        "300 listeners",
    ),
}


@pytest.mark.parametrize("case", UNUSABLE)
def test_an_unusable_file_is_refused_with_the_cause(case):
    data, cause = UNUSABLE[case]
    assert cause in refusal(data)


def test_the_manual_s_packs_are_accepted():
    blades, torso, western, mill = map(laid, re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL))
    assert blades.weapons["arming_sword"].damage == 5
    assert list(torso.parts["torso"]) == ["heart", "trunk"]
    assert western.weapons["revolver"].lines.miss == ["kicks up dust beside {foe}"]
    assert len(mill.encounters["mill"].cues) == 2


def test_the_manual_has_every_word_of_the_language():
    vocabulary = {*get_args(language.Trigger), *get_args(language.Heard)}
    for union, tag in ((language.Effect, "do"), (language.Predicate, "test")):
        for model in get_args(get_args(union)[0]):
            vocabulary |= {*model.model_fields, *get_args(model.model_fields[tag].annotation)}
    assert {word for word in vocabulary if f"`{word}`" not in MANUAL and f"**{word}**" not in MANUAL} == set()


def test_replay_stacks_packs_in_the_order_given(tmp_path, capsys):
    scenario, colder = tmp_path / "breath.json", tmp_path / "colder.toml"
    colder.write_text("conditions.frostbitten.at.chill = 5")
    combatants = [
        {"name": "Worm", "side": "Foes", "at": [0, 0], "deck": ["rime_breath"]},
        {"name": "Ada", "side": "Party", "at": [2, 0]},
    ]
    expect = {"combatants": {"Ada": {"chill": 4, "conditions": []}}}
    steps = [{"actor": "Worm", "action": "play", "card": "rime_breath", "target": "Ada", "expect": expect}]
    scenario.write_text(json.dumps({"combatants": combatants, "steps": steps}))
    replay, winter = ["replay", str(scenario)], ["--pack", str(ROOT / "examples/long_winter.toml")]
    assert main([*replay, *winter, "--pack", str(colder)]) == 0
    assert main([*replay, "--pack", str(colder), *winter]) == 1
    assert "colder.toml: conditions.frostbitten.at.chill" in capsys.readouterr().err
    assert main([*replay, "--pack", str(tmp_path / "absent.toml")]) == 1
    assert "Check the path" in capsys.readouterr().err


def test_a_slip_in_a_tag_is_refused_unless_a_rule_asks_for_that_tag():
    tagged = card('{ do = "attack" }') + '\ntags = ["quik", "fire"]\n'
    assert 'cards.x.tags: the tag "quik" does nothing. Write "quick"' in refusal(tagged)
    asking = card('{ do = "discard", tag = "quik" }').replace("cards.x", "cards.y").replace('"X"', '"Y"')
    assert 'Write "quick"' in refusal(asking)
    assert laid(tagged + asking).cards["x"].tags == ["quik", "fire"]
