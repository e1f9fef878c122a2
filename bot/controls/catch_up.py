"""A player's first press in a turn also tells them what they have missed."""

from contextlib import suppress
from functools import partial
from typing import Any

from cachetools import LRUCache

from bot import workers
from bot.present.missed import missed_text
from bot.store.encounters import decode_log
from bot.visit import Visit
from rules.basics.refusal import Refusal
from rules.model.scene import Scene
from rules.model.state import Combatant

STEPS_READ = 12


class Recapped(LRUCache[tuple[int, int], bool]):
    """The turns whose recap has been shown, by encounter and turn. Forgetting one only tells a player twice."""

    def __init__(self) -> None:
        super().__init__(50_000)


async def catch_up(visit: Visit, encounter: int) -> None:
    sitting = await visit.sitting()
    state = sitting.encounter
    own = [turn for turn in state.turns if state.combatants[turn.who].owner == visit.user and not turn.spent]
    if sitting.id != encounter or not own or (key := (sitting.id, own[0].id)) in visit.bot.state(Recapped):
        return
    rows = await visit.bot.encounters.log_rows(sitting.id, sitting.step - STEPS_READ + 1, sitting.step)
    with suppress(Refusal):  # the button is not kept waiting for it
        job = partial(_missed, sitting.scene, state.combatants[own[0].who], visit.user, rows)
        visit.preface = await workers.run_if_heavy(visit.guild, job, wait=False)
        visit.bot.state(Recapped)[key] = True


def _missed(scene: Scene, who: Combatant, user: int, rows: list[Any]) -> str:
    return missed_text(scene, who, user, decode_log(rows))
