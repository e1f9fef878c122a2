"""How far the effects that the odds do not follow could move them. In doubt, it says that they could."""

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

MAX_DEEDS = 1000  # looked at for one question
CONDITIONS_CHANGE: tuple[Heard, ...] = ("condition_gained", "condition_lost")
WOUNDING: tuple[Heard, ...] = ("wound_effect_applied", "check_rolled", "resource_changed", *CONDITIONS_CHANGE)


class Sway(IntEnum):
    NONE = 0
    LATER_BLOWS = 1  # it may change how a blow after it falls
    OUTCOME = 2  # it may itself wound or drop the target


class Deed(NamedTuple):
    """An effect, with the owner and the target that its rule would have."""

    effect: Effect
    owner: Combatant
    target: Combatant | None


def deeds(effects: Iterable[Effect], owner: Combatant, target: Combatant | None) -> list[Deed]:
    return [Deed(effect, owner, target) for effect in effects]


def used_up_by(rule: Rule) -> list[str]:
    """The conditions that go with their bearer's next roll, if that is all that the rule does. The odds follow this."""
    gone = [each.condition for each in rule.effects if isinstance(each, RemoveCondition) and each.who == "owner"]
    plain = rule.event in ("attack_rolled", "check_rolled") and rule.about == "owner" and rule.when is None
    return gone if plain and len(gone) == len(rule.effects) else []


class Bystanders:
    """The rules around one attacker and one target. Each is taken to fire whatever its `when`."""

    def __init__(self, scene: Scene, attacker: Combatant, target: Combatant) -> None:
        self.scene, self.attacker, self.target = scene, attacker, target
        self._listening: dict[Heard | None, list[tuple[Combatant, Rule]]] = {}
        for who in scene.combatants:
            for rule, context in held_rules(scene, who, "on_event") if who.standing else ():
                if context.card or not used_up_by(rule):
                    self._listening.setdefault(rule.event, []).append((who, rule))

    def sway(self, first: Iterable[Deed]) -> Sway:
        """Of these, and of all that they could set off."""
        most, waiting = Sway.NONE, list(first)
        seen: set[tuple[int, int, int]] = set()
        while waiting and most < Sway.OUTCOME:
            deed = waiting.pop()
            if (key := (id(deed.effect), id(deed.owner), id(deed.target))) not in seen:
                seen.add(key)
                sway, following = self._weigh(deed)
                most = max(most, sway) if len(seen) < MAX_DEEDS else Sway.OUTCOME
                waiting += following
        return most

    def answers(self, events: Iterable[Heard], who: Combatant, other: Combatant | None = None) -> Iterator[Deed]:
        """What rules would do on hearing that these happened to someone."""
        for event in events:
            for _, rule in self.scene.pack.listeners.get(event, ()):
                yield from deeds(rule.effects, who, other)
            for hearer, rule in self._listening.get(event, ()):
                hears = {
                    "owner": hearer is who,
                    "target": hearer is other,
                    "ally": hearer.side == who.side and hearer is not who,
                    "enemy": hearer.side != who.side,
                    "source": any(applied.source == who.id for applied in hearer.applied),
                }
                if hears[rule.about]:
                    yield from deeds(rule.effects, hearer, other if rule.about == "owner" else who)

    def answers_to_blow(self, striker: Combatant, struck: Combatant, *, rolled: bool) -> list[Deed]:
        return [
            *self.answers(["attack_rolled"] if rolled else [], striker, struck),
            *self.answers(["wound_taken"], struck, striker),
            *self.answers(WOUNDING, struck),
        ]

    def _weigh(self, deed: Deed) -> tuple[Sway, list[Deed]]:
        """Its own sway, and what could follow from it."""
        effect, owner, target = deed
        match effect.do:
            case "if":
                return Sway.NONE, deeds(effect.then + effect.otherwise, owner, target)
            case "repeat":
                return Sway.NONE, deeds(effect.effects, owner, target)
            case "modify" | "cancel_play" | "end_turn" | "exhaust" | "stabilise":
                return Sway.NONE, []
            case "move" | "change_weapon" | "attempt" | "play_forced":
                return self._touching(owner), []
            case "leave_fight":
                return self._touching(owner, gravely=True), []
            case _:
                weighed = [self._weigh_on(effect, deed, who) for who in self._selected(effect, deed)]
                most = max([sway for sway, _ in weighed], default=Sway.NONE)
                return most, [each for _, following in weighed for each in following]

    def _selected(self, effect: Aimed, deed: Deed) -> list[Combatant]:
        return select(self.scene, effect.who, Context(deed.owner, target=deed.target))

    def _weigh_on(self, effect: Aimed, deed: Deed, who: Combatant) -> tuple[Sway, Iterable[Deed]]:
        pack, owner = self.scene.pack, deed.owner
        match effect.do:
            case "attack":
                following = self.answers_to_blow(owner, who, rolled=True) + deeds(effect.on_hit, owner, who)
                return max(self._touching(who, gravely=True), self._touching(owner)), following
            case "damage":
                return self._touching(who, gravely=True), self.answers_to_blow(owner, who, rolled=False)
            case "check":
                nested = deeds(effect.passed + effect.failed, owner, deed.target if who is owner else who)
                return self._touching(who), [*nested, *self.answers(["check_rolled"], who)]
            case "change_resource":
                following = list(self.answers(["resource_changed", *CONDITIONS_CHANGE], who))
                return self._touching(who, gravely=effect.resource in pack.collapse_levels), following
            case "add_condition":
                downs = pack.conditions[effect.condition].downs
                return self._touching(who, gravely=downs), self.answers(CONDITIONS_CHANGE, who)
            case "remove_condition":
                return self._touching(who), self.answers(CONDITIONS_CHANGE, who)
            case "push":
                near = [kind for at, kind in self.scene.ground.items() if distance(at, who.at) <= effect.squares]
                perilous = any(kind.hazard or kind.fall for kind in near)
                return self._touching(who, gravely=perilous), self.answers(["moved"], who)
            case "lay_terrain":  # it hurts nobody at once, but may be under either of them for the next blow
                return Sway.LATER_BLOWS, []
            case "add_guard":
                return Sway.LATER_BLOWS if who is self.target else Sway.NONE, []
            case "deal_card":
                following = self._card_rules([effect.card], "on_draw", who)
                return self._touching(who), [*following, *self.answers(["card_dealt"], who)]
            case "draw":
                return self._touching(who), self._card_rules(who.draw + who.discards, "on_draw", who)
            case "discard":
                return self._touching(who), self._card_rules(who.hand, "on_discard", who)
            case "stanch" | "rouse" | "protect":
                return self._touching(who), []
            case "emit":
                return Sway.NONE, self.answers(["signal"], who)
            case _:
                assert_never(effect)

    def _touching(self, who: Combatant, *, gravely: bool = False) -> Sway:
        if who is self.target and gravely:
            return Sway.OUTCOME
        return Sway.LATER_BLOWS if who is self.target or who is self.attacker else Sway.NONE

    def _card_rules(self, cards: Iterable[str], trigger: Trigger, who: Combatant) -> list[Deed]:
        rules = [rule for card in cards for rule in self.scene.pack.cards[card].triggers.get(trigger, ())]
        return [deed for rule in rules for deed in deeds(rule.effects, who, None)]
