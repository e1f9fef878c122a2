"""House rules: a TOML file that is laid over a pack. It is data, and nothing in it is ever run."""

import json
import re
import tomllib
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from rules.basics.refusal import Refusal
from rules.basics.terms import Data, Name, Text
from rules.content.core import core_pack
from rules.content.faults import Fault, Keys, describe, faults_of, path_of
from rules.content.pack import Pack
from rules.tools.soundness import pack_faults

MAX_BYTES = 256_000
MAX_DEPTH = 32  # tables and lists inside one another
MAX_ENTRIES = 1000  # in one section, over all packs

_TOO_DEEP = f"tables and lists can be nested {MAX_DEPTH} deep. Flatten it"
# tomllib takes quadratic time and memory over a dotted key, so an overlong one must not reach it.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}", re.MULTILINE)

Table = dict[str, Any]


class Heading(Data):
    """`clear` lists the paths to take out of the rules beneath, before this pack is laid on."""

    format: Literal[1] = 1
    name: Name | None = None
    text: Text = ""
    clear: list[str] = []


@dataclass(frozen=True)
class HouseRules:
    heading: Heading
    sections: Table


def overlay(base: Pack, data: bytes) -> Pack:
    """The base with this file's rules on top. Raises `Refusal`, with the path of each faulty entry."""
    return _lay(base, read(data))


def check_report(data: bytes) -> dict[str, Any]:
    """What the file sets, with the values that the engine will use. It is checked over the core pack."""
    rules = read(data)
    built = _lay(core_pack(), rules).model_dump(mode="json")
    return {**rules.heading.model_dump(), "sets": _as_built(rules.sections, built)}


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("limit", f"A pack can be {MAX_BYTES:,} bytes long, and this one is longer. Split it in two.")


def read(data: bytes) -> HouseRules:
    """The file by itself. Whether it fits other rules is for `overlay` to say."""
    require_size(len(data))
    sections = _plain(_parse(data), ())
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
        raise Refusal("invalid", f"This is not valid TOML: {str(error)[:300]}. Mend that, and try again.") from None


def _plain(value: Any, keys: Keys) -> Any:
    """The value as JSON can hold it, so that it can be validated strictly: `true` must not pass for 1."""
    if len(keys) > MAX_DEPTH:
        raise Refusal("limit", f"{path_of(keys)}: {_TOO_DEEP}.")
    match value:
        case dict():
            return {key: _plain(item, (*keys, key)) for key, item in value.items()}
        case list():
            return [_plain(item, (*keys, index)) for index, item in enumerate(value)]
        case str() | bool():
            return value
        case int() | float() if abs(value) < 1e9:
            return int(value) if value % 1 == 0 else value
        case int() | float():
            raise _refusal([(path_of(keys), "this number is out of range")])
    raise _refusal([(path_of(keys), "a pack has no dates or times. If this is text, put it in quotes")])


def _lay(base: Pack, rules: HouseRules) -> Pack:
    tables = base.model_dump(mode="json", exclude_none=True)
    for index, path in enumerate(rules.heading.clear):
        if not _clear(tables, path):
            raise _refusal([(f"clear[{index}]", f'the rules beneath have no "{path[:100]}". Check its spelling')])
    _merge(tables, rules.sections)
    for section, entries in tables.items():
        if isinstance(entries, dict) and len(entries) > MAX_ENTRIES:
            raise Refusal("limit", f"{section[:40]}: all packs together can have {MAX_ENTRIES:,} of these. Use fewer.")
    try:
        pack = Pack.model_validate_json(json.dumps(tables), strict=True)
    except ValidationError as error:
        raise _refusal(faults_of(error)) from None
    if faults := pack_faults(pack):
        raise _refusal(faults)
    return pack


def _clear(table: Any, path: str) -> bool:
    *outer, last = path.split(".")
    for key in outer:
        table = table.get(key) if isinstance(table, dict) else None
    return isinstance(table, dict) and table.pop(last, None) is not None


def _merge(beneath: Table, over: Table) -> None:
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
