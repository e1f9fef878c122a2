"""What a picture shows, as plain data that can be saved with a post. `render.images` draws it.

Text here is unescaped, and a map holds no number of any combatant.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Literal

from pydantic import Field

from rules.content.tables import Pattern
from rules.model.marks import Art
from rules.util.terms import Data, Hand, Role, Severity, Square
from rules.util.walls import Door

# Limits of an uploaded portrait.
SIDE = 128  # pixels, as it is stored
MAX_MEGABYTES = 10
MAX_BYTES = MAX_MEGABYTES * 2**20  # as Discord counts them
MAX_MEGAPIXELS = 25
MAX_JPEG_MEGAPIXELS = 65  # phones take 50, and a JPEG can be decoded at an eighth of its size
MAX_ALT = 1024  # characters of a picture's description


class Portrait(Data):
    """The key by which a portrait is looked up when the post is sent. There may be no such portrait."""

    owner: int
    key: str
    guild: int | None = None  # needed only in a channel that may never have had an encounter


Faces = Mapping[Portrait, bytes]  # the PNG of each portrait that was found
NO_FACES: Faces = MappingProxyType({})
Artworks = Mapping[str, bytes]  # each picture of a map that was found, by its digest
NO_ART: Artworks = MappingProxyType({})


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
    loss: str = ""  # what is severed from a limb that remains, such as "hand severed"
    lost_share: float = 0  # of its length, from the far end

    def wound(self, severities: Mapping[Severity, str]) -> str:
        """Word its worst wound. What is left of a limb that has just lost a part is shaded as critical."""
        if self.loss and self.worst == "broken":
            return "useless"
        return severities[self.worst] if self.worst else ""


class Threshold(Data):
    at: float  # as a share of the bar
    downs: bool = False


class Gauge(Data):
    """A resource's bar. With `steps`, it is that many blocks, one for each word that stands in for a secret number."""

    id: str
    name: str
    reading: str
    level: float
    steps: int = 0
    thresholds: tuple[Threshold, ...] = ()


class BodyPicture(Data):
    kind: Literal["body"] = "body"
    alt: str = Field(max_length=MAX_ALT)
    small: bool = False
    name: str
    state: str
    places: tuple[Place, ...]
    severities: dict[Severity, str]
    gauges: tuple[Gauge, ...] = ()


class Bar(Data):
    """A chart's bar and its error range, as shares from 0 to 1."""

    value: float
    low: float
    high: float


class RiskRow(Data):
    name: str
    dead: Bar
    maimed: Bar


class ChartPicture(Data):
    kind: Literal["chart"] = "chart"
    alt: str
    endings: dict[str, float]  # the share of fights that ended in each span of rounds
    risks: tuple[RiskRow, ...]
    left_out: int = 0


class Token(Data):
    label: str
    at: Square
    side: int
    posture: Literal["standing", "out", "dead"] = "standing"
    hurt: int = 0  # 0 to 3 pips
    bleeding: bool = False
    to_act: bool = False
    portrait: Portrait | None = None
    role: Role | None = None  # with one, `side` means nothing
    in_goal: bool = False  # a goal names them

    @property
    def look(self) -> int | Role:
        return self.role or self.side


class Ground(Data):
    """The squares of one kind of terrain."""

    name: str
    pattern: Pattern
    colour: str
    squares: tuple[Square, ...]


class Zone(Data):
    """The squares that a side's goals want someone to reach."""

    side: int
    name: str
    squares: tuple[Square, ...]


class Reach(Data):
    """Where one combatant can go. `sprint` leaves out what `move` has."""

    label: str = ""
    move: tuple[Square, ...] = ()
    sprint: tuple[Square, ...] = ()
    risky: tuple[Square, ...] = ()
    shots: tuple[Square, ...] = ()  # with a line to a foe whom `screen` hides now
    screen: str = "a wall"


class View(Data):
    """A block of squares."""

    left: int = 0
    top: int = 0
    width: int
    height: int

    @property
    def columns(self) -> range:
        return range(self.left, self.left + self.width)

    @property
    def rows(self) -> range:
        return range(self.top, self.top + self.height)

    def shows(self, square: Square) -> bool:
        return square[0] in self.columns and square[1] in self.rows


class MapPicture(Data):
    kind: Literal["map"] = "map"
    alt: str
    width: int
    height: int
    walls: tuple[Square, ...]
    sides: dict[int, str]
    hurts: dict[int, str]  # the words for each number of pips in use
    tokens: tuple[Token, ...]
    reach: Reach = Reach()
    grounds: tuple[Ground, ...] = ()  # with the walls; a picture stored by an earlier release has only `walls`
    zones: tuple[Zone, ...] = ()
    thin_walls: str = ""  # packed, as in rules/util/walls.py
    doors: tuple[Door, ...] = ()
    art: Art | None = None  # looked up when the post is sent, like a portrait
    part: View | None = None  # what is drawn, if it is not the whole map


Picture = Annotated[BodyPicture | MapPicture | ChartPicture, Field(discriminator="kind")]
