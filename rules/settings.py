"""How a table likes to play. None of it changes a roll."""

from typing import Literal

from rules.terms import Data

TurnOrder = Literal["strict", "blocks", "sides"]


class TableSettings(Data):
    order: TurnOrder = "blocks"
    npcs: Literal["auto", "manual"] = "auto"
    carry: bool = False  # wounds, from fight to fight
