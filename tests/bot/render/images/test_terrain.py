"""Terrain, goals, bystanders and objects on the map and the tracker."""

import io
from itertools import combinations, product
from typing import get_args

import pytest
from PIL import Image, ImageChops, ImageStat
from pydantic import TypeAdapter

from bot.framework.messages.pictures import MAX_ALT, Picture
from bot.framework.messages.post import MAX_DESCRIPTION, MAX_EMBED_TOTAL
from bot.render.images.draw import draw
from bot.render.images.tiles import FLOOR, MOVE, SPRINT, Texture, tile
from bot.render.layout import size
from bot.render.map import ground_lines, map_picture
from bot.render.status import map_pages, status_pages, tracker_post
from rules.content.moments import IsDown, Reaches, Subject
from rules.content.tables import Pattern
from rules.model.commands import Add, Narrate, Redraw, SetCue, Win
from rules.session.session import Session
from rules.util.grid import area, square_name
from tests.support.faults import tracker
from tests.support.scenes import duel, house_pack
from tests.support.table import text_of

PARTY = Subject(name="Party", is_side=True)


def pixels(picture):
    return Image.open(io.BytesIO(draw(picture)))


@pytest.mark.parametrize("colour", ["#101030", "#f0f0f0"])
def test_patterns_and_reach_marks_differ_in_grey_on_a_phone(colour):
    textures = [None, *(Texture(pattern, colour) for pattern in get_args(Pattern))]
    tiles = {each: tile(48, *each).convert("L").reduce(2) for each in product((FLOOR, MOVE, SPRINT), textures)}
    for one, other in combinations(tiles, 2):
        difference = ImageChops.difference(tiles[one], tiles[other]).point(lambda level: level > 40)
        assert ImageStat.Stat(difference).sum[0] >= 6, (one, other)


def test_a_house_kind_is_drawn_and_told_from_its_data():
    pack = house_pack(terrain={"bog": {"cost": 3, "dodge": -20, "pattern": "rings", "colour": "#c0ff20"}})
    scene = duel(pack=pack).do(Redraw(terrain={"bog": "F6:F8"})).scene
    picture = map_picture(scene)
    assert [ground.name for ground in picture.grounds] == ["bog"]
    assert "bog at F6:F8: costs 3 to enter, −20 dodge" in picture.alt and "Ada at F6 in bog" in picture.alt
    assert "F6:F8 · costs 3 to enter, −20 dodge" in "\n".join(ground_lines(scene))
    assert (0xC0, 0xFF, 0x20) in [colour for _, colour in pixels(picture).getcolors(10**6)]


def test_goals_are_drawn_and_secret_cues_are_not():
    table = duel()
    bare = map_picture(table.scene)
    for when in (Reaches(subject=PARTY, squares="A1:B2"), IsDown(subject=Subject(name="Bo"))):
        table.do(SetCue(when=when, command=Narrate(text="Boo")))
    assert map_picture(table.scene) == bare
    table.do(SetCue(when=Reaches(subject=PARTY, squares="C1:C3"), command=Win(side="Party")))
    zoned = map_picture(table.scene)
    assert [(zone.side, set(zone.squares)) for zone in zoned.zones] == [(0, area("C1:C3"))]
    table.do(SetCue(when=IsDown(subject=Subject(name="Bo")), command=Win(side="Party")))
    marked = map_picture(table.scene)
    assert [token.in_goal for token in marked.tokens] == [False, True]
    assert len({pixels(each).crop((0, 0, 720, 700)).tobytes() for each in (bare, zoned, marked)}) == 3


def test_a_map_stored_by_an_earlier_release_still_draws_its_walls():
    stored = {"kind": "map", "alt": "Map", "width": 5, "height": 5, "sides": {"0": "Party"}, "hurts": {}}
    stored["tokens"] = [{"label": "A", "at": [0, 0], "side": 0}]
    walled, bare = (TypeAdapter(Picture).validate_python(stored | {"walls": walls}) for walls in ([[2, 2]], []))
    assert pixels(walled).crop((0, 0, 720, 390)).tobytes() != pixels(bare).crop((0, 0, 720, 390)).tobytes()


def test_the_largest_fight_fits_and_the_tracker_keeps_its_goals_and_ground():
    table = duel()
    kinds = ["wall", "pit", "rough", "water", "cover", "dark", "fire"]
    laid = {
        kind: " ".join(square_name((x, y)) for x, y in product(range(26), repeat=2) if (x + 3 * y) % 7 == number)
        for number, kind in enumerate(kinds)
    }
    table.do(Redraw(width=26, height=26, terrain=laid))
    wordy = table.pack.creatures["villager"].model_copy(update={"name": "*_" * 14})
    for role in ("bystander", None):
        table.do(Add(sheet=wordy, side="Foes", npc=True, role=role, count=29))
    for row in range(20, 26):
        when = Reaches(subject=Subject(name="Ada"), squares=f"A{row}:Z{row}")
        table.do(SetCue(when=when, command=Win(side="Party", text="*_" * 60)))

    embeds = tracker_post(Session(id=1, guild=1, channel=1, step=1, pack=table.pack, encounter=table.encounter)).embeds
    text = "\n".join(embed.description for embed in embeds)
    assert sum(map(size, embeds)) <= MAX_EMBED_TOTAL and len(embeds[-1].image.alt) <= MAX_ALT
    assert text.count("🎯") == 6 and all(f"**{kind.capitalize()}**" in text for kind in kinds)
    pages = map_pages(table.scene, table["Ada"]) + status_pages(table.scene, table["Ada"], reveal=True)
    assert all(len(embed.description) <= MAX_DESCRIPTION for embed in embeds + pages)
    assert laid["fire"].replace(" ", ", ") in "".join(embed.description for embed in pages)


async def test_the_views_show_objects_bystanders_ground_goals_and_a_held_ruling(table):
    table.bot.sender.pictures_on = True
    await table.ambush(count=1)
    await table.public(table.gm, "encounter add", creature="Cart", at="D9")
    await table.public(table.gm, "encounter add", creature="Villager", role="bystander", at="E9")
    await table.public(table.gm, "gm map", terrain="water", squares="E9")
    await table.public(table.gm, "gm goal", side="Party", when="Cart reaches H9")
    await table.public(table.ada, "act", text="I talk him down", target="Bandit")
    await table.env.advance_time(60)
    views = [await table.private(table.bram, command) for command in ("status", "map")]
    for view in (text_of(tracker(table)), *views):
        for told in ("📦", "👤", "0 of 5 injuries", "E9 in water", "4 squares to go", "ruling on Ada"):
            assert told in view
    cart = await table.run(table.gm, "status", who="Cart")
    assert "0 of 5 injuries" in text_of(cart) and not cart.response.attachments
    assert not [word for word in ("Blood", "MWS", "weapon") if word in text_of(cart)]
    assert "−10 to hit" in await table.private(table.ada, "status", who="Villager")
