"""Sheets as JSON: one object, a list of them, or objects keyed by name, perhaps inside a wrapper."""

import json
from collections.abc import Sequence

from bot.features.characters.sheets.entries import (
    PLAYER,
    Entry,
    check_count,
    column_headed,
    columns_headed,
    parse_json,
    quoted,
)
from bot.features.characters.sheets.fields import WRITTEN_OUT, heading
from rules.content.sheet import Sheet
from rules.util.names import fold, listing
from rules.util.refusal import Refusal

_STAT_GROUPS = ("stats", "attributes", "abilities", "characteristics", "skills")
_NOT_NAMES = ("character", "characters", "sheet", "data")
_WRAPPERS_WITHIN = 3  # one inside another
_TITLE = {"name", "text", PLAYER}  # columns that a party can have as well as a character

Object = dict[str, object]


def read(text: str, notes: list[str]) -> list[Entry]:
    unknown: list[str] = []
    objects = _unwrapped(parse_json(text, "The file"), unknown, _WRAPPERS_WITHIN)
    check_count(len(objects))
    entries = [_entry(f"Character {number}", each, unknown) for number, each in enumerate(objects, 1)]
    if unknown:
        notes.append(f"Unknown columns, ignored: {listing(unknown)}.")
    return entries


def _unwrapped(document: object, unknown: list[str], depth: int) -> list[object]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or not depth or not (keys := _wrapping(document)):
        return [document]
    unknown += [quoted(key) for key in document if key not in keys]
    found: list[object] = []
    for key, inner in keys.items():
        for each in _unwrapped(inner, unknown, depth - 1):
            found.append(_named(each, key) if each is inner else each)
    return found


def _named(written: object, key: str) -> object:
    if isinstance(written, dict) and "name" not in _columns(written) and fold(key) not in _NOT_NAMES:
        return {**written, "name": key}
    return written


def _wrapping(document: Object) -> Object:
    """Return the part of an object that holds characters, which is empty if the object is itself a character."""
    own = _columns(document)
    lists = {key: value for key, value in document.items() if isinstance(value, list) and _holds_sheets(value, own)}
    if "name" not in own and (usual := {key: document[key] for key in document if fold(key) == "characters"}):
        return usual
    if own - _TITLE:
        return {}
    if len(lists) > 1:
        raise Refusal(
            "invalid", f'The characters could be under {listing(map(quoted, lists))}. Put them all under "characters".'
        )
    if lists or "name" in own:
        return dict(lists)
    return {key: value for key, value in document.items() if isinstance(value, dict)}


def _holds_sheets(items: list[object], beside: set[str]) -> bool:
    """Return whether a list holds characters. Beside a name, objects with only a name may just be belongings."""
    objects = [each for each in items if isinstance(each, dict)]
    return any(_columns(each) - _TITLE for each in objects) if "name" in beside else bool(objects)


def _columns(written: Object) -> set[str]:
    """Return the columns that an object gives a value. A key that names a character called Per is not a stat."""
    return {
        column
        for key, value in _flattened(written)
        if (column := column_headed(key))
        and (column in WRITTEN_OUT or not isinstance(value, dict))
        and not (isinstance(value, list) and any(isinstance(each, dict) for each in value))
    }


def _entry(place: str, written: object, unknown: list[str]) -> Entry:
    if not isinstance(written, dict):
        return Entry(place, {}, (f'{place} must be an object, such as {{"name": "Ada", "STR": 60}}.',))
    pairs = [(key, value) for key, value in _flattened(written) if value is not None or fold(key) != "stats"]
    cells: Object = {}
    faults = []
    columns = columns_headed([key for key, _ in pairs])
    for column, (key, value) in zip(columns, pairs, strict=True):
        if fold(key) == "stats":
            faults.append(f'{place}, column stats: give an object, such as {{"STR": 60}}.')
        elif column is None:
            unknown.append(quoted(key))
        elif column in cells and column != PLAYER:
            faults.append(f"{place} gives {heading(column)} twice. Keep one.")
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            cells[column] = value
    return Entry(place, cells, tuple(faults), blank=frozenset(filter(None, columns)).difference(cells))


def _flattened(written: Object) -> list[tuple[str, object]]:
    return [
        pair
        for key, value in written.items()
        for pair in (value.items() if fold(key) in _STAT_GROUPS and isinstance(value, dict) else [(key, value)])
    ]


def write(sheets: Sequence[Sheet]) -> bytes:
    objects = [sheet.model_dump() for sheet in sheets]
    return (json.dumps(objects[0] if len(objects) == 1 else objects, indent=2, ensure_ascii=False) + "\n").encode()
