"""Stopping the bot gently. benchmarks/kill.py does it with SIGKILL."""

import asyncio
import signal
import sys

import pytest

from benchmarks.kill import trial
from benchmarks.kill_audit import audit
from benchmarks.kill_life import slash
from tests.support.faults import HOUR, duel, fail, hang, posts, tracker
from tests.support.table import text_of


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigterm_leaves_no_result_undelivered(tmp_path):
    journal = trial(database := tmp_path / "trial.db", kills=1, stop=signal.SIGTERM)
    found = audit(database, journal)
    assert found.steps
    assert (found.faults, found.cut_short, found.posted_again) == ([], set(), 0)


async def test_closing_finishes_a_step_its_post_and_its_tracker_and_takes_no_more(table, monkeypatch):
    await duel(table)
    stale, commit, closing = text_of(tracker(table)), table.bot.encounters.commit, []
    late = slash(table.env, table.bram.id, table.channel, "defend")

    async def interrupted(step):
        closing.append(asyncio.create_task(table.bot.close()))
        await asyncio.sleep(0)
        table.env.backend.emit("INTERACTION_CREATE", late)
        await commit(step)

    monkeypatch.setattr(table.bot.encounters, "commit", interrupted)
    fail(table, ("POST", f"/interactions/{int(late['id']) + 1}/*"), 500)
    assert not (await table.ada.slash(table.channel, "defend")).acknowledged
    await closing[0]
    refusal, result = table.channel.history(viewer=table.bram)[-2:]
    assert "restarting" in refusal.content and "Still to act: Bram" in result.content
    assert text_of(tracker(table)) != stale


async def test_closing_does_not_wait_for_ever_and_the_next_start_delivers(table, monkeypatch):
    await duel(table)
    monkeypatch.setattr("bot.delivery.retries.SECONDS_FOR_A_REQUEST", 100)  # or simcord would wait it out
    monkeypatch.setattr("bot.app.SECONDS_TO_FINISH", 0.01)
    hang(table, monkeypatch, posts(table))
    await table.env.advance_time(20 * HOUR + 1)
    assert "reminder" not in table.channel.last_message.content
    await table.restart()
    assert "reminder" in table.channel.last_message.content
