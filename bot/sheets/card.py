"""A sheet in words, outside any fight."""

from collections import Counter

from bot.basics.text import plain
from bot.post import MAX_DESCRIPTION, Embed
from bot.present.describe import weapon_text
from bot.present.layout import cut, paged
from bot.sheets.fields import names_in
from rules.basics.terms import STATS, words
from rules.content.pack import Pack
from rules.content.references import sheet_faults
from rules.content.sheet import Sheet, Weapon


def sheet_embed(pack: Pack, sheet: Sheet) -> Embed:
    return paged("", cut(sheet_lines(pack, sheet), MAX_DESCRIPTION, "The rest does not fit. See /character export."))[0]


def sheet_lines(pack: Pack, sheet: Sheet) -> list[str]:
    """A sheet may name gear from house rules that have since been removed, and must still be shown."""

    def named(column: str) -> str:
        value = getattr(sheet, column)
        if isinstance(value, dict):
            return ", ".join(f"{words(place)} {piece.value}" for place, piece in value.items())
        names, counts = names_in(pack, column), Counter([value] if isinstance(value, str) else value or [])
        return ", ".join(plain(names.get(key, words(key))) + f" ×{n}" * (n > 1) for key, n in counts.items())

    weapon = pack.weapons.get(sheet.weapon) if isinstance(sheet.weapon, str) else pack.weapon(sheet.weapon)
    listed = ("spare_weapons", "shield", "armour", "deck", "caster", "spells", "kit")
    lines = [
        f"**{plain(sheet.name)}**",
        plain(sheet.text),
        " · ".join(f"{stat.upper()} {sheet.stat(stat)}" for stat in STATS),
        f"Speed {sheet.speed}, {'left-handed, ' * (sheet.dominant == 'left')}{words(sheet.body)}",
        f"Weapon: {weapon_text(weapon) if isinstance(weapon, Weapon) else named('weapon')}",
        *(f"{words(column).capitalize()}: {text}" for column in listed if (text := named(column))),
        f"Fate: {sheet.fate}, as an NPC" * bool(sheet.fate),
    ]
    for column, problem in sheet_faults(pack, sheet)[:1]:
        lines.append(f"Mend this with /character edit before playing. {plain(f'{column}: {problem}')}")
    return [line for line in lines if line]
