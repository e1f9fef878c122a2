"""Morale: when a combatant has no fight left in them."""

from rules.model.state import Combatant

# A third of 8, three times over, must count as 8 although each third is rounded.
BROKEN_MORALE = 1e-6


def will_give_up(who: Combatant) -> bool:
    """Whether they flee or surrender as their next turn starts, unless they take heart before then."""
    return who.standing and who.resources.get("morale", 1) < BROKEN_MORALE
