"""From an uploaded file to sheets: all of them, or a refusal that names the place."""

from dataclasses import dataclass
from pathlib import PurePath

from bot.sheets import csv_format, json_format
from bot.sheets.entries import FORMATS, Entry, check_size, quoted
from bot.sheets.fields import BadField, filled
from rules.basics.names import fold, listing
from rules.basics.refusal import Refusal
from rules.content.pack import Pack
from rules.content.sheet import Sheet

OTHER_KINDS = {
    "a workbook": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"),
    "a PDF": (".pdf",),
    "a document": (".doc", ".docx", ".odt", ".rtf", ".pages"),
    "a picture": (".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".bmp", ".tif", ".tiff", ".svg"),
}


@dataclass(frozen=True)
class Reading:
    sheets: list[Sheet]
    notes: list[str]  # what was skipped or assumed


def check_file(filename: str, size: int) -> None:
    """What can be refused without the file's content."""
    for kind, suffixes in OTHER_KINDS.items():
        if filename.lower().endswith(suffixes):
            raise Refusal("invalid", f"That is {kind}, which I cannot read. {FORMATS}")
    check_size(size)


def read_sheets(pack: Pack, filename: str, data: bytes) -> Reading:
    check_file(filename, len(data))
    not_text = Refusal("invalid", f"This file is not UTF-8 text. {FORMATS}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    if not text.strip():
        raise Refusal("invalid", "This file is empty. Save it again, with at least one character in it.")
    suffix = PurePath(filename).suffix.lower()
    is_json = suffix == ".json" or (suffix != ".csv" and text.lstrip().startswith(("{", "[")))
    notes: list[str] = []
    entries = (json_format if is_json else csv_format).read(text, notes)
    if not entries:
        raise Refusal("invalid", "This file holds no characters. Add at least one, with a name.")
    sheets = _sheets(pack, entries)
    bare = [quoted(sheet.name) for sheet, entry in zip(sheets, entries, strict=True) if len(entry.cells) == 1]
    if 0 < len(bare) < len(sheets):  # a footer looks like this
        notes.append(f"Only a name, so read as a character with default stats: {listing(bare)}.")
    return Reading(sheets, notes)


def _sheets(pack: Pack, entries: list[Entry]) -> list[Sheet]:
    sheets = []
    places: dict[str, str] = {}
    for entry in entries:
        try:
            sheet = filled(pack, {}, {"name": "", **entry.cells}, partial_names=False)
            first = places.setdefault(fold(sheet.name), entry.place)
            if first != entry.place:
                raise BadField("name", f"{quoted(sheet.name)} is also the name in {first.lower()}. Rename one")
        except BadField as bad:
            raise Refusal("invalid", f"{entry.place}, column {bad.column}: {bad.problem}") from None
        sheets.append(sheet)
    return sheets
