"""The pages and the menu of the GM's list of cues."""

from bot.controls.stale import same_encounter
from bot.present import controls as c
from bot.present.cues import cues_view
from bot.visit import Visit
from bot.visit.router import component
from rules.model.commands import DropCue
from rules.table.sitting import Sitting


@component(c.Cues)
async def turn_page(visit: Visit, pressed: c.Cues) -> None:
    await visit.show(cues_view(same_encounter(await visit.gm_sitting(), pressed.encounter), pressed.page))


@component(c.DropCue)
async def drop(visit: Visit, pressed: c.DropCue) -> None:
    def build(sitting: Sitting) -> DropCue:
        same_encounter(sitting, pressed.encounter)
        return DropCue(number=pressed.choice)

    await visit.submit(build, reply=lambda step: cues_view(step.after).model_copy(update={"content": "Dropped."}))
