"""Buttons that only look."""

from bot import workers
from bot.controls.catch_up import catch_up
from bot.controls.stale import combatant_at, same_encounter
from bot.present import controls as c
from bot.present.views import everything_view, map_view, own_character, status_view, why_view
from bot.visit import Visit
from bot.visit.router import component
from rules.basics.refusal import Refusal


@component(c.Status)
async def status(visit: Visit, pressed: c.Status) -> None:
    """Their own character if they have just one, or else everyone."""
    await catch_up(visit, pressed.encounter)
    sitting = same_encounter(await visit.sitting(), pressed.encounter)
    await visit.show(status_view(sitting, visit.caller, own_character(sitting, visit.caller)))


@component(c.Look)
async def look(visit: Visit, pressed: c.Look) -> None:
    sitting = same_encounter(await visit.sitting(), pressed.encounter)
    who = None if pressed.who is None else combatant_at(sitting, pressed.who)
    await visit.show(status_view(sitting, visit.caller, who, pressed.page))


@component(c.Examine)
async def examine(visit: Visit, pressed: c.Examine) -> None:
    await look(visit, c.Look(pressed.encounter, int(pressed.choice) if pressed.choice.isdigit() else None, 0))


@component(c.Map)
async def show_map(visit: Visit, pressed: c.Map) -> None:
    await catch_up(visit, pressed.encounter)
    sitting = same_encounter(await visit.sitting(), pressed.encounter)
    mover = None if pressed.who is None else combatant_at(sitting, pressed.who)
    await visit.show(await workers.run(visit.guild, map_view, sitting, visit.caller, mover, pressed.page))


@component(c.SeeAll)
async def see(visit: Visit, pressed: c.SeeAll) -> None:
    await visit.show(everything_view(same_encounter(await visit.gm_sitting(), pressed.encounter), pressed.page))


@component(c.Why)
async def why(visit: Visit, pressed: c.Why) -> None:
    """Works for finished encounters too."""
    encounter, step = pressed.encounter, pressed.step
    sitting = await visit.bot.encounters.by_id(encounter)
    found = await visit.bot.encounters.log(encounter, step, step)
    if sitting is None or sitting.channel != visit.channel or not found:
        raise Refusal("stale", "That encounter's record has been deleted.")
    if found[0].undone:
        raise Refusal("stale", "The GM has undone that step, so its rolls no longer count.")
    await visit.show(
        await workers.run_if_heavy(
            visit.guild, why_view, sitting, visit.caller, step, found[0].entry.events, pressed.page
        )
    )
