"""Dice: checks against a stat."""

from rules.combat.fight import Fight
from rules.content.language import Check
from rules.content.tables import Numbers
from rules.model.events import CheckRolled, Occasion
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import Reasons, Stat, words


def total(reasons: Reasons) -> int:
    points = 0
    for _, amount in reasons:
        points += amount
    return points


def held(numbers: Numbers, target: int, *, aimed: bool = False) -> int:
    """A target within the range that always leaves a chance either way. An aimed attack gets no such mercy."""
    return min(numbers.highest_target, target if aimed else max(numbers.lowest_target, target))


def check_reasons(scene: Scene, who: Combatant, stat: Stat, *, casting: bool = False) -> Reasons:
    pack, body = scene.pack, scene.body(who)
    reasons = [(stat.upper(), who.sheet.stat(stat))]
    for location, count in body.injuries.items():
        hinders = scene.layout(who).locations[location].kind.hinders
        if stat in hinders or (casting and "casting" in hinders):
            reasons.append((f"{words(location)} injuries", count * scene.numbers.per_injury))
    for name in body.effects if who.standing else ():
        if (effect := pack.wound_effects[name]).check:
            reasons.append((effect.name, effect.check))
    return reasons + scene.modifiers(who).checks


def opposition(scene: Scene, opponent: Combatant, stat: Stat) -> Reasons:
    """What a contest adds to the challenger's own check."""
    theirs = [(f"their {why}", -amount) for why, amount in check_reasons(scene, opponent, stat)]
    return [("contest", scene.numbers.contest), *theirs]


def effect_reasons(scene: Scene, check: Check, who: Combatant, target: Combatant | None) -> Reasons:
    """For a rule's check. With nobody to oppose it, a contest is a plain check."""
    reasons = check_reasons(scene, who, check.stat) + [("difficulty", check.difficulty)] * bool(check.difficulty)
    return reasons + (opposition(scene, target, check.against) if check.against and target else [])


def roll_check(
    fight: Fight,
    who: Combatant,
    stat: Stat,
    purpose: str,
    reasons: Reasons,
    *,
    occasion: Occasion = "stated",
    opponent: int | None = None,
) -> bool:
    roll, target = fight.dice.d100(), held(fight.numbers, total(reasons))
    event = CheckRolled(who.id, stat, purpose, roll, target, reasons, occasion=occasion, opponent=opponent)
    fight.emit(event)
    return event.passed


def check(
    fight: Fight, who: Combatant, stat: Stat, purpose: str = "", difficulty: int = 0, *, occasion: Occasion = "stated"
) -> bool:
    reasons = check_reasons(fight, who, stat)
    if difficulty:
        reasons.append(("difficulty", difficulty))
    return roll_check(fight, who, stat, purpose, reasons, occasion=occasion)
