import asyncio
import math
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.delivery.rate_limits import Pace
from bot.render.wording import WORDING
from rules.model.commands import Expire, Play
from rules.session.session import Caller
from rules.util.refusal import Refusal
from tests.support.faults import fail, posts
from tests.support.table import text_of

HOUR = 3600


async def wait(table, hours):
    await table.env.advance_time(hours * HOUR + 1)


async def harmless(table, **settings):
    """Ada and Bram are to act, against a foe who cannot."""
    await table.gather(count=1)
    if settings:
        await table.public(table.gm, "encounter settings", **settings)
    await table.public(table.gm, "gm status", who="Bandit", status="Paralysis")
    await table.public(table.gm, "gm wound", who="Bandit", where="chest", kind="flesh wound")
    return await table.public(table.gm, "encounter begin", ambush="Party")


async def commands(table):
    return [logged.entry.command.kind for logged in await table.bot.encounters.log((await table.session()).id)]


async def test_a_reminder_and_then_the_deadline_across_a_restart(table):
    begun = await harmless(table)
    assert f"<t:{table.env.now().timestamp() + 24 * HOUR:.0f}:R>" in begun.response.content
    await table.public(table.bram, "defend")
    await table.public(table.gm, "gm wound", who="Ada", where="chest", kind="injury, minor effect")
    await wait(table, 12)
    await table.restart()
    await wait(table, 8)
    assert "reminder" in table.channel.last_message.content
    assert table.pinged(table.channel.last_message) == {table.ada.id}
    await table.restart()
    await wait(table, 4)
    text = text_of(table.channel.last_message)
    assert "runs out of time" in text and "Bleeding 0.1 L a turn" in text
    assert any(defends in text for defends in WORDING.variants["defends"])
    assert ((await table.who("Ada")).resources["blood"], (await table.state()).round) == (50, 1)  # Defend holds it


@pytest.mark.parametrize("hours_before", [0, 21])
async def test_after_an_outage_everyone_is_called_and_has_a_whole_deadline(table, hours_before):
    await harmless(table)
    await wait(table, hours_before)
    await table.bot.close()
    await wait(table, 72)
    await table.restart()
    assert table.pinged(table.channel.last_message) == {table.ada.id, table.bram.id}
    await wait(table, 23.9)
    assert "expire" not in await commands(table)
    await wait(table, 0.1)
    assert "expire" in await commands(table)


async def test_no_deadline_is_served_while_the_gateway_is_down(table):
    await harmless(table)
    await table.bot.on_shard_disconnect(0)
    await wait(table, 30)
    assert "expire" not in await commands(table)
    with table.env.time_context():
        await table.bot.on_shard_resumed(0)
    await wait(table, 0)
    assert (await commands(table))[-1] == "remind"


@pytest.mark.parametrize("deadline_first", [True, False])
async def test_a_deadline_racing_an_action_plays_the_turn_once(table, monkeypatch, deadline_first):
    await harmless(table)
    await table.public(table.bram, "defend")
    await wait(table, 21)
    session, ada = await table.session(), await table.who("Ada")
    for module in ("bot.delivery.scheduler.now", "bot.delivery.outbox.now"):
        monkeypatch.setattr(module, lambda: session.clock.due)
    monkeypatch.setattr(table.bot.referee, "_now", lambda: session.clock.due)
    table.bot.sender.pace = Pace(
        math.inf
    )  # the old one counts in simcord's time, which calls made from here do not see
    play = Play(actor=ada.id, card="defend", turn=session.encounter.turns[0].id)

    async def act():
        if deadline_first:  # the deadline takes the lock while this waits
            await table.bot.outbox_store.pending(0)
            await table.bot.outbox_store.outage_ended(0)
        return await table.bot.referee.submit(table.channel.id, Caller(table.ada.id), lambda _: play)

    served, acted = await asyncio.gather(
        table.bot.scheduler._serve_deadline(table.channel.id), act(), return_exceptions=True
    )
    assert served is None
    assert isinstance(acted, Refusal) == deadline_first
    assert (await commands(table))[-2:] == ["remind", Expire().kind if deadline_first else "play"]
    assert (await table.state()).round == 1


async def test_a_month_of_silence_ends_in_a_pause_that_tells_the_gm(table):
    await harmless(table)
    await wait(table, 30 * 24)
    state = await table.state()
    assert (state.phase, state.paused, set(state.away)) == ("running", "all_away", {table.ada.id, table.bram.id})
    assert (state.round, state.misses) == (1, {table.ada.id: 2, table.bram.id: 2})  # the ambush, and one round
    assert table.pinged(table.channel.last_message) == {table.gm.id, table.bram.id}  # he is the last to go away
    back = await table.public(table.ada, "defend")
    assert "is **back**" in text_of(back)
    assert await table.waiting() == ["Ada"]


async def test_an_away_players_turns_are_played_at_once_until_they_act(table):
    await harmless(table)
    await table.public(table.bram, "away")
    assert await table.waiting() == ["Ada"]
    assert (await table.who("Bandit")).recent_attacks
    await table.public(table.bram, "away", back=True)
    await table.public(table.gm, "encounter undo")
    assert (await table.state()).away == (table.bram.id,)
    assert "GM" in await table.private(table.bram, "away", member=table.ada)


async def test_pausing_stops_the_clock_and_undo_resets_it(table):
    await harmless(table)
    await wait(table, 10)
    await table.public(table.gm, "encounter pause")
    await wait(table, 100)
    await table.public(table.gm, "encounter resume")
    assert (await table.session()).clock.due == pytest.approx(table.env.now().timestamp() + 14 * HOUR, abs=2)
    await table.public(table.ada, "defend")
    await table.public(table.gm, "encounter undo")
    assert (await table.session()).clock.due == pytest.approx(table.env.now().timestamp() + 24 * HOUR, abs=2)


async def test_weekends_are_off_in_the_tables_time_zone(table):
    await wait(table, 24)  # Friday 2 January, 09:00 in Tokyo
    await harmless(table, days_off="Weekends", time_zone="tokyo", deadline="1 day")
    monday = datetime(2026, 1, 5, 9, tzinfo=ZoneInfo("Asia/Tokyo"))
    assert (await table.session()).clock.due == pytest.approx(monday.timestamp(), abs=2)


async def test_deadlines_can_be_off_and_bad_settings_are_refused(table):
    await harmless(table, deadline="OFF")
    await wait(table, 500)
    assert (await commands(table))[-1] == "begin"
    assert "12h" in await table.private(table.gm, "encounter settings", deadline="soon")
    assert "14 days" in await table.private(table.gm, "encounter settings", deadline="9999999")
    assert "every day" in await table.private(table.gm, "encounter settings", days_off="mon-sun")
    assert "GM" in await table.private(table.ada, "encounter settings", order="strict")
    assert "no deadline" in await table.private(table.ada, "encounter settings")


@pytest.mark.parametrize(("order", "open_turns"), [("strict", 1), ("sides", 2)])
async def test_turn_order_is_a_setting(table, order, open_turns):
    await table.gather(count=1)
    await table.public(table.gm, "encounter settings", order=order, npcs="manual")
    await table.public(table.gm, "encounter begin")
    sizes = set()
    while (await table.state()).round == 1:
        sizes.add(len(await table.waiting()))
        await table.public(table.gm, "encounter skip")
    assert max(sizes) == open_turns


async def test_play_holds_at_the_end_of_a_round_and_before_the_fight_closes(table):
    await harmless(table, hold_round_end=True, hold_fight_end=True, order="sides")
    await table.public(table.gm, "encounter skip")
    held = await table.public(table.gm, "encounter skip")
    assert ((await table.state()).paused, table.pinged(held)) == ("round_end", {table.gm.id})
    await table.gm.click(held.response, label="Resume")
    assert (await table.state()).round == 2
    await table.public(table.gm, "gm state", who="Bandit", state="dead")
    assert (await table.state()).paused == "fight_end"
    await table.public(table.gm, "encounter resume")
    assert (await table.state()).winner == "Party"


@pytest.mark.parametrize("spared", [True, False])
async def test_play_holds_before_a_character_dies(table, spared):
    await harmless(table, hold_death=True)
    await table.public(table.gm, "gm wound", who="Ada", where="chest", kind="injury, severe effect")
    await table.public(table.gm, "gm set", who="Ada", resource="blood", value="10%")
    await table.public(table.ada, "pass")
    assert ((await table.state()).paused, (await table.who("Ada")).status) == ("death", "down")
    if spared:
        await table.public(table.gm, "gm set", who="Ada", resource="blood", value="20%")
    await table.public(table.gm, "encounter resume")
    assert (await table.who("Ada")).status == ("down" if spared else "dead")


async def test_status_outside_a_fight_lists_what_waits_for_you(table):
    await harmless(table)
    await table.public(table.bram, "defend")
    fight, table.channel = table.channel, table.guild.create_text_channel("chat")
    assert fight.mention in await table.private(table.ada, "status")
    assert fight.mention not in await table.private(table.bram, "status")


async def test_no_deadline_passes_while_the_call_to_the_turn_is_undelivered(table):
    await harmless(table, deadline="10m", reminder="off")
    await table.public(table.ada, "defend")
    fail(table, ("POST", "/interactions/*/callback"), 503)
    fail(table, posts(table), 503)
    await table.bram.slash(table.channel, "defend")
    await wait(table, 0.2)
    assert (await commands(table))[-2:] == ["play", "play"]
