"""The lines that a pack gives a weapon or a card."""

import json

import pytest

from bot.render.events import detail_lines
from bot.render.summary import summarise
from rules.content.core import core_pack
from rules.content.lines import MAX_LINE, MAX_LINES
from rules.tools.house_rules import overlay
from rules.util.refusal import Refusal
from tests.bot.features.privacy.test_keeping_data import everything_in
from tests.support import scenes
from tests.support.faults import fail, posts
from tests.support.scenes import CRITICAL, FLESH, HIT, INJURY, LEFT_LEG, MISS, TORSO, weapon
from tests.support.table import text_of

KNEE, PASS = 46, 1
WESTERN = """
format = 3
[weapons.revolver]
dp = 60
damage = 0
mode = "ranged"
range = 12
[weapons.revolver.lines]
missile = "a bullet"
hit = "Shoots {Foe} in the { place }."
critical = "blows a hole in {foe}'s {place}"
miss = ["kicks up dust beside {foe}", "fires high over {target}"]
[cards.brace.lines]
play = ["digs in", "sets both heels"]
[spells.firebolt.lines]
hit = "sets {foe}'s {place} alight"
miss = "gets only smoke"
[cards.hamstring.lines]
hit = "shoots {foe}'s leg from under them"
"""
PACK = overlay(core_pack(), WESTERN.encode())
ARMED = {"weapon": "revolver"}


def told(table, events=None):
    parts = summarise(table.scene, events or table.events, figures=False)
    return "\n".join(each for each in parts if isinstance(each, str))


def duel(ada=ARMED, bo=None):
    return scenes.duel(ada, bo, pack=PACK)


def test_a_hit_has_the_line_of_its_severity_or_else_the_one_for_any_hit():
    assert "Ada shoots Bo in the left knee" in told(duel().attack(HIT, LEFT_LEG, FLESH, KNEE))
    assert "Ada blows a hole in Bo's left knee" in told(duel().attack(HIT, LEFT_LEG, CRITICAL, KNEE, PASS))


def test_lines_take_turns():
    table = duel()
    assert "kicks up dust beside Bo" in told(table.attack(MISS, TORSO))
    assert "fires high over Bo" in told(table.passes().attack(MISS, TORSO))


def test_an_aim_is_still_told():
    assert "goes for the knee, but kicks up dust" in told(duel().attack(MISS, aim="left_leg.knee"))
    assert "takes aim and shoots Bo in the left knee" in told(duel().attack(HIT, FLESH, aim="left_leg.knee"))


def test_where_there_is_no_line_the_bots_words_name_the_missile():
    assert "hits Bo's shield with a bullet" in told(duel(bo={"shield": "round_shield"}).attack(45, TORSO))


def test_a_cards_line_comes_before_the_weapons():
    table = duel().given("Ada", hand=["hamstring"]).play("Ada", "hamstring", "Bo", [HIT, FLESH, KNEE])
    assert "shoots Bo's leg from under them" in told(table)


def test_a_spell_has_its_lines():
    caster = {"caster": "arcane", "spells": ["firebolt"]}
    table = duel(caster).play("Ada", "firebolt", "Bo", [PASS, 100, TORSO, 99, 1, 99, 1, 99, 1])
    assert "sets Bo's chest alight" in told(table)
    assert "Ada gets only smoke (**Firebolt**)" in told(duel(caster).play("Ada", "firebolt", "Bo", [MISS]))


def test_a_card_that_is_played_has_its_line_and_its_name():
    table = duel().given("Ada", hand=["brace", "brace"])
    assert "Ada digs in (**Brace**)" in told(table.play("Ada", "brace"))
    assert "Ada sets both heels (**Brace**)" in told(table.play("Ada", "brace"))


def test_an_old_blow_keeps_its_line_after_a_change_to_a_weapon_of_the_same_name():
    heirloom = weapon(name="Revolver", lines={"hit": "pistol-whips {foe}"})
    table = duel({"weapon": heirloom, "spare_weapons": ["revolver"]})
    first = table.attack(HIT, TORSO, FLESH, 1).events
    table.passes().play("Ada", "change_weapon", weapon="revolver")
    while table.up != ["Ada"]:
        table.passes()
    assert "shoots Bo in the chest" in told(table.attack(HIT, TORSO, FLESH, 1))
    assert "pistol-whips Bo" in told(table, first) and "pistol-whips Bo" in detail_lines(table.scene, first)[0]


def test_a_line_stays_text():
    table = duel({"weapon": weapon(lines={"hit": "hails <@1>\n# and **@every{foe}** 100%s"})})
    table.attack(HIT, TORSO, INJURY, 1)["Bo"].name = "one {place}"
    assert "Ada hails \\<@1> # and \\*\\*@\u200beveryone {place}\\*\\* 100%s" in told(table)


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ('weapons.club.lines.hit = "hits {fo}"', "weapons.club.lines.hit[0]: {fo} is not a placeholder. Use {foe} or"),
        ('weapons.club.lines.hit = "hits {foe.__class__}"', "{foe.__class__} is not a placeholder"),
        ('weapons.club.lines.hit = "hits {foe"', "a brace has no partner"),
        ('weapons.club.lines.hit = "{foe} reels"', "begin with a verb"),
        ('weapons.club.lines.hit = " "', "begin with a verb"),
        ('weapons.club.lines.play = "waves it"', "weapons.club.lines.play: this key is not known"),
        (f'weapons.club.lines.hit = "{"x" * (MAX_LINE + 1)}"', f"at most {MAX_LINE} characters"),
        (f"weapons.club.lines.hit = {['hits'] * (MAX_LINES + 1)}", f"at most {MAX_LINES} items"),
        ('cards.feint.lines.play = "eyes the {place}"', "play cannot use {place}"),
        ('cards.brace.lines.play = "glares at {foe}"', "the card is played on nobody"),
        ('creatures.cart.weapon.lines.hit = "hits {who}"', "creatures.cart.weapon.lines.hit[0]: {who} is not"),
    ],
)
def test_a_faulty_line_is_refused_with_its_place_and_its_cure(written, fault):
    with pytest.raises(Refusal) as caught:
        overlay(core_pack(), f"format = 3\n{written}".encode())
    assert fault in str(caught.value)


async def wren_ambushes(table):
    """Wren, whose player wrote her weapon's lines, and Bram are to act."""
    lines = dict.fromkeys(["hit", "miss"], "twirls the parasol at {foe}")
    sheet = {"name": "Wren", "weapon": weapon(name="Brolly", range=26, lines=lines)}
    await table.private(table.ada, "character import", file=("wren.json", json.dumps(sheet).encode()))
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Wren")
    await table.public(table.bram, "join", character="Bram")
    await table.public(table.gm, "encounter add", creature="Villager", count=2)
    await table.public(table.gm, "gm status", who="Wren", status="Blessed by the GM", hit=100)
    await table.public(table.gm, "encounter begin", ambush="Party")


async def test_a_players_own_lines_are_told_and_logged_and_go_with_their_data(table):
    await wren_ambushes(table)
    assert "twirls the parasol at Villager" in text_of(await table.public(table.ada, "attack", target="Villager 1"))
    await table.public(table.gm, "gm narrate", text="Rain.")
    await table.public(table.gm, "encounter undo")

    async def log():
        return (await (await table.run(table.gm, "encounter log")).response.attachments[0].read()).decode()

    assert "twirls the parasol at Villager" in await log()
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    assert "parasol" not in await log() + everything_in(table.database)
    await table.public(table.gm, "encounter undo")
    assert (await table.who("Wren")).sheet.weapon.lines.hit == []


async def test_a_players_own_lines_go_from_a_post_that_waits_although_the_step_was_anothers(table):
    await wren_ambushes(table)
    fail(table, posts(table), 503)
    fail(table, ("POST", "/interactions/*"), 503, times=1)
    await table.gm.slash(table.channel, "attack", target="Villager 1", **{"as": "Wren"})
    assert "parasol" in str(await table.bot.database.rows("SELECT post FROM outbox"))
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    assert "parasol" not in everything_in(table.database)
