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
    """Clamp a target number so that a roll can always pass or fail. An aimed attack has no lower bound."""
    return min(numbers.highest_target, target if aimed else max(numbers.lowest_target, target))


def check_reasons(scene: Scene, who: Combatant, stat: Stat, difficulty: int = 0, *, casting: bool = False) -> Reasons:
    pack, body = scene.pack, scene.body(who)
    reasons = [(stat.upper(), who.sheet.stat(stat))]
    for location, count in body.injuries.items():
        hinders = scene.layout(who).locations[location].kind.hinders
        if stat in hinders or (casting and "casting" in hinders):
            reasons.append((f"{words(location)} injuries", count * scene.numbers.per_injury))
    for name in body.effects if who.standing else ():
        if (effect := pack.wound_effects[name]).check:
            reasons.append((effect.name, effect.check))
    reasons += scene.modifiers(who).checks
    if difficulty:
        reasons.append(("difficulty", difficulty))
    return reasons


def opposition(scene: Scene, opponent: Combatant, stat: Stat) -> Reasons:
    """Return the modifiers that a contest adds to the challenger's check."""
    theirs = [(f"their {why}", -amount) for why, amount in check_reasons(scene, opponent, stat)]
    return [("contest", scene.numbers.contest), *theirs]


def effect_reasons(scene: Scene, check: Check, who: Combatant, target: Combatant | None) -> Reasons:
    """Return the modifiers for a `check` effect. With no opponent, a contest is a plain check."""
    reasons = check_reasons(scene, who, check.stat, check.difficulty)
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
    patient: int | None = None,
) -> bool:
    roll, target = fight.dice.d100(), held(fight.numbers, total(reasons))
    event = CheckRolled(who.id, stat, purpose, roll, target, reasons, occasion=occasion, opponent=opponent)
    event.patient = patient
    fight.emit(event)
    return event.passed


def check(
    fight: Fight, who: Combatant, stat: Stat, purpose: str = "", difficulty: int = 0, *, occasion: Occasion = "stated"
) -> bool:
    return roll_check(fight, who, stat, purpose, check_reasons(fight, who, stat, difficulty), occasion=occasion)
