"""The small vocabulary that packs, sheets, state and events share."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

MAX_NAME = 60
MAX_TEXT = 300
MAX_PROSE = 3000
MAX_TICKS = 200
MAX_FATE = 5
LOWEST_RANK, HIGHEST_RANK = 3, 5  # of an elite
MAX_COMBATANTS = 60
MAX_CUES, MAX_GOALS = 40, 6
MAX_MAP_SIDE = 52  # columns A to Z, then AA to AZ

Id = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=32)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)]
Modifier = Annotated[int, Field(ge=-200, le=200)]
Multiplier = Annotated[float, Field(ge=0, le=10)]
Amount = Annotated[int, Field(ge=0, le=200)]
Level = Annotated[float, Field(ge=0, le=1000)]
Rounds = Annotated[int, Field(ge=1, le=100)]
Ticks = Annotated[int, Field(ge=1, le=MAX_TICKS)]
Repeats = Annotated[int, Field(ge=1, le=10)]
Fate = Annotated[int, Field(ge=0, le=MAX_FATE)]
EliteRank = Annotated[int, Field(ge=LOWEST_RANK, le=HIGHEST_RANK)]
Squares = Annotated[int, Field(ge=1, le=MAX_MAP_SIDE)]

Stat = Literal["mws", "rws", "str", "agl", "tgh", "mnd", "cha", "per"]
STATS: tuple[Stat, ...] = get_args(Stat)

Severity = Literal["minor", "inhibited", "disabled", "broken", "missing"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
RANK: dict[Severity, int] = {severity: rank for rank, severity in enumerate(SEVERITIES)}

Mode = Literal["swing", "thrust", "ranged", "other"]
Sense = Literal["vision", "hearing", "mobility"]
Hand = Literal["right", "left"]
Status = Literal["standing", "down", "dead", "surrendered", "fled", "removed"]
Downfall = Literal["knocked_out", "incapacitated", "dying", "stabilised"]
Outcome = Literal["hit", "glanced", "parried", "miss"]
Role = Literal["bystander", "object"]  # of someone or something that is on no side and takes no turns
Square = tuple[int, int]
Reasons = list[tuple[str, int]]


class Data(BaseModel):
    """Immutable, and strict about unknown keys, so that a typing slip is reported instead of ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def words(identifier: str) -> str:
    return identifier.replace("_", " ")


DELETED = "[deleted]"  # stands for the words of a member who has deleted their data
