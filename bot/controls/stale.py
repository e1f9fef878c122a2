"""Checks that a control still belongs to what is going on in its channel."""

from rules.basics.refusal import Refusal
from rules.model.state import Combatant, Turn
from rules.resolver import TURN_OVER
from rules.table.authority import require_control
from rules.table.sitting import Caller, Sitting


def same_encounter(sitting: Sitting, encounter: str) -> Sitting:
    if sitting.id != int(encounter):
        raise Refusal("stale", "That button belongs to an earlier encounter. See /status for this one.")
    return sitting


def combatant_at(sitting: Sitting, index: str) -> Combatant:
    """An undo can take back the adding of a combatant that a menu still offers."""
    if int(index) >= len(sitting.encounter.combatants):
        raise Refusal("stale", "They are no longer in this encounter. See /status.")
    return sitting.encounter.combatants[int(index)]


def turns_between(sitting: Sitting, encounter: str, first: str, last: str) -> list[Turn]:
    turns = [turn for turn in same_encounter(sitting, encounter).encounter.turns if int(first) <= turn.id <= int(last)]
    if not turns:
        raise Refusal("stale", TURN_OVER)
    return turns


def actor_of(sitting: Sitting, caller: Caller, encounter: str, turn: str) -> Combatant:
    who = sitting.encounter.combatants[turns_between(sitting, encounter, turn, turn)[0].who]
    require_control(sitting.encounter, caller, who)
    return who
