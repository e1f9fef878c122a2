"""The Undo button of a gift, wound, healing or level that a GM made between fights."""

import sqlite3

from bot.db import carried
from bot.db.house_rules import active_pack
from bot.features.campaign import charges, giving
from bot.features.campaign.wounding import require_not_held
from bot.features.characters.store import former_names, history, states
from bot.features.characters.store.history import Outcome
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages import ids
from bot.framework.router import component
from rules.session.consent import require_charge
from rules.util.refusal import Refusal

GONE = "That has been undone already, or is no longer among the character's last changes. See /character show."


@component(ids.UndoChange)
async def undo_change(ctx: Context, pressed: ids.UndoChange) -> None:
    database, guild = ctx.bot.database, ctx.guild
    found = await database.read(lambda connection: history.undoable(connection, guild, pressed.change))
    if found is None:
        raise Refusal("stale", GONE)
    (owner, key), text, reversal = found
    require_charge(await caller_with_consent(ctx.interaction), owner, "that character")
    pack = await active_pack(database, guild)
    held = await states.of(database, guild, owner, pack, thorough=True)
    if (state := next((each for each in held if each.key == key), None)) is None:
        raise Refusal("stale", GONE)
    charge, name = charges.Charge(owner, state, pack), state.sheet.name

    def work(connection: sqlite3.Connection) -> Outcome:
        if history.undoable(connection, guild, pressed.change) != found:
            raise Refusal("stale", GONE)
        for thing, count in reversal.things.items():
            giving.give(connection, guild, charge, thing, count)
        if reversal.before:
            require_not_held(connection, guild, charge)
            record = former_names.record_of(connection, guild, charge.identity)
            if record is None or (record.carried, record.ended_at) != (reversal.after, reversal.fought_at):
                raise Refusal(
                    "stale",
                    f"{name} has fought, rested or been changed since. Undo the later changes first, or use /gm heal, "
                    "wound or set.",
                )
            carried.put(connection, guild, charge.identity, name, ctx.channel, reversal.before)
            former_names.correct(connection, guild, charge.identity, record, reversal.before)
        history.forget_change(connection, pressed.change)
        return Outcome(f"Undone. This no longer holds: {text}", is_recorded=False)

    await charges.change(ctx, charge, work)
