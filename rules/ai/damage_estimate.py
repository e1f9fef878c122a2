"""A quick estimate of what a blow does, as a share of putting an unhurt victim down. Tactics choose by it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from operator import mul
from typing import NamedTuple, TypeVar

from rules.combat import wound_rule, wounds
from rules.combat.aims import aim_at
from rules.combat.wound_rule import SHALLOW, UNMARKED, Verdict
from rules.model.body import bleeding_of
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant

K = TypeVar("K")
V = TypeVar("V")

TURN = 0.2  # what an ordinary turn achieves
POINT = TURN / 70  # one point of a to-hit roll
LOST_LIMB = 0.3  # the worth of a lost limb, beyond its pain
FATE_POINT = 0.3  # the worth of making the victim spend a point of fate
LESSER = 0.25  # what the lesser of pain and trauma counts for, since only the greater puts anyone down
GRADUAL = 0.75  # the share of harm that is not wasted, by going past a collapse or by a blow that fells outright
TURNS_OF_BLEEDING = 2
MAX_KNOWN = 4096


@dataclass(frozen=True, slots=True)
class Spot:
    """A location or a part, with what a hit there does."""

    aim: str
    location: str
    kind: str
    part: str | None
    share: float  # of unaimed blows; 0 for a part
    armour: int  # the modifier to hit
    harm: float
    injuries: tuple[tuple[str, float], ...]  # conditions, each with the chance of an injury that threatens it


class Spots(NamedTuple):
    locations: list[Spot]
    parts: list[Spot]  # only those that could be a better aim than the rest of their location


class Damage(NamedTuple):
    """What one damage roll does on average. Pain and trauma are shares of what puts the victim down."""

    fells: float = 0
    pain: float = 0
    trauma: float = 0
    other: float = 0  # the worth of bleeding, wound effects and lost limbs

    def harm(self, rolls: int) -> float:
        lesser, greater = sorted((self.pain, self.trauma))
        stays_up = (1 - self.fells) ** rolls
        return 1 - stays_up + stays_up * min(1, rolls * GRADUAL * (greater + LESSER * lesser + self.other))


def _mean(weights: Collection[float], damages: Iterable[Damage]) -> Damage:
    return Damage(*[sum(map(mul, weights, column)) for column in zip(*damages, strict=True)])


Build = tuple[object, ...]

_spots: dict[tuple[Build, str, int, int, int, str], Spots] = {}
_damages: dict[tuple[Build, str, str, Verdict, str], Damage] = {}


def _build_of(scene: Scene, victim: Combatant) -> Build:
    """Return a cache key for all that decides what a given wound does to a victim.

    It leaves out their wounds, so that estimates stay valid through a fight, and their armour, so that many share it.
    """
    sheet, lethal = victim.sheet, scene.encounter.settings.lethal
    return scene.pack.digest, sheet.body, tuple(sheet.lacks), victim.elite, victim.fate > 0, victim.role, lethal


def _keep(known: dict[K, V], key: K, value: V) -> V:
    if len(known) >= MAX_KNOWN:
        known.clear()
    known[key] = value
    return value


def spots(scene: Scene, victim: Combatant, dp: int, damage: int, speed: int, style: str) -> Spots:
    """Estimate the harm of a hit on each of the victim's locations and parts."""
    key = _build_of(scene, victim), scene.layout(victim).signature, dp, damage, speed, style
    if known := _spots.get(key):
        return known
    found, estimates = Spots([], []), {}  # locations that are alike, such as two arms, share one estimate
    for name, row in scene.plan(victim).locations.items():
        place = scene.layout(victim).locations[name]
        if (alike := (row.kind, place.parts, place.critical_at, place.armour)) not in estimates:
            estimates[alike] = _estimates(scene, victim, name, _verdicts(scene, victim, name, dp, damage), speed, style)
        for part, (harm, injuries) in estimates[alike].items():
            share = 0 if part else (row.roll[1] - row.roll[0] + 1) / 100
            spot = Spot(aim_at(name, part), name, row.kind, part, share, place.armour_modifier, harm, injuries)
            (found.parts if part else found.locations).append(spot)
    return _keep(_spots, key, found)


def mean_harm(scene: Scene, victim: Combatant, dp: int, damage: int, speed: int, style: str) -> float:
    """Estimate the harm of a hit on a random location."""
    return sum([spot.share * spot.harm for spot in spots(scene, victim, dp, damage, speed, style).locations])


def _verdicts(scene: Scene, victim: Combatant, location: str, dp: int, damage: int) -> dict[Verdict, float]:
    """Return what one damage roll can come to on an unhurt location, each with its chance."""
    site = wounds.site_of(scene, victim, location)
    endures = victim.sheet.stat(scene.numbers.endurance_stat) / 100
    # A flesh wound also counts for its share of the injury that several of them make.
    last = UNMARKED._replace(flesh_wounds=site.flesh_wounds_to_injury - 1)
    chances: dict[Verdict, float] = {}
    for roll, faces in wounds.possible_rolls(scene, victim, location, dp, damage).items():
        merges = 1 / site.flesh_wounds_to_injury if roll == SHALLOW else 0
        for mark, share in (UNMARKED, 1 - merges), (last, merges):
            ruling = wound_rule.judge(site, mark, roll)
            for verdict, chance in (ruling.passed, endures), (ruling.failed, 1 - endures):
                chances[verdict] = chances.get(verdict, 0) + faces / 100 * share * chance
    return {verdict: chance for verdict, chance in chances.items() if chance}


def _estimates(
    scene: Scene, victim: Combatant, location: str, verdicts: dict[Verdict, float], speed: int, style: str
) -> dict[str | None, tuple[float, tuple[tuple[str, float], ...]]]:
    """Return a hit's harm and injuries for a whole location, under None, and for its parts that are worth an aim."""
    build, parts = _build_of(scene, victim), scene.pack.parts[wounds.parts_of(scene, victim, location)]
    shares = {name: (part.roll[1] - part.roll[0] + 1) / 100 for name, part in parts.items()}

    def damage_of(part: str, verdict: Verdict) -> Damage:
        known = _damages.get(key := (build, location, part, verdict, style))
        return known or _keep(
            _damages, key, _damage_of(scene, victim, Wound(location, part, verdict.severity), verdict, style)
        )

    possible = {name: injury for name, injury in scene.pack.injuries.items() if parts.keys() & injury.parts}
    grades = [(verdict.grade, chance) for verdict, chance in verdicts.items() if verdict.grade is not None]

    def injuries_on(struck: dict[str, float]) -> tuple[tuple[str, float], ...]:
        found = []
        for name, injury in possible.items():
            if share := sum([struck.get(part, 0) for part in injury.parts]):
                grave = sum([chance for grade, chance in grades if grade >= injury.least_grade])
                found.append((name, 1 - (1 - share * grave) ** speed))
        return tuple(found)

    damages = {part: _mean(verdicts.values(), [damage_of(part, each) for each in verdicts]) for part in parts}
    whole = _mean(shares.values(), damages.values()).harm(speed)
    best: dict[tuple[tuple[str, float], ...], tuple[float, str]] = {}
    for part, damage in damages.items():
        if (harm := damage.harm(speed)) > best.get(injuries := injuries_on({part: 1}), (0, ""))[0]:
            best[injuries] = harm, part
    aimed = {part: (harm, injuries) for injuries, (harm, part) in best.items() if injuries or harm > whole}
    return {None: (whole, injuries_on(shares))} | aimed


def _damage_of(scene: Scene, victim: Combatant, bare: Wound, verdict: Verdict, style: str) -> Damage:
    pack, site = scene.pack, wounds.site_of(scene, victim, bare.location)
    if victim.role == "object":
        return Damage(fells=0 if verdict.severity == "minor" else 1 / scene.breaks_at(victim))
    if victim.fate and (wound_rule.fells(site, verdict) or wound_rule.is_critical(verdict.severity)):
        return Damage(other=FATE_POINT)
    if wound_rule.fells(site, verdict):
        return Damage(fells=1)
    wound = wounds.graded_wound(scene, victim, replace(bare, stanched=site.subduing), verdict.grade, style)
    other = LOST_LIMB if wound_rule.is_critical(verdict.severity) else 0
    if "blood" not in victim.sheet.lacks:
        other += bleeding_of(pack, wound) * TURNS_OF_BLEEDING / pack.maxima["blood"]
    if wound.effect:
        other += pack.wound_effects[wound.effect].skill * POINT
    pain, trauma = (
        amount / pack.collapse_levels.get(name, pack.maxima[name])
        for name, amount in zip(("pain", "trauma"), wounds.toll(scene, victim, wound), strict=True)
    )
    return Damage(0, pain, trauma, other)
