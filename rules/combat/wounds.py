"""Wounds: from a damage roll to pain, bleeding and dying."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from rules.combat import wound_rule
from rules.combat.aims import risks, struck_part
from rules.combat.checks import check, check_reasons, roll_check
from rules.combat.conditions import add_condition, adjust, change_resource, die, go_down, review
from rules.combat.fight import Fight
from rules.combat.wound_rule import MODERATE, SHALLOW, Mark, Roll, Site, Stake
from rules.content.tables import PLAIN_STYLE, LocationKind
from rules.model.body import BodyLocation, bleeding_of
from rules.model.events import (
    Bled,
    BleedingHeld,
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
from rules.model.marks import Applied, Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.numbers import exact, floor
from rules.util.terms import Reasons, Severity, words

MAX_WOUNDS = 400
NEVER = 10**6
OCCASIONS: dict[Stake, Occasion] = {"limb": "keep_limb", "consciousness": "stay_conscious"}


class Hit(NamedTuple):
    """What a hit's damage rolls have in common. It has a `part` if that was aimed at."""

    location: str
    part: str | None
    dp: int
    damage: int
    style: str
    subdue: bool = False


def kind_of(scene: Scene, who: Combatant, location: str) -> LocationKind:
    return scene.layout(who).locations[location].kind


def is_mortal(scene: Scene, who: Combatant, wound: Wound) -> bool:
    return wound_rule.is_critical(wound.severity) and kind_of(scene, who, wound.location).role == "vital"


def parts_of(scene: Scene, who: Combatant, location: str) -> str:
    return scene.layout(who).locations[location].parts


def part_at(scene: Scene, who: Combatant, location: str, face: int) -> str:
    """Return the part of a location that a face of the d100 strikes."""
    return struck_part(scene, who, location, scene.pack.part_by_face[parts_of(scene, who, location)][face - 1])


def part_shares(scene: Scene, who: Combatant, location: str) -> dict[str, float]:
    """Return each part's share of the blows on a location."""
    shares: dict[str, float] = defaultdict(float)
    for name, part in scene.pack.parts[parts_of(scene, who, location)].items():
        shares[struck_part(scene, who, location, name)] += (part.roll[1] - part.roll[0] + 1) / 100
    return shares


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
    sensitivity = terms.sensitivity if terms.trauma_sensitivity is None else terms.trauma_sensitivity
    pain, trauma = terms.pain * terms.sensitivity, terms.trauma * sensitivity * terms.weight + terms.shock
    return exact(pain / terms.might), exact(trauma / terms.might)


def _toll_terms(scene: Scene, who: Combatant, wound: Wound) -> Toll:
    if who.role == "object":
        return Toll(0, 0, 1, 0)
    row = scene.pack.severities[wound.severity]
    to_pain, to_trauma = scene.pack.parts[parts_of(scene, who, wound.location)][wound.part].multipliers
    pain = 0 if "pain" in who.sheet.lacks else row.pain
    trauma, shock = row.trauma, scene.numbers.artery_trauma if wound.artery else 0
    if "trauma" in who.sheet.lacks:
        trauma = shock = 0
    return Toll(pain, trauma, to_pain, shock, who.might, None if to_trauma == to_pain else to_trauma, wound.weight)


def damage_roll(fight: Fight, attacker: Combatant, victim: Combatant, hit: Hit, force: Force | None) -> Severity:
    """Roll for damage and inflict the wound. Return its severity, even if fate cancels it."""
    fight.spend("a weapon")
    location, part, dp, damage, style, subdue = hit
    place, face, part_face = fight.layout(victim).locations[location], fight.dice.d100(), None
    if part is None:
        part_face = fight.dice.d100()
        part = part_at(fight, victim, location, part_face)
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
    bare = Wound(location, part, verdict.severity, by=attacker.id, stanched=site.subduing)
    wound = graded_wound(fight, victim, bare, verdict.grade, style)
    if victim.fate and wound_rule.tempts_fate(site, verdict, collapses=_collapses(fight, victim, wound)):
        victim.fate, victim.fate_spent = victim.fate - 1, victim.fate_spent + 1
        fight.emit(FateSpent(victim.id, verdict.severity, victim.fate))
    elif len(victim.wounds) < MAX_WOUNDS:  # which only someone who cannot die can reach
        inflict(fight, victim, wound, verdict.grade, merged=verdict.merged, knocked_out=verdict.knocked_out)
    return verdict.severity


def _collapses(scene: Scene, who: Combatant, wound: Wound) -> bool:
    levels = scene.pack.collapse_levels_for(who.sheet)
    return who.standing and any(
        name in levels and exact(who.resources[name] + amount) >= levels[name]
        for name, amount in zip(("pain", "trauma"), toll(scene, who, wound), strict=True)
    )


def graded_wound(scene: Scene, victim: Combatant, wound: Wound, grade: int | None, style: str = "") -> Wound:
    """Return the wound with the effect, the bleeding and the weight that go with its grade and the blow's style."""
    adds = scene.pack.styles.get(style, PLAIN_STYLE)
    if grade is None:
        return wound if adds.trauma == 1 else replace(wound, weight=adds.trauma)
    kind = kind_of(scene, victim, wound.location)
    part = scene.pack.parts[parts_of(scene, victim, wound.location)][wound.part]
    bleeds = not wound.stanched and "blood" not in victim.sheet.lacks
    return replace(
        wound,
        effect=kind.effects[grade] if kind.effects else None,
        artery=part.artery if bleeds and grade >= MODERATE else 0,
        cut=adds.limb_bleeding[grade] if bleeds and kind.effects and kind.role != "vital" else 0,
        weight=adds.trauma,
    )


def stump_of(scene: Scene, who: Combatant, location: str, part: str) -> str | None:
    """Return the part that would be left as a stump if this one were severed, or None if the whole limb would go."""
    return scene.pack.parts[parts_of(scene, who, location)][part].parent if scene.numbers.severs_parts else None


def inflict(
    fight: Fight, victim: Combatant, wound: Wound, grade: int | None, *, merged: bool = False, knocked_out: bool = False
) -> None:
    """Give someone a wound from `graded_wound`, with all that follows from it."""
    at_risk = [] if grade is None else list(risks(fight, victim, wound.location, wound.part))
    if wound.severity == "missing":
        wound = replace(wound, partial=stump_of(fight, victim, wound.location, wound.part) is not None)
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
            cut=wound.cut,
            partial=wound.partial,
        )
    )
    if wound.effect:
        bound = wound.stanched or not victim.standing or is_mortal(fight, victim, wound)
        bound = bound or "blood" in victim.sheet.lacks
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
    for name, injury in at_risk:
        has_weapon_to_lose = not injury.weapon_hand or fight.body(victim).weapon_arm
        if victim.standing and (grade or 0) >= injury.least_grade and has_weapon_to_lose:
            purpose = fight.pack.conditions[name].name
            if not check(fight, victim, injury.stat, purpose, injury.difficulty, occasion="injury"):
                add_condition(fight, victim, Applied(name, source=wound.by))
                review(fight, victim)


def injuries_on(scene: Scene, who: Combatant) -> int:
    return sum(scene.body(who).injuries.values())


def bleed(fight: Fight, who: Combatant) -> None:
    amount, held, who.holds_bleeding = fight.bleeding(who), who.holds_bleeding, False
    if not amount:
        return
    if held:
        fight.emit(BleedingHeld(who.id, amount))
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
                sources[effect.name] += effect.bleeding + wound.cut
                rest -= effect.bleeding + wound.cut
            sources["artery"] += wound.artery
            sources["stump"] += rest - wound.artery
    return [source for source in sources.items() if source[1]]


def stabilise(fight: Fight, helper: Combatant, patient: Combatant) -> None:
    if patient.downfall != "dying":
        return
    stat = fight.numbers.stabilise_stat
    if roll_check(
        fight, helper, stat, "", check_reasons(fight, helper, stat), occasion="stabilise", patient=patient.id
    ):
        patient.downfall = "stabilised"
        fight.emit(Stabilised(patient.id, helper.id))


def fails_to_hold_on(fight: Fight, who: Combatant) -> bool:
    """Count a turn for someone who is dying, and return whether they fail the check to stay alive."""
    who.dying_turns += 1
    if who.dying_turns <= fight.numbers.dying_grace:
        return False
    reasons, who.resists_death = survival_reasons(fight, who), 0
    return not roll_check(fight, who, fight.numbers.endurance_stat, "", reasons, occasion="stay_alive")


def survival_reasons(scene: Scene, who: Combatant) -> Reasons:
    """Return the modifiers of someone's next check against death."""
    effort = [("hanging on", who.resists_death)] if who.resists_death else []
    return check_reasons(scene, who, scene.numbers.endurance_stat) + effort


def turns_to_bleed_out(scene: Scene, who: Combatant) -> int | None:
    """Return the turns left before bleeding kills, an open one included, or None if it never will."""
    rate, blood = scene.bleeding(who), scene.pack.resources["blood"]
    if not rate or not blood.fatal or scene.pack.collapse_levels_for(who.sheet)["blood"] < blood.maximum:
        return None
    return ceil(exact(who.resources["blood"] / rate))


def turns_of_grace(scene: Scene, who: Combatant) -> int | None:
    """Return how many more turns someone who is dying is sure to survive."""
    return max(0, scene.numbers.dying_grace - who.dying_turns) if who.downfall == "dying" else None
