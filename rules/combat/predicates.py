"""Whether a predicate of the card language holds. Nothing here rolls or changes anything."""

from typing import assert_never

from rules.combat.conditions import is_drained
from rules.combat.fight import Context
from rules.content import language
from rules.content.language import Party, Predicate
from rules.model import events
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.grid import distance
from rules.util.terms import RANK


def holds(scene: Scene, predicate: Predicate | None, context: Context) -> bool:
    if predicate is None:
        return True
    owner, event = context.owner, context.event
    match predicate.test:
        case "card_has_tag":
            return predicate.tag in context.tags
        case "event_names":
            return name_of(event) == predicate.name
        case "wound_at_least":
            return isinstance(event, events.WoundTaken) and RANK[event.severity] >= RANK[predicate.severity]
        case "all" | "any" | "not":
            return _combination_holds(scene, predicate, context)
        case "wields":
            weapon = scene.body(owner).weapon
            return weapon is not None and weapon.mode in predicate.modes
        case "holds_card":
            return any(predicate.tag in scene.pack.cards[card].tags for card in owner.hand)
        case "has_condition":
            who = _party(predicate.who, context)
            if who and predicate.from_target:
                sources = [each.source for each in who.applied if each.condition == predicate.condition]
                return None in sources or (context.target is not None and context.target.id in sources)
            return who is not None and predicate.condition in scene.modifiers(who).conditions
        case "resource_past":
            who = _party(predicate.who, context)
            return who is not None and scene.used(who, predicate.resource) >= predicate.percent / 100
        case "is_down":
            who = _party(predicate.who, context)
            return who is not None and who.downfall in predicate.how
        case "enemy_within":
            return any(scene.grid.is_near(owner.at, enemy.at, predicate.squares) for enemy in scene.enemies(owner))
        case "is_standing" | "is_bleeding" | "is_injured" | "has_shield" | "is_dying" | "can_be_roused" | "has_morale":
            who = _party(predicate.who, context)
            return who is not None and _is_in_state(scene, who, predicate)
        case (
            "target_is_source" | "moves_toward_source" | "discarded_by_card"
            | "target_is_owner" | "target_is_ally" | "beside_bystander"
        ):  # fmt: skip
            return _is_the_case(scene, predicate, context)
        case _:
            assert_never(predicate)


def _combination_holds(scene: Scene, combination: language.Combination, context: Context) -> bool:
    work.spend(1 + len(combination.of) // 4)
    deciding = combination.test != "all"  # one part that comes out so settles it
    for part in combination.of:
        if holds(scene, part, context) == deciding:
            return combination.test == "any"
    return combination.test != "any"


def _party(party: Party, context: Context) -> Combatant | None:
    return context.owner if party == "owner" else context.target


def _is_in_state(scene: Scene, who: Combatant, predicate: language.State) -> bool:
    match predicate.test:
        case "is_standing":
            return who.standing
        case "is_bleeding":
            return scene.bleeding(who) > 0
        case "is_injured":
            return bool(scene.body(who).injuries)
        case "has_shield":
            return scene.body(who).shield_guard > 0
        case "is_dying":
            return who.downfall == "dying"
        case "can_be_roused":
            return can_be_roused(scene, who)
        case "has_morale":
            return "morale" in who.resources


def can_be_roused(scene: Scene, who: Combatant) -> bool:
    """Return whether rousing would get someone up. It lifts no status and restores no blood."""
    if who.roused or who.downfall not in ("knocked_out", "incapacitated"):
        return False
    by_status = any(scene.pack.conditions[each.condition].downs for each in who.applied)
    return not (by_status or is_drained(scene, who))


def _is_the_case(scene: Scene, predicate: language.Circumstance, context: Context) -> bool:
    source = None if context.source is None else scene.combatants[context.source]
    match predicate.test:
        case "target_is_source":
            return source is not None and context.target is source
        case "moves_toward_source":
            if source is None or context.to is None or not source.present:
                return False
            return distance(context.to, source.at) < distance(context.owner.at, source.at)
        case "target_is_owner":
            return context.target is context.owner
        case "target_is_ally":
            target = context.target
            return target is not None and target is not context.owner and target.side == context.owner.side
        case "beside_bystander":
            at = context.owner.at
            return any(each.role and each.present and scene.grid.reaches(at, each.at, 1) for each in scene.combatants)
        case "discarded_by_card":
            return isinstance(context.event, events.CardsDiscarded) and context.event.by_card


def name_of(event: events.Event | None) -> str | None:
    """Return the name that `event_names` compares: the event's condition, card, resource and so on."""
    match event:
        case events.ConditionGained() | events.ConditionLost():
            return event.condition
        case events.CardPlayed() | events.CardDealt():
            return event.card
        case events.ResourceChanged():
            return event.resource
        case events.WoundEffectApplied():
            return event.effect
        case events.AttackRolled():
            return event.outcome
        case events.Signal():
            return event.name
    return None
