"""An answer fails, Discord shows an error, and the member sends the same thing again."""

import asyncio

import pytest

from bot.db.receipts import SECONDS_KEPT
from bot.db.servers import Server, save_server
from bot.framework.context import Context
from rules.model.commands import SetResource
from rules.model.settings import TableSettings
from rules.session.session import Caller
from tests.support.faults import commands, duel, fail
from tests.support.table import controls_of, text_of

REPLY = ("POST", "/interactions/*")
WOUND = {"who": "Ada", "status": "Dazed"}


async def unanswered(table, member, command, **options):
    fail(table, REPLY, 404, 10062, times=1)
    assert not (await member.slash(table.channel, command, **options)).acknowledged


async def test_a_repeat_is_told_once_that_the_first_went_through(table):
    await duel(table)
    for member, command, options in [
        (table.ada, "attack", {"target": "Bandit"}),
        (table.gm, "encounter undo", {}),
        (table.gm, "roll", {"dice": "d6"}),
        (table.gm, "gm narrate", {"text": "Rain."}),
    ]:
        await unanswered(table, member, command, **options)
        await unanswered(table, member, command, **options)
        assert "went through" in await table.private(member, command, **options)
    before = await commands(table)
    assert before.count("undo") == before.count("narrate") == before.count("play") == 1
    for _ in ("on purpose", "after a good answer"):
        await table.run(table.gm, "gm narrate", text="Rain.")
    assert await commands(table) == [*before, "narrate", "narrate"]


async def test_a_rest_that_is_sent_again_heals_once(table):
    database, guild = table.bot.database, table.guild.id
    await save_server(database, guild, Server(settings=TableSettings(carry=True)))
    await duel(table)
    bleed = SetResource(who=0, resource="blood", value=30)
    await table.bot.referee.submit(table.channel.id, Caller(table.gm.id), lambda _: bleed)
    await table.public(table.gm, "encounter end")
    hurt = await database.rows("SELECT * FROM carried")
    await unanswered(table, table.gm, "gm rest", days=1)
    rested = await database.rows("SELECT * FROM carried")
    assert "went through" in await table.private(table.gm, "gm rest", days=1)
    assert await database.rows("SELECT * FROM carried") == rested != hurt
    await table.public(table.gm, "gm rest", days=1)
    assert await database.rows("SELECT * FROM carried") != rested


async def test_a_press_is_told_too(table):
    await duel(table)
    await table.public(table.ada, "defend")
    menu = await table.run(table.gm, "data delete")
    button = controls_of(menu)[0]["custom_id"]
    fail(table, REPLY, 404, 10062, times=1)
    await table.gm.click(menu.response, custom_id=button)
    assert "went through" in text_of(await table.gm.click(menu.response, custom_id=button))


async def test_only_the_same_request_that_still_stands_is_held_back(table):
    await duel(table)
    await unanswered(table, table.ada, "defend")
    await table.public(table.gm, "encounter undo")
    await table.public(table.ada, "defend")
    await unanswered(table, table.stranger, "defend")
    assert "went through" not in await table.private(table.stranger, "defend")
    await unanswered(table, table.gm, "gm narrate", text="Rain.")
    await table.run(table.gm, "gm narrate", text="Snow.")
    await table.env.advance_time(SECONDS_KEPT + 1)
    await table.run(table.gm, "gm narrate", text="Rain.")
    assert (await commands(table)).count("narrate") == 3


@pytest.mark.parametrize("dies", [False, True])
async def test_steps_and_other_changes_are_remembered_over_a_restart(table, monkeypatch, dies):
    async def die(*_, **__):
        asyncio.current_task().cancel()
        await asyncio.sleep(0)

    await duel(table)
    await table.public(table.bram, "defend")
    manager, pack = table.member("Owner", manage_guild=True), ("mine.toml", b"numbers.aimed = 5")
    asked = [(table.gm, "gm status", WOUND), (manager, "pack add", {"file": pack})]
    with monkeypatch.context() as patch:
        if dies:
            patch.setattr(Context, "_is_deferred", die)
            patch.setattr(table.bot.outbox, "nudge", lambda *_, **__: None)
        for member, command, options in asked:
            await unanswered(table, member, command, **options)
    table.env.backend.faults.clear()
    await table.restart(60)
    for member, command, options in asked:
        assert "went through" in await table.private(member, command, **options)
    assert not await table.bot.database.rows("SELECT * FROM receipts")


async def test_a_repeat_is_told_while_the_first_answer_still_hangs(table, monkeypatch):
    await duel(table)

    async def stuck(*arguments, **options):
        await asyncio.sleep(1e9)

    with monkeypatch.context() as patch:
        patch.setattr("bot.framework.context.SECONDS_FOR_A_REQUEST", 100)  # simcord sits out a nearer timer
        patch.setattr("bot.delivery.outgoing.OutgoingMessage.send", stuck)
        await table.gm.slash(table.channel, "gm status", **WOUND)
    await table.env.advance_time(4)
    assert "went through" in await table.private(table.gm, "gm status", **WOUND)
    await table.env.advance_time(100)


async def test_a_usual_step_touches_no_receipt(table):
    await duel(table)
    statements = []
    for connection in table.bot.database._connections:
        await connection.set_trace_callback(statements.append)
    await table.public(table.ada, "attack", target="Bandit")
    assert statements and not [each for each in statements if "receipts" in each]
