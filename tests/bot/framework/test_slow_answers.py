import asyncio
import sys

import pytest

from bot.features.dice import commands
from bot.framework.client import Lateness
from bot.framework.context import Context
from tests.support.faults import fail, posts, requests


@pytest.fixture
def slow_dice(monkeypatch):
    rolled = commands._rolled

    async def slowly(*arguments):
        await asyncio.sleep(0.3)
        return await rolled(*arguments)

    monkeypatch.setattr(commands, "_rolled", slowly)


def rolls_seen_by_all(table):
    return [each for each in table.channel.history() if "Rolled" in each.content and not each.flags.ephemeral]


async def test_a_late_interaction_is_deferred_in_time_and_its_answer_stays_public(table, monkeypatch, slow_dice):
    await table.public(table.ada, "roll", dice="d6")
    monkeypatch.setattr("bot.framework.context.now", lambda: table.env.now().timestamp() + 1.9)
    assert "on its way" in await table.private(table.ada, "roll", dice="d6")
    assert len(rolls_seen_by_all(table)) == 2


async def test_the_dice_parser_is_loaded_before_any_roll(table, monkeypatch):
    loaded = []
    monkeypatch.delitem(sys.modules, "d20", raising=False)
    monkeypatch.setattr("bot.app.import_module", loaded.append)
    await table.restart()
    assert loaded == ["d20"]


async def test_a_public_answer_that_discord_turns_away_is_posted(table):
    fail(table, ("POST", "/interactions/*"), 404, 10062)
    await table.ada.slash(table.channel, "roll", dice="d6")
    (roll,) = rolls_seen_by_all(table)
    assert roll.content.startswith(f"<@{table.ada.id}>") and not table.pinged(roll)


async def test_an_interaction_that_has_its_answer_gets_no_second_in_the_channel(table):
    fail(table, ("POST", "/interactions/*"), 400, 40060)
    await table.ada.slash(table.channel, "roll", dice="d6")
    assert not rolls_seen_by_all(table)


async def test_two_answers_that_are_posted_have_a_nonce_each(table, monkeypatch):
    show = Context.show

    async def twice(*arguments, **options):
        await show(*arguments, **options)
        await show(*arguments, **options)

    monkeypatch.setattr(Context, "show", twice)
    fail(table, ("POST", "/interactions/*"), 404, 10062)
    await table.ada.slash(table.channel, "roll", dice="d6")
    assert len({each.json["nonce"] for each in requests(table, posts(table))}) == 2


@pytest.mark.parametrize("clock_error", [0, 2.5, 600, -600])
def test_a_clock_that_is_off_makes_nothing_late(clock_error):
    lateness = Lateness()
    lateness.of(made=0, arrived=clock_error)
    assert [lateness.of(made=10, arrived=10 + clock_error + delay) for delay in (0, 1.5, 0)] == [0, 1.5, 0]
