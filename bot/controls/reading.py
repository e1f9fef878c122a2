"""Buttons that only look."""

from bot.basics import lanes
from bot.controls.stale import combatant_at, same_encounter
from bot.present.views import everything_view, map_view, own_character, status_view, why_view
from bot.visit import Visit
from rules.basics.refusal import Refusal


async def status(visit: Visit, encounter: int, _first: int, _last: int) -> None:
    """Their own character if they have just one, or else everyone."""
    sitting = same_encounter(await visit.sitting(), encounter)
    await visit.show(status_view(sitting, visit.caller, own_character(sitting, visit.caller)))


async def look(visit: Visit, encounter: int, who: int | None, page: int) -> None:
    sitting = same_encounter(await visit.sitting(), encounter)
    await visit.show(status_view(sitting, visit.caller, None if who is None else combatant_at(sitting, who), page))


async def examine(visit: Visit, encounter: int, _menu: int, who: str) -> None:
    await look(visit, encounter, int(who) if who.isdigit() else None, 0)


async def show_map(visit: Visit, encounter: int, who: int | None, page: int) -> None:
    sitting = same_encounter(await visit.sitting(), encounter)
    mover = None if who is None else combatant_at(sitting, who)
    await visit.show(await lanes.apart(visit.guild, map_view, sitting, visit.caller, mover, page))


async def see(visit: Visit, encounter: int, page: int) -> None:
    await visit.show(everything_view(same_encounter(await visit.gm_sitting(), encounter), page))


async def why(visit: Visit, encounter: int, step: int, page: int = 0) -> None:
    """Works for finished encounters too."""
    sitting = await visit.bot.encounters.by_id(encounter)
    found = await visit.bot.encounters.log(encounter, step, step)
    if sitting is None or sitting.channel != visit.channel or not found:
        raise Refusal("stale", "That encounter's record has been deleted.")
    if found[0].undone:
        raise Refusal("stale", "The GM has undone that step, so its rolls no longer count.")
    await visit.show(await lanes.soon(visit.guild, why_view, sitting, visit.caller, step, found[0].entry.events, page))
