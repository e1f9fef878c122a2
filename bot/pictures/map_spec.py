"""What a map shows. Plain data, with no number of any combatant in it."""

from typing import Literal

from bot.pictures.portrait_spec import Portrait
from rules.basics.terms import Data, Role, Square
from rules.content.terrain import Pattern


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
    """All of one kind of terrain."""

    name: str
    pattern: Pattern
    colour: str
    squares: tuple[Square, ...]


class Zone(Data):
    """Where a side's goals want someone to get to."""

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


class MapPicture(Data):
    """All its text is unescaped."""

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
