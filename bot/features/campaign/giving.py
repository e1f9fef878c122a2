"""What /gm give does to a character who is not in this channel's fight."""

import sqlite3

from bot.db import belongings
from bot.features.campaign.charges import Charge
from bot.features.characters.store.history import Outcome, Reversal
from bot.render.descriptions.belongings import thing_text
from rules.content.belongings import spelt_as_in, split
from rules.util.refusal import Refusal


def give(connection: sqlite3.Connection, guild: int, charge: Charge, thing: str, count: int) -> Outcome:
    pack, sheet = charge.pack, charge.state.sheet
    thing = spelt_as_in(sheet.belongings, thing)
    if (has := sheet.belongings.get(thing, 0)) < -count:
        raise Refusal("invalid", f"{sheet.name} has {has:,} of those among their belongings. See /character show.")
    if belongings.in_fights(connection, guild, charge.identity).get(thing, 0) > has + count and count < 0:
        raise Refusal("not_now", f"{sheet.name} has that with them in a fight. Take it there, or afterwards.")
    belongings.change(connection, guild, pack, charge.identity, sheet.name, {thing: count})
    text = f"{'Given' if count > 0 else 'Taken away'}: {thing_text(pack, thing, abs(count))} ({split(thing)[0]})"
    return Outcome(text, Reversal(things={thing: -count}))
