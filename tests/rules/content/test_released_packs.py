"""Releases 1 and 2 stored packs without their defaults, and house rules leave defaults out too.

So a change to a default in Python would change a running fight, or a server's rules. released-packs.json.gz has each
released fight's whole pack and every default, as release 2 read them. It is never remade.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from typing import get_args

import pytest
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from rules.content.pack import Pack
from rules.content.sharing import load_pack
from rules.tools.house_rules import overlay, read
from tests.support.paths import EXAMPLES, FIXTURES
from tests.support.scenes import release_2_rules

KEPT = json.loads(gzip.decompress((FIXTURES / "released-packs.json.gz").read_bytes()))

# Fields added since, each with the default under which older packs play as they did: "Weapon.reach": 0
ADDED = {
    "Preset.rooms": "",
    "Preset.doors": [],
    "Redrawing.rooms": "",
    "Redrawing.doors": [],
    "Protect.spells": False,
    "Card.needs_hands": False,
    "Spell.needs_hands": False,
    "Card.effort": False,
    "Spell.effort": False,
    "Card.lines": None,
    "Spell.lines": None,
    "Weapon.lines": None,
    "Weapon.shots": None,
    "Condition.burn": None,
    "Condition.injury": None,
    "Condition.disarms": False,
    "Condition.notices_within": None,
    "Discard.spares_forced": False,
    "Numbers.aimed_part": None,
    "Numbers.severs_parts": False,
    "Pack.styles": {},
    "LayTerrain.lasts": None,
    "Terrain.lasts": None,
    "Terrain.spreads_to": [],
    "Terrain.leaves": None,
    "Part.pain": None,
    "Part.trauma": None,
    "Sheet.belongings": {},
    "Sheet.lacks": [],
}
# Faults of release 2 that stay mended: a beast gives no first aid, and a defender takes spells too.
MENDED = {"cards.stabilise.needs_hands", "cards.first_aid.needs_hands", "cards.defend_ally.rules"}


def models_in(annotation, found):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in found:
        found.append(annotation)
        for field in annotation.model_fields.values():
            models_in(field.annotation, found)
    for inner in get_args(annotation):
        models_in(inner, found)
    return found


def defaults():
    return {
        f"{model.__name__}.{name}": to_jsonable_python(as_released(field.get_default(call_default_factory=True)))
        for model in models_in(Pack, [])
        for name, field in model.model_fields.items()
        if not field.is_required()
    }


def as_released(value):
    """The value as JSON, without the fields in `ADDED` that have their defaults."""
    if isinstance(value, BaseModel):
        fields = {name: as_released(getattr(value, name)) for name in type(value).model_fields}
        prefix = f"{type(value).__name__}."
        return {name: each for name, each in fields.items() if ADDED.get(prefix + name, ...) != each}
    if isinstance(value, dict):
        return {key: as_released(each) for key, each in value.items()}
    return list(map(as_released, value)) if isinstance(value, list | tuple) else value


def packs_in(release):
    with closing(sqlite3.connect(f"{(FIXTURES / release).as_uri()}?immutable=1", uri=True)) as connection:
        return {digest: load_pack(body).pack for digest, body in connection.execute("SELECT digest, body FROM packs")}


@pytest.mark.parametrize("release", ["release-1.db", "release-2.db"])
def test_a_released_fight_has_the_whole_pack_that_it_began_with(release):
    packs = packs_in(release)
    assert [pack.digest for pack in packs.values()] == list(packs)
    assert as_released(packs) == KEPT[release]


def test_the_rules_of_0_2_are_those_that_release_2_played_by():
    """The released fight has the house rules of the Long Winter."""
    winter = overlay(release_2_rules(), (EXAMPLES / "long_winter.toml").read_bytes())
    (released,), now = KEPT["release-2.db"].values(), as_released(winter)
    assert winter.styles == {} and sorted(now.pop("newer")) == sorted(released["newer"])
    assert differences(now, released) == MENDED


def test_the_rules_of_0_2_go_under_a_servers_own():
    assert read((EXAMPLES / "rules-0.2.toml").read_bytes()).heading.bottom, "Write bottom = true in its heading"


def differences(now, released, path=""):
    """The paths at which they differ, texts and lines aside."""
    if isinstance(now, dict) and isinstance(released, dict):
        keys = (now.keys() | released.keys()) - {"text", "lines", "newer"}
        return {each for key in keys for each in differences(now.get(key), released.get(key), f"{path}{key}.")}
    return set() if now == released else {path[:-1]}


def test_house_rules_get_the_defaults_that_they_were_written_for():
    assert (KEPT["defaults"] | ADDED).items() <= defaults().items()
