"""Estimates how far the odds could be off, because of effects that they do not follow. It errs on the high side."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple, assert_never

from rules.combat.cards import held_rules
from rules.combat.effects import Aimed, select
from rules.combat.fight import Context
from rules.content.language import Effect, Heard, RemoveCondition, Rule, Trigger
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import distance

MAX_EFFECTS = 1000  # looked at for one question
CONDITIONS_CHANGE: tuple[Heard, ...] = ("condition_gained", "condition_lost")
WOUNDING: tuple[Heard, ...] = ("wound_effect_applied", "check_rolled", "resource_changed", *CONDITIONS_CHANGE)


class Impact(IntEnum):
    NONE = 0
    LATER_BLOWS = 1  # it may change how a blow after it falls
    OUTCOME = 2  # it may itself wound or drop the target


class Pending(NamedTuple):
    """An effect, with the owner and the target that its rule would have."""

    effect: Effect
    owner: Combatant
    target: Combatant | None


def pending_effects(effects: Iterable[Effect], owner: Combatant, target: Combatant | None) -> list[Pending]:
    return [Pending(effect, owner, target) for effect in effects]


def used_up_by(rule: Rule) -> list[str]:
    """Return the conditions that a rule removes at their bearer's next roll, if that is all that it does."""
    gone = [each.condition for each in rule.effects if isinstance(each, RemoveCondition) and each.who == "owner"]
    plain = rule.event in ("attack_rolled", "check_rolled") and rule.about == "owner" and rule.when is None
    return gone if plain and len(gone) == len(rule.effects) else []


class Reactions:
    """The rules that could react to one attacker and one target. Each is taken to fire whatever its `when`."""

    def __init__(self, scene: Scene, attacker: Combatant, target: Combatant) -> None:
        self.scene, self.attacker, self.target = scene, attacker, target
        self._listening: dict[Heard | None, list[tuple[Combatant, Rule]]] = {}
        for who in scene.combatants:
            for rule, context in held_rules(scene, who, "on_event") if who.standing else ():
                if context.card or not used_up_by(rule):
                    self._listening.setdefault(rule.event, []).append((who, rule))

    def impact(self, first: Iterable[Pending]) -> Impact:
        """Return the greatest impact of these effects, and of all that they could set off."""
        most, waiting = Impact.NONE, list(first)
        seen: set[tuple[int, int, int]] = set()
        while waiting and most < Impact.OUTCOME:
            pending = waiting.pop()
            if (key := (id(pending.effect), id(pending.owner), id(pending.target))) not in seen:
                seen.add(key)
                impact, following = self._weigh(pending)
                most = max(most, impact) if len(seen) < MAX_EFFECTS else Impact.OUTCOME
                waiting += following
        return most

    def to_events(self, events: Iterable[Heard], who: Combatant, other: Combatant | None = None) -> Iterator[Pending]:
        """Yield the effects of the rules that listen for these events happening to `who`."""
        for event in events:
            for _, rule in self.scene.pack.listeners.get(event, ()):
                yield from pending_effects(rule.effects, who, other)
            for hearer, rule in self._listening.get(event, ()):
                hears = {
                    "owner": hearer is who,
                    "target": hearer is other,
                    "ally": hearer.side == who.side and hearer is not who,
                    "enemy": hearer.side != who.side,
                    "source": any(applied.source == who.id for applied in hearer.applied),
                }
                if hears[rule.about]:
                    yield from pending_effects(rule.effects, hearer, other if rule.about == "owner" else who)

    def to_blow(self, striker: Combatant, struck: Combatant, *, rolled: bool) -> list[Pending]:
        return [
            *self.to_events(["attack_rolled"] if rolled else [], striker, struck),
            *self.to_events(["wound_taken"], struck, striker),
            *self.to_events(WOUNDING, struck),
        ]

    def _weigh(self, pending: Pending) -> tuple[Impact, list[Pending]]:
        """Return an effect's own impact, and the effects that could follow from it."""
        effect, owner, target = pending
        match effect.do:
            case "if":
                return Impact.NONE, pending_effects(effect.then + effect.otherwise, owner, target)
            case "repeat":
                return Impact.NONE, pending_effects(effect.effects, owner, target)
            case "modify" | "cancel_play" | "end_turn" | "exhaust" | "stabilise":
                return Impact.NONE, []
            case "move" | "change_weapon" | "attempt" | "play_forced" | "hand_over" | "take" | "reload" | "work_door":
                return self._impact_on(owner), []
            case "leave_fight":
                return self._impact_on(owner, gravely=True), []
            case _:
                selected = select(self.scene, effect.who, Context(owner, target=target))
                weighed = [self._weigh_on(effect, pending, who) for who in selected]
                most = max([impact for impact, _ in weighed], default=Impact.NONE)
                return most, [each for _, following in weighed for each in following]

    def _weigh_on(self, effect: Aimed, pending: Pending, who: Combatant) -> tuple[Impact, Iterable[Pending]]:
        pack, owner = self.scene.pack, pending.owner
        match effect.do:
            case "attack":
                following = self.to_blow(owner, who, rolled=True) + pending_effects(effect.on_hit, owner, who)
                return max(self._impact_on(who, gravely=True), self._impact_on(owner)), following
            case "damage":
                return self._impact_on(who, gravely=True), self.to_blow(owner, who, rolled=False)
            case "check":
                nested = pending_effects(effect.passed + effect.failed, owner, pending.target if who is owner else who)
                return self._impact_on(who), [*nested, *self.to_events(["check_rolled"], who)]
            case "change_resource":
                following = list(self.to_events(["resource_changed", *CONDITIONS_CHANGE], who))
                return self._impact_on(who, gravely=effect.resource in pack.collapse_levels), following
            case "add_condition":
                downs = pack.conditions[effect.condition].downs
                return self._impact_on(who, gravely=downs), self.to_events(CONDITIONS_CHANGE, who)
            case "remove_condition":
                return self._impact_on(who), self.to_events(CONDITIONS_CHANGE, who)
            case "push":
                near = [kind for at, kind in self.scene.ground.items() if distance(at, who.at) <= effect.squares]
                perilous = any(kind.hazard or kind.fall for kind in near)
                return self._impact_on(who, gravely=perilous), self.to_events(["moved"], who)
            case "lay_terrain":  # it hurts nobody at once, but may be under either of them for the next blow
                return Impact.LATER_BLOWS, []
            case "add_guard":
                return Impact.LATER_BLOWS if who is self.target else Impact.NONE, []
            case "deal_card":
                following = self._card_rules([effect.card], "on_draw", who)
                return self._impact_on(who), [*following, *self.to_events(["card_dealt"], who)]
            case "draw":
                return self._impact_on(who), self._card_rules(who.draw + who.discards, "on_draw", who)
            case "discard":
                return self._impact_on(who), self._card_rules(who.hand, "on_discard", who)
            case "stanch" | "rouse" | "protect":
                return self._impact_on(who), []
            case "hold_bleeding" | "resist_death":
                return Impact.NONE, []
            case "emit":
                return Impact.NONE, self.to_events(["signal"], who)
            case _:
                assert_never(effect)

    def _impact_on(self, who: Combatant, *, gravely: bool = False) -> Impact:
        if who is self.target and gravely:
            return Impact.OUTCOME
        return Impact.LATER_BLOWS if who is self.target or who is self.attacker else Impact.NONE

    def _card_rules(self, cards: Iterable[str], trigger: Trigger, who: Combatant) -> list[Pending]:
        rules = [rule for card in cards for rule in self.scene.pack.cards[card].triggers.get(trigger, ())]
        return [pending for rule in rules for pending in pending_effects(rule.effects, who, None)]
