"""What /gm wound, heal and set do to a character who is not in this channel's fight."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Callable

from bot.db import carried
from bot.db.servers import server
from bot.features.campaign import charges
from bot.features.characters.store import former_names
from bot.features.characters.store.history import Outcome, Reversal
from bot.framework.context import Context
from bot.render.describe import level_text, wound_spot
from bot.render.events.edits import WOUND_KINDS
from rules.flow.between_fights import FRESH
from rules.flow.edits_at_rest import editable, edited
from rules.model.commands import Edit
from rules.model.marks import Carried, Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.dice import SEED_RANGE, Dice
from rules.util.refusal import Refusal

KINDS = {severity: kind for kind, (severity, _) in reversed(WOUND_KINDS.items())}
NOT_CARRIED = (
    "Characters start each fight fresh in this server, so that would not last, and nothing has changed. Do it once "
    "they have joined a fight, or have one of the server's GMs turn on the carry option of /gm server."
)


def _difference(scene: Scene, after: Carried) -> str:
    (who,) = scene.combatants

    def tally(wounds: tuple[Wound, ...]) -> Counter[str]:
        return Counter(f"{wound_spot(scene, who, wound)} ({KINDS[wound.severity]})" for wound in wounds)

    old, new = tally(who.wounds), tally(after.wounds)
    changed = {"Wounded": new - old, "Healed": old - new}
    parts = [f"{verb}: {', '.join(wounds.elements())}" for verb, wounds in changed.items() if wounds]
    for key, was in who.resources.items():
        table = scene.pack.resources[key]
        if (now := after.resources.get(key, table.start)) != was:
            parts.append(f"{table.name} {level_text(table, was)} → {level_text(table, now)}")
    return " · ".join([*parts, "Dead"] if after.dead else parts)


def require_not_held(connection: sqlite3.Connection, guild: int, charge: charges.Charge) -> None:
    if charge.identity in carried.held(connection, guild):
        raise Refusal(
            "not_now",
            f"{charge.state.sheet.name} is in a fight whose wounds last. Do it there, or after it: /encounter list "
            "shows where.",
        )


async def edit_carried(ctx: Context, charge: charges.Charge, make: Callable[[Scene, Combatant], Edit]) -> None:
    sheet, guild, who = charge.state.sheet, ctx.guild, charge.identity
    if not (await server(ctx.bot.database, guild)).settings.carry:
        raise Refusal("not_now", NOT_CARRIED)
    dice = Dice(secrets.randbelow(SEED_RANGE))

    def work(connection: sqlite3.Connection) -> Outcome:
        require_not_held(connection, guild, charge)
        if not charge.state.is_own:  # a ready-made character takes over the wounds that were left under their name
            former_names.take(connection, guild, who, sheet.name)
        record = former_names.record_of(connection, guild, who)
        before = record.carried if record else FRESH
        scene = editable(charge.pack, sheet, before)
        after = edited(scene, before, make(scene, scene.combatants[0]), dice)
        if not (text := _difference(scene, after)):
            raise Refusal("invalid", f"{sheet.name} is like that already. See /character show.")
        carried.put(connection, guild, who, sheet.name, ctx.channel, after)
        return Outcome(text, Reversal(before=before, after=after, fought_at=record.ended_at if record else 0))

    await charges.change(ctx, charge, work)
