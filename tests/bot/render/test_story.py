"""What the channel is left with, and what a prompt has to say."""

import pytest

from bot.render.events import detail_lines
from bot.render.summary import summarise
from bot.render.summary.paragraph import Speech
from tests.support import scenes
from tests.support.faults import duel, fail
from tests.support.scenes import CRITICAL, HIT, INJURY, LEFT_LEG, MISS, TORSO
from tests.support.table import controls_of, text_of

THIGH = 1


def told(table):
    return summarise(table.scene, table.events)


def test_a_blow_is_a_sentence_its_roll_and_what_changed():
    table = scenes.duel({"weapon": scenes.weapon(damage=4), "at": (4, 5)})
    table.attack(HIT, LEFT_LEG, INJURY, THIGH, say="For the mill!")
    assert told(table) == [
        Speech(0, "For the mill!"),
        "Ada swings into Bo's left thigh. Bo is bleeding from an artery and limping badly.",
        "1 against 50 · Bo: injury · bleeding 0.5 L · pain 15% · trauma 20%",
    ]


def test_bleeding_is_told_only_when_it_tells_and_apart_from_what_its_bearer_did():
    table = scenes.duel().given("Ada", ("torso", "chest", "inhibited", "deep_wound")).attack(MISS, TORSO)
    assert told(table) == ["Ada misses Bo (100 against 50)."]
    assert told(table.passes().attack(MISS, TORSO))[0].endswith("(100 against 50). Ada is getting faint (blood 4.4 L).")


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ((100,), "Ada tries in vain to cast **Firebolt** (100 against 55)."),
        ((1, 7), "Ada casts **Firebolt** on Bo, who dodges (7 against 30)."),
    ],
)
def test_a_spell_is_one_sentence_with_the_roll_that_decided_it(dice, expected):
    table = scenes.duel({"caster": "arcane", "spells": ["firebolt"]}).play("Ada", "firebolt", "Bo", dice)
    assert told(table) == [expected]


def test_the_blow_that_ruins_a_leg_is_told_before_the_check_to_keep_it():
    table = scenes.duel().attack(HIT, LEFT_LEG, CRITICAL, THIGH, 1)
    full = "\n".join(detail_lines(table.scene, table.events))
    assert full.index("critical injury") < full.index("to keep the limb")


async def test_story_is_the_default_and_full_keeps_the_arithmetic(table):
    await duel(table)
    brief = text_of(await table.public(table.ada, "attack", target="Bandit"))
    assert " against " in brief and "MWS" not in brief
    await table.public(table.gm, "encounter settings", detail="full")
    assert "MWS" in text_of(await table.public(table.bram, "attack", target="Bandit"))


async def test_a_spent_prompt_leaves_its_message_and_why_stays(table):
    await duel(table)
    first = (await table.public(table.ada, "attack", target="Bandit", say="Ha!")).response
    table.env.http_requests.clear()
    await table.public(table.bram, "defend")
    assert [each["label"] for each in controls_of(first)] == ["Why?"]
    assert not first.content and "**Bram** at" not in text_of(first) and "Ha!" in text_of(first)
    assert [each.method for each in table.env.http_requests if each.path.endswith(str(first.id))] == ["PATCH"]


async def test_a_prompt_that_cannot_be_taken_off_is_left_and_play_goes_on(table):
    begun = (await duel(table)).response
    fail(table, ("PATCH", f"/channels/*/messages/{begun.id}"), 400, 30046)
    await table.public(table.ada, "defend")
    await table.env.advance_time(3600)
    assert len([each for each in table.env.http_requests if each.path.endswith(str(begun.id))]) == 1
    assert not (await table.bram.click(begun, label="Defend")).ephemeral


async def test_setting_up_is_one_line_a_step(table):
    await table.public(table.gm, "encounter start")
    assert text_of(await table.public(table.ada, "join", character="Ada")) == "Ada joins Party."
    assert "begins the fight" in text_of(table.channel.pinned_messages()[0])


async def test_the_prompt_counts_the_turns_of_whoever_bleeds_or_is_dying(table):
    await duel(table)
    await table.public(table.gm, "gm wound", who="Ada", where="torso", kind="injury, severe effect")
    assert "0.5 L a turn: **Lightheaded**" in text_of(await table.public(table.gm, "gm place", who="Ada", at="A1"))
    assert "Ada bleeds to death as this turn ends" in text_of(
        await table.public(table.gm, "gm set", who="Ada", resource="blood", value="0.5L")
    )
    await table.public(table.gm, "gm place", who="Bram", at="A2")
    dying = await table.public(table.gm, "gm state", who="Ada", state="dying")
    assert "Ada is dying, one step away: 1 turn left" in text_of(dying)  # her open turn was the first of two


async def test_the_first_press_in_a_turn_tells_what_was_missed(table):
    await duel(table)
    await table.public(table.ada, "defend")
    await table.public(table.gm, "gm wound", who="Ada", where="head", kind="flesh wound")
    prompt = (await table.public(table.bram, "pass")).response
    first = (await table.ada.click(prompt, label="Move")).response.content
    assert "The GM wounds Ada" in first and "Bram passes" in first and "Ada braces" not in first
    assert not (await table.ada.click(prompt, label="Move")).response.content


async def test_the_log_is_a_story_that_is_safe_to_share(table):
    await table.run(table.gm, "encounter start", title="The mill", private=True)
    await table.run(table.gm, "encounter add", creature="Bandit")
    await table.run(table.gm, "encounter add", creature="Wolf")
    await table.run(table.gm, "encounter remove", who="Wolf")
    await table.run(table.gm, "gm narrate", text="Fog lies on the race.")
    await table.public(table.gm, "encounter open")
    await table.public(table.ada, "join", character="Ada")
    await table.public(table.bram, "join", character="Bram")
    await table.public(table.gm, "gm narrate", text="Dusk.")
    await table.public(table.gm, "encounter begin", ambush="Party")
    await table.public(table.ada, "pass", say="Never said.")
    await table.public(table.gm, "encounter undo")
    await table.public(table.gm, "gm appoint", member=table.stranger)
    await table.public(table.gm, "gm place", who="Bram", side="Foes")
    await table.public(table.bram, "attack", target="Ada", say="*Sorry.*")
    await table.public(table.gm, "encounter end")
    await table.public(table.gm, "gm narrate", text="The wheel turns on.")

    log = (await (await table.run(table.gm, "encounter log")).response.attachments[0].read()).decode()
    order = [
        "# The mill",
        "**Party:** Ada, Bram",
        "Fog lies",
        "Dusk.",
        "## Ambush",
        "*Sorry.*",
        "## How it ended",
        "## Epilogue",
        "wheel",
    ]
    assert [log.index(each) for each in order] == sorted(log.index(each) for each in order)
    for unwanted in ("Wolf", "Never said", "undo", " against ", str(table.stranger.id)):
        assert unwanted not in log
