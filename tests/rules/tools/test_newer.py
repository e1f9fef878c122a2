"""Packs of older formats, over a core that has grown since."""

import json
import sqlite3
import zlib
from contextlib import closing

import pytest

from rules.content.core import core_pack, format_of
from rules.content.pack import Pack
from rules.content.sharing import load_pack
from rules.tools import newer
from rules.tools.house_rules import overlay
from rules.util.refusal import Refusal
from tests.support.paths import FIXTURES

CORE = core_pack()
PLAIN = ("cards", "spells", "items", "conditions", "weapons", "tactics", "characters", "creatures", "encounters")
NEWER = [path.split(".") for path in CORE.newer if path.startswith(PLAIN)]


def laid(*texts, stored=False):
    pack = CORE
    for text in texts:
        pack = overlay(pack, text.encode(), stored=stored)
    return pack


def own(section, key, name):
    return f'[{section}.{key}]\nname = "{name}"\ntext = "Ours"\n' + "dp = 9\ndamage = 1\n" * (section == "weapons")


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("by", ["id", "name"])
def test_a_pack_may_have_every_newer_id_or_name_for_its_own(by, stored):
    ours = [
        ("spells" if section == "items" else section, key, name)
        for n, (section, newer) in enumerate(NEWER)
        for key, name in [(newer, f"Ours {n}") if by == "id" else (f"ours_{n}", getattr(CORE, section)[newer].name)]
    ]
    pack = laid("".join(own(*each) for each in ours), stored=stored)
    assert {"cards.grapple", "conditions.held", "items.bandage"} <= set(CORE.newer)
    assert not any(path.startswith(PLAIN) for path in pack.newer) and not pack.items
    for section, key, name in ours:
        entry = getattr(pack, section)[key]
        extra = {"dp": 9, "damage": 1} if section == "weapons" else {}
        assert entry == type(entry)(name=name, text="Ours", **extra)


@pytest.mark.parametrize("stored", [False, True])
def test_a_house_frame_is_a_limb_of_its_own_and_the_cart_gives_way(stored):
    pack = laid(
        """
        location_kinds.frame = { role = "limb" }
        parts.frame.strut = { roll = [1, 100] }
        bodies.thing.locations.torso = { roll = [1, 100], kind = "torso", critical_at = 9 }
        characters.it = { body = "thing", weapon = { dp = 40, damage = 1, hands = 0 } }
        """,
        stored=stored,
    )
    assert list(pack.parts["frame"]) == ["strut"] and pack.bodies["thing"].breaks_at is None
    assert not {"cart", "idol"} & set(pack.creatures) and "large_thing" not in pack.bodies


def test_an_entry_with_no_name_is_its_own_under_an_id_that_core_took_later_or_one_like_it():
    pack = laid(
        'creatures.cart.speed = 7\ncreatures.villagers.speed = 4\ncards.lead.range = 2\ncharacters.ada.deck = ["lead"]'
    )
    assert (pack.creatures["cart"].body, pack.creatures["villagers"].speed) == ("humanoid", 4)
    assert pack.cards["lead"].tags == [] and pack.cards["lead"].rules == []


def test_a_pack_may_clear_or_rename_what_newer_encounters_need():
    older = [f"encounters.{key}" for key in CORE.encounters if f"encounters.{key}" not in CORE.newer]
    pack = laid(f"clear = {['creatures', *older]}\n" + own("creatures", "ours", "Ours"))
    assert list(pack.creatures) == ["ours"] and not pack.encounters
    renamed = laid(
        "".join(
            f'creatures.{key}.name = "Ours {key}"\n' for key in CORE.creatures if f"creatures.{key}" not in CORE.newer
        )
    )
    assert renamed.creatures["bandit"].name == "Ours bandit"


def test_terrain_is_changed_key_by_key_in_either_format():
    wall = laid('terrain.wall.name = "Hedge"').terrain["wall"]
    assert (wall.name, wall.impassable) == ("Hedge", True)


def test_a_house_grapple_is_still_a_technique_and_a_later_pack_still_changes_it():
    first = own("cards", "grapple", "Grapple") + '[characters.ada]\ndeck = ["grapple"]'
    pack = laid(first, '[cards.grapple]\nname = "Bear Hug"')
    assert (pack.cards["grapple"].name, pack.cards["grapple"].text, pack.cards["grapple"].tags) == (
        "Bear Hug",
        "Ours",
        [],
    )
    assert pack.cards["push"] == CORE.cards["push"]


def test_core_grapple_never_puts_on_a_house_condition_called_held():
    pack = laid(own("conditions", "held", "Spellbound"))
    assert "grapple" not in pack.cards and pack.conditions["held"].hit == 0


def test_an_item_that_gives_way_leaves_the_kits_too():
    pack = laid('format = 2\ncharacters.ada.kit = ["bandage", "brandy"]', own("cards", "bandage", "Bind"))
    assert pack.characters["ada"].kit == ["brandy"] and pack.playable["bandage"].name == "Bind"


def test_what_needs_something_that_a_pack_clears_goes_with_it():
    pack = laid('clear = ["conditions.blinded"]\ncards.dirty_trick.rules = []\nspells.searing_light.rules = []')
    assert set(CORE.items) - set(pack.items) == {"flash_powder"}


@pytest.mark.parametrize("text", ["cards.parley.range = 3", 'format = 2\ncards.parley = { name = "Talk", range = 3 }'])
def test_a_pack_of_today_changes_a_newer_entry_key_by_key(text):
    parley = laid(text).cards["parley"]
    assert (parley.range, parley.rules) == (3, CORE.cards["parley"].rules)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (own("items", "feint", "Trick"), "items.feint: a card or spell has the same id"),
        (own("items", "trick", "Feint"), "cards.feint has this name"),
        ("format = 2\n" + own("cards", "bind", "Bandage"), "cards.bind has this name"),
        ("items.bandag.range = 2", "did you mean bandage?"),
        ('items.bandage.tags = ["innate"]', "items.bandage.tags"),
        ('items.bandage.rules = [{ trigger = "on_draw", effects = [] }]', "an item is never in a hand"),
        ('items.antidote.suits.condition = "poisn"', 'items.antidote.suits.condition: there is no condition "poisn"'),
        ('items.antidote.suits = { test = "has_condition" }', "items.antidote.suits.condition: this is missing"),
        ('cards.feint.rules = [{ trigger = "on_event", event = "moved", about = "source", effects = [] }]', "source"),
        ("newer = []", "not known"),
    ],
)
def test_items_are_checked_as_cards_are(text, fault):
    with pytest.raises(Refusal) as caught:
        laid(text)
    assert fault in caught.value.reason


@pytest.mark.parametrize("version", [1, 2])  # each released format, whose release has the same number
def test_no_core_entry_is_added_to_a_released_format(version):
    fixture = FIXTURES / f"release-{version}.db"
    with closing(sqlite3.connect(f"{fixture.as_uri()}?immutable=1", uri=True)) as connection:
        released = json.loads(zlib.decompress(connection.execute("SELECT body FROM packs").fetchone()[0]))
    added = [
        f"{section}.{key}"
        for section in Pack.SECTIONS
        for key in getattr(CORE, section)
        if format_of(f"{section}.{key}") <= version and key not in released.get(section, ())
    ]
    assert not added, f"Put these in a core file whose `format` is over {version}, so that older packs keep their own"


@pytest.mark.parametrize("path", ["cards.grapple", "items.bandage"])
@pytest.mark.parametrize(("version", "gives_way"), [(1, True), (2, True), (3, False)])
def test_a_core_entry_gives_way_to_every_older_format(monkeypatch, path, version, gives_way):
    monkeypatch.setattr(newer, "format_of", lambda each: 3 if each == path else format_of(each))
    section, key = path.split(".")
    roomy = newer.without_clashes(CORE, {section: {key: {"name": "Ours"}}}, version)
    assert (key not in getattr(roomy, section)) == gives_way
    assert (key not in newer.changeable_ids(CORE, section, version)) == gives_way
    assert "parley" in roomy.cards


def test_a_stored_pack_of_format_2_keeps_an_id_that_core_takes_later(monkeypatch):
    monkeypatch.setattr(newer, "format_of", lambda each: 3 if each == "cards.parley" else format_of(each))
    assert laid("format = 2\n" + own("cards", "parley", "Ours"), stored=True).cards["parley"].rules == []


def test_a_pack_of_today_is_stored_whole():
    for pack in (CORE, laid(own("conditions", "held", "Spellbound"), stored=True)):
        assert load_pack(pack.compressed).pack == pack
