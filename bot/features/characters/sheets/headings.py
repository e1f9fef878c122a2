"""Which column a file's heading stands for, however it is put."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bot.features.characters.sheets.fields import column_named
from rules.util.names import fold
from rules.util.terms import MAX_NAME

PLAYER = "player"  # whom a character is for, which is no part of their sheet
# Folded, and without spaces.
_OTHER_WORDS = {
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
_COLUMN_OF = {word: column for column, others in _OTHER_WORDS.items() for word in others.split()}
# Never read, since Dexterity on another game's scale is not AGL. They only show which way a sheet runs.
_OF_OTHER_GAMES = re.compile(
    "dex(terity)?|con(stitution)?|int(elligence)?|wis(dom)?|willpower|hp|hitpoints|level|class|race|notes"
)
_UNIT = re.compile(r"%|\b(?:percent|squares?|sq|d100|[01] ?(?:–|to| ) ?100)\b")


def _squeezed(text: str) -> str:
    return re.sub(r"[\s.:*]", "", _UNIT.sub("", text))


@lru_cache(maxsize=256)
def _meaning(typed: str) -> str | None:
    parts = [word for part in re.split(r"[()\[\]/]", fold(typed)) if (word := _squeezed(part))]
    meant = {column_named(part) or _COLUMN_OF.get(part) for part in parts}
    return meant.pop() if len(meant) == 1 else None


def column_headed(typed: str) -> str | None:
    """As in "Strength", "STR %:" or "Strength (STR)", but not "STR (bonus)"."""
    return _meaning(typed) if len(typed) <= MAX_NAME else None


def columns_headed(headings: Sequence[str]) -> list[str | None]:
    """Where a column stands under its own name, another word for it heads something else."""
    own = [PLAYER if fold(each) == PLAYER else column_named(each) for each in headings]
    taken, meant = set(own), map(column_headed, headings)
    return [column or (None if other in taken else other) for column, other in zip(own, meant, strict=True)]


def is_heading(typed: str) -> bool:
    return bool(column_headed(typed) or _OF_OTHER_GAMES.fullmatch(_squeezed(fold(typed[:MAX_NAME]))))
