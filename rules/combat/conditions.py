"""Conditions: resources, the conditions that follow from them, and leaving the fight."""

from collections.abc import Collection
from typing import Literal

from rules.combat.fight import Fight
from rules.combat.goals import wanted_at
from rules.content.definitions import Condition
from rules.model.events import (
    ConditionGained,
    ConditionLost,
    Died,
    Doomed,
    LeftFight,
    Origin,
    ResourceChanged,
    Stabilised,
    WentDown,
)
from rules.model.marks import Applied
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.numbers import exact
from rules.util.terms import Downfall, Status


def adjust(fight: Fight, who: Combatant, resource: str, amount: float) -> float:
    """Change a resource within its range, and return the real change. The caller must call `review` afterwards."""
    before = who.resources.get(resource)
    if before is None or who.role == "object" or resource in who.sheet.lacks:
        return 0
    after = who.resources[resource] = exact(min(max(before + amount, 0), fight.pack.maxima[resource]))
    if after != before:
        fight.forget(who)
    return exact(after - before)


def change_resource(
    fight: Fight, who: Combatant, resource: str, amount: float, cause: str = "", *, origin: Origin = "rule"
) -> None:
    worsens = amount < 0 if resource == "morale" else amount > 0 and resource in ("pain", "trauma")
    if change := adjust(fight, who, resource, amount / who.might if worsens else amount):
        fight.emit(ResourceChanged(who.id, resource, change, cause, origin=origin))
        review(fight, who)


def is_drained(scene: Scene, who: Combatant) -> bool:
    """Return whether a fatal resource, such as blood, has run out."""
    for name, table in scene.pack.fatal_resources.items():
        if name in who.resources and table.used(who.resources[name]) >= table.maximum:
            return True
    return False


def review(fight: Fight, who: Combatant) -> None:
    """Work out a combatant's conditions again, drop them if need be, and announce what was gained and lost."""
    if not who.present:
        return
    if is_drained(fight, who):
        die(fight, who)
        return
    modifiers = fight.modifiers(who)
    conditions = tuple(modifiers.conditions)
    earlier = fight.notice(who, conditions)
    if modifiers.downs and who.standing:
        go_down(fight, who, "incapacitated")
    if conditions == earlier or not who.standing:
        return
    for name in earlier:
        if name not in conditions:
            if fight.pack.conditions[name].notices_within is not None:
                who.alerted = fight.encounter.has_begun
            fight.emit(ConditionLost(who.id, name))
    for name in conditions:
        if name not in earlier:
            fight.emit(ConditionGained(who.id, name))


def add_condition(fight: Fight, who: Combatant, applied: Applied) -> None:
    """Apply a condition. One that is applied again keeps the longer of its two durations."""
    name, condition = applied.condition, fight.pack.conditions[applied.condition]
    if not who.standing or who.role == "object" or name in who.sheet.lacks or (condition.once and name in who.had):
        return
    if condition.once:
        who.had += (name,)
    if condition.notices_within is not None:
        who.alerted = False
    ticks = applied.ticks or condition.ticks
    for old in who.applied:
        if old.condition == name and ticks is not None:
            ticks = None if old.ticks is None else max(ticks, old.ticks)
    others = [old for old in who.applied if old.condition != name]
    who.applied = (*others, Applied(name, ticks, applied.source, applied.fresh))
    fight.forget(who, body=condition.disarms)


def remove_condition(fight: Fight, who: Combatant, name: str) -> None:
    who.applied = tuple(applied for applied in who.applied if applied.condition != name)
    fight.forget(who, body=name in fight.pack.disarming)


def ticks_lost(scene: Scene, condition: Condition, tags: Collection[str]) -> int:
    """Return what a turn costs a timed condition, given the tags of that turn's plays."""
    burn = condition.burn
    return scene.numbers.ticks_per_turn + (burn.ticks if burn and any(tag in tags for tag in burn.tags) else 0)


def run_ticks(fight: Fight, who: Combatant, tags: Collection[str]) -> None:
    kept, expired = [], []
    for applied in who.applied:
        ticks = applied.ticks
        spared = applied.fresh or (who.turns_taken > 1 and fight.pack.conditions[applied.condition].by_round)
        if ticks is not None and not spared:
            ticks -= ticks_lost(fight, fight.pack.conditions[applied.condition], tags)
        if ticks is None or ticks > 0:
            kept.append(Applied(applied.condition, ticks, applied.source))
        else:
            expired.append(applied)
    who.applied = tuple(kept)
    for applied in expired:
        fight.forget(who, body=applied.condition in fight.pack.disarming)
        if successor := fight.pack.conditions[applied.condition].successor:
            add_condition(fight, who, Applied(successor, source=applied.source))


def go_down(fight: Fight, who: Combatant, how: Downfall) -> None:
    if not who.present or who.downfall == "dying":
        return
    who.downfall, who.dying_turns, who.resists_death = how, 0, 0
    _drop_out(fight, who, "down", WentDown(who.id, how))


def die(fight: Fight, who: Combatant, *, by_gm: bool = False) -> None:
    encounter = fight.encounter
    if not (encounter.settings.lethal or by_gm):
        if who.downfall == "dying":
            who.downfall = "stabilised"
            fight.emit(Stabilised(who.id, None))
        elif who.standing:
            go_down(fight, who, "knocked_out")
        return
    if encounter.settings.hold_death and encounter.phase == "running" and not who.npc and not by_gm:
        if not who.doomed:
            who.doomed = True
            go_down(fight, who, "dying")
            fight.emit(Doomed(who.id))
        return
    who.downfall, who.doomed = None, False
    _drop_out(fight, who, "dead", Died(who.id))


def leave_fight(fight: Fight, who: Combatant, how: Literal["surrendered", "fled", "removed"]) -> None:
    who.downfall, who.doomed = None, False
    _drop_out(fight, who, how, LeftFight(who.id, how))


def fall(fight: Fight, who: Combatant, into: str) -> None:
    who.downfall, who.doomed, who.fell = None, False, True
    _drop_out(fight, who, "fled", LeftFight(who.id, "fled", fell_into=into))


def _drop_out(fight: Fight, who: Combatant, status: Status, event: WentDown | Died | LeftFight) -> None:
    was_standing = who.standing
    who.status, who.braced, who.protects, who.holds_bleeding = status, 0, None, False
    who.discards, who.hand = who.discards + who.hand, ()
    who.applied = tuple(applied for applied in who.applied if fight.pack.conditions[applied.condition].downs)
    fight.forget(who, body=True)
    fight.emit(event)
    if was_standing and status != "removed" and not who.role:
        _dismay_allies(fight, who)


def _dismay_allies(fight: Fight, fallen: Combatant) -> None:
    """Lower the morale of a fallen combatant's allies, where they have any."""
    size = sum(other.side == fallen.side for other in fight.encounter.roster)
    for ally in fight.allies(fallen):
        change_resource(fight, ally, "morale", -fight.numbers.morale_per_side / size, origin="ally_out")


# A third of 8, three times over, must count as 8 although each third is rounded.
BROKEN_MORALE = 1e-6


def has_lost_heart(who: Combatant) -> bool:
    return who.standing and who.resources.get("morale", 1) < BROKEN_MORALE


def will_give_up(scene: Scene, who: Combatant) -> bool:
    """Return whether someone flees or surrenders as their next turn starts. One whom a goal needs somewhere runs on."""
    return has_lost_heart(who) and not wanted_at(scene, who.side, who)
