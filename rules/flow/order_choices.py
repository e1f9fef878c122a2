"""What an order can name. It is wider than what is legal now, because the order is for later."""

from rules.combat.cards import is_dud
from rules.combat.choosing.choices import candidates, recoveries
from rules.combat.choosing.legality import actions_and_spells, has_effect, innate_cards
from rules.combat.choosing.targets import fits, is_for_helping, reach_of, suits
from rules.combat.effects import Aimed
from rules.combat.equipment.gear import weapon_choices
from rules.combat.map import doors
from rules.content.definitions import Card
from rules.content.language import Combination, EnemyWithin, HasCondition, LeaveFight, Predicate, ResourcePast, State
from rules.content.pack import Pack
from rules.model.commands import ACT, ATTACK, MOVE, PASS, SPRINT
from rules.model.order import PICKS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import distance


def cards_for(scene: Scene, who: Combatant) -> list[str]:
    """Return all that an order can name. Whoever is down may get up, and whoever stands may fall."""
    efforts = [] if who.npc else scene.pack.efforts
    cards = [*actions_and_spells(scene, who), *who.kit, *who.hand, *who.sheet.deck]
    return [
        card
        for card in dict.fromkeys([*efforts, *cards] if who.status == "down" else [*cards, *efforts])
        if not scene.pack.playable[card].transfers
        if weapon_choices(scene, who) or not has_effect(scene.pack.playable[card], "change_weapon")
    ]


def offered_cards(scene: Scene, who: Combatant, *, standing: bool) -> list[str]:
    """Return the cards to suggest: efforts only as `standing` orders, and a recovery only to whoever needs it."""
    pack, needed = scene.pack, recoveries(scene, who)
    has_shots = any(pack.weapon(each).shots for each in (who.sheet.weapon, *who.sheet.spare_weapons))
    return [
        card
        for card in cards_for(scene, who)
        if (standing or card not in pack.efforts) and (card in needed or not pack.is_recovery(card))
        if has_shots or card != pack.reloading
        if scene.encounter.doors or not pack.playable[card].door
    ]


def menu_cards(scene: Scene, who: Combatant, *, standing: bool) -> list[str]:
    """Return the cards for the orders menu. Act is left out, since it needs typed words."""
    return [card for card in offered_cards(scene, who, standing=standing) if card != ACT]


def targets_for(scene: Scene, who: Combatant, card: str) -> list[Combatant]:
    definition, found = scene.pack.playable[card], candidates(scene, who, card)
    if definition.target == "dying":  # anyone may be, by then
        found += [other for other in scene.combatants if other.present and other is not who and other not in found]
    elif definition.suits:  # and any friend may have come to need it
        friends = [other for other in scene.combatants if other.side == who.side and definition.target != "enemy"]
        found += [other for other in friends if suits(definition, who, other) and other not in found]
    return [other for other in found if other is not who] if definition.effort else found


def directions(scene: Scene, who: Combatant, name: str) -> list[Order]:
    """Return an order for each target or weapon that a card can name. Squares are left out."""
    card = scene.pack.playable[name]
    if card.target == "none":
        spares = weapon_choices(scene, who) if has_effect(card, "change_weapon") else {}
        return [Order(card=name, weapon=weapon) for weapon in spares]
    return [
        *(Order(card=name, target=pick) for pick in PICKS),
        *([Order(card=name, retreat=True)] if card.move else []),
        *(Order(card=name, target=other.id) for other in targets_for(scene, who, name)),
    ]


def aimed_at(scene: Scene, who: Combatant, order: Order) -> list[Combatant]:
    """Return whose bodies an order's aim can name: its target's, or the nearest foe's of each build."""
    if scene.pack.playable[order.card].attack is None or order.target is None:
        return []
    if isinstance(order.target, int):
        return [scene.combatants[order.target]]
    nearest: dict[str, Combatant] = {}
    for foe in sorted(scene.enemies(who), key=lambda foe: distance(who.at, foe.at)):
        nearest.setdefault(foe.sheet.body, foe)
    return list(nearest.values())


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


def applies_to(pack: Pack, who: Combatant, when: Predicate) -> bool:
    """Return False for a condition on a resource that the combatant lacks, as characters lack morale."""
    match when:
        case Combination():
            return all(applies_to(pack, who, part) for part in when.of)
        case ResourcePast(who="owner"):
            return when.resource in who.gauges
        case HasCondition(who="owner"):
            levels = pack.conditions[when.condition].at
            return not levels or any(resource in who.gauges for resource in levels)
    return True


def conditions_for(scene: Scene, who: Combatant) -> list[Predicate]:
    return [when for when in common_conditions(scene.pack) if applies_to(scene.pack, who, when)]


def repeating(scene: Scene, who: Combatant, order: Order) -> list[Order]:
    """Return the queued orders that repeat a play, in the order tried. Empty if it makes no sense twice."""
    card = scene.pack.playable[order.card]
    target = scene.combatants[order.target] if isinstance(order.target, int) else None
    if is_dud(scene, order.card) or card.effort or scene.pack.is_recovery(order.card) or _is_done_once(card, order):
        return []
    if card.door:  # a lock that has held is worth another try
        return [order] if card.door.stat and doors.workable(scene, who, card.door) else []
    if card.move:
        return _pursuit(scene, who, order, target) if target else []
    at_a_foe = card.target == "enemy"
    if at_a_foe and target and target.side == who.side:
        return []
    still_there = target is None or (fits(scene, card, who, target) and (target.standing or is_for_helping(card)))
    drawn = order.card not in innate_cards(scene, who)
    used_up = order.card in scene.pack.items and order.card not in who.kit
    lines = [order] if still_there and not used_up else []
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
    return leaves or order.card in (PASS, ACT) or has_effect(card, "change_weapon") or card.only_reloads


def _is_a_blast(card: Card) -> bool:
    return any(isinstance(effect, Aimed) and effect.who == "around_target" for effect in card.played_effects)


def _pursuit(scene: Scene, who: Combatant, order: Order, target: Combatant) -> list[Order]:
    """Return the orders that keep moving toward someone out of reach, and attack a foe as soon as possible."""
    is_foe = target.side != who.side
    reach = reach_of(scene, who, scene.pack.playable[ATTACK]) if is_foe else 1
    if not target.standing or scene.grid.reaches(who.at, target.at, reach):
        return []
    return [Order(card=ATTACK, target=target.id), order] if is_foe else [order]


def _way_to_close(scene: Scene, who: Combatant, card: Card) -> str:
    """Choose Sprint or Move for closing in. A shooter walks, since a sprint could end in the melee."""
    body = scene.body(who)
    shoots = card.range > 1 if card.range else body.weapon is not None and body.weapon.mode == "ranged"
    return SPRINT if body.can_sprint and not shoots else MOVE
