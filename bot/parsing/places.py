"""From typed text to a place on a body."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from rules.basics.names import find, fold, listing
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_NAME, words
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.wounds import parts_of

T = TypeVar("T")
_FILLERS = {"the", "his", "her", "its", "their", "of", "on", "in"}


def places_on(scene: Scene, who: Combatant) -> dict[str, tuple[str, str]]:
    """Each location, which stands for its first part, and then each part."""
    parts = {name: list(scene.pack.parts[parts_of(scene, who, name)]) for name in scene.plan(who).locations}
    places = {words(name): (name, found[0]) for name, found in parts.items()}
    return places | {f"{words(name)}: {words(part)}": (name, part) for name, found in parts.items() for part in found}


def place_named(typed: str, places: Mapping[str, T], what: str) -> T:
    """By its words in any order, so that "left thigh" finds "left leg: thigh"."""
    wanted = [word for word in _words(typed) if word not in _FILLERS]
    found = [label for label in places if fold(label) == fold(typed)]
    if wanted and not found:
        found = [label for label in places if all(_begins_one(word, _words(label)) for word in wanted)]
        found = [label for label in found if ":" not in label] or found  # a location before its parts
    if not found:
        return find(typed, places.items(), what)
    if any(places[label] != places[found[0]] for label in found):
        raise Refusal("unknown", f'"{typed.strip()[:MAX_NAME]}" could be {listing(found)}. Say which.')
    return places[found[0]]


def aim_named(scene: Scene, targets: Iterable[Combatant], typed: str, what: str) -> str:
    """A blow is aimed at a location, so a part stands for the location that it is in."""
    places = {label: location for who in targets for label, (location, _) in places_on(scene, who).items()}
    return place_named(typed, places, what)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _begins_one(word: str, others: list[str]) -> bool:
    return word in others if word.isdigit() else any(other.startswith(word) for other in others)
