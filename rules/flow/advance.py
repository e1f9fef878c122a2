"""All that follows by itself after a command, up to the next decision that needs a person."""

from rules.combat import aid, conditions, wounds
from rules.combat.fight import Fight
from rules.combat.goals import goal_met, named_by, sides_standing
from rules.content.moments import Moment
from rules.flow import absence, cues, orders, rulings, turns
from rules.model.commands import STABILISE, PauseReason, Resume, Win
from rules.model.events import Ended, Paused, Resumed
from rules.util.refusal import Refusal


def pause(fight: Fight, reason: PauseReason, detail: str = "") -> None:
    fight.encounter.paused = reason
    fight.emit(Paused(reason, detail))


def resume(fight: Fight, command: Resume) -> None:
    encounter = fight.encounter
    if encounter.attempt and not encounter.paused:
        rulings.leave_unanswered(fight, encounter.attempt)
        return
    if not encounter.paused:
        raise Refusal("not_now", "The encounter is not paused.")
    encounter.released, encounter.paused, encounter.decided_round = encounter.paused, None, encounter.round
    if encounter.released == "last_foe" and len(sides_standing(fight)) <= 1:  # or else the GM has added a foe
        if command.waves == "never":
            return  # and `advance` closes the fight
        encounter.playing_on = True
    fight.emit(Resumed())
    if command.waves == "now":
        cues.call_reinforcements(fight, sure_only=False)
    for who in fight.combatants:
        if who.doomed:
            conditions.die(fight, who, by_gm=True)
    if absence.everyone_is_away(fight):  # the GM wants to go on, so all are called again
        encounter.away, encounter.misses = (), {}


def advance(fight: Fight) -> None:
    encounter, settings = fight.encounter, fight.encounter.settings
    while encounter.phase == "running" and not encounter.paused:
        fight.take_cues()
        if encounter.paused:
            break
        sides = sides_standing(fight)
        if encounter.playing_on and (len(sides) != 1 or not cues.waves_for_the_beaten(fight)):
            encounter.playing_on, encounter.released = False, None
        if settings.hold_death and any(who.doomed for who in fight.combatants):
            pause(fight, "death")
        elif encounter.cues and (met := goal_met(fight)):
            _finish(fight, met[1].side, (met[0].when, met[1]))
        elif len(sides) <= 1 and cues.call_reinforcements(fight):
            continue
        elif len(sides) <= 1 and not encounter.playing_on:
            if sides and encounter.released not in ("last_foe", "fight_end") and cues.waves_for_the_beaten(fight):
                pause(fight, "last_foe")
            else:
                _finish(fight, next(iter(sides), None))
        elif turn := next((turn for turn in encounter.turns if turns.is_finished(fight, turn)), None):
            if encounter.attempt and encounter.attempt.turn == turn.id:
                encounter.attempt = None
            turns.end_turn(fight, turn)
        elif encounter.attempt:
            encounter.decided_round = encounter.round
            break
        elif absence.everyone_is_away(fight):
            pause(fight, "all_away")
        elif fight.has_run_long:
            pause(fight, "long")
        elif encounter.turns:
            if not any(orders.play_unattended(fight, turn) for turn in encounter.turns):
                encounter.decided_round = encounter.round
                break
        elif encounter.queue:
            turns.open_turns(fight, turns.next_block(fight))
        elif orders.make_efforts(fight) or (encounter.round and turns.end_round(fight)):
            continue  # which may have decided the fight
        elif encounter.round - encounter.decided_round >= fight.numbers.idle_rounds:
            pause(fight, "idle")
        elif not _holds(fight, "round_end", settings.hold_round_end and encounter.round > 0):
            turns.begin_round(fight)
    encounter.released = None


def _finish(fight: Fight, winner: str | None, goal: tuple[Moment, Win] | None = None) -> None:
    settings = fight.encounter.settings
    # Tending the dying is part of closing, and a character may die in it.
    at_risk = settings.hold_death and any(who.downfall == "dying" and not who.npc for who in fight.combatants)
    if not _holds(fight, "fight_end", settings.hold_fight_end or at_risk):
        close(fight, winner, goal=goal)


def _holds(fight: Fight, reason: PauseReason, wanted: bool) -> bool:
    """Pause for the GM if `wanted`, unless they have just resumed from this same hold. Return whether it paused."""
    if fight.encounter.released == reason:
        fight.encounter.released = None
        return False
    if wanted:
        pause(fight, reason)
    return wanted


def close(fight: Fight, winner: str | None, *, by_gm: bool = False, goal: tuple[Moment, Win] | None = None) -> None:
    encounter = fight.encounter
    to_come = encounter.queue
    encounter.phase, encounter.winner, encounter.paused = "ended", winner, None
    encounter.turns, encounter.queue, encounter.attempt = [], (), None
    if winner is not None:
        for side in dict.fromkeys([winner, *(who.side for who in fight.combatants if who.fights)]):
            _tend_the_dying(fight, side, to_come)
    fight.emit(Ended(winner, by_gm, goal=goal))


def _tend_the_dying(fight: Fight, side: str, to_come: tuple[int, ...]) -> None:
    """Play out a side's dying after the fight: each turn, those who can try to stabilise, and the dying weaken."""
    unwanted = named_by(fight, side)
    friends = [who for who in fight.combatants if who.side == side or (who.role and who not in unwanted)]
    while any(who.downfall == "dying" for who in friends):
        for who in (fight.combatants[each] for each in to_come):
            dying = [patient for patient in friends if patient.downfall == "dying"]
            can_tend = who.standing and not aid.lacks_hands_for(fight, who, fight.pack.cards[STABILISE])
            if who.side == side and can_tend and dying:
                wounds.stabilise(fight, who, max(dying, key=lambda patient: patient.dying_turns))
            elif who in dying and wounds.fails_to_hold_on(fight, who):
                conditions.die(fight, who)
        to_come = turns.in_initiative_order(fight, friends)
