"""Where a blow can be aimed. An aim is a location's id, or that and a part's, as in "right_arm.hand".

An order's aim, like a card's, may be *loose*: a kind of location or a part, such as "leg" or "hand".
"""

from collections.abc import Iterable, Iterator

from rules.content.definitions import Injury
from rules.content.language import Attack
from rules.content.pack import Pack
from rules.content.tables import BodyPlan, Location
from rules.model.body import parts_at
from rules.model.injuries import is_useless
from rules.model.scene import Scene
from rules.model.state import Combatant


def aim_at(location: str, part: str | None) -> str:
    return f"{location}.{part}" if part else location


def split_aim(aim: str) -> tuple[str, str | None]:
    location, _, part = aim.partition(".")
    return location, part or None


def remaining_parts(scene: Scene, who: Combatant, location: str) -> list[str]:
    lost = scene.body(who).lost
    return [
        part for part in scene.pack.parts[scene.layout(who).locations[location].parts] if (location, part) not in lost
    ]


def struck_part(scene: Scene, who: Combatant, location: str, part: str) -> str:
    """Return the part that takes a wound: for one that is gone, the stump that it hung from."""
    parts, lost = scene.pack.parts[scene.layout(who).locations[location].parts], scene.body(who).lost
    while (location, part) in lost and (parent := parts[part].parent):
        part = parent
    return part


def is_place_on(scene: Scene, who: Combatant, aim: str) -> bool:
    """Return whether these rules allow this aim at such a body, even if that place has been cut off."""
    location, part = split_aim(aim)
    if location not in (locations := scene.layout(who).locations):
        return False
    return part is None or (
        scene.numbers.aimed_part is not None and part in scene.pack.parts[locations[location].parts]
    )


def aims_on(scene: Scene, who: Combatant, attack: Attack) -> list[str]:
    """Return the aims that an attack allows at what is left of someone: locations first, and the weapon arm's first."""
    body, found = scene.body(who), {}
    for location, row in scene.plan(who).locations.items():
        if location not in body.severed:
            parts = remaining_parts(scene, who, location)
            if attack.aim in (None, location, row.kind):
                found[location] = [None, *(parts if scene.numbers.aimed_part is not None and len(parts) > 1 else ())]
            elif attack.aim in parts:
                found[location] = [attack.aim]
    whole = [location for location, parts in found.items() if None in parts]
    order = sorted(found, key=lambda location: location != body.weapon_arm)
    return whole + [aim_at(location, part) for location in order for part in found[location] if part]


def aim_of(scene: Scene, defender: Combatant, attack: Attack, chosen: str | None) -> str | None:
    """Return where an attack is aimed. A card that names a place overrules a choice of another."""
    if chosen is not None and attack.aim is None:
        return chosen if is_place_on(scene, defender, chosen) else None
    if attack.aim is None:
        return None
    fitting = aims_on(scene, defender, attack)
    return chosen if chosen in fitting else next(iter(fitting), scene.plan(defender).core)


def aim_penalty(scene: Scene, attack: Attack, aim: str | None) -> int:
    """Return the to-hit modifier for aiming. Whatever the card itself aims at is paid for by its `hit`."""
    return 0 if aim is None else part_penalty(scene, attack, split_aim(aim)[1])


def part_penalty(scene: Scene, attack: Attack, part: str | None) -> int:
    """Return the to-hit modifier for aiming at this part of any location, or with None at the whole of one."""
    finer = (scene.numbers.aimed_part or 0) if part and part != attack.aim else 0
    return finer + (0 if attack.aim else scene.numbers.aimed)


def risks(scene: Scene, who: Combatant, location: str, part: str) -> Iterator[tuple[str, Injury]]:
    """Yield the conditions that an injury on this part could put on someone as they are now, with that injury."""
    if not who.standing or who.role == "object":
        return
    for name, injury in scene.pack.injuries.items():
        is_there = part in injury.parts and (not injury.weapon_hand or location == scene.body(who).weapon_arm)
        if is_there and name not in who.sheet.lacks and all(each.condition != name for each in who.applied):
            yield name, injury


def places_of(pack: Pack, plan: BodyPlan) -> list[tuple[str, str | None]]:
    """Return every location of a body plan, each followed by its parts."""
    return [(location, part) for location, row in plan.locations.items() for part in (None, *parts_at(pack, row))]


def by_preference(scene: Scene, who: Combatant, aims: Iterable[str]) -> list[str]:
    """Sort aims so that, of a pair, the one that matters comes first: still there, still of use, holding the weapon."""
    body = scene.body(who)
    arm = body.weapon_arm or next(iter(body.hands), None)

    def rank(aim: str) -> tuple[bool, ...]:
        location, part = split_aim(aim)
        is_gone = location in body.severed or (location, part) in body.lost
        return is_gone, is_useless(scene, who, location), location != arm

    return sorted(aims, key=rank)


def aims_like(scene: Scene, who: Combatant, loose: str) -> list[str]:
    """Return the aims at someone that a loose aim could mean, the best first."""
    plan = scene.plan(who)
    found = (place for place in places_of(scene.pack, plan) if loose == (place[1] or plan.locations[place[0]].kind))
    return by_preference(scene, who, (aim_at(*place) for place in found))


def loosened(scene: Scene, who: Combatant, aim: str) -> str:
    """Return the loose aim that means this one on someone, or else the aim itself."""
    location, part = split_aim(aim)
    loose = part or scene.plan(who).locations[location].kind
    return loose if fitted_aim(scene, who, loose) == aim else aim


def fitted_aim(scene: Scene, who: Combatant, aim: str) -> str | None:
    """Return what an order's aim means on someone: that place, or its like on another body, as a throat is a neck's."""
    if is_place_on(scene, who, aim):
        return aim
    if scene.numbers.aimed_part is None or (meant := _origin(scene.pack, aim)) is None:
        return None
    (origin, part), plan = meant, scene.plan(who)
    found = aims_like(scene, who, part) if part else []
    if part and not found:
        like = (
            aim_at(location, other)
            for location, other in places_of(scene.pack, plan)
            if other and _are_alike(scene.pack, (origin, part), (plan.locations[location], other))
        )
        found = by_preference(scene, who, like)
    found = found or aims_like(scene, who, origin.kind)
    if origin.side and split_aim(aim)[0] not in (origin.kind, part):
        found.sort(key=lambda each: plan.locations[split_aim(each)[0]].side != origin.side)
    return next(iter(found), None)


def _origin(pack: Pack, aim: str) -> tuple[Location, str | None] | None:
    """Return the location and part that an aim names, on the first body that has them."""
    for plan in pack.bodies.values():
        for location, part in places_of(pack, plan):
            if aim in (aim_at(location, part), part or plan.locations[location].kind):
                return plan.locations[location], part
    return None


def _are_alike(pack: Pack, one: tuple[Location, str], other: tuple[Location, str]) -> bool:
    """Return whether two parts, in one kind of location, both have an artery or both risk the same injury."""
    if one[0].kind != other[0].kind:
        return False
    arteries = all(parts_at(pack, location)[part].artery for location, part in (one, other))
    return arteries or any({one[1], other[1]} <= set(injury.parts) for injury in pack.injuries.values())
