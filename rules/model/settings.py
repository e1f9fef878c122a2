"""The settings of one encounter."""

from typing import Annotated, Literal

from pydantic import Field

from rules.util.terms import Data, Fate

TurnOrder = Literal["strict", "blocks", "sides"]
MAX_HOURS = 336


class TableSettings(Data):
    """The GM's choices for play. Zero hours turns the deadline or reminder off. Days off count from Monday as 0."""

    order: TurnOrder = "blocks"
    npcs: Literal["auto", "manual"] = "auto"
    detail: Literal["story", "full"] = "story"  # whether the channel gets the arithmetic too
    lethal: bool = True
    fate: Fate = 0  # of each player's character
    carry: bool = False  # wounds, from fight to fight
    deadline_hours: Annotated[float, Field(ge=0, le=MAX_HOURS)] = 24
    reminder_hours: Annotated[float, Field(ge=0, le=MAX_HOURS)] = 4
    days_off: Annotated[tuple[Annotated[int, Field(ge=0, le=6)], ...], Field(max_length=6)] = ()
    time_zone: str = "UTC"
    hold_round_end: bool = False
    hold_death: bool = False
    hold_fight_end: bool = False
    hold_act: bool = False  # for a ruling on every Act
