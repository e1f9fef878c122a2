"""A quick estimate of what a blow does, as a share of putting an unhurt victim down. Tactics choose by it."""

from dataclasses import dataclass
from typing import TypeVar

from rules.combat import wound_rule, wounds
from rules.combat.wound_rule import SHALLOW, UNMARKED, Mark, Roll, Verdict
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant

K = TypeVar("K")
V = TypeVar("V")

TURN = 0.2  # what an ordinary turn achieves
POINT = TURN / 70  # one point of a to-hit roll
LOST_LIMB = 0.4  # the worth of a lost limb, beyond its pain
FATE_POINT = 0.3  # the worth of making the victim spend a point of fate
TURNS_OF_BLEEDING = 3
MAX_KNOWN = 4096


@dataclass(frozen=True, slots=True)
class Spot:
    location: str
    kind: str
    share: float  # of unaimed blows
    armour: int  # the modifier to hit
    harm: float  # of a hit


Build = tuple[object, ...]

_spots: dict[tuple[Build, int, int, int], list[Spot]] = {}
_harms: dict[tuple[Build, str, Verdict], float] = {}


def _build_of(scene: Scene, victim: Combatant) -> Build:
    """Return the cache key for a victim. It leaves out wounds, so that estimates stay valid through a fight."""
    return scene.layout(victim).signature, victim.elite, victim.fate > 0, victim.role, scene.encounter.settings.lethal


def _keep(known: dict[K, V], key: K, value: V) -> V:
    if len(known) >= MAX_KNOWN:
        known.clear()
    known[key] = value
    return value


def spots(scene: Scene, victim: Combatant, dp: int, damage: int, speed: int) -> list[Spot]:
    """Estimate the harm of a hit on each of the victim's locations."""
    build = _build_of(scene, victim)
    if known := _spots.get(key := (build, dp, damage, speed)):
        return known
    found, harms = [], {}  # locations that are alike, such as two arms, share one estimate
    for name, row in scene.plan(victim).locations.items():
        place = scene.layout(victim).locations[name]
        if (alike := (row.kind, place.parts, place.critical_at, place.armour)) not in harms:
            harms[alike] = 1 - (1 - _harm_of_roll(scene, victim, build, name, dp, damage)) ** speed
        found.append(Spot(name, row.kind, (row.roll[1] - row.roll[0] + 1) / 100, place.armour_modifier, harms[alike]))
    return _keep(_spots, key, found)


def mean_harm(scene: Scene, victim: Combatant, dp: int, damage: int, speed: int) -> float:
    """Estimate the harm of a hit on a random location."""
    return sum([spot.share * spot.harm for spot in spots(scene, victim, dp, damage, speed)])


def _harm_of_verdict(scene: Scene, victim: Combatant, location: str, verdict: Verdict) -> float:
    pack, site = scene.pack, wounds.site_of(scene, victim, location)
    if victim.role == "object":
        return 0 if verdict.severity == "minor" else 1 / scene.breaks_at(victim)
    if victim.fate and (wound_rule.fells(site, verdict) or wound_rule.is_critical(verdict.severity)):
        return FATE_POINT
    if wound_rule.fells(site, verdict):
        return 1
    parts = pack.parts[wounds.parts_of(scene, victim, location)]
    by_face = [
        sum(wounds.toll(scene, victim, Wound(location, name, verdict.severity))) * (part.roll[1] - part.roll[0] + 1)
        for name, part in parts.items()
    ]
    harm = sum(by_face) / 100 / (pack.resources["pain"].maximum + pack.resources["trauma"].maximum)
    if wound_rule.is_critical(verdict.severity):
        return harm + LOST_LIMB
    wound = Wound(location, next(iter(parts)), verdict.severity)  # every part gives the same effect
    if name := wounds.graded_wound(scene, victim, wound, verdict.grade).effect:
        effect = pack.wound_effects[name]
        bleeding = 0 if site.subduing else effect.bleeding
        harm += effect.skill / 200 + bleeding * TURNS_OF_BLEEDING / pack.resources["blood"].maximum
    return harm


def _harm_of_roll(scene: Scene, victim: Combatant, build: Build, location: str, dp: int, damage: int) -> float:
    site = wounds.site_of(scene, victim, location)
    gives_way = 1 - victim.sheet.stat(scene.numbers.endurance_stat) / 100

    def harm_of(verdict: Verdict) -> float:
        known = _harms.get(key := (build, location, verdict))
        return _keep(_harms, key, _harm_of_verdict(scene, victim, location, verdict)) if known is None else known

    def expected(mark: Mark, roll: Roll) -> float:
        """Estimate one roll's harm. A failed check counts only if it fells: a broken limb is as bad as a lost one."""
        ruling = wound_rule.judge(site, mark, roll)
        harm = harm_of(ruling.passed)
        if wound_rule.fells(site, ruling.failed):
            harm += max(0, harm_of(ruling.failed) - harm) * gives_way
        return harm

    # A flesh wound also counts for its share of the injury that several of them make.
    last = UNMARKED._replace(flesh_wounds=site.flesh_wounds_to_injury - 1)
    share_of_injury = expected(last, SHALLOW) / site.flesh_wounds_to_injury
    by_face = [
        min(1, expected(UNMARKED, roll) + (share_of_injury if roll == SHALLOW else 0)) * faces
        for roll, faces in wounds.possible_rolls(scene, victim, location, dp, damage).items()
    ]
    return sum(by_face) / 100
