"""Sheets in a workbook: its limits, and which of its tabs hold characters."""

import io
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, repeat
from xml.parsers import expat
from zipfile import ZipFile

from bot.features.characters.sheets import grid, tabs
from bot.features.characters.sheets.entries import Entry, check_count, column_headed, quoted
from bot.features.characters.sheets.grid import Layout, Row
from bot.features.characters.sheets.tabs import Merged, Tab
from rules.util.names import listing
from rules.util.refusal import Refusal
from rules.util.terms import STATS

SUFFIXES = (".xlsx", ".xlsm", ".ods")
MAX_UNPACKED = 10_000_000  # bytes
MAX_CELLS = 100_000  # in each row, up to the last that is filled
MAX_SPAN = 2_000_000  # cells and rows that are looked at, even if empty
MAX_LETTERS = 1_000_000  # as in a CSV file. A workbook stores a repeated text only once
MAX_TABS = 250


def read(data: bytes, notes: list[str]) -> list[Entry]:
    """Read every visible tab that has names and stats. If none has stats, read the one with the most headings."""
    book = _open(data)
    layouts = {
        title: max(found, key=lambda layout: layout.fit)
        for title, rows in book.items()
        if (found := grid.layouts(rows))
    }
    if not layouts:
        raise Refusal("invalid", f"{grid.NO_HEADER} Add that heading, in a tab that is not hidden.")
    chosen = [title for title, layout in layouts.items() if layout.headings.intersection(STATS)]
    chosen = chosen or [max(layouts, key=lambda title: layouts[title].fit)]
    entries: list[Entry] = []
    for title in chosen:
        tab = f"Tab {quoted(title)}, " if len(book) > 1 else ""
        said: list[str] = []
        try:
            found_here = grid.read(_unmerged(book[title], layouts[title]), layouts[title], said)
        except Refusal as refusal:
            raise Refusal(refusal.kind, tab + refusal.reason) from None
        for entry in found_here:
            entries.append(replace(entry, place=tab + entry.place, faults=tuple(tab + each for each in entry.faults)))
        notes += [tab + note for note in said]
        check_count(len(entries))
    if skipped := listing(quoted(title) for title in book if title not in chosen):
        notes.append(f"Tabs that are hidden or have no names with stats, skipped: {skipped}.")
    return entries


def _unmerged(rows: list[Row], layout: Layout) -> list[Row]:
    """Copy each merged value to every character whom it covers. Names and headings stay where they are."""
    filled, numbers = [(number, list(cells)) for number, cells in rows], [number for number, _ in rows]
    start, header = layout.header
    room = MAX_CELLS
    for index, (number, cells) in enumerate(rows):
        for place, cell in enumerate(cells):
            if not isinstance(cell, Merged) or number <= start:
                continue
            if layout.labels is None and place < len(header) and column_headed(header[place]) != "name":
                below = filled[index + 1 : bisect_left(numbers, number + cell.rows)]
                covered = [(row, place) for _, row in below]
            elif layout.labels is not None and place > layout.labels and column_headed(cells[layout.labels]) != "name":
                covered = [(filled[index][1], at) for at in range(place + 1, min(place + cell.columns, len(header)))]
            else:
                continue
            for row, at in covered:
                missing = max(0, at + 1 - len(row))
                if (room := room - max(1, missing)) < 0:
                    raise _too_large(f"have {MAX_CELLS:,} cells in use")
                row += [""] * missing
                row[at] = cell
    for _, cells in filled:
        cells[:] = [str(cell) if isinstance(cell, Merged) else cell for cell in cells]
    return filled


def _too_large(limit: str) -> Refusal:
    return Refusal("limit", f"A workbook can {limit}, and this one is larger. Copy the roster into a new one.")


def _open(data: bytes) -> dict[str, list[Row]]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            # zipfile unpacks no more of a part than the size that it declares.
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise _too_large(f"unpack to {MAX_UNPACKED:,} bytes")
            for part in archive.infolist():
                _forbid_entities(archive.read(part))
            is_ods = "content.xml" in archive.namelist()
            return _spread(tabs.of_ods(archive.read("content.xml")) if is_ods else tabs.of_xlsx(data))
    except (Refusal, MemoryError):
        raise
    except Exception:  # the parsers have no common error for a damaged file
        raise Refusal(
            "invalid", "I cannot open this workbook. Save it again as .xlsx, .ods or CSV, with no password."
        ) from None


def _forbid_entities(part: bytes) -> None:
    """Raise ValueError if XML declares an entity. No spreadsheet writes one, and it can swell a part a hundredfold."""

    def forbid(*_: object) -> None:
        raise ValueError("an XML entity")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = forbid
    with suppress(expat.ExpatError):  # a part may be a picture
        parser.Parse(part, True)


def _spread(found: Iterator[Tab]) -> dict[str, list[Row]]:
    """Return each tab's rows that are not empty, by its title. Runs are counted before they are written out."""
    book: dict[str, list[Row]] = {}
    span = in_use = letters = 0
    for count, (title, rows) in enumerate(found, 1):
        if count > MAX_TABS:
            raise _too_large(f"have {MAX_TABS} tabs")
        book[title], number = [], 1
        for runs, times in rows:
            span += len(runs) or 1
            if span > MAX_SPAN:
                raise _too_large(f"span {MAX_SPAN:,} cells, with the empty ones")
            while runs and not runs[-1][0]:
                runs.pop()
            if runs:
                in_use += times * sum(length for _, length in runs)
                if in_use > MAX_CELLS:
                    raise _too_large(f"have {MAX_CELLS:,} cells in use")
                letters += times * sum(len(text) * length for text, length in runs)
                if letters > MAX_LETTERS:
                    raise _too_large(f"hold {MAX_LETTERS:,} letters")
                cells = list(chain.from_iterable(repeat(*run) for run in runs))
                book[title] += [(number + offset, cells) for offset in range(times)]
            number += times
    return book
