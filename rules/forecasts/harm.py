"""A quick estimate of what a blow does, as a share of putting an unhurt victim down. Tactics choose by it."""

from typing import NamedTuple

from rules.basics.terms import Severity
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.wounds import SEVERE, excess_of, grade_of, kind_of, parts_of

LOST_LIMB = 0.4  # beyond its pain
TURNS_OF_BLEEDING = 3
MAX_KNOWN = 4096


class Spot(NamedTuple):
    location: str
    kind: str
    share: float  # of unaimed blows
    armour: int  # the modifier to hit
    harm: float  # of a hit


_known: dict[tuple[object, ...], list[Spot]] = {}


def spots(scene: Scene, victim: Combatant, dp: int, damage: int, speed: int) -> list[Spot]:
    """For each location. It leaves the victim's wounds out, so that the answer can be kept."""
    sheet = victim.sheet
    armour = tuple(sheet.armour.items()) if isinstance(sheet.armour, dict) else sheet.armour
    key = (scene.pack.digest, sheet.body, armour, sheet.stat(scene.numbers.endurance_stat), dp, damage, speed)
    found = _known.get(key)
    if found is None:
        if len(_known) >= MAX_KNOWN:
            _known.clear()
        found = _known[key] = [
            Spot(
                name,
                row.kind,
                (row.roll[1] - row.roll[0] + 1) / 100,
                scene.pack.armour_at(sheet, name).modifier,
                1 - (1 - _harm_of_roll(scene, victim, name, dp, damage)) ** speed,
            )
            for name, row in scene.plan(victim).locations.items()
        ]
    return found


def _harm_of_roll(scene: Scene, victim: Combatant, location: str, dp: int, damage: int) -> float:
    pack, numbers, kind = scene.pack, scene.numbers, kind_of(scene, victim, location)
    parts = pack.parts[parts_of(scene, victim, location)].values()
    sensitivity = sum(part.sensitivity * (part.roll[1] - part.roll[0] + 1) for part in parts) / 100

    def toll(severity: Severity) -> float:
        row, limits = pack.severities[severity], pack.resources["pain"].maximum + pack.resources["trauma"].maximum
        return (row.pain + row.trauma) * sensitivity / limits

    def injury(degrees: int) -> float:
        if degrees > numbers.critical_degrees:
            return 1 if kind.role == "vital" else toll("broken") + LOST_LIMB
        grade = grade_of(scene, excess_of(scene, victim, location, damage, degrees))
        harm = toll("disabled" if grade == SEVERE else "inhibited")
        if grade is not None and kind.effects:
            effect = pack.wound_effects[kind.effects[grade]]
            harm += effect.skill / 200 + effect.bleeding * TURNS_OF_BLEEDING / pack.resources["blood"].maximum
        if grade == SEVERE and kind.knockout:
            harm += (1 - harm) * (1 - victim.sheet.stat(numbers.endurance_stat) / 100)
        return harm

    degrees = [(dp - roll) // numbers.degree for roll in range(1, min(dp, 101))]
    injuries = sum(min(1, injury(each)) * degrees.count(each) for each in sorted(set(degrees)))
    flesh_wound = min(1, toll("minor") + toll("inhibited") / numbers.flesh_wounds_to_injury)
    return (injuries + flesh_wound * (100 - len(degrees))) / 100
