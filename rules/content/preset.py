"""An encounter that is ready to start: from a pack, or saved by a GM."""

from typing import Annotated

from pydantic import Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from rules.basics.terms import MAX_COMBATANTS, MAX_MAP_SIDE, Data, EliteRank, Id, Name, Text, Ticks
from rules.content.sheet import Sheet

MIN_MAP_SIDE = 4
MapSide = Annotated[int, Field(ge=MIN_MAP_SIDE, le=MAX_MAP_SIDE)]
SquareName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][0-9]{1,2}$")]


class Affliction(Data):
    """A status that a creature starts with."""

    condition: Id
    ticks: Ticks | None = None


class Group(Data):
    creature: Id | Sheet
    count: Annotated[int, Field(ge=1, le=MAX_COMBATANTS)] = 1
    name: Name | None = None
    side: Name = "Foes"
    at: SquareName | None = None
    hidden: bool = False
    elite: EliteRank | None = None
    statuses: list[Affliction] = []
    portrait: SkipJsonSchema[str | None] = None  # in a saved encounter: the key of one of its GM's portraits


class Preset(Data):
    """`walls` lists squares and blocks of them, as in "C4 F1:F5"."""

    name: Name
    text: Text = ""
    width: MapSide = 14
    height: MapSide = 10
    walls: Annotated[str, Field(max_length=3000)] = ""
    groups: Annotated[list[Group], Field(max_length=MAX_COMBATANTS)] = []
