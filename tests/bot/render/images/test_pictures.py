"""Pictures as they reach Discord, and what the map says."""

import asyncio
import io
import subprocess
import sys
from collections import Counter

import pytest
from PIL import Image

from bot.app import create_bot
from bot.features.simulation.views import findings, findings_post
from bot.framework.messages.post import Post
from bot.render.images.canvas import legible
from bot.render.images.draw import draw
from bot.render.map import labels, map_picture, reach_of
from bot.render.status import map_pages
from bot.render.step import step_post
from rules.model.commands import Play
from rules.session.session import Caller, Session, Step
from rules.tools.simulation import Tally
from rules.util.grid import blocks, distance, parse_squares
from tests.support.scenes import HIT, INJURY, TORSO, Table, duel, fighter
from tests.support.table import controls_of, text_of


@pytest.fixture
def table(table):
    table.bot.sender.pictures_on = True
    return table


def alts(thing):
    return [each.description for each in getattr(thing, "response", thing).attachments]


def tracker(table):
    return table.channel.pinned_messages()[0]


async def test_the_map_button_shows_a_player_where_they_can_go_and_an_onlooker_only_the_map(table):
    prompt = await table.ambush()
    button = next(each["custom_id"] for each in controls_of(prompt) if each["label"] == "Map")
    own = await table.ada.click(prompt.response, custom_id=button)
    assert own.ephemeral and "Where Ada can go" in text_of(own)
    assert "`2` Bandit 2" in text_of(own)
    assert [alt[:15] for alt in alts(own)] == ["Map of 14 by 10"]
    assert "can go" not in await table.private(table.stranger, "map")
    assert "not yours" in await table.private(table.ada, "map", as_="Bandit 1")
    assert "Where Bandit 1 can go" in await table.private(table.gm, "map", as_="Bandit 1")


async def test_the_tracker_keeps_one_map_which_is_the_latest(table):
    await table.ambush()
    await table.public(table.ada, "move", to="A1")
    (alt,) = alts(tracker(table))
    assert "Ada at A1" in alt and tracker(table).embeds[-1].image.url


async def test_status_shows_ones_own_body_and_the_next_page_replaces_it(table):
    await table.ambush()
    own = await table.run(table.ada, "status")
    assert "Bandit 2" in text_of(own) and ["Ada" in alt for alt in alts(own)] == [True]
    other = await table.choose(table.ada, own, "Look at", "Bram")
    assert ["Bram" in alt for alt in alts(other)] == [True]
    assert alts(await table.choose(table.ada, other, "Look at", "Everyone")) == []


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (413, 40005)])
async def test_a_refused_upload_leaves_the_text_and_is_not_tried_again_at_once(table, status, code):
    await table.ambush()
    table.env.inject_error("PATCH", "/channels/*/messages/*", status=status, code=code)
    pinned = tracker(table).id
    await table.public(table.ada, "move", to="A1")
    assert tracker(table).id == pinned and "A1" in text_of(tracker(table)) and alts(tracker(table)) == []
    await table.public(table.ada, "defend")
    assert alts(tracker(table)) == [] and not (await table.state()).paused
    await table.env.advance_time(601)
    await table.public(table.bram, "defend")
    assert len(alts(tracker(table))) == 1


async def test_the_text_goes_out_when_drawing_fails(table, monkeypatch, caplog):
    await table.ambush()
    monkeypatch.setattr("bot.render.images.draw.draw_map", lambda *_: 1 / 0)
    reply = await table.run(table.ada, "map")
    assert "Where Ada can go" in text_of(reply) and alts(reply) == [] and not reply.response.embeds[0].image.url
    assert "Could not draw" in caplog.text
    caplog.clear()


async def test_the_setting_turns_pictures_off(table, monkeypatch):
    monkeypatch.setenv("FLESHWOUND_PICTURES", "false")
    table.bot.sender.pictures_on = create_bot(table.database).sender.pictures_on
    await table.ambush()
    assert alts(tracker(table)) == alts(await table.run(table.ada, "map")) == []


async def test_a_simulation_ends_with_its_chart(table):
    await table.gather()
    reply = await table.run(table.gm, "encounter simulate", fights=5)
    assert "▱" * 10 in text_of(reply)
    async with asyncio.timeout(30):
        while not alts(reply):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    assert alts(reply)[0].startswith("Chart of 5 simulated fights")


def test_the_chart_and_its_text_count_every_fight():
    rounds = Counter({2: 50, 3: 49, 40: 1})
    (embed,) = findings_post(findings(duel().encounter, Tally(100, rounds=rounds)), rounds=rounds).embeds
    assert embed.image.endings == {"2": 0.5, "3–40": 0.5} and "2: 50% · 3–40: 50%" in embed.description


def test_a_wounding_hit_takes_its_small_diagram_through_the_outbox():
    scene = duel().attack(HIT, TORSO, INJURY, 1)
    after = Session(7, 1, 1, 2, scene.pack, scene.encounter)
    post = step_post(Step(None, after, Play(actor=0, card="attack", target=1), Caller(1), scene.events, None, 0))
    picture = Post.model_validate_json(post.model_dump_json()).embeds[0].thumbnail
    assert picture.small and picture.name == "Bo" and Image.open(io.BytesIO(draw(picture))).format == "PNG"
    assert max(map(len, post.rows)) == 4


def test_leaving_a_nimbler_foe_is_marked_and_circling_him_is_not():
    scene = duel({"stats": {"agl": 10}}, {"stats": {"agl": 100}})
    reach, speed = reach_of(scene.scene, scene["Ada"]), scene.facts("Ada", "speed")
    assert max(distance(square, (5, 5)) for square in reach.move) == speed
    assert max(distance(square, (5, 5)) for square in reach.sprint) == 2 * speed
    assert set(reach.risky) == {square for square in reach.move + reach.sprint if distance(square, (6, 5)) > 1}
    assert "free attack:** all but F5" in map_pages(scene.scene, scene["Ada"])[0].description


def test_the_map_is_the_same_whatever_a_creatures_numbers():
    weak, strong = duel(bo={"stats": {"agl": 10}}), duel(bo={"stats": {"agl": 90}}).given("Bo", blood=45, pain=3)
    assert map_picture(weak.scene) == map_picture(strong.scene)


def test_sixty_names_in_any_script_get_short_labels_of_their_own():
    names = ["李小龙", "محمد", "???", "Ada", "Adam", *(f"{kind} {n}" for kind in "VWXYZ" for n in range(1, 12))]
    sides = ["Party", "Foes", "狼"]
    scene = Table(*(fighter(name, sides[n % 3], (n % 20, n // 20)) for n, name in enumerate(names))).scene
    given = labels(scene)
    assert len(set(given.values())) == 60 and all(len(label) <= 2 and label.isascii() for label in given.values())
    assert Image.open(io.BytesIO(draw(map_picture(scene)))).width == 720


def test_walls_are_told_as_they_are_typed():
    assert blocks(parse_squares("F1:F5 C4 H2:J3")) == "C4, F1:F5, H2:J3"


def test_only_what_the_font_cannot_draw_is_put_into_latin_letters():
    assert legible("Éowyn Жук") == "Éowyn Жук"
    assert all(legible(name).isascii() and legible(name) for name in ("李小龙", "محمد", "שרה", "राम"))


def test_starting_the_bot_does_not_load_pillow():
    subprocess.run([sys.executable, "-c", "import sys, bot.app; assert 'PIL' not in sys.modules"], check=True)
