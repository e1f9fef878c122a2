"""Who may ask for what, and who may see what."""

from collections.abc import Container

from rules.combat.choosing.legality import has_effort_left, makes_efforts
from rules.flow.lineup import MAX_EVER_ADDED
from rules.model import commands
from rules.model.commands import PLAYERS, Command
from rules.model.events import Event, Personal
from rules.model.scene import Scene
from rules.model.state import Combatant, Encounter
from rules.session.personal import STAND_INS
from rules.session.session import Caller
from rules.util.names import fold
from rules.util.refusal import Refusal

NO_ENCOUNTER = "There is no encounter here. Start one with /encounter start."


def is_gm(encounter: Encounter, caller: Caller) -> bool:
    return caller.manager or caller.user in encounter.gms


def controls(encounter: Encounter, caller: Caller, who: Combatant) -> bool:
    """Return whether the caller may act for this combatant, and see its hand and its hidden numbers."""
    return is_gm(encounter, caller) or who.owner == caller.user


def require_gm(encounter: Encounter, caller: Caller) -> None:
    if not is_gm(encounter, caller):
        raise Refusal("forbidden", "Only this encounter's GM can do that. Ask them, or one of the server's GMs.")


def can_see(encounter: Encounter, caller: Caller) -> bool:
    return not encounter.private or is_gm(encounter, caller)


def require_visible(encounter: Encounter, caller: Caller) -> None:
    if not can_see(encounter, caller):
        preparing = "A GM is preparing an encounter here in private. You can join once they open it."
        raise Refusal("not_now", NO_ENCOUNTER if encounter.phase == "ended" else preparing)


def require_control(encounter: Encounter, caller: Caller, who: Combatant) -> None:
    if not controls(encounter, caller, who):
        raise Refusal("forbidden", f"{who.name} is not yours to run. Only their player or the GM can do that.")


def authorise(encounter: Encounter, caller: Caller, command: Command) -> None:
    match command:
        case commands.Play() | commands.Check() | commands.SetOrders():
            require_control(encounter, caller, encounter.combatants[command.actor])
        case commands.Write(actor=int(actor)) | commands.Loot(who=actor):
            require_control(encounter, caller, encounter.combatants[actor])
        case commands.Add() if not command.npc and command.owner == caller.user:
            pass
        case commands.Remove() if encounter.combatants[command.who].keeper == caller.user:
            pass
        case commands.Away() if command.user == caller.user:
            pass
        case _:
            require_gm(encounter, caller)


def require_admission(encounter: Encounter, caller: Caller, command: Command) -> None:
    """Refuse a join that is the GM's say. Anyone else may join the party before the fight begins."""
    if not isinstance(command, commands.Add) or caller.admitted or is_gm(encounter, caller):
        return
    if encounter.phase != "setup":
        raise Refusal("must_ask", "The fight has begun, so joining is the GM's say.")
    if fold(command.side) != fold(PLAYERS):
        raise Refusal("must_ask", "Joining any side but the party's is the GM's say.")
    for who in encounter.combatants:
        # A member who has deleted their data could be anyone.
        if who.status != "removed" or not (who.keeper == caller.user or (who.keeper or 0) in STAND_INS):
            continue
        if who.expelled:
            raise Refusal("must_ask", f"A GM has removed {who.name}, so joining is the GM's say.")
        if who.left_changed:
            raise Refusal("must_ask", f"{who.name} left after being hurt or changed here, so joining is the GM's say.")
        if len(encounter.combatants) >= MAX_EVER_ADDED:  # or one member could use up every place
            raise Refusal("must_ask", "So many have come and gone here that joining again is the GM's say.")


def own_combatants(encounter: Encounter, caller: Caller) -> list[Combatant]:
    """Return the caller's own combatants, and for a GM also the NPCs that nobody else runs."""
    gm = is_gm(encounter, caller)
    return [who for who in encounter.roster if who.owner == caller.user or (gm and who.owner is None)]


def own_fallen(scene: Scene, caller: Caller) -> list[Combatant]:
    """Return the caller's characters who are down and make efforts, first those with this round's still to make."""
    own = own_combatants(scene.encounter, caller) if scene.pack.efforts and scene.encounter.phase == "running" else []
    return sorted(filter(makes_efforts, own), key=lambda who: not has_effort_left(scene, who))


def usual_actor(encounter: Encounter, caller: Caller) -> Combatant | None:
    """Return the combatant that the caller means when they name none, preferring one whose turn it is."""
    own = [who for who in own_combatants(encounter, caller) if who.owner is not None or encounter.turn_of(who)]
    return min(own, key=lambda who: (encounter.turn_of(who) is None, not who.standing, who.owner is None), default=None)


def speakers_for(encounter: Encounter, caller: Caller) -> list[Combatant | None]:
    """Return the combatants that the caller may write as, the likeliest first. None is a GM's narration."""
    usual = usual_actor(encounter, caller)
    others = [who for who in own_combatants(encounter, caller) if who is not usual]
    others.sort(key=lambda who: (not who.drafts, not who.standing))
    return [*([usual] if usual else []), *([None] if is_gm(encounter, caller) else []), *others]


def is_visible_to(event: Event, confidants: Container[int] = ()) -> bool:
    """Return whether an event is visible to a reader who may see the secrets of the `confidants`."""
    return event.audience == "all" or (isinstance(event, Personal) and event.who in confidants)
