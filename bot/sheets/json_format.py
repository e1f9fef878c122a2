"""Sheets as JSON: one object, or a list of them."""

import json
from collections.abc import Iterator, Sequence

from bot.sheets.entries import Entry, check_count, parse_json, quoted
from bot.sheets.fields import column_named, heading
from rules.basics.names import fold, listing
from rules.basics.refusal import Refusal
from rules.content.sheet import Sheet


def read(text: str, notes: list[str]) -> list[Entry]:
    document = parse_json(text, "The file")
    unknown: list[str] = []
    if isinstance(document, dict) and not any(column_named(key) == "name" for key in document):
        wrapper = next((key for key in document if fold(key) == "characters"), None)
        if wrapper:
            unknown += [quoted(key) for key in document if key != wrapper]
            document = document[wrapper]
    objects = document if isinstance(document, list) else [document]
    check_count(len(objects))
    entries = [_entry(f"Character {number}", each, unknown) for number, each in enumerate(objects, 1)]
    if unknown:
        notes.append(f"Unknown columns, ignored: {listing(unknown)}.")
    return entries


def _entry(place: str, written: object, unknown: list[str]) -> Entry:
    if not isinstance(written, dict):
        raise Refusal("invalid", f'{place} must be an object, such as {{"name": "Ada", "STR": 60}}.')
    cells: dict[str, object] = {}
    for key, value in _flattened(place, written):
        column = column_named(key)
        if column is None:
            unknown.append(quoted(key))
        elif column in cells:
            raise Refusal("invalid", f"{place} gives {heading(column)} twice. Keep one.")
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            cells[column] = value
    return Entry(place, cells)


def _flattened(place: str, written: dict[str, object]) -> Iterator[tuple[str, object]]:
    for key, value in written.items():
        if fold(key) != "stats":
            yield key, value
        elif isinstance(value, dict):
            yield from value.items()
        elif value is not None:
            raise Refusal("invalid", f'{place}, column stats: give an object, such as {{"STR": 60}}.')


def write(sheets: Sequence[Sheet]) -> bytes:
    objects = [sheet.model_dump() for sheet in sheets]
    return (json.dumps(objects[0] if len(objects) == 1 else objects, indent=2, ensure_ascii=False) + "\n").encode()
