"""Where a blow can be aimed. An aim is a location's id, or that and a part's, as in "right_arm.hand"."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from rules.content.definitions import Injury
from rules.content.language import Attack
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.names import find, fold, listing
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME, words

T = TypeVar("T")
_FILLERS = {"the", "his", "her", "its", "their", "of", "on", "in"}
_WEAPON_HAND = ("weapon hand", "sword hand")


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
    """Return the part that takes a wound: for one that is gone, the stump that it hung from, or else any other."""
    parts, lost = scene.pack.parts[scene.layout(who).locations[location].parts], scene.body(who).lost
    while (location, part) in lost:
        part = parts[part].parent or remaining_parts(scene, who, location)[0]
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
    if aim is None:
        return 0
    part = split_aim(aim)[1]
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


def places_on(scene: Scene, who: Combatant) -> dict[str, tuple[str, str | None]]:
    """Return every location and part of a body by its label, such as "left leg" and "left leg: thigh"."""
    places: dict[str, tuple[str, str | None]] = {}
    for location, row in scene.layout(who).locations.items():
        places[words(location)] = location, None
        places |= {f"{words(location)}: {words(part)}": (location, part) for part in scene.pack.parts[row.parts]}
    return places


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _begins_one(word: str, others: list[str]) -> bool:
    return word in others if word.isdigit() else any(other.startswith(word) for other in others)


def _labels_for(typed: str, labels: Iterable[str]) -> list[str]:
    """Match labels by their words in any order, so that "left thigh" finds "left leg: thigh"."""
    wanted = [word for word in _words(typed) if word not in _FILLERS]
    found = [label for label in labels if _words(label) == _words(typed)]
    if wanted and not found:
        found = [label for label in labels if all(_begins_one(word, _words(label)) for word in wanted)]
        found = [label for label in found if ":" not in label] or found  # a location before its parts
    return found


def place_named(typed: str, places: Mapping[str, T], what: str) -> T:
    if not (found := _labels_for(typed, places)):
        return find(typed, places.items(), what)
    if any(places[label] != places[found[0]] for label in found):
        raise Refusal("unknown", f'"{typed.strip()[:MAX_NAME]}" could be {listing(found)}. Say which.')
    return places[found[0]]


def aim_named(scene: Scene, targets: Iterable[Combatant], typed: str, what: str) -> str:
    """Return the aim that someone typed. Under rules with no aiming at parts, a part means its location.

    Of a pair, such as knees or eyes, "knee" means the one that matters most: on the weapon arm, or else still there.
    """
    places: dict[str, str] = {}
    finely = scene.numbers.aimed_part is not None
    for who in targets:
        body = scene.body(who)
        ranked = sorted(
            places_on(scene, who).items(),
            key=lambda each: (each[1][0] in body.severed or each[1] in body.lost, each[1][0] != body.weapon_arm),
        )
        places |= {label: aim_at(location, part if finely else None) for label, (location, part) in ranked}
    asked = "hand" if " ".join(word for word in _words(typed) if word not in _FILLERS) in _WEAPON_HAND else typed
    found = _labels_for(asked, places)
    if (
        finely
        and found
        and len({label.partition(":")[2].split()[-1] if ":" in label else label for label in found}) == 1
    ):
        return places[found[0]]
    return place_named(asked, places, what)
