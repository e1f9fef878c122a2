"""Walls and doors in play."""

from unittest import mock

from rules.combat import aid
from rules.combat.map import pushing
from rules.content.preset import PlannedDoor
from rules.model.commands import Redraw
from rules.session.session import Caller
from rules.util.dice import ScriptedDice
from rules.util.grid import parse_square
from tests.support.table import channel_text, labels, text_of


def rolling(*faces):
    return mock.patch("rules.resolver.Dice", lambda seed: ScriptedDice(seed, faces))


async def cell(table, state, **squares):
    """A cell in the map's corner, A1:C3, with door 1 between C2 and D2."""
    await table.gather(count=1)
    await table.public(table.gm, "encounter settings", npcs="manual")
    drawing = Redraw(rooms="A1:C3", doors=[PlannedDoor(at="C2-D2", state=state)])
    await table.bot.referee.submit(table.channel.id, Caller(table.gm.id), lambda _: drawing)
    for name, square in squares.items():
        await table.public(table.gm, "gm place", who=name, at=square)
    await table.public(table.gm, "gm give", who="Ada", item="fire flask")
    return await table.public(table.gm, "encounter begin", ambush="Party")


async def door(table):
    return (await table.state()).doors[0]


async def test_a_locked_door_is_named_and_can_be_forced_picked_or_ruled_open(table):
    gm, ada, bram = table.gm, table.ada, table.bram
    prompt = await cell(table, "locked", Ada="C2", Bram="A1", Bandit="D2")
    assert "by door 1 (locked)" in text_of(prompt)
    assert "beside" not in text_of(prompt)
    assert any("Pick Lock" in label for label in labels(prompt))
    assert "cannot flee: door 1 (locked)" in await table.private(ada, "flee")
    assert "Move toward door 1" in labels(await table.run(bram, "move", to="E2"))
    refused = await table.run(ada, "attack", target="Bandit")
    assert "Bandit is behind door 1 (locked)" in text_of(refused)
    with rolling(1):
        await ada.click(refused.response, label=next(each for each in labels(refused) if "Force Door 1" in each))
    assert "breaks door 1 open" in channel_text(table)
    assert (await door(table)).forced
    assert await table.waiting() == ["Bram"]

    await table.public(gm, "encounter undo")
    with rolling(100):
        assert "will not turn" in text_of(await table.public(ada, "play-card", card="pick lock", target="door 1"))
    await table.public(bram, "act", text="I reach for the keys", target="Bandit")
    rule = next(each for each in reversed(table.channel.history()) if "Rule" in labels(each))
    panel = await table.choose(gm, await gm.click(rule, label="Rule"), "Or a door…", "Door 1 is opened")
    await gm.click(panel.response, label="So be it")
    assert (await door(table)).state == "open"


async def test_a_move_opens_a_door_and_a_blast_at_a_square_stops_at_the_wall(table):
    ada, bram = table.ada, table.bram
    await cell(table, "shut", Ada="F2", Bram="C2", Bandit="D3")
    assert "Force Door 1" not in str(labels(table.prompt))
    menu = await table.run(ada, "play-card", card="fire flask", target="B2")
    assert "B2 is behind door 1 (shut)" in text_of(menu)
    assert len(await table.suggested(ada, "play-card", "target", card="fire flask")) > 2
    menu = await table.choose(ada, await ada.click(table.prompt, label="Cards"), "Use an item…", "Fire Flask")
    with rolling(1, *[50] * 20):
        await table.choose(ada, menu, "Or aim at a square…", "D2")
    assert "at D2" in channel_text(table)
    assert (await table.who("Bandit")).wounds
    assert not (await table.who("Bram")).wounds
    assert "opens door 1" in text_of(await table.public(bram, "move", to="D2"))
    await table.public(table.gm, "encounter undo")
    menu = await table.choose(bram, await bram.click(table.prompt, label="Cards"), "Other actions…", "Open Door")
    await bram.click(menu.response, label="Open Door 1")
    assert (await door(table)).state == "open"
    assert "Bram" in await table.waiting()
    await table.run(bram, "orders queue", action="shut door 1")
    assert (await table.who("Bram")).queued[0].door == 1


async def test_a_wall_parts_neighbours_and_keeps_a_group_in_its_room(table):
    await cell(table, "shut", Ada="C1", Bram="D1", Bandit="E1")
    scene = (await table.session()).scene
    ada, bram, bandit = scene.combatants
    assert pushing.push_path(scene, bandit.at, bram, 2) == ([], scene.pack.terrain["wall"])
    with mock.patch.object(bram, "protects", (ada.id, 0)):
        assert aid.protector_of(scene, ada, bandit) is None
    await table.public(table.gm, "encounter add", creature="Wolf", count=8, at="C3")
    assert all(max(who.at) <= max(parse_square("C3")) for who in (await table.state()).roster[3:])
    await table.public(table.gm, "encounter add", creature="Bandit")
    assert (await table.state()).roster[-1].at[0] > parse_square("C3")[0]


async def test_orders_that_a_locked_door_stops_say_so_and_play_goes_on(table):
    ada, barred = table.ada, "barred by **door 1** (locked)"
    await cell(table, "locked", Ada="A2", Bram="H9", Bandit="N1")
    for order in "attack nearest", "sprint nearest":
        await table.run(ada, "orders queue", action=order)
        await table.run(ada, "orders standing", action=order)
    while "waits for a decision" not in channel_text(table):
        await table.public(table.gm, "encounter skip")
    assert channel_text(table).count(barred) == 1 and "Ada" in await table.waiting()
    await table.env.advance_time(25 * 3600)
    assert channel_text(table).count(barred) == 2 and "Ada" not in await table.waiting()
    await table.run(ada, "orders standing", action="move to K2")
    await table.run(ada, "away")
    with mock.patch("rules.util.dice.Dice.d100", lambda _: 1):
        for _ in range(2):
            await table.public(table.gm, "encounter skip")
    assert (await door(table)).state == "open"


async def test_a_queued_attack_leaves_shut_the_door_that_a_friend_has_shut_since(table):
    ada = table.ada

    async def next_turn():
        while (await table.who("Ada")).queued:
            await table.public(table.gm, "encounter skip")

    await cell(table, "open", Ada="B2", Bram="C2", Bandit="E2")
    await table.public(ada, "pass")
    await table.run(ada, "orders queue", action="attack nearest")
    await table.public(table.bram, "play-card", card="Shut Door")
    await next_turn()
    assert (await door(table)).state == "shut" and "Ada" in await table.waiting()
    assert "barred by **door 1** (shut)" in channel_text(table)

    await table.run(ada, "orders queue", action="attack nearest")  # now that she can see it is shut
    await next_turn()
    assert (await door(table)).state == "open"


async def test_an_undo_does_not_bar_a_door_to_orders_that_were_queued_after_it_was_shut(table):
    await cell(table, "open", Ada="B2", Bram="C2", Bandit="E2")
    await table.public(table.ada, "pass")
    await table.run(table.ada, "orders queue", action="defend")
    await table.public(table.bram, "play-card", card="Shut Door")
    await table.public(table.gm, "gm give", who="Bram", item="bandage")
    await table.run(table.ada, "orders clear")
    await table.run(table.ada, "orders queue", action="attack nearest")
    await table.public(table.gm, "encounter undo")
    await table.run(table.ada, "orders standing", action="defend")  # which confirms her orders too
    while (await table.who("Ada")).queued:
        await table.public(table.gm, "encounter skip")
    assert (await door(table)).state == "open"
