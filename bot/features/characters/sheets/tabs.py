"""The tabs of an .xlsx or .ods file, with each cell as the text that a spreadsheet shows.

Readers that give only values will not do: to them 100% is 1, and a 54.6 that is shown as 55 is no whole number.
"""

import io
import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bot.features.characters.sheets.grid import BrokenCell

Runs = list[tuple[str, int]]  # a row: each cell's text, and how often it is repeated
Tab = tuple[str, Iterator[tuple[Runs, int]]]  # a title, and rows with their repeats. A hidden tab has no rows

_LONGEST_CELL = 32_767  # Excel's own limit
_ROUNDED_FROM = 10**15  # a spreadsheet keeps 15 digits of a number
_NO_RESULT = BrokenCell("Its formula has no saved result. Open the file in a spreadsheet, and save it again.")
_FAILED = BrokenCell("Its formula shows an error. Mend it, or type the value.")
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')  # the parts of a number format that leave the number alone
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


class Merged(str):
    """The text of a merged cell, with how many rows and columns it covers."""

    rows: int
    columns: int


def _merged(text: str, rows: int, columns: int) -> str:
    if not text or rows == columns == 1 or isinstance(text, BrokenCell):
        return text
    cell = Merged(text)
    cell.rows, cell.columns = rows, columns
    return cell


def _number(value: float, number_format: str) -> str:
    if abs(value) >= _ROUNDED_FROM:  # a member's id, which is whole only if the file has all its digits
        return str(value) if isinstance(value, int) else f"{value:.5E}"
    pattern = _LITERALS.sub("", number_format).split(";")[0]
    unit = "%" if "%" in pattern else ""
    shown = Decimal(f"{value * 100 if unit else value:.15g}")
    if digits := re.fullmatch(r"[^0#?E]*[0#?,]+(?:\.([0#?]*))?[^0#?E]*", pattern):
        shown = shown.quantize(Decimal(10) ** -min(len(digits[1] or ""), 10), ROUND_HALF_UP)
    return f"{shown.normalize():f}{unit}"


def of_xlsx(data: bytes) -> Iterator[Tab]:
    import openpyxl  # here, so that it is not loaded at start-up

    warnings.filterwarnings("ignore", module="openpyxl")  # of features that it would lose if it saved the file
    # It gives either the results of formulas or the formulas, and only both tell a missing result from a blank.
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only, keep_links=False)
        for only in (True, False)
    )
    for tab, written in zip(results.worksheets, formulas.worksheets, strict=True):
        yield tab.title, _xlsx_rows(tab, written) if tab.sheet_state == "visible" else iter(())


def _xlsx_rows(results: Any, formulas: Any) -> Iterator[tuple[Runs, int]]:
    results.reset_dimensions()  # the size that a file states is often wrong
    formulas.reset_dimensions()
    spans = _xlsx_spans(results)
    for down, (row, written) in enumerate(zip(results.rows, formulas.rows, strict=True), 1):
        texts = (_xlsx_cell(*pair) for pair in zip(row, written, strict=True))
        yield [(_merged(text, *spans.get((down, across), (1, 1))), 1) for across, text in enumerate(texts, 1)], 1


def _xlsx_spans(tab: Any) -> dict[tuple[int, int], tuple[int, int]]:
    """Return each merged cell's rows and columns, by its place. openpyxl's read-only mode does not give them."""
    import openpyxl

    with tab._get_source() as source:
        ranges = [openpyxl.utils.range_boundaries(each.decode()) for each in _MERGE.findall(source.read())]
    return {(top, left): (bottom - top + 1, right - left + 1) for left, top, right, bottom in ranges}


def _xlsx_cell(cell: Any, written: Any) -> str:
    if cell.value is None:
        return _NO_RESULT if written.data_type == "f" and cell.data_type == "n" else ""
    if cell.data_type == "e":
        return _FAILED
    if cell.data_type == "n":
        return _number(cell.value, cell.number_format)
    if cell.data_type == "d":
        return str(cell.value).removesuffix(" 00:00:00")
    return str(cell.value)[:_LONGEST_CELL].replace("_x000D_", "").strip()  # Excel's escape for a carriage return


def of_ods(content: bytes) -> Iterator[Tab]:
    root = ElementTree.fromstring(content)
    hidden = {
        style.get(f"{_STYLE}name")
        for style in root.iter(f"{_STYLE}style")
        if any(part.get(f"{_TABLE}display") == "false" for part in style)
    }
    for tab in root.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        yield tab.get(f"{_TABLE}name", ""), iter(()) if tab.get(f"{_TABLE}style-name") in hidden else _ods_rows(tab)


def _ods_rows(tab: Element) -> Iterator[tuple[Runs, int]]:
    for row in tab.iter(f"{_TABLE}table-row"):
        runs = [(_merged(_ods_cell(cell), *_ods_span(cell)), _repeats(cell, "columns")) for cell in row]
        yield runs, _repeats(row, "rows")


def _ods_span(cell: Element) -> tuple[int, int]:
    return int(cell.get(f"{_TABLE}number-rows-spanned", 1)), int(cell.get(f"{_TABLE}number-columns-spanned", 1))


def _repeats(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}-repeated", 1)))


def _ods_cell(cell: Element) -> str:
    """Return the text that was saved as shown. A script that writes a file may save only the value."""
    shown = "\n".join(map(_ods_text, cell.iterfind(f"{_TEXT}p")))[:_LONGEST_CELL].strip()
    kind, value = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}value")
    if cell.get(f"{_CALC}value-type") == "error":
        return _FAILED
    if value:
        number = int(value) if value.isdigit() else float(value)
        if not shown or abs(number) >= _ROUNDED_FROM or (kind == "percentage" and "%" not in shown):
            return _number(number, "%" if kind == "percentage" else "")
    elif cell.get(f"{_TABLE}formula") and not kind and not len(cell):
        return _NO_RESULT
    return shown or cell.get(f"{_OFFICE}string-value", "")[:_LONGEST_CELL].strip()


def _ods_text(element: Element) -> str:
    space = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}.get(element.tag, "")
    return space + (element.text or "") + "".join(_ods_text(part) + (part.tail or "") for part in element)
