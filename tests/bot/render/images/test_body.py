"""The body diagram: what it shows, what it keeps secret, and that any body plan has a figure."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import pairwise
from random import Random

import pytest
from PIL import Image, ImageChops, ImageStat

from bot.framework.messages.pictures import BodyPicture
from bot.render.body import body_picture
from bot.render.images.body import caption_lines, draw_body
from bot.render.images.figure import STAGE, bounds
from bot.render.images.figure_plan import figure_for
from rules.util.terms import SEVERITIES
from tests.support.scenes import duel, house_pack, weapon

MAIL = {"torso": {"value": 4}}


def picture(table, reveal=False, small=False):
    return body_picture(table.scene, table["Ada"], reveal=reveal, small=small)


def grey(spec):
    return Image.open(BytesIO(draw_body(spec))).convert("L")


def beast(body, pack=None):
    return duel({"body": body, "weapon": weapon(hands=0)}, pack=pack)


def test_a_ruined_fighter_shows_the_worst_wound_of_each_location():
    table = duel({"armour": MAIL}).given(
        "Ada", ("torso", "chest", "disabled"), ("torso", "abdomen", "minor"), ("left_arm", "elbow", "missing"), blood=27
    )
    spec = picture(table)
    assert spec.alt == (
        "Body diagram of Ada, maimed. Left arm: severed, bleeding. Torso: severe injury. "
        "Blood: 2.7 L. Pain: 0%. Trauma: 0%. Armour: torso 4."
    )
    assert BodyPicture.model_validate_json(spec.model_dump_json()) == spec


def test_armour_is_captioned_with_its_word_after_the_wound():
    spec = picture(duel({"armour": MAIL}).given("Ada", ("torso", "chest", "inhibited")))
    torso = next(place for place in spec.places if place.id == "torso")
    assert [text for text, _ in caption_lines(torso, spec.severities[torso.worst])] == ["Torso", "injury", "armour 4"]


def test_thresholds_are_those_of_the_pack():
    pack = house_pack(conditions={"distracted": {"at": {"pain": 2}}})
    blood, pain, _ = picture(duel(pack=pack)).gauges
    assert sorted(threshold.at for threshold in pain.thresholds) == [0.2, 0.6, 0.85, 0.95]
    assert [threshold.at for threshold in pain.thresholds if threshold.downs] == [0.95]
    assert {0.9, 0.7, 0.5} <= {threshold.at for threshold in blood.thresholds}


def test_hidden_creatures_that_the_words_do_not_tell_apart_look_the_same():
    one = duel({"armour": MAIL}).given("Ada", blood=49, pain=2.6)
    other = duel({"armour": {"head": {"value": 9}}}).given("Ada", blood=41, pain=2.9)
    one["Ada"].hidden = other["Ada"].hidden = True
    assert picture(one) == picture(other)
    assert not any(character.isdigit() for character in picture(one).alt)
    assert draw_body(picture(one, reveal=True)) != draw_body(picture(other, reveal=True))


def test_each_worse_wound_is_darker_without_colour():
    shaded = [severity for severity in SEVERITIES if severity != "missing"]  # a lost limb is only an outline
    tables = [duel(), *(duel().given("Ada", ("right_leg", "thigh", severity)) for severity in shaded)]
    shin = (100, 184, 107, 200)
    levels = [ImageStat.Stat(grey(picture(table, small=True)).crop(shin)).mean[0] for table in tables]
    assert all(lighter > darker + 10 for lighter, darker in pairwise(levels))


def test_a_fighter_faces_the_reader_so_their_right_arm_is_on_the_left():
    fresh = grey(picture(duel(), small=True))
    hurt = grey(picture(duel().given("Ada", ("right_arm", "elbow", "inhibited")), small=True))
    assert fresh.width == fresh.height
    assert ImageChops.difference(fresh, hurt).getbbox()[2] < fresh.width / 2


@pytest.mark.parametrize("body", ["humanoid", "quadruped", "wyvern"])
def test_pictures_drawn_at_once_are_the_same_as_one_drawn_alone(body):
    spec = picture(beast(body).given("Ada", ("head", "skull", "disabled")))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(draw_body, [spec] * 4)) == {draw_body(spec)}


@pytest.mark.parametrize("seed", range(24))
def test_any_plan_has_a_figure_with_every_location_on_the_stage(seed):
    random, count = Random(seed), seed % 12 + 1
    kinds = random.sample(["head", "torso", "arm", "leg", "wing", "tail"], random.randint(1, 6))
    locations = {
        f"place_{index}": {
            "roll": (index * 100 // count + 1, (index + 1) * 100 // count),
            "kind": random.choice(kinds),
            "side": random.choice(["right", "left", None]),
            "critical_at": 5,
        }
        for index in range(count)
    }
    spec = picture(beast("horror", house_pack(bodies={"horror": {"core": "place_0", "locations": locations}})))
    figure = figure_for(spec.places)
    low, high = bounds(figure)
    assert sorted(region.id for region in figure if not region.spare) == sorted(locations)
    assert 0 <= low.real < high.real <= STAGE[0]
    assert 0 <= low.imag < high.imag <= STAGE[1]
    assert grey(spec).width == STAGE[0]
