"""A roster as a spreadsheet keeps it: one character a row."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from bot.sheets.entries import FORMATS, Entry, check_count, parse_json, quoted
from bot.sheets.fields import COLUMNS, column_named, heading
from rules.basics.names import listing
from rules.basics.refusal import Refusal
from rules.content.sheet import Sheet

SEPARATORS = ",;\t|"
CODE_FENCE = "```"  # comes along with a table copied from chat
HEADER_WITHIN = 20  # rows that are not empty

# An apostrophe keeps a cell from being a formula. A spreadsheet set to another separator may start a cell mid-text.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=[ '"]*[=+\-@＝＋－＠])"""

Row = tuple[int, list[str]]


def read(text: str, notes: list[str]) -> list[Entry]:
    separator, (start, header) = _find_header(text)
    columns = [column_named(cell) for cell in header]
    for column in COLUMNS:
        if columns.count(column) > 1:
            raise Refusal("invalid", f"Row {start} has the column {heading(column)} twice. Keep one.")
    unknown = [quoted(cell) for cell, column in zip(header, columns, strict=True) if cell and not column]
    entries: list[Entry] = []
    above, short, unheaded = [], [], set()
    for number, row in _rows(text, separator, strict=True):
        if number < start:
            above.append(str(number))
        elif [column_named(cell) for cell in row[: len(header)]] != columns:  # or it is the header, perhaps repeated
            if any(row[len(header) :]):
                raise Refusal(
                    "invalid",
                    f"Row {number}, column {len(row)}: the header has only {len(header)} columns. "
                    f"Put double quotes round a cell that holds the separator {separator!r}.",
                )
            if any(columns[len(row) :]):
                short.append(str(number))
            unheaded |= {place for place, cell in enumerate(row) if cell and not header[place]}
            entries.append(_entry(number, columns, row))
            check_count(len(entries))
    unknown += [f"column {place + 1} (no heading)" for place in sorted(unheaded)]
    if above:
        notes.append(f"Rows above the header, skipped: {listing(above)}.")
    if unknown:
        notes.append(f"Unknown columns, ignored: {listing(unknown)}.")
    if short:
        notes.append(f"Rows shorter than the header, whose last columns were taken as blank: {listing(short)}.")
    return entries


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    """The rows that hold anything, numbered as a spreadsheet shows them."""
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


def _find_header(text: str) -> tuple[str, Row]:
    """The separator and the early row that together give the most known columns, `name` among them."""
    best: tuple[str, Row] | None = None
    most = 0
    for separator in SEPARATORS:
        with suppress(Refusal):  # a wrong separator can make one endless cell
            for row in islice(_rows(text, separator, strict=False), HEADER_WITHIN):
                known = {column_named(cell) for cell in set(row[1])} - {None}
                if "name" in known and len(known) > most:
                    best, most = (separator, row), len(known)
    if best is None:
        raise Refusal("invalid", f'None of the first {HEADER_WITHIN} rows has a column headed "name". {FORMATS}')
    return best


def _entry(number: int, columns: list[str | None], row: list[str]) -> Entry:
    cells: dict[str, object] = {}
    for column, cell in zip(columns, row, strict=False):
        if column in ("weapon", "armour") and cell.startswith("{"):
            cells[column] = parse_json(cell, f"Row {number}, column {column}")
        elif column and cell:
            cells[column] = re.sub(f"{_CELL_START}'{_FORMULA}", "", cell)
    return Entry(f"Row {number}", cells)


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
