"""From typed options to orders. What is legal is settled only when the turn comes."""

import re

from bot.parsing.lookup import combatant_named, destination_named, entry_named, require_in_these_rules, weapon_named
from bot.parsing.places import aim_named
from bot.present.order_words import AWAY
from rules.basics.names import fold, listing, matches
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_NAME, words
from rules.model.commands import DEFEND, DEFEND_ALLY
from rules.model.order import PICKS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.gear import weapon_choices
from rules.play.legality import check_square, check_weapon_subdues, has_effect, require_action
from rules.step.order_choices import aims_for, cards_for, targets_for


def action_named(scene: Scene, who: Combatant, typed: str) -> str:
    require_in_these_rules(scene.pack, typed)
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
    targets = [scene.combatants[order.target]] if isinstance(order.target, int) else scene.enemies(who)
    if (location := aim_named(scene, targets, aim, "place to aim at")) not in places:
        raise Refusal(
            "invalid", f"That cannot be aimed at the {words(location)}. Choose from: {listing(map(words, places))}."
        )
    return order.model_copy(update={"aim": location})


def _split(scene: Scene, who: Combatant, typed: str) -> tuple[str, str]:
    """The longest action that the text starts with, and the rest. Both stay as typed, since an exact name wins."""
    text = re.sub(r"(?i)^(play|cast)\s+", "", typed.strip())
    names = {fold(scene.pack.playable[card].name) for card in cards_for(scene, who)}
    for gap in reversed(list(re.finditer(r"[\s_-]+|$", text[: 2 * MAX_NAME]))):
        if fold(text[: gap.start()]) in names:
            return text[: gap.start()], re.sub(r"(?i)^(towards?|to|on|at)\s+", "", text[gap.end() :])
    return typed, ""


def _directed(scene: Scene, who: Combatant, name: str, typed: str) -> Order:
    if (
        name == DEFEND
        and typed
        and (named := matches(typed, ((each.name, each.id) for each in scene.encounter.roster)))
    ):
        if [each for _, each in named] == [who.id]:
            return Order(card=DEFEND)
        require_action(scene.pack, DEFEND_ALLY)
        name = DEFEND_ALLY
    card, text = scene.pack.playable[name], fold(typed)
    if card.target == "none" and has_effect(card, "change_weapon"):
        spares = weapon_choices(scene, who)
        if not typed:
            held = listing(spare.name for spare in spares.values())
            raise Refusal("invalid", f"{card.name} needs a weapon as its target: {held}.")
        return Order(card=name, weapon=weapon_named(scene, who, typed))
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
    other = destination_named(scene, who, typed) if card.move else combatant_named(scene, typed)
    if not isinstance(other, Combatant):
        if not scene.grid.contains(other) or other in scene.grid.walls:  # whoever stands there may yet move
            check_square(scene, other)
        return Order(card=name, to=other)
    if other not in targets_for(scene, who, name):
        raise Refusal("invalid", f"{card.name} cannot be used on {other.name} ({other.status}). Choose another target.")
    return Order(card=name, target=other.id)


def to_subdue(scene: Scene, who: Combatant, lines: list[Order]) -> list[Order]:
    """A fallback that attacks must not kill where the first line would not."""
    if scene.pack.playable[lines[0].card].attack is None:
        raise Refusal("invalid", "Only an attack can subdue. Leave subdue out.")
    check_weapon_subdues(scene, who)
    return [line.model_copy(update={"subdue": bool(scene.pack.playable[line.card].attack)}) for line in lines]
