"""A fight on a real exported map, set up at the desk and played by the buttons."""

import json
from base64 import b64encode

import pytest

from rules.content.core import core_pack
from rules.model.commands import Start
from rules.resolver import resolve, start
from rules.util.grid import area
from tests.bot.features.desk.test_desk import Desk
from tests.bot.features.maps.test_bringing import picture, read
from tests.support.paths import SHARED
from tests.support.scenes import fighter
from tests.support.table import channel_text, controls_of, labels, text_of

TOMB = SHARED / "maps" / "tomb.dd2vtt"
MOST_PLAYS = 60


@pytest.mark.skipif(not TOMB.exists(), reason="The sample maps are not shipped")
@pytest.mark.parametrize(
    ("name", "way_in", "room"),
    [("tomb", "I12:I14", "K10:M16"), ("tower", "E1:F1", "C5:I10"), ("meeting", "A1:C8", "F1:H8")],
)
def test_the_party_appears_at_the_way_in_with_foes_across_the_room(name, way_in, room):
    export = json.loads(TOMB.with_stem(name).read_text()) | {"image": ""}
    encounter, _ = start(Start(title=name, gm=1, seed=1))
    for command in read(json.dumps(export).encode())[0], fighter("Bo", "Foes", None), fighter("Ada", "Party", None):
        encounter, _ = resolve(core_pack(), encounter, command)
    bo, ada = encounter.roster
    assert ada.at in area(way_in) and bo.at in area(room)


@pytest.mark.skipif(not TOMB.exists(), reason="The sample maps are not shipped")
async def test_the_party_goes_through_a_door_of_the_tomb_and_fights_to_the_end_with_no_gm(table):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    await desk.press("Map")
    export = json.loads(TOMB.read_text()) | {"image": b64encode(picture((480, 270))).decode()}  # its own takes seconds
    assert "5 doors" in await desk.fill("Upload", file=(TOMB.name, json.dumps(export).encode()))
    await desk.press("Map")
    await desk.fill("Muster", muster="L12")
    await desk.fill("Add foes", creature="Goblin", at="P12")
    players = {"Ada": table.ada, "Bram": table.bram}
    for name, player in players.items():
        await table.public(player, "join", character=name)
    await desk.fill("Begin", ambush="Party")
    assert "behind door 1 (shut)" in text_of(table.prompt)

    table.bot.sender.pictures_on = True
    move = await table.ada.click(table.prompt, label="Move")
    table.bot.sender.pictures_on = False
    assert move.response.attachments
    notes = {each["label"]: each.get("description") for menu in controls_of(move) for each in menu.get("options", [])}
    assert (notes["K12"], notes["N12"]) == (None, "opens a door")
    assert "opens a door" in notes["Move toward Goblin"]
    await table.choose(table.ada, move, "Toward someone", "Move toward Goblin")
    assert "opens door 1" in channel_text(table)

    for _ in range(MOST_PLAYS):
        if (await table.state()).phase == "ended":
            break
        player = players[(await table.waiting())[0]]
        menu = await player.click(table.prompt, label="Attack")
        await player.click(menu.response, label=labels(menu)[0])
    end = await table.state()
    assert end.phase == "ended" and end.winner
    assert [door.state for door in end.doors] == ["open", "shut", "shut", "shut", "shut"]
