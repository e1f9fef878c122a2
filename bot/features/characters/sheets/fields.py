"""A sheet's columns, and parsing what someone typed in each."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from bot.framework.messages.text import clip
from bot.framework.parsing import new_name
from bot.render.descriptions.belongings import things_text
from rules.combat.equipment.belongings import with_gear_swapped
from rules.content.pack import Pack
from rules.content.references import character_faults, sheet_faults, techniques, unfit_for_a_deck
from rules.content.sheet import MAX_DECK, MAX_KIT, MAX_LACKS, MAX_SPARE_WEAPONS, MAX_SPELLS, MAX_STAT, Sheet, Weapon
from rules.util.names import clean_name, find, fold, listing
from rules.util.numbers import read_number
from rules.util.refusal import Refusal
from rules.util.terms import MAX_FATE, MAX_MAP_SIDE, MAX_NAME, MAX_TEXT, STATS, words

COLUMNS = ("name", *STATS, *(field for field in Sheet.model_fields if field not in ("name", "stats")))
LISTS = {"deck": MAX_DECK, "spells": MAX_SPELLS, "spare_weapons": MAX_SPARE_WEAPONS, "kit": MAX_KIT, "lacks": MAX_LACKS}
WRITTEN_OUT = ("weapon", "armour", "belongings")  # columns that can hold a JSON object
NOTHING = ("none", "")  # as folded, which makes a lone hyphen blank

_ALIASES = {"armor": "armour", "description": "text", "dominanthand": "dominant", "spareweapon": "spare_weapons"}
_HEADINGS = {column.replace("_", ""): column for column in COLUMNS} | _ALIASES
_CHOICES = {"dominant": ("right", "left"), "nerve": ("surrenders", "flees", "fearless")}
_ONE_OF = {
    "deck": "card",
    "spells": "spell",
    "spare_weapons": "weapon",
    "kit": "item",
    "dominant": "hand",
    "lacks": "resource or condition",
}
_NOTE = re.compile(" ‹[^‹›]*›")
_SHORTEST_NOTE = 10
_MOST_ITEMS = 100  # that are looked at in one list
_COUNT_WORDS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNT_FIRST = re.compile(rf"(?P<count>[x×]?\d{{1,9}}(?: ?[x×*])?|{'|'.join(_COUNT_WORDS)}) (?P<name>.+)", re.I)
_COUNT_JOINED = re.compile(r"(?P<count>\d{1,9})[x×*](?P<name>.+)", re.I)
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?: ?[x×*:] ?| ?\([x×]?| )(?P<count>\d{1,9})[x×]?\)?", re.I)
_AND = re.compile(r"(?:^| )(?:and|&|\+) ", re.I)
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "fe"), ("ves", "f"), ("ves", "ff"))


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
        "lacks": {**pack.conditions, **pack.resources},
    }
    table = tables[column] if column in tables else dict.fromkeys(_CHOICES[column])
    return {key: getattr(entry, "name", words(key)) for key, entry in table.items()}


def choices_in(pack: Pack, column: str) -> dict[str, str]:
    """Return the entries of `names_in` that a member may choose."""
    if column == "body":
        return {key: body.name for key, body in pack.bodies.items() if body.breaks_at is None}
    return {key: card.name for key, card in techniques(pack).items()} if column == "deck" else names_in(pack, column)


def value_in(sheet: Sheet, column: str) -> object:
    return sheet.stat(column) if column in STATS else getattr(sheet, column)


def shown_in(pack: Pack, sheet: Sheet, column: str) -> str:
    """Return a column's value in words, even if it names gear from house rules that have since been removed."""
    value: Any = value_in(sheet, column)
    if isinstance(value, int) or column in ("name", "text", "tactics"):
        return "" if value is None else str(value)
    if column == "belongings":
        return things_text(pack, value)
    if isinstance(value, Weapon):
        return value.name
    if isinstance(value, dict):
        return ", ".join(f"{words(place)} {piece.value}" for place, piece in value.items())
    names, counts = names_in(pack, column), Counter([value] if isinstance(value, str) else value or [])
    return ", ".join(names.get(key, words(key)) + (f" ×{n}" if n > 1 else "") for key, n in counts.items())


def idle_shield(pack: Pack, sheet: Sheet) -> str:
    """Return a note if the sheet's weapon leaves no arm for its shield, or else nothing."""
    weapon = pack.weapons.get(sheet.weapon) if isinstance(sheet.weapon, str) else sheet.weapon
    arms = pack.arms.get((sheet.body, sheet.dominant), ())
    if sheet.shield and weapon and weapon.hands == len(arms) == 2:
        return f"{sheet.name}'s shield gives no guard with the {weapon.name}, which takes both hands."
    return ""


def items_of(typed: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;|\r\n]", _NOTE.sub("", typed)) if item.strip()]


def with_note(items: str, note: str, room: int) -> str:
    """Label a suggestion. People type on after the label, so its note is in brackets for `items_of` to drop."""
    note, room = " ".join(re.sub("[‹›·]", " ", note).split()), room - len(f"{items} ‹›")
    return f"{items} ‹{clip(note, room)}›" if note and room >= _SHORTEST_NOTE else items


def amend(pack: Pack, sheet: Sheet, changes: Mapping[str, str | int | None]) -> Sheet:
    """Return the sheet with these columns changed. None leaves a column alone, and "none" clears it."""
    new, faults = parse_cells(pack, sheet.model_dump(), changes, partial_names=True)
    if faults:
        raise faults[0]
    return with_gear_swapped(pack, sheet, new)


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
            value, problem = (
                _list(pack, column, cell, partial_names)
                if column in LISTS
                else (_value(pack, column, cell, partial_names), "")
            )
        except Refusal as refusal:
            faults[column] = refusal.reason
            continue
        if problem:
            faults[column] = problem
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
    if isinstance(cell, dict) and column in WRITTEN_OUT:
        return cell
    if column == "belongings":
        raise Refusal("invalid", 'Write them as an export does, such as {"keepsake:gold watch": 1}, or use /gm give.')
    typed = _text(cell)
    if column == "name":
        return new_name(typed) if partial_names else clean_name(typed)  # a file may be an old export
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


def _list(pack: Pack, column: str, cell: object, partial_names: bool) -> tuple[list[str], str]:
    """Return the ids of the items that can be read, and what is wrong with the others, if there are any."""
    names, what, most = names_in(pack, column), _ONE_OF[column], LISTS[column]
    known = {fold(name) for name in names.values()}
    written = [_text(item) for item in cell] if isinstance(cell, list) else items_of(_text(cell))
    if len(written) > _MOST_ITEMS:
        raise Refusal("limit", f"It can hold {most} at most. Take some out.")
    found: list[str] = []
    unknown, surplus = [], []
    for item in (" ".join(each[:MAX_TEXT].split()) for each in written):
        for part in [item] if fold(_copies(item, known)[1]) in known else _AND.split(item)[:most]:
            if fold(part) in NOTHING:
                continue
            count, name = _copies(part, known)
            if not partial_names and not _by_whole_name(name, names, what):
                unknown.append(name[:MAX_NAME])
                continue
            found += [_entry(pack, column, name, partial_names)] * min(count, most + 1)
            if len(found) > most:
                surplus.append(names[found[-1]])
                del found[most:]
    problems = [f"It can hold {most} at most, which leaves out some {listing(surplus)}."] if surplus else []
    if unknown:
        problems.append(_no_such(pack, column, unknown))
    return found, " ".join(problems)


def _copies(item: str, known: set[str]) -> tuple[int, str]:
    """Split an item such as "2 Bandages" or "Bandage x2" into its count and name. `known` names are left whole."""
    match = _COUNT_FIRST.fullmatch(item) or _COUNT_JOINED.fullmatch(item) or _COUNT_LAST.fullmatch(item)
    if not match or fold(_singular(item, known)) in known:
        return 1, _singular(item, known)
    count = match["count"].lower()
    return _COUNT_WORDS.get(count) or int(count.strip("x×* ")), _singular(match["name"], known)


def _singular(typed: str, known: set[str]) -> str:
    """Return the known name of which this is a plural, as "Throwing Knives" or "Flasks of Oil" is, or else the text."""
    parts = fold(typed).split()
    forms = (
        " ".join([*parts[:place], word.removesuffix(plural) + ending, *parts[place + 1 :]])
        for place, word in enumerate(parts)
        for plural, ending in _PLURALS
        if word.endswith(plural)
    )
    return typed if fold(typed) in known else next((form for form in forms if form in known), typed)


def _entry(pack: Pack, column: str, typed: str, partial_names: bool) -> str:
    what = _ONE_OF.get(column, column)
    if key := _by_whole_name(typed, names_in(pack, column), what):
        # A file may be an old export, so its duds are let in, with a note.
        if column == "deck" and partial_names and (why := unfit_for_a_deck(pack.cards[key])):
            raise Refusal("invalid", f"{why}. Take it out.")
        return key
    if partial_names:
        return find(typed, [(name, key) for key, name in choices_in(pack, column).items()], what)
    raise Refusal("unknown", _no_such(pack, column, [typed]))


def _no_such(pack: Pack, column: str, typed: list[str]) -> str:
    names = choices_in(pack, column).values()
    near = [name for name in names if any(fold(each) in fold(name) for each in typed)]
    choices = f"Choose from: {listing([*near, *names])}." if names else "There is none to choose from."
    called = " or ".join(f'"{each[:MAX_NAME]}"' for each in dict.fromkeys(typed))
    return f"There is no {_ONE_OF.get(column, column)} called {called}. {choices}"


def _by_whole_name(typed: str, names: dict[str, str], what: str) -> str | None:
    if typed in names:
        return typed
    wanted = fold(typed).replace(" ", "")
    for labelled in ([(name, key) for key, name in names.items()], [(key, key) for key in names]):
        if same := [(label, key) for label, key in labelled if fold(label).replace(" ", "") == wanted]:
            return find(typed, same, what)
    return None
