"""What the formats share: limits, advice, a character's raw cells, and the meaning of headings."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bot.features.characters.sheets.fields import column_named
from rules.util.names import fold
from rules.util.refusal import Refusal
from rules.util.syntax import point_at
from rules.util.terms import MAX_NAME

MAX_ROWS = 200
SAVE_AS = (
    'In Excel choose File > Save As > "CSV UTF-8"; in Google Sheets, File > Download > CSV; '
    "in a text editor, save with the encoding UTF-8."
)
FORMATS = f"I read sheets as .xlsx, .ods or CSV, with one character a row or a column, or as JSON. {SAVE_AS}"
PLAYER = "player"  # whom a character is for, which is no part of their sheet
# Other headings for each column, folded and without spaces.
_SYNONYMS = {
    "name": "character charactername charname fullname",
    "mws": "melee meleeskill meleeweaponskill",
    "rws": "ranged rangedskill rangedweaponskill",
    "str": "strength",
    "agl": "agility agi agil",
    "tgh": "toughness tough tou",
    "mnd": "mind",
    "cha": "charisma chr",
    "per": "perception perc",
    "text": "desc",
    "speed": "spd move movement",
    "dominant": "dominantside handedness weaponhand",
    "weapon": "weapons mainweapon",
    "spare_weapons": "spares",
    "deck": "cards techniques",
    "caster": "castertype",
    "spells": "spell spellsknown",
    "body": "bodyplan",
    PLAYER: "player playername playedby",
}
_COLUMN_OF = {word: column for column, others in _SYNONYMS.items() for word in others.split()}
# Other games' headings show which way a sheet runs. Their values are on other scales, so they are never read.
_OF_OTHER_GAMES = re.compile(
    "dex(terity)?|con(stitution)?|int(elligence)?|wis(dom)?|willpower|hp|hitpoints|level|class|race|notes"
)
_UNIT = re.compile(r"%|\b(?:percent|squares?|sq|d100|[01] ?(?:–|to| ) ?100)\b")


@dataclass(frozen=True)
class Entry:
    """One character as a file has it, before any cell is checked."""

    place: str  # such as "Row 3"
    cells: dict[str, object]  # by column, without the blank ones
    faults: tuple[str, ...] = ()  # in the file's structure
    field_word: str = "column"  # "row" in a sheet that runs downwards
    blank: frozenset[str] = frozenset()  # the columns that it has, with nothing in them


def check_count(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal("limit", f"A file can hold {MAX_ROWS} characters, and this one has more. Split it up.")


def parse_json(text: str, place: str) -> object:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise Refusal("invalid", f"{place} gives {quoted(key)} twice in one object. Keep one.")
            found[key] = value
        return found

    try:
        return json.loads(text, object_pairs_hook=once_each)
    except json.JSONDecodeError as error:
        raise Refusal(
            "invalid",
            f"{place} is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "JSON has straight double quotes, no comments, and commas only between items. "
            + point_at(text, error.lineno, error.colno),
        ) from None
    except (RecursionError, ValueError):
        raise Refusal("limit", f"{place} is nested too deeply or has too long a number to be a sheet.") from None


def quoted(text: str) -> str:
    return '"' + "".join(c if c.isprintable() else " " for c in text.strip()[:MAX_NAME]) + '"'


def _squeezed(text: str) -> str:
    return re.sub(r"[\s.:*]", "", _UNIT.sub("", text))


@lru_cache(maxsize=256)
def _meaning(typed: str) -> str | None:
    parts = [word for part in re.split(r"[()\[\]/]", fold(typed)) if (word := _squeezed(part))]
    meant = {column_named(part) or _COLUMN_OF.get(part) for part in parts}
    return meant.pop() if len(meant) == 1 else None


def column_headed(typed: str) -> str | None:
    """Return the column that a heading stands for, as "Strength", "STR %:" and "Strength (STR)" do for STR."""
    return _meaning(typed) if len(typed) <= MAX_NAME else None


def columns_headed(headings: Sequence[str]) -> list[str | None]:
    """Return each heading's column. A synonym is ignored if another heading is the column's own name."""
    own = [PLAYER if fold(each) == PLAYER else column_named(each) for each in headings]
    taken, meant = set(own), map(column_headed, headings)
    return [column or (None if other in taken else other) for column, other in zip(own, meant, strict=True)]


def is_heading(typed: str) -> bool:
    return bool(column_headed(typed) or _OF_OTHER_GAMES.fullmatch(_squeezed(fold(typed[:MAX_NAME]))))
