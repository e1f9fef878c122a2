"""Packs keep once whatever is alike, and are the same packs for it."""

import hashlib
import json
import re
import zlib

import pytest

from rules.content.core import core_pack
from rules.content.parts import Parts
from rules.content.sharing import load_pack
from rules.content.sheet import Weapon
from rules.tools.house_rules import overlay
from rules.util.refusal import Refusal


def card(key, *effects, trigger='trigger = "on_play"'):
    return f"cards.{key} = {{ rules = [{{ {trigger}, effects = [{', '.join(effects)}] }}] }}\n".encode()


def test_a_pack_is_stored_with_every_default_and_read_back_the_same():
    pack = overlay(core_pack(), 'creatures.x = { name = "Þó" }\nweapons.twig = { dp = 1, damage = 1 }'.encode())
    stored, read = zlib.decompress(pack.compressed), load_pack(pack.compressed).pack
    [twig] = re.findall(rb'weapons {"twig":(.*)}', stored)
    assert json.loads(twig).keys() == Weapon.model_fields.keys()
    assert (read.digest, read.model_dump_json()) == (hashlib.sha256(stored).hexdigest(), pack.model_dump_json())
    with pytest.raises(zlib.error):
        load_pack(pack.compressed[:-1])


def test_parts_that_differ_only_in_order_or_in_kind_of_number_stay_apart():
    parts = Parts()
    for value in ({"a": 1, "b": 2}, {"b": 2, "a": 1}, {"a": 1.0, "b": 2.0}, [1], [1.0], [True]):
        assert parts.share(value) is value


@pytest.mark.parametrize("stored", [b"", b"[[1]]", b"{}", b'{"cards":3}', b'{"cards":{"a":{"name":"A"}', b"\xff"])
def test_a_damaged_pack_is_an_error_of_one_kind(stored):
    with pytest.raises(ValueError):
        load_pack(zlib.compress(stored))


def test_house_rules_weigh_only_what_they_change():
    built = overlay(core_pack(), b"weapons.maul.damage = 19")
    pack, weight, _ = load_pack(built.compressed)
    assert pack.creatures["wolf"] is core_pack().creatures["wolf"]
    assert pack.weapons["maul"].damage == 19 != core_pack().weapons["maul"].damage
    assert weight < 100_000


def test_alike_effects_are_one_object_and_unlike_ones_stay_apart():
    nested = '{ do = "attack", on_hit = [{ do = "draw", count = %d }] }'
    pack = overlay(core_pack(), card("zap", nested % 1, nested % 2, nested % 1))
    zap = load_pack(pack.compressed).pack.cards["zap"]
    first, second, third = zap.rules[0].effects
    assert first is third
    assert len({id(each) for each in zap.played_effects if each.do == "attack"}) == 2
    assert [each.on_hit[0].count for each in (first, second)] == [1, 2]


@pytest.mark.parametrize(
    ("later", "complaint"),
    [
        (b'clear = ["conditions.zinged"]', 'no condition "zinged"'),
        (b'cards.zing.tags = ["innate"]', "cannot be dealt"),
        (card("zing", '{ do = "draw" }'), 'no emitted signal "ping"'),
    ],
)
def test_an_untouched_rule_is_checked_again_when_what_it_names_changes(later, complaint):
    hears = 'trigger = "on_event", event = "signal", when = { test = "event_names", name = "ping" }'
    effects = '{ do = "deal_card", card = "zing" }', '{ do = "add_condition", condition = "zinged" }'
    source = b"conditions.zinged = {}\n" + card("zing", '{ do = "emit", name = "ping" }')
    beneath = overlay(core_pack(), source + card("zap", *effects, trigger=hears))
    with pytest.raises(Refusal, match=complaint):
        overlay(beneath, later)


def test_an_entry_with_thousands_of_faults_is_named_without_listing_them():
    source = "[cards.zap]\n" + "".join(f"k{number} = 1\n" for number in range(2500))
    with pytest.raises(Refusal, match=r"cards\.zap: this has 2,500 faults"):
        overlay(core_pack(), source.encode())
