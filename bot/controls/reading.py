"""Buttons that only look."""

import asyncio

from bot.controls.stale import combatant_at, same_encounter
from bot.present.views import everything_view, map_view, own_character, status_view, why_view
from bot.visit import Handler, Visit
from rules.basics.refusal import Refusal


async def status(visit: Visit, encounter: str, _first: str, _last: str) -> None:
    """Their own character if they have just one, or else everyone."""
    sitting = same_encounter(await visit.sitting(), encounter)
    await visit.show(status_view(sitting, visit.caller, own_character(sitting, visit.caller)))


async def look(visit: Visit, encounter: str, who: str, page: str) -> None:
    sitting = same_encounter(await visit.sitting(), encounter)
    await visit.show(
        status_view(sitting, visit.caller, combatant_at(sitting, who) if who.isdigit() else None, int(page))
    )


async def examine(visit: Visit, encounter: str, _menu: str, who: str) -> None:
    await look(visit, encounter, who, "0")


async def show_map(visit: Visit, encounter: str, who: str, page: str) -> None:
    sitting = same_encounter(await visit.sitting(), encounter)
    mover = combatant_at(sitting, who) if who else None
    await visit.show(await asyncio.to_thread(map_view, sitting, visit.caller, mover, int(page)))


async def see(visit: Visit, encounter: str, page: str) -> None:
    await visit.show(everything_view(same_encounter(await visit.gm_sitting(), encounter), int(page)))


async def why(visit: Visit, encounter: str, step: str, page: str = "0") -> None:
    """Works for finished encounters too."""
    sitting = await visit.bot.encounters.by_id(int(encounter))
    found = await visit.bot.encounters.log(int(encounter), int(step), int(step))
    if sitting is None or sitting.channel != visit.channel or not found:
        raise Refusal("stale", "That encounter's record has been deleted.")
    if found[0].undone:
        raise Refusal("stale", "The GM has undone that step, so its rolls no longer count.")
    await visit.show(why_view(sitting, visit.caller, int(step), found[0].entry.events, int(page)))


HANDLERS: dict[str, Handler] = {
    "status": status,
    "look": look,
    "examine": examine,
    "see": see,
    "why": why,
    "map": show_map,
}
