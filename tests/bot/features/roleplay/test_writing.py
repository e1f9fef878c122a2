"""The Write button, /say, and words that are never lost."""

import pytest

from tests.support.faults import HOUR, duel, fail
from tests.support.table import controls_of, text_of

WORDS = 'She goes in *low*.\n\n"For the mill!"'


def spoken(table):
    """Each speaker and their words, in all public messages."""
    messages = [each for each in table.channel.history() if not each.flags.ephemeral]
    return [(embed.author.name, embed.description) for each in messages for embed in each.embeds if embed.author.name]


async def open_box(table, member):
    prompt = next(each for each in reversed(table.channel.history()) if "Write" in labels(each))
    return await member.click(prompt, label="Write")


def labels(message):
    return [each.get("label") for each in controls_of(message)]


def text_field(box):
    return box.modal["components"][0]["component"]


async def write(table, member, text=WORDS, **choices):
    return await member.submit_modal(
        await open_box(table, member), {"text": text, **{field: [value] for field, value in choices.items()}}
    )


async def test_a_draft_survives_a_refusal_and_a_restart_and_goes_out_ahead_of_the_action(table):
    await duel(table)
    box = await open_box(table, table.ada)
    assert text_field(box)["max_length"] == 3000
    await table.restart()
    saved = await table.ada.submit_modal(box, {"text": WORDS})
    assert saved.ephemeral and spoken(table) == []
    await table.private(table.ada, "attack", target="nobody")
    await table.restart()
    assert text_field(await open_box(table, table.ada))["value"] == WORDS

    result = await table.ada.click(saved.response, label="Defend")
    words, told, _ = table.channel.last_message.embeds
    assert result.acknowledged and (words.author.name, words.description) == ("Ada", WORDS)
    assert told.description == "Ada braces for the next blow."
    assert not text_field(await open_box(table, table.ada)).get("value")


@pytest.mark.parametrize("how", ["typed", "orders", "deadline"])
async def test_words_go_out_however_the_action_is_taken(table, how):
    await duel(table)
    if how == "orders":
        await table.public(table.ada, "defend")
        await table.run(table.ada, "orders queue", action="defend")
    await write(table, table.ada)
    if how == "deadline":
        await table.env.advance_time(21 * HOUR)
        await table.env.advance_time(4 * HOUR)
    else:
        await table.public(table.ada if how == "typed" else table.bram, "defend")
    assert spoken(table) == [("Ada", WORDS)]


async def test_an_undo_gives_words_back_and_keeps_newer_ones(table):
    await duel(table)
    await write(table, table.ada, "First.")
    await table.public(table.ada, "defend", say="Second.")
    await write(table, table.ada, "Third.")
    await table.public(table.gm, "encounter undo")
    assert text_field(await open_box(table, table.ada))["value"] == "First.\n\nSecond.\n\nThird."
    await table.public(table.gm, "gm narrate", text="Rain.")
    await table.public(table.gm, "encounter undo")
    assert text_field(await open_box(table, table.gm))["value"] == "Rain."


async def test_a_draft_is_edited_posted_at_once_or_thrown_away(table):
    await duel(table)
    await write(table, table.ada, "One")
    saved = await write(table, table.ada, "Two")
    await table.ada.click(saved.response, label="Post now")
    await write(table, table.ada, "Three", when="now")
    await write(table, table.ada, "Four")
    assert "gone" in text_of(await write(table, table.ada, ""))
    await table.public(table.ada, "defend")
    assert spoken(table) == [("Ada", "Two"), ("Ada", "Three")]


async def test_two_boxes_that_were_open_together_both_count(table):
    await duel(table)
    for box, text in zip([await open_box(table, table.ada) for _ in range(2)], "AB", strict=True):
        await table.ada.submit_modal(box, {"text": text})
    assert (await table.who("Ada")).drafts == ("A\n\nB",)


async def test_anyone_speaks_at_any_time_and_the_prompt_stays(table):
    prompt = (await duel(table)).response
    due = (await table.session()).clock
    await table.public(table.ada, "say", text="Hold!")
    await write(table, table.gm, "Rain falls.")
    await write(table, table.gm, "Yield!", speaker=str((await table.who("Bandit")).id), when="now")
    assert "Attack" in labels(prompt) and (await table.session()).clock == due
    await table.public(table.gm, "gm state", who="Ada", state="dying")
    await table.public(table.ada, "say", text="Go on without me.")
    await table.public(table.gm, "encounter end")
    await write(table, table.bram, "He buries her.")
    assert [name for name, _ in spoken(table)] == ["Ada", "The GM", "Bandit", "Ada", "Bram"]
    assert "not yours" in await table.private(table.ada, "say", text="I lose", as_="Bram")


async def test_refused_words_are_handed_back_whole_and_can_be_kept(table):
    await duel(table)
    long = " ".join(["word"] * 599)
    refused = await table.run(table.ada, "attack", target="nobody", say=long)
    assert text_field(await table.ada.click(refused.response, label="Keep my words"))["value"] == long
    box = await open_box(table, table.ada)
    await table.public(table.gm, "encounter end")
    await table.public(table.gm, "encounter start")
    assert "Too late." in text_of(await table.ada.submit_modal(box, {"text": "Too late."}))


async def test_words_go_with_the_button_that_gets_past_a_refusal(table):
    await duel(table)
    await table.public(table.gm, "gm set", who="Ada", resource="pain", value="65%")
    refused = await table.run(table.ada, "defend", say="Not now!")
    await table.ada.click(refused.response, label="Play Retch")
    assert spoken(table) == [("Ada", "Not now!")]


async def test_what_does_not_fit_one_message_goes_on_in_the_next_with_the_call_last(table):
    await duel(table)
    await table.public(table.bram, "defend")
    await write(table, table.ada, "[" * 3000)
    fail(table, ("POST", f"/channels/{table.channel.id}/messages"), 503, times=1)
    first = await table.public(table.ada, "defend", say="x" * 3000)
    await table.restart()
    await table.env.advance_time(60)
    text = "".join(words for _, words in spoken(table))
    assert (text.count("["), text.count("x")) == (3000, 3000)
    assert not first.response.content and not controls_of(first)
    assert table.pinged(table.channel.last_message) and "Attack" in labels(table.channel.last_message)

    await table.public(table.gm, "encounter undo")
    with_words = [each for each in table.channel.history() if any(embed.author.name for embed in each.embeds)]
    assert len(with_words) > 1 and all("Undone" in each.content for each in with_words if not each.flags.ephemeral)


async def test_deleting_ones_data_takes_drafts_and_words_too(table):
    await duel(table)
    await table.public(table.ada, "say", text="Spoken secret")
    await write(table, table.ada, "Drafted secret")
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    log = await (await table.run(table.gm, "encounter log", format="json")).response.attachments[0].read()
    assert b"secret" not in log and (await table.state()).combatants[0].drafts == ()


async def test_undone_speech_can_be_reopened_but_never_goes_out_by_itself(table):
    await duel(table)
    await table.public(table.ada, "say", text="Unwelcome")
    assert "under **Write**" in text_of(await table.public(table.gm, "encounter undo"))
    await table.public(table.ada, "defend")
    assert spoken(table) == [("Ada", "Unwelcome")]
    assert text_field(await open_box(table, table.ada))["value"] == "Unwelcome"
    await table.public(table.ada, "say", text="Unwelcome")
    assert not text_field(await open_box(table, table.ada)).get("value")


async def test_words_typed_again_after_an_undo_are_said_once(table):
    await duel(table)
    await write(table, table.ada, "First.")
    await table.public(table.ada, "defend", say="Second.")
    await table.public(table.gm, "encounter undo")
    await table.public(table.ada, "defend", say="Second.")
    assert [words for _, words in spoken(table)] == ["First.", "Second."] * 2


async def test_a_queued_order_that_is_never_played_leaves_its_words(table):
    await duel(table)
    await table.public(table.ada, "defend")
    refused = await table.run(table.ada, "attack", target="Bandit", say="Take that!")
    await table.ada.click(refused.response, label="Queue it")
    await table.ada.click(table.prompt, label="Defend")
    await table.public(table.bram, "defend")
    assert text_field(await open_box(table, table.ada))["value"] == "Take that!"


async def test_a_draft_outlasts_the_undoing_of_its_join(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": "Enter Ada.", "when": ["later"]})
    await table.public(table.gm, "encounter undo")
    await table.public(table.ada, "join", character="Ada")
    assert text_field(await table.run(table.ada, "say"))["value"] == "Enter Ada."


async def test_deleted_words_do_not_come_back_and_a_gm_takes_their_npcs_drafts(table):
    await duel(table)
    await table.public(table.ada, "defend", say="Mine")
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    await table.public(table.gm, "encounter undo")
    await write(table, table.gm, "Secret", speaker=str((await table.who("Bandit")).id), when="later")
    await table.gm.click((await table.run(table.gm, "data delete")).response, label="Delete for good")
    assert not any(who.drafts for who in (await table.session()).encounter.combatants)
