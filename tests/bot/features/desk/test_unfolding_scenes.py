"""Scenes that run by themselves, once they are set up at the desk."""

from rules.content.core import core_pack
from rules.flow.saving import saved_encounter
from rules.util.grid import area, blocks
from tests.bot.features.desk.test_desk import Desk
from tests.support.table import channel_text


async def set_up(table, **ground):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    await desk.fill("Terrain", **ground)
    await table.public(table.ada, "join", character="Ada")
    return desk


async def skip_to(table, desk, number):
    while (await table.state()).round < number and (await table.state()).phase == "running":
        await desk.fill("Skip")
    return await table.state()


async def test_a_barns_fire_spreads_up_to_the_water_and_burns_out_and_the_barn_is_saved_unburnt(table):
    desk = await set_up(table, terrain="Water", squares="G1:G10", muster="J5")
    await desk.fill("Terrain", terrain="Wildfire", squares="E5")
    await desk.fill("Terrain", terrain="Smoke", squares="K1")
    await desk.fill("Terrain", terrain="Fire", squares="N1")
    await desk.fill("Add foes", creature="Bandit", at="N9")
    await desk.fill("Settings", boxes=["I run the NPCs myself"])
    await desk.fill("Begin")
    drawn = (await table.state()).terrain
    assert drawn["wildfire"] == ((4, 4),)

    assert blocks((await skip_to(table, desk, 2)).terrain["wildfire"]) == "D4:F6"
    assert channel_text(table).count("The **wildfire** spreads.") == 1
    await desk.press("Undo")
    assert (await table.state()).terrain == drawn

    await table.restart()
    later = await skip_to(table, desk, 1 + core_pack().terrain["wildfire"].lasts)
    assert set(later.terrain["wildfire"]) == area("B2:F8") - area("E5") and blocks(later.terrain["ash"]) == "E5"
    assert "smoke" not in later.terrain and later.terrain["fire"] == drawn["fire"]
    assert "The **wildfire** gains ground, and the smoke clears." in channel_text(table)
    saved = saved_encounter((await table.session()).scene, "Barn")
    assert saved.terrain == {kind: blocks(squares) for kind, squares in drawn.items()}


async def test_a_quarry_whose_nerve_is_gone_runs_on_across_48_squares(table):
    desk = await set_up(table, terrain="Rough", squares="T1:U10", width="48", muster="A5")
    await desk.fill("Add foes", creature="Goblin", at="H5")
    await desk.fill("Goal", side="Foes", when="Goblin reaches AV1:AV10")
    await desk.fill("Goal", side="Party", when="Goblin is down")
    await table.run(table.gm, "gm set", who="Goblin", resource="morale", value="0")
    assert (await table.who("Goblin")).resources["morale"] == 0
    await desk.fill("Begin")
    end, goblin = await skip_to(table, desk, 20), await table.who("Goblin")
    assert (end.winner, goblin.status, goblin.at[0]) == ("Foes", "standing", 47)
    assert "about to give up" not in channel_text(table)
