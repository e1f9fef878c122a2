"""What a play is worth, judged from its effects alone. Putting an unhurt enemy down is worth 1."""

from dataclasses import dataclass
from math import inf
from typing import assert_never

from rules.ai import support_value, terrain_value
from rules.ai.damage_estimate import POINT, TURN, Spot, Spots, mean_harm, spots
from rules.combat.aid import falls_on, protector_of
from rules.combat.aims import aim_of, part_penalty, risks, split_aim
from rules.combat.attacks import Matchup, dp_of
from rules.combat.cards import discarded_by, is_dud, is_prevented
from rules.combat.checks import check_reasons, effect_reasons, total
from rules.combat.choosing.legality import legal
from rules.combat.effects import Aimed, select
from rules.combat.equipment import shots
from rules.combat.fight import Context
from rules.combat.goals import is_fair_game
from rules.combat.map.free_attacks import MOVING
from rules.combat.plays import casting_reasons, evasion_reasons
from rules.combat.predicates import holds
from rules.content import language
from rules.content.definitions import Card, Condition, Spell
from rules.content.language import Effect
from rules.content.pack import Tactics
from rules.model.commands import Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.grid import distance

NUDGE = 0.02  # a small advantage, such as a card drawn
DUD = 0.04
DISARMED = TURN / 3  # no guard for a while, and an action to end it
HOLD_KEPT = 0.7  # the share of a round that a hold lasts, since a wound to the holder ends it
BROKEN_WILL = 0.3  # taking the last of a foe's morale, beyond the morale itself
THROWN, DOSE = 0.02, 0.08  # using up an item on a foe, or on a friend who may need it more later
FRIENDLY_FIRE = 2  # how many times an ally's harm outweighs an enemy's


@dataclass(slots=True)
class Worth:
    """A play's score, with the place to aim at if the score depends on aiming."""

    value: float
    aim: str | None = None


NOTHING = Worth(0)

Boon = (
    language.AddGuard
    | language.AddCondition
    | language.RemoveCondition
    | language.ChangeResource
    | language.DealCard
    | language.Draw
    | language.Discard
)
Direct = (
    Boon
    | language.Damage
    | language.Push
    | language.LayTerrain
    | language.Stanch
    | language.HoldBleeding
    | language.ResistDeath
    | language.Rouse
    | language.Protect
)


class Scorer:
    """Scores the plays of one combatant, at one moment."""

    def __init__(self, scene: Scene, who: Combatant, tactics: Tactics, *, may_aim: bool) -> None:
        self.scene, self.who, self.tactics, self.may_aim = scene, who, tactics, may_aim
        self._matchups: dict[tuple[int, int], Matchup] = {}
        self._harm_weights: dict[int, float] = {}
        self._risks: dict[tuple[int, str, str], float] = {}

    def of(self, name: str, card: Card, target: Combatant | None) -> Worth:
        """Score playing the card on this target, and choose where to aim it."""
        if target and card.attack is None:
            target = falls_on(self.scene, card, self.who, target)
        context = Context(self.who, card.name, name, target=target, tags=card.tag_set)
        worth = NOTHING
        for rule in card.triggers.get("on_play", ()):
            if rule.when is None or holds(self.scene, rule.when, context):
                worth = self._effects(rule.effects, context, worth)
        if name in self.who.kit:
            return Worth(worth.value - (THROWN if card.target == "enemy" else DOSE), worth.aim)
        return Worth(self._spell(card, worth.value, target), worth.aim) if isinstance(card, Spell) else worth

    def _spell(self, spell: Spell, worth: float, target: Combatant | None) -> float:
        scene, who = self.scene, self.who
        worth *= self.tactics.spells * self._chance(total(casting_reasons(scene, who, spell)))
        if target and (dodge := evasion_reasons(scene, who, spell, target)):
            worth *= 1 - self._chance(total(dodge))
        collapse = scene.pack.collapse_levels.get("trauma", scene.pack.resources["trauma"].maximum)
        left = collapse - who.resources["trauma"]
        if not spell.strain:
            return worth
        return worth - self.tactics.caution * spell.strain / left / 2 if spell.strain < left else -1

    def _chance(self, target: int) -> float:
        numbers = self.scene.numbers
        return _faces(target, numbers.lowest_target, numbers.highest_target) / 100

    def _effects(self, effects: list[Effect], context: Context, so_far: Worth = NOTHING) -> Worth:
        scene, value, aim = self.scene, so_far.value, so_far.aim
        work.spend(2 * len(effects))
        for effect in effects:
            match effect.do:
                case "attack" | "check":
                    for other in self._falls_on(effect, context):
                        if effect.do == "attack":
                            worth = self._attack(effect, context, other)
                        else:
                            worth = self._check(effect, context, other)
                        value, aim = value + worth.value, worth.aim or aim
                case "if":
                    branch = effect.then if holds(scene, effect.when, context) else effect.otherwise
                    worth = self._effects(branch, context)
                    value, aim = value + worth.value, worth.aim or aim
                case "repeat":
                    once = self._effects(effect.effects, context)
                    value, aim = value + effect.times * once.value, once.aim or aim
                case "leave_fight":
                    value -= 1
                case "exhaust":
                    value += DUD if "involuntary" in context.tags else 0
                case "end_turn":
                    value -= TURN if "quick" in context.tags else 0
                case (
                    "move"
                    | "stabilise"
                    | "change_weapon"
                    | "play_forced"
                    | "hand_over"
                    | "take"
                    | "reload"
                    | "work_door"
                ):
                    pass  # tactics have reasons of their own for these
                case "emit" | "attempt" | "modify" | "cancel_play":
                    pass
                case _:
                    for other in self._falls_on(effect, context):
                        value += self._effect_on(effect, context, other)
        return Worth(value, aim)

    def _falls_on(self, effect: Aimed, context: Context) -> list[Combatant]:
        others = select(self.scene, effect.who, context)
        if len(others) > 1:
            work.spend(len(others))
        return others

    def _effect_on(self, effect: Direct, context: Context, other: Combatant) -> float:
        scene, who = self.scene, self.who
        loyalty = 1 if other is who else self.tactics.loyalty
        match effect.do:
            case "damage":
                harm = mean_harm(scene, other, dp_of(scene, who, effect), effect.damage, effect.speed, effect.style)
                return harm * self._harm_weight(other)
            case "push":
                return self._push(effect, context, other)
            case "lay_terrain":
                harms = terrain_value.harms_of_laying(scene, effect, other.at)
                return sum([harm * self._harm_weight(each) for each, harm in harms])
            case "stanch":
                good = loyalty * support_value.of_stanching(scene, other)
            case "hold_bleeding":
                good = support_value.of_holding_bleeding(scene, other)
            case "resist_death":
                good = support_value.of_resisting_death(scene, other, effect.amount)
            case "rouse":
                good = loyalty * support_value.of_rousing(scene, other, effect.percent)
            case "protect":
                good = support_value.of_protecting(scene, who, other, effect.guard, loyalty)
            case _:
                good = 0 if other.role == "object" else self._good_for(effect, other)
                if other is who and good < 0:
                    return good * self.tactics.caution
                return good if self._is_spared(other) else -good
        return good if self._is_spared(other) else -abs(good)

    def _is_spared(self, other: Combatant) -> bool:
        """Return whether someone is a friend, or a bystander or object whom none of the side's goals names."""
        return not is_fair_game(self.scene, self.who, other) if other.role else other.side == self.who.side

    def _check(self, check: language.Check, context: Context, other: Combatant) -> Worth:
        opponent = context.target if other is self.who else self.who
        then = context if other is self.who else _retargeted(context, other)
        passed = self._effects(check.passed, then) if check.passed else NOTHING
        failed = self._effects(check.failed, then) if check.failed else NOTHING
        chance = self._chance(total(effect_reasons(self.scene, check, other, opponent)))
        return Worth(chance * passed.value + (1 - chance) * failed.value, failed.aim or passed.aim)

    def _harm_weight(self, other: Combatant) -> float:
        """Return what harm to someone is worth: more if they are hurt or an elite, and below 0 for a friend."""
        weight = self._harm_weights.get(other.id)
        if weight is None:
            keenness = (1 + self.tactics.opportunism * support_value.hurt(self.scene, other)) * other.might
            weight = self._harm_weights[other.id] = -FRIENDLY_FIRE if self._is_spared(other) else keenness
        return weight

    def _attack(self, attack: language.Attack, context: Context, other: Combatant) -> Worth:
        scene, weapon = self.scene, self.scene.body(self.who).weapon
        if weapon is None or other is self.who:
            return NOTHING
        may_aim, cover = self.may_aim and other is context.target, 0
        if (protector := protector_of(scene, other, self.who)) and protector.protects:
            may_aim = may_aim and protector.sheet.body == other.sheet.body
            other, (_, cover) = protector, protector.protects
        matchup = self._matchups.get((other.id, cover))
        if matchup is None:
            matchup = self._matchups[other.id, cover] = Matchup(scene, self.who, other, weapon, cover)
        target, places = matchup.to_hit(attack), spots(scene, other, *matchup.blow(attack), weapon.blow_style)
        on_hit = self._effects(attack.on_hit, _retargeted(context, other)) if attack.on_hit else NOTHING
        extra, aim, weight, numbers = on_hit.value, on_hit.aim, self._harm_weight(other), scene.numbers
        lowest, highest = numbers.lowest_target, numbers.highest_target
        rolls: float = attack.attacks or weapon.attacks
        rolls = min(rolls, shots.left_in(scene, self.who, weapon) or rolls) / 100

        def value(spot: Spot, number: int, least: int) -> float:
            harm = spot.harm
            for name, chance in spot.injuries:
                harm += chance * self._risk(other, spot.location, name)
            return _faces(number + spot.armour, least, highest) * (harm * weight + extra)

        worth, margin, named = 0.0, self.tactics.aim_margin, None
        if attack.aim:
            named = aim_of(scene, other, attack, None) or scene.plan(other).core
            location = split_aim(named)[0]
            # A part that is not listed is no better than its location, which then stands for it.
            spot = next(each for each in places.parts + places.locations if each.aim in (named, location))
            worth = value(spot, target, 1)
        else:
            for spot in places.locations:
                worth += spot.share * value(spot, target, lowest)
        if may_aim:
            choices, by_habit = self._aims(other, places, named)
            to_beat = -inf if by_habit else worth * margin
            for spot in choices:
                if (aimed := value(spot, target + part_penalty(scene, attack, spot.part), 1)) > to_beat:
                    worth, to_beat, aim = aimed, aimed, spot.aim
        return Worth(rolls * worth, aim)

    def _risk(self, victim: Combatant, location: str, name: str) -> float:
        """Return the harm of an injury that threatens a condition, beyond the wound itself."""
        if (key := (victim.id, location, name)) not in self._risks:
            scene, injury, harm = self.scene, self.scene.pack.injuries[name], 0.0
            if (name, injury) in risks(scene, victim, location, injury.parts[0]):
                resists = self._chance(total(check_reasons(scene, victim, injury.stat, injury.difficulty)))
                harm = -(1 - resists) * self._condition(scene.pack.conditions[name], victim)
            self._risks[key] = harm
        return self._risks[key]

    def _aims(self, other: Combatant, places: Spots, named: str | None) -> tuple[list[Spot], bool]:
        """Return the places to consider aiming at, and whether habit aims there whatever the score.

        A card that has `named` a location leaves only the choice of a part of it.
        """
        habit, body = self.tactics.always_aims_at, self.scene.body(other)
        parts = places.parts if self.scene.numbers.aimed_part is not None else []
        left = [spot for spot in parts if spot.location == named] if named else places.locations + parts
        if body.severed or body.lost:
            left = [
                each
                for each in left
                if each.location not in body.severed and (each.location, each.part) not in body.lost
            ]
        habitual = [spot for spot in left if habit in (spot.location, spot.kind)] if habit and not named else []
        return habitual or left, bool(habitual)

    def _push(self, push: language.Push, context: Context, other: Combatant) -> float:
        room = self._room(push, context, other)
        if not self.scene.encounter.terrain:
            return room
        # They may have to walk up first, which decides the way that it goes.
        target = context.target and context.target.id
        prepared = (
            legal(self.scene, Play(actor=self.who.id, card=context.card, target=target)) if context.card else None
        )
        start = (prepared and prepared.ends_on) or self.who.at
        return room + terrain_value.harm_of_push(self.scene, start, other, push.squares) * self._harm_weight(other)

    def _room(self, push: language.Push, context: Context, other: Combatant) -> float:
        """Score the space that a push makes. It is bad if it leaves nobody to strike with the rest of the turn."""
        scene, who = self.scene, self.who
        weapon = scene.body(who).weapon
        reach = weapon.range if weapon else 1
        if other.side == who.side or other.role:
            return 0
        if "quick" not in context.tags:
            return TURN if self._is_stranded(other, push.squares) else NUDGE
        gaps = (distance(who.at, enemy.at) + (push.squares if enemy is other else 0) for enemy in scene.enemies(who))
        return NUDGE if any(gap <= reach for gap in gaps) else -TURN

    def _is_stranded(self, foe: Combatant, squares: int) -> bool:
        """Return whether a foe pushed this far could neither strike anyone nor come back in time to."""
        scene, weapon = self.scene, self.scene.body(foe).weapon
        if weapon is None or any(distance(foe.at, each.at) + squares <= weapon.range for each in scene.enemies(foe)):
            return False
        rooted = is_prevented(scene, foe, frozenset({MOVING}))
        return rooted or scene.modifiers(foe).actions == 1

    def _good_for(self, effect: Boon, other: Combatant) -> float:
        """Return how much an effect benefits the combatant it falls on."""
        scene = self.scene
        match effect.do:
            case "add_condition":
                condition = scene.pack.conditions[effect.condition]
                if effect.condition in (*scene.modifiers(other).conditions, *other.had, *other.sheet.lacks):
                    return 0
                if condition.is_a_hold:
                    return self._hold(condition, other)
                turns = (effect.ticks or condition.ticks or 0) / scene.numbers.ticks_per_turn
                return self._condition(condition, other) * min(2, max(1, turns))
            case "remove_condition":
                left = [applied.ticks or 0 for applied in other.applied if applied.condition == effect.condition]
                if not left:
                    return 0
                turns = max(left) / scene.numbers.ticks_per_turn
                return -self._condition(scene.pack.conditions[effect.condition], other) * min(2, max(1, turns))
            case "add_guard":
                near = any(distance(other.at, foe.at) <= foe.sheet.speed + 1 for foe in scene.enemies(other))
                return effect.amount * POINT * self.tactics.caution if near and not other.braced else 0
            case "change_resource":
                return self._resource(effect, other)
            case "deal_card":
                return -DUD if is_dud(scene, effect.card) else NUDGE
            case "draw":
                return NUDGE / 2 * min(effect.count, len(other.draw) + len(other.discards))
            case "discard":
                return sum(DUD if is_dud(scene, card) else -NUDGE for card in discarded_by(scene, other, effect))
            case _:
                assert_never(effect)

    def _resource(self, change: language.ChangeResource, other: Combatant) -> float:
        value, table = other.resources.get(change.resource), self.scene.pack.resources[change.resource]
        if value is None or change.resource in other.sheet.lacks:
            return 0
        if change.resource == "morale" and 0 < value <= -change.amount / other.might:
            return -value / table.maximum / 2 - BROKEN_WILL * other.might
        share = (min(max(value + change.amount, 0), table.maximum) - value) / table.maximum
        if change.resource in ("pain", "trauma") and share < 0:  # relief is worth most when a collapse is near
            return (value / table.maximum) ** 3 - (value / table.maximum + share) ** 3
        return share / 2 if table.starts_full else -share / 2

    def _hold(self, condition: Condition, bearer: Combatant) -> float:
        """Score a hold for one round. It affects the bearer's turns, and each blow from the holder's friends."""
        scene = self.scene
        blows = sum(support_value.can_strike(scene, friend, bearer) for friend in scene.allies(self.who))
        return (condition.hit * bearer.might + condition.dodge * blows) * POINT * HOLD_KEPT

    def _condition(self, condition: Condition, bearer: Combatant) -> float:
        """Return how much a condition benefits its bearer in one turn."""
        if condition.downs:
            return -1
        weapon = self.scene.body(bearer).weapon
        points = condition.hit + condition.check + condition.dodge
        points += condition.hit_by_mode.get(weapon.mode, 0) if weapon else 0
        good = points * POINT + (condition.damage - 1) * 2 * TURN + (condition.defence - 1) * 10 * POINT
        if condition.disarms and self.scene.pack.weapon(bearer.sheet.weapon).hands:
            good -= DISARMED
        good += condition.extra_actions * NUDGE * 2
        if condition.max_actions is not None and condition.max_actions < self.scene.numbers.actions:
            good -= NUDGE * 2 if condition.max_actions else TURN
        # Its own rules may or may not come into play, so they count for a part.
        for effect in condition.effects:
            good += self._rule_effect(effect, bearer)
        return good

    def _rule_effect(self, effect: Effect, bearer: Combatant) -> float:
        """Return how much an effect among a condition's rules benefits its bearer."""
        match effect.do:
            case "cancel_play":
                return -NUDGE * 2
            case "attack" | "damage":
                return -TURN / 4 if effect.who == "owner" else TURN / 4
            case "change_resource":
                return self._resource(effect, bearer) / 2 if effect.who == "owner" else 0
            case (
                "check" | "move" | "push" | "add_guard" | "add_condition" | "remove_condition" | "deal_card" | "draw"
                | "discard" | "modify" | "emit" | "leave_fight" | "if" | "repeat"
                | "stanch" | "hold_bleeding" | "resist_death" | "rouse" | "protect" | "lay_terrain"
                | "exhaust" | "end_turn" | "play_forced" | "stabilise" | "change_weapon" | "attempt"
                | "hand_over" | "take" | "reload" | "work_door"
            ):  # fmt: skip
                return 0
            case _:
                assert_never(effect)


def _faces(target: int, lowest: int, highest: int) -> int:
    """Count the faces of the d100 that come under a target, once it is clamped to a range."""
    return (highest if target > highest else lowest if target < lowest else target) - 1


def _retargeted(context: Context, target: Combatant) -> Context:
    return Context(context.owner, context.cause, context.card, target=target, tags=context.tags)
