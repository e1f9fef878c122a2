"""Whose portrait a combatant wears."""

from bot.pictures.portrait_spec import Portrait
from bot.store.portraits import CHARACTER, CREATURE
from rules.basics.names import fold
from rules.model.state import Combatant, Encounter


def portrait_of(encounter: Encounter, who: Combatant) -> Portrait:
    if who.likeness:
        return Portrait(owner=who.likeness.owner, key=who.likeness.key)
    # They came from a pack's encounter, or joined under a release that had no portraits, so only the name tells.
    owner, kind = (encounter.gms[0], CREATURE) if who.keeper is None else (who.keeper, CHARACTER)
    return Portrait(owner=owner, key=kind + fold(who.sheet.name))
