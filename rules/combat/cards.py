"""Cards: the hand, the draw pile and the discards, and which rules a combatant holds."""

from collections.abc import Iterator
from itertools import chain

from rules.combat.fight import Context, Fight
from rules.combat.predicates import holds
from rules.content.definitions import Cause
from rules.content.language import CancelPlay, Discard, Rule, Trigger
from rules.model.events import CardDealt, CardExhausted, CardsDiscarded, CardsDrawn
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import Square

MAX_CARDS = 100  # that one combatant can own, duds included


def without(cards: tuple[str, ...], card: str) -> tuple[str, ...]:
    """Return the cards with the newest copy of one removed."""
    index = len(cards) - 1 - cards[::-1].index(card)
    return cards[:index] + cards[index + 1 :]


def is_dud(scene: Scene, card: str) -> bool:
    return "involuntary" in scene.pack.playable[card].tags


def draw(fight: Fight, who: Combatant, count: int) -> None:
    if not who.fights:
        return
    if len(who.draw) < count and who.discards:
        who.draw, who.discards = who.draw + tuple(fight.dice.shuffled(list(who.discards))), ()
    drawn, who.draw = who.draw[:count], who.draw[count:]
    if drawn:
        who.hand += drawn
        fight.emit(CardsDrawn(who.id, drawn))


def discard(fight: Fight, who: Combatant, cards: tuple[str, ...], *, by_card: bool = False) -> None:
    if cards == who.hand:
        who.hand = ()
    else:
        for card in cards:
            who.hand = without(who.hand, card)
    if cards:
        who.discards += cards
        fight.emit(CardsDiscarded(who.id, cards, by_card))


def discarded_by(scene: Scene, who: Combatant, effect: Discard) -> tuple[str, ...]:
    """Return the cards in a hand that a `discard` effect takes."""
    spared = forced_duds(scene, who) if effect.spares_forced else ()
    cards = scene.pack.cards
    fitting = [
        name for name in who.hand if (effect.tag is None or effect.tag in cards[name].tags) and name not in spared
    ]
    return tuple(fitting[-effect.count :])


def renew_hand(fight: Fight, who: Combatant) -> None:
    discard(fight, who, who.hand)
    draw(fight, who, fight.numbers.hand_size)


def deal(fight: Fight, who: Combatant, card: str) -> None:
    if not who.fights or len(who.hand + who.draw + who.discards) >= MAX_CARDS:
        return
    if len(who.hand) >= fight.numbers.hand_size:
        discard(fight, who, tuple(held for held in who.hand if not is_dud(fight, held))[-1:])
    who.hand += (card,)
    fight.emit(CardDealt(who.id, card))


def exhaust(fight: Fight, who: Combatant, card: str, *, from_hand: bool) -> None:
    if from_hand and card in who.hand:
        who.hand = without(who.hand, card)
    elif card in who.discards:
        who.discards = without(who.discards, card)
    else:
        return
    fight.emit(CardExhausted(who.id, card, dud=is_dud(fight, card)))


def may_have_rules_for(scene: Scene, who: Combatant, cause: Cause) -> bool:
    """Return False if a combatant surely holds no rule for this cause. A quick test, for speed."""
    carriers = scene.carriers.get(cause)
    return carriers is not None and (not carriers.isdisjoint(who.hand) or scene.may_bear(who, carriers))


def held_rules(scene: Scene, who: Combatant, trigger: Trigger) -> Iterator[tuple[Rule, Context]]:
    """Yield a combatant's rules for a trigger: from conditions first, then from the hand, oldest card first."""
    if not may_have_rules_for(scene, who, trigger):
        return iter(())
    return chain(condition_rules(scene, who, trigger), hand_rules(scene, who, trigger))


def condition_rules(scene: Scene, who: Combatant, trigger: Trigger) -> Iterator[tuple[Rule, Context]]:
    for name, condition in scene.modifiers(who).conditions.items():
        for rule in condition.triggers.get(trigger, ()):
            source = next((applied.source for applied in who.applied if applied.condition == name), None)
            yield rule, Context(who, condition.name, source=source)


def hand_rules(scene: Scene, who: Combatant, trigger: Trigger) -> Iterator[tuple[Rule, Context]]:
    for name in who.hand:
        card = scene.pack.cards[name]
        for rule in card.triggers.get(trigger, ()):
            yield rule, Context(who, card.name, card=name)


def objection(
    scene: Scene,
    rules: Iterator[tuple[Rule, Context]],
    tags: frozenset[str],
    target: Combatant | None = None,
    to: Square | None = None,
) -> tuple[CancelPlay, Context] | None:
    """Return the first of these `on_play_attempt` rules that cancels a play."""
    for rule, context in rules:
        context.tags, context.target, context.to = tags, target, to
        for effect in rule.effects:
            if isinstance(effect, CancelPlay) and holds(scene, rule.when, context):
                return effect, context
    return None


def is_prevented(scene: Scene, who: Combatant, tags: frozenset[str], target: Combatant | None = None) -> bool:
    """Return whether one of a combatant's conditions cancels a play with these tags."""
    return objection(scene, condition_rules(scene, who, "on_play_attempt"), tags, target) is not None


def forced_duds(scene: Scene, who: Combatant) -> list[str]:
    """Return the duds that must be played, quick ones first. A dud is forced if it cancels even an untagged play."""
    if not may_have_rules_for(scene, who, "on_play_attempt"):
        return []
    cards, forced = scene.pack.cards, []
    for name in who.hand:
        if is_dud(scene, name):
            rules = ((rule, Context(who)) for rule in cards[name].triggers.get("on_play_attempt", ()))
            if objection(scene, rules, frozenset()):
                forced.append(name)
    return sorted(forced, key=lambda name: "quick" not in cards[name].tags)
