"""Packs keep once whatever is alike, and are the same packs for it."""

import zlib

import pytest

from rules.basics import work
from rules.basics.refusal import Refusal
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.content.sharing import prepare, read_stored
from rules.tools.house_rules import overlay


def card(key, *effects, trigger='trigger = "on_play"'):
    return f"cards.{key} = {{ rules = [{{ {trigger}, effects = [{', '.join(effects)}] }}] }}\n".encode()


def test_a_pack_is_stored_and_read_as_pydantic_would():
    pack = overlay(
        core_pack(), 'creatures.x = { name = "Þó \\"}," }\ncasters.seer = "per"\nclear = ["encounters"]'.encode()
    )
    assert pack.stored == pack.model_dump_json(exclude_unset=True).encode()
    read = read_stored(pack.compressed)
    assert read == Pack.model_validate_json(pack.stored)
    assert (read.digest, read.model_dump_json(exclude_unset=True).encode()) == (pack.digest, pack.stored)


@pytest.mark.parametrize("stored", [b"", b"[[1]]", b"{}", b'{"cards":3}', b'{"cards":{"a":{"name":"A"}', b"\xff"])
def test_a_damaged_pack_is_an_error_of_one_kind(stored):
    with pytest.raises(ValueError):
        read_stored(zlib.compress(stored))


def test_house_rules_weigh_only_what_they_change():
    built = overlay(core_pack(), b"weapons.maul.damage = 19")
    for pack in (built, read_stored(built.compressed)):
        assert pack.creatures["wolf"] is core_pack().creatures["wolf"]
        assert pack.weapons["maul"].damage == 19 != core_pack().weapons["maul"].damage
        assert prepare(pack) < 100_000


def test_alike_effects_are_one_object_and_unlike_ones_stay_apart():
    nested = '{ do = "attack", on_hit = [{ do = "draw", count = %d }] }'
    pack = overlay(core_pack(), card("zap", nested % 1, nested % 2, nested % 1))
    first, second, third = read_stored(pack.compressed).cards["zap"].rules[0].effects
    assert first is third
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


def test_checking_many_maps_can_be_broken_off_between_any_two():
    def breaths(count):
        taken = []
        with work.metered(work.Meter(lambda: taken.append(1))):
            overlay(core_pack(), b"".join(b'encounters.e%d.walls = "A1:B2"\n' % number for number in range(count)))
        return len(taken)

    assert breaths(30) >= breaths(10) + 20
