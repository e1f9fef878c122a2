"""What the two file formats share: their limits, their advice, and one character as it was written."""

import json
from dataclasses import dataclass
from typing import Any

from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME

MAX_BYTES = 1_000_000
MAX_ROWS = 200
SAVE_AS = (
    'In Excel choose File > Save As > "CSV UTF-8"; in Google Sheets, File > Download > CSV; '
    "in a text editor, save with the encoding UTF-8."
)
FORMATS = f"I read sheets as CSV, with one character a row or a column, or as JSON. {SAVE_AS}"


@dataclass(frozen=True)
class Entry:
    place: str  # such as "Row 3"
    cells: dict[str, object]  # by column, without the blank ones
    faults: tuple[str, ...] = ()  # those that are plain before any cell is read
    field_word: str = "column"  # "row" in a sheet that runs downwards


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("limit", f"A file of sheets can be {MAX_BYTES:,} bytes, and this one is larger. Split it up.")


def check_count(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal("limit", f"A file can hold {MAX_ROWS} characters, and this one has more. Split it up.")


def parse_json(text: str, place: str) -> object:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise Refusal("invalid", f"{place} gives {quoted(key)} twice in one object. Keep one.")
            found[key] = value
        return found

    try:
        return json.loads(text, object_pairs_hook=once_each)
    except json.JSONDecodeError as error:
        raise Refusal(
            "invalid",
            f"{place} is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "JSON has straight double quotes, no comments, and commas only between items.",
        ) from None
    except (RecursionError, ValueError):
        raise Refusal("limit", f"{place} is nested too deeply or has too long a number to be a sheet.") from None


def quoted(text: str) -> str:
    return '"' + "".join(c if c.isprintable() else " " for c in text.strip()[:MAX_NAME]) + '"'
