"""Reads packs one entry at a time, keeping once whatever is alike. What comes out is the usual models.

One call into pydantic over a whole pack would keep the interpreter from every other thread for seconds.
"""

import hashlib
import json
import sys
import zlib
from collections.abc import Callable, Hashable
from functools import cache, cached_property
from typing import Any
from weakref import WeakValueDictionary

from rules.basics import work
from rules.basics.terms import Data
from rules.content.core import core_pack
from rules.content.pack import Pack, adapter_of, entry_json

_ATOMS = frozenset({str, int, float, bool, type(None)})
_DECODER = json.JSONDecoder()
_BYTES_OF_A_MODEL = 96  # beside its `__dict__`
_MOST_PARTS = 20_000  # that a reader remembers: where so many differ, sharing saves less than it costs

_entries_in_use = WeakValueDictionary[bytes, Data]()  # of all packs, by their JSON


def _mark(section: str, text: str) -> bytes:
    return hashlib.sha256(f"{section} {text}".encode()).digest()


@cache
def _core_entries() -> dict[bytes, Any]:
    return {
        _mark(section, entry_json(section, key, entry).decode()): entry
        for section in Pack.SECTIONS
        for key, entry in getattr(core_pack(), section).items()
    }


@cache
def _defaults(model: type[Data]) -> dict[str, Any]:
    return {name: field.default for name, field in model.model_fields.items()}


class Reader:
    """Among the entries that one reader reads, alike parts are one object."""

    def __init__(self, *, strict: bool = False) -> None:
        self._strict = strict
        self._parts: dict[Hashable, Data] = {}
        self._given: dict[tuple[str, ...], set[str]] = {}

    def entry(self, section: str, key: str, text: str) -> Any:
        """`text` is the JSON of its value. Raises `ValidationError`."""
        work.breathe()
        mark = _mark(section, pair := f"{json.dumps(key)}:{text}")
        if (known := _core_entries().get(mark, _entries_in_use.get(mark))) is not None:
            return known
        if len(self._parts) > _MOST_PARTS:
            self._parts.clear()
        read = adapter_of(section).validate_json(f"{{{pair}}}", strict=self._strict)
        entry, _ = self._shared(read[key])
        if isinstance(entry, Data):
            _entries_in_use[mark] = entry
        return entry

    def _shared(self, value: Any) -> tuple[Any, Hashable]:
        """What to keep in place of a newly read value, and what tells it from others."""
        kind: Any = type(value)
        if kind in _ATOMS or kind is tuple:
            return value, value
        if kind is list or kind is dict:
            work.breathe()
            marks = []
            for place in range(len(value)) if kind is list else value:
                value[place], inner = self._shared(value[place])
                marks.append(inner if kind is list else (place, inner))
            return value, (kind, *marks)
        fields, given = value.__dict__, tuple(value.__pydantic_fields_set__)
        marks = [kind, *given]
        for name in given:
            if type(inner := fields[name]) not in _ATOMS:
                fields[name], inner = self._shared(inner)
            marks.append(inner)
        if (kept := self._parts.setdefault(tuple(marks), value)) is value:
            # Pydantic gives each model its own copy of every empty default, and of the set of keys that it was given.
            object.__setattr__(value, "__dict__", _defaults(kind) | {name: fields[name] for name in given})
            object.__setattr__(value, "__pydantic_fields_set__", self._given.setdefault(given, set(given)))
        return kept, id(kept)


def read_stored(compressed: bytes) -> Pack:
    """The pack whose `compressed` this is. Raises `ValueError` or `zlib.error` if it is damaged."""
    stored = zlib.decompress(compressed)
    text, reader = stored.decode(), Reader()
    fields: dict[str, Any] = {}

    def read_section(section: str, start: int) -> int:
        def read_entry(key: str, start: int) -> int:
            _, end = _DECODER.raw_decode(text, start)
            fields[section][key] = reader.entry(section, key, text[start:end])
            return end

        if section in Pack.SECTIONS:
            fields[section] = {}
            return _each_member(text, start, read_entry)
        fields[section], end = _DECODER.raw_decode(text, start)
        return end

    _each_member(text, 0, read_section)
    pack = Pack.model_validate(fields)
    vars(pack).update(compressed=compressed, digest=hashlib.sha256(stored).hexdigest(), size=len(stored))
    return pack


def _each_member(text: str, at: int, read: Callable[[str, int], int]) -> int:
    """Of the JSON object that starts here, which has no spaces. This and `read` give the end of what they read."""
    if text.startswith("{}", at):
        return at + 2
    while not text.startswith("}", at):
        key, colon = _DECODER.raw_decode(text, at + 1)
        at = read(str(key), colon + 1)
    return at + 1


def prepare(pack: Pack) -> int:
    """Works out all that a pack keeps, so that no fight has to. Gives roughly its bytes, less the core's entries."""
    for name, member in vars(Pack).items():
        if isinstance(member, cached_property) and name not in vars(pack):
            work.breathe()
            vars(pack)[name] = member.func(pack)  # in Python 3.11, `getattr` would lock every other pack out
    core, seen = core_pack(), set[int]()
    for section in Pack.SECTIONS:
        own = getattr(pack, section)
        for key, entry in getattr(core, section).items():
            if own.get(key) is entry or own.get(key) == entry:
                seen.add(id(own[key]))
    return _weight(pack, seen)


def _weight(value: Any, seen: set[int]) -> int:
    kind = type(value)
    if kind in _ATOMS:
        return len(value) if kind is str else 0
    if id(value) in seen:
        return 0
    if kind in (list, dict, tuple, set, frozenset):
        work.breathe()
        inside = value.values() if kind is dict else value
        return sys.getsizeof(value) + sum(_weight(each, seen) for each in inside if each) if value else 0
    if isinstance(value, Data):
        seen.add(id(value))
        return _BYTES_OF_A_MODEL + _weight(value.__dict__, seen)
    return sys.getsizeof(value)
