"""/help, through the real bot."""

import re

import pytest

from bot.features import load_features
from bot.features.help.command_text import leaves
from bot.features.help.index import articles, command_articles, look_up
from bot.features.help.topics import GUIDES, RULES
from bot.features.help.views import article_post
from rules.content.core import core_pack
from rules.tools.house_rules import overlay
from tests.support.paths import EXAMPLES
from tests.support.scenes import release_2_rules
from tests.support.table import controls_of, menu_of, text_of

WINTER = (EXAMPLES / "long_winter.toml").read_text("utf-8")
UNRULY = """
[weapons.a_weapon_with_the_longest_of_ids]
name = "**@everyone** <@1> {aimed}"
text = "# [a](b)"
dp = 50
damage = 1
[wound_effects.other_gut_wound]
name = "Gut wound"
""" + "".join(f'[conditions.c{n}]\nname = "{"*" * 58}{n}"\ntext = "{"_" * 300}"\n' for n in range(40))


async def house_rules(table, text):
    admin = table.member("Admin", manage_guild=True)
    assert "Added" in await table.private(admin, "pack add", file=("house.toml", text.encode()))


async def look(table, topic, member=None):
    return await table.private(member or table.ada, "help", topic=topic)


async def test_a_newcomer_learns_a_turn_in_one_screen_and_a_gm_finds_their_first_fight(table):
    home = await table.run(table.ada, "help")
    assert home.ephemeral
    assert all(words in text_of(home) for words in ("/join", "2 actions", "/attack"))
    assert len(text_of(home)) < 550
    assert "/encounter begin" in text_of(await table.choose(table.ada, home, "More help", "GM's first fight"))


@pytest.mark.parametrize(
    ("topic", "answer"),
    [
        ("INITIATIVE", "a d10 for each full 10 of AGL"),
        ("suffering", "6 pain (60%)"),
        (" gut_wound ", "5 blood a turn"),
        ("defend (card)", "+10 guard"),
        ("firebolt", "DP 56"),
        ("rapier", "guard 15"),
        ("leather", "value"),
        ("buckler", "Guard"),
        ("coward", "60% of pain"),
        ("ada", "MWS"),
        ("bandit", "MWS"),
        ("encounter add", "`creature` (required)"),
        ("/attack", "`aim`"),
        ("items", "**Smelling Salts**"),
        ("antidote", "Only on someone who is poisoned"),
        ("first aid", "at +20"),
        ("defending another", "+30 guard"),
        ("push", "against the target's STR"),
        ("contest", "**Parley**"),
        ("fists", "put their weapon away"),
        ("subdue", "−10 to hit"),
        ("lethal", "nobody dies"),
        ("fate", "from 0 to 5"),
        ("elite", "N − 1 turns"),
        ("prone", "knee, foot, hock or paw, on a failed AGL check. Stand Up ends it"),
        ("disarm", "of the weapon arm, on a failed STR check"),
        ("aim", "−30 if you aim at a **part**"),
        ("efforts", "**Hang On**"),
        ("crawl", "An effort, made once a round"),
        ("adrenaline", "lasts 2 such turns, or 4 of holding back"),
        ("bleeding", "Defend holds your bleeding"),
        ("styles", "also bleeds 1, 2 or 3"),
        ("mace", "trauma ×1.3"),
        ("parts", "**Arm, elbow**: d100 36–50 · pain ×2.5 · trauma ×0.6"),
        ("lacks", "does not bleed"),
        ("barrow dead", "Lacks: Pain, Blood, Adrenaline surge"),
        ("xyzzy", 'no help on "xyzzy"'),
    ],
)
async def test_anything_can_be_looked_up_as_it_is_typed(table, topic, answer):
    assert answer in await look(table, topic)


async def test_adrenaline_has_a_short_page_of_its_own(table):
    (page,) = (await table.run(table.ada, "help", topic="adrenaline")).response.embeds
    assert "Adrenaline" in page.title and "Adrenaline crash" in page.description and "Prone" not in page.description


async def test_an_ambiguous_name_lists_its_candidates(table):
    reply = await table.run(table.ada, "help", topic="band")
    assert "Bandit Archer (creature)" in text_of(reply)
    assert "RWS" in text_of(await table.choose(table.ada, reply, "Choose one", "Bandit Archer"))


async def test_suggestions_know_a_rule_by_its_other_names(table):
    assert (await table.suggested(table.ada, "help", "topic", "ambush"))[0] == "Rounds and initiative (rule)"
    assert "Rapier (weapon)" in await table.suggested(table.ada, "help", "topic", "rap")
    assert len(await table.suggested(table.ada, "help", "topic")) == 25


async def test_the_long_winter_changes_the_help_but_not_for_a_fight_already_started(table):
    await table.gather()
    await house_rules(table, WINTER + "[numbers]\naimed = -35\n")
    assert "**Distracted**: at 3 pain (30%)" in await look(table, "conditions")
    assert "−20 if you **aim**" in await look(table, "aiming")
    assert "older rules" in await look(table, "rime serpent")

    await table.public(table.gm, "encounter end")
    conditions = await look(table, "conditions")
    assert "**Distracted**: at 2 pain (20%)" in conditions
    assert "**Frostbitten**: at 4 chill (40%)" in conditions
    assert "−35 if you **aim**" in await look(table, "aiming")
    assert "**Shiver**" in await look(table, "duds")
    assert "**Serpent, coils (core)**: d100 16–80" in await look(table, "the body")
    assert "MWS 74" in await look(table, "rime serpent")


async def test_a_fight_under_the_rules_of_0_2_is_told_of_none_of_the_later_ones(table):
    await house_rules(table, (EXAMPLES / "rules-0.2.toml").read_text("utf-8"))
    await table.gather()
    await table.private(table.member("Owner", manage_guild=True), "pack remove", name="Rules 0.2")
    for topic in "efforts", "prone", "edge and weight":
        assert "older rules" in await look(table, topic)
    assert "**Arm, elbow**: d100 36–50 · pain ×1.5 · trauma ×1.5" in await look(table, "parts")
    pack = release_2_rules()
    book = "\n".join(line for each in articles(pack, []) if each.kind == "rule" for line in each.lines())
    assert "the limb is **severed**" in book
    assert not re.search(r"[Ee]ffort|Prone|Disarmed|Edge and weight|aim at a \*\*part|more ticks|Defend holds", book)


async def test_help_is_the_same_book_while_a_creature_is_hidden(table):
    before = [await look(table, topic) for topic in ("ogre", "maul")]
    await table.gather()
    await table.run(table.gm, "encounter add", creature="Ogre", name="Shadow", hidden=True)
    assert [await look(table, topic) for topic in ("ogre", "maul")] == before
    assert "only the numbers that you change are secret" in await look(table, "gm")


async def test_help_does_not_betray_a_private_preparation(table):
    wolf = await look(table, "wolf")
    await table.run(table.gm, "encounter start", private=True)
    await table.run(table.gm, "encounter add", creature="Wolf", hidden=True)
    await house_rules(table, WINTER)  # which the encounter, being older, does not have
    assert await look(table, "wolf") == wolf
    assert "MWS 74" in await look(table, "rime serpent")


async def test_everyday_words_find_their_topic(table):
    for typed, answer in {
        "house rules": "/pack add",
        "reminder": "Deadlines and reminders",
        "weapons": "**Rapier**",
        "creatures": "**Ogre**",
        "spells": "**Firebolt**",
        "line of sight": "Walls also block",
        "bandage": "Bandage (item)",
        "wolves": "Wolf (creature)",
        "injuries": "A roll under it is an **injury**",
        "parrying": "**Parry**",
        "how do I stop bleeding?": "give first aid",
        "diagonal": "diagonals too",
    }.items():
        assert answer in await look(table, typed), typed


def test_what_a_gm_would_type_finds_ground_goals_and_cues():
    everything = articles(core_pack(), command_articles(tuple(leaves(load_features()))))
    for key, typings in {
        "rule/terrain": ["terrain", "river", "smoke", "fog", "difficult terrain"],
        "terrain/cover": ["cover"],
        "terrain/pit": ["pits"],
        "rule/bystanders": ["hostage", "objects", "leading", "escort"],
        "rule/cues": ["reinforcements", "waves", "wave", "trigger", "when", "cue"],
        "rule/goals": ["objective", "goal", "win condition"],
        "rule/rulings": ["ruling", "stunt", "hold_act"],
        "rule/improvised": ["improvised status", "custom condition"],
    }.items():
        for typed in typings:
            assert key in [each.key for each in look_up(typed, everything)[:3]], typed


async def test_house_terrain_is_explained_from_its_data_and_an_encounter_keeps_its_cues_secret(table):
    await house_rules(table, WINTER)
    assert "costs 3" in await look(table, "snowdrift") and "+10 guard against shots" in await look(table, "snowdrift")
    assert "−10 to hit, −10 dodge" in await look(table, "river")
    sledge = await look(table, "last sledge")
    assert "Bring the sledge across" in sledge and not re.search("groans|Old Serpent|Snow-blind|round 4", sledge)
    assert "no help" in await look(table, "groans")


async def test_a_packs_text_stays_text_and_a_long_topic_has_pages(table):
    await house_rules(table, UNRULY)
    weapon = await look(table, "everyone")
    assert "\\*\\*@\u200beveryone\\*\\* \\<@1> {aimed}" in weapon
    assert "\\# \\[a\\](b)" in weapon
    first = await table.run(table.ada, "help", topic="statuses")
    more = next(each for each in controls_of(first) if each.get("label", "").startswith("More"))
    second = await table.ada.click(first.response, custom_id=more["custom_id"])
    assert "Page 2 of" in text_of(second)
    assert menu_of(second, "More help")


async def test_a_menu_outlives_the_pack_that_it_came_from(table):
    await house_rules(table, WINTER)
    reply = await table.run(table.ada, "help", topic="rime")
    await table.private(table.member("Owner", manage_guild=True), "pack remove", name="Long Winter")
    assert "no longer in the rules" in text_of(await table.choose(table.ada, reply, "Choose one", "Serpent"))


@pytest.mark.parametrize("source", [WINTER, UNRULY], ids=["winter", "unruly"])
def test_every_page_fits_discord_and_is_found_by_its_suggestion(source):
    everything = articles(overlay(core_pack(), source.encode()), command_articles(tuple(leaves(load_features()))))
    assert len({each.label for each in everything}) == len(everything)
    for article in everything:
        assert len(article.label) <= 100
        assert look_up(article.label, everything) == [article]
        for page in range(len("\n".join(article.lines())) // 3000 + 1):
            post = article_post(article, page)
            assert 0 < len(post.embeds[0].description) <= 4096
            assert len(post.embeds[0].title) <= 256
            *buttons, menu = post.rows
            assert all(len(button.id) <= 100 for row in buttons for button in row)
            assert len(menu.options) <= 25


def test_the_topics_name_only_real_commands():
    real = {each.name for each in load_features()} | {each.qualified_name for each in leaves(load_features())}
    named = {name for topic in (GUIDES | RULES).values() for name in re.findall(r"`/([^`]+)`", topic.text)}
    assert named - real == {"help topic"}
