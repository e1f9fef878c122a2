"""A sheet as text, and the public notice that it waits for approval, which shows no stats and pings nobody."""

from collections import Counter
from collections.abc import Collection

from bot.features.characters.sheets.fields import names_in
from bot.features.characters.store import approvals
from bot.features.characters.store.approvals import PendingSheet
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_DESCRIPTION, Button, Embed, Post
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

    def named(column: str) -> str:
        value = getattr(sheet, column)
        if isinstance(value, dict):
            return ", ".join(f"{words(place)} {piece.value}" for place, piece in value.items())
        names, counts = names_in(pack, column), Counter([value] if isinstance(value, str) else value or [])
        return ", ".join(plain(names.get(key, words(key))) + (f" ×{n}" if n > 1 else "") for key, n in counts.items())

    weapon = pack.weapons.get(sheet.weapon) if isinstance(sheet.weapon, str) else pack.weapon(sheet.weapon)
    listed = ("spare_weapons", "shield", "armour", "deck", "caster", "spells", "kit")
    lines = [
        f"**{plain(sheet.name)}**",
        plain(sheet.text),
        " · ".join(f"{stat.upper()} {sheet.stat(stat)}" for stat in STATS),
        f"Speed {sheet.speed}, {'left-handed, ' if sheet.dominant == 'left' else ''}{words(sheet.body)}",
        f"Weapon: {weapon_text(weapon) if isinstance(weapon, Weapon) else named('weapon')}",
        *(f"{words(column).capitalize()}: {text}" for column in listed if (text := named(column))),
        f"Fate: {sheet.fate}, as an NPC" if sheet.fate else "",
    ]
    for column, problem in sheet_faults(pack, sheet)[:1]:
        lines.append(f"Mend this with /character edit before playing. {plain(f'{column}: {problem}')}")
    return [line for line in lines if line]


def approve_button(waiting: PendingSheet, label: str = "Approve") -> Button:
    return Button(label=label, id=id_of(ids.Approve(waiting.id, waiting.digest)), style="success")


async def announce_waiting(ctx: Context, owners: Collection[int], *, again: bool = True) -> None:
    news = await approvals.to_announce(ctx.bot.database, ctx.guild, owners, again=again)
    if not news:
        return
    shown, more = news[:MOST_IN_A_NOTICE], len(news) - MOST_IN_A_NOTICE
    names = ", ".join(f"**{plain(each.sheet.name)}** (<@{each.owner}>)" for each in shown)
    post = Post(content=f"Waiting for approval by one of the server's GMs: {names}")
    post.content += f", and {more} more in `/character list`." if more > 0 else "."
    for each in shown:
        whom = f" {each.sheet.name}" if len(shown) > 1 else ""
        post.rows.append(
            [approve_button(each, f"Approve{whom}"), Button(label=f"Read{whom}", id=id_of(ids.ReadSheet(each.id)))]
        )
    await ctx.show(post, public=True)
