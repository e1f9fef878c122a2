"""Files as people really write them, and hosts as they really run."""

import asyncio
import io
import os
import struct
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from bot import workers
from bot.cli import logins, main
from bot.db.connection import Database
from bot.delivery.outgoing import OutgoingMessage
from bot.delivery.permissions import NEEDED
from bot.framework.messages.post import Embed, Post
from bot.render.images.portrait import shrink
from rules.tools.house_rules import check_report
from rules.tools.scenario import ScenarioError, read_scenario
from rules.util.refusal import Refusal
from tests.support.paths import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("\u201cOgre\u201d", "\u201c is a curly quote"),
        ('"Ogre\u201d', "\u201d is a curly quote"),
        ("\u2018Ogre\u2019", "\u2018 is a curly quote"),
        ("\u20135", "\u2013 is a long dash"),
        ("\u00a05", "no-break space"),
        ('"Ada\u2019s \u2013 own" x', "Mend that"),
    ],
)
def test_a_phones_character_is_named_with_its_line(value, named):
    with pytest.raises(Refusal, match=f"{named}.*\nLine 2: aimed = "):
        check_report(f"[numbers]\r\naimed = {value}\r\n".encode())
    with pytest.raises(ScenarioError, match=f'{named}.*\nLine 2: "title": '):
        read_scenario(f'{{\n"title": {value}\n}}'.encode())


def test_a_code_fence_is_named():
    with pytest.raises(Refusal, match=r"code fence.*\nLine 1: ```toml"):
        check_report(b"```toml\n[numbers]\naimed = 5\n```")
    with pytest.raises(ScenarioError, match=r"code fence.*\nLine 2: ```"):
        read_scenario(b"{}\n```")


def test_every_misspelt_key_is_reported():
    with pytest.raises(Refusal) as refusal:
        check_report(b'clear = ["a.b", "c.d"]\nweapons.daggr.dp = 1\nitems.bandag.range = 2\nnumbers.aimd = 1')
    paths = {line.split(":")[0] for line in refusal.value.reason.splitlines()}
    assert paths == {"clear[0]", "clear[1]", "weapons.daggr", "items.bandag", "numbers.aimd"}
    with pytest.raises(ScenarioError, match=r"(?s)titel: .*sed: "):
        read_scenario(b'{"titel": "A", "sed": 1, "combatants": [], "steps": []}')


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_the_command_line_prints_in_any_encoding(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), encoding, write_through=True))
    assert main(["replay", str(ROOT / "examples/duel.json")]) == 0
    assert b"Step 1" in printed.getvalue()


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_rotated_photo_with_an_ill_typed_tag_is_taken_upright(kind):
    photo = Image.new("RGB", (200, 200))
    photo.paste("white", (0, 0, 100, 200))
    orientation, resolution = struct.pack("<HHII", 274, 3, 1, 6), struct.pack("<HHI4s", 282, 2, 3, b"ab")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + orientation + resolution + bytes(4)
    portrait = Image.open(io.BytesIO(shrink(saved(photo, kind, exif=exif)))).convert("L")
    assert [portrait.getpixel(at) > 128 for at in ((120, 8), (8, 120))] == [True, False]
    assert shrink(saved(photo, kind, exif=b"Exif\0\0nonsense"))


def starved(upload):
    """Shrink a picture in a worker that has little memory left."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_DATA)
    assert limits[0] <= workers.BYTES_FOR_A_WORKER
    resource.setrlimit(resource.RLIMIT_DATA, (2**20, limits[1]))
    try:
        return shrink(upload)
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, limits)


@on_linux
async def test_the_bot_outlives_a_portrait_that_takes_too_much_memory(table, monkeypatch):
    async def upload(picture):
        return await table.private(table.ada, "character portrait", character="Ada", file=("ada.jpg", picture))

    with monkeypatch.context() as patch:
        patch.setattr("bot.features.characters.portraits._shrink", starved)
        assert "memory" in await upload(saved(Image.new("1", (5000, 5000)), "PNG"))
    assert "is saved" in await upload(saved(Image.effect_noise((900, 900), 99), "JPEG", progressive=True))
    assert len(await table.bot.database.rows("SELECT 1 FROM portraits WHERE length(png) < 20000")) == 1


@on_linux
async def test_the_copy_that_a_rebuild_makes_stays_beside_the_database(tmp_path):
    def look():
        links = (Path("/proc/self/fd") / each for each in os.listdir("/proc/self/fd"))
        folders.update(link.readlink().parent for link in links if link.exists() and "etilqs" in str(link.readlink()))

    folders, database = set(), Database(tmp_path / "Ann's" / "fleshwound.db")
    await database.open()
    try:
        await database.change("CREATE TABLE filler AS SELECT zeroblob(4000000)")
        await database._connections[0].set_progress_handler(look, 50)
        await database.wipe_traces()
    finally:
        await database.close()
    assert folders == {database.path.parent}


async def test_a_bot_that_keeps_dying_spaces_out_its_logins(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=1e9)

    async def sleep(seconds):
        clock.now += seconds

    async def waited(after):
        began = clock.now = clock.now + after
        await logins.wait_to_log_in(tmp_path / "fleshwound.db")
        return clock.now - began

    monkeypatch.setattr(logins, "time", SimpleNamespace(time=lambda: clock.now))
    monkeypatch.setattr(logins, "asyncio", SimpleNamespace(sleep=sleep, to_thread=asyncio.to_thread))
    (tmp_path / "fleshwound.db.logins").write_text("[17")
    assert [await waited(0), await waited(600), await waited(7200), await waited(15)] == [0, 0, 0, 15]
    spent = sum([15 + await waited(15) for _ in range(50)])
    assert 24 * 3600 / (spent / 50) < 1000 / 3
    assert await waited(-1e6) <= 300


def test_the_invite_asks_for_all_that_a_pin_needs():
    assert NEEDED.pin_messages and NEEDED.read_message_history


async def test_an_embeds_pictures_have_alt_text_of_their_own():
    async def request(embeds, **_):
        return embeds[0].to_dict()

    drawn = {(0, "image"): (b"1", "A map"), (0, "thumbnail"): (b"2", "A face")}
    sent = await OutgoingMessage(Post(embeds=[Embed(title="Fight")]), drawn).send(request)
    assert (sent["title"], sent["image"]["description"], sent["thumbnail"]["description"]) == (
        "Fight",
        "A map",
        "A face",
    )
