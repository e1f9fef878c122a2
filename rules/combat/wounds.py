"""Wounds: from a damage roll to pain, bleeding and dying."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from math import ceil

from rules.combat import wound_rule
from rules.combat.checks import check
from rules.combat.conditions import adjust, change_resource, die, go_down, review
from rules.combat.fight import Fight
from rules.combat.wound_rule import MODERATE, SHALLOW, Mark, Roll, Site, Stake
from rules.content.tables import LocationKind
from rules.model.body import BodyLocation, bleeding_of
from rules.model.events import (
    Bled,
    DamageRolled,
    Factors,
    FateSpent,
    Finding,
    Force,
    Formula,
    Occasion,
    Stabilised,
    Toll,
    WoundEffectApplied,
    WoundTaken,
)
from rules.model.injuries import is_useless
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.numbers import exact, floor
from rules.util.terms import Reasons, Severity, words

MAX_WOUNDS = 400
NEVER = 10**6
OCCASIONS: dict[Stake, Occasion] = {"limb": "keep_limb", "consciousness": "stay_conscious"}


def kind_of(scene: Scene, who: Combatant, location: str) -> LocationKind:
    return scene.layout(who).locations[location].kind


def is_mortal(scene: Scene, who: Combatant, wound: Wound) -> bool:
    return wound_rule.is_critical(wound.severity) and kind_of(scene, who, wound.location).role == "vital"


def parts_of(scene: Scene, who: Combatant, location: str) -> str:
    return scene.layout(who).locations[location].parts


def _depth(damage: int, degrees: int, armour: int) -> int:
    return max(0, damage + degrees - armour)


def _injury_formulas(
    scene: Scene, place: BodyLocation, location: str, event: DamageRolled
) -> tuple[Formula | None, Formula | None, Formula | None]:
    """Return the sums of `_degrees`, `_depth` and `_roll` as formulas for Why?. Keep them in step."""
    if event.excess is None:
        return None, None, None
    degrees = Formula([[("", event.dp)], [("", -event.roll)]], scene.numbers.degree)
    changes: Factors = [("degrees", event.degrees), ("armour", -place.armour)]
    depth = Formula([[("damage", event.damage)], *([term] for term in changes if term[1])])
    if place.kind.damage == 1 and not place.armour:
        return degrees, depth, None
    excess: list[Factors] = [[("depth", _depth(event.damage, event.degrees, place.armour))]]
    if place.kind.damage != 1:
        excess[0].append((words(location), place.kind.damage))
    if place.armour and scene.numbers.armour_threshold:
        excess.append([("armour", -place.armour), ("", scene.numbers.armour_threshold)])
    return degrees, depth, Formula(excess)


def site_of(scene: Scene, who: Combatant, location: str, *, subdue: bool = False) -> Site:
    numbers, place = scene.numbers, scene.layout(who).locations[location]
    if who.role == "object":  # it has no limb to lose, and takes no wound effect
        return Site(False, False, NEVER, NEVER, numbers.flesh_wounds_to_injury, (NEVER, NEVER, NEVER))
    return Site(
        vital=place.kind.role == "vital",
        knockout=place.kind.knockout,
        critical_at=place.critical_at,
        critical_degrees=numbers.critical_degrees,
        flesh_wounds_to_injury=numbers.flesh_wounds_to_injury,
        grade_excesses=(numbers.minor_excess, numbers.moderate_excess, numbers.severe_excess),
        subduing=subdue or not scene.encounter.settings.lethal,
    )


def mark_of(scene: Scene, who: Combatant, location: str) -> Mark:
    body = scene.body(who)
    return Mark(
        body.flesh_wounds.get(location, 0),
        body.injuries.get(location, 0),
        location in body.critical,
        location in body.severed,
    )


def _degrees(dp: int, face: int, degree: int) -> int | None:
    """Return a damage roll's degrees of success, or None if the die does not come under the DP."""
    return (dp - face) // degree if face < dp else None


@lru_cache(maxsize=256)
def _faces_by_degrees(dp: int, degree: int) -> Counter[int | None]:
    return Counter([_degrees(dp, face, degree) for face in range(1, 101)])


def _roll(scene: Scene, who: Combatant, location: str, damage: int, degrees: int | None) -> Roll:
    if degrees is None:
        return SHALLOW
    place = scene.layout(who).locations[location]
    final = _depth(damage, degrees, place.armour) * place.kind.damage
    return Roll(degrees, floor(final - scene.numbers.armour_threshold * place.armour))


def possible_rolls(scene: Scene, who: Combatant, location: str, dp: int, damage: int) -> dict[Roll, int]:
    """Return every result that a damage roll can have, with its number of faces on the d100."""
    faces = _faces_by_degrees(dp, scene.numbers.degree)
    return {_roll(scene, who, location, damage, degrees): count for degrees, count in faces.items()}


def completes_an_injury(scene: Scene, who: Combatant, location: str) -> bool:
    """Return whether one more flesh wound on this location would add up to an injury."""
    return wound_rule.judge(site_of(scene, who, location), mark_of(scene, who, location), SHALLOW).passed.merged


def toll(scene: Scene, who: Combatant, wound: Wound) -> tuple[float, float]:
    """Return a wound's pain and trauma."""
    return _pain_and_trauma(_toll_terms(scene, who, wound))


def _pain_and_trauma(terms: Toll) -> tuple[float, float]:
    pain, trauma = terms.pain * terms.sensitivity, terms.trauma * terms.sensitivity + terms.shock
    return exact(pain / terms.might), exact(trauma / terms.might)


def _toll_terms(scene: Scene, who: Combatant, wound: Wound) -> Toll:
    if who.role == "object":
        return Toll(0, 0, 1, 0)
    row = scene.pack.severities[wound.severity]
    sensitivity = scene.pack.parts[parts_of(scene, who, wound.location)][wound.part].sensitivity
    shock = scene.numbers.artery_trauma if wound.artery else 0
    return Toll(row.pain, row.trauma, sensitivity, shock, who.might)


def damage_roll(
    fight: Fight,
    attacker: Combatant,
    victim: Combatant,
    location: str,
    dp: int,
    damage: int,
    force: Force | None,
    *,
    subdue: bool,
) -> Severity:
    """Roll for damage and inflict the wound. Return its severity, even if fate cancels it."""
    fight.spend("a weapon")
    face, part_face = fight.dice.d100(), fight.dice.d100()
    place = fight.layout(victim).locations[location]
    part = fight.pack.part_by_face[place.parts][part_face - 1]
    roll = _roll(fight, victim, location, damage, _degrees(dp, face, fight.numbers.degree))
    event = DamageRolled(
        attacker.id, victim.id, face, dp, part_face, damage, roll.degrees, place.armour, roll.excess, force=force
    )
    fight.emit(event)

    site, mark = site_of(fight, victim, location, subdue=subdue), mark_of(fight, victim, location)
    ruling = wound_rule.judge(site, mark, roll, standing=victim.standing)
    degrees_formula, depth_formula, excess_formula = _injury_formulas(fight, place, location, event)
    event.finding = Finding(
        location,
        part,
        flesh_wounds=mark.flesh_wounds + (roll.excess is None),
        injuries=mark.injuries + (ruling.passed.severity != "minor"),
        depth=_depth(damage, roll.degrees, place.armour),
        factor=place.kind.damage,
        grade=ruling.passed.grade,
        critical=ruling.critical,
        subdued=site.subduing,
        degrees_formula=degrees_formula,
        depth_formula=depth_formula,
        excess_formula=excess_formula,
    )
    endures = ruling.stake is None or check(
        fight, victim, fight.numbers.endurance_stat, occasion=OCCASIONS[ruling.stake]
    )
    verdict = ruling.passed if endures else ruling.failed
    wound = graded_wound(
        fight, victim, Wound(location, part, verdict.severity, by=attacker.id, stanched=site.subduing), verdict.grade
    )
    if victim.fate and wound_rule.tempts_fate(site, verdict, collapses=_collapses(fight, victim, wound)):
        victim.fate, victim.fate_spent = victim.fate - 1, victim.fate_spent + 1
        fight.emit(FateSpent(victim.id, verdict.severity, victim.fate))
    elif len(victim.wounds) < MAX_WOUNDS:  # which only someone who cannot die can reach
        inflict(fight, victim, wound, merged=verdict.merged, knocked_out=verdict.knocked_out)
    return verdict.severity


def _collapses(scene: Scene, who: Combatant, wound: Wound) -> bool:
    levels = scene.pack.collapse_levels
    return who.standing and any(
        name in levels and exact(who.resources[name] + amount) >= levels[name]
        for name, amount in zip(("pain", "trauma"), toll(scene, who, wound), strict=True)
    )


def graded_wound(scene: Scene, victim: Combatant, wound: Wound, grade: int | None) -> Wound:
    """Return the wound with the effect and the open artery that go with its grade."""
    if grade is None:
        return wound
    effects = kind_of(scene, victim, wound.location).effects
    part = scene.pack.parts[parts_of(scene, victim, wound.location)][wound.part]
    opened = grade >= MODERATE and not wound.stanched
    return replace(wound, effect=effects[grade] if effects else None, artery=part.artery if opened else 0)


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

    terms = _toll_terms(fight, victim, wound)
    pain, trauma = _pain_and_trauma(terms)
    # Listeners hear of the wound before its pain is felt, which is how adrenaline gets in first.
    fight.emit(
        WoundTaken(
            victim.id,
            wound.by,
            wound.location,
            wound.part,
            wound.severity,
            pain,
            trauma,
            merged,
            wound.artery,
            toll=terms,
        )
    )
    if wound.effect:
        bound = wound.stanched or not victim.standing or is_mortal(fight, victim, wound)
        lame, overtaken = fight.body(victim).lame, is_useless(fight, victim, wound.location)
        fight.emit(WoundEffectApplied(victim.id, wound.effect, bound=bound, lame=lame, overtaken=overtaken))
    adjust(fight, victim, "pain", pain)
    adjust(fight, victim, "trauma", trauma)

    if victim.role == "object":
        if injuries_on(fight, victim) >= fight.breaks_at(victim) or wound_rule.is_critical(wound.severity):
            die(fight, victim, by_gm=True)
    elif is_mortal(fight, victim, wound):
        go_down(fight, victim, "dying")
    elif knocked_out:
        go_down(fight, victim, "knocked_out")
    if len(victim.wounds) >= MAX_WOUNDS and victim.present:
        die(fight, victim)  # keeps the state bounded, however long someone hacks at the fallen
    review(fight, victim)
    if wound.severity != "minor" and victim.standing:
        change_resource(fight, victim, "morale", -fight.numbers.morale_per_injury, origin="injury")


def injuries_on(scene: Scene, who: Combatant) -> int:
    return sum(scene.body(who).injuries.values())


def bleed(fight: Fight, who: Combatant) -> None:
    amount = fight.bleeding(who)
    if not amount:
        return
    blood, portion = fight.pack.resources["blood"], fight.numbers.blood_per_morale
    lost_before = blood.used(who.resources["blood"])
    adjust(fight, who, "blood", -amount)
    fight.emit(Bled(who.id, amount, who.resources["blood"], sources=_bleeding_sources(fight, who)))
    review(fight, who)
    if who.standing:
        portions = blood.used(who.resources["blood"]) // portion - lost_before // portion
        change_resource(fight, who, "morale", -portions, origin="blood_loss")


def _bleeding_sources(scene: Scene, who: Combatant) -> Reasons:
    sources: Counter[str] = Counter()
    for wound in who.wounds:
        if rest := bleeding_of(scene.pack, wound):
            if wound.effect:
                effect = scene.pack.wound_effects[wound.effect]
                sources[effect.name] += effect.bleeding
                rest -= effect.bleeding
            sources["artery"] += wound.artery
            sources["stump"] += rest - wound.artery
    return [source for source in sources.items() if source[1]]


def stabilise(fight: Fight, helper: Combatant, patient: Combatant) -> None:
    if patient.downfall == "dying" and check(fight, helper, fight.numbers.stabilise_stat, occasion="stabilise"):
        patient.downfall = "stabilised"
        fight.emit(Stabilised(patient.id, helper.id))


def fails_to_hold_on(fight: Fight, who: Combatant) -> bool:
    """Count a turn for someone who is dying, and return whether they fail the check to stay alive."""
    who.dying_turns += 1
    numbers = fight.numbers
    return who.dying_turns > numbers.dying_grace and not check(
        fight, who, numbers.endurance_stat, occasion="stay_alive"
    )


def turns_to_bleed_out(scene: Scene, who: Combatant) -> int | None:
    """Return the turns left before bleeding kills, an open one included, or None if it never will."""
    rate, blood = scene.bleeding(who), scene.pack.resources["blood"]
    if not rate or not blood.fatal or scene.pack.collapse_levels.get("blood", blood.maximum) < blood.maximum:
        return None
    return ceil(exact(who.resources["blood"] / rate))


def turns_of_grace(scene: Scene, who: Combatant) -> int | None:
    """Return how many more turns someone who is dying is sure to survive."""
    return max(0, scene.numbers.dying_grace - who.dying_turns) if who.downfall == "dying" else None
