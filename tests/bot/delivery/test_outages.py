"""Discord goes away, and comes back. Nobody has to do anything, and nobody loses time."""

import asyncio
from importlib.resources import files

import pytest

from bot.delivery.rate_limits import Pace
from tests.support.faults import HOUR, commands, duel, fail, mend, posts, requests
from tests.support.table import text_of

EVERYTHING = ("*", "*")


async def gateway(table, *, up):
    with table.env.time_context():
        await (table.bot.on_shard_resumed if up else table.bot.on_shard_disconnect)(0)
    await table.env.settle()


@pytest.mark.parametrize(("down", "begins", "hours"), [("http", 19, 3), ("gateway", 2, 3), ("http gateway", 19, 500)])
async def test_after_an_outage_the_fight_goes_on_with_a_whole_deadline(table, monkeypatch, down, begins, hours):
    monkeypatch.setattr("bot.delivery.retries.RETRY_SECONDS", (2 * HOUR + 300,))  # just after the outage
    await duel(table)
    await table.env.advance_time(begins * HOUR)
    if "http" in down:
        fail(table, EVERYTHING, 503)
    if "gateway" in down:
        await gateway(table, up=False)
    await table.env.advance_time(hours * HOUR)
    assert (await commands(table)).count("remind") <= 1
    mend(table)
    await gateway(table, up=True)
    await table.env.advance_time(301)
    await table.restart()
    await table.env.advance_time(24 * HOUR - 310)
    assert "expire" not in await commands(table)
    assert table.pinged(table.channel.last_message) == {table.ada.id, table.bram.id}
    await table.env.advance_time(320)
    assert "expire" in await commands(table)


async def test_a_moment_without_the_gateway_moves_no_deadline(table):
    await duel(table)
    await table.env.advance_time(10 * HOUR)
    await gateway(table, up=False)
    await table.env.advance_time(5)
    await gateway(table, up=True)
    await table.env.advance_time(14 * HOUR)
    assert "expire" in await commands(table)


async def test_in_an_outage_one_probe_stands_for_all_the_fights(table, monkeypatch):
    monkeypatch.setattr("bot.delivery.retries.CHANNELS_IN_AN_OUTAGE", 2)
    monkeypatch.setattr("bot.delivery.retries.RETRY_SECONDS", (1,))  # so that four fights ask as often as a thousand
    channels = [table.guild.create_text_channel(f"fight-{number}") for number in range(4)]
    fail(table, ("POST", "/interactions/*"), 503)
    fail(table, ("*", "/channels/*"), 503)
    for channel in channels:
        await table.gm.slash(channel, "encounter start")
    before = len(requests(table, EVERYTHING))
    await table.env.advance_time(60)
    assert 0 < len(requests(table, EVERYTHING)) - before <= 60 / 15
    mend(table)
    await table.env.advance_time(16)
    assert await table.bot.outbox_store.channels_owed() == []


async def test_those_that_waited_out_a_global_429_do_not_all_go_at_once():
    pace, loop = Pace(500), asyncio.get_running_loop()

    async def gone():
        await pace.wait()
        return loop.time()

    waiting = [asyncio.create_task(gone()) for _ in range(Pace.BURST + 20)]
    await asyncio.sleep(0)
    held = loop.time()
    pace.hold(0.05)
    assert max(await asyncio.gather(*waiting)) >= held + 0.05 + 19 / 500


async def test_one_servers_slow_deadline_holds_up_no_other(table, monkeypatch):
    await duel(table)
    slow, submit = table.channel, table.bot.referee.submit
    await table.env.advance_time(1)
    other = type(table)(table.env, table.database)
    await duel(other)

    async def slowly(channel, *arguments):
        await asyncio.sleep(100 if channel == slow.id else 0)
        return await submit(channel, *arguments)

    monkeypatch.setattr(table.bot.referee, "submit", slowly)
    await table.env.advance_time(20 * HOUR + 1)
    assert "reminder" in other.channel.last_message.content
    assert "reminder" not in slow.last_message.content
    await table.env.advance_time(100)
    assert "reminder" in slow.last_message.content


async def paused_as_unreachable(table):
    await duel(table)
    fail(table, posts(table), 403, 50013)
    await table.env.advance_time(20 * HOUR + 5)
    mend(table)


@pytest.mark.parametrize("parked_again", [False, True])
async def test_a_resumed_fight_keeps_no_parked_letters(table, monkeypatch, parked_again):
    await paused_as_unreachable(table)
    monkeypatch.setattr(table.bot.outbox, "nudge", lambda *_, **__: None)  # as if the bot stopped first
    await table.public(table.gm, "encounter resume")
    assert {letter.parked for letter in await table.bot.outbox_store.pending(table.channel.id)} == {False}
    await table.bot.outbox_store.park(table.channel.id, parked=parked_again)
    await table.restart()
    await table.env.advance_time(24 * HOUR + 5)
    assert "expire" in await commands(table)


@pytest.mark.parametrize(("off", "crash"), [(300, False), (22 * HOUR - 180, False), (22 * HOUR - 180, True)])
async def test_a_long_stop_gives_a_whole_deadline_and_a_restart_moves_none(table, monkeypatch, off, crash):
    await duel(table)
    await table.public(table.gm, "encounter settings", reminder="off")
    await table.env.advance_time(2 * HOUR)
    if crash:
        monkeypatch.setattr(table.bot.scheduler, "note_stop", lambda: asyncio.sleep(0))
    await table.restart(seconds_off=off)
    await table.env.advance_time((22 * HOUR - off if off == 300 else 24 * HOUR) - 30)
    assert "expire" not in await commands(table)
    await table.env.advance_time(60)
    assert "expire" in await commands(table)


@pytest.mark.parametrize("error", [TimeoutError, RuntimeError])
async def test_a_post_that_always_fails_gives_way_to_a_notice(table, monkeypatch, caplog, error):
    await duel(table)
    send = table.bot.sender.send

    async def all_but_the_reminder(channel, post, nonce):
        if "reminder" in post.content:
            raise error
        return await send(channel, post, nonce)

    monkeypatch.setattr(table.bot.sender, "send", all_but_the_reminder)
    await table.env.advance_time(20 * HOUR + 1200)
    assert await table.bot.outbox_store.pending(table.channel.id)
    await table.env.advance_time(100)
    assert "would not take" in table.channel.last_message.content
    assert table.pinged(table.channel.last_message) == {table.ada.id, table.bram.id}
    assert not await table.bot.outbox_store.pending(table.channel.id)
    caplog.clear()


async def test_a_post_is_not_lost_when_discord_comes_back_in_time_for_its_notice(table):
    await duel(table)
    fail(table, posts(table), 503, times=7)
    await table.env.advance_time(20 * HOUR + 1300)
    assert "reminder" in table.channel.last_message.content


async def test_delivery_outlasts_a_fault_in_the_bot(table, monkeypatch, caplog):
    await duel(table)
    with monkeypatch.context() as patch:
        patch.setattr("bot.delivery.outbox.Post", None)
        await table.env.advance_time(20 * HOUR + 600)
    assert "Background work failed" in caplog.text
    caplog.clear()
    await table.env.advance_time(300)
    assert "reminder" in table.channel.last_message.content


async def test_a_channel_that_has_not_failed_is_the_first_to_probe(table, monkeypatch):
    monkeypatch.setattr("bot.delivery.retries.CHANNELS_IN_AN_OUTAGE", 4)
    monkeypatch.setattr("bot.delivery.retries.RETRY_SECONDS", (1,))
    fail(table, ("POST", "/interactions/*"), 503)
    for number in range(4):
        channel = table.guild.create_text_channel(f"fight-{number}")
        fail(table, ("*", f"/channels/{channel.id}/*"), 503)
        await table.gm.slash(channel, "encounter start")
    await table.env.advance_time(5)
    await table.gm.slash(table.channel, "encounter start")
    assert not table.channel.history()
    await table.env.advance_time(15)
    assert table.channel.history()


async def test_the_upgrade_sends_the_notice_of_a_fight_that_was_parked(table):
    await paused_as_unreachable(table)
    script = (files("migrations") / "011_outages.sql").read_text()
    await table.bot.database.change(script[script.index("UPDATE outbox") :])
    await table.restart()
    assert "/encounter resume" in text_of(table.channel.last_message)
