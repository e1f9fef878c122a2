"""The chances to hit, to injure and to drop a target, worked out from the resolver's numbers with no dice.

They are for the blow itself, struck from within reach. Left out:
- what comes before or after it: free attacks on the way in, bleeding, poison, and giving up from lost morale;
- a card's other effects, `on_hit` ones too, and rules that answer an event, such as a riposte;
- guard and dodge lost to the earlier wounds of the same play, so several attacks drop a target more often than
  shown: slightly with two attacks, and markedly with ten;
- collapse from anything but pain and trauma;
- blows past the tenth to-hit roll of a play, or behind other checks than its first blow is.

Where a play has too many ways to fall, as with several attacks of several rolls each, the unlikely ones are pooled.
The chance to hit stays exact; the other two become estimates, and rough ones for the largest weapons a pack allows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rules.basics.exact import floor
from rules.basics.terms import Reasons, Severity
from rules.content.definitions import Card, Spell
from rules.content.language import Attack, Branch, Check, Damage, Effect, RemoveCondition, Repeat
from rules.forecasts.outcomes import Harm, Mark, Odds, Place, Toll, Victim, Volley, chance_under, reckon
from rules.model.scene import Scene
from rules.model.state import Combatant, Wound
from rules.play import attacks, magic, wounds
from rules.play.cards import without
from rules.play.checks import check_reasons, held, total
from rules.play.fight import Context
from rules.play.predicates import holds

MAX_VOLLEYS = 10
UNIT = 10**6  # pain and trauma are counted in whole millionths, so that equal sums are equal
ENDLESS = 10**15
AT_A_FOE = ("target", "adjacent_enemies", "around_target")

Blow = tuple[tuple[float, ...], Attack | Damage]  # with the chance of each check that leads to it


def does_damage(card: Card) -> bool:
    return any(isinstance(effect, Attack | Damage) and effect.who in AT_A_FOE for effect in card.played_effects)


class Matchup:
    """One combatant against another, as they stand now."""

    def __init__(self, scene: Scene, attacker: Combatant, target: Combatant) -> None:
        self.scene, self.attacker, self.target = scene, attacker, target
        self._locations = list(scene.plan(target).locations)
        self._faces = Counter(scene.plan(target).by_face)
        self._places: dict[tuple[str, int, int], Place] = {}
        self._tolls: dict[tuple[str, Severity, int | None], tuple[Toll, ...]] = {}

    def odds(self, name: str, aim: str | None = None) -> Odds | None:
        """None if the card strikes no blow. Whether it may be played is not asked."""
        scene, card = self.scene, self.scene.pack.playable[name]
        context = Context(self.attacker, card.name, name, target=self.target, tags=frozenset(card.tags))
        rules = [rule for rule in card.triggers.get("on_play", ()) if holds(scene, rule.when, context)]
        blows = self._blows((effect for rule in rules for effect in rule.effects), context, ())
        volleys = self._volleys(name, [blow for checks, blow in blows if checks == blows[0][0]], aim)
        if not volleys:
            return None
        odds = reckon(self._victim(), tuple(volleys))
        for chance in (*blows[0][0], self._takes_effect(card)):
            odds = odds.times(chance)
        return odds if self.target.standing else odds._replace(drop=0)

    def _passes(self, reasons: Reasons, difficulty: int = 0) -> float:
        return chance_under(held(self.scene.numbers, total(reasons) + difficulty))

    def _takes_effect(self, card: Card) -> float:
        if not isinstance(card, Spell):
            return 1
        dodge = magic.evasion_reasons(self.scene, self.attacker, card, self.target)
        cast = self._passes(magic.casting_reasons(self.scene, self.attacker, card))
        return cast * (1 - self._passes(dodge)) if dodge else cast

    def _blows(self, effects: Iterable[Effect], context: Context, checks: tuple[float, ...]) -> list[Blow]:
        blows: list[Blow] = []
        for effect in effects:
            match effect:
                case Attack() | Damage() if effect.who in AT_A_FOE:
                    blows.append((checks, effect))
                case Check():
                    who = self.target if effect.who in AT_A_FOE else self.attacker
                    passes = self._passes(check_reasons(self.scene, who, effect.stat), effect.difficulty)
                    blows += self._blows(effect.passed, context, (*checks, passes))
                    blows += self._blows(effect.failed, context, (*checks, 1 - passes))
                case Branch():
                    taken = effect.then if holds(self.scene, effect.when, context) else effect.otherwise
                    blows += self._blows(taken, context, checks)
                case Repeat():
                    blows += self._blows(effect.effects, context, checks) * effect.times
        return blows[:MAX_VOLLEYS]

    def _volleys(self, card: str, blows: list[Attack | Damage], chosen: str | None) -> list[Volley]:
        scene, weapon = self.scene, self.scene.body(self.attacker).weapon
        volleys: list[Volley] = []
        rolled = False
        for blow in blows:
            if isinstance(blow, Damage):
                dp = floor(blow.dp * scene.form(self.attacker).damage)
                volleys.append(self._volley(None, [1] * len(self._locations), dp, blow.damage, blow.speed))
            elif weapon:
                volleys.append(self._swing(card, blow, chosen, rolled=rolled))
                if more := (blow.attacks or weapon.attacks) - 1:
                    volleys += [self._swing(card, blow, chosen, rolled=True)] * more
                rolled = True
        return volleys[:MAX_VOLLEYS]

    def _swing(self, card: str, attack: Attack, chosen: str | None, *, rolled: bool) -> Volley:
        scene = self._scene_during(card, rolled=rolled)
        attacker, target = scene.combatants[self.attacker.id], scene.combatants[self.target.id]
        aim = attacks.aim_of(scene, target, attack, chosen)
        weapon, aimed = scene.body(attacker).weapon or scene.pack.unarmed, aim is not None
        swing = attacks.size_up(scene, attacker, target, weapon, attack, "", aimed)
        hits = [chance_under(attacks.needed_to_hit(scene, swing, target, each, aimed)) for each in self._locations]
        return self._volley(aim, hits, swing.dp, swing.damage, swing.speed)

    def _scene_during(self, card: str, *, rolled: bool) -> Scene:
        """The card has left the hand; and a first to-hit roll uses up Defend, and conditions such as Inspiration."""
        pack = self.scene.pack
        if not rolled and "while_in_hand" not in pack.playable[card].triggers:
            return self.scene
        encounter = self.scene.encounter.copy()
        attacker = encounter.combatants[self.attacker.id]
        if card in attacker.hand:
            attacker.hand = without(attacker.hand, card)
        if rolled:
            encounter.combatants[self.target.id].braced = 0
            used_up = {
                effect.condition
                for condition in self.scene.form(self.attacker).conditions.values()
                for rule in condition.triggers.get("on_event", ())
                if (rule.event, rule.about, rule.when) == ("attack_rolled", "owner", None)
                for effect in rule.effects
                if isinstance(effect, RemoveCondition) and effect.who == "owner"
            }
            attacker.applied = tuple(each for each in attacker.applied if each.condition not in used_up)
        return Scene(pack, encounter)

    def _volley(self, aim: str | None, hits: list[float], dp: int, damage: int, speed: int) -> Volley:
        shares: dict[str, float] = defaultdict(float)
        for location, faces in ({aim: 100} if aim else self._faces).items():
            shares[attacks.struck_location(self.scene, self.target, location)] += faces / 100
        struck = {*shares, self.scene.plan(self.target).core}
        places = tuple(self._place(each, dp, damage) if each in struck else None for each in self._locations)
        return Volley(tuple(shares[each] for each in self._locations), tuple(hits), places, speed)

    def _victim(self) -> Victim:
        scene, target, numbers, body = self.scene, self.target, self.scene.numbers, self.scene.body(self.target)
        marks = tuple(
            Mark(body.flesh_wounds.get(at, 0), body.injuries.get(at, 0), at in body.critical, at in body.severed)
            for at in self._locations
        )
        return Victim(
            self._room_for("pain"),
            self._room_for("trauma"),
            total(check_reasons(scene, target, numbers.endurance_stat)),
            (numbers.lowest_target, numbers.highest_target),
            marks,
            self._locations.index(scene.plan(target).core),
        )

    def _room_for(self, resource: str) -> int:
        """How much more of it the target can take before collapsing."""
        pack, value = self.scene.pack, self.target.resources.get(resource)
        if value is None or not self.target.standing:
            return ENDLESS
        table = pack.resources[resource]
        levels = [each.at[resource] for each in pack.conditions.values() if each.downs and resource in each.at]
        levels = [level for level in levels if level <= table.maximum] + [table.maximum] * table.fatal
        return round((min(levels) - value) * UNIT) if levels and not table.starts_full else ENDLESS

    def _place(self, location: str, dp: int, damage: int) -> Place:
        key = location, dp, damage
        if key not in self._places:
            self._places[key] = Place(
                wounds.kind_of(self.scene, self.target, location).role == "vital",
                self.scene.plan(self.target).locations[location].critical_at,
                self.scene.numbers.flesh_wounds_to_injury,
                self._toll(location, "minor", None),
                self._harms(location, dp, damage),
            )
        return self._places[key]

    def _harms(self, location: str, dp: int, damage: int) -> tuple[Harm, ...]:
        scene, numbers = self.scene, self.scene.numbers
        kind, penetrating = wounds.kind_of(scene, self.target, location), range(1, min(dp, 101))
        faces: Counter[tuple[bool, int | None, bool]] = Counter({(False, None, False): 100 - len(penetrating)})
        for degrees, count in Counter([(dp - roll) // numbers.degree for roll in penetrating]).items():
            grade = wounds.grade_of(scene, wounds.excess_of(scene, self.target, location, damage, degrees))
            faces[True, grade, degrees > numbers.critical_degrees] += count
        harms = []
        for (penetrates, grade, critical), count in faces.items():
            hindrance = numbers.per_injury * (numbers.endurance_stat in kind.hinders)
            if grade is not None and kind.effects:
                hindrance += scene.pack.wound_effects[kind.effects[grade]].check
            severe = grade == wounds.SEVERE
            severities: list[Severity] = ["disabled" if severe else "inhibited", "broken", "missing"]
            injury, broken, missing = (self._toll(location, severity, grade) for severity in severities)
            knocks = kind.knockout and severe
            harms.append(Harm(count / 100, penetrates, critical, knocks, hindrance, injury, broken, missing))
        return tuple(harms)

    def _toll(self, location: str, severity: Severity, grade: int | None) -> tuple[Toll, ...]:
        """Over the parts that the part roll can give. Locations that share a table of parts share the result."""
        scene, target = self.scene, self.target
        parts = wounds.parts_of(scene, target, location)
        grade = wounds.MODERATE if grade is not None and grade >= wounds.MODERATE else None  # the artery, or not
        key = parts, severity, grade
        if key not in self._tolls:
            faces: Counter[tuple[float, float]] = Counter()
            for name, part in scene.pack.parts[parts].items():
                wound = Wound(location, name, severity, artery=part.artery if grade else 0)
                faces[wounds.toll(scene, target, wound)] += part.roll[1] - part.roll[0] + 1
            self._tolls[key] = tuple(
                (count / 100, round(pain * UNIT), round(trauma * UNIT)) for (pain, trauma), count in faces.items()
            )
        return self._tolls[key]
