"""Sheets as a spreadsheet keeps them: one character a row, or one a column."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from bot.features.characters.sheets.entries import (
    FORMATS,
    MAX_ROWS,
    Entry,
    check_count,
    column_headed,
    columns_headed,
    is_heading,
    parse_json,
    quoted,
)
from bot.features.characters.sheets.fields import COLUMNS, heading
from rules.content.sheet import Sheet
from rules.util.names import listing
from rules.util.refusal import Refusal

SEPARATORS = ",;\t|"
CODE_FENCE = "```"  # comes along with a table copied from chat
HEADER_WITHIN = 20  # rows that are not empty
_WIDEST = 1000  # cells of a row, among which its headings are sought
_LOOKED_AT = 60  # rows, to see which way the headings run

# An apostrophe keeps a cell from being a formula. A spreadsheet set to another separator may start a cell mid-text.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=[ '"]*[=+\-@＝＋－＠])"""

Row = tuple[int, list[str]]


class _Layout(NamedTuple):
    separator: str
    header: Row  # the row with the heading `name`
    labels: int | None  # in a sheet that runs downwards, the place of the column of headings


def read(text: str, notes: list[str]) -> list[Entry]:
    layout = _find_layout(text)
    rows = _rows(text, layout.separator, strict=True)
    return _across(rows, layout, notes) if layout.labels is None else _downwards(list(rows), layout.labels, notes)


def _across(rows: Iterator[Row], layout: _Layout, notes: list[str]) -> list[Entry]:
    start, header = layout.header
    columns = columns_headed(header)
    if twice := _repeated(columns):
        raise Refusal("invalid", f"Row {start} has the column {twice} twice. Keep one.")
    unknown = [quoted(cell) for cell, column in zip(header, columns, strict=True) if cell and not column]
    entries: list[Entry] = []
    above, short, unheaded = [], [], set()
    for number, row in rows:
        if number < start:
            above.append(str(number))
        elif columns_headed(row[: len(header)]) == columns:
            continue  # the header, perhaps repeated
        elif any(row[len(header) :]):
            fault = (
                f"Row {number}, column {len(row)}: the header has only {len(header)} columns. "
                f"Put double quotes round a cell that holds the separator {layout.separator!r}."
            )
            entries.append(Entry(f"Row {number}", {}, (fault,)))
        else:
            if any(columns[len(row) :]):
                short.append(str(number))
            unheaded |= {place for place, cell in enumerate(row) if cell and not header[place]}
            entries.append(_entry(f"Row {number}", "column", columns, row))
        check_count(len(entries))
    unknown += [f"column {place + 1} (no heading)" for place in sorted(unheaded)]
    if above:
        notes.append(f"Rows above the header, skipped: {listing(above)}.")
    if unknown:
        notes.append(f"Unknown columns, ignored: {listing(unknown)}.")
    if short:
        notes.append(f"Rows shorter than the header, whose last columns were taken as blank: {listing(short)}.")
    return entries


def _downwards(rows: list[Row], labels: int, notes: list[str]) -> list[Entry]:
    """Read a sheet with one character a column. Each further `name` row starts another block of characters."""
    rows = [(number, row[labels:]) for number, row in rows if any(row[labels + 1 :])]
    columns = columns_headed([row[0] for _, row in rows])
    known = [(column, number, row[1:]) for column, (number, row) in zip(columns, rows, strict=True) if column]
    starts = [index for index, (column, _, _) in enumerate(known) if column == "name"]
    entries = []
    for start, end in pairwise([0, *starts[1:], len(known)]):
        headed, numbers, values = zip(*known[start:end], strict=True)
        if twice := _repeated(headed):
            raise Refusal("invalid", f"Rows {numbers[0]} to {numbers[-1]} give {twice} twice. Keep one.")
        for place in sorted({place for row in values for place, cell in enumerate(row) if cell})[: MAX_ROWS + 1]:
            where = f"Column {labels + place + 2}" + (f" from row {numbers[0]}" if len(starts) > 1 else "")
            entries.append(_entry(where, "row", headed, [row[place] if place < len(row) else "" for row in values]))
        check_count(len(entries))
    notes.append("This sheet runs downwards, so each column was read as a character.")
    unknown = [
        quoted(row[0]) if row[0] else f"row {number} (no heading)"
        for column, (number, row) in zip(columns, rows, strict=True)
        if not column
    ]
    if unknown:
        notes.append(f"Unknown rows, ignored: {listing(unknown)}.")
    return entries


def _repeated(columns: Sequence[str | None]) -> str | None:
    return next((heading(column) for column in COLUMNS if columns.count(column) > 1), None)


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


def _find_layout(text: str) -> _Layout:
    """Choose the separator, and the row or column through an early `name` cell, that give the most known headings."""
    found = []
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(Refusal):  # a wrong separator can make one endless cell
            rows.extend(islice(_rows(text, separator, strict=False), _LOOKED_AT))
        for number, row in rows[:HEADER_WITHIN]:
            if "name" in (columns := columns_headed(row[:_WIDEST])):
                place = columns.index("name")
                found.append((_headings_in(row[:_WIDEST]), _Layout(separator, (number, row), None)))
                if any(row[place + 1 :]):
                    beneath = [cells[place] for _, cells in rows if any(cells[place + 1 :])]
                    found.append((_headings_in(beneath), _Layout(separator, (number, row), place)))
    if not found:
        raise Refusal(
            "invalid", f'None of the first {HEADER_WITHIN} rows has a column or a row headed "name". {FORMATS}'
        )
    return max(found, key=lambda each: (each[0], each[1].labels is None))[1]


def _headings_in(cells: list[str]) -> int:
    return len({column_headed(cell) or cell for cell in set(cells) if is_heading(cell)})


def _entry(place: str, field_word: str, columns: Sequence[str | None], row: list[str]) -> Entry:
    cells: dict[str, object] = {}
    faults = []
    for column, cell in zip(columns, row, strict=False):
        if column in ("weapon", "armour") and cell.startswith("{"):
            try:
                cells[column] = parse_json(cell, f"{place}, {field_word} {column}")
            except Refusal as refusal:
                faults.append(refusal.reason)
        elif column and cell:
            cells[column] = re.sub(f"{_CELL_START}'{_FORMULA}", "", cell)
    return Entry(place, cells, tuple(faults), field_word)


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
        return json.dumps(value).replace(";", r"\u003b")
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return re.sub(_CELL_START + _FORMULA, "'", text)
