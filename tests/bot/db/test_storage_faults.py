"""A full disk, a locked database, and rows that would keep the scheduler awake."""

import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from bot.db.connection import BUSY_SECONDS
from bot.framework.context import DEFER_AFTER_SECONDS
from tests.support.faults import HOUR, commands, duel, posts, requests, tracker


async def pragma(table, setting):
    await table.bot.database.write(lambda connection: connection.execute(f"PRAGMA {setting}").fetchall())


def contents(table):
    with closing(sqlite3.connect(table.database)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return list(connection.iterdump())


@asynccontextmanager
async def full(table):
    """The file may not grow, and the log's next row needs it to: so a step fails after its first writes."""
    change = table.bot.database.change
    await change("CREATE TABLE ballast (weight)")
    await change("CREATE TRIGGER heavy AFTER INSERT ON steps BEGIN INSERT INTO ballast VALUES (zeroblob(1e6)); END")
    await pragma(table, "max_page_count = 1")  # SQLite raises it to the present size
    yield "disk is full"
    await pragma(table, "max_page_count = 1000000")


@asynccontextmanager
async def locked(table):
    await pragma(table, "busy_timeout = 10")
    with closing(sqlite3.connect(table.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield "locked"


@pytest.mark.parametrize("trouble", [full, locked])
async def test_the_player_is_told_nothing_is_half_applied_and_play_goes_on(table, trouble):
    await duel(table)
    async with trouble(table) as cause:
        before = contents(table)
        told = await table.private(table.ada, "attack", target="Bandit")
        assert cause in told and "nothing has changed" in told
        assert "Ada" in await table.private(table.ada, "hand")
        assert contents(table) == before
    await table.public(table.ada, "attack", target="Bandit")
    assert (await commands(table))[-2:] == ["begin", "play"]


@pytest.fixture(autouse=True)
def database_errors_are_expected(caplog, monkeypatch):
    def unexpected(record):
        return not (record.exc_info and isinstance(record.exc_info[1], sqlite3.OperationalError))

    monkeypatch.setattr(caplog.handler, "filters", [unexpected])


async def test_a_lock_is_given_up_on_before_discord_gives_up_on_the_reply(table):
    waits = await table.bot.database.write(lambda connection: connection.execute("PRAGMA busy_timeout").fetchone())
    assert waits[0] / 1000 == BUSY_SECONDS < DEFER_AFTER_SECONDS < 3


async def test_a_deadline_that_passes_while_nobody_can_act_costs_no_turn(table):
    await duel(table)
    await table.env.advance_time(24 * HOUR - 60)
    async with full(table):
        await table.env.advance_time(200)
    await table.env.advance_time(61)
    assert (await commands(table))[-3:] == ["begin", "remind", "remind"]
    await table.env.advance_time(24 * HOUR)
    assert (await commands(table))[-1] == "expire"


async def test_what_was_sent_but_could_not_be_noted_is_not_sent_again(table):
    await duel(table)
    change, before = table.bot.database.change, len(requests(table, posts(table)))
    table.env.backend.delete_message(table.channel.id, tracker(table).id)
    for name, event in [("post", "DELETE ON outbox"), ("tracker", "UPDATE OF shown ON trackers")]:
        await change(f"CREATE TRIGGER {name} AFTER {event} BEGIN INSERT INTO no_such_table VALUES (1); END")
    await table.public(table.ada, "defend")
    for name, seconds in [("post", 100), ("tracker", HOUR)]:
        await change(f"DROP TRIGGER {name}")
        await table.env.advance_time(seconds)
    assert [each.json["nonce"][0] for each in requests(table, posts(table))[before:]] == ["t"]
    assert tracker(table)
    assert await table.bot.outbox_store.channels_owed() == []


@pytest.mark.parametrize("damage", ["wake_at = 1", "wake_at = 1, latest = 0", "wake_at = 1, state = 'torn'"])
async def test_a_deadline_that_stays_due_neither_spins_the_scheduler_nor_delays_another(
    table, monkeypatch, caplog, damage
):
    await duel(table)
    broken, table.channel = table.channel, table.guild.create_text_channel("other")
    await duel(table)
    await table.env.advance_time(20 * HOUR - 100)
    await table.bot.database.change(f"UPDATE encounters SET {damage} WHERE channel = ?", broken.id)
    next_due, passes = table.bot.encounters.next_due, []

    async def counted(count):
        passes.append(count)
        return await next_due(count) if len(passes) < 50 else []

    monkeypatch.setattr("bot.delivery.scheduler.BATCH", 1)
    monkeypatch.setattr(table.bot.encounters, "next_due", counted)
    await table.env.advance_time(300)
    assert "reminder" in table.channel.last_message.content
    assert len(passes) <= 12  # two a minute for the damaged one, and two for the reminder
    caplog.clear()
