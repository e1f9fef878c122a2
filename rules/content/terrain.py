"""Kinds of ground. A square has one kind, or none."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from rules.util.terms import Amount, Data, Id, Modifier, Name, Repeats, Stat, Text

WALL = "wall"
Pattern = Literal["solid", "hole", "dots", "waves", "crates", "hatch", "flames", "cross", "lines", "rings"]


class Hazard(Data):
    """Damage rolls on a rolled location."""

    dp: Amount
    damage: Amount
    speed: Repeats = 1
    style: Id = "force"


class Terrain(Data):
    """Whoever is pushed at ground with a `fall` passes a check of that stat, or is out of the fight.

    `hit`, `dodge` and `guard_against_shots` are for whoever stands in it; `obscures` is for attacks into or out of it.
    `hazard` falls on entering it and on starting a turn in it. `pattern` and `colour` draw it on the map.
    """

    name: Name
    text: Text = ""
    cost: Annotated[int, Field(ge=1, le=10)] = 1
    impassable: bool = False
    blocks_shots: bool = False
    fall: Stat | None = None
    hit: Modifier = 0
    dodge: Modifier = 0
    guard_against_shots: Amount = 0
    obscures: Modifier = 0
    hazard: Hazard | None = None
    pattern: Pattern = "cross"
    colour: Annotated[str, StringConstraints(pattern=r"^#[0-9A-Fa-f]{6}$")] = "#8a7f9c"

    @property
    def is_closed(self) -> bool:
        return self.impassable or self.fall is not None


# The terrain of a pack stored by release 1.
ONLY_WALLS = {WALL: Terrain(name="Wall", impassable=True, blocks_shots=True, pattern="solid", colour="#8b8f98")}
