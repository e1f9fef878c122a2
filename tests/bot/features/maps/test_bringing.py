"""A GM's own map: uploading it, drawing rooms and doors, and how long its picture is kept."""

import json
import threading
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from bot import workers
from bot.db import art
from bot.features.maps.importing import read_map
from bot.features.privacy.store import erase_belongings, erase_encounters, erase_server
from rules.combat.map.doors import squares_at
from rules.content.core import core_pack
from rules.content.preset import Preset
from rules.content.references import preset_faults
from rules.model import scene
from rules.util import walls
from rules.util.grid import area
from rules.util.refusal import Refusal
from rules.util.walls import MAX_SEGMENTS, UNIT, steps_crossed, unpacked
from tests.bot.features.desk.test_desk import Desk
from tests.support.table import channel_text, text_of


def picture(size=(220, 160), kind="PNG", **options):
    """Red on the left, and blue on the right."""
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    image.save(buffer := BytesIO(), kind, **options)
    return buffer.getvalue()


def line(*points):
    return [{"x": x + 100, "y": y + 50} for x, y in points]


def export(**changes):
    """A hall from K3 to R8, with a door in its north wall, in a cropped drawing."""
    fields = {
        "resolution": {"map_origin": {"x": 100, "y": 50}, "map_size": {"x": 19.5, "y": 10}},
        "line_of_sight": [line((12, 2), (10, 2), (10, 8), (18, 8)), line((-40, 0), (-30, 0))],
        "objects_line_of_sight": [line((18, 8), (18, 2), (13, 2))],
        "portals": [{"bounds": line((12, 2), (13, 2))}, {"bounds": line((-35, 0), (-34, 0)), "closed": False}],
        "image": b64encode(picture((195, 100))).decode(),
    }
    return json.dumps(fields | changes).encode("utf-8-sig")


def read(upload, name="map", width=None, part=""):
    return read_map(upload, name, width, None, part)


async def pictures_kept(table):
    return len(await table.bot.database.rows("SELECT 1 FROM art"))


async def test_walls_that_are_slow_to_index_are_indexed_off_the_event_loop(table, monkeypatch):
    await table.gather()
    await table.run(table.gm, "gm map", room="B2:D4")
    threads = []

    def crossed(*arguments):
        threads.append(threading.current_thread())
        return steps_crossed(*arguments)

    monkeypatch.setattr(walls, "steps_crossed", crossed)
    monkeypatch.setattr(workers, "SECONDS_TO_FILL_A_CACHE", -1)
    for cache in walls.barriers_of, scene._grid:  # as after a restart
        cache.cache_clear()
    await table.run(table.ada, "map")
    assert threads
    assert threading.current_thread() not in threads


async def test_an_export_is_brought_changed_saved_and_deleted(table):
    await table.gather()
    await table.private(table.ada, "gm map", file=("hall.dd2vtt", export()))
    await table.private(table.gm, "gm map", file=("hall.dd2vtt", export()), muster="Z20")
    assert not await pictures_kept(table)

    table.bot.sender.pictures_on = True
    reply = await table.run(table.gm, "gm map", file=("hall.dd2vtt", export()))
    table.bot.sender.pictures_on = False
    assert reply.response.attachments
    assert "20 by 10" in text_of(reply)
    assert "5 lengths of wall and 1 door" in text_of(reply)
    brought = await table.state()
    assert all(10 <= x < 18 and 2 <= y < 8 for x, y in [brought.muster, *(who.at for who in brought.roster)])
    assert await table.suggested(table.gm, "gm map", "door") == ["Door 1"]

    await table.public(table.gm, "gm map", room="b2:d4", door="D3 E3, 1", state="locked", difficulty=-20)
    assert "walls round B2:D4; a locked door at D3-E3, at difficulty" in channel_text(table)
    cue = await table.run(table.gm, "gm map", door="2", state="open", remove="picture", when="round 9")
    assert "no picture; door 2 opens" in text_of(cue)
    prepared = await table.state()
    await table.public(table.gm, "gm map", remove="both")
    assert not (await table.state()).is_drawn
    await table.run(table.gm, "encounter undo")
    await table.public(table.gm, "encounter begin", ambush="Party")
    await table.public(table.gm, "gm map", door="1", state="open")
    await table.run(table.gm, "encounter end")
    await table.run(table.gm, "encounter save", name="Hall")
    await erase_encounters(table.bot.database, [(await table.session()).id])

    await table.public(table.gm, "encounter start", preset="Hall")
    again = await table.state()
    assert (again.thin_walls, again.doors, again.art) == (prepared.thin_walls, prepared.doors, brought.art)
    assert again.cues[0].command == prepared.cues[0].command
    await table.run(table.gm, "gm forget", name="Hall")
    assert await art.load(table.bot.database, again.art.digest)
    await erase_belongings(table.bot.database, table.guild.id, table.gm.id)
    assert not await pictures_kept(table)


async def test_the_desk_takes_a_picture_and_a_room_and_a_replaced_picture_goes_once_undo_cannot_reach_it(table):
    await table.public(table.gm, "encounter start")
    desk = await Desk.open(table)
    await desk.press("Map")
    assert "22 by 16" in await desk.fill("Upload", file=("tavern_22x16.png", picture()))
    await desk.press("Map")
    await desk.fill("Room", room="C3:F7", door="F5-G5", state="locked")
    await table.run(table.gm, "gm map", file=("tavern.png", picture()), width=11)
    state = await table.state()
    assert (state.art.width, state.art.height, [door.state for door in state.doors]) == (11, 8, ["locked"])
    assert await pictures_kept(table) == 2
    await table.run(table.gm, "encounter end")
    await table.public(table.gm, "encounter start")
    assert await pictures_kept(table) == 1


async def test_a_picture_goes_with_its_uploaders_data_whoever_has_saved_it_unless_they_uploaded_it_too(table):
    database, upload = table.bot.database, ("tavern 22x16.png", picture())
    await table.public(table.gm, "encounter start")
    await table.run(table.gm, "gm map", file=upload)
    await table.run(table.gm, "gm appoint", member=table.ada)
    await table.run(table.ada, "encounter save", name="Tavern")
    await table.run(table.gm, "encounter end")
    await table.public(table.ada, "encounter start", preset="Tavern")
    await erase_belongings(database, table.guild.id, table.gm.id)
    assert not await database.rows("SELECT digest FROM art UNION ALL SELECT digest FROM art_uses")

    await table.run(table.ada, "gm appoint", member=table.gm)
    for member in table.gm, table.ada:
        await table.run(member, "gm map", file=upload)
    await erase_belongings(database, table.guild.id, table.gm.id)
    assert await pictures_kept(table) == 1
    await erase_server(database, table.guild.id)
    assert not await pictures_kept(table)


def test_a_photo_is_turned_upright_and_a_large_map_is_cut_to_the_part_that_is_asked_for():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    redraw, stored = read(picture(kind="JPEG", exif=exif), width=8)
    image = Image.open(BytesIO(stored))
    assert (redraw.width, redraw.height) == (8, 11)
    assert image.getpixel((image.width - 5, 5))[0] > 200 > image.getpixel((5, image.height - 5))[0]

    redraw, stored = read(picture((800, 100)), "road 80x10.png", part="bc1:cb10")
    assert (redraw.width, redraw.height) == (26, 10)
    assert Image.open(BytesIO(stored)).getpixel((5, 5))[2] > 200

    redraw, stored = read(export(image="hall.png", objects_line_of_sight=None), part="K3:T10")
    assert (stored, redraw.art) == (b"", None)
    assert (0, 0, 2 * UNIT, 0) in unpacked(redraw.plan.thin_walls)


def test_a_name_gives_the_size_in_any_usual_way():
    for name in "Inn_22_x_16_10ppi.JPG", "inn 22w x 16h.png", "inn.2.22x16.png", "inn 21.6x16.png", "Inn_10_DPI.png":
        redraw, _ = read(picture(), name)
        assert (redraw.width, redraw.height) == (22, 16), name
    with pytest.raises(Refusal, match="How many squares wide"):
        read(picture(), "inn 30dpi.png")


async def test_an_exports_windows_double_doors_and_blocked_doors(table):
    leaves = [{"bounds": line((x, 2), (x + 0.5, 2))} for x in (12, 12.5)]
    frame = {"bounds": line((12.5, 2), (12, 2)), "closed": False}
    window, blocked = {"bounds": line((10, 4), (10, 5)), "closed": False}, {"bounds": line((14, 8), (15, 8))}
    hall = [line((12, 2), (10, 2), (10, 4)), line((10, 5), (10, 8), (18, 8))]
    upload = export(portals=[*leaves, frame, window, blocked], line_of_sight=hall, image=None)
    await table.gather()
    reply = text_of(await table.run(table.gm, "gm map", file=("hall.df2vtt", upload)))
    assert "3 doors" in reply and "windows often are: 2." in reply and "Blocked by a wall: 3 at O8-O9." in reply
    state = await table.state()
    assert state.muster == (12, 2) and all(who.at in area("K3:R8") for who in state.roster)
    await table.public(table.gm, "gm map", door="O8-O9")
    scene = (await table.session()).scene
    assert squares_at(scene, scene.encounter.doors[2]) == [(14, 7), (14, 8)]


async def test_locking_a_wide_door_where_a_wall_blocks_half_of_it_leaves_no_gap(table):
    hall, stub = line((12, 2), (10, 2), (10, 8), (18, 8), (18, 2), (14, 2)), line((12, 2.2), (12.9, 2.2))
    wide = {"bounds": line((12, 2), (14, 2))}
    await table.gather()
    upload = export(portals=[wide], line_of_sight=[hall], objects_line_of_sight=[stub], image=None)
    await table.run(table.gm, "gm map", file=("hall.dd2vtt", upload))
    await table.public(table.gm, "gm map", door="M2-M3", state="locked")
    grid = (await table.session()).scene.grid
    assert not grid.region_of((12, 4)) & grid.bit((0, 0))


def test_a_file_that_will_not_do_is_refused_with_the_reason():
    scribble = [line(*((n / 1000, n % 2 / 10) for n in range(MAX_SEGMENTS + 2)))]
    for upload, name, reason in [
        (picture(), "tavern 1920x1080.png", "How many squares wide"),
        (picture((640, 480)), "tavern-800x600.png", "How many squares wide"),
        (picture((800, 100)), "road 80x10.png", "A1 to CB10.*Which part"),
        (b"Hello", "notes.txt", "cannot read that file as a map"),
        (b'{"name": "Ada"}', "ada.json", "no map"),
        (export()[:200], "hall.uvtt", "cut short"),
        (export(portals=[{"bounds": "wide"}]), "hall.uvtt", "portals.0.bounds"),
        (export(line_of_sight=scribble), "hall.uvtt", f"up to {MAX_SEGMENTS:,} lengths"),
    ]:
        with pytest.raises(Refusal, match=reason):
            read(upload, name)


def test_a_packs_rooms_and_doors_are_checked():
    doors = [{"at": "F5-G5"}, {"at": "F5-H5"}, {"at": "N1-O1"}, {"at": "1", "difficulty": 200}]
    cue = {"when": "round 2", "map": {"doors": [{"at": "1", "state": "open"}, {"at": "7", "state": "open"}]}}
    preset = Preset(name="Gaol", rooms="C3:Z7", doors=doors, cues=[cue])
    paths = [path for path, _ in preset_faults(core_pack(), preset)]
    assert paths == ["rooms", "doors[1].at", "doors[2].at", "doors[3].difficulty", "cues[0].map.doors[1].at"]
