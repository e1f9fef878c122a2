"""Scenes that are set up at the desk, and then unfold with no GM stepping in."""

import pytest

from rules.util.dice import Dice
from rules.util.grid import square_name
from tests.bot.features.desk.test_desk import Desk
from tests.support.table import channel_text, labels, text_of

DAY = 24 * 3600


@pytest.fixture
def rolls(monkeypatch):
    """Call it to fix every d100 from then on."""
    return lambda face: monkeypatch.setattr(Dice, "d100", lambda _: face)


async def against(table, creature, at, **room):
    await table.public(table.gm, "encounter start")
    if room:
        desk = await Desk.open(table)
        await desk.press("Map")
        await desk.fill("Room", **room)
    desk = await Desk.open(table)
    await desk.fill("Terrain", muster="B5")
    await table.public(table.ada, "join", character="Ada")
    await desk.fill("Add foes", creature_typed=creature, at=at)
    return desk


async def gaol(table):
    """Ada is locked in a cell, and a guard dozes outside its door, so sore that any wound will drop him."""
    desk = await against(table, "guard", "D5", room="A4:B6", door="B5-C5", state="locked")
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


async def door(table):
    return (await table.state()).doors[0]


@pytest.mark.parametrize(("typed", "flesh_wound_wins"), [("bandit is hit", True), ("bandit is wounded", False)])
async def test_a_duel_ends_at_first_blood(table, rolls, typed, flesh_wound_wins):
    desk = await against(table, "bandit", "C5")
    assert "cannot repeat" in await desk.fill("Goal", side="Party", when="every round")
    desk = await Desk.open(table)
    await desk.fill("Goal", side="Party", when=typed, text="First blood")
    await desk.fill("Goal", side="Foes", when="Ada gets hurt")
    await desk.fill("Begin", ambush="Party")
    assert f"when {typed.capitalize()}" in text_of(table.prompt)
    await table.public(table.gm, "gm wound", who="Bandit", where="left arm", kind="flesh wound")
    assert ((await table.state()).winner == "Party") == flesh_wound_wins
    await table.public(table.gm, "encounter undo")
    rolls(1)
    ended = await table.public(table.ada, "attack", target="Bandit")
    assert (await table.state()).winner == "Party" and "First blood" in text_of(ended)


async def test_a_lock_holds_until_it_is_picked_and_the_guards_alarm_brings_help_two_rounds_later(table, rolls):
    await gaol(table)
    assert "2 rounds after Guard is alerted" in await table.suggested(table.gm, "gm narrate", "when")
    await table.public(table.gm, "gm give", who="Ada", item="fire flask")
    for command, options in (
        ("move", {"to": "C5"}),
        ("sprint", {"to": "E7"}),
        ("attack", {"target": "Guard"}),
        ("play-card", {"card": "fire flask", "target": "Guard"}),
        ("play-card", {"card": "fire flask", "target": "C5"}),
        ("flee", {}),
    ):
        refused = await table.run(table.ada, command, **options)
        assert refused.ephemeral and "door 1 (locked)" in text_of(refused), (command, options)
    rolls(100)  # which would wake him too, if he could see her
    await table.public(table.ada, "play-card", card="pick lock")
    assert (await door(table)).state == "locked" and not (await table.who("Guard")).alerted

    rolls(1)
    await table.public(table.ada, "play-card", card="pick lock")
    await table.public(table.ada, "move", to="C5")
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
    await table.public(table.ada, "play-card", card="force door")
    assert (await door(table)).forced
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


async def test_the_desk_asks_what_becomes_of_a_silenced_guards_help(table, rolls):
    desk = await gaol(table)
    assert "D5 · unhurt, unaware" in await table.private(table.ada, "map")
    rolls(1)
    await table.public(table.ada, "play-card", card="force door")
    await table.public(table.ada, "attack", target="Guard")
    await desk.press("Refresh")
    assert "Wolf" in await desk.press("Resume")
    assert labels(desk.shown) == ["End the fight", "Play on", "Bring them now", "Back"]
    await desk.form("Bring them now")
    assert "Wolf" in await names(table)


async def test_whoever_is_behind_a_friend_at_a_door_is_told_so(table):
    desk = await against(table, "bandit", "F5", room="A4:B5", door="B5-C5", state="locked")
    await table.public(table.bram, "join", character="Bram")
    await table.public(table.gm, "gm place", who="Bram", at="A4")
    await desk.fill("Begin", ambush="Party")
    assert "(locked). Ada is at it" in text_of(await table.bram.click(table.prompt, label="Attack"))


async def test_the_gm_is_warned_of_what_is_walled_off_and_no_door_takes_the_blame(table):
    desk = await against(table, "bandit", "H5", room="A4:B6", door="B5-C5")
    await table.public(table.gm, "gm map", room="G4:J6")
    await desk.fill("Goal", side="Party", when="Ada reaches J4")
    await desk.fill("Goal", side="Party", when="Ada reaches N1")
    assert "every door open: **Bandit, the goal at J4**." in await desk.fill("Begin", ambush="Party")
    assert "behind a wall" in text_of(table.prompt)


@pytest.mark.parametrize("terrain", ["Fire", "Wall"])
async def test_the_desk_names_the_square_where_a_player_really_appears(table, terrain):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    assert "who join" not in await desk.fill("Terrain", terrain="Wall", squares="A1:N10")
    await table.public(table.gm, "gm map", clear="A1:N10")
    said = await desk.fill("Terrain", terrain=terrain, squares="A1:F10")
    await table.public(table.ada, "join", character="Ada")
    assert f"Players who join appear at {square_name((await table.who('Ada')).at)}." in said
