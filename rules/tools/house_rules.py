"""House rules: a TOML file that is laid over a pack. It is data, and nothing in it is ever run."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from rules.content.core import core_pack
from rules.content.faults import MAX_SHOWN, Fault, Keys, describe, faults_of, path_of
from rules.content.pack import Pack, adapter_of
from rules.content.parts import Parts
from rules.tools.encounters import rehearsal_faults
from rules.tools.newer import (
    as_its_author_knew_it,
    changeable_ids,
    has_entry,
    is_gone_since,
    is_whole,
    without_clashes,
    without_lost_cards,
    without_misfits,
)
from rules.tools.soundness import pack_faults, still_sound, upload_faults
from rules.util.names import fold, unique_name
from rules.util.refusal import Refusal
from rules.util.syntax import point_at
from rules.util.terms import Data, Name, Text, words

MAX_BYTES = 256_000
MAX_DEPTH = 32  # tables and lists inside one another
MAX_ENTRIES = 1000  # in one section, over all packs

MAX_FAULTS_READ = 2000  # in one entry: pydantic lists them all in one call

_TOO_DEEP = f"tables and lists can be nested {MAX_DEPTH} deep. Flatten it"
# tomllib takes quadratic time and memory over a dotted key, so an overlong one must not reach it.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}", re.MULTILINE)
_PLACE = re.compile(r"\(at line (\d+), column (\d+)\)$")  # tomllib gives it only in its message

_NAMED_SECTIONS = (
    *("resources", "wound_effects", "bodies", "conditions", "cards", "spells", "items"),
    *("weapons", "armour", "shields", "tactics", "characters", "creatures", "encounters", "terrain"),
)
_TYPO_LIKENESS = 0.8  # how alike two ids must be for one to be taken for a misspelling of the other

Table = dict[str, Any]


class Heading(Data):
    """`clear` lists the paths to take out of the rules beneath, before this pack is laid on.

    A `bottom` pack goes under those that a server has already, so that they still have the last word.
    """

    format: Literal[1, 2, 3] = 1
    name: Name | None = None
    text: Text = ""
    clear: list[str] = []
    bottom: bool = False


class HouseRules(NamedTuple):
    heading: Heading
    sections: Table


def overlay(base: Pack, data: bytes, *, stored: bool = False) -> Pack:
    """Lay a file's rules over a base pack. Raises `Refusal`, with the path of each faulty entry.

    A `stored` file may have been accepted by an earlier release, so it is spared the checks that came later.
    """
    return _apply(base, read(data), stored=stored)


def check_report(data: bytes) -> dict[str, Any]:
    """Check a file over the core pack, and return what it sets, with the values that the engine will use."""
    rules = read(data)
    built = _apply(core_pack(), rules).model_dump(mode="json")
    return {**rules.heading.model_dump(), "sets": _as_built(rules.sections, built)}


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("limit", f"A pack can be {MAX_BYTES:,} bytes long, and this one is longer. Split it in two.")


def read(data: bytes) -> HouseRules:
    """Parse a file and its heading. `overlay` checks whether it fits other rules."""
    require_size(len(data))
    sections = _as_json(_parse(data), ())
    try:
        heading = Heading.model_validate({key: sections.pop(key) for key in Heading.model_fields if key in sections})
    except ValidationError as error:
        raise _refusal(faults_of(error)) from None
    if not sections and not heading.clear:
        raise Refusal("invalid", "This pack changes nothing. Add a section, such as [numbers] or [creatures.ogre].")
    return HouseRules(heading, sections)


def _refusal(faults: list[Fault]) -> Refusal:
    return Refusal("invalid", describe(faults))


def _parse(data: bytes) -> Table:
    try:
        text = data.decode("utf-8-sig")
        if found := _LONG_KEY.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise Refusal("limit", f"line {line}: {_TOO_DEEP}.")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise Refusal("invalid", "This is not UTF-8 text. Save the pack again as UTF-8.") from None
    except RecursionError:
        raise Refusal("limit", f"In a pack, {_TOO_DEEP}.") from None
    except ValueError as error:
        place = _PLACE.search(str(error))
        advice = point_at(text, int(place[1]), int(place[2])) if place else "Mend that, and try again."
        raise Refusal("invalid", f"This is not valid TOML: {str(error)[:300]}. {advice}") from None


def _as_json(value: Any, keys: Keys) -> Any:
    """Convert a TOML value to JSON's types, so that it can be validated strictly: `true` must not pass for 1."""
    if len(keys) > MAX_DEPTH:
        raise Refusal("limit", f"{path_of(keys)}: {_TOO_DEEP}.")
    match value:
        case dict():
            return {key: _as_json(item, (*keys, key)) for key, item in value.items()}
        case list():
            return [_as_json(item, (*keys, index)) for index, item in enumerate(value)]
        case str() | bool():
            return value
        case int() | float() if abs(value) < 1e9:
            return int(value) if value % 1 == 0 else value
        case int() | float():
            raise _refusal([(path_of(keys), "this number is out of range")])
    raise _refusal([(path_of(keys), "a pack has no dates or times. If this is text, put it in quotes")])


def _apply(base: Pack, rules: HouseRules, *, stored: bool = False) -> Pack:
    misspelt: list[Fault] = []
    if "newer" in rules.sections:
        misspelt.append(("newer", "this key is not known; check its spelling and letter case"))
    version = rules.heading.format
    trimmed = as_its_author_knew_it(without_clashes(base, rules.sections, version), rules.sections, version)
    tables = _editable_tables(trimmed, rules)
    removed = set(base.newer) - set(trimmed.newer)
    for index, path in enumerate(rules.heading.clear):
        if not _clear(tables, path) and path not in removed and not is_gone_since(path, version):
            misspelt.append((f"clear[{index}]", f'the rules beneath have no "{path[:100]}". Check its spelling'))
    kept = {
        name: set(each.get("at", ()) if isinstance(each, dict) else each.at)
        for name, each in tables.get("conditions", {}).items()
    }
    newer = [path for path in trimmed.newer if has_entry(tables, path)]
    _merge(tables, rules.sections)
    spared = Counter(path.split(".")[0] for path in newer)
    for section, entries in tables.items():
        if isinstance(entries, dict) and len(entries) - spared[section] > MAX_ENTRIES:
            raise Refusal("limit", f"{section[:40]}: all packs together can have {MAX_ENTRIES:,} of these. Use fewer.")
    misspelt += _name_after_ids(base, tables, version=version)
    pack = _validated_pack(trimmed, tables | {"newer": newer}, misspelt)
    pack = without_misfits(without_lost_cards(pack, rules.sections, version), rules.sections, version)
    if stored:
        pack = _with_unique_weapon_names(pack)
    if faults := pack_faults(pack, still_sound(base, pack)) + ([] if stored else upload_faults(base, pack, kept)):
        raise _refusal(list(dict.fromkeys(faults)))
    if not stored and (faults := list(rehearsal_faults(base, pack))):
        raise _refusal(faults)
    return pack


def _editable_tables(base: Pack, rules: HouseRules) -> Table:
    """Return the pack as tables, with the entries that the rules touch as dicts. The others stay the base's objects."""
    tables: Table = {name: _as_table(name, getattr(base, name)) for name in ("numbers", "unarmed")}
    cleared = {tuple(path.split(".")[:2]) for path in rules.heading.clear}
    for section in Pack.SECTIONS:
        tables[section] = entries = dict(getattr(base, section))
        written = rules.sections.get(section)
        for key, entry in entries.items():
            if (section, key) in cleared or (isinstance(written, dict) and key in written):
                entries[key] = _as_table(section, {key: entry})[key]
    return tables


def _as_table(field: str, value: object) -> Any:
    return adapter_of(field).dump_python(value, mode="json", exclude_none=True)


def _validated_pack(base: Pack, tables: Table, found: list[Fault]) -> Pack:
    """Validate the changed tables into a pack. The base stands in for faulty ones, so that all faults are found."""
    parts, faults, fields = Parts(), list(found), dict(tables)

    @contextmanager
    def collect_faults(*keys: str) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            if (count := error.error_count()) > MAX_FAULTS_READ:
                problem = f"this has {count:,} faults. Check its keys against the manual, and try a small part first"
                faults.append((path_of(keys), problem))
            else:  # an entry's faults have its id in their paths already
                faults.extend((".".join(filter(None, (*keys[:1], path))), why) for path, why in faults_of(error))

    for name in (name for name in Pack.model_fields if name in tables):
        value, beneath = tables[name], getattr(base, name)
        if name in Pack.SECTIONS and isinstance(value, dict):
            fields[name] = {}
            for key, entry in value.items():
                if entry is beneath.get(key):
                    fields[name][key] = entry
                    continue
                with collect_faults(name, key):
                    fields[name] |= adapter_of(name).validate_json(json.dumps({key: entry}), strict=True, context=parts)
        else:
            fields[name] = beneath
            with collect_faults(name):
                fields[name] = adapter_of(name).validate_json(json.dumps(value), strict=True)
    with collect_faults():
        pack = Pack.model_validate(fields)
    if faults:
        raise _refusal(faults)
    return pack


def _name_of(key: str) -> str:
    return words(key).strip().capitalize()


def _name_after_ids(base: Pack, tables: Table, *, version: int) -> list[Fault]:
    """Name each entry that has no name. Take out and report those that look like a change to a misspelt id."""
    typos: list[Fault] = []
    if isinstance(tables.get("unarmed"), dict):
        tables["unarmed"].setdefault("name", _name_of("unarmed"))
    for section in _NAMED_SECTIONS:
        entries = tables.get(section)
        known = changeable_ids(base, section, version)
        for key, entry in list(entries.items()) if isinstance(entries, dict) else ():
            if not isinstance(entry, dict) or "name" in entry:
                continue
            whole = key in known or is_whole(entry)
            entry["name"] = _name_of(key)
            if not whole and (meant := get_close_matches(key[:40], known, 1, _TYPO_LIKENESS)):
                problem = f"did you mean {meant[0]}? If this is a new entry, give it a name"
                typos.append((path_of((section, key)), problem))
                if len(typos) == MAX_SHOWN:  # comparing ids is slow
                    raise _refusal(typos)
                del tables[section][key]
    return typos


def _with_unique_weapon_names(pack: Pack) -> Pack:
    """Number the weapons whose default name clashes. A stored weapon with no name was once called "Weapon"."""
    weapons = dict(pack.weapons)
    uses = Counter(fold(weapon.name) for weapon in weapons.values())
    for key, weapon in pack.weapons.items():
        if weapon.name == _name_of(key) and uses[fold(weapon.name)] > 1:
            name = unique_name(weapon.name, [each.name for each in weapons.values()])
            weapons[key] = weapon.model_copy(update={"name": name})
    return pack.replacing(weapons=weapons)


def _clear(table: Any, path: str) -> bool:
    *outer, last = path.split(".")
    for key in outer:
        table = table.get(key) if isinstance(table, dict) else None
    if not isinstance(table, dict):
        return False
    _give_way_to_sensitivity(table, [last])
    return table.pop(last, None) is not None


def _give_way_to_sensitivity(entry: Table, keys: Collection[str]) -> None:
    """Drop a part's two multipliers if its `sensitivity`, which stands for both, is among the keys being changed."""
    if "sensitivity" in keys and "roll" in entry:
        entry.pop("pain", None)
        entry.pop("trauma", None)


def _merge(beneath: Table, over: Table) -> None:
    _give_way_to_sensitivity(beneath, over)
    for key, value in over.items():
        # A predicate's keys depend on its test, so one that names its test is replaced whole.
        if isinstance(value, dict) and isinstance(beneath.get(key), dict) and not isinstance(value.get("test"), str):
            _merge(beneath[key], value)
        else:
            beneath[key] = value


def _as_built(written: Any, built: Any) -> Any:
    if isinstance(written, dict):
        return {key: _as_built(value, built[key]) for key, value in written.items()}
    if isinstance(written, list):
        return [_as_built(*pair) for pair in zip(written, built, strict=True)]
    return built
