"""The body: its layout and armour, what a list of wounds leaves of it, and what it can still wield."""

from dataclasses import dataclass, field

from rules.content.pack import Pack
from rules.content.sheet import Sheet, Weapon
from rules.content.tables import Location, LocationKind, Part
from rules.model.marks import Wound
from rules.util.numbers import exact
from rules.util.terms import RANK, Sense, Severity


@dataclass(slots=True)
class BodyLocation:
    kind: LocationKind
    parts: str  # the id of its table of parts
    critical_at: int
    armour: int
    armour_modifier: int  # added to rolls to hit this location


@dataclass(slots=True)
class BodyLayout:
    sheet: Sheet
    locations: dict[str, BodyLocation]
    total_armour: int
    signature: str  # equal for two sheets with the same armour and endurance


def layout_of(pack: Pack, sheet: Sheet) -> BodyLayout:
    locations, worn = {}, []
    for name, row in pack.bodies[sheet.body].locations.items():
        piece = pack.armour_at(sheet, name)
        kind = pack.location_kinds[row.kind]
        locations[name] = BodyLocation(kind, row.parts or row.kind, row.critical_at, piece.value, piece.modifier)
        worn.append((piece.value, piece.modifier))
    signature = f"{sheet.stat(pack.numbers.endurance_stat)} {worn}"
    return BodyLayout(sheet, locations, sum(value for value, _ in worn), signature)


@dataclass(slots=True)
class Body:
    weapon: Weapon | None  # the one in use: None if they cannot attack at all
    speed: int
    senses: dict[Sense, float]
    flesh_wounds: dict[str, int] = field(default_factory=dict)
    injuries: dict[str, int] = field(default_factory=dict)
    critical: set[str] = field(default_factory=set)
    severed: set[str] = field(default_factory=set)  # whole limbs
    lost: set[tuple[str, str]] = field(default_factory=set)  # by location and part, on limbs that remain
    hands: tuple[str, ...] = ()  # the arms that still end in one, useless or not
    weapon_arm: str | None = None  # that holds a weapon, other than fists
    worst: dict[tuple[str, str], Severity] = field(default_factory=dict)  # by location and part
    effects: list[str] = field(default_factory=list)
    bleeding: int = 0
    skill_penalty: int = 0
    can_sprint: bool = True
    lame: bool = False  # a critical leg sets the speed, whatever else slows them
    off_hand: bool = False
    weapon_arm_injuries: int = 0
    grasp: float = 1
    shield_guard: int = 0
    conditions: tuple[str, ...] = ()  # those that come of lost senses


def examine(pack: Pack, sheet: Sheet, wounds: tuple[Wound, ...], *, bare_handed: bool = False) -> Body:
    body = Body(weapon=None, speed=sheet.speed, senses={"vision": 1, "hearing": 1, "mobility": 1})
    locations = pack.bodies[sheet.body].locations
    for wound in wounds:
        if wound.partial:
            parts = parts_at(pack, locations[wound.location])
            body.lost.update((wound.location, part) for part in hanging_from(parts, wound.part))
        if not is_mended_stump(pack, wound):
            _add_wound(pack, body, wound)
    hurt = {wound.location for wound in wounds}
    if hurt:
        _set_senses(pack, body, sheet.body, hurt)
    if body.effects or body.critical or body.lost:
        _set_speed(pack, body, locations)
    _set_weapon(pack, body, sheet, pack.unarmed if bare_handed else pack.weapon(sheet.weapon), hurt)
    return body


def parts_at(pack: Pack, location: Location) -> dict[str, Part]:
    return pack.parts[location.parts or location.kind]


def hanging_from(parts: dict[str, Part], part: str) -> list[str]:
    """Return a part and all that hangs from it."""
    found = [part]
    for parent in found:
        found += [name for name, row in parts.items() if row.parent == parent]
    return found


def is_mended_stump(pack: Pack, wound: Wound) -> bool:
    """Return whether this is a lost part whose limb has healed, so that nothing but the loss still counts."""
    return wound.partial and wound.rested >= pack.numbers.critical_rest_days


def bleeding_of(pack: Pack, wound: Wound) -> int:
    if wound.stanched:
        return 0
    stump = pack.numbers.severed_bleeding if wound.severity == "missing" and not wound.bound else 0
    return wound.artery + wound.cut + stump + (pack.wound_effects[wound.effect].bleeding if wound.effect else 0)


def _add_wound(pack: Pack, body: Body, wound: Wound) -> None:
    location, severity = wound.location, wound.severity
    if severity == "minor":
        body.worst.setdefault((location, wound.part), severity)
        if not wound.cleared:
            body.flesh_wounds[location] = body.flesh_wounds.get(location, 0) + 1
    else:
        body.injuries[location] = body.injuries.get(location, 0) + 1
        if RANK[severity] >= RANK[body.worst.get((location, wound.part), "minor")]:
            body.worst[location, wound.part] = severity
        if RANK[severity] >= RANK["broken"]:
            body.critical.add(location)
        if severity == "missing" and not wound.partial:
            body.severed.add(location)
    if wound.effect:
        body.effects.append(wound.effect)
        body.skill_penalty += pack.wound_effects[wound.effect].skill
    body.bleeding += bleeding_of(pack, wound)


def _integrity(pack: Pack, body: Body, name: str, location: Location, part: str | None) -> float:
    if (name in body.critical and pack.location_kinds[location.kind].role != "vital") or (name, part) in body.lost:
        return 0
    parts, integrity = parts_at(pack, location), 1.0
    while part is not None:
        if severity := body.worst.get((name, part)):
            integrity *= pack.severities[severity].integrity
        part = parts[part].parent
    return integrity


def _set_senses(pack: Pack, body: Body, plan: str, hurt: set[str]) -> None:
    for sense, organs in pack.organs[plan].items():
        lost = 0.0
        for name, row, part in organs:
            if name in hurt:
                lost += 1 - _integrity(pack, body, name, row, part)
        if lost:
            body.senses[sense] = round(1 - lost / len(organs), 12)
    for name, sense, level in pack.sense_levels:
        if body.senses[sense] < level and name not in body.conditions:
            body.conditions += (name,)


def _set_speed(pack: Pack, body: Body, locations: dict[str, Location]) -> None:
    speed, halved = body.speed, False
    for name in body.effects:
        effect = pack.wound_effects[name]
        speed -= effect.slows
        halved |= effect.halves_speed
        body.can_sprint &= not effect.forbids_sprint
    if any(parts_at(pack, locations[name])[part].serves == "mobility" for name, part in body.lost):
        halved, body.can_sprint = True, False
    body.speed = max(1, speed // 2 if halved else speed)
    if body.critical and any(pack.location_kinds[locations[name].kind].role == "leg" for name in body.critical):
        body.speed, body.can_sprint, body.lame = 1, False, True


def _set_weapon(pack: Pack, body: Body, sheet: Sheet, weapon: Weapon, hurt: set[str]) -> None:
    arms = pack.arms[sheet.body, sheet.dominant]
    locations = pack.bodies[sheet.body].locations
    handless = {name for name, part in body.lost if parts_at(pack, locations[name])[part].serves == "grasp"}
    body.hands = tuple([name for name in arms if name not in body.severed and name not in handless])
    usable = [name for name in body.hands if name not in body.critical]
    if weapon.hands > len(usable) or (
        weapon.hands == 2 and any(pack.wound_effects[effect].forbids_two_hands for effect in body.effects)
    ):
        weapon = pack.unarmed
    if weapon.hands > len(usable):
        return
    body.weapon = weapon
    if pack.can_be_dropped(weapon):
        body.weapon_arm = usable[0]
    if sheet.shield and len(usable) > weapon.hands:
        body.shield_guard = pack.shields[sheet.shield].guard
    if weapon.hands and hurt:
        arm = usable[0]
        body.off_hand = arm != arms[0]
        body.weapon_arm_injuries = sum([body.injuries.get(name, 0) for name in usable[: weapon.hands]])
        body.grasp = _grasp(pack, body, arm, locations[arm]) if arm in hurt else 1.0


def _grasp(pack: Pack, body: Body, name: str, location: Location) -> float:
    parts = parts_at(pack, location)
    hand = next((part for part, row in parts.items() if row.serves == "grasp"), None)
    digits = [part for part, row in parts.items() if hand and row.parent == hand]
    working = [
        part
        for part in digits
        if (name, part) not in body.lost and RANK[body.worst.get((name, part), "minor")] < RANK["disabled"]
    ]
    return exact(_integrity(pack, body, name, location, hand) * (len(working) / len(digits) if digits else 1))
