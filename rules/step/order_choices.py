"""What an order can name. It is wider than what is legal now, because the order is for later."""

from rules.content.language import Combination, EnemyWithin, HasCondition, Predicate, ResourcePast, State
from rules.content.pack import Pack
from rules.model.commands import ACT
from rules.model.order import PICKS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.choices import candidates
from rules.play.gear import weapon_choices
from rules.play.legality import at_hand, has_effect, suits


def cards_for(scene: Scene, who: Combatant) -> list[str]:
    return [
        card
        for card in dict.fromkeys([*at_hand(scene, who), *who.hand, *who.sheet.deck])
        if weapon_choices(scene, who) or not has_effect(scene.pack.playable[card], "change_weapon")
    ]


def menu_cards(scene: Scene, who: Combatant) -> list[str]:
    """Act is nothing without typed words."""
    return [card for card in cards_for(scene, who) if card != ACT]


def targets_for(scene: Scene, who: Combatant, card: str) -> list[Combatant]:
    definition, found = scene.pack.playable[card], candidates(scene, who, card)
    if definition.target == "dying":  # anyone may be, by then
        found += [other for other in scene.combatants if other.present and other is not who and other not in found]
    elif definition.suits:  # and any friend may have come to need it
        friends = [other for other in scene.combatants if other.side == who.side and definition.target != "enemy"]
        found += [other for other in friends if suits(definition, who, other) and other not in found]
    return found


def directions(scene: Scene, who: Combatant, name: str) -> list[Order]:
    """Every way of pointing a card, squares aside. There is none for a card that needs no choice."""
    card = scene.pack.playable[name]
    if card.target == "none":
        spares = weapon_choices(scene, who) if has_effect(card, "change_weapon") else {}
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


def common_conditions(pack: Pack) -> list[Predicate]:
    beside = EnemyWithin(test="enemy_within", squares=1)
    return [
        State(test="is_bleeding"),
        State(test="is_injured"),
        beside,
        Combination(test="not", of=[beside]),
        EnemyWithin(test="enemy_within", squares=3),
        *(
            ResourcePast(test="resource_past", resource=resource, percent=percent)
            for resource in pack.resources
            for percent in (20, 40, 60, 80)
        ),
    ]


def bears_on(pack: Pack, who: Combatant, when: Predicate) -> bool:
    """False for a condition on a resource that they lack, as a player's character lacks morale."""
    match when:
        case Combination():
            return all(bears_on(pack, who, part) for part in when.of)
        case ResourcePast(who="owner"):
            return when.resource in who.resources
        case HasCondition(who="owner"):
            levels = pack.conditions[when.condition].at
            return not levels or any(resource in who.resources for resource in levels)
    return True


def conditions_for(scene: Scene, who: Combatant) -> list[Predicate]:
    return [when for when in common_conditions(scene.pack) if bears_on(scene.pack, who, when)]
