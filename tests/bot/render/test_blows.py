"""The words of a blow: every combination has some, and none is absurd."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from bot.render.blows import blow_words
from bot.render.blows.phrases import PHRASES, phrases_for
from bot.render.events.attacks import blow_phrase
from bot.render.events.view import EventView
from rules.content.core import core_pack
from rules.content.language import Damage
from rules.model.commands import Add, Begin, Resume, Start
from rules.model.events import Blow
from rules.model.scene import Scene
from rules.model.settings import TableSettings
from rules.resolver import resolve, start
from rules.util.terms import SEVERITIES
from tests.support.scenes import CRITICAL, FLESH, HEAD, HIT, INJURY, LEFT_LEG, MISS, TORSO, duel, weapon

PACK = core_pack()
EYE, EAR, KNEE = 56, 72, 46
PART_FACTS = sorted({each.facts for key, each in PHRASES.parts.items() if key != "whole_limb"})
WEAPON_FACTS = sorted(
    {f"{how} {kind}" for kinds in PHRASES.kinds.values() for how, kind in kinds._asdict().items()}
    | {"ranged arrow bow"}
)


def phrase(table):
    index, blow = next((index, each) for index, each in enumerate(table.events) if isinstance(each, Blow))
    return blow_phrase(EventView(table.scene, table.events, reveal=False), index, blow)


def every_phrase(table, part=None, **changes):
    """All the ways in which the latest blow could be told, as one text."""
    blow = next(each for each in table.events if isinstance(each, Blow))
    return "\n".join(
        blow_words(table.scene, replace(blow, serial=n, manner_serial=n, **changes), part) for n in range(24)
    )


def combinations():
    """The facts of every blow that the rules can make."""
    wounds = [f"{what} {grade}" for what in ("wound", "own") for grade in SEVERITIES]
    wounds += [f"{what} {grade}" for what in ("subdue", "own") for grade in ("minor", "inhibited", "hard")]
    for arm, life in product(WEAPON_FACTS, ("living", "")):
        yield from (f"{arm} {life} unaimed {wound} {part}" for wound, part in product(wounds, PART_FACTS))
        yield from (f"{arm} {life} {rest}" for rest in ("wound missing end", "fated", "own unhurt"))
        yield from (f"{arm} thing {what} {grade}" for what, grade in product(("object", "own"), SEVERITIES))
        if not arm.startswith("unrolled"):
            states = product(("aimed", "unaimed"), ("sparing", ""), ("steady", "", "thing"))
            for state in map(" ".join, states):
                results = ("miss", "glanced", "glanced armour", "glanced hide", "parried", "parried shield")
                results += ("parried armed" if arm.startswith("melee") else "parried cover",)
                yield from (f"{arm} {life} {state} {result}" for result in results)


@cache
def pools():
    return {facts: phrases_for(facts) for facts in {frozenset(each.split()) for each in combinations()}}


def test_every_combination_has_words():
    assert [sorted(facts) for facts, phrases in pools().items() if not phrases] == []


def test_an_aimed_hit_has_words_wherever_an_unaimed_one_has():
    hits = [facts for facts in pools() if facts & {"wound", "subdue"} and "living" not in facts]
    assert [sorted(facts) for facts in hits if not phrases_for(facts - {"unaimed"} | {"aimed"})] == []


def test_every_phrase_fits_some_combination():
    written = {each for table in PHRASES.when.values() for phrases in table.values() for each in phrases}
    assert written - {each for phrases in pools().values() for each in phrases} == set()


@pytest.mark.parametrize(
    ("facts", "absurd"),
    [
        ("ear", "buries|mouthful|bone|deep"),
        ("eye", "buries|mouthful|to the bone"),
        ("soft", "bone|shatters"),
        ("membrane", "bone|shatters|deep"),
        ("unknown", "bone|skull|ribs|buries"),
        ("arrow missing limb", "off|away"),
        ("shot", "arrow|feather|shoots|sticking"),
        ("subdue", "buries|through|deep|splits|crush|blood|open"),
        ("object", "blood|bone|skin|{spot}"),
        ("bite parried", "parr"),
        ("fist parried", "parr"),
        ("ranged parried", "parr"),
        ("hide", "armour"),
    ],
)
def test_no_phrase_is_absurd(facts, absurd):
    told = {each for known, phrases in pools().items() if known >= set(facts.split()) for each in phrases}
    assert told and [each for each in told if re.search(absurd, each)] == []


def test_the_core_has_words_for_each_of_its_styles_and_parts():
    styles = {arm.style for arm in [*PACK.weapons.values(), PACK.unarmed]}
    styles |= {e.style for card in PACK.playable.values() for e in card.played_effects if isinstance(e, Damage)}
    parts = {
        re.sub("^(left|right)_", "", part) for name, table in PACK.parts.items() if name != "frame" for part in table
    }
    assert styles <= PHRASES.kinds.keys() and parts <= PHRASES.parts.keys()


def test_the_part_that_is_struck_chooses_the_words():
    axe = {"weapon": weapon(style="axe", damage=8)}
    assert phrase(duel(axe).attack(HIT, TORSO, INJURY, 1)) == "buries the blade in Bo's chest"
    assert phrase(duel(axe).attack(HIT, HEAD, INJURY, EAR, 1)) == "splits Bo's right ear"


def test_a_limb_comes_off_at_the_joint_but_not_to_an_arrow():
    dice = HIT, LEFT_LEG, CRITICAL, KNEE, 100
    assert phrase(duel({"weapon": weapon(style="blade")}).attack(*dice)) == "takes Bo's left leg off at the knee"
    bow = weapon(style="arrow", mode="ranged", lines={"missile": "a bolt"})
    assert phrase(duel({"weapon": bow}).attack(*dice)) == "ruins Bo's left knee for good with a bolt"


def test_an_aimed_blow_says_so_whether_it_lands_or_not():
    sword = {"weapon": weapon(style="blade")}
    assert phrase(duel(sword).attack(MISS, aim="left_leg.knee")) == "goes for Bo's left knee and misses"
    assert phrase(duel(sword).attack(HIT, FLESH, aim="left_leg.knee")) == "goes for Bo's left knee and nicks it"
    assert phrase(duel(sword).attack(HIT, FLESH, aim="left_arm.fingers")) == "goes for Bo's fingers and nicks them"
    assert phrase(duel(sword).attack(HIT, FLESH, KNEE, aim="left_leg")) == "goes for the leg and nicks Bo's left knee"


def test_a_subduing_blow_does_not_read_as_a_kill():
    axe = {"weapon": weapon(style="axe")}
    chosen = duel(axe, None).attack(HIT, TORSO, CRITICAL, 1, subdue=True)
    bout = duel(axe)
    bout.encounter.settings = TableSettings(lethal=False)
    assert phrase(chosen) == phrase(bout.attack(HIT, TORSO, CRITICAL, 1)) == "batters Bo's chest with the flat"
    assert phrase(duel(axe).attack(MISS, TORSO, subdue=True)) == "tries to subdue Bo, and misses"


def test_a_blow_stored_by_an_earlier_release_has_words_too():
    stored = {"weapon_id": "", "subduing": None, "steady": False}
    assert "sends an arrow wide of Bo" in every_phrase(duel({"weapon": "longbow"}).attack(MISS, TORSO), **stored)
    assert "tries to subdue Bo" in every_phrase(duel().attack(MISS, TORSO, subdue=True), **stored)


def test_only_someone_on_their_feet_ducks():
    ducks = re.compile("slips aside|twists|dodges|sees it coming|out of the way")
    assert ducks.search(every_phrase(duel().attack(MISS, TORSO)))
    assert not ducks.search(every_phrase(duel().given("Bo", condition="prone").attack(MISS, TORSO)))


def test_the_bloodless_do_not_bleed():
    def told(**sheet):
        return every_phrase(duel({"weapon": weapon(style="bite")}, sheet).attack(HIT, TORSO, FLESH, 1), "chest")

    assert "blood" in told() and not re.search("blood|skin", told(lacks=["blood"]))


def test_a_wolf_has_a_hide_and_a_shield_stops_a_shot():
    wolf = duel(None, {"body": "quadruped", "weapon": "fangs", "armour": {"torso": {"modifier": -10}}}).attack(45, 50)
    assert "hide" in every_phrase(wolf) and "armour" not in every_phrase(wolf)
    shot = duel({"weapon": "javelins"}, {"shield": "round_shield"}).attack(45, TORSO)
    assert phrase(shot) == "hits Bo's shield with a javelin"


def test_a_caster_caught_in_their_own_spell_is_not_named_twice():
    table = duel({"caster": "arcane", "spells": ["frost_burst"]}, {"stats": {"agl": 10}})
    table.play("Ada", "frost_burst", "Bo", [1, *[TORSO, 99, 1, 99, 1] * 2])
    assert phrase(table) == "is nipped on the chest by their own spell"


@pytest.mark.parametrize(("name", "owned"), [("Rats", "Rats'"), ("Boss", "Boss's"), ("*{foe}*", r"\*{foe}\*'s")])
def test_any_name_has_its_possessive(name, owned):
    table = duel().attack(HIT, TORSO, INJURY, 1)
    table["Bo"].name = name
    assert phrase(table) == f"swings into {owned} chest"


def fought(foe, count, *, lethal=True, seed=1):
    encounter, events = start(Start(title="Trial", gm=1, seed=seed, settings=TableSettings(lethal=lethal)))
    party = [Add(sheet=PACK.characters[name], side="Party", npc=True) for name in ("ada", "bram", "cato", "dara")]
    foes = Add(sheet=PACK.creatures[foe], side="Foes", npc=True, count=count)
    for command in [*party, foes, Begin(), *[Resume()] * 20]:
        if encounter.phase != "ended":
            encounter, more = resolve(PACK, encounter, command)
            events = [*events, *more]
    return EventView(Scene(PACK, encounter), events, reveal=False)


@pytest.mark.parametrize(("foe", "lethal"), [("bandit", True), ("wolf", True), ("goblin", False)])
def test_no_phrase_is_worn_out_in_a_fight(foe, lethal):
    view = fought(foe, 6, lethal=lethal)
    names = [who.name for who in view.combatants]
    names += [each.replace("_", " ") for each in [*PHRASES.parts, *PACK.location_kinds, "hind_leg", "foreleg"]]
    particular = re.compile(rf"\b(?:left |right )?(?:{'|'.join(names)})\b")
    blows = [blow_phrase(view, index, each) for index, each in enumerate(view.events) if isinstance(each, Blow)]
    ((_, most),) = Counter(particular.sub("", each) for each in blows).most_common(1)
    assert len(blows) > 20 and most <= max(2, len(blows) / 20)
