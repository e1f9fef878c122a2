"""What a body diagram shows. Plain data, so that it can be saved with a post and drawn later."""

from typing import Literal

from pydantic import Field

from rules.basics.terms import Data, Hand, Severity

MAX_ALT = 1024


class Place(Data):
    """One hit location. `armour` is 0 where there is none, or where it is a secret."""

    id: str
    kind: str
    role: Literal["vital", "arm", "leg", "limb"]
    side: Hand | None = None
    core: bool = False
    worst: Severity | None = None
    bleeding: bool = False
    armour: int = 0


class Threshold(Data):
    at: float  # as a share of the bar
    downs: bool = False


class Gauge(Data):
    """With `steps`, the bar is that many blocks, one for each of the words that stand in for a secret number."""

    id: str
    name: str
    reading: str
    level: float
    steps: int = 0
    thresholds: tuple[Threshold, ...] = ()


class BodyPicture(Data):
    """All its text is unescaped."""

    kind: Literal["body"] = "body"
    alt: str = Field(max_length=MAX_ALT)
    small: bool = False
    name: str
    state: str
    places: tuple[Place, ...]
    severities: dict[Severity, str]
    gauges: tuple[Gauge, ...] = ()
