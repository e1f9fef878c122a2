"""Words after the dice: Describe it, the last post under Write, and Edit my words."""

import json
import re
import sqlite3
import zlib
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from benchmarks.log_replay import replay
from tests.support.faults import HOUR, duel, fail, mend, posts
from tests.support.table import controls_of, labels, text_of

OLD, NEW = "She opens his thigh.\n\nTo the bone!", "She only *nicks* him."
EDITS = "PATCH", "/channels/*/messages/*"


def public(table):
    return [each for each in table.channel.history() if not each.flags.ephemeral]


def spoken(table):
    return [(e.author.name, e.description) for each in public(table) for e in each.embeds if e.author.name]


def fresh(table, thing):
    return next(each for each in public(table) if each.id == getattr(thing, "response", thing).id)


def typed_in(box):
    return box.modal["components"][0]["component"].get("value") or ""


async def edit_my_words(table, member, thing):
    return await member.context_menu(table.channel, "Edit my words", fresh(table, thing))


async def edit(table, member, thing, text):
    return await member.submit_modal(await edit_my_words(table, member, thing), {"text": text})


async def write_in_last_post(table, member, text):
    box = await table.run(member, "say")
    return await member.submit_modal(box, {"text": text, "when": re.findall(r"last:\d+", json.dumps(box.modal))})


async def log(table, format="markdown", **options):
    result = await table.run(table.gm, "encounter log", format=format, **options)
    return (await result.response.attachments[0].read()).decode()


def stored(table):
    """Everything in the database, as text."""
    found = []
    with closing(sqlite3.connect(table.database)) as file:
        for (name,) in file.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'packs'"):
            found += [str(row) for row in file.execute(f"SELECT * FROM {name}")]
        packed = file.execute("SELECT entry FROM steps UNION ALL SELECT frame FROM frames")
        return "\n".join([*found, *(zlib.decompress(each).decode() for (each,) in packed)])


async def test_describe_it_puts_words_in_the_post_and_the_log_and_changes_nothing_else(table):
    await duel(table)
    menu = await table.ada.click(table.prompt, label="Move")
    first = next(each for each in controls_of(menu) if "options" in each)
    left = await table.ada.select(menu.response, [first["options"][0]["value"]], custom_id=first["custom_id"])
    post, before = table.prompt, await table.session()
    was = post.content, labels(post), [each.to_dict() for each in post.embeds], table.pinged(post), len(public(table))

    box = await table.ada.click(left.response, label="Describe it")
    await table.restart()
    answer = await table.ada.submit_modal(box, {"text": OLD})
    post = fresh(table, post)
    words, *rest = post.embeds
    assert answer.ephemeral and (words.author.name, words.description) == ("Ada", OLD)
    assert (
        post.content,
        labels(post),
        [each.to_dict() for each in rest],
        table.pinged(post),
        len(public(table)),
    ) == was
    assert await table.session() == before

    box = await table.ada.click(left.response, label="Describe it")
    assert typed_in(box) == OLD
    await table.ada.submit_modal(box, {"text": NEW})
    assert spoken(table) == [("Ada", NEW)]
    story = await log(table)
    assert story.index("## Cast") < story.index(NEW) < story.index("Ada moves")
    assert NEW in await log(table, "json") and "thigh" not in await log(table, "json")

    await table.ada.submit_modal(await table.ada.click(left.response, label="Describe it"), {"text": ""})
    assert [each.to_dict() for each in fresh(table, post).embeds] == was[2] and NEW not in await log(table)


async def test_a_spent_prompt_keeps_the_words_and_an_edit_does_not_revive_it(table):
    await duel(table)
    post = await table.public(table.ada, "defend", say=OLD)
    await edit(table, table.ada, post, NEW)
    await table.public(table.bram, "defend")
    spent = fresh(table, post)
    assert spoken(table) == [("Ada", NEW)] and "Attack" not in labels(spent)
    await edit(table, table.ada, post, "Again.")
    again = fresh(table, post)
    assert spoken(table) == [("Ada", "Again.")] and (again.content, labels(again)) == (spent.content, labels(spent))
    assert again.embeds[1:] == spent.embeds[1:] and not any(each.title for each in again.embeds)


async def test_the_picture_and_the_gauges_stay_as_they_were_and_a_portrait_comes_and_goes(table):
    face = BytesIO()
    Image.new("RGB", (64, 64), "red").save(face, "PNG")
    table.bot.sender.pictures_on = True
    await table.run(table.ada, "character create", name="Ada", archetype="Ada")
    await table.run(table.ada, "character portrait", file=("ada.png", face.getvalue()))
    await duel(table)
    await table.public(table.gm, "gm status", who="Ada", status="Blessed by the GM", hit=100)
    while not (post := await table.public(table.ada, "attack", target="Bandit")).response.attachments:
        await table.public(table.gm, "encounter undo")
    await table.public(table.gm, "gm wound", who="Bandit", where="chest", kind="injury")

    async def shown():
        message = fresh(table, post)
        files = {f"attachment://{each.filename}": await each.read() for each in message.attachments}
        return [(each.description, files.get(each.thumbnail.url)) for each in message.embeds], len(files)

    result, files = await shown()
    await edit(table, table.ada, post, NEW)
    ((words, portrait), *rest), more_files = await shown()
    assert (words, rest, more_files) == (NEW, result, files + 1) and portrait
    await edit(table, table.ada, post, "")
    assert await shown() == (result, files)


async def test_write_offers_the_last_post_of_one_who_acted_by_orders_and_puts_words_at_that_action(table):
    await duel(table)
    assert "last post" not in json.dumps((await table.run(table.ada, "say")).modal)
    await table.public(table.ada, "defend")
    await table.run(table.ada, "orders queue", action="pass")
    post = await table.public(table.bram, "defend")
    await write_in_last_post(table, table.ada, "She waits.")
    await write_in_last_post(table, table.ada, "And waits.")
    ahead, words, behind, _ = fresh(table, post).embeds
    assert words.description == "She waits.\n\nAnd waits."
    assert "Bram" in ahead.description and "Ada" not in ahead.description and "Ada" in behind.description

    offer = await write_in_last_post(table, table.ada, "")
    assert typed_in(await table.ada.click(offer.response, label="Edit")) == words.description
    await table.public(table.gm, "encounter undo")
    assert (await table.who("Ada")).drafts == (words.description,)


async def test_words_added_to_the_last_post_count_once_and_are_not_mistaken_for_its_ending(table):
    await duel(table)
    await table.public(table.ada, "defend", say="Stay or go?")
    for _ in range(2):
        await write_in_last_post(table, table.ada, "go?")
    assert spoken(table) == [("Ada", "Stay or go?\n\ngo?")]


async def test_an_effort_can_be_described(table):
    await duel(table)
    await table.public(table.gm, "gm set", who="Ada", resource="pain", value="100%")
    await table.public(table.ada, "play-card", card="Call Out", target="Bram")
    await write_in_last_post(table, table.ada, "Help!")
    assert spoken(table) == [("Ada", "Help!")]


async def test_a_draft_that_is_put_in_the_last_post_is_not_posted_again(table):
    await duel(table)
    await table.public(table.ada, "defend")
    await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": NEW})
    await write_in_last_post(table, table.ada, NEW)
    assert spoken(table) == [("Ada", NEW)] and not (await table.who("Ada")).drafts


async def test_the_log_replays_when_an_edit_has_wiped_a_draft_that_was_thrown_away(table):
    await duel(table)
    for text in (OLD, ""):
        await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": text})
    await edit(table, table.ada, await table.public(table.ada, "defend", say=OLD), NEW)
    session = await table.session()
    commands = [logged.entry.command for logged in await table.bot.encounters.log(session.id)]
    assert replay(session.pack, commands) == session.encounter


@pytest.mark.parametrize("how", ["typed", "draft", "orders"])
async def test_an_undo_brings_back_the_newest_words_and_the_old_ones_are_nowhere(table, how):
    await duel(table)
    if how == "orders":
        await table.public(table.ada, "defend")
        await table.run(table.ada, "orders queue", action="defend", say=OLD)
        post = await table.public(table.bram, "defend")
    elif how == "draft":
        await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": OLD})
        post = await table.public(table.ada, "defend")
    else:
        post = await table.public(table.ada, "defend", say=OLD)
    late = await edit_my_words(table, table.ada, post)
    await edit(table, table.ada, post, NEW)
    assert "To the bone" not in stored(table)
    await table.public(table.gm, "encounter undo")
    ada = await table.who("Ada")
    assert ada.drafts == (NEW,) and not any(order.say for order in ada.queued)

    refusal = text_of(await table.ada.submit_modal(late, {"text": "Too late."}))
    assert "undone" in refusal and "Too late." in refusal and spoken(table) == [("Ada", NEW)]


async def test_each_edits_only_their_own_and_a_gm_may_remove_anyones(table):
    await duel(table)
    await table.public(table.ada, "defend")
    await table.run(table.ada, "orders queue", action="defend", say=OLD)
    post = await table.public(table.bram, "defend", say="Bram waits.")
    narration = (await table.public(table.gm, "gm narrate", text="Rian falls.")).response
    for member, thing in (table.stranger, post), (table.ada, narration):
        assert "not yours" in text_of(await edit_my_words(table, member, thing))
    assert "not the post" in text_of(await edit_my_words(table, table.ada, table.channel.pinned_messages()[0]))

    await edit(table, table.ada, post, NEW)
    await edit(table, table.gm, narration, "Rain falls.")
    assert spoken(table) == [("Bram", "Bram waits."), ("Ada", NEW), ("The GM", "Rain falls.")]
    menu = await edit_my_words(table, table.gm, post)
    assert labels(menu) == ["Remove…"]
    await table.choose(table.gm, menu, "Remove", "Ada")
    await edit(table, table.gm, narration, "")
    assert spoken(table) == [("Bram", "Bram waits.")] and narration.id not in [m.id for m in public(table)]
    assert "nicks" not in stored(table) and "falls." not in await log(table)


async def test_a_former_gm_and_a_former_player_keep_only_their_own_words(table):
    await duel(table)
    await table.public(table.gm, "gm appoint", member=table.stranger)
    narration = await table.public(table.stranger, "gm narrate", text="Rian falls.")
    post = await table.public(table.ada, "say", text=OLD)
    menu = await edit_my_words(table, table.stranger, post)
    await table.public(table.gm, "gm appoint", member=table.stranger, gm=False)
    await table.run(table.gm, "gm hand-over", who="Ada", to=table.bram)

    assert "not yours" in text_of(await table.choose(table.stranger, menu, "Remove", "Ada"))
    assert "not yours" in text_of(await edit_my_words(table, table.bram, post))
    await edit(table, table.stranger, narration, "Rain falls.")
    await edit(table, table.ada, post, NEW)
    assert spoken(table) == [("The GM", "Rain falls."), ("Ada", NEW)]


async def test_a_player_whom_a_gm_has_removed_cannot_put_removed_words_back(table):
    await duel(table)
    post = await table.public(table.ada, "defend", say=OLD)
    await table.choose(table.gm, await edit_my_words(table, table.gm, post), "Remove", "Ada")
    box = await edit_my_words(table, table.ada, post)
    await table.public(table.gm, "encounter remove", who="Ada")
    await table.ada.submit_modal(box, {"text": OLD})
    assert not (await edit_my_words(table, table.ada, post)).modal and spoken(table) == []


async def test_emoji_and_spoilers_outlast_an_edit_and_the_catch_up_has_only_the_newest_words(table):
    wolf = f"<:wolf:{table.guild.create_emoji('wolf').id}>"
    await duel(table)
    post = await table.public(table.bram, "defend", say=OLD)
    await edit(table, table.gm, await table.public(table.gm, "gm narrate", text="Rain."), "")
    await edit(table, table.bram, post, typed := ":wolf: ||Orm||")
    assert spoken(table) == [("Bram", f"{wolf} ||Orm||")]
    assert typed_in(await edit_my_words(table, table.bram, post)) == typed
    assert controls_of(await edit_my_words(table, table.gm, post))[0]["options"][0]["description"] == typed
    missed = text_of(await table.ada.click(table.prompt, label="Attack"))
    assert f"{wolf} ||Orm||" in missed and "thigh" not in missed and "Rain" not in missed


async def test_a_removed_epilogue_leaves_no_heading_in_the_log(table):
    await duel(table)
    await table.public(table.gm, "encounter end")
    post = await table.public(table.gm, "gm narrate", text="Rain.")
    assert "## Epilogue" in await log(table)
    await edit(table, table.gm, post, "")
    assert "## Epilogue" not in await log(table)


async def test_a_draft_of_two_writers_is_edited_by_each_for_their_part(table):
    await duel(table)
    await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": "Hers."})
    await table.gm.submit_modal(await table.run(table.gm, "say", as_="Ada"), {"text": "Hers.\n\nThe GM's."})
    post = await table.public(table.ada, "defend")
    assert typed_in(await edit_my_words(table, table.ada, post)) == "Hers."
    await edit(table, table.ada, post, NEW)
    assert spoken(table) == [("Ada", f"{NEW}\n\nThe GM's.")]


async def test_a_post_of_several_messages_asks_which_words(table):
    await duel(table)
    drafts = [letter * 2900 for letter in "abc"]
    for box in [await table.run(table.ada, "say") for _ in drafts]:
        await table.ada.submit_modal(box, {"text": drafts[len((await table.who("Ada")).drafts)]})
    await table.run(table.ada, "defend")
    menu = await edit_my_words(table, table.ada, table.prompt)
    [choices] = controls_of(menu)
    box = await table.ada.select(menu.response, [choices["options"][1]["value"]], custom_id=choices["custom_id"])
    await table.ada.submit_modal(box, {"text": NEW})
    assert [text for _, text in spoken(table)] == [drafts[0], NEW, drafts[2]]


async def test_words_that_no_longer_fit_go_out_as_a_reply_and_come_back_when_they_do(table):
    await duel(table)
    post = await table.public(table.ada, "defend", say=OLD)
    count = len(public(table))
    assert "reply" in text_of(await edit(table, table.ada, post, "[" * 3000))
    reply = public(table)[count]
    assert reply.reference.message_id == post.response.id and not table.pinged(reply)
    assert "".join(text for _, text in spoken(table)).replace("\\", "") == "[" * 3000
    await edit(table, table.ada, reply, NEW)
    assert len(public(table)) == count and fresh(table, post).embeds[0].description == NEW


@pytest.mark.parametrize(("status", "code"), [(429, 30046), (404, 10008), (400, 50083)])
async def test_words_that_discord_refuses_go_out_as_one_reply(table, status, code):
    await duel(table)
    post = await table.public(table.ada, "defend")
    fail(table, ("PATCH", f"/channels/*/messages/{post.response.id}"), status, code)
    assert "reply" in text_of(await edit(table, table.ada, post, OLD))
    await edit(table, table.ada, post, NEW)
    reply = public(table)[-1]
    assert spoken(table) == [("Ada", NEW)] and reply.reference.message_id == post.response.id
    await table.public(table.gm, "encounter undo")
    assert "Undone" in fresh(table, reply).content


async def test_a_refused_removal_says_so(table):
    await duel(table)
    post = await table.public(table.ada, "defend", say=OLD)
    fail(table, EDITS, 429, 30046)
    assert "still shows them" in text_of(await edit(table, table.ada, post, ""))
    assert "bone" not in await log(table)


async def test_words_that_no_message_can_take_are_handed_back_and_can_be_sent_again(table):
    await duel(table)
    post = await table.public(table.ada, "defend")
    fail(table, EDITS, 403, 160005)
    fail(table, posts(table), 403, 160005)
    answer = await edit(table, table.ada, post, NEW)
    assert NEW in text_of(answer) and NEW in await log(table)
    mend(table)
    await table.ada.submit_modal(await table.ada.click(answer.response, label="Edit"), {"text": NEW})
    assert fresh(table, post).embeds[0].description == NEW


async def test_an_edit_made_in_an_outage_is_shown_after_a_restart(table):
    await duel(table)
    post = await table.public(table.ada, "defend", say=OLD)
    fail(table, EDITS, 503)
    assert "Saved" in text_of(await edit(table, table.ada, post, NEW))
    mend(table)
    await table.restart()
    assert spoken(table) == [("Ada", NEW)]


@pytest.mark.parametrize("text", [NEW, ""])
async def test_a_post_in_the_outbox_never_goes_out_with_old_words(table, text):
    await duel(table)
    fail(table, posts(table), 503)
    fail(table, ("POST", "/interactions/*"), 503, times=1)
    await table.ada.slash(table.channel, "say", text=OLD)
    offer = await write_in_last_post(table, table.ada, "")
    await table.ada.submit_modal(await table.ada.click(offer.response, label="Edit"), {"text": text})
    mend(table)
    table.env.http_requests.clear()
    await table.env.advance_time(HOUR)
    assert spoken(table) == [("Ada", NEW)][: len(text)]
    assert not any("bone" in json.dumps(each.json) for each in table.env.http_requests) and "bone" not in stored(table)


async def test_a_stale_box_overwrites_nothing_and_keeps_its_words(table):
    await duel(table)
    post = await table.public(table.ada, "defend", say=OLD)
    stale = await edit_my_words(table, table.ada, post)
    await edit(table, table.ada, post, NEW)
    answer = await table.ada.submit_modal(stale, {"text": "From the phone."})
    assert spoken(table) == [("Ada", NEW)]
    box = await table.ada.click(answer.response, label="Edit again")
    await table.ada.submit_modal(box, {"text": typed_in(box)})
    assert spoken(table) == [("Ada", "From the phone.")]


async def test_two_edits_of_one_post_both_arrive_although_the_first_is_held_up(table):
    await duel(table)
    await table.public(table.ada, "defend")
    await table.run(table.ada, "orders queue", action="defend")
    post = await table.public(table.bram, "defend")
    boxes = {member: await edit_my_words(table, member, post) for member in (table.ada, table.bram)}
    fail(table, EDITS, 503)
    for (member, box), text in zip(boxes.items(), ("Hers.", "His."), strict=True):
        await member.submit_modal(box, {"text": text})
    assert spoken(table) == []
    mend(table)
    await table.public(table.bram, "defend")  # which spends that prompt too
    await table.env.advance_time(HOUR)
    assert spoken(table) == [("Bram", "His."), ("Ada", "Hers.")]


async def test_words_can_be_edited_after_another_fight_has_started(table):
    await duel(table)
    post = await table.public(table.ada, "say", text=OLD)
    await table.public(table.gm, "encounter end")
    await table.public(table.gm, "encounter start", title="Next")
    await edit(table, table.ada, post, NEW)
    assert spoken(table) == [("Ada", NEW)] and NEW in await log(table, encounter="#1")


async def test_a_post_from_before_frames_were_kept_gets_a_reply(table):
    await duel(table)
    post = await table.public(table.ada, "say", text=OLD)
    await table.bot.database.change("DELETE FROM frames")
    assert "still shows the old words" in text_of(await edit(table, table.ada, post, NEW))
    assert spoken(table) == [("Ada", OLD), ("Ada", NEW)] and NEW in await log(table)


async def test_edited_words_go_with_their_writers_data(table):
    await duel(table)
    await table.public(table.ada, "defend")
    await table.run(table.ada, "orders queue", action="defend")
    post = await table.public(table.bram, "defend", say="Bram waits.")
    await edit(table, table.ada, post, OLD)
    await edit(table, table.ada, post, NEW)
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    assert not re.search(f"bone|nicks him|\\*nicks|{table.ada.id}", stored(table))
    await edit(table, table.bram, post, "Bram is alone.")
    assert spoken(table) == [("Bram", "Bram is alone.")]


@pytest.mark.parametrize("is_undone", [False, True])
async def test_a_goal_goes_from_the_frames_with_its_writers_data(table, is_undone):
    await duel(table)
    await table.run(table.gm, "gm goal", side="Party", when="round 30", text="Guard the turnips")
    await table.public(table.ada, "defend", say=OLD)
    assert any(
        b"turnips" in zlib.decompress(frame) for (frame,) in await table.bot.database.rows("SELECT frame FROM frames")
    )
    if is_undone:
        for _ in range(2):
            await table.run(table.gm, "encounter undo")
    await table.gm.click((await table.run(table.gm, "data delete")).response, label="Delete for good")
    assert "turnips" not in stored(table)


async def test_a_gm_who_wrote_no_goal_leaves_the_players_posts_editable(table):
    await duel(table)
    post = await table.public(table.ada, "defend", say=OLD)
    await table.gm.click((await table.run(table.gm, "data delete")).response, label="Delete for good")
    await edit(table, table.ada, post, NEW)
    assert fresh(table, post).embeds[0].description == NEW
