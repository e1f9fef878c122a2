"""Why? can be followed term by term."""

import json
import math
import re

import pytest

from bot.render.explain import explain, glossary
from bot.render.layout import GAP
from rules.content.core import core_pack
from rules.model import events
from rules.model.commands import Begin, Narrate, Resume
from rules.resolver import resolve
from rules.session.record import read_entry
from rules.tools.simulation import ready_made
from tests.support.scenes import CRITICAL, FLESH, HEAD, HIT, INJURY, MISS, RIGHT_LEG, TORSO, duel, reserve, weapon
from tests.support.table import text_of

AXE = {"weapon": weapon(name="Axe", dp=57, damage=3)}


def why(table, **options):
    return [line.replace("**", "") for line in explain(table.scene, table.events, **options) if line != GAP]


def in_order(lines, *expected):
    assert [line for line in lines if line in expected] == list(expected), "\n".join(lines)


def test_a_dp_57_axe_with_a_weak_grasp():
    table = duel(AXE).given("Ada", ("right_arm", "hand", "inhibited")).attack(HIT, RIGHT_LEG, 23, 50, 1)
    assert why(table)[:14] == [
        "Ada against Bo (Axe)",
        "Location: rolled 71, right leg",
        "To hit: MWS 50 − arm injuries 5 − weak grasp 10 = 35",
        "Rolled 1, below 35: a hit",
        "Grip: 0.5 + 0.5 × grasp 0.6 = 0.8",
        "DP: Axe 57 × grip 0.8 = 45.6, rounded down to 45",
        "Damage roll 23, below 45: injury",
        "Part: rolled 50, right knee",
        "Degrees: (45 − 23) ÷ 10 = 2.2, rounded down to 2",
        "Excess: damage 3 + degrees 2 = 5",
        "That is moderate (4 to 7)",
        "Bo's right knee: injury",
        "Pain: injury 10% × knee 2.5 = 25%",
        "Trauma: injury 5% × knee 0.6 = 3%",
    ]


def test_a_critical_leg_is_told_as_cause_and_then_effect():
    table = duel(None, None, reserve()).attack(HIT, RIGHT_LEG, CRITICAL, 1, 90)
    in_order(
        why(table),
        "Damage roll 10, below 60: injury",
        "Part: rolled 1, right thigh",
        "More than 4 degrees makes it critical",
        "Bo's TGH check to keep the limb",
        "Rolled 90, not below 50: failed",
        "Bo's right leg: severed",
        "It opens an artery: 0.5 L a turn",
        "Trauma: severed 40% + artery 15% = 55%",
    )


def test_a_severe_blow_to_an_armoured_head_comes_before_the_check_to_stay_conscious():
    table = duel(AXE, {"armour": {"head": {"value": 1}}}, reserve()).attack(HIT, HEAD, 37, 1, 90)
    in_order(
        why(table),
        "Depth: damage 3 + degrees 2 − armour 1 = 4",
        "Excess: depth 4 × head 3 − armour 1 × 2 = 10",
        "That is severe (8 or more)",
        "Bo's TGH check to stay conscious",
        "Bo's skull: severe injury",
        "Bo is knocked out",
    )


def test_a_flesh_wound_that_is_critical_by_the_count():
    table = duel(None, None, reserve())
    table.given("Bo", *[("head", "skull", "inhibited")] * 4, *[("head", "skull", "minor")] * 3)
    in_order(
        why(table.attack(HIT, HEAD, FLESH, 1)),
        "Flesh wounds on the head: 4 of 4",
        "The head has now taken 5 injuries, which makes it critical",
    )


@pytest.mark.parametrize(("roll", "result"), [(35, "glanced off"), (40, "parried"), (50, "a miss")])
def test_a_failure_shows_all_three_targets(roll, result):
    bo = {"weapon": weapon(guard=10), "armour": {"torso": {"modifier": -5}}}
    in_order(
        why(duel(None, bo).attack(roll, TORSO)),
        "To hit: MWS 50 − guard 10 − armour 5 = 35",
        f"Rolled {roll}, not below 35: {result}",
        "A roll of 35 to 39 glances off armour",
        "A roll of 40 to 49 is parried",
    )


@pytest.mark.parametrize(("skill", "ending"), [(100, "100, capped at 96"), (2, "2, raised to 6")])
def test_a_target_is_held(skill, ending):
    assert f"To hit: MWS {skill} = {ending}" in why(duel({"stats": {"mws": skill}}).attack(100, TORSO))


def test_unequal_scores_never_look_equal():
    lines = explain(duel().scene, [events.Manoeuvred(0, 1, 0.463001, 0.463004)])
    in_order(lines, "Ada's score: 0.463001", "Bo's score: 0.463004")


def test_the_terms_are_those_of_the_moment():
    table = duel(AXE).attack(HIT, TORSO, 50, 1)
    before = why(table)
    assert why(table.given("Ada", ("right_arm", "hand", "disabled"), trauma=5)) == before


@pytest.mark.parametrize("hidden", ["Ada", "Bo"])
def test_nothing_of_a_hidden_creature_can_be_worked_out(hidden):
    table = duel().attack(HIT, TORSO, INJURY, 1)
    table[hidden].hidden = True
    numbered = [line for line in why(table) if re.match("To hit|Rolled|DP|Damage|Excess|Pain|Trauma", line)]
    assert numbered == ["Pain: injury 10% × chest 1.5 = 15%", "Trauma: injury 5%"] * (hidden == "Ada")
    assert "Bo's chest: injury" in why(table)
    assert "DP: Weapon 60" in why(table, reveal=True)


def test_an_entry_of_release_1_is_shown_with_what_it_has():
    blow = {"who": 0, "other": 1, "weapon": "Axe", "style": "axe", "location": "head", "worst": None, "serial": 0}
    attack = {"roll": 3, "needed": 42, "reasons": [["MWS", 50]], "armour": 0, "location_roll": 1, "free": False}
    guard = {"guard": 8, "guard_reasons": [["weapon", 10], ["conditions", -2]]}
    damage = {"roll": 40, "dp": 50, "part_roll": 7, "damage": 1, "degrees": 1, "armour": 0, "excess": 6}
    wound = {"location": "head", "part": "skull", "severity": "inhibited", "pain": 2, "trauma": 1, "artery": 0}
    stored = [
        {"kind": "attack_rolled", "outcome": "hit", **blow, **attack, **guard},
        {"kind": "damage_rolled", "who": 0, "other": 1, **damage},
        {"kind": "wound_taken", "who": 1, "other": 0, "from_flesh_wounds": False, **wound},
    ]
    table = duel()
    table.events = read_entry(json.dumps({"command": {"kind": "expire"}, "events": stored}).encode()).events
    in_order(
        why(table),
        "Bo's guard: weapon 10 − conditions 2 = 8",
        "Damage roll 40, below 50: injury",
        "Degrees: 1",
        "Excess 6, from damage 1, degrees 1",
        "Pain: 20%",
    )


def test_the_working_is_the_events_own_whatever_the_rules_say_now():
    table = duel(AXE).given("Ada", ("right_arm", "hand", "inhibited")).attack(HIT, RIGHT_LEG, 23, 50, 1)
    rolled = table.one("damage_rolled")
    rolled.force = rolled.force._replace(grip_formula=events.Formula([[("knack", 1.6)]], 2))
    rolled.finding = rolled.finding._replace(
        degrees_formula=events.Formula([[("", 45)], [("", -23)], [("luck", 2)]], 12),
        excess_formula=events.Formula([[("depth", 5), ("edge", 2)], [("hide", -5)]]),
    )
    in_order(
        why(table),
        "Grip: (knack 1.6) ÷ 2 = 0.8",
        "Degrees: (45 − 23 + luck 2) ÷ 12 = 2",
        "Excess: depth 5 × edge 2 − hide 5 = 5",
    )


def test_an_event_without_a_formula_shows_only_what_it_holds():
    force = [[["Axe", 57]], [["Axe", 3]], [["Axe", 1]], 1, 0.6, 0.8]
    finding = ["head", "skull", 0, 1, 4, 3, 2, None, False]
    damage = {"roll": 23, "dp": 45, "part_roll": 7, "damage": 3, "degrees": 2, "armour": 1, "excess": 10}
    footing = [[["position", 0.6, 1]], 0, [], 0.6, 2]
    stored = [
        {"kind": "damage_rolled", "who": 0, "other": 1, "force": force, "finding": finding, **damage},
        {"kind": "manoeuvred", "who": 0, "other": 1, "score": 0.6, "holder_score": 0.5, "footing": footing},
    ]
    table = duel()
    table.events = read_entry(json.dumps({"command": {"kind": "expire"}, "events": stored}).encode()).events
    in_order(
        why(table), "Grip: 0.8", "Degrees: 2", "Excess 10, from damage 3, degrees 2, armour 1", "Ada's position: 0.6"
    )


def test_peoples_prose_is_not_repeated():
    said = [
        events.Spoke(0, "Hark"),
        events.CardPlayed(0, None, "act", "person", "Hark"),
        events.Edited(Narrate(text="Hark")),
    ]
    assert explain(duel().scene, said) == ["Ada acts"]


def fights():
    pack = core_pack()
    for seed, preset in enumerate(pack.encounters):
        encounter = ready_made(pack, preset, list(pack.characters.values())[seed % 2 :: 2])
        encounter.seed = seed
        for who in encounter.combatants:
            who.npc, who.owner = True, None
        table = duel()
        table.encounter, table.events = resolve(pack, encounter, Begin())
        while table.encounter.paused and table.encounter.round < 12:
            table.encounter, more = resolve(pack, table.encounter, Resume())
            table.events += more
        yield table
    wounds = [("torso", "chest", "inhibited", effect) for effect in ("deep_wound", "shallow_cut")]
    yield duel().given("Ada", *wounds).attack(MISS, TORSO)


def test_the_printed_terms_give_the_printed_totals():
    seen = set()
    for table in fights():
        for line in why(table, reveal=True):
            if " = " not in line:
                continue
            label, terms, *totals = re.split(": | = |, (?=rounded|raised|capped)", line.replace("−", "-"))
            seen.add(label.split("'s ")[-1])
            value = eval(re.sub(r"[A-Za-z][A-Za-z' -]*[A-Za-z]|L|%", "", terms).replace("×", "*").replace("÷", "/"))
            raw, *final = (float(re.search(r"-?[\d.]+", total)[0]) for total in totals)
            assert value == pytest.approx(raw, abs=0.0002 if "score" in label else 0.015), line
            if final:
                assert final[0] in ([math.floor(raw)] if "rounded" in line else [0, 6, 96]), line
    assert seen >= {"To hit", "guard", "Target", "DP", "Grip", "Damage", "Degrees", "Depth", "Excess", "Pain", "Trauma"}
    assert seen >= {"Bleeding", "initiative", "score", "position"}


def test_only_the_words_on_the_page_are_explained():
    table = duel().attack(100, TORSO)
    explained = " ".join(glossary(table.pack, why(table)))
    assert "melee skill" in explained
    assert "DP" not in explained


async def test_the_button_opens_with_the_arithmetic_and_leaves_out_the_prose(table):
    await table.ambush()
    attack = await table.public(table.ada, "attack", target="Bandit 1", say="For the mill!")
    page = text_of(await table.ada.click(attack.response, label="Why?"))
    assert re.match(r"Why\?\n(Ada moves.*\n\u200b\n)?\*\*Ada against Bandit 1\*\*", page)
    assert re.search(r"To hit: MWS \d+.*melee skill", page, re.DOTALL)
    assert "mill" not in page
