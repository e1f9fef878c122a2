"""Orders and their conditions, in a player's own words. The text is not yet escaped."""

from rules.basics.grid import square_name
from rules.basics.terms import words
from rules.content import language
from rules.content.language import Predicate
from rules.content.pack import Pack
from rules.model.commands import FIRST_AID, FISTS, OWN_WEAPON
from rules.model.order import Order
from rules.model.scene import Scene

AWAY = "away from the enemy"
TO_SUBDUE = ", to subdue"
IN_HAND = {FISTS: "bare hands", OWN_WEAPON: "my own weapon"}


def condition_words(pack: Pack, when: Predicate, *, holds: bool = True) -> str:
    mine = getattr(when, "who", "owner") == "owner"
    subject, no = "I am" if mine else "the target is", "" if holds else " not"
    match when:
        case language.Combination(test="not"):
            return (" and " if holds else " or ").join(condition_words(pack, part, holds=not holds) for part in when.of)
        case language.Combination():
            joint = " and " if (when.test == "all") == holds else " or "
            return joint.join(condition_words(pack, part, holds=holds) for part in when.of)
        case language.ResourcePast():
            resource = pack.resources[when.resource]
            name = resource.name.lower() + " loss" * resource.starts_full
            whose = "my" if mine else "the target's"
            return f"{whose} {name} is {'past' if holds else 'under'} {when.percent}%"
        case language.EnemyWithin():
            where = "next to me" if when.squares == 1 else f"within {when.squares} squares"
            return f"{'an' if holds else 'no'} enemy is {where}"
        case language.HasCondition():
            return f"{subject}{no} {pack.conditions[when.condition].name.lower()}"
        case language.State():
            return f"{subject}{no} {when.test.removeprefix('is_').replace('has_shield', 'carrying a shield')}"
        case language.HoldsCard():
            return f"I hold {'a' if holds else 'no'} {words(when.tag)}"
    return f"{words(when.test)}{no}".strip()


def target_words(scene: Scene, order: Order) -> str:
    if order.retreat:
        return AWAY
    if order.to:
        return square_name(order.to)
    if order.weapon:
        return IN_HAND.get(order.weapon) or scene.pack.weapons[order.weapon].name
    if isinstance(order.target, int):
        # An undo can take back the adding of a combatant.
        return scene.combatants[order.target].name if order.target < len(scene.combatants) else "someone who has left"
    return f"the {order.target}" if order.target else ""


def deed_words(scene: Scene, order: Order) -> str:
    card, link = scene.pack.playable[order.card], ""
    if order.to or order.weapon:
        link = "to"
    elif order.target is not None:
        link = "toward" if card.move else "" if "innate" in card.tags and order.card != FIRST_AID else "on"
    text = " ".join(filter(None, [card.name, link, target_words(scene, order)]))
    return text + (f", aiming at the {words(order.aim)}" if order.aim else "") + TO_SUBDUE * order.subdue


def order_words(scene: Scene, order: Order) -> str:
    deed = deed_words(scene, order)
    return f"If {condition_words(scene.pack, order.when)}: {deed}" if order.when else deed
