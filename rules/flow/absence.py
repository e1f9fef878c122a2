"""Missed deadlines, going away, and coming back."""

from rules.combat.fight import Fight
from rules.combat.goals import is_halted
from rules.flow import orders, rulings
from rules.flow.turns import run_by_person
from rules.model.events import DeadlineMissed, Presence, Resumed
from rules.model.scene import Scene
from rules.model.state import Combatant, Encounter
from rules.util.refusal import Refusal

MISSES_TO_AWAY = 2


def expire(fight: Fight) -> None:
    encounter = fight.encounter
    if encounter.attempt:  # it was the GM whom everyone was waiting for
        rulings.leave_unanswered(fight, encounter.attempt)
        return
    late = []
    for turn in list(encounter.turns):
        if is_halted(fight) or fight.has_run_long:
            break
        late.append(turn)
        fight.emit(DeadlineMissed(turn.who))
        orders.play_at_deadline(fight, turn)
    for user in dict.fromkeys(encounter.runner(fight.combatants[turn.who]) for turn in late):
        encounter.misses[user] = encounter.misses.get(user, 0) + 1
        if encounter.misses[user] >= MISSES_TO_AWAY and user not in encounter.away:
            encounter.away += (user,)
            fight.emit(Presence(user, away=True))


def on_last_chance(encounter: Encounter) -> list[int]:
    """Return the users whom one more missed deadline would mark away."""
    missed = encounter.misses.items()
    return [user for user, count in missed if count == MISSES_TO_AWAY - 1 and user not in encounter.away]


def set_away(fight: Fight, user: int, *, away: bool) -> None:
    encounter = fight.encounter
    if user not in encounter.away and all(encounter.runner(who) != user for who in encounter.roster):
        raise Refusal("forbidden", "That is for someone who runs a combatant here. Join with /join.")
    if away == (user in encounter.away):
        raise Refusal(
            "not_now", "You are away already. Use /away back:True to return." if away else "You are not away."
        )
    if away:
        encounter.away += (user,)
        fight.emit(Presence(user, away=True))
    else:
        welcome_back(fight, user)


def welcome_back(fight: Fight, user: int | None) -> bool:
    """Clear a user's missed deadlines and absence, and return whether they had been away."""
    encounter = fight.encounter
    if user is None:
        return False
    encounter.misses.pop(user, None)
    if user not in encounter.away:
        return False
    encounter.away = tuple(each for each in encounter.away if each != user)
    fight.emit(Presence(user, away=False))
    if encounter.paused == "all_away" and not everyone_is_away(fight):
        encounter.paused = None
        fight.emit(Resumed())
    return True


def everyone_is_away(scene: Scene) -> bool:
    """Return whether every player with a standing combatant is away."""
    away = scene.encounter.away
    if not away:
        return False
    players = {who.owner for who in scene.combatants if who.fights and who.owner is not None}
    return bool(players) and players <= set(away)


def is_away(scene: Scene, who: Combatant) -> bool:
    """Return whether this combatant's turns are being played for a person who is away."""
    return who.present and run_by_person(scene, who) and scene.encounter.runner(who) in scene.encounter.away
