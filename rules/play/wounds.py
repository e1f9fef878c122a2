"""Wounds (rulebook 5): from a damage roll to pain, bleeding and dying."""

from dataclasses import replace

from rules.basics.exact import exact, floor
from rules.basics.terms import RANK, Downfall, Severity
from rules.content.tables import LocationKind
from rules.model.events import Bled, DamageRolled, Stabilised, WoundEffectApplied, WoundTaken
from rules.model.scene import Scene
from rules.model.state import Combatant, Wound
from rules.play.checks import check
from rules.play.conditions import adjust, change_resource, die, go_down, review
from rules.play.fight import Fight

MODERATE, SEVERE = 1, 2
MAX_WOUNDS = 400


def kind_of(scene: Scene, who: Combatant, location: str) -> LocationKind:
    return scene.pack.location_kinds[scene.plan(who).locations[location].kind]


def parts_of(scene: Scene, who: Combatant, location: str) -> str:
    row = scene.plan(who).locations[location]
    return row.parts or row.kind


def excess_of(scene: Scene, who: Combatant, location: str, damage: int, degrees: int) -> int:
    armour = scene.pack.armour_at(who.sheet, location).value
    final = max(0, damage + degrees - armour) * kind_of(scene, who, location).damage
    return floor(final - scene.numbers.armour_threshold * armour)


def grade_of(scene: Scene, excess: int) -> int | None:
    """0, 1 and 2 are minor, moderate and severe."""
    numbers = scene.numbers
    passed = (excess >= numbers.minor_excess) + (excess >= numbers.moderate_excess) + (excess >= numbers.severe_excess)
    return passed - 1 if passed else None


def completes_an_injury(scene: Scene, who: Combatant, location: str) -> bool:
    """Whether one more flesh wound here would be the last before an injury."""
    return scene.body(who).flesh_wounds.get(location, 0) + 1 >= scene.numbers.flesh_wounds_to_injury


def toll(scene: Scene, who: Combatant, wound: Wound) -> tuple[float, float]:
    """A wound's pain and trauma."""
    row = scene.pack.severities[wound.severity]
    sensitivity = scene.pack.parts[parts_of(scene, who, wound.location)][wound.part].sensitivity
    shock = scene.numbers.artery_trauma if wound.artery else 0
    return exact(row.pain * sensitivity), exact(row.trauma * sensitivity + shock)


def damage_roll(fight: Fight, attacker: Combatant, victim: Combatant, location: str, dp: int, damage: int) -> Severity:
    fight.spend("a weapon")
    numbers, body = fight.numbers, fight.body(victim)
    roll, part_roll = fight.dice.d100(), fight.dice.d100()
    part = fight.pack.part_by_face[parts_of(fight, victim, location)][part_roll - 1]
    degrees = max(0, (dp - roll) // numbers.degree)
    excess = excess_of(fight, victim, location, damage, degrees) if roll < dp else None
    armour = fight.pack.armour_at(victim.sheet, location).value
    fight.emit(DamageRolled(attacker.id, victim.id, roll, dp, part_roll, damage, degrees, armour, excess))

    merged = excess is None and completes_an_injury(fight, victim, location)
    if excess is None and not merged:
        inflict(fight, victim, Wound(location, part, "minor", by=attacker.id))
        return "minor"

    kind = kind_of(fight, victim, location)
    grade = None if excess is None else grade_of(fight, excess)
    severity: Severity = "disabled" if grade == SEVERE else "inhibited"
    knocked_out = False
    if location not in body.critical and (
        degrees > numbers.critical_degrees
        or body.injuries.get(location, 0) + 1 >= fight.plan(victim).locations[location].critical_at
    ):
        kept = kind.role == "vital" or check(fight, victim, numbers.endurance_stat, "to keep the limb")
        severity = "broken" if kept else "missing"
    elif kind.knockout and grade == SEVERE and victim.standing:
        knocked_out = not check(fight, victim, numbers.endurance_stat, "to stay conscious")
    wound = graded_wound(fight, victim, Wound(location, part, severity, by=attacker.id), grade)
    inflict(fight, victim, wound, merged=merged, knocked_out=knocked_out)
    return severity


def graded_wound(scene: Scene, victim: Combatant, wound: Wound, grade: int | None) -> Wound:
    """The wound, with the effect and the open artery that go with its grade."""
    if grade is None:
        return wound
    effects = kind_of(scene, victim, wound.location).effects
    part = scene.pack.parts[parts_of(scene, victim, wound.location)][wound.part]
    return replace(wound, effect=effects[grade] if effects else None, artery=part.artery if grade >= MODERATE else 0)


def inflict(fight: Fight, victim: Combatant, wound: Wound, *, merged: bool = False, knocked_out: bool = False) -> None:
    if merged:
        victim.wounds = tuple(
            replace(old, cleared=True) if old.location == wound.location and old.severity == "minor" else old
            for old in victim.wounds
        )
    victim.wounds += (wound,)
    victim.recent_wounds += 1
    fight.encounter.wounded_round = fight.encounter.round
    fight.forget(victim, body=True)

    pain, trauma = toll(fight, victim, wound)
    # Listeners hear of the wound before its pain is felt, which is how adrenaline gets in first.
    fight.emit(
        WoundTaken(victim.id, wound.by, wound.location, wound.part, wound.severity, pain, trauma, merged, wound.artery)
    )
    if wound.effect:
        fight.emit(WoundEffectApplied(victim.id, wound.effect))
    adjust(fight, victim, "pain", pain)
    adjust(fight, victim, "trauma", trauma)

    downfall: Downfall | None = "knocked_out" if knocked_out else None
    if RANK[wound.severity] >= RANK["broken"] and kind_of(fight, victim, wound.location).role == "vital":
        downfall = "dying"
    if downfall:
        go_down(fight, victim, downfall)
    if len(victim.wounds) >= MAX_WOUNDS and victim.present:
        die(fight, victim)  # keeps the state bounded, however long someone hacks at the fallen
    review(fight, victim)
    if wound.severity != "minor" and victim.standing:
        change_resource(fight, victim, "morale", -fight.numbers.morale_per_injury, "an injury")


def bleed(fight: Fight, who: Combatant) -> None:
    amount = fight.bleeding(who)
    if not amount:
        return
    blood, portion = fight.pack.resources["blood"], fight.numbers.blood_per_morale
    lost_before = blood.used(who.resources["blood"])
    adjust(fight, who, "blood", -amount)
    fight.emit(Bled(who.id, amount, who.resources["blood"]))
    review(fight, who)
    if who.standing:
        portions = blood.used(who.resources["blood"]) // portion - lost_before // portion
        change_resource(fight, who, "morale", -portions, "blood loss")


def stabilise(fight: Fight, helper: Combatant, patient: Combatant) -> None:
    if patient.downfall == "dying" and check(fight, helper, fight.numbers.stabilise_stat, "to stabilise"):
        patient.downfall = "stabilised"
        fight.emit(Stabilised(patient.id, helper.id))


def fails_to_hold_on(fight: Fight, who: Combatant) -> bool:
    """A turn passes for someone who is dying."""
    who.dying_turns += 1
    numbers = fight.numbers
    return who.dying_turns > numbers.dying_grace and not check(fight, who, numbers.endurance_stat, "to stay alive")
