"""The pages and the menu of the GM's list of cues."""

from bot.controls.stale import same_encounter
from bot.present.cues import cues_view
from bot.visit import Visit
from rules.model.commands import DropCue
from rules.table.sitting import Sitting


async def turn_page(visit: Visit, encounter: int, page: int) -> None:
    await visit.show(cues_view(same_encounter(await visit.gm_sitting(), encounter), page))


async def drop(visit: Visit, encounter: int, number: int) -> None:
    def build(sitting: Sitting) -> DropCue:
        same_encounter(sitting, encounter)
        return DropCue(number=number)

    await visit.submit(build, reply=lambda step: cues_view(step.after).model_copy(update={"content": "Dropped."}))
