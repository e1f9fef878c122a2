"""A secret check by a combatant. It is no step, and leaves no mark on the fight that could give it away."""

from rules.combat.cards import condition_rules
from rules.combat.checks import check
from rules.combat.choosing.legality import check_difficulty
from rules.combat.fight import Fight
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.uncertainty import used_up_by
from rules.util.dice import Dice
from rules.util.terms import Stat


def secret_check(scene: Scene, who: Combatant, stat: Stat, difficulty: int, reason: str, dice: Dice) -> Fight:
    """Roll in a copy of the fight. What a check uses up, such as Inspiration, is neither counted nor spent."""
    check_difficulty(scene, difficulty)
    rules = (rule for rule, _ in condition_rules(scene, who, "on_event") if rule.event == "check_rolled")
    saved = {name for rule in rules for name in used_up_by(rule)}
    copy = Fight(scene.pack, scene.encounter, dice)
    roller = copy.combatants[who.id]
    roller.applied = tuple(each for each in roller.applied if each.condition not in saved)
    check(copy, roller, stat, reason, difficulty)
    return copy
