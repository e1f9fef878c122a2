"""Reading an uploaded file of sheets: all of them, or a refusal that names the place of each fault."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

from bot.features.characters.sheets import csv_format, json_format, workbook
from bot.features.characters.sheets.entries import FORMATS, PLAYER, Entry, quoted
from bot.features.characters.sheets.fields import NOTHING, BadField, heading, idle_shield, parse_cells
from bot.framework.messages.text import clip, plain
from rules.content.pack import Pack
from rules.content.references import techniques
from rules.content.sheet import DEFAULT_STAT, Sheet
from rules.util.names import fold, listing
from rules.util.refusal import Refusal
from rules.util.terms import STATS

_FENCED_JSON = re.compile(r"```\w*+(\s*+[{\[].*?)(?:```)?", re.DOTALL)  # as copied from chat
MAX_BYTES = 1_000_000
FAULTS_SHOWN = 10
_ROOM_FOR_FAULTS = 1850  # of a message's 2,000 characters
_IGNORED_IF_BAD = ("kit", "fate", "lacks", "belongings")  # an older file may have its own columns so named
_ROOM_FOR_ONE = 300

OTHER_KINDS = {
    "another kind of workbook": (".xlsb", ".xls", ".numbers"),
    "a PDF": (".pdf",),
    "a document": (".doc", ".docx", ".odt", ".rtf", ".pages"),
    "a picture": (".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".bmp", ".tif", ".tiff", ".svg"),
}


@dataclass(frozen=True)
class SheetFile:
    sheets: list[Sheet]
    notes: list[str]  # what was skipped or assumed
    players: dict[str, str]  # each player cell as written, by the sheet's name
    entries: dict[str, Entry]  # what each was read from, likewise


def check_file(filename: str, size: int) -> None:
    """Refuse a file by its name or size, before it is downloaded."""
    for kind, suffixes in OTHER_KINDS.items():
        if filename.lower().endswith(suffixes):
            raise Refusal("invalid", f"That is {kind}, which I cannot read. {FORMATS}")
    if size > MAX_BYTES:
        raise Refusal("limit", f"A file of sheets can be {MAX_BYTES:,} bytes, and this one is larger. Split it up.")


def _entries(filename: str, data: bytes, notes: list[str]) -> list[Entry]:
    suffix = PurePath(filename).suffix.lower()
    if suffix in workbook.SUFFIXES:
        return workbook.read(data, notes)
    not_text = Refusal("invalid", f"This file is not UTF-8 text. {FORMATS}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    if not text.strip():
        raise Refusal("invalid", "This file is empty. Save it again, with at least one character in it.")
    if fenced := _FENCED_JSON.fullmatch(text.strip()):
        text = fenced[1]
    is_json = suffix == ".json" or (suffix != ".csv" and text.lstrip().startswith(("{", "[")))
    return json_format.read(text, notes) if is_json else csv_format.read(text, notes)


def read_sheets(pack: Pack, filename: str, data: bytes) -> SheetFile:
    check_file(filename, len(data))
    notes: list[str] = []
    entries = _entries(filename, data, notes)
    if not entries:
        raise Refusal("invalid", "This file holds no characters. Add at least one, with a name.")
    written = [str(entry.cells.pop(PLAYER, "")).strip() for entry in entries]
    sheets = _sheets(pack, entries, notes)
    players = {sheet.name: text for sheet, text in zip(sheets, written, strict=True) if fold(text) not in NOTHING}
    bare = [quoted(sheet.name) for sheet, entry in zip(sheets, entries, strict=True) if len(entry.cells) == 1]
    if 0 < len(bare) < len(sheets):  # a footer looks like this
        notes.append(f"Only a name, so read as a character with default stats: {listing(bare)}.")
    uses = Counter(fold(sheet.name) for sheet in sheets)
    if alike := listing(quoted(sheet.name) for sheet in sheets if uses[fold(sheet.name)] > 1):
        notes.append(f"Kept apart, but easily mixed up: {alike}. You can rename them with /character edit.")
    notes += _stats_assumed(sheets) + _duds_kept(pack, sheets)
    notes += [note for sheet in sheets if (note := idle_shield(pack, sheet))]
    return SheetFile(sheets, notes, players, {sheet.name: entry for sheet, entry in zip(sheets, entries, strict=True)})


def _duds_kept(pack: Pack, sheets: list[Sheet]) -> list[str]:
    useful = techniques(pack)
    duds = listing(f"{each.name}'s {pack.cards[key].name}" for each in sheets for key in each.deck if key not in useful)
    return [f"Kept, but duds, which only clog a hand: {duds}. Take them out with /character show."] if duds else []


def _stats_assumed(sheets: list[Sheet]) -> list[str]:
    given = {stat for sheet in sheets for stat in sheet.stats}
    absent = listing(heading(stat) for stat in STATS if stat not in given)
    if not given:
        return [f"I found no stat that I know, so all stats are {DEFAULT_STAT}. Their headings are {absent}."]
    blank = listing(
        f"{sheet.name}'s {heading(stat)}" for sheet in sheets for stat in sorted(given - sheet.stats.keys())
    )
    notes = {f"Not found, so {DEFAULT_STAT} for everyone": absent, f"Blank, so {DEFAULT_STAT}": blank}
    return [f"{why}: {which}." for why, which in notes.items() if which]


def _sheets(pack: Pack, entries: list[Entry], notes: list[str]) -> list[Sheet]:
    sheets: list[Sheet] = []
    faults: list[str] = []
    left_out: dict[str, list[str]] = {}  # the places that have each fault
    places: dict[str, str] = {}
    for entry in entries:
        faults += entry.faults
        if entry.faults and not entry.cells:
            continue
        sheet, bad = parse_cells(pack, {}, entry.cells, partial_names=False)
        if all(each.column != "name" for each in bad):
            first = places.setdefault(_release_1_fold(sheet.name), entry.place)
            if first != entry.place:
                bad.append(
                    BadField(
                        "name", f"{quoted(sheet.name)} is also the name in {first[0].lower()}{first[1:]}. Rename one"
                    )
                )
        for each in bad:
            said = f"{entry.field_word} {each.column}: {each.problem}"
            if each.column in _IGNORED_IF_BAD:
                left_out.setdefault(said, []).append(entry.place)
                if not getattr(sheet, each.column):
                    entry.cells[each.column] = []  # as blank, so that an update keeps the player's own choice
            else:
                faults.append(f"{entry.place}, {said}")
        sheets.append(sheet)
    if faults:
        raise Refusal("invalid", _in_one_message(faults))
    notes += [f"Left out of {', '.join(where)}, {said}" for said, where in left_out.items()]
    return sheets


def _release_1_fold(name: str) -> str:
    """Fold a name as release 1 did, since a file that it exported may hold names that now fold alike."""
    letters = re.sub("[\\u0300-\\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(re.sub("[_-]", " ", letters).split())


def _in_one_message(faults: list[str]) -> str:
    shown = [clip(fault, _ROOM_FOR_ONE) for fault in faults[:FAULTS_SHOWN]]
    while len(plain("\n".join(shown))) > _ROOM_FOR_FAULTS:
        shown.pop()
    return "\n".join(shown) + (f"\n… and {len(faults) - len(shown):,} more." if len(faults) > len(shown) else "")
