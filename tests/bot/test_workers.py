"""Heavy work goes to real worker processes, one job at a time for each server."""

import asyncio
import gc
import multiprocessing
import os
import select
import subprocess
import sys
import time
import weakref
from contextlib import asynccontextmanager
from types import SimpleNamespace
from unittest import mock

import pytest

from bot import workers
from rules.content.core import core_pack
from rules.content.sharing import load_pack
from rules.model.commands import Begin
from rules.resolver import resolve
from rules.tools.simulation import ready_made
from rules.util import work
from rules.util.refusal import Refusal
from tests.support.jobs import refusing, working
from tests.support.paths import ROOT
from tests.support.table import controls_of, text_of

HEAVY = 2 * workers.UNITS_ON_THE_LOOP


@pytest.fixture(autouse=True)
async def _close_the_pool():
    await workers.close()  # other tests leave idle workers
    yield
    await workers.close()


@asynccontextmanager
async def full_queue(guild):
    async with workers.queue(guild):
        waiting = [asyncio.create_task(workers.run(guild, int)) for _ in range(workers.MOST_WAITING - 1)]
        await asyncio.sleep(0)
        yield
        for each in waiting:
            each.cancel()
    await asyncio.wait(waiting)


async def refusal_of(job):
    with pytest.raises(Refusal) as caught:
        await job
    return caught.value


async def test_a_light_job_stays_on_the_loop_and_a_heavy_one_goes_to_a_worker(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_ON_THE_LOOP", 60)
    assert await workers.run_if_heavy(1, working, 100) == os.getpid()
    assert not multiprocessing.active_children()
    assert await workers.run_if_heavy(1, working, HEAVY) != os.getpid()


async def test_a_burst_of_light_jobs_shares_one_allowance_of_the_loop(monkeypatch):
    clock = SimpleNamespace(now=time.perf_counter() + 60)
    monkeypatch.setattr(workers, "perf_counter", lambda: clock.now)

    async def use(guild):
        """Return whether the job ran here, where it uses most of the allowance."""
        before = clock.now
        await workers.run_if_heavy(guild, setattr, clock, "now", before + 0.6 * workers.SECONDS_ON_THE_LOOP)
        return clock.now != before

    assert [await use(1), await use(1), await use(2), await use(1), await use(1)] == [True, True, True, False, True]


async def test_a_step_is_the_same_in_a_worker_and_its_pack_crosses_once():
    pack = core_pack()
    encounter = ready_made(pack, "wolf_pack", [pack.characters["ada"]])
    assert await workers.run(1, resolve, pack, encounter, Begin()) == resolve(pack, encounter, Begin())
    with mock.patch.dict(vars(pack), compressed=b"never sent"):
        assert (await workers.run(1, list, [pack]))[0] is pack


async def test_a_job_does_not_keep_its_pack_in_memory():
    pack = load_pack(core_pack().compressed).pack
    kept = weakref.ref(pack)
    gc.disable()  # the bot collects seldom
    try:
        await workers.run(1, list, [pack])
        del pack
        await workers.close()
        assert kept() is None
    finally:
        gc.enable()


async def test_the_clock_runs_while_a_worker_is_started_for_a_command(table, monkeypatch):
    """The table stops the clock for commands, and starting a process waits for a timeout by that clock."""
    clock_ran, call = [], workers._Pool.call

    def attended(*arguments):
        before = time.monotonic()
        result = call(*arguments)
        clock_ran.append(time.monotonic() > before)
        return result

    await table.gather()
    monkeypatch.setattr(workers._Pool, "call", attended)
    monkeypatch.setattr(workers, "SECONDS_ON_THE_LOOP", 0)
    await table.public(table.gm, "encounter begin", ambush="Party")
    assert clock_ran and all(clock_ran)


async def test_a_refusal_comes_back_whole():
    refusal = await refusal_of(workers.run(1, refusing))
    assert (refusal.kind, refusal.reason, refusal.card) == ("blocked", "Retch must be played first.", "retch")


async def test_a_full_queue_refuses_only_its_own_servers_heavy_jobs():
    async with full_queue(1):
        assert (await refusal_of(workers.run(1, int))).kind == "busy"
        assert await workers.run_if_heavy(1, working, 1) == os.getpid()
        assert await workers.run(2, int) == 0
    async with workers.queue(1):
        assert (await refusal_of(workers.run_if_heavy(1, working, HEAVY, wait=False))).kind == "busy"
    assert await workers.run_if_heavy(1, working, HEAVY, wait=False) != os.getpid()


async def test_a_worker_that_dies_or_runs_too_long_is_replaced_and_fails_no_other_job(monkeypatch):
    other = asyncio.create_task(workers.run(2, time.sleep, 0.3))
    assert (await refusal_of(workers.run(1, os._exit, 1))).kind == "crashed"
    with mock.patch.object(workers, "SECONDS_FOR_A_JOB", 0.05):
        assert (await refusal_of(workers.run(1, time.sleep, 60))).kind == "timeout"
    assert await workers.run(1, int) == 0
    assert await other is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the cap")
async def test_a_job_that_wants_too_much_memory_is_refused():
    assert "memory" in (await refusal_of(workers.run(1, bytearray, workers.BYTES_FOR_A_WORKER))).reason
    assert await workers.run(1, int) == 0


async def test_workers_can_be_spawned_as_on_windows():
    with mock.patch.object(workers, "sys", SimpleNamespace(platform="win32", modules={})):
        assert await workers.run(1, working, 1) != os.getpid()
    assert [type(each).__name__ for each in multiprocessing.active_children()] == ["SpawnProcess"]


async def test_closing_the_bot_ends_the_workers_in_the_middle_of_a_job(table):
    await workers.run(1, int)
    job = asyncio.create_task(workers.run(1, time.sleep, 20))
    await asyncio.to_thread(time.sleep, 0.05)
    await table.bot.close()
    assert (await refusal_of(job)).kind == "crashed"
    assert not multiprocessing.active_children()


@pytest.mark.skipif(os.name != "posix", reason="needs select on a pipe")
def test_a_busy_worker_dies_with_a_killed_bot():
    script = """
import asyncio
from bot import workers
asyncio.run(workers.run(1, exec, "print('busy', flush=True)\\nwhile True: pass"))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as bot:
        assert bot.stdout.readline() == b"busy\n"
        bot.kill()
        # The worker shares this pipe, which therefore ends only when both are gone.
        assert select.select([bot.stdout], [], [], 10)[0] and bot.stdout.read() == b""


async def test_suggestions_stop_for_one_member_past_the_limit_and_come_back(table, monkeypatch):
    monkeypatch.setattr("bot.app.SUGGESTIONS_A_MINUTE", 3)
    for _ in range(3):
        assert await table.suggested(table.ada, "encounter start", "preset")
    assert await table.suggested(table.ada, "encounter start", "preset") == []
    assert await table.suggested(table.bram, "encounter start", "preset")
    await table.env.advance_time(61)
    assert await table.suggested(table.ada, "encounter start", "preset")


async def test_a_large_log_that_is_quick_to_read_does_not_wait_for_the_queue(table, monkeypatch):
    monkeypatch.setattr("bot.db.encounters.BYTES_ON_THE_LOOP", 0)
    await table.gather()
    session = await table.session()
    async with full_queue(session.guild):
        assert len(await table.bot.encounters.log(session.id)) == session.step


async def test_a_button_goes_without_a_heavy_catch_up_rather_than_wait_for_the_queue(table, monkeypatch):
    await table.ambush()
    await table.public(table.bram, "defend")
    monkeypatch.setattr("bot.db.encounters.BYTES_ON_THE_LOOP", 0)
    monkeypatch.setattr("bot.db.encounters.work", SimpleNamespace(spend=lambda _: work.spend(HEAVY)))
    async with full_queue(table.guild.id):
        reply = await table.ada.click(table.prompt, label="Attack")
    assert controls_of(reply) and "Since your last turn" not in text_of(reply)
    assert "Since your last turn" in text_of(await table.ada.click(table.prompt, label="Attack"))
