"""The orders that make a play again next turn, by when its target may be down or gone, and its card discarded."""

from rules.content.definitions import Card
from rules.content.language import LeaveFight
from rules.model.commands import ACT, ATTACK, MOVE, PASS, SPRINT
from rules.model.order import Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.cards import is_dud
from rules.play.effects import Aimed
from rules.play.legality import fits, has_effect, innate_cards, is_a_help, reach_of


def repeating(scene: Scene, who: Combatant, order: Order) -> list[Order]:
    """The lines for a queue, in the order that they are tried. None for a play that makes no sense twice."""
    card = scene.pack.playable[order.card]
    target = scene.combatants[order.target] if isinstance(order.target, int) else None
    if is_dud(scene, order.card) or _is_done_once(card, order):
        return []
    if card.move:
        return _going_on(scene, who, order, target) if target else []
    at_a_foe = card.target == "enemy"
    if at_a_foe and target and target.side == who.side:
        return []
    still_there = target is None or (fits(scene, card, who, target) and (target.standing or is_a_help(card)))
    drawn = order.card not in innate_cards(scene, who)
    used_up = order.card in scene.pack.items and order.card not in who.kit
    lines = [order] * (still_there and not used_up)
    if drawn and at_a_foe and still_there:
        lines.append(Order(card=ATTACK, target=order.target, subdue=order.subdue))
    if drawn or at_a_foe:
        # The aim was chosen for one foe's armour, and a blast for who stood around them, so neither is passed on.
        instead = ATTACK if drawn or _is_a_blast(card) else order.card
        closing = _way_to_close(scene, who, scene.pack.playable[instead])
        lines += [Order(card=instead, target="nearest", subdue=order.subdue), Order(card=closing, target="nearest")]
    return lines


def _is_done_once(card: Card, order: Order) -> bool:
    leaves = any(isinstance(effect, LeaveFight) for effect in card.played_effects)
    return leaves or order.card in (PASS, ACT) or has_effect(card, "change_weapon")


def _is_a_blast(card: Card) -> bool:
    return any(isinstance(effect, Aimed) and effect.who == "around_target" for effect in card.played_effects)


def _going_on(scene: Scene, who: Combatant, order: Order, target: Combatant) -> list[Order]:
    """Toward someone who is still out of reach. A foe is attacked as soon as they can be."""
    is_foe = target.side != who.side
    reach = reach_of(scene, who, scene.pack.playable[ATTACK]) if is_foe else 1
    if not target.standing or scene.grid.reaches(who.at, target.at, reach):
        return []
    return [Order(card=ATTACK, target=target.id)] * is_foe + [order]


def _way_to_close(scene: Scene, who: Combatant, card: Card) -> str:
    """A sprint could carry someone who shoots into the melee."""
    body = scene.body(who)
    shoots = card.range > 1 if card.range else body.weapon is not None and body.weapon.mode == "ranged"
    return SPRINT if body.can_sprint and not shoots else MOVE
