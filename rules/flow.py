"""All that follows by itself after a command, up to the next decision that needs a person."""

from rules import conditions, tactics, turns, wounds
from rules.events import Ended, Paused
from rules.fight import Fight
from rules.state import PauseReason


def pause(fight: Fight, reason: PauseReason, detail: str = "") -> None:
    fight.encounter.paused = reason
    fight.emit(Paused(reason, detail))


def advance(fight: Fight) -> None:
    encounter = fight.encounter
    while encounter.phase == "running" and not encounter.paused:
        sides = {who.side for who in fight.combatants if who.status == "standing"}
        if len(sides) <= 1:
            close(fight, next(iter(sides), None))
        elif turn := next((turn for turn in encounter.turns if turns.is_finished(fight, turn)), None):
            turns.end_turn(fight, turn)
        elif encounter.turns:
            turn = next((t for t in encounter.turns if not turns.run_by_person(fight, fight.combatants[t.who])), None)
            if turn is None:
                encounter.decided_round = encounter.round
                return
            tactics.take_action(fight, turn)
        elif encounter.queue:
            turns.open_turns(fight, turns.next_block(fight))
        elif encounter.round - encounter.decided_round >= fight.numbers.idle_rounds:
            pause(fight, "idle")
        else:
            turns.begin_round(fight)


def close(fight: Fight, winner: str | None, *, by_gm: bool = False) -> None:
    encounter = fight.encounter
    to_come = encounter.queue
    encounter.phase, encounter.winner, encounter.paused = "ended", winner, None
    encounter.turns, encounter.queue = [], ()
    if winner is not None:
        _tend_the_dying(fight, winner, to_come)
    fight.emit(Ended(winner, by_gm))


def _tend_the_dying(fight: Fight, side: str, to_come: tuple[int, ...]) -> None:
    """Turns go on for the winners alone: one try for each who stands, one turn nearer death for each who is dying."""
    winners = [who for who in fight.combatants if who.side == side]
    while any(who.downfall == "dying" for who in winners):
        for who in (fight.combatants[each] for each in to_come):
            dying = [patient for patient in winners if patient.downfall == "dying"]
            if who.side == side and who.standing and dying:
                wounds.stabilise(fight, who, max(dying, key=lambda patient: patient.dying_turns))
            elif who in dying and wounds.fails_to_hold_on(fight, who):
                conditions.die(fight, who)
        to_come = turns.in_initiative_order(fight, winners)
