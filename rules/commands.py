"""Everything that can be asked of the resolver. Combatants are named by id, and cards by their id in the pack."""

from typing import Annotated, Literal

from pydantic import Field

from rules.settings import TableSettings
from rules.sheet import Sheet
from rules.state import PauseReason
from rules.terms import Data, Square, Stat

# The innate cards that have commands of their own.
ATTACK, DEFEND, MOVE, SPRINT, PASS, STABILISE = "attack", "defend", "move", "sprint", "pass", "stabilise"
ACT, SURRENDER, FLEE, CHANGE_WEAPON = "act", "surrender", "flee", "change_weapon"

PLAYERS, FOES = "Party", "Foes"


class Start(Data):
    kind: Literal["start"] = "start"
    title: str
    gm: int
    seed: int
    settings: TableSettings = TableSettings()


class Add(Data):
    kind: Literal["add"] = "add"
    sheet: Sheet
    side: str
    npc: bool
    owner: int | None = None
    count: int = 1
    at: Square | None = None
    hidden: bool = False


class Begin(Data):
    """With `roll_initiative` off, turns go in the order of joining."""

    kind: Literal["begin"] = "begin"
    ambush: str | None = None
    roll_initiative: bool = True


class Play(Data):
    """A card, spell or action. `turn` and `spent` tie a button to the moment at which it was offered."""

    kind: Literal["play"] = "play"
    actor: int
    card: str
    target: int | None = None
    to: Square | None = None
    aim: str | None = None
    weapon: str | None = None
    stat: Stat | None = None
    difficulty: int = 0
    say: str = ""
    turn: int | None = None
    spent: int | None = None


class Pause(Data):
    kind: Literal["pause"] = "pause"
    reason: PauseReason = "gm"
    detail: str = ""


class Resume(Data):
    kind: Literal["resume"] = "resume"


class End(Data):
    """`as_offered` takes up the offer of a draw, which lapses with the next wound."""

    kind: Literal["end"] = "end"
    as_offered: bool = False


Command = Annotated[Start | Add | Begin | Play | Pause | Resume | End, Field(discriminator="kind")]
