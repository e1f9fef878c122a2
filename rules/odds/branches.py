"""The branches of a play: for each way in which its checks can fall, the blows that it strikes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, assert_never

from rules.combat import magic, movement
from rules.combat.cards import condition_rules, held_rules, without
from rules.combat.checks import check_reasons, effect_reasons, held, total
from rules.combat.choices import vantage
from rules.combat.effects import select
from rules.combat.fight import Context
from rules.combat.legality import check_card, legal, reach_of
from rules.combat.predicates import holds
from rules.content.definitions import Card, Spell
from rules.content.language import Attack, Check, Damage, Effect, Heard, Predicate, Push, Trigger, walk
from rules.content.terrain import Hazard, Terrain
from rules.model.commands import Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.outcomes import chance_under
from rules.odds.uncertainty import Bystanders, Deed, Sway, deeds, used_up_by
from rules.util.refusal import Refusal
from rules.util.terms import Reasons


def on_arrival(scene: Scene, who: Combatant, card: str, target: Combatant) -> Scene:
    """With its player where an approach or a charge would end, or else on the nearest square that is in reach."""
    definition = scene.pack.playable[card]
    if not scene.ground or definition.move or definition.target == "none":
        return scene
    if scene.grid.reaches(who.at, target.at, reach_of(scene, who, definition)):
        return scene
    prepared = legal(scene, Play(actor=who.id, card=card, target=target.id))
    encounter = scene.encounter.copy()
    encounter.combatants[who.id].at = (prepared.ends_on if prepared else vantage(scene, who, card, target)) or who.at
    return Scene(scene.pack, encounter)


MAX_VOLLEYS = 10
MAX_COURSES = 6
MAX_STEPS = 300  # effects followed for one play
AT_A_FOE = ("target", "adjacent_enemies", "around_target")


class Blow(NamedTuple):
    """One to-hit roll, one `damage` or one square of a hazard, and how things stand when it comes."""

    effect: Attack | Damage | Hazard
    scene: Scene


@dataclass(frozen=True, slots=True)
class Course:
    chance: float
    scene: Scene
    blows: tuple[Blow, ...] = ()
    unsettled: bool = False  # things may no longer stand as `scene` has them
    estimated: bool = False
    peril: Terrain | None = None  # what a push drives the target into, or at
    falls: float = 0  # the chance of that, if the blows leave them as they were

    def swayed(self, sway: Sway) -> "Course":
        if sway == Sway.NONE:
            return self
        return replace(self, unsettled=True, estimated=self.estimated or sway == Sway.OUTCOME)


def strikes(effects: Iterable[Effect]) -> bool:
    return any(isinstance(effect, Attack | Damage) and effect.who in AT_A_FOE for effect in effects)


class Courses:
    """For one combatant against another. What a course does not follow is weighed for how it could sway the odds."""

    def __init__(self, scene: Scene, attacker: Combatant, target: Combatant, made_for: Combatant | None = None) -> None:
        """`made_for` is whom the attacker goes up to, if the target takes the blow in their place."""
        self.scene, self.attacker, self.target = scene, attacker, target
        self._made_for, self._arrived = made_for or target, scene
        self._around = Bystanders(scene, attacker, target)
        self._steps = 0

    def of(self, name: str) -> list[Course]:
        """Those in which a blow is struck, or the target may fall."""
        card, self._steps = self.scene.pack.playable[name], 0
        self._arrived = on_arrival(self.scene, self.attacker, name, self._made_for)
        context = Context(self.attacker, card.name, name, target=self.target, tags=self._tags(name))
        courses = [self._opening(name, card)]
        for rule in card.triggers.get("on_play", ()):
            courses = self._either(courses, rule.when, rule.effects, [], context)
        own = [effect for rule in card.triggers.get("on_resolve", ()) for effect in rule.effects]
        closing = self._around.sway([*self._deeds(own), *self._held("on_resolve")])
        estimated = closing == Sway.OUTCOME or self._steps > MAX_STEPS or any(each.estimated for each in courses)
        return [replace(course, estimated=estimated) for course in courses if course.blows or course.falls]

    def _tags(self, name: str) -> frozenset[str]:
        try:
            return check_card(self.scene, self.attacker, name)[1]
        except Refusal:
            return frozenset(self.scene.pack.playable[name].tags)

    def _deeds(self, effects: Iterable[Effect]) -> list[Deed]:
        return deeds(effects, self.attacker, self.target)

    def _held(self, trigger: Trigger) -> list[Deed]:
        rules = held_rules(self.scene, self.attacker, trigger)
        return self._deeds(effect for rule, _ in rules for effect in rule.effects)

    def _opening(self, name: str, card: Card) -> Course:
        """The way into reach, the card leaving the hand, and a spell's casting."""
        scene, attacker, target = self.scene, self.attacker, self.target
        heard = self._around.answers(["card_played"], attacker, target)
        course = Course(1, self._arrived).swayed(self._around.sway([*self._held("on_play_attempt"), *heard]))
        far = not scene.grid.reaches(attacker.at, target.at, reach_of(scene, attacker, card))
        if far and movement.free_attackers(scene, attacker, None):
            course = course.swayed(Sway.LATER_BLOWS)
        if name in attacker.hand and "while_in_hand" in card.triggers:
            encounter = self._arrived.encounter.copy()
            encounter.combatants[attacker.id].hand = without(attacker.hand, name)
            course = replace(course, scene=Scene(scene.pack, encounter))
        if isinstance(card, Spell):
            casting = magic.casting_reasons(self._arrived, self._arrived.combatants[attacker.id], card)
            course = self._checked(course, attacker, self._passes(casting))
            if dodge := magic.evasion_reasons(scene, attacker, card, target):
                course = self._checked(course, target, 1 - self._passes(dodge))
        return course

    def _passes(self, reasons: Reasons) -> float:
        return chance_under(held(self.scene.numbers, total(reasons)))

    def _follow(self, courses: list[Course], effects: Iterable[Effect], context: Context) -> list[Course]:
        for effect in effects:
            self._steps += 1
            if not courses or self._steps > MAX_STEPS:
                break
            courses = _likeliest(self._effect(courses, effect, context))
        return courses

    def _effect(self, courses: list[Course], effect: Effect, context: Context) -> list[Course]:
        match effect.do:
            case "attack" | "damage":
                if effect.who in AT_A_FOE:
                    return [self._strike(course, effect, context) for course in courses]
            case "check":
                if strikes(walk([effect])) or any(map(self._imperils, walk([effect]))):
                    return [each for course in courses for each in self._fork(course, effect, context)]
            case "push":
                if effect.who == "target":
                    return [self._push(course, effect) for course in courses]
            case "if":
                return self._either(courses, effect.when, effect.then, effect.otherwise, context)
            case "repeat":
                return self._follow(courses, effect.effects * effect.times, context)
            case (
                "move" | "lay_terrain" | "add_guard" | "add_condition" | "remove_condition" | "change_resource"
                | "deal_card" | "draw" | "discard" | "modify" | "cancel_play" | "emit" | "leave_fight"
                | "stanch" | "rouse" | "protect"
                | "exhaust" | "end_turn" | "play_forced" | "stabilise" | "change_weapon" | "attempt"
            ):  # fmt: skip
                pass
            case _:
                assert_never(effect)
        sway = self._around.sway(self._deeds([effect]))
        return [course.swayed(sway) for course in courses]

    def _either(
        self, courses: list[Course], when: Predicate | None, then: list[Effect], other: list[Effect], context: Context
    ) -> list[Course]:
        taken, passed_over = (then, other) if holds(self.scene, when, context) else (other, then)
        if when is not None:  # by then it may have come out the other way
            doubt = Sway.OUTCOME if strikes(walk(then + other)) else self._around.sway(self._deeds(passed_over))
            courses = [each if self._is_as_it_began(each) else each.swayed(doubt) for each in courses]
        return self._follow(courses, taken, context)

    def _is_as_it_began(self, course: Course) -> bool:
        return course.scene is self._arrived and not course.unsettled

    def _fork(self, course: Course, check: Check, context: Context) -> list[Course]:
        who = self.target if check.who in AT_A_FOE else self.attacker
        other, now = self.target if who is self.attacker else self.attacker, course.scene.combatants
        passes = self._passes(effect_reasons(course.scene, check, now[who.id], now[other.id]))
        if check.who not in ("owner", "target"):  # any number of others make it too
            course = course.swayed(Sway.OUTCOME)
        return [
            *self._follow([self._checked(course, who, passes)], check.passed, context),
            *self._follow([self._checked(course, who, 1 - passes)], check.failed, context),
        ]

    def _checked(self, course: Course, who: Combatant, chance: float) -> Course:
        course = replace(course, chance=course.chance * chance, scene=self._after(course.scene, who, "check_rolled"))
        return course.swayed(self._around.sway(self._around.answers(["check_rolled"], who)))

    def _strike(self, course: Course, effect: Attack | Damage, context: Context) -> Course:
        """Its wounds unsettle all that comes after it, which is why several attacks make an estimate."""
        scene, blows, weapon = course.scene, list(course.blows), self.scene.body(self.attacker).weapon
        if isinstance(effect, Damage):
            blows.append(Blow(effect, scene))
        elif weapon:
            for _ in range(effect.attacks or weapon.attacks):
                blows.append(Blow(effect, scene))
                scene = self._after(scene, self.attacker, "attack_rolled")
        else:
            return course
        estimated = course.estimated or course.unsettled or len(blows) > 1 or self._is_in_doubt(effect, context)
        return replace(course, scene=scene, blows=tuple(blows[:MAX_VOLLEYS]), unsettled=True, estimated=estimated)

    def _perils(self, push: Push) -> list[Terrain]:
        """The hazards that it drives the target through, and then the brink that it drives them at."""
        scene, now = self._arrived, self._arrived.combatants
        way, stopped_by = movement.driven_over(scene, now[self.attacker.id].at, now[self.target.id], push.squares)
        crossed = [kind for square in way if (kind := scene.ground.get(square)) and kind.hazard]
        return crossed + ([scene.ground[stopped_by]] if stopped_by and scene.ground[stopped_by].fall else [])

    def _imperils(self, effect: Effect) -> bool:
        return isinstance(effect, Push) and effect.who == "target" and bool(self._perils(effect))

    def _push(self, course: Course, push: Push) -> Course:
        scene, target = course.scene, course.scene.combatants[self.target.id]
        for kind in self._perils(push):
            course = replace(course, peril=kind, estimated=course.estimated or course.unsettled, unsettled=True)
            if kind.fall:
                can_hold = target.standing and target.role != "object"
                course = replace(course, falls=1 - can_hold * self._passes(check_reasons(scene, target, kind.fall)))
            elif kind.hazard:
                blows = (*course.blows, Blow(kind.hazard, scene))[:MAX_VOLLEYS]
                course = replace(course, blows=blows).swayed(self._sway_of_wounds)
        return course.swayed(max(Sway.LATER_BLOWS, self._around.sway(self._around.answers(["moved"], self.target))))

    def _is_in_doubt(self, effect: Attack | Damage, context: Context) -> bool:
        """Whether there is more to this blow than its own rolls at the target."""
        scene, attacker, target, around = self.scene, self.attacker, self.target, self._around
        struck, rolled = select(scene, effect.who, context), isinstance(effect, Attack)
        earlier = [who for who in struck if who.id < target.id]
        following = [
            deed for who in struck if who is not target for deed in around.answers_to_blow(attacker, who, rolled=rolled)
        ]
        if isinstance(effect, Damage):
            # Caught in their own burst, someone already ailing may be weakened before it reaches the target.
            weakens = any(who is attacker for who in earlier) and bool(scene.modifiers(attacker).conditions)
            return weakens or Sway.OUTCOME in (self._sway_of_wounds, around.sway(following))
        reach = (scene.body(attacker).weapon or scene.pack.unarmed).range
        outranged = reach_of(scene, attacker, scene.pack.playable[context.card or ""]) > reach
        if earlier or (outranged and not scene.grid.reaches(attacker.at, target.at, reach)):
            return True
        return Sway.OUTCOME in (self._sway_of_attack, around.sway(following + self._deeds(effect.on_hit)))

    @cached_property
    def _sway_of_attack(self) -> Sway:
        answers = self._around.answers(["attack_rolled"], self.attacker, self.target)
        return max(self._sway_of_wounds, self._around.sway(answers))

    @cached_property
    def _sway_of_wounds(self) -> Sway:
        """A house pack may let a wound drop someone, or weaken their endurance, in ways that are not counted."""
        pack = self.scene.pack
        uncounted = "morale" in self.target.resources and "morale" in pack.collapse_levels
        for condition in pack.conditions.values():
            by_wounds = condition.below or condition.at.keys() - {"blood"}
            uncounted |= bool((condition.downs and condition.below) or (condition.check and by_wounds))
        answers = self._around.answers_to_blow(self.attacker, self.target, rolled=False)
        return Sway.OUTCOME if uncounted else self._around.sway(answers)

    def _after(self, scene: Scene, who: Combatant, event: Heard) -> Scene:
        """A roll uses up conditions such as Inspiration, and a to-hit roll uses up the target's Defend."""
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


def _likeliest(courses: list[Course]) -> list[Course]:
    """Courses that are alike become one. If there are still too many, the likeliest stand for them all."""
    if len(courses) == 1:
        return courses
    alike: dict[object, Course] = {}
    for course in courses:
        blows = tuple((id(blow.effect), blow.scene) for blow in course.blows)
        key = blows, course.scene, course.unsettled, course.estimated, course.falls
        alike[key] = replace(course, chance=course.chance + alike[key].chance) if key in alike else course
    kept = sorted(alike.values(), key=lambda course: -course.chance)[:MAX_COURSES]
    if len(kept) == len(alike) or not (share := sum(course.chance for course in kept)):
        return kept
    scale = sum(course.chance for course in courses) / share
    return [replace(course, chance=course.chance * scale, estimated=True) for course in kept]
