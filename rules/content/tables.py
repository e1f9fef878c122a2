"""The shapes of the rules' tables, and of kinds of terrain. Their values are in the core pack."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from rules.util.numbers import exact
from rules.util.terms import (
    Amount,
    Data,
    Hand,
    Id,
    Level,
    Modifier,
    Multiplier,
    Name,
    Repeats,
    Rounds,
    Sense,
    Stat,
    Text,
)

Face = Annotated[int, Field(ge=1, le=100)]
Positive = Annotated[int, Field(ge=1, le=200)]


class Numbers(Data):
    """Every single number in the rules."""

    lowest_target: Face
    highest_target: Face
    degree: Positive
    initiative_die: Positive
    actions: Repeats
    ticks_per_turn: Repeats
    hand_size: Repeats
    idle_rounds: Repeats
    bloodless_rounds: Positive
    starting_gap: Annotated[int, Field(ge=1, le=25)]
    aimed: Modifier
    off_hand: Modifier
    per_injury: Modifier
    lost_grasp: Amount
    lost_mobility: Amount
    damage_without_grasp: Annotated[float, Field(ge=0, le=1)]
    flesh_wounds_to_injury: Positive
    critical_degrees: Amount
    armour_threshold: Multiplier
    minor_excess: Positive
    moderate_excess: Positive
    severe_excess: Positive
    severed_bleeding: Amount
    artery_trauma: Level
    dying_grace: Annotated[int, Field(ge=0, le=20)]
    endurance_stat: Stat
    stabilise_stat: Stat
    helpless_defence: Multiplier
    helpless_dodge: Modifier
    manoeuvre_agility: Multiplier
    manoeuvre_position: Multiplier
    manoeuvre_mobility: Multiplier
    manoeuvre_hold: Multiplier
    position: Multiplier
    position_per_enemy: Multiplier
    hardest_difficulty: Amount
    morale_per_injury: Level
    blood_per_morale: Positive
    morale_per_side: Level
    spell_dodge_above: Amount
    spell_dodge: Modifier
    carried_share: Annotated[float, Field(ge=0, le=1)]
    critical_rest_days: Positive

    # With defaults, for the packs that fights of release 1 keep.
    contest: Amount = 50
    subdue: Modifier = -10
    aid_rest_days: Amount = 2
    injuries_to_break: Positive = 3  # an object whose body plan does not say
    aimed_part: Modifier | None = None  # on top of `aimed`; without it, no part can be aimed at
    severs_parts: bool = False  # or else the whole limb is lost


class Resource(Data):
    """Starts full and drains, or starts empty and fills. With a `unit`, it is shown as `per_unit` to one."""

    name: Name
    maximum: Annotated[float, Field(gt=0, le=1000)]
    starts_full: bool = False
    fatal: bool = False
    unit: Annotated[str, Field(max_length=8)] = ""
    per_unit: Positive = 1
    rest: Level = 0
    carried: Literal["whole", "share", "none"] = "none"

    @property
    def start(self) -> float:
        return self.maximum if self.starts_full else 0

    def used(self, value: float) -> float:
        """How far the value is from where it starts."""
        return exact(self.maximum - value) if self.starts_full else value


class SeverityRow(Data):
    integrity: Annotated[float, Field(ge=0, le=1)]
    pain: Level
    trauma: Level


class WoundEffect(Data):
    name: Name
    skill: Amount = 0
    check: Modifier = 0
    bleeding: Amount = 0
    slows: Amount = 0
    halves_speed: bool = False
    forbids_sprint: bool = False
    forbids_two_hands: bool = False


class LocationKind(Data):
    """`hinders` lists the checks that each injury here makes harder; `effects` is minor, moderate, severe."""

    role: Literal["vital", "arm", "leg", "limb"]
    damage: Multiplier = 1
    knockout: bool = False
    hinders: list[Stat | Literal["casting"]] = []
    effects: tuple[Id, Id, Id] | None = None


class Style(Data):
    """What blows of one style add. `limb_bleeding` goes with a limb's minor, moderate and severe wound effect."""

    limb_bleeding: tuple[Amount, Amount, Amount] = (0, 0, 0)
    trauma: Multiplier = 1


PLAIN_STYLE = Style()


class Part(Data):
    """`pain` and `trauma` multiply a wound's. `sensitivity` stands for whichever of them is absent."""

    roll: tuple[Face, Face]
    sensitivity: Multiplier = 1
    pain: Multiplier | None = None
    trauma: Multiplier | None = None
    artery: Amount = 0
    parent: Id | None = None
    serves: Sense | Literal["grasp"] | None = None

    @property
    def multipliers(self) -> tuple[float, float]:
        """Of pain and of trauma."""
        either = self.sensitivity
        return either if self.pain is None else self.pain, either if self.trauma is None else self.trauma


class Location(Data):
    """`parts` names a table of parts, and is the same as `kind` if absent."""

    roll: tuple[Face, Face]
    kind: Id
    critical_at: Positive
    parts: Id | None = None
    side: Hand | None = None


def faces(rows: Mapping[str, Part | Location]) -> list[str]:
    """Return the name of the row for each face of a d100, from 1. Raises `ValueError` on a gap or an overlap."""
    table: list[str] = []
    for name, row in sorted(rows.items(), key=lambda item: item[1].roll):
        low, high = row.roll
        if low != len(table) + 1 or high < low:
            raise ValueError(f"the rolls must cover 1 to 100 once each, but {name} has {low}-{high}")
        table += [name] * (high - low + 1)
    if len(table) != 100:
        raise ValueError(f"the rolls must cover 1 to 100, but stop at {len(table)}")
    return table


def _check_parts(parts: dict[str, Part]) -> dict[str, Part]:
    faces(parts)
    for name, part in parts.items():
        chain, parent = [name], part.parent
        while parent is not None:
            if parent in chain or parent not in parts:
                raise ValueError(f"{name} must hang from another part of this table, and not in a circle")
            chain.append(parent)
            parent = parts[parent].parent
    return parts


PartTable = Annotated[dict[Id, Part], Field(max_length=20), AfterValidator(_check_parts)]


class BodyPlan(Data):
    """A hit on a severed location goes to `core`. With `breaks_at`, it is an object that so many injuries destroy."""

    name: Name
    core: Id = "torso"
    breaks_at: Positive | None = None
    locations: Annotated[dict[Id, Location], Field(max_length=12)]

    @cached_property
    def by_face(self) -> list[str]:
        return faces(self.locations)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        faces(self.locations)
        if self.core not in self.locations:
            raise ValueError(f"core is {self.core}, which is not one of the locations")
        return self


WALL = "wall"
BARE = "bare"  # in `spreads_to`
MAX_TERRAINS = 27  # the core's 10, and 17 more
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
    Each round it spreads a square to the kinds in `spreads_to`, where "bare" is none. After `lasts` rounds it is gone,
    and `leaves` takes its place.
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
    lasts: Rounds | None = None
    spreads_to: Annotated[tuple[Id, ...], Field(max_length=MAX_TERRAINS + 1, strict=False)] = ()  # a key of caches
    leaves: Id | None = None
    pattern: Pattern = "cross"
    colour: Annotated[str, StringConstraints(pattern=r"^#[0-9A-Fa-f]{6}$")] = "#8a7f9c"

    @property
    def is_closed(self) -> bool:
        return self.impassable or self.fall is not None


# The terrain of a pack stored by release 1.
ONLY_WALLS = {WALL: Terrain(name="Wall", impassable=True, blocks_shots=True, pattern="solid", colour="#8b8f98")}
