"""Checks that a control still belongs to what is going on in its channel."""

from rules.model.state import Combatant, Turn
from rules.resolver import TURN_OVER
from rules.session.authority import require_control
from rules.session.session import Caller, Sitting
from rules.util.refusal import Refusal


def same_encounter(sitting: Sitting, encounter: int) -> Sitting:
    if sitting.id != encounter:
        raise Refusal("stale", "That button belongs to an earlier encounter. See /status for this one.")
    return sitting


def combatant_at(sitting: Sitting, index: int) -> Combatant:
    """An undo can take back the adding of a combatant that a menu still offers."""
    if index >= len(sitting.encounter.combatants):
        raise Refusal("stale", "They are no longer in this encounter. See /status.")
    return sitting.encounter.combatants[index]


def turns_between(sitting: Sitting, encounter: int, first: int, last: int) -> list[Turn]:
    turns = [turn for turn in same_encounter(sitting, encounter).encounter.turns if first <= turn.id <= last]
    if not turns:
        raise Refusal("stale", TURN_OVER)
    return turns


def actor_of(sitting: Sitting, caller: Caller, encounter: int, turn: int) -> Combatant:
    who = sitting.encounter.combatants[turns_between(sitting, encounter, turn, turn)[0].who]
    require_control(sitting.encounter, caller, who)
    return who
