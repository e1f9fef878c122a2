"""Refuses a button or menu whose encounter, turn or combatant is gone."""

from rules.model.state import Combatant, Turn
from rules.resolver import TURN_OVER
from rules.session.authority import require_control
from rules.session.session import Caller, Session
from rules.util.refusal import Refusal


def same_encounter(session: Session, encounter: int) -> Session:
    if session.id != encounter:
        raise Refusal("stale", "That button belongs to an earlier encounter. See /status for this one.")
    return session


def combatant_at(session: Session, index: int) -> Combatant:
    """Return a combatant by index, or refuse if an undo has removed them since the menu was shown."""
    if index >= len(session.encounter.combatants):
        raise Refusal("stale", "They are no longer in this encounter. See /status.")
    return session.encounter.combatants[index]


def turns_between(session: Session, encounter: int, first: int, last: int) -> list[Turn]:
    turns = [turn for turn in same_encounter(session, encounter).encounter.turns if first <= turn.id <= last]
    if not turns:
        raise Refusal("stale", TURN_OVER)
    return turns


def actor_of(session: Session, caller: Caller, encounter: int, turn: int) -> Combatant:
    who = session.encounter.combatants[turns_between(session, encounter, turn, turn)[0].who]
    require_control(session.encounter, caller, who)
    return who
