"""Each kind of Discord call fails in turn. The fight goes on, or it pauses and says why."""

import asyncio
from unittest import mock

import discord
import pytest
import simcord

from tests.support.faults import HOUR, commands, duel, fail, hang, mend, posts, requests, tracker
from tests.support.table import text_of

REPLY = ("POST", "/interactions/*")
EDIT = ("PATCH", "/channels/*/messages/*")
RETRIES = (15, 60, 300, 300, 300)


async def defend_unanswered(table, member):
    """The result has to go through the outbox."""
    fail(table, REPLY, 404, 10062, times=1)
    assert not (await member.slash(table.channel, "defend")).acknowledged


def direct_messages(table):
    paths = [f"/channels/{key}/messages" for key, each in table.env.backend.channels.items() if each.guild_id is None]
    return [each.json["content"] for each in table.env.http_requests if each.path in paths]


async def tracker_is_current(table):
    return not await table.bot.outbox_store.stale_trackers(table.channel.id) and "Bandit" in text_of(tracker(table))


async def test_a_result_whose_reply_fails_is_posted_once(table):
    await duel(table)
    for status, code in [(500, 0), (429, 0), (403, 50013), (404, 10062)]:
        before = len(table.channel.history())
        fail(table, REPLY, status, code, times=1)
        await table.ada.slash(table.channel, "defend")
        assert await table.waiting() == ["Bram"]
        assert len(table.channel.history()) == before + 1
        assert "Ada" in text_of(table.channel.last_message)
        await table.public(table.gm, "encounter undo")


@pytest.mark.parametrize("defer_fails", [False, True])
async def test_a_slow_step_defers_and_is_posted_with_a_nonce(table, monkeypatch, defer_fails):
    await duel(table)
    commit = table.bot.encounters.commit

    async def slowly(step):
        await asyncio.sleep(0.05)
        await commit(step)

    monkeypatch.setattr("bot.framework.context.DEFER_AFTER_SECONDS", 0.01)
    monkeypatch.setattr(table.bot.encounters, "commit", slowly)
    if defer_fails:
        fail(table, REPLY, 500, times=1)
    result = await table.ada.slash(table.channel, "defend")
    if not defer_fails:
        assert result.ephemeral and "on its way" in text_of(result)
    session, sent = await table.session(), requests(table, posts(table))[-1].json
    assert (sent["nonce"], sent["enforce_nonce"]) == (f"{session.id:x}-{session.step:x}", True)
    assert len(sent["nonce"]) <= 25 and "Still to act: Bram" in sent["content"]


@pytest.mark.parametrize("status", [503, 429, 401])
async def test_retries_back_off_and_go_on_until_discord_is_well(table, status):
    await duel(table)
    fail(table, posts(table), status)
    await defend_unanswered(table, table.ada)
    tries = len(requests(table, posts(table)))
    for seconds in RETRIES:
        await table.env.advance_time(seconds - 2)
        assert len(requests(table, posts(table))) == tries
        await table.env.advance_time(2.01)
        assert len(requests(table, posts(table))) == (tries := tries + 1)
    mend(table)
    await table.env.advance_time(RETRIES[-1])
    assert "Still to act: Bram" in table.channel.last_message.content
    assert not (await table.state()).paused and not direct_messages(table)


async def test_a_busy_table_is_not_paused_by_a_short_outage(table):
    await duel(table)
    fail(table, posts(table), 502)
    await defend_unanswered(table, table.ada)
    for lost in range(len(RETRIES) + 1):
        await table.public(table.gm, "gm set", who="Ada", resource="blood", value=f"{90 - 2 * lost}%")
    mend(table)
    await table.env.advance_time(16)
    assert not (await table.state()).paused
    assert "Delayed" in table.channel.last_message.content


async def test_a_lasting_refusal_pauses_at_once_and_the_gm_is_told_why(table):
    await duel(table)
    for status, code, reason in [
        (403, 50013, "permission"),
        (403, 50001, "no longer see"),
        (404, 10004, "removed from the server"),
        (400, 50083, "archived"),
        (403, 160005, "locked"),
    ]:
        tries = len(requests(table, posts(table)))
        fail(table, posts(table), status, code)
        await table.env.advance_time(100 * HOUR)  # the reminder is refused
        assert len(requests(table, posts(table))) == tries + 1
        assert (await table.state()).paused == "unreachable"
        assert reason in direct_messages(table)[-1]
        mend(table)
        resumed = await table.public(table.gm, "encounter resume")
        assert table.pinged(resumed) == {table.ada.id, table.bram.id}
        assert f"<t:{table.env.now().timestamp() + 24 * HOUR:.0f}:R>" in resumed.response.content
        assert await table.bot.outbox_store.pending(table.channel.id) == []
    assert "expire" not in await commands(table)


async def test_a_deleted_channel_ends_the_fight_though_the_gm_takes_no_direct_messages(table):
    await duel(table)
    with mock.patch.object(table.env.backend, "emit"):  # the bot does not hear of it
        table.env.backend.delete_channel(table.channel.id)
    fail(table, ("POST", "/users/@me/channels"), 403, 50007)
    before = len(table.env.http_requests)
    await table.env.advance_time(1000 * HOUR)
    await table.restart()
    assert (await table.state()).phase == "ended"
    tried = [each.path for each in table.env.http_requests[before:] if each.method == "POST"]
    assert tried == [posts(table)[1], "/users/@me/channels"]


async def test_a_post_that_discord_will_never_take_does_not_block_the_next(table):
    await duel(table)
    await table.public(table.ada, "defend")
    fail(table, posts(table), 400, 200000, times=1)
    await defend_unanswered(table, table.bram)
    assert "/status" in table.channel.last_message.content
    assert table.pinged(table.channel.last_message) == set((await table.state()).awaited)
    assert not (await table.state()).paused


async def test_a_call_that_comes_just_before_its_deadline_costs_no_turn(table):
    await duel(table)
    await table.public(table.gm, "encounter settings", deadline="40m", reminder="off")
    fail(table, posts(table), 500, times=4)
    fail(table, REPLY, 500, times=1)
    await table.gm.slash(table.channel, "encounter skip")
    await table.env.advance_time(41 * 60)  # the call got through after 11 minutes
    assert (await commands(table))[-2:] == ["skip", "remind"]
    await table.env.advance_time(20 * 60)
    assert (await commands(table))[-1] == "expire"


async def test_a_hanging_channel_delays_no_other_and_is_tried_again(table, monkeypatch):
    await duel(table)
    stuck, table.channel = table.channel, table.guild.create_text_channel("other")
    await duel(table)
    monkeypatch.setattr("bot.delivery.retries.SECONDS_FOR_A_REQUEST", 100)  # or simcord would wait it out
    hang(table, monkeypatch, ("POST", f"/channels/{stuck.id}/messages"))
    await table.env.advance_time(20 * HOUR + 1)
    assert "reminder" in table.channel.last_message.content
    assert "reminder" not in stuck.last_message.content
    await table.public(table.ada, "defend")
    assert await tracker_is_current(table)
    await table.env.advance_time(100 + 15)
    assert "reminder" in stuck.last_message.content


async def test_a_tracker_that_is_deleted_or_takes_no_edits_is_posted_again_once(table, monkeypatch):
    await duel(table)
    monkeypatch.setattr("bot.delivery.retries.SECONDS_FOR_A_REQUEST", 100)
    for mishap in (
        lambda: table.env.backend.delete_message(table.channel.id, tracker(table).id),
        lambda: fail(table, EDIT, 429, 30046, times=1),
        lambda: hang(table, monkeypatch, EDIT),
        lambda: fail(table, EDIT, 403, 50013),
    ):
        await table.env.advance_time(2 * HOUR)
        old, before = tracker(table).id, len(requests(table, posts(table)))
        mishap()
        for blood in ("90%", "100%"):
            await table.public(table.gm, "gm set", who="Ada", resource="blood", value=blood)
            await table.env.advance_time(101)
        assert tracker(table).id != old
        assert len(requests(table, posts(table))) == before + 1


async def test_a_tracker_and_an_undone_message_catch_up_by_themselves(table):
    fail(table, posts(table), 500, times=1)
    await table.public(table.gm, "encounter start")
    assert table.channel.pinned_messages() == []
    await table.env.advance_time(16)
    assert tracker(table)
    await table.public(table.gm, "encounter end")
    await duel(table)
    stale = text_of(tracker(table))
    fail(table, EDIT, 429, times=1)
    defended = await table.public(table.ada, "defend")
    assert text_of(tracker(table)) == stale
    await table.env.advance_time(16)
    assert text_of(tracker(table)) != stale
    fail(table, ("PATCH", f"*/{defended.response.id}"), 500, times=2)  # the mark, and the spent prompt
    await table.public(table.gm, "encounter undo")
    assert "Undone" not in defended.response.content
    await table.env.advance_time(16)
    assert "Undone" in defended.response.content


async def test_a_tracker_is_tried_until_discord_is_well(table):
    await duel(table)
    before = len(requests(table, EDIT))
    fail(table, EDIT, 500)
    await table.public(table.ada, "defend")
    await table.env.advance_time(HOUR)
    # At once, after 15 s and 75 s, and every five minutes. The spent prompt gets one try.
    assert len(requests(table, EDIT)) == before + 3 + 11 + 1
    mend(table)
    assert not await tracker_is_current(table)
    await table.env.advance_time(300)
    assert await tracker_is_current(table)


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (500, 0)])
async def test_a_fight_does_without_pins(table, status, code):
    pins = ("*", "/channels/*/pins/*")
    fail(table, pins, status, code)
    await duel(table)
    await table.public(table.gm, "encounter end")
    await table.env.advance_time(100 * HOUR)
    assert [each.method for each in requests(table, pins)] == ["PUT", "DELETE"]
    assert len(requests(table, posts(table))) == 1


@pytest.mark.parametrize("forum", [False, True])
async def test_a_fight_in_a_thread_outlasts_its_archiving(table, forum):
    backend, parent = table.env.backend, table.guild.create_forum_channel("tales") if forum else table.channel
    if forum:
        await table.bot.get_channel(parent.id).create_thread(name="Ambush", content="At the ford")
    else:
        backend.create_thread(parent.id, "Ambush", table.gm.id)
    (table.channel,) = parent.threads
    await duel(table)
    await table.public(table.bram, "defend")
    backend.edit_channel(table.channel.id, {}, thread_metadata={"archived": True})
    await table.env.settle()
    assert table.bot.get_channel(table.channel.id) is None
    await table.env.advance_time(20 * HOUR + 1)
    # On Discord it is this post that reopens the thread.
    assert table.pinged(table.channel.last_message) == {table.ada.id}
    assert await tracker_is_current(table)


async def test_starting_names_the_missing_permission(table):
    def without(permission):
        bot = discord.PermissionOverwrite(**{permission: False})
        return table.guild.create_text_channel("shut", overwrites={table.bot.user: bot})

    for permission, name in [("send_messages", "Send Messages"), ("embed_links", "Embed Links")]:
        table.channel = without(permission)
        assert name in await table.private(table.gm, "encounter start")
    thread = table.env.backend.create_thread(without("send_messages_in_threads").id, "Ambush", table.gm.id)
    table.channel = simcord.ChannelHandle(table.env, table.guild, thread)
    assert "Send Messages in Threads" in await table.private(table.gm, "encounter start")
