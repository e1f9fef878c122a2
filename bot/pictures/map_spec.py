"""What a map shows. Plain data, with no number of any combatant in it."""

from typing import Literal

from bot.pictures.portrait_spec import Portrait
from rules.basics.terms import Data, Square


class Token(Data):
    label: str
    at: Square
    side: int
    posture: Literal["standing", "out", "dead"] = "standing"
    hurt: int = 0  # 0 to 3 pips
    bleeding: bool = False
    to_act: bool = False
    portrait: Portrait | None = None


class Reach(Data):
    """Where one combatant can go. `sprint` leaves out what `move` has."""

    label: str = ""
    move: tuple[Square, ...] = ()
    sprint: tuple[Square, ...] = ()
    risky: tuple[Square, ...] = ()
    shots: tuple[Square, ...] = ()  # with a line to a foe whom a wall hides now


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
