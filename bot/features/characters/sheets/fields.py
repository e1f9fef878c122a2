"""A sheet's columns, and parsing what someone typed in each."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from bot.framework.messages.text import clip
from rules.content.pack import Pack
from rules.content.references import character_faults, sheet_faults, techniques, unfit_for_a_deck
from rules.content.sheet import MAX_DECK, MAX_KIT, MAX_SPARE_WEAPONS, MAX_SPELLS, MAX_STAT, Sheet
from rules.util.names import clean_name, find, fold, listing
from rules.util.numbers import read_number
from rules.util.refusal import Refusal
from rules.util.terms import MAX_FATE, MAX_MAP_SIDE, MAX_NAME, MAX_TEXT, STATS, words

COLUMNS = ("name", *STATS, *(field for field in Sheet.model_fields if field not in ("name", "stats")))
LISTS = {"deck": MAX_DECK, "spells": MAX_SPELLS, "spare_weapons": MAX_SPARE_WEAPONS, "kit": MAX_KIT}
NOTHING = ("none", "")  # as folded, which makes a lone hyphen blank

_ALIASES = {"armor": "armour", "description": "text", "dominanthand": "dominant", "spareweapon": "spare_weapons"}
_HEADINGS = {column.replace("_", ""): column for column in COLUMNS} | _ALIASES
_CHOICES = {"dominant": ("right", "left"), "nerve": ("surrenders", "flees", "fearless")}
_ONE_OF = {"deck": "card", "spells": "spell", "spare_weapons": "weapon", "kit": "item", "dominant": "hand"}
_NOTE = re.compile(" ‹[^‹›]*›")
_SHORTEST_NOTE = 10
_COPIES = re.compile(r"(\d{1,9}) ?[x×]? (.+)|(.+) [x×] ?(\d{1,9})", re.IGNORECASE)


class BadField(Refusal):
    def __init__(self, column: str, problem: str) -> None:
        self.column, self.problem = heading(column), problem.rstrip(".") + "."
        super().__init__("invalid", f"{self.column}: {self.problem}")


def heading(column: str) -> str:
    return column.upper() if column in STATS else column


def column_named(typed: str) -> str | None:
    return _HEADINGS.get(fold(typed).replace(" ", "").rstrip(":"))


def names_in(pack: Pack, column: str) -> dict[str, str]:
    """Return the ids that a column may hold, each with its display name."""
    tables: dict[str, Mapping[str, object]] = {
        "weapon": pack.weapons,
        "spare_weapons": pack.weapons,
        "shield": pack.shields,
        "armour": pack.armour,
        "deck": pack.cards,
        "spells": pack.spells,
        "kit": pack.items,
        "caster": pack.casters,
        "body": pack.bodies,
    }
    table = tables[column] if column in tables else dict.fromkeys(_CHOICES[column])
    return {key: getattr(entry, "name", words(key)) for key, entry in table.items()}


def choices_in(pack: Pack, column: str) -> dict[str, str]:
    """Return the entries of `names_in` that a member may choose."""
    if column == "body":
        return {key: body.name for key, body in pack.bodies.items() if body.breaks_at is None}
    return {key: card.name for key, card in techniques(pack).items()} if column == "deck" else names_in(pack, column)


def items_of(typed: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;|\r\n]", _NOTE.sub("", typed)) if item.strip()]


def with_note(items: str, note: str, room: int) -> str:
    """Label a suggestion. People type on after the label, so its note is in brackets for `items_of` to drop."""
    note, room = " ".join(re.sub("[‹›·]", " ", note).split()), room - len(f"{items} ‹›")
    return f"{items} ‹{clip(note, room)}›" if note and room >= _SHORTEST_NOTE else items


def amend(pack: Pack, sheet: Sheet, changes: Mapping[str, str | int | None]) -> Sheet:
    """Return the sheet with these columns changed. None leaves a column alone, and "none" clears it."""
    sheet, faults = parse_cells(pack, sheet.model_dump(), changes, partial_names=True)
    if faults:
        raise faults[0]
    return sheet


def parse_cells(
    pack: Pack, start: Mapping[str, Any], cells: Mapping[str, object], *, partial_names: bool
) -> tuple[Sheet, list[BadField]]:
    """Return the sheet as far as it can be read, and a fault for each column that cannot.

    `partial_names` lets "axe" stand for the only axe, which suits a command, whose result is seen at once.
    """
    data = {"name": "?", **start, "stats": dict(start.get("stats", {}))}
    faults: dict[str, str] = {}
    for column, cell in ({"name": None if "name" in start else ""} | dict(cells)).items():
        if cell is None:
            continue
        try:
            value = _value(pack, column, cell, partial_names)
        except Refusal as refusal:
            faults[column] = refusal.reason
            continue
        holder = data["stats"] if column in STATS else data
        if value is None:
            holder.pop(column, None)
        else:
            holder[column] = value
    data["stats"] = {stat: data["stats"][stat] for stat in STATS if stat in data["stats"]}
    try:
        sheet = Sheet.model_validate(data)
    except ValidationError as error:
        # Of a union's branches, the deepest is the one for a weapon or armour written out in full.
        for found in sorted(error.errors(), key=lambda each: len(each["loc"]) <= 2):
            inside = "".join(f"{str(key)[:MAX_NAME]}: " for key in found["loc"][2:])
            faults.setdefault(str(found["loc"][0]), inside + found["msg"])
        sheet = Sheet.model_validate({key: data[key] for key in data if key not in faults or key == "name"})
    # An object such as a cart keeps its body, but nobody can choose an object's body.
    for column, problem in (sheet_faults if cells.get("body") is None else character_faults)(pack, sheet):
        faults.setdefault(column, problem)
    return sheet, [BadField(column, problem) for column, problem in faults.items()]


def _value(pack: Pack, column: str, cell: object, partial_names: bool) -> object:
    if isinstance(cell, dict) and column in ("weapon", "armour"):
        return cell
    if column in LISTS:
        items = [_text(item) for item in cell] if isinstance(cell, list) else items_of(_text(cell))
        return _list(pack, column, items, partial_names)
    typed = _text(cell)
    if column == "name":
        return clean_name(typed)
    if column == "text":
        if len(typed) > MAX_TEXT:
            raise Refusal("limit", f"It can be {MAX_TEXT} characters long, and has {len(typed)}. Shorten it.")
        return None if partial_names and fold(typed) == "none" else typed
    if column in STATS:
        return _number(typed, MAX_STAT, ("%",))
    if column == "speed":
        return _number(typed, MAX_MAP_SIDE, ("square", "squares", "sq"))
    if fold(typed) in NOTHING:
        return None
    if column == "fate":
        return _number(typed, MAX_FATE, ("point", "points"), lowest=0)
    if column == "tactics":
        return fold(typed).replace(" ", "_")
    return _entry(pack, column, typed, partial_names)


def _text(cell: object) -> str:
    if isinstance(cell, bool) or not isinstance(cell, str | int | float):
        raise Refusal("invalid", "Give one word or number here, not a list, an object, null, true or false.")
    if re.search("[\ud800-\udfff]", text := str(cell)):
        raise Refusal("invalid", "It holds half of an emoji. Type it again.")
    return text.strip()


def _number(typed: str, highest: int, units: tuple[str, ...], lowest: int = 1) -> int:
    number = read_number(typed)
    if not number or number.unit not in ("", *units) or number.value not in range(lowest, highest + 1):
        raise Refusal("invalid", f'"{typed[:MAX_NAME]}" will not do. Give a whole number from {lowest} to {highest}.')
    return int(number.value)


def _list(pack: Pack, column: str, items: list[str], partial_names: bool) -> list[str]:
    found: list[str] = []
    known = {fold(name) for name in names_in(pack, column).values()}
    for item in items:
        if fold(item) in NOTHING:
            continue
        count, name = 1, item
        if fold(item) not in known and (copies := _COPIES.fullmatch(item)):
            count, name = int(copies[1] or copies[4]), copies[2] or copies[3]
        if len(found) + count > LISTS[column]:
            raise Refusal("limit", f"It can hold {LISTS[column]} at most. Take some out.")
        found += [_entry(pack, column, name, partial_names)] * count
    return found


def _entry(pack: Pack, column: str, typed: str, partial_names: bool) -> str:
    what = _ONE_OF.get(column, column)
    if key := _by_whole_name(typed, names_in(pack, column), what):
        # A file may be an old export, so its duds are let in, with a note.
        if column == "deck" and partial_names and (why := unfit_for_a_deck(pack.cards[key])):
            raise Refusal("invalid", f"{why}. Take it out.")
        return key
    names = choices_in(pack, column)
    if partial_names:
        return find(typed, [(name, key) for key, name in names.items()], what)
    near = [name for name in names.values() if fold(typed) in fold(name)]
    choices = f"Choose from: {listing([*near, *names.values()])}." if names else "There is none to choose from."
    raise Refusal("unknown", f'There is no {what} called "{typed[:MAX_NAME]}". {choices}')


def _by_whole_name(typed: str, names: dict[str, str], what: str) -> str | None:
    if typed in names:
        return typed
    wanted = fold(typed).replace(" ", "")
    for labelled in ([(name, key) for key, name in names.items()], [(key, key) for key in names]):
        if same := [(label, key) for label, key in labelled if fold(label).replace(" ", "") == wanted]:
            return find(typed, same, what)
    return None
