"""Sheets as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from bot.features.characters.sheets import grid
from bot.features.characters.sheets.entries import FORMATS, Entry
from bot.features.characters.sheets.fields import COLUMNS, heading
from bot.features.characters.sheets.grid import CELL_START, FORMULA, Layout, Row
from rules.content.sheet import Sheet
from rules.util.refusal import Refusal

SEPARATORS = ",;\t|"
CODE_FENCE = "```"  # comes along with a table copied from chat


def read(text: str, notes: list[str]) -> list[Entry]:
    separator, layout = _find_layout(text)
    return grid.read(_rows(text, separator, strict=True), layout, notes, separator)


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    """Yield the rows that are not empty, numbered as a spreadsheet shows them."""
    number = 0
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, row in enumerate(reader, 1):
            cells = [cell.strip() for cell in row]
            if any(cells) and cells != [CODE_FENCE]:
                yield number, cells
    except csv.Error as error:
        raise Refusal(
            "invalid", f"Row {number + 1} is not valid CSV ({error}). Check that its double quotes come in pairs."
        ) from None


def _find_layout(text: str) -> tuple[str, Layout]:
    """Choose the separator and the layout that give the most known headings."""
    found = []
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(Refusal):  # a wrong separator can make one endless cell
            rows.extend(islice(_rows(text, separator, strict=False), grid.LOOKED_AT))
        found += [(separator, layout) for layout in grid.layouts(rows)]
    if not found:
        raise Refusal("invalid", f"{grid.NO_HEADER} {FORMATS}")
    return max(found, key=lambda each: each[1].fit)


def write(sheets: Sequence[Sheet]) -> bytes:
    out = io.StringIO(newline="")
    writer = csv.writer(out)
    writer.writerow(map(heading, COLUMNS))
    for sheet in sheets:
        values = sheet.model_dump() | sheet.model_dump()["stats"]
        writer.writerow(_cell(values.get(column)) for column in COLUMNS)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _cell(value: object) -> str:
    if isinstance(value, dict):
        # Escaped as JSON, a semicolon in a weapon's name cannot start a cell.
        return json.dumps(value).replace(";", r"\u003b") if value else ""
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return re.sub(CELL_START + FORMULA, "'", text)
