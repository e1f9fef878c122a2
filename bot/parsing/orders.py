"""From typed options to orders. What is legal is settled only when the turn comes."""

import re

from bot.parsing.lookup import combatant_named, entry_named
from bot.present.order_words import AWAY
from rules.basics.grid import parse_square
from rules.basics.names import find, fold, listing
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_NAME, words
from rules.model.order import PICKS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.legality import check_square, has_effect
from rules.step.order_choices import aims_for, cards_for, targets_for


def action_named(scene: Scene, who: Combatant, typed: str) -> str:
    return entry_named(typed, {card: scene.pack.playable[card] for card in cards_for(scene, who)}, "action")


def order_of(scene: Scene, who: Combatant, action: str, target: str | None = None, aim: str | None = None) -> Order:
    """With no target, the action may hold one, as in "attack the nearest"."""
    if not target:
        action, target = _split(scene, who, action)
    order = _directed(scene, who, action_named(scene, who, action), (target or "").strip())
    if not aim:
        return order
    if not (places := aims_for(scene, who, order)):
        raise Refusal("invalid", f"{scene.pack.playable[order.card].name} cannot be aimed. Leave out the aim.")
    return order.model_copy(update={"aim": find(aim, ((words(name), name) for name in places), "place to aim at")})


def _split(scene: Scene, who: Combatant, typed: str) -> tuple[str, str]:
    text = re.sub(r"^(play|cast) ", "", fold(typed))
    names = sorted((fold(scene.pack.playable[card].name) for card in cards_for(scene, who)), key=len, reverse=True)
    for name in names:
        if f"{text} ".startswith(f"{name} "):
            return name, re.sub(r"^ (towards?|to|on|at) ", "", text.removeprefix(name))
    return typed, ""


def _directed(scene: Scene, who: Combatant, name: str, typed: str) -> Order:
    card, text = scene.pack.playable[name], fold(typed)
    if card.target == "none" and has_effect(card, "change_weapon"):
        spares = {weapon: scene.pack.weapons[weapon] for weapon in who.sheet.spare_weapons}
        if not typed:
            held = listing(spare.name for spare in spares.values())
            raise Refusal("invalid", f"{card.name} needs a weapon as its target: {held}.")
        return Order(card=name, weapon=entry_named(typed, spares, "spare weapon"))
    if card.target == "none":
        if typed:
            raise Refusal("invalid", f'{card.name} takes no target. Leave out "{typed[:MAX_NAME]}".')
        return Order(card=name)
    if not typed:
        if card.target == "ally":
            return Order(card=name, target=who.id)
        raise Refusal("invalid", f'{card.name} needs a target: a name, "the nearest" or "the weakest".')
    if not any(fold(other.name) == text for other in scene.encounter.roster):
        for pick in PICKS:
            if text.removeprefix("the ").removesuffix(" enemy") == pick:
                return Order(card=name, target=pick)
        if card.move and text in (AWAY, "away"):
            return Order(card=name, retreat=True)
        if card.move and (square := parse_square(typed)):
            if not scene.grid.contains(square) or square in scene.grid.walls:  # whoever stands there may yet move
                check_square(scene, square)
            return Order(card=name, to=square)
    other = combatant_named(scene, typed)
    if other not in targets_for(scene, who, name):
        raise Refusal("invalid", f"{card.name} cannot be used on {other.name} ({other.status}). Choose another target.")
    return Order(card=name, target=other.id)
