"""Status and Why? say what a wound does now."""

import random
import re
from contextlib import suppress
from dataclasses import replace

import pytest

from bot.render.events.edits import WOUND_KINDS
from bot.render.explain import explain
from bot.render.status import overview_pages, status_pages
from rules.model.commands import ClearWound, End, GiveWound, SetState
from rules.util.refusal import Refusal
from tests.support.scenes import HIT, TORSO, duel, reserve, weapon


def status(table):
    return "\n".join(each.description for each in status_pages(table.scene, table["Bo"], reveal=True))


def bind(who):
    who.wounds = tuple(replace(wound, stanched=True) for wound in who.wounds)


def test_a_deep_wound_bleeds_until_it_is_bound_or_they_go_down():
    for stop in (lambda t: bind(t["Bo"]), lambda t: t.do(SetState(who=1, state="knocked_out"))):
        table = duel(None, None, reserve()).given("Bo", ("torso", "chest", "inhibited", "deep_wound"))
        assert "**Deep wound** (bleeds every turn) 🩸 0.3 L" in status(table)
        stop(table)
        assert "**Deep wound, bound**" in status(table) and "bleeds" not in status(table)


@pytest.mark.parametrize("state", ["knocked_out", "dying", "stabilised"])
def test_a_wound_that_was_called_bound_stays_so_when_the_gm_stands_them_up(state):
    table = duel(None, None, reserve()).given("Bo", ("torso", "chest", "inhibited", "deep_wound"))
    table.do(SetState(who=1, state=state))
    table.do(SetState(who=1, state="standing"))
    assert "**Deep wound, bound**" in status(table) and not table.scene.bleeding(table["Bo"])


def test_why_says_that_a_subduing_blow_is_bound_even_in_an_old_log():
    table = duel({"weapon": weapon(damage=5)}).attack(HIT, TORSO, 59, 1, subdue=True)
    for stored in (True, None):
        assert table.one("wound_effect_applied").bound
        events = [replace(e, bound=stored) if e.kind == "wound_effect_applied" else e for e in table.events]
        why = "\n".join(explain(table.scene, events))
        assert "Deep wound, bound" in why and "bleeds every turn" not in why


def test_a_useless_limb_shows_what_rules_it():
    table = duel().given("Bo", ("left_leg", "thigh", "inhibited", "wounded_leg"), ("left_leg", "thigh", "broken"))
    table.given("Bo", ("left_arm", "hand", "inhibited", "wounded_arm"), ("left_arm", "hand", "missing", "grazed_arm"))
    text = status(table)
    assert "critical injury, **useless** (speed 1, cannot sprint)" in text
    assert "Left arm: severed, **useless** (−20 to hit and guard) 🩸 0.5 L" in text
    assert not re.search("halved|Wounded|Grazed|Left hand", text)


@pytest.mark.parametrize("seed", range(8))
def test_status_never_contradicts_the_state(seed):
    luck, body = random.Random(seed), ("humanoid", "quadruped", "wyvern")[seed % 3]
    table = duel(None, {"body": body, "weapon": weapon(hands=0), "lacks": ["prone"]}, reserve())
    for turn in range(25):
        place = luck.choice(sorted(table.scene.plan(table["Bo"]).locations))
        part = luck.choice(sorted(table.pack.parts[table.scene.layout(table["Bo"]).locations[place].parts]))
        severity, grade = luck.choice(list(WOUND_KINDS.values()))
        wound = GiveWound(who=1, location=place, part=part, severity=severity, grade=grade)
        others = [ClearWound(who=1, index=0), SetState(who=1, state="knocked_out"), SetState(who=1, state="standing")]
        with suppress(Refusal):
            table.do(End() if turn == 24 else luck.choice([wound] * 5 + others))
        table.given("Bo", pain=0, trauma=0)
        if luck.random() < 0.2:
            bind(table["Bo"])
        assert_true_of(table, status(table))


def assert_true_of(table, text):
    scene, who = table.scene, table["Bo"]
    body, rate = scene.body(who), scene.bleeding(who)
    wounds = text.partition("__Wounds__")[2].partition("__Stats")[0]
    lines = [line for line in wounds.splitlines() for _ in range(int(line.partition("×")[2] or 1))]

    def total(pattern):
        return sum(float(found) for line in lines for found in re.findall(pattern, line))

    assert total(r"🩸 ([\d.]+) L") == pytest.approx(rate / 10)
    assert total(r"−(\d+) to hit") == (body.skill_penalty if who.standing else 0)
    for line in lines:
        assert "🩸" in line or not re.search("bleeds|open artery", line)
        assert not ("bound" in line and "🩸" in line)
    legs = {name for name, place in scene.layout(who).locations.items() if place.kind.role == "leg"}
    assert ("speed 1," in wounds) == bool(who.standing and body.critical & legs)
    if "speed 1," in wounds:
        assert "Speed 1" in text and not re.search(r"halved|−\d+ speed", wounds)
    if who.standing:
        assert ("cannot sprint" in wounds) == (not body.can_sprint)
    row = next(line for line in overview_pages(scene, reveal=True)[0].description.splitlines() if "Bo" in line)
    figure = status_pages(scene, who, reveal=True)[0].image
    assert ("bleeding" in row) == any(place.bleeding for place in figure.places) == bool(rate)
