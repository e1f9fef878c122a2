"""Records attached to a combatant: wounds, applied conditions, what lasts between fights, words, a portrait."""

from dataclasses import dataclass
from typing import Literal

from rules.model.words import Prose
from rules.util.terms import Severity, Square
from rules.util.walls import Door


@dataclass(frozen=True, slots=True)
class Wound:
    location: str
    part: str
    severity: Severity
    effect: str | None = None
    artery: int = 0  # the bleeding of the artery that it opened
    by: int | None = None
    cleared: bool = False  # a flesh wound that has been counted into an injury; it still marks its part
    bound: bool = False  # from an earlier fight, so that a stump no longer bleeds
    rested: int = 0  # days
    stanched: bool = False  # by first aid, or because the blow was meant to subdue: it does not bleed
    cut: int = 0  # the bleeding that an edge or a point adds to a limb's wound effect
    weight: float = 1  # what the style of the blow multiplied its trauma by
    partial: bool = False  # severed: only this part and what hangs from it are gone, and not the whole limb


@dataclass(frozen=True, slots=True)
class Applied:
    """A condition that a rule or the GM put on, as opposed to one derived from a resource or a sense."""

    condition: str
    ticks: int | None = None
    source: int | None = None
    fresh: bool = False  # begun this turn by its bearer's own card, so it loses no ticks yet


@dataclass(frozen=True, slots=True)
class Carried:
    """What a character takes from one fight to the next."""

    wounds: tuple[Wound, ...]
    resources: dict[str, float]
    dead: bool = False
    used_kit: tuple[str, ...] = ()  # until a day's rest
    aided: bool = False  # they have had first aid since that fight


@dataclass(frozen=True, slots=True)
class Passage:
    """A GM's words from before the fight. They are saved with the encounter, and posted when it is shown."""

    number: int  # counted with the cues, among which the GM sees and drops it
    who: int | None  # None for narration
    say: Prose


@dataclass(frozen=True, slots=True)
class FloorPlan:
    """All of a map's thin walls and doors, as an `Encounter` has them."""

    thin_walls: str = ""
    doors: tuple[Door, ...] = ()


Removal = Literal["walls", "picture", "both"]  # the thin walls go with their doors


@dataclass(frozen=True, slots=True)
class Art:
    """A stored picture of the map, which covers exactly `width` by `height` squares from A1.

    The map may have been resized since, and the picture deleted.
    """

    digest: str
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Drawing:
    """A whole map, with nobody on it."""

    width: int
    height: int
    terrain: dict[str, str]  # blocks of squares by kind, the solid walls among them
    thin_walls: str | None  # None while they are the same as the encounter's, since they can be long
    doors: tuple[Door, ...]
    art: Art | None
    muster: Square | None


@dataclass(frozen=True, slots=True)
class PortraitRef:
    """Which of a member's portraits a combatant wears. No rule reads it."""

    owner: int
    key: str
