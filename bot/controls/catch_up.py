"""A player's first press in a turn also tells them what they have missed."""

from bot.basics import lanes
from bot.present.missed import missed_text
from bot.visit import Visit

STEPS_READ = 12


async def catch_up(visit: Visit, encounter: int) -> None:
    sitting = await visit.sitting()
    state = sitting.encounter
    own = [turn for turn in state.turns if state.combatants[turn.who].owner == visit.user and not turn.spent]
    if sitting.id != encounter or not own or (key := (sitting.id, own[0].id)) in visit.bot.caught_up:
        return
    visit.bot.caught_up[key] = True
    log = await visit.bot.encounters.log(sitting.id, sitting.step - STEPS_READ + 1)
    visit.preface = await lanes.soon(
        visit.guild, missed_text, sitting.scene, state.combatants[own[0].who], visit.user, log
    )
