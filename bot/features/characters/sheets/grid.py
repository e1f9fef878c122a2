"""Rows of cells, from CSV or a workbook, read as one character a row or one a column."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.features.characters.sheets.entries import (
    MAX_ROWS,
    Entry,
    check_count,
    column_headed,
    columns_headed,
    is_heading,
    parse_json,
    quoted,
)
from bot.features.characters.sheets.fields import COLUMNS, WRITTEN_OUT, heading
from rules.util.names import listing
from rules.util.refusal import Refusal

HEADER_WITHIN = 20  # rows that are not empty
LOOKED_AT = 60  # rows, to see which way the headings run
NO_HEADER = f'None of the first {HEADER_WITHIN} rows has a column or a row headed "name".'
_WIDEST = 1000  # cells of a row, among which its headings are sought

# An apostrophe keeps a cell from being a formula. A spreadsheet set to another separator may start a cell mid-text.
CELL_START = r"(?:^|(?<=[;\t\r\n]))"
FORMULA = r"""(?=[ '"]*[=+\-@＝＋－＠])"""

Row = tuple[int, list[str]]  # numbered as a spreadsheet shows it


class BrokenCell(str):
    """Stands for a cell that has no value to read, and says why."""


class Layout(NamedTuple):
    headings: set[str]  # the known ones
    header: Row  # the row with the heading `name`
    labels: int | None  # in a sheet that runs downwards, the place of the column of headings

    @property
    def fit(self) -> tuple[int, bool]:
        return len(self.headings), self.labels is None


def layouts(rows: list[Row]) -> list[Layout]:
    """Return each way to read these rows: along the row, or down the column, of an early `name` cell."""
    found = []
    for number, row in rows[:HEADER_WITHIN]:
        if "name" in (columns := columns_headed(row[:_WIDEST])):
            place = columns.index("name")
            found.append(Layout(_headings_in(row[:_WIDEST]), (number, row), None))
            if any(row[place + 1 :]):
                beneath = [cells[place] for _, cells in rows[:LOOKED_AT] if any(cells[place + 1 :])]
                found.append(Layout(_headings_in(beneath), (number, row), place))
    return found


def read(rows: Iterable[Row], layout: Layout, notes: list[str], separator: str = "") -> list[Entry]:
    if layout.labels is None:
        return _across(rows, layout, notes, separator)
    return _downwards(list(rows), layout.labels, notes)


def _across(rows: Iterable[Row], layout: Layout, notes: list[str], separator: str) -> list[Entry]:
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
        elif separator and any(row[len(header) :]):
            fault = (
                f"Row {number}, column {len(row)}: the header has only {len(header)} columns. "
                f"Put double quotes round a cell that holds the separator {separator!r}."
            )
            entries.append(Entry(f"Row {number}", {}, (fault,)))
        else:
            if separator and any(columns[len(row) :]):
                short.append(str(number))
            unheaded |= {place for place, cell in enumerate(row) if cell and not any(header[place : place + 1])}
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
    blank = {column_headed(row[labels]) for _, row in rows if len(row) > labels and not any(row[labels + 1 :])}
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
            cells = [row[place] if place < len(row) else "" for row in values]
            entries.append(_entry(where, "row", [*headed, *blank], cells))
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


def _headings_in(cells: list[str]) -> set[str]:
    return {column_headed(cell) or cell for cell in set(cells) if is_heading(cell)}


def _entry(place: str, field_word: str, columns: Sequence[str | None], row: list[str]) -> Entry:
    cells: dict[str, object] = {}
    faults = []
    for column, cell in zip(columns, row, strict=False):
        if column and isinstance(cell, BrokenCell):
            faults.append(f"{place}, {field_word} {heading(column)}: {cell}")
        elif column in WRITTEN_OUT and cell.startswith("{"):
            try:
                cells[column] = parse_json(cell, f"{place}, {field_word} {column}")
            except Refusal as refusal:
                faults.append(refusal.reason)
        elif column and cell:
            cells[column] = re.sub(f"{CELL_START}'{FORMULA}", "", cell)
    return Entry(place, cells, tuple(faults), field_word, frozenset(filter(None, columns)).difference(cells))
