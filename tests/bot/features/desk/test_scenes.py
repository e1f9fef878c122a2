"""Scenes that are set up at the desk, and then unfold with no GM stepping in."""

import pytest

from rules.util.dice import Dice
from tests.bot.features.desk.test_desk import Desk
from tests.support.table import channel_text, labels, text_of

DAY = 24 * 3600


@pytest.fixture
def rolls(monkeypatch):
    """Call it to fix every d100 from then on."""
    return lambda face: monkeypatch.setattr(Dice, "d100", lambda _: face)


async def against(table, creature, at):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    await desk.fill("Terrain", muster="B5")
    await table.public(table.ada, "join", character="Ada")
    await desk.fill("Add foes", creature_typed=creature, at=at)
    return desk


async def gaol(table):
    """Ada is in a cell, and a guard dozes outside it, so sore that any wound will drop him."""
    desk = await against(table, "guard", "E5")
    await desk.choose("Guard")
    await desk.fill("Status", status_typed="unaware")
    limit = (await table.session()).scene.pack.conditions["incapacitated"].at["pain"]
    await desk.fill("Set", resource="Pain", value=f"{10 * limit - 1:g}%")
    desk = await Desk.open(table)
    await desk.press("Cue")
    assert "Cue set" in await desk.fill("Wave", creature_typed="wolf", at="N1", when="Two rounds after the guard wakes")
    await desk.fill("Begin")
    return desk


async def names(table):
    return [who.name for who in (await table.state()).roster]


async def test_a_duel_ends_at_first_blood(table, rolls):
    desk = await against(table, "bandit", "C5")
    assert "cannot repeat" in await desk.fill("Goal", side="Party", when="every round")
    desk = await Desk.open(table)
    await desk.fill("Goal", side="Party", when="bandit is hit", text="First blood")
    await desk.fill("Goal", side="Foes", when="Ada gets hit")
    await desk.fill("Begin", ambush="Party")
    assert "when Bandit is hit" in text_of(table.prompt)
    rolls(1)
    ended = await table.public(table.ada, "attack", target="Bandit")
    assert (await table.state()).winner == "Party" and "First blood" in text_of(ended)


async def test_a_dozing_guard_is_crept_past_until_his_alarm_brings_help_two_rounds_later(table, rolls):
    await gaol(table)
    assert "2 rounds after Guard is alerted" in await table.suggested(table.gm, "gm narrate", "when")
    rolls(1)
    for _ in range((await table.session()).scene.numbers.bloodless_rounds + 1):
        await table.public(table.ada, "pass")
    assert "a draw" not in channel_text(table) and "loses the turn" not in channel_text(table)

    rolls(100)
    alarm = (await table.state()).round
    assert "alerted" in text_of(await table.public(table.ada, "pass"))
    await table.public(table.gm, "encounter undo")
    assert not (await table.who("Guard")).alerted and (await table.state()).cues[0].due is None
    while (await table.state()).round < alarm + 2:
        assert "Wolf" not in await names(table)
        await table.public(table.ada, "pass")
    assert "Wolf" in await names(table)


async def test_a_silenced_guard_raises_no_alarm(table, rolls):
    await gaol(table)
    rolls(1)
    held = await table.public(table.ada, "attack", target="Guard")
    assert not (await table.who("Guard")).standing and table.pinged(held) == {table.gm.id}
    assert "Wolf" not in channel_text(table)
    assert "Only this encounter's GM" in text_of(await table.ada.click(held.response, label="Resume"))
    asked = await table.gm.click(held.response, label="Resume")
    assert asked.ephemeral and "Wolf" in text_of(asked) and "End the fight" in labels(asked)
    rolls(100)
    for answer, comes in ("Play on", False), ("Bring them now", True):
        await table.gm.click(asked.response, label=answer)
        assert await table.waiting() == ["Ada"] and ("Wolf" in await names(table)) == comes
        await table.public(table.gm, "encounter undo")
        asked = await table.run(table.gm, "encounter resume")
    await table.env.advance_time(DAY + 60)
    assert (await table.state()).winner == "Party" and not (await table.who("Guard")).alerted
