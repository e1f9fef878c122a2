"""Whether a moment has come, and what that means for the goals. Nothing here changes anything."""

from collections.abc import Iterator
from functools import lru_cache
from typing import assert_never

from rules.content.moments import (
    After,
    AtRound,
    Every,
    IsAlerted,
    IsDown,
    IsHurt,
    Moment,
    Opens,
    Reaches,
    Spent,
    Subject,
    trigger_of,
)
from rules.model.commands import Add, Win
from rules.model.scene import Scene
from rules.model.state import Combatant, Cue
from rules.util import names, work
from rules.util.grid import area
from rules.util.terms import Square

fold = lru_cache(maxsize=1024)(names.fold)  # every cue compares the same few names, after every play


def members(scene: Scene, subject: Subject) -> list[Combatant]:
    """Return the combatants whom a subject names. One removed mid-fight counts until another takes their name."""
    work.spend(1 + len(scene.combatants) // 15)
    name = fold(subject.name)
    if subject.is_side:
        return [who for who in scene.combatants if fold(who.side) == name and not who.role and _took_part(who)]
    named = [who for who in scene.combatants if fold(who.name) == name and _took_part(who)]
    return [who for who in named if who.status != "removed"] or named


def _took_part(who: Combatant) -> bool:
    return who.status != "removed" or who.removed_as is not None


def travellers(scene: Scene, moment: Reaches) -> list[Combatant]:
    """Return who counts for a `Reaches` moment. A bystander who is down does, since they can be carried."""
    return [who for who in members(scene, moment.subject) if (who.present if who.role else who.standing)]


def has_got_away(who: Combatant) -> bool:
    return "fled" in (who.status, who.removed_as) and not who.fell


def has_come(scene: Scene, moment: Moment) -> bool:
    match moment:
        case AtRound():
            return scene.encounter.round >= moment.round
        case Reaches():
            squares = area(moment.squares)
            there = [who.at in squares for who in travellers(scene, moment)]
            return any(there) and (all(there) or not moment.everyone)
        case IsDown():
            named = [who for who in members(scene, moment.subject) if who.removed_as != "standing"]
            stays_in = [who.standing or (has_got_away(who) and not moment.subject.is_side) for who in named]
            return bool(named) and not any(stays_in)
        case Spent():
            share = moment.percent / 100
            return any(scene.used(who, moment.resource) >= share for who in members(scene, moment.subject))
        case IsHurt() | IsAlerted():
            so = [is_so(who, moment) for who in members(scene, moment.subject) if who.status != "removed"]
            return any(so) and (all(so) or not moment.everyone)
        case Opens():
            return any(door.number == moment.door and door.state == "open" for door in scene.encounter.doors)
        case After() | Every():
            return False  # only a cue keeps the count: see `is_due`
        case _:
            assert_never(moment)


def is_so(who: Combatant, moment: IsHurt | IsAlerted) -> bool:
    if isinstance(moment, IsAlerted):
        return who.alerted
    return any(not wound.bound and (wound.severity != "minor" or not moment.injured) for wound in who.wounds)


def is_due(scene: Scene, cue: Cue) -> bool:
    return has_come(scene, cue.when) if cue.due is None else scene.encounter.round >= cue.due


def is_sure(cue: Cue) -> bool:
    """Return whether only rounds stand before a cue. A repeat does not count, or no side could ever be beaten."""
    return isinstance(cue.awaits, AtRound) and not cue.times


def sides_standing(scene: Scene) -> set[str]:
    return {who.side for who in scene.combatants if who.status == "standing" and who.role is None}


def reinforcements(scene: Scene) -> list[tuple[Cue, str]]:
    """Return the cues that will add fighters, each with its side's folded name. They are the GM's secret."""
    return [
        (cue, fold(cue.command.side))
        for cue in scene.encounter.cues
        if isinstance(cue.command, Add) and not cue.done and not cue.command.role
    ]


def goal_met(scene: Scene) -> tuple[Cue, Win] | None:
    """Return the earliest-set goal that is met, with its side spelt as the side's members have it."""
    for cue, goal in scene.encounter.goals:
        if not is_due(scene, cue) or _has_more_to_come(scene, cue.when):
            continue
        for who in scene.combatants:
            if who.fights and fold(who.side) == fold(goal.side):
                return cue, goal.model_copy(update={"side": who.side})
    return None


def _has_more_to_come(scene: Scene, moment: Moment) -> bool:
    beaten = isinstance(moment, IsDown) and moment.subject.is_side and fold(moment.subject.name)
    waves = [cue for cue, side in reinforcements(scene) if side == beaten]
    if waves and len(sides_standing(scene)) <= 1:
        return True  # they come early, or the GM is asked
    return any(is_sure(cue) or has_come(scene, cue.awaits) for cue in waves)


def is_halted(scene: Scene) -> bool:
    """Return whether play must stop, for a pause, a pending ruling or a goal that is met."""
    encounter = scene.encounter
    return bool(encounter.paused or encounter.attempt or (encounter.cues and goal_met(scene)))


def aims_of(scene: Scene, side: str) -> Iterator[Moment]:
    return (trigger_of(cue.when) for cue, goal in scene.encounter.goals if fold(goal.side) == fold(side))


def named_by(scene: Scene, side: str) -> list[Combatant]:
    """Return the combatants whom a side's goals ask it to bring down or hurt."""
    named = (each.subject for each in aims_of(scene, side) if isinstance(each, IsDown | Spent | IsHurt))
    return [who for each in named if not each.is_side for who in members(scene, each) if who.side != side]


def marked_by(scene: Scene, side: str) -> list[Combatant]:
    return [who for who in named_by(scene, side) if who.standing]


def is_fair_game(scene: Scene, attacker: Combatant, target: Combatant) -> bool:
    """Return whether tactics and orders may attack a target. A bystander or object needs a goal that names it."""
    return target.role is None or any(each is target for each in marked_by(scene, attacker.side))


def wanted_at(scene: Scene, side: str, who: Combatant) -> frozenset[Square]:
    """Return the squares that a side's first goal for this combatant wants them on, if there is such a goal."""
    for moment in aims_of(scene, side):
        if isinstance(moment, Reaches) and any(each is who for each in travellers(scene, moment)):
            return area(moment.squares)
    return frozenset()
