"""Aimed parts, cuts, lost parts and bloodless creatures, as the story, Why?, Status and the pictures tell them."""

from dataclasses import replace

from bot.features.campaign.views import recovery
from bot.render.body import body_picture
from bot.render.describe import wound_lines
from bot.render.events import detail_lines
from bot.render.explain import explain
from bot.render.images.body import draw_body
from bot.render.map import map_picture
from bot.render.status import status_pages
from bot.render.summary import summarise
from rules.flow.between_fights import carried_out_of, rested
from rules.model.commands import GiveWound
from rules.model.events import DeathResisted
from tests.support.scenes import CRITICAL, HIT, INJURY, duel, reserve, weapon
from tests.support.table import text_of

FAILS = 99


def struck(style, aim, *dice, bo=None):
    return duel({"weapon": weapon(damage=5, style=style)}, bo, reserve()).attack(HIT, *dice, aim=aim)


def story(table):
    return "\n".join(summarise(table.scene, table.events))


def why(table):
    return "\n".join(explain(table.scene, table.events))


def status(table, reveal=True):
    return "\n".join(each.description for each in status_pages(table.scene, table["Bo"], reveal=reveal))


def place(table, location):
    return next(each for each in body_picture(table.scene, table["Bo"], reveal=True).places if each.id == location)


def test_a_cut_to_the_sword_hand_bleeds_and_disarms():
    table = struck("blade", "right_arm.hand", INJURY, FAILS)
    assert "bleeding 0.2 L" in story(table) and "is **disarmed**" in story(table)
    assert "right hand, bleeding" in "\n".join(detail_lines(table.scene, table.events))
    for line in (
        "aimed at the right hand",
        "Part: right hand, with no roll",
        "The cut bleeds 0.2 L a turn",
        "Pain: injury 10% × hand 2.5 = 25%",
        "Trauma: injury 5% × hand 0.6 = 3%",
        "STR check** not to be Disarmed",
    ):
        assert line in why(table)
    assert story(table.play("Bo", "pick_up")) == "Bo snatches up the fallen weapon."
    assert "saves 0.2 L of blood" in why(table.play("Bo", "defend"))


def test_a_blunt_blow_to_the_knee_adds_its_weight_and_no_blood():
    table = struck("blunt", "left_leg.knee", INJURY, FAILS)
    assert "Trauma: injury 5% × knee 0.6 × weight 1.3 = 3.9%" in why(table)
    assert "bleed" not in story(table) + why(table) and "falls **prone**" in story(table)


def test_why_keeps_a_hidden_creatures_bleeding_and_hanging_on_in_words():
    table = struck("blade", "right_arm.hand", INJURY, FAILS)
    events = [*table.events, *table.play("Bo", "defend").events, DeathResisted(1, 20)]
    assert "+20 to the next check against death" in "\n".join(explain(table.scene, events))
    table["Bo"].hidden = True
    told = "\n".join(explain(table.scene, events))
    assert "The cut bleeds" in told and not any(each.isdigit() for each in told)


def test_a_severed_hand_is_told_as_the_hand_until_the_arm_has_healed_and_after():
    table = struck("blunt", "left_arm.hand", CRITICAL, FAILS, bo={"lacks": ["pain"]})
    assert "Bo's left hand" in story(table) and "Left hand: severed, **left arm useless**" in status(table)
    assert "Left arm: hand severed, useless" in body_picture(table.scene, table["Bo"], reveal=True).alt
    carried, days = carried_out_of(table.pack, table["Bo"]), table.pack.numbers.critical_rest_days
    sooner, healed = rested(table.pack, carried, days - 1), rested(table.pack, carried, days)
    assert "left arm (hand severed; useless, 1 more day)" in recovery(table.pack, "Bo", carried, sooner)
    assert "Healed: left arm (1 injury). Left: left arm (hand severed)." in recovery(table.pack, "Bo", sooner, healed)
    table["Bo"].wounds = healed.wounds
    assert wound_lines(table.scene, table["Bo"], numbers=True) == ["Left hand: severed, **healed over**"]
    assert (place(table, "left_arm").worst, place(table, "left_arm").loss) == (None, "hand severed")
    assert not any(token.hurt for token in map_picture(table.scene).tokens)


def test_more_of_a_limb_is_drawn_as_gone_the_higher_it_is_cut():
    def drawn(part):
        table = duel(None, {"lacks": ["pain", "trauma"]}, reserve())
        table.do(GiveWound(who=1, location="left_arm", part=part, severity="missing"))
        return draw_body(body_picture(table.scene, table["Bo"], reveal=True, small=True))

    assert len({drawn(part) for part in ("hand", "forearm", "upper_arm")}) == 3


def test_a_stump_stands_for_the_wounds_on_what_was_lost():
    table = duel(None, {"lacks": ["pain", "trauma"]}, reserve()).given("Bo", ("left_arm", "hand", "inhibited"))
    for part, listed in (
        ("fingers", ["Left hand", "Left fingers"]),
        ("elbow", ["Left elbow"]),
        ("upper_arm", ["Left arm"]),
    ):
        table.do(GiveWound(who=1, location="left_arm", part=part, severity="missing"))
        assert [line.partition(":")[0] for line in wound_lines(table.scene, table["Bo"], numbers=True)] == listed


def test_a_creature_with_no_pain_or_blood_shows_neither_unless_that_is_a_secret():
    table = struck("blade", "torso.chest", INJURY, bo={"lacks": ["pain", "blood", "adrenaline_surge"]})
    assert "Deep wound" in why(table)
    assert not any(word in (story(table) + why(table)).lower() for word in ("pain", "bound", "bleed"))
    assert "Is without: pain, blood, adrenaline surge" in status(table) and "Blood" not in status(table)
    assert [gauge.id for gauge in body_picture(table.scene, table["Bo"], reveal=True).gauges] == ["trauma"]
    table.encounter.combatants[1] = replace(table["Bo"], hidden=True)
    assert "Blood: full" in status(table, reveal=False) and "without" not in status(table, reveal=False)


async def test_a_gm_severs_a_part_or_a_limb_and_heals_it(table):
    await table.ambush()
    for who, where in ("Bandit 1", "left hand"), ("Bandit 2", "left arm"):
        result = await table.public(table.gm, "gm wound", who=who, where=where, kind="severed")
        assert f"wounds {who}'s {where}" in text_of(result) and "severed" in text_of(result)
    left = await table.suggested(table.gm, "gm wound", "where", "left arm", who="Bandit 1")
    assert "left arm: forearm" in left and "left arm: thumb" not in left
    assert "(left hand: severed)" in text_of(await table.public(table.gm, "gm heal", who="Bandit 1", wound="hand"))
