"""Scenes that run by themselves, once they are set up at the desk."""

import pytest

from rules.content.core import core_pack
from rules.flow.saving import saved_encounter
from rules.util.dice import Dice
from rules.util.grid import area, blocks
from tests.bot.features.desk.test_desk import Desk
from tests.support.table import channel_text, labels

MOST_PLAYS = 40


async def set_up(table, **ground):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    await desk.fill("Terrain", **ground)
    await table.public(table.ada, "join", character="Ada")
    return desk


async def wait_for_round(table, number):
    while (await table.state()).round < number:
        await table.public(table.ada, "pass")
    return await table.state()


async def test_a_barns_fire_drives_a_bandit_back_stops_at_the_walls_and_comes_out_by_an_open_door(table, monkeypatch):
    monkeypatch.setattr(Dice, "d100", lambda _: 100)  # so that no lock gives and no blow lands
    barn = area("C3:K7")
    desk = await set_up(table, terrain="Wildfire", squares="D5", muster="B5")
    await desk.fill("Terrain", terrain="Smoke", squares="N1")
    await desk.fill("Add foes", creature="Bandit", at="E5")
    await desk.press("Map")
    await desk.fill("Room", room="C3:K7", door="B5-C5", state="locked")
    desk = await Desk.open(table)
    await desk.press("Cue")
    await desk.fill("Door or room", when="round 3", door="1", state="open")
    await desk.fill("Begin", ambush="Party")
    drawn = await table.state()

    assert blocks((await wait_for_round(table, 2)).terrain["wildfire"]) == "C4:E6"
    assert channel_text(table).count("The **wildfire** spreads.") == 1
    await table.restart()
    assert set((await wait_for_round(table, 3)).terrain["wildfire"]) == area("C3:F7")
    later = await wait_for_round(table, 1 + core_pack().terrain["wildfire"].lasts)
    assert set(later.terrain["wildfire"]) - barn == area("B5") and blocks(later.terrain["ash"]) == "D5"
    assert ", and the smoke clears." in channel_text(table)
    bandit = await table.who("Bandit")
    assert bandit.at in barn - area("C3:G7") and not bandit.wounds

    saved = saved_encounter((await table.session()).scene, "Barn")
    assert (saved.terrain, saved.plan.doors) == ({"wildfire": "D5", "smoke": "N1"}, drawn.doors)


@pytest.mark.parametrize(("gate", "winner"), [("open", "Foes"), ("locked", "Party")])
async def test_a_quarry_whose_nerve_is_gone_runs_on_across_48_squares_unless_caught(table, monkeypatch, gate, winner):
    monkeypatch.setattr(Dice, "d100", lambda _: 30)  # which lands a blow, but does not break a stout gate
    desk = await set_up(table, terrain="Rough", squares="T1:U10", width="48", muster="A5")
    await desk.fill("Add foes", creature="Bandit", at="U5")
    await desk.fill("Goal", side="Foes", when="Bandit reaches AV1:AV10")
    await desk.fill("Goal", side="Party", when="Bandit is down")
    await desk.press("Map")
    await desk.fill("Room", room="AT1:AV10", door="AS5-AT5", state=gate, difficulty="-40")
    desk = await Desk.open(table)
    await desk.choose("Bandit")
    await desk.fill("Set", resource="Morale", value="0")
    await (await Desk.open(table)).fill("Begin")

    for _ in range(MOST_PLAYS):
        if (await table.state()).phase == "ended":
            break
        if (await table.run(table.ada, "attack", target="Bandit")).ephemeral:
            await table.public(table.ada, "move", to="Bandit")
            await table.run(table.ada, "sprint", to="Bandit")
    end, ada, bandit = await table.state(), await table.who("Ada"), await table.who("Bandit")
    assert end.winner == winner and ada.at[0] > 10
    assert (bandit.status in ("down", "dead"), bandit.at[0]) == ((True, 44) if winner == "Party" else (False, 47))
    assert "about to give up" not in channel_text(table)


@pytest.mark.parametrize("how", ["buttons", "orders"])
async def test_a_pursuer_moves_and_then_sprints_as_the_quarry_does(table, how):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    assert "Players who join appear at A5." in await desk.fill("Terrain", width="48", muster="A5")
    await table.public(table.ada, "join", character="Ada")
    await desk.fill("Add foes", creature="Bandit", at="AV5")
    await table.public(table.gm, "encounter settings", npcs="manual")
    await desk.fill("Begin", ambush="Party")
    if how == "orders":
        await table.run(table.ada, "orders standing", action="attack nearest")
        await table.env.advance_time(25 * 3600)
    for label in ("Move toward Bandit", "Sprint toward Bandit") if how == "buttons" else ():
        menu = await table.ada.click(table.prompt, label="Attack")
        assert labels(menu)[0] == label
        await table.ada.click(menu.response, label=label)
    ada = await table.who("Ada")
    assert ada.at[0] == 3 * (await table.session()).scene.body(ada).speed


async def test_an_archers_order_for_a_card_that_she_lacks_leaves_the_turn_to_her_next_order(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Dara")
    await table.public(table.gm, "encounter add", creature="Bandit")
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.public(table.gm, "encounter begin", ambush="Party")
    before, cards = await table.who("Dara"), (await table.session()).scene.pack.cards
    undrawn = next(cards[each] for each in before.sheet.deck if cards[each].attack and each not in before.hand)
    await table.run(table.ada, "orders standing", action=f"{undrawn.name} nearest")
    await table.run(table.ada, "orders standing", action="attack nearest")
    await table.env.advance_time(25 * 3600)
    dara = await table.who("Dara")
    assert len(dara.standing_orders) == 2 and dara.at == before.at
    assert "Bandit" in channel_text(table).split("runs out of time")[1].splitlines()[0]
