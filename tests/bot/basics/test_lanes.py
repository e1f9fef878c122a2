"""Each server's heavy work goes in a lane of its own, off the event loop."""

import asyncio
import threading
from contextlib import asynccontextmanager, suppress
from itertools import count
from types import SimpleNamespace
from unittest import mock

import pytest

from bot.basics import lanes
from rules.basics import work
from rules.basics.refusal import Refusal
from tests.support.table import controls_of, text_of


def working(units):
    for _ in range(units):
        work.spend(1)
    return threading.current_thread() is threading.main_thread()


@asynccontextmanager
async def full_lane(guild):
    gate = threading.Event()
    heavy = [asyncio.create_task(lanes.apart(guild, gate.wait, 30)) for _ in range(lanes.MOST_WAITING)]
    await asyncio.sleep(0)
    try:
        yield
    finally:
        gate.set()
    assert all(await asyncio.gather(*heavy))


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It moves only when a test moves it."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(lanes, "perf_counter", lambda: clock.now)
    monkeypatch.setattr(lanes, "_rested_at", {})
    return clock


async def test_only_a_quick_job_is_done_on_the_event_loop():
    assert await lanes.soon(1, working, lanes.UNITS_ON_THE_LOOP // 2)
    assert not await lanes.soon(1, working, lanes.UNITS_ON_THE_LOOP * 2)


async def test_a_burst_of_quick_jobs_rests_between_them_and_none_waits_for_the_full_lane(clock, monkeypatch):
    rests, seconds, go_round = [], 0.2 * lanes.REST_PUT_OFF, asyncio.sleep

    async def rest(length):
        rests.append(length)
        await go_round(0)
        clock.now += length

    def job():
        clock.now += seconds
        return working(1)

    async with full_lane(1):
        monkeypatch.setattr(asyncio, "sleep", rest)
        assert await asyncio.gather(*(lanes.soon(1, job) for _ in range(60))) == [True] * 60
        assert rests == [pytest.approx(3 * seconds * lanes.REST_FOR_A_SECOND_ON_THE_LOOP)] * 19
        assert await lanes.soon(2, job)
        assert len(rests) == 19


async def test_a_process_that_was_frozen_during_a_job_owes_only_a_short_rest(clock):
    with mock.patch.object(asyncio, "sleep") as rest:
        await lanes.soon(1, setattr, clock, "now", 3600)
        await lanes.soon(1, working, 1)
    rest.assert_awaited_once_with(pytest.approx(lanes.LONGEST_REST))


async def test_even_a_short_job_rests_and_for_longer_when_others_are_running(monkeypatch):
    rests, ticks, both = [], count(), threading.Barrier(2, timeout=30)
    monkeypatch.setattr(lanes, "sleep", rests.append)
    monkeypatch.setattr(lanes, "thread_time", lambda: next(ticks) * 2 * lanes.SECONDS_BETWEEN_RESTS)

    def job(breaths, meet=lambda: None):
        meet()
        for _ in range(breaths):
            work.breathe()
        meet()

    await asyncio.gather(*(lanes.apart(guild, job, 3, both.wait) for guild in (1, 2)))
    assert len(rests) == 6 and min(rests) > lanes.SECONDS_OF_REST + lanes.SECONDS_BETWEEN_RESTS
    rests.clear()
    await lanes.apart(1, job, 3)
    assert rests == [lanes.SECONDS_OF_REST] * 3


async def test_a_full_lane_refuses_its_own_server_and_no_other():
    heavy = lanes.UNITS_ON_THE_LOOP * 2
    async with full_lane(1):
        with pytest.raises(Refusal, match="Try again in a minute"):
            await lanes.apart(1, working, 1)
        assert await lanes.unless_busy(1, working, heavy) is None
        assert await lanes.unless_busy(1, working, 1) is True
        assert await lanes.unless_busy(2, working, heavy) is False
    assert await lanes.apart(1, working, 1) is False


async def test_a_job_that_runs_too_long_is_stopped_though_it_ignores_refusals(monkeypatch):
    def stubborn():
        for _ in range(1000):
            with suppress(Refusal):  # as the rules do with a play that is not legal
                work.spend(10)

    monkeypatch.setattr(lanes, "SECONDS_FOR_A_JOB", -1)
    with pytest.raises(Refusal, match="Nothing has changed"):
        await lanes.apart(1, stubborn)


async def test_suggestions_stop_for_one_member_past_the_limit_and_come_back(table, monkeypatch):
    monkeypatch.setattr("bot.app.SUGGESTIONS_A_MINUTE", 3)
    for _ in range(3):
        assert await table.suggested(table.ada, "encounter start", "preset")
    assert await table.suggested(table.ada, "encounter start", "preset") == []
    assert await table.suggested(table.bram, "encounter start", "preset")
    await table.env.advance_time(61)
    assert await table.suggested(table.ada, "encounter start", "preset")


async def test_a_large_log_that_is_quick_to_read_does_not_wait_for_the_lane(table, monkeypatch):
    monkeypatch.setattr("bot.store.encounters.BYTES_ON_THE_LOOP", 0)
    await table.gather()
    sitting = await table.sitting()
    async with full_lane(sitting.guild):
        assert len(await table.bot.encounters.log(sitting.id)) == sitting.step


async def test_a_button_goes_without_a_heavy_catch_up_rather_than_wait_for_the_lane(table, monkeypatch):
    await table.ambush()
    await table.public(table.bram, "defend")
    monkeypatch.setattr("bot.store.encounters.BYTES_ON_THE_LOOP", 0)
    monkeypatch.setattr("bot.store.encounters.work", SimpleNamespace(breathe=lambda: work.spend(10_000)))
    async with full_lane(table.guild.id):
        reply = await table.ada.click(table.prompt, label="Attack")
    assert controls_of(reply) and "Since your last turn" not in text_of(reply)
    assert "Since your last turn" in text_of(await table.ada.click(table.prompt, label="Attack"))
