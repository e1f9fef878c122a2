"""A sheet as text, and the public notice that it waits for approval, which shows no stats and pings nobody."""

from collections.abc import Collection

from bot.features.characters import notices
from bot.features.characters.sheets.fields import idle_shield, shown_in
from bot.features.characters.store import approvals
from bot.framework.context import Context
from bot.framework.messages.post import MAX_DESCRIPTION, Embed
from bot.framework.messages.text import plain
from bot.render.describe import weapon_text
from bot.render.layout import cut, paged
from rules.content.pack import Pack
from rules.content.references import sheet_faults
from rules.content.sheet import Sheet, Weapon
from rules.util.terms import STATS, words

MOST_IN_A_NOTICE = 5  # a row each


def sheet_embed(pack: Pack, sheet: Sheet) -> Embed:
    return paged("", cut(sheet_lines(pack, sheet), MAX_DESCRIPTION, "The rest does not fit. See /character export."))[0]


def sheet_lines(pack: Pack, sheet: Sheet) -> list[str]:
    """Describe a sheet, even one that names gear from house rules that have since been removed."""
    weapon = pack.weapons.get(sheet.weapon) if isinstance(sheet.weapon, str) else pack.weapon(sheet.weapon)
    listed = ("spare_weapons", "shield", "armour", "deck", "caster", "spells", "kit", "belongings", "lacks")
    lines = [
        f"**{plain(sheet.name)}**",
        plain(sheet.text),
        " · ".join(f"{stat.upper()} {sheet.stat(stat)}" for stat in STATS),
        f"Speed {sheet.speed}, {'left-handed, ' if sheet.dominant == 'left' else ''}{words(sheet.body)}",
        f"Weapon: {weapon_text(weapon) if isinstance(weapon, Weapon) else plain(shown_in(pack, sheet, 'weapon'))}",
        *(
            f"{words(column).capitalize()}: {plain(text)}"
            for column in listed
            if (text := shown_in(pack, sheet, column))
        ),
        f"Fate: {sheet.fate}, as an NPC" if sheet.fate else "",
        plain(idle_shield(pack, sheet)),
    ]
    for column, problem in sheet_faults(pack, sheet)[:1]:
        lines.append(f"Mend this with /character edit before playing. {plain(f'{column}: {problem}')}")
    return [line for line in lines if line]


async def announce_waiting(ctx: Context, owners: Collection[int] = (), *, again: bool = True) -> None:
    """Bring the notices up to date after a change to these members' characters."""
    if news := await approvals.to_announce(ctx.bot.database, ctx.guild, owners, again=again):
        shown = [(each, each.digest) for each in news[:MOST_IN_A_NOTICE]]
        await notices.publish(ctx, notices.approvals_post(shown, len(news) - MOST_IN_A_NOTICE))
    await notices.tidy(ctx)
