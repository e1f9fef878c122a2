"""Walls, doors and unaware guards, as players meet them: what the bot picks for them, and what it tells them."""

from rules.util.dice import Dice
from rules.util.grid import square_name
from tests.support.table import channel_text, labels, menu_of, text_of


async def guardroom(table, **guards):
    """Ada is at the shut door of a room, F3:J8, and Bram at its wall. Both are to act, and the guards are unaware."""
    await table.public(table.gm, "encounter start")
    await table.public(table.gm, "gm map", room="F3:J8")
    await table.public(table.gm, "gm map", door="E5-F5")
    for member, name, at in (table.ada, "Ada", "E5"), (table.bram, "Bram", "E7"):
        await table.public(member, "join", character=name)
        await table.public(table.gm, "gm place", who=name, at=at)
    for name, at in guards.items():
        await table.public(table.gm, "encounter add", creature="Bandit", name=name, at=at)
    await table.public(table.gm, "gm status", who="Foes", status="Unaware")
    return await table.public(table.gm, "encounter begin", ambush="Party")


async def where(table, name):
    return square_name((await table.who(name)).at)


async def test_players_are_told_of_the_door_or_wall_between_them_and_a_foe(table):
    gm, ada, bram = table.gm, table.ada, table.bram
    begun = text_of(await guardroom(table, Guard="F7", Sentry="B7"))
    assert "Nearest foe: Sentry at B7, 3 away" in begun and "Nearest foe: Guard" not in begun
    assert "opens a door" in text_of(await ada.click(table.prompt, label="Attack"))
    sentry, guard = [each["name"] for each in await ada.autocomplete(table.channel, "attack", "target", "")][:2]
    assert "Guard · opens a door" in guard and "door" not in sentry
    assert "That opens a door." in await table.private(ada, "odds", target="Gu")
    moves = menu_of(await ada.click(table.prompt, label="Move"), "Toward")["options"]
    assert "Move toward Guard" in [each["label"] for each in moves if "door" in each["description"]]

    await table.public(gm, "gm map", door="1", state="locked")
    assert "Guard is behind door 1 (locked)" in await table.private(ada, "odds", target="Guard")
    await table.run(gm, "gm narrate", text="A bell rings.", when="Door 1 opens")
    await table.public(gm, "gm map", door="1", state="wall")
    assert "**Not here:** door 1" in await table.private(gm, "gm cues")
    for command in ("odds", "attack"):
        assert "behind a wall, and no way leads there" in await table.private(bram, command, target="Guard")


async def test_a_door_or_a_square_is_understood_where_a_name_would_go(table):
    ada, bram = table.ada, table.bram
    await guardroom(table, **{"Guard": "F7", "Al 3": "A1"})
    assert "at door 1 already" in await table.private(ada, "move", to="door 1")
    assert "A door is not a target" in await table.private(ada, "attack", target="Door 1")
    assert "Ada against Guard" in await table.private(ada, "odds", target="f7")
    assert "Yes, do it anyway" in labels(await table.run(ada, "attack", target="E7"))
    await table.public(bram, "move", to="Door 1")
    assert await where(table, "Bram") == "E6"
    assert "opens door 1" in text_of(await table.public(ada, "play-card", card="Open Door", target="E5-F5"))
    await table.public(ada, "move", to="al3")  # AL3 is off this map
    assert await where(table, "Ada") < "E"


async def test_a_latecomer_is_not_put_in_a_fire_that_covers_the_muster(table):
    await guardroom(table, Guard="F7")
    await table.public(table.gm, "gm map", squares="A1:B3", terrain="Fire", muster="A2")
    await table.let_in(table.stranger, "Edda")
    assert (await table.who("Edda")).at not in (await table.session()).scene.ground


async def test_an_absent_friend_does_not_give_the_party_away_and_the_gm_is_told_what_a_deadline_will_do(table):
    await guardroom(table, Guard="F7")
    await table.public(table.ada, "away")
    assert await where(table, "Ada") == "E5" and "alerted" not in channel_text(table)
    await table.public(table.gm, "gm status", who="Guard", status="Unaware", clear=True)
    await table.public(table.gm, "encounter settings", npcs="manual")
    while (await table.state()).round < 2:
        await table.public(table.gm, "defend", as_=(await table.waiting())[0])
    assert "opens door 1" in channel_text(table)

    await table.run(table.gm, "encounter add", creature="Wolf", when="Party reaches N1")
    held = await table.public(table.gm, "gm state", who="Guard", state="dead")
    assert "ends unless you resume it" in text_of(held) and "Wolf" not in text_of(held)


async def test_nobody_waits_in_a_fire_or_for_a_friend_who_is_asleep(table, monkeypatch):
    monkeypatch.setattr(Dice, "d100", lambda _: 1)  # so that the guard hears nothing
    await guardroom(table, Guard="N1")
    await table.public(table.gm, "gm place", who="Bram", at="A10")
    await table.public(table.gm, "gm map", squares="E5 A10", terrain="Fire")
    await table.public(table.ada, "away")
    await table.env.advance_time(25 * 3600)
    assert await where(table, "Ada") in ("D4", "D5", "D6", "E4", "E6") and await where(table, "Bram") != "A10"
    assert not (await table.who("Ada")).wounds and not (await table.who("Bram")).wounds

    await table.public(table.gm, "gm status", who="Bram", status="Unaware")
    await table.public(table.gm, "encounter add", creature="Bandit", name="Pal", side="Party", at="M1")
    await table.run(table.gm, "encounter skip")  # in case Pal's turn is still to come
    assert (await table.who("Guard")).wounds


async def test_a_missed_deadline_leaves_the_middle_of_a_fire_by_the_shortest_way(table):
    await guardroom(table, Guard="N1")
    await table.public(table.gm, "gm place", who="Bram", at="B6")
    await table.public(table.gm, "gm map", squares="A3:C10", terrain="Fire")
    await table.env.advance_time(25 * 3600)
    assert await where(table, "Bram") in ("D4", "D5", "D6", "D7", "D8")
    assert len((await table.who("Bram")).wounds) <= 1
