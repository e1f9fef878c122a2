"""What an order can name. It is wider than what is legal now, because the order is for later."""

from rules.model.commands import ACT
from rules.model.order import PICKS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.choices import candidates
from rules.play.legality import has_effect, innate_cards


def cards_for(scene: Scene, who: Combatant) -> list[str]:
    return [
        card
        for card in dict.fromkeys([*innate_cards(scene, who), *who.hand, *who.sheet.deck])
        if who.sheet.spare_weapons or not has_effect(scene.pack.playable[card], "change_weapon")
    ]


def menu_cards(scene: Scene, who: Combatant) -> list[str]:
    """Act is nothing without typed words."""
    return [card for card in cards_for(scene, who) if card != ACT]


def targets_for(scene: Scene, who: Combatant, card: str) -> list[Combatant]:
    found = candidates(scene, who, card)
    if scene.pack.playable[card].target == "dying":  # anyone may be, by then
        found += [other for other in scene.combatants if other.present and other is not who and other not in found]
    return found


def directions(scene: Scene, who: Combatant, name: str) -> list[Order]:
    """Every way of pointing a card, squares aside. There is none for a card that needs no choice."""
    card = scene.pack.playable[name]
    if card.target == "none":
        spares = dict.fromkeys(who.sheet.spare_weapons) if has_effect(card, "change_weapon") else {}
        return [Order(card=name, weapon=weapon) for weapon in spares]
    return [
        *(Order(card=name, target=pick) for pick in PICKS),
        *([Order(card=name, retreat=True)] if card.move else []),
        *(Order(card=name, target=other.id) for other in targets_for(scene, who, name)),
    ]


def aims_for(scene: Scene, who: Combatant, order: Order) -> list[str]:
    attack = scene.pack.playable[order.card].attack
    if attack is None or order.target is None:
        return []
    targets = [scene.combatants[order.target]] if isinstance(order.target, int) else scene.enemies(who)
    places = {name: row for target in targets for name, row in scene.plan(target).locations.items()}
    return [name for name, row in places.items() if attack.aim in (None, name, row.kind)]
