"""/encounter simulate, through the real bot and a real worker process."""

import asyncio
import multiprocessing
import re
from collections import Counter

import pytest

from bot import workers
from bot.features.simulation import commands as command
from bot.features.simulation import runner
from bot.features.simulation.runner import Simulator
from bot.features.simulation.views import findings, findings_post, share
from bot.framework.messages.post import MAX_DESCRIPTION, MAX_EMBED_TOTAL
from bot.render.layout import size
from rules.content.core import core_pack
from rules.tools.simulation import Tally, ready_made
from rules.util.refusal import Refusal
from tests.support.table import text_of


def toll_road():
    pack = core_pack()
    return pack, ready_made(pack, "toll_road", [pack.characters["ada"]])


async def shown(reply, pattern):
    """The worker runs on the real clock, outside simcord's settling."""
    async with asyncio.timeout(30):
        while not re.search(pattern, text_of(reply)):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return text_of(reply)


@pytest.fixture
async def _no_workers():
    await workers.close()  # other tests leave idle ones


@pytest.mark.usefixtures("_no_workers")
async def test_the_gm_learns_the_risks_in_private_and_the_encounter_is_untouched(table):
    await table.gather()
    before = await table.state()
    assert not multiprocessing.active_children()
    reply = await table.run(table.gm, "encounter simulate", fights=20)
    assert reply.ephemeral and "0 of 20 fights" in text_of(reply)

    report = await shown(reply, "20 simulated fights")
    shares = [int(re.search(rf"{label}: (\d+)% \(\d+–\d+\)", report)[1]) for label in ("Party", "Foes", "Draws")]
    assert sum(shares) == 100
    for name in ("Ada", "Bram", "Bandit 1", "Bandit 2"):
        assert re.search(rf"{name}: \d+% \(\d+–\d+\) · \d+% \(\d+–\d+\)", report)
    assert "Simulating" not in report and await table.state() == before


async def test_play_goes_on_through_a_long_simulation(table, monkeypatch):
    monkeypatch.setattr(command, "SECONDS_BETWEEN_EDITS", 0)
    await table.ambush()
    reply = await table.run(table.gm, "encounter simulate", fights=runner.MAX_FIGHTS)
    await table.public(table.ada, "defend")
    assert "one simulation at a time" in await table.private(table.gm, "encounter simulate")
    await shown(reply, r" [1-9]\d* of 5,000")

    await table.bot.state(Simulator).close()
    assert "Ada: " in await shown(reply, "shutting down")


async def test_out_of_time_it_reports_the_fights_that_it_played(table, monkeypatch):
    monkeypatch.setattr(runner, "MAX_SECONDS", 0)
    monkeypatch.setattr(workers, "CORES", 1)
    await table.gather()
    report = await shown(await table.run(table.gm, "encounter simulate"), "ran out of time")
    assert "after 16 of 300 fights" in report and "16 simulated fights:" in report


async def test_a_batch_that_is_stuck_is_killed(table, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_FOR_A_JOB", 1e-5)
    await table.gather()
    assert "after 0 of 300" in await shown(await table.run(table.gm, "encounter simulate"), "ran out of time")


@pytest.mark.usefixtures("_no_workers")
async def test_refusals_start_no_worker(table):
    assert "no encounter" in await table.private(table.gm, "encounter simulate")
    await table.gather()
    assert "Only this encounter's GM" in await table.private(table.ada, "encounter simulate")
    for fights in (9_999_999, 0, -1):
        assert "1 to 5,000" in await table.private(table.gm, "encounter simulate", fights=fights)
    assert not multiprocessing.active_children()


async def test_an_encounter_that_is_over_is_refused_in_the_rules_own_words(table):
    await table.ambush()
    await table.public(table.gm, "encounter end")
    assert "nothing to simulate" in await shown(await table.run(table.gm, "encounter simulate"), "is over")


async def test_servers_take_turns_and_each_has_its_hourly_share(monkeypatch):
    monkeypatch.setattr(runner, "MAX_AN_HOUR", 1)
    monkeypatch.setattr(runner, "MAX_AT_ONCE", 2)
    shared, ended = runner.Simulator(), asyncio.Queue()

    def start(guild, fights, at):
        simulation = runner.Simulation(*toll_road(), fights, lambda each: each.ending and ended.put_nowait(each))
        shared.start(guild, simulation, seed=1, at=at)
        return simulation

    try:
        long, short = start(1, runner.MAX_FIGHTS, at=0), start(2, 3, at=0)
        with pytest.raises(Refusal, match="running 2 simulations"):
            start(3, 1, at=0)
        assert await asyncio.wait_for(ended.get(), 30) is short
        assert (short.ending, short.tally.fights) == ("complete", 3) and long.tally.fights and not long.ending
        with pytest.raises(Refusal, match="Try again in 50 min"):
            start(2, 1, at=600)
        assert start(2, 1, at=3600).ending is None
    finally:
        await shared.close()
        await workers.close()


async def test_the_tally_of_a_seed_does_not_depend_on_the_number_of_workers(table, monkeypatch):
    tallies = []
    for cores in (1, 3):
        monkeypatch.setattr(workers, "CORES", cores)
        simulation = runner.Simulation(*toll_road(), 11, lambda _: None)
        await simulation.play(seed=7, batch=2)
        tallies.append(simulation.tally)
    assert tallies[0] == tallies[1] and tallies[0].fights == 11


def test_error_bars_match_the_textbook():
    assert share(50, 100).percent == "50% (40–60)"
    assert (share(0, 300).low, round(share(0, 300).high, 4)) == (0, 0.0126)
    assert share(300, 300).percent == "100% (98–100)"


def test_sixty_long_names_on_eight_sides_all_fit_and_stay_text():
    pack = core_pack()
    encounter = ready_made(pack, "toll_road", [pack.characters["ada"]] * 56)
    for who in encounter.combatants:
        who.name, who.side = f"{'*' * 57} {who.id:02}", f"{'_' * 59}{who.id % 8}"
    everyone = Counter(dict.fromkeys(range(60), 100))
    post = findings_post(findings(encounter, Tally(100, rounds=Counter({9: 100}), dead=everyone, maimed=everyone)))
    assert sum(map(size, post.embeds)) <= MAX_EMBED_TOTAL
    assert all(len(embed.description) <= MAX_DESCRIPTION for embed in post.embeds)
    text = "\n".join(embed.description for embed in post.embeds)
    assert all(f"\\* {number:02}: 100%" in text for number in range(60))
