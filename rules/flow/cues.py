"""Cues: GM commands that wait for a moment in the fight. Repeats are limited and none sets another, so they end."""

from dataclasses import replace
from typing import assert_never

from rules.combat import awareness
from rules.combat.fight import Fight
from rules.combat.goals import goal_met, has_come, is_due, is_sure, members, reinforcements, sides_standing
from rules.combat.map.obstacles import check_ground
from rules.combat.triggers import react
from rules.content.moments import (
    MAX_REPEATS,
    NOT_FOR_A_GOAL,
    After,
    Every,
    Moment,
    Opens,
    Reaches,
    Spent,
    Subject,
    SubjectFinder,
    as_typed,
    finder,
    subjects_of,
    trigger_of,
)
from rules.flow import edits, lineup
from rules.flow.lineup import status_id
from rules.flow.placement import free_square
from rules.model import commands
from rules.model.commands import Add, Cued, SetCue, Win
from rules.model.events import CueFailed, Edited, GoalChanged, Paused
from rules.model.scene import Scene
from rules.model.state import Cue, Encounter
from rules.util.dice import Dice
from rules.util.grid import area, square_name
from rules.util.names import fold, unique_name
from rules.util.refusal import Refusal
from rules.util.terms import MAX_CUES, MAX_GOALS, MAX_TEXT

_WORDS_OR_PAUSE = commands.Narrate | commands.Pause


def names_to_come(scene: Scene) -> tuple[list[str], list[str]]:
    """Return the combatants and sides that a moment can name, including those that a cue will add."""
    waiting = [cue.command for cue in scene.encounter.cues if isinstance(cue.command, Add) and not cue.done]
    names = [who.name for who in scene.encounter.roster]
    for each in waiting:
        for _ in range(each.count):
            names.append(unique_name(each.sheet.name, names, numbered=each.count > 1))
    sides = {fold(side): side for side in reversed([*lineup.sides_of(scene), *(e.side for e in waiting if not e.role)])}
    return names, list(reversed(sides.values()))


def subjects(scene: Scene) -> SubjectFinder:
    return finder(*names_to_come(scene))


def absent_names(scene: Scene, cue: Cue) -> list[str]:
    """Return the names that a waiting cue or goal needs, but that nobody has who is here or is to come by a cue."""
    if not cue.done and isinstance(cue.awaits, Opens) and _lacks_door(scene, cue.awaits.door):
        return [f"door {cue.awaits.door}"]
    command = cue.command
    needed = subjects_of(cue.awaits)
    if isinstance(command, commands.SetStatus):
        needed += [command.subject, Subject(name=command.source)] if command.source else [command.subject]
    elif isinstance(command, Win):
        needed.append(Subject(name=command.side, is_side=True))
    if cue.done or not (needed := [each for each in needed if not members(scene, each)]):
        return []
    names, sides = set(map(fold, names_to_come(scene)[0])), {side for _, side in reinforcements(scene)}
    return list(
        dict.fromkeys(each.name for each in needed if fold(each.name) not in (sides if each.is_side else names))
    )


def _lacks_door(scene: Scene, number: int) -> bool:
    """Return whether the map has no such door, and no cue could draw it."""
    if any(door.number == number for door in scene.encounter.doors):
        return False
    planned = (cue.command for cue in scene.encounter.cues if not cue.done)
    return not any(isinstance(each, commands.Redraw) and each.doors for each in planned)


def set_cue(fight: Fight, command: SetCue) -> None:
    """Check and store a cue. Only a goal makes an event, since other cues are the GM's secret."""
    when, cued = command.when, command.command
    _check_moment(fight, trigger_of(when))
    _check_command(fight, cued)
    arm(fight, when, cued)
    if isinstance(cued, Win):
        fight.emit(GoalChanged(when, cued))


def arm(fight: Fight, when: Moment, command: Cued) -> None:
    encounter = fight.encounter
    if isinstance(command, Add):
        command = command.model_copy(update={"role": lineup.role_of(fight, command)})
    cue = Cue(encounter.next_cue, when, command)
    if isinstance(when, Every):
        if cue.is_goal:
            raise Refusal("invalid", NOT_FOR_A_GOAL)
        cue = replace(cue, due=encounter.round + when.rounds)
    most, what = (MAX_GOALS, "goals") if cue.is_goal else (MAX_CUES, "cues")
    if sum(each.is_goal == cue.is_goal for each in encounter.cues) >= most:
        raise Refusal("limit", f"An encounter has up to {most} {what}. Drop one with /gm cues.")
    encounter.cues += (cue,)
    encounter.next_cue += 1


def _check_moment(scene: Scene, when: Moment) -> None:
    if has_come(scene, when):
        raise Refusal("not_now", f'"{as_typed(when)}" has come already. Choose a moment that is still to come.')
    if isinstance(when, Reaches) and not any(map(scene.grid.contains, area(when.squares))):
        corner = square_name((scene.grid.width - 1, scene.grid.height - 1))
        raise Refusal("invalid", f"{when.squares} is off the map, which goes from A1 to {corner}.")
    if isinstance(when, Opens) and _lacks_door(scene, when.door):
        raise Refusal("unknown", f"There is no door {when.door}. See /map, or make one with /gm map.")
    if isinstance(when, Spent):
        named, name = members(scene, when.subject), when.subject.name
        if named and all(who.role == "object" or when.resource not in who.resources for who in named):
            raise Refusal("invalid", f'{name} has no {when.resource} to use up. Try "{name} is down".')


def _check_command(fight: Fight, command: Cued) -> None:
    """Refuse a faulty cued command now, while the GM is here to mend it."""
    match command:
        case Win():
            if len(command.text) > MAX_TEXT:
                raise Refusal("limit", f"A goal's text can be {MAX_TEXT} characters long. Shorten it.")
        case commands.SetStatus():  # whom it falls on may be yet to come
            edits.check_ticks(command.ticks)
            status_id(_scratch_copy(fight), command.status)
        case _:
            if isinstance(command, Add) and command.at:
                check_ground(fight, command.at)
            _execute(_scratch_copy(fight), command)


def _scratch_copy(fight: Fight) -> Fight:
    return Fight(fight.pack, fight.encounter, Dice(0), react)


def drop_cue(fight: Fight, number: int) -> None:
    encounter = fight.encounter
    if any(each.number == number for each in encounter.opening):
        encounter.opening = tuple(each for each in encounter.opening if each.number != number)
        return
    cue = next((cue for cue in encounter.cues if cue.number == number), None)
    if cue is None:
        raise Refusal("stale", "That cue has been dropped already. See /gm cues.")
    encounter.cues = tuple(each for each in encounter.cues if each is not cue)
    if isinstance(cue.command, Win):
        fight.emit(GoalChanged(cue.when, cue.command, dropped=True))


def take_due(fight: Fight) -> None:
    """Run the due cues in the order they were set. Once a goal is met, only narration and pauses still run."""
    awareness.notice_attacks(fight)
    while fight.encounter.cues and (due := _count_and_find_due(fight)):
        if goal_met(fight) and not (due := [cue for cue in due if isinstance(cue.command, _WORDS_OR_PAUSE)]):
            return
        for cue in due:
            _take(fight, cue)


def _count_and_find_due(fight: Fight) -> list[Cue]:
    """Start the count of each delayed cue and goal whose moment has come, and return the cues that are due."""
    encounter = fight.encounter
    encounter.cues = tuple(
        replace(cue, due=encounter.round + cue.when.rounds)
        if isinstance(cue.when, After) and cue.due is None and not cue.done and has_come(fight, cue.when.moment)
        else cue
        for cue in encounter.cues
    )
    return [cue for cue in encounter.cues if not (cue.done or cue.is_goal) and is_due(fight, cue)]


def waves_for_the_beaten(scene: Scene) -> list[Cue]:
    """Return the reinforcements of sides with nobody standing: the sure ones by their rounds, and then the rest."""
    here = set(map(fold, sides_standing(scene)))
    waiting = [cue for cue, side in reinforcements(scene) if side not in here]
    return sorted(waiting, key=lambda cue: (not is_sure(cue), getattr(cue.awaits, "round", 0)))


def call_reinforcements(fight: Fight, *, sure_only: bool = True) -> bool:
    """Bring in early the next reinforcements for a side with nobody standing. Return whether any came."""
    waiting = waves_for_the_beaten(fight)
    if not waiting or (sure_only and not is_sure(waiting[0])):
        return False
    already = len(fight.combatants)
    for cue in fight.encounter.cues:
        if cue.when == waiting[0].when and not cue.done and (cue in waiting or _goes_with(fight, cue.command, already)):
            _take(fight, cue)
    return True


def _goes_with(scene: Scene, command: Cued, already: int) -> bool:
    """Return whether a cue accompanies early arrivals, whose ids start at `already`. A map change does not."""
    if isinstance(command, commands.SetStatus):
        return any(who.id >= already for who in members(scene, command.subject))
    return isinstance(command, _WORDS_OR_PAUSE)


def _take(fight: Fight, cue: Cue) -> None:
    """Run a cue. It is tried on a copy first, so that a failure changes nothing and refuses nobody's step."""
    failure = ""
    try:
        _execute(_scratch_copy(fight), cue.command)
    except Refusal as refusal:
        failure = refusal.reason
    encounter = fight.encounter
    taken = replace(cue, done=True, failure=failure, times=cue.times + 1)
    if isinstance(cue.when, Every) and not failure and taken.times < MAX_REPEATS:
        taken = replace(taken, done=False, due=max(cue.due or 0, encounter.round) + cue.when.rounds)
    encounter.cues = tuple(taken if each is cue else each for each in encounter.cues)
    if failure:
        fight.emit(CueFailed())
    else:
        fight.work = 0
        _execute(fight, cue.command)


def _execute(fight: Fight, command: Cued) -> None:
    match command:
        case Add():
            here = len(fight.combatants)
            at = command.at and free_square(fight, command.at)  # someone may be standing there by now
            lineup.add(fight, command.model_copy(update={"at": at}))
            for who in fight.combatants[here:]:
                who.cued = True
        case commands.Pause():
            if not fight.encounter.paused:
                fight.encounter.paused = "cue"
                fight.emit(Paused("cue"))
        case commands.Narrate():
            edits.narrate(fight, command, unbidden=True)
        case commands.Redraw():
            fight.emit(Edited(command, unbidden=True))
            lineup.redraw(fight, command)
        case commands.SetStatus():
            edits.set_status(fight, command, unbidden=True)
        case Win():
            pass  # `advance` closes the fight for as long as a goal is met
        case _:
            assert_never(command)


def rearm(earlier: Encounter, current: Encounter, *, dropped: bool = False) -> None:
    """Restore the cues for an undo. `dropped` says that the undone step dropped one.

    Release 2 set and dropped secret cues outside the steps that can be undone, so such changes stay.
    """
    as_they_were = {cue.number: cue for cue in earlier.cues}
    secret = [
        as_they_were.get(cue.number) or replace(cue, done=False, failure="") for cue in current.cues if not cue.is_goal
    ]
    restored = [cue for cue in earlier.cues if cue.is_goal or (dropped and cue not in secret)]
    earlier.cues, earlier.next_cue = tuple(sorted(secret + restored, key=lambda cue: cue.number)), current.next_cue
