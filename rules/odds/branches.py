"""The branches of a play: each way in which its checks can fall, its chance, and the blows that it strikes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, assert_never

from rules.combat import plays
from rules.combat.cards import condition_rules, held_rules, without
from rules.combat.checks import check_reasons, effect_reasons, held, total
from rules.combat.choosing.choices import vantage
from rules.combat.choosing.legality import check_card, legal
from rules.combat.choosing.targets import reach_of
from rules.combat.effects import select
from rules.combat.equipment import shots
from rules.combat.fight import Context
from rules.combat.map import free_attacks, pushing
from rules.combat.predicates import holds
from rules.content import language
from rules.content.definitions import Card, Spell
from rules.content.language import Attack, Check, Damage, Effect, Heard, Predicate, Push, Trigger, walk
from rules.content.tables import Hazard, Terrain
from rules.model.commands import Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.outcomes import chance_under
from rules.odds.uncertainty import Impact, Pending, Reactions, pending_effects, used_up_by
from rules.util.refusal import Refusal
from rules.util.terms import Reasons

MAX_VOLLEYS = 10
MAX_BRANCHES = 6
MAX_STEPS = 300  # effects followed for one play
AT_A_FOE = ("target", "adjacent_enemies", "around_target")


def on_arrival(scene: Scene, who: Combatant, card: str, target: Combatant) -> Scene:
    """Return the scene with the player where an approach or charge would end, or else just in reach."""
    definition = scene.pack.playable[card]
    if not scene.ground or definition.move or definition.target == "none":
        return scene
    if scene.grid.reaches(who.at, target.at, reach_of(scene, who, definition)):
        return scene
    prepared = legal(scene, Play(actor=who.id, card=card, target=target.id))
    encounter = scene.encounter.copy()
    encounter.combatants[who.id].at = (prepared.ends_on if prepared else vantage(scene, who, card, target)) or who.at
    return Scene(scene.pack, encounter)


class Blow(NamedTuple):
    """One to-hit roll, `damage` effect or square of a hazard, with the scene as it is by then."""

    effect: Attack | Damage | Hazard
    scene: Scene


@dataclass(frozen=True, slots=True)
class Branch:
    chance: float
    scene: Scene
    blows: tuple[Blow, ...] = ()
    unsettled: bool = False  # things may no longer stand as `scene` has them
    estimated: bool = False
    peril: Terrain | None = None  # what a push drives the target into, or at
    falls: float = 0  # the chance of a fall, if the blows leave the target standing

    def affected(self, impact: Impact) -> "Branch":
        if impact == Impact.NONE:
            return self
        return replace(self, unsettled=True, estimated=self.estimated or impact == Impact.OUTCOME)


def pass_chance(scene: Scene, reasons: Reasons) -> float:
    return chance_under(held(scene.numbers, total(reasons)))


def strikes(effects: Iterable[Effect]) -> bool:
    return any(isinstance(effect, Attack | Damage) and effect.who in AT_A_FOE for effect in effects)


class BranchFinder:
    """Finds the branches of one combatant's cards against another, and marks those that are estimates."""

    def __init__(self, scene: Scene, attacker: Combatant, target: Combatant, made_for: Combatant | None = None) -> None:
        """`made_for` is whom the attacker goes up to, if the target takes the blow in their place."""
        self.scene, self.attacker, self.target = scene, attacker, target
        self._made_for, self._arrived = made_for or target, scene
        self._reactions = Reactions(scene, attacker, target)
        self._steps = 0

    def of(self, name: str) -> list[Branch]:
        """Return a card's branches in which a blow is struck, or the target may fall."""
        card, self._steps = self.scene.pack.playable[name], 0
        self._arrived = on_arrival(self.scene, self.attacker, name, self._made_for)
        context = Context(self.attacker, card.name, name, target=self.target, tags=self._tags(name))
        branches = [self._opening(name, card)]
        for rule in card.triggers.get("on_play", ()):
            branches = self._either(branches, rule.when, rule.effects, [], context)
        own = [effect for rule in card.triggers.get("on_resolve", ()) for effect in rule.effects]
        closing = self._reactions.impact([*self._pending(own), *self._held("on_resolve")])
        estimated = closing == Impact.OUTCOME or self._steps > MAX_STEPS or any(each.estimated for each in branches)
        return [replace(branch, estimated=estimated) for branch in branches if branch.blows or branch.falls]

    def _tags(self, name: str) -> frozenset[str]:
        try:
            return check_card(self.scene, self.attacker, name)[1]
        except Refusal:
            return frozenset(self.scene.pack.playable[name].tags)

    def _pending(self, effects: Iterable[Effect]) -> list[Pending]:
        return pending_effects(effects, self.attacker, self.target)

    def _held(self, trigger: Trigger) -> list[Pending]:
        rules = held_rules(self.scene, self.attacker, trigger)
        return self._pending(effect for rule, _ in rules for effect in rule.effects)

    def _opening(self, name: str, card: Card) -> Branch:
        """Return the branch up to the card's effects: moving into reach, leaving the hand, and any casting."""
        scene, attacker, target = self.scene, self.attacker, self.target
        heard = self._reactions.to_events(["card_played"], attacker, target)
        branch = Branch(1, self._arrived).affected(self._reactions.impact([*self._held("on_play_attempt"), *heard]))
        far = not scene.grid.reaches(attacker.at, self._made_for.at, reach_of(scene, attacker, card))
        if far and free_attacks.free_attackers(scene, attacker, None):
            branch = branch.affected(Impact.LATER_BLOWS)
        if name in attacker.hand and "while_in_hand" in card.triggers:
            encounter = self._arrived.encounter.copy()
            encounter.combatants[attacker.id].hand = without(attacker.hand, name)
            branch = replace(branch, scene=Scene(scene.pack, encounter))
        if isinstance(card, Spell):
            casting = plays.casting_reasons(self._arrived, self._arrived.combatants[attacker.id], card)
            branch = self._checked(branch, attacker, pass_chance(self.scene, casting))
            if dodge := plays.evasion_reasons(scene, attacker, card, target):
                branch = self._checked(branch, target, 1 - pass_chance(self.scene, dodge))
        return branch

    def _follow(self, branches: list[Branch], effects: Iterable[Effect], context: Context) -> list[Branch]:
        for effect in effects:
            self._steps += 1
            if not branches or self._steps > MAX_STEPS:
                break
            branches = _likeliest(self._effect(branches, effect, context))
        return branches

    def _effect(self, branches: list[Branch], effect: Effect, context: Context) -> list[Branch]:
        match effect.do:
            case "attack" | "damage":
                if effect.who in AT_A_FOE:
                    return [self._strike(branch, effect, context) for branch in branches]
            case "check":
                if strikes(walk([effect])) or any(map(self._imperils, walk([effect]))):
                    return [each for branch in branches for each in self._fork(branch, effect, context)]
            case "push":
                if effect.who == "target":
                    return [self._push(branch, effect) for branch in branches]
            case "if":
                return self._either(branches, effect.when, effect.then, effect.otherwise, context)
            case "repeat":
                return self._follow(branches, effect.effects * effect.times, context)
            case (
                "move" | "lay_terrain" | "add_guard" | "add_condition" | "remove_condition" | "change_resource"
                | "deal_card" | "draw" | "discard" | "modify" | "cancel_play" | "emit" | "leave_fight"
                | "stanch" | "hold_bleeding" | "resist_death" | "rouse" | "protect"
                | "exhaust" | "end_turn" | "play_forced" | "stabilise" | "change_weapon" | "attempt"
                | "hand_over" | "take" | "reload" | "work_door"
            ):  # fmt: skip
                pass
            case _:
                assert_never(effect)
        impact = self._reactions.impact(self._pending([effect]))
        return [branch.affected(impact) for branch in branches]

    def _either(
        self, branches: list[Branch], when: Predicate | None, then: list[Effect], other: list[Effect], context: Context
    ) -> list[Branch]:
        taken, passed_over = (then, other) if holds(self.scene, when, context) else (other, then)
        if when is not None:  # by then it may have come out the other way
            doubt = (
                Impact.OUTCOME if strikes(walk(then + other)) else self._reactions.impact(self._pending(passed_over))
            )
            branches = [each if self._is_as_it_began(each) else each.affected(doubt) for each in branches]
        return self._follow(branches, taken, context)

    def _is_as_it_began(self, branch: Branch) -> bool:
        return branch.scene is self._arrived and not branch.unsettled

    def _fork(self, branch: Branch, check: Check, context: Context) -> list[Branch]:
        who = self.target if check.who in AT_A_FOE else self.attacker
        other, now = self.target if who is self.attacker else self.attacker, branch.scene.combatants
        passes = pass_chance(self.scene, effect_reasons(branch.scene, check, now[who.id], now[other.id]))
        if check.who not in ("owner", "target"):  # any number of others make it too
            branch = branch.affected(Impact.OUTCOME)
        return [
            *self._follow([self._checked(branch, who, passes)], check.passed, context),
            *self._follow([self._checked(branch, who, 1 - passes)], check.failed, context),
        ]

    def _checked(self, branch: Branch, who: Combatant, chance: float) -> Branch:
        branch = replace(branch, chance=branch.chance * chance, scene=self._after(branch.scene, who, "check_rolled"))
        return branch.affected(self._reactions.impact(self._reactions.to_events(["check_rolled"], who)))

    def _strike(self, branch: Branch, effect: Attack | Damage, context: Context) -> Branch:
        """Add an attack's blows to a branch. Wounds change what follows, so several blows make an estimate."""
        scene, blows, weapon = branch.scene, list(branch.blows), self.scene.body(self.attacker).weapon
        if isinstance(effect, Damage):
            blows.append(Blow(effect, scene))
        elif weapon:
            rolls = effect.attacks or weapon.attacks
            # An empty weapon gets the odds that it will have once reloaded.
            if (loaded := shots.left(self.scene, self.attacker)) is not None:
                made = sum(isinstance(blow.effect, Attack) for blow in blows)
                rolls = min(rolls, (loaded or weapon.shots or 0) - made)
            for _ in range(rolls):
                blows.append(Blow(effect, scene))
                scene = self._after(scene, self.attacker, "attack_rolled")
        else:
            return branch
        estimated = branch.estimated or branch.unsettled or len(blows) > 1 or self._is_in_doubt(effect, context)
        return replace(branch, scene=scene, blows=tuple(blows[:MAX_VOLLEYS]), unsettled=True, estimated=estimated)

    def _perils(self, push: Push) -> list[Terrain]:
        """Return the hazards that a push drives the target through, and then the brink that it ends at."""
        scene, now = self._arrived, self._arrived.combatants
        way, obstacle = pushing.push_path(scene, now[self.attacker.id].at, now[self.target.id], push.squares)
        crossed = [kind for square in way if (kind := scene.ground.get(square)) and kind.hazard]
        return crossed + ([obstacle] if isinstance(obstacle, Terrain) and obstacle.fall else [])

    def _imperils(self, effect: Effect) -> bool:
        return isinstance(effect, Push) and effect.who == "target" and bool(self._perils(effect))

    def _push(self, branch: Branch, push: Push) -> Branch:
        scene, target = branch.scene, branch.scene.combatants[self.target.id]
        for kind in self._perils(push):
            branch = replace(branch, peril=kind, estimated=branch.estimated or branch.unsettled, unsettled=True)
            if kind.fall:
                can_hold = pushing.can_keep_footing(target)
                holds_on = pass_chance(scene, check_reasons(scene, target, kind.fall)) if can_hold else 0
                branch = replace(branch, falls=1 - holds_on)
            elif kind.hazard:
                blows = (*branch.blows, Blow(kind.hazard, scene))[:MAX_VOLLEYS]
                branch = replace(branch, blows=blows).affected(self._wound_impact)
        return branch.affected(
            max(Impact.LATER_BLOWS, self._reactions.impact(self._reactions.to_events(["moved"], self.target)))
        )

    def _is_in_doubt(self, effect: Attack | Damage, context: Context) -> bool:
        """Return whether anything but a blow's own rolls at the target could change its odds."""
        scene, attacker, target, reactions = self.scene, self.attacker, self.target, self._reactions
        struck, rolled = select(scene, effect.who, context), isinstance(effect, Attack)
        earlier = [who for who in struck if who.id < target.id]
        following = [
            pending
            for who in struck
            if who is not target
            for pending in reactions.to_blow(attacker, who, rolled=rolled)
        ]
        if isinstance(effect, Damage):
            # Caught in their own burst, someone already ailing may be weakened before it reaches the target.
            weakens = any(who is attacker for who in earlier) and bool(scene.modifiers(attacker).conditions)
            return weakens or Impact.OUTCOME in (self._wound_impact, reactions.impact(following))
        reach = (scene.body(attacker).weapon or scene.pack.unarmed).range
        outranged = reach_of(scene, attacker, scene.pack.playable[context.card or ""]) > reach
        if earlier or (outranged and not scene.grid.reaches(attacker.at, target.at, reach)):
            return True
        return Impact.OUTCOME in (self._attack_impact, reactions.impact(following + self._pending(effect.on_hit)))

    @cached_property
    def _attack_impact(self) -> Impact:
        following = self._reactions.to_events(["attack_rolled"], self.attacker, self.target)
        return max(self._wound_impact, self._reactions.impact(following))

    @cached_property
    def _wound_impact(self) -> Impact:
        """The impact of rules that let a wound drop or weaken someone in ways that the odds do not count."""
        pack = self.scene.pack
        uncounted = "morale" in self.target.resources and "morale" in pack.collapse_levels
        for condition in pack.conditions.values():
            by_wounds = condition.below or condition.injury or condition.at.keys() - {"blood"}
            uncounted |= bool(
                (condition.downs and (condition.below or condition.injury)) or (condition.check and by_wounds)
            )
        following = self._reactions.to_blow(self.attacker, self.target, rolled=False)
        return Impact.OUTCOME if uncounted else self._reactions.impact(following)

    def _after(self, scene: Scene, who: Combatant, event: Heard) -> Scene:
        """Return the scene after a roll, which uses up conditions such as Inspiration, and a target's Defend."""
        rules = [rule for rule, _ in condition_rules(scene, scene.combatants[who.id], "on_event")]
        gone = {name for rule in rules if rule.event == event for name in used_up_by(rule)}
        unbraces = event == "attack_rolled" and scene.combatants[self.target.id].braced
        if not gone and not unbraces:
            return scene
        encounter = scene.encounter.copy()
        roller = encounter.combatants[who.id]
        roller.applied = tuple(each for each in roller.applied if each.condition not in gone)
        if unbraces:
            encounter.combatants[self.target.id].braced = 0
        return Scene(scene.pack, encounter)


def _likeliest(branches: list[Branch]) -> list[Branch]:
    """Merge equal branches. If there are still too many, keep the likeliest and scale them up."""
    if len(branches) == 1:
        return branches
    alike: dict[object, Branch] = {}
    for branch in branches:
        blows = tuple((id(blow.effect), blow.scene) for blow in branch.blows)
        key = blows, branch.scene, branch.unsettled, branch.estimated, branch.falls
        alike[key] = replace(branch, chance=branch.chance + alike[key].chance) if key in alike else branch
    kept = sorted(alike.values(), key=lambda branch: -branch.chance)[:MAX_BRANCHES]
    if len(kept) == len(alike) or not (share := sum(branch.chance for branch in kept)):
        return kept
    scale = sum(branch.chance for branch in branches) / share
    return [replace(branch, chance=branch.chance * scale, estimated=True) for branch in kept]


def chance_of(scene: Scene, who: Combatant, card: str, target: Combatant | None) -> float | None:
    """Return the chance of a card's first check and any casting. None if it strikes a blow or has no check."""
    definition = scene.pack.playable[card]
    if strikes(definition.played_effects):
        return None
    if target:
        scene = on_arrival(scene, who, card, target)
        who, target = scene.combatants[who.id], scene.combatants[target.id]
    context = Context(who, definition.name, card, target=target, tags=frozenset(definition.tags))
    rules = [rule for rule in definition.triggers.get("on_play", ()) if holds(scene, rule.when, context)]
    first = next(_checks(scene, [effect for rule in rules for effect in rule.effects], context), None)
    if not isinstance(definition, Spell):
        return first
    cast = pass_chance(scene, plays.casting_reasons(scene, who, definition))
    if target and (dodge := plays.evasion_reasons(scene, who, definition, target)):
        cast *= 1 - pass_chance(scene, dodge)
    return cast if first is None else cast * first


def _checks(scene: Scene, effects: Iterable[language.Effect], context: Context) -> Iterator[float]:
    owner, target = context.owner, context.target
    for effect in effects:
        if isinstance(effect, language.Branch):
            yield from _checks(scene, effect.then if holds(scene, effect.when, context) else effect.otherwise, context)
        elif isinstance(effect, language.Repeat):
            yield from _checks(scene, effect.effects, context)
        elif isinstance(effect, language.Check):
            rollers = select(scene, effect.who, context)
            for who in [target] if target and target in rollers else rollers:
                passes = pass_chance(scene, effect_reasons(scene, effect, who, target if who is owner else owner))
                resists = who is not owner and (who.side != owner.side or not effect.passed)
                yield 1 - passes if resists else passes
        elif effect.do == "stabilise" and target and target.downfall == "dying":
            yield pass_chance(scene, check_reasons(scene, owner, scene.numbers.stabilise_stat))
