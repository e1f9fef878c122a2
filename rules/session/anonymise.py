"""How a fight goes on after a member has deleted their data."""

from collections.abc import Sequence

from rules.flow.turns import run_by_person
from rules.model import commands
from rules.model.commands import Command
from rules.session.personal import STAND_INS
from rules.session.session import Session


def next_cleanup(session: Session) -> Command | None:
    """Return the next command needed so that the fight waits for no deleted member, or None."""
    encounter = session.encounter
    if encounter.phase == "ended":
        return None
    if len(encounter.gms) > 1 and (gone := [gm for gm in encounter.gms if gm in STAND_INS]):
        return commands.Appoint(user=gone[0], gm=False)
    for who in encounter.roster:
        if (who.owner or 0) in STAND_INS and (who.keeper or 0) not in STAND_INS:
            return commands.HandOver(who=who.id, owner=who.keeper)
    for who in encounter.roster:
        if who.present and (who.keeper or 0) in STAND_INS and (who.owner is None or who.owner in STAND_INS):
            return commands.Remove(who=who.id)
    gm = encounter.gms[0]
    by_hand = any(who.owner is None and run_by_person(session.scene, who) for who in encounter.roster)
    return commands.Away(user=gm) if gm in STAND_INS and by_hand and gm not in encounter.away else None


def in_place_of(user: int, gms: Sequence[int]) -> int | None:
    """Return whom to call for this user: they, or a GM if they are deleted. None means any of the server's GMs."""
    return next((each for each in (user, *gms) if each not in STAND_INS), None)
