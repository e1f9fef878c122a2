"""What people call the places on a body, and reading the ones that they type."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from rules.combat.aims import aim_at, aims_like, by_preference, fitted_aim, loosened, places_of, split_aim
from rules.content.pack import Pack
from rules.content.tables import BodyPlan
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.names import find, fold, listing
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME, words

T = TypeVar("T")
_FILLERS = {"the", "his", "her", "its", "their", "of", "on", "in"}
_WIELDING = ("sword", "weapon")  # as in "sword hand"


def exact_names(pack: Pack, plan: BodyPlan) -> dict[str, str]:
    """Name every aim at a body: "left knee", or "paw of the left foreleg" where that would fit two."""
    names = {}
    for location, part in places_of(pack, plan):
        side = plan.locations[location].side
        sided = f"{side} {part}" if part and side and not part.startswith(side) else part
        names[location, part] = words(sided or location)
    uses = Counter(names.values())
    return {
        aim_at(location, part): f"{words(part)} of the {words(location)}" if part and uses[name] > 1 else name
        for (location, part), name in names.items()
    }


def aim_words(scene: Scene, aim: str, who: Combatant | None = None) -> str:
    """Name the aim of a play or an order. Without `who`, it is named as on the first body that has it."""
    pack = scene.pack
    for plan in (*([scene.plan(who)] if who else []), *pack.bodies.values()):
        if split_aim(aim)[0] in plan.locations and (name := exact_names(pack, plan).get(aim)):
            return name
    return f"{_WIELDING[0]} {words(aim)}" if _wields(pack, aim) else words(split_aim(aim)[1] or aim)


def brief_name(scene: Scene, who: Combatant, aim: str) -> str:
    """Name an aim in the fewest words that mean it on someone as they are now, such as "knee" or "sword hand"."""
    loose, body = loosened(scene, who, aim), scene.body(who)
    if loose == aim:
        return aim_words(scene, aim, who)
    if body.weapon and body.weapon_arm == split_aim(aim)[0] and _wields(scene.pack, loose):
        return f"{_WIELDING[body.weapon.mode == 'ranged']} {words(loose)}"
    return words(loose)


def _wields(pack: Pack, loose: str) -> bool:
    """Return whether this kind of location, or this part, is what holds a weapon."""
    if loose in pack.location_kinds:
        return pack.location_kinds[loose].role == "arm"
    return any(loose in parts and parts[loose].serves == "grasp" for parts in pack.parts.values())


def places_on(scene: Scene, who: Combatant) -> dict[str, tuple[str, str | None]]:
    """Return every location and part of a body by its label, such as "left leg" and "left leg: thigh"."""
    return {
        words(location) + (f": {words(part)}" if part else ""): (location, part)
        for location, part in places_of(scene.pack, scene.plan(who))
    }


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _telling_words(text: str) -> list[str]:
    return [word for word in _words(text) if word not in _FILLERS]


def _begins_one(word: str, others: list[str]) -> bool:
    return word in others if word.isdigit() else any(other.startswith(word) for other in others)


def _labels_for(typed: str, labels: Iterable[str]) -> list[str]:
    """Match labels by their words in any order, so that "left thigh" finds "left leg: thigh"."""
    wanted = _telling_words(typed)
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

    Of a pair, such as knees or eyes, "knee" means the one that matters most: on the weapon arm, or else still of use.
    """
    places: dict[str, str] = {}
    finely = scene.numbers.aimed_part is not None
    for who in targets:
        if finely and (aim := _named_in_full(scene, who, typed)):
            return aim
        labels = {aim_at(*place): label for label, place in places_on(scene, who).items()}
        for aim in by_preference(scene, who, labels) if finely else labels:
            places.setdefault(labels[aim], aim if finely else split_aim(aim)[0])
    found = _labels_for(typed, places)
    if finely and found and len({label.split()[-1] if ":" in label else label for label in found}) == 1:
        return places[found[0]]
    return place_named(typed, _briefly(places) if finely and not found else places, what)


def _briefly(places: Mapping[str, str]) -> dict[str, str]:
    """Return the locations and then one of each part, which makes a shorter list to choose from."""
    brief = {label: aim for label, aim in places.items() if ":" not in label}
    for label, aim in places.items():
        brief.setdefault(label.rpartition(": ")[2], aim)
    return brief


def _named_in_full(scene: Scene, who: Combatant, typed: str) -> str | None:
    """Return the aim whose exact or brief name was typed, if any."""
    for aim, name in exact_names(scene.pack, scene.plan(who)).items():
        if _words(name) == _words(typed):
            return aim
    wanted = _telling_words(typed)
    for loose in ("_".join(_words(typed)), "_".join(wanted[1:] if wanted[:1] and wanted[0] in _WIELDING else wanted)):
        if found := aims_like(scene, who, loose):
            return found[0]
    return None


def order_aim_named(scene: Scene, targets: list[Combatant], typed: str, what: str) -> tuple[str, str]:
    """Return the aim that someone typed, and the form of it for an order: with no side named, it fits any foe."""
    aim = aim_named(scene, targets, typed, what)
    if any(_begins_one(word, ["left", "right"]) for word in _telling_words(typed)):
        return aim, aim
    who = next(who for who in targets if fitted_aim(scene, who, aim) == aim)
    return aim, loosened(scene, who, aim)
