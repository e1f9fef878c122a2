"""Art, thin walls and doors in the map's picture and text, and the part of a large map that is shown."""

import io
from dataclasses import replace
from itertools import combinations, product

from PIL import Image, ImageChops, ImageStat

from bot.delivery.outgoing import OutgoingMessage
from bot.framework.messages.pictures import MAX_ALT
from bot.framework.messages.post import MAX_DESCRIPTION, MAX_EMBED_TOTAL
from bot.render.images.draw import draw
from bot.render.layout import size
from bot.render.map import map_picture, reach_of
from bot.render.status import map_pages, tracker_post
from rules.content.preset import PlannedDoor
from rules.model.commands import Redraw
from rules.model.marks import Art
from rules.model.scene import Scene
from rules.session.session import Session
from rules.util import walls
from tests.support.faults import tracker
from tests.support.scenes import duel
from tests.support.table import controls_of, labels, text_of


def webp(colour):
    Image.new("RGB", (140, 100), colour).save(file := io.BytesIO(), "WEBP")
    return file.getvalue()


def test_art_shows_through_and_what_lies_on_it_differs_in_grey_on_a_phone():
    scene = duel().do(Redraw(rooms="B2:D4", doors=[PlannedDoor(at="D3-E3", state="locked")])).scene
    plain, (door,) = map_picture(scene), scene.encounter.doors
    assert (
        "Locked door: 1 at D3-E3" in plain.alt
        and "**Locked door:** 1 at D3-E3" in map_pages(scene, None)[0].description
    )
    changes = [{"doors": (replace(door, state=state),)} for state in ("open", "shut", "locked")]
    changes += [{"thin_walls": ""}, {"reach": reach_of(scene, scene.combatants[0])}]
    for colour, level in (("black", 0), ("white", 255)):
        art, found = Art(colour, plain.width, plain.height), {colour: webp(colour)}
        drawn = [draw(plain.model_copy(update={"art": art, **change}), {}, found) for change in changes]
        boards = [Image.open(io.BytesIO(each)).convert("L").crop((40, 40, 700, 500)).reduce(2) for each in drawn]
        assert abs(ImageStat.Stat(boards[0]).median[0] - level) < 10
        for one, other in combinations(boards, 2):
            assert ImageStat.Stat(ImageChops.difference(one, other).point(lambda gap: gap > 40)).sum[0] >= 20
    assert draw(plain.model_copy(update={"art": art})) == draw(plain), "deleted art leaves the bare map"
    post = tracker_post(Session(1, 1, 1, 1, scene.pack, scene.encounter))
    (file,) = OutgoingMessage(post, {(0, "image"): (drawn[0], "")})._arguments(False, None)["files"]
    assert file.filename.endswith(".jpg")


def test_the_text_of_a_chequered_map_with_every_door_fits():
    scene = duel().scene
    squares = list(product(range(10, 52), range(52)))
    doors = [walls.Door(n + 1, walls.edge_between((x, y), (x - 1, y))) for n, (x, y) in enumerate(squares[-200:])]
    rough = tuple((x, y) for x, y in squares if (x + y) % 2)
    encounter = replace(scene.encounter, width=52, height=52, terrain={"rough": rough}, doors=tuple(doors))
    pages = map_pages(Scene(scene.pack, encounter), encounter.combatants[0])
    assert all(len(page.description) <= MAX_DESCRIPTION and len(page.image.alt) <= MAX_ALT for page in pages)
    assert "200 at AY52-AZ52" in "".join(page.description for page in pages) and "Ada at F6" in pages[0].image.alt
    assert sum(map(size, tracker_post(Session(1, 1, 1, 1, scene.pack, encounter)).embeds)) <= MAX_EMBED_TOTAL


def test_the_view_takes_in_a_far_foe_before_the_ground_that_a_sprint_would_cover():
    scene = duel().do(Redraw(width=48, height=26)).scene
    ada, foe = scene.combatants
    ada.at, foe.at = (20, 12), (35, 12)
    view = map_picture(scene, reach_of(scene, ada), ada).part
    assert view.left <= 15 and view.left + view.width > 35
    foe.at = (21, 12)
    assert map_picture(scene, reach_of(scene, ada), ada).part.width <= 18


async def test_a_player_in_the_far_corner_sees_their_part_then_the_whole_and_moves_by_the_menu(table):
    async def press(member, thing, label):
        (button,) = (each["custom_id"] for each in controls_of(thing) if each.get("label") == label)
        return await member.click(getattr(thing, "response", thing), custom_id=button)

    table.bot.sender.pictures_on = True
    await table.ambush()
    assert "Whole map" not in labels(tracker(table))
    await table.public(table.gm, "gm map", width=52, height=52)
    await table.public(table.gm, "gm place", who="Ada", at="AZ52")
    own = await table.run(table.ada, "map")
    assert ":AZ52, and leaves out" in text_of(own)
    whole = await press(table.ada, own, "Whole map")
    assert "picture shows" not in text_of(whole) and "Where Ada can go" in text_of(whole)
    assert "picture shows" in text_of(await press(table.ada, whole, "Zoom in"))
    assert "Whole map" in labels(tracker(table)) and "Whole map" in labels(await press(table.gm, tracker(table), "GM"))
    await table.choose(table.ada, await press(table.ada, table.prompt, "Move"), "Move to a square", "A.52")
    column, row = (await table.who("Ada")).at
    assert 26 <= column < 51 and row == 51
