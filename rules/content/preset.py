"""An encounter that is ready to start: from a pack, or saved by a GM."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator
from pydantic.json_schema import SkipJsonSchema

from rules.content.definitions import Improvised
from rules.content.sheet import Sheet
from rules.util.terms import (
    MAX_COMBATANTS,
    MAX_CUES,
    MAX_GOALS,
    MAX_MAP_SIDE,
    MAX_PROSE,
    Data,
    EliteRank,
    Id,
    Modifier,
    Name,
    Role,
    Text,
    Ticks,
)
from rules.util.walls import MAX_DOORS, DoorState

MIN_MAP_SIDE = 4
MapSide = Annotated[int, Field(ge=MIN_MAP_SIDE, le=MAX_MAP_SIDE)]
SquareName = Annotated[str, StringConstraints(pattern=r"^[Aa]?[A-Za-z][0-9]{1,2}$")]
Area = Annotated[str, Field(max_length=3000)]  # squares and blocks of them, as in "C4 F1:F5"
When = Annotated[str, Field(min_length=1, max_length=3100)]  # as it is typed, such as "round 3"


class Affliction(Data):
    """A status that a creature starts with."""

    condition: Id | Improvised
    ticks: Ticks | None = None


class Group(Data):
    creature: Id | Sheet
    count: Annotated[int, Field(ge=1, le=MAX_COMBATANTS)] = 1
    name: Name | None = None
    side: Name = "Foes"
    at: SquareName | None = None
    hidden: bool = False
    elite: EliteRank | None = None
    role: Role | None = None
    statuses: Annotated[list[Affliction], Field(fail_fast=True)] = []  # the list has no limit, so stop at one fault
    portrait: SkipJsonSchema[str | None] = None  # in a saved encounter: the key of one of its GM's portraits


class PlannedStatus(Affliction):
    """`who` and `source` are names. `who` may be a side's."""

    who: Name
    source: Name | None = None
    clear: bool = False


class PlannedDoor(Data):
    """A door, `at` two squares that share a side, as in "F5-G5", or by its number. One between squares is made if new.

    `wall` walls it up, and `gap` leaves an opening with no door. Whatever is left out stays as it was.
    """

    at: Annotated[str, Field(min_length=1, max_length=20)]
    state: DoorState | Literal["wall", "gap"] | None = None
    difficulty: Modifier | None = None


Doors = Annotated[list[PlannedDoor], Field(max_length=MAX_DOORS)]


class Redrawing(Data):
    """Changes to the map. Squares are cleared first. Each block in `rooms` is outlined by thin walls."""

    width: MapSide | None = None
    height: MapSide | None = None
    clear: Area = ""
    terrain: dict[Id, Area] = {}
    rooms: Area = ""
    doors: Doors = []


class PlannedCue(Data):
    """What it gives happens in this order."""

    when: When
    narrate: Annotated[str, Field(max_length=MAX_PROSE)] = ""
    map: Redrawing | None = None
    add: Group | None = None
    status: PlannedStatus | None = None
    hold: bool = False

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.narrate.strip() or self.map or self.add or self.status or self.hold):
            raise ValueError("a cue needs one of narrate, map, add, status and hold")
        return self


class PlannedGoal(Data):
    side: Name
    when: When
    text: Text = ""


class Preset(Data):
    """`walls`, and each kind under `terrain`, list squares and blocks of them, as in "C4 F1:F5"."""

    name: Name
    text: Text = ""
    width: MapSide = 14
    height: MapSide = 10
    walls: Area = ""
    groups: Annotated[list[Group], Field(max_length=MAX_COMBATANTS)] = []
    terrain: dict[Id, Area] = {}
    muster: SquareName | None = None  # where the party gathers
    cues: Annotated[list[PlannedCue], Field(max_length=MAX_CUES)] = []
    goals: Annotated[list[PlannedGoal], Field(max_length=MAX_GOALS)] = []
    rooms: Area = ""
    doors: Doors = []
    lethal: bool | None = None  # if it is not the table's own setting
