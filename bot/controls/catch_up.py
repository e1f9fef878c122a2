"""A player's first press in a turn also tells them what they have missed."""

from bot.basics import lanes
from bot.present.missed import missed_text
from bot.store.encounters import decode_log
from bot.visit import Visit

STEPS_READ = 12


async def catch_up(visit: Visit, encounter: int) -> None:
    sitting = await visit.sitting()
    state = sitting.encounter
    own = [turn for turn in state.turns if state.combatants[turn.who].owner == visit.user and not turn.spent]
    if sitting.id != encounter or not own or (key := (sitting.id, own[0].id)) in visit.bot.caught_up:
        return
    rows = await visit.bot.encounters.log_rows(sitting.id, sitting.step - STEPS_READ + 1, sitting.step)

    def tell() -> str:
        return missed_text(sitting.scene, state.combatants[own[0].who], visit.user, decode_log(rows))

    if (missed := await lanes.unless_busy(visit.guild, tell)) is not None:
        visit.preface, visit.bot.caught_up[key] = missed, True
