"""Making a character, and a GM's change to the sheet of one in their charge."""

import sqlite3
from collections.abc import Mapping

from bot.db.house_rules import active_pack
from bot.features.campaign import charges
from bot.features.characters.sheets.fields import COLUMNS, amend, heading, shown_in, value_in
from bot.features.characters.store import approvals, roster
from bot.features.characters.store.history import Outcome
from bot.framework.context import Context
from bot.framework.parsing import entry_named
from rules.content.sheet import Sheet
from rules.util.names import fold
from rules.util.refusal import Refusal
from rules.util.terms import STATS, words

Changes = Mapping[str, str | int | None]  # by column
KEEPS_THE_OLD = "A fight they are already in keeps the old sheet."


def add_new(own: roster.Roster, sheet: Sheet) -> Sheet:
    if taken := own.get(fold(sheet.name)):
        raise Refusal("invalid", f"You already have {taken.name}. Choose another name, or use /character edit.")
    own[fold(sheet.name)] = sheet
    return sheet


async def create_character(ctx: Context, archetype: str, changes: Changes) -> Sheet:
    mine = ctx.bot.database, ctx.guild, ctx.user
    pack = await active_pack(ctx.bot.database, ctx.guild)
    sheet = amend(pack, pack.characters[entry_named(archetype, pack.characters, "archetype")], changes)
    return await roster.revise(*mine, lambda own: add_new(own, sheet), vetted=ctx.caller.manager)


async def edit_in_charge(ctx: Context, charge: charges.Charge, changes: Changes) -> None:
    """Change another member's sheet. A ready-made character becomes their own, so that the change lasts."""
    pack, old = charge.pack, charge.state.sheet
    new = amend(pack, old, changes)

    def shown(sheet: Sheet, column: str) -> str:
        return str(sheet.stat(column)) if column in STATS else shown_in(pack, sheet, column) or "none"

    said = [
        f"{column.upper() if column in STATS else words(heading(column)).capitalize()} "
        f"{shown(old, column)} → {shown(new, column)}"
        for column in COLUMNS
        if column != "text" and value_in(old, column) != value_in(new, column)
    ]
    if old.text != new.text:  # the old one is the player's own words, which the channel has not seen
        said.append("A new description")
    if not said:
        raise Refusal("invalid", f"{old.name} is like that already. See /character show.")

    def put(own: roster.Roster) -> None:
        del own[roster.key_of(own, old.name)]
        if fold(new.name) in own:
            raise Refusal("invalid", f"That member already has a character called {new.name}. Choose another name.")
        own[fold(new.name)] = new

    def work(connection: sqlite3.Connection) -> Outcome:
        theirs = connection, ctx.guild, charge.owner
        # This must not approve, unseen, what the player has changed in other columns.
        vetted = ctx.caller.manager and not approvals.is_held(*theirs, charge.state.key)
        if not charge.state.is_own:
            roster.save_in(*theirs, [old], vetted=True)
        roster.revise_in(*theirs, put, vetted=vetted)
        return Outcome(" · ".join(said))

    await charges.change(ctx, charge, work, KEEPS_THE_OLD)
