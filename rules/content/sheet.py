"""What a combatant is before any fight: stats and gear."""

from typing import Annotated, Literal

from pydantic import Field

from rules.content.belongings import Belongings
from rules.content.lines import WeaponLines
from rules.util.terms import Amount, Data, Fate, Hand, Id, Mode, Name, Repeats, Squares, Stat, Text

DEFAULT_STAT = 50
MAX_STAT = 100
MAX_DECK = 40
MAX_SPELLS = 20
MAX_SPARE_WEAPONS = 5
MAX_KIT = 20
MAX_LACKS = 10
MAX_SHOTS = 100


class Weapon(Data):
    """A weapon for no hands is part of the body. `style` is the kind of its blows: see `Style`, and the narration."""

    name: Name = "Weapon"
    text: Text = ""
    dp: Amount
    damage: Amount
    speed: Repeats = 1
    attacks: Repeats = 1
    hands: Annotated[int, Field(ge=0, le=2)] = 1
    mode: Mode = "swing"
    guard: Amount = 0
    range: Squares = 1
    style: Id | None = None
    lines: WeaponLines | None = None
    shots: Annotated[int, Field(ge=1, le=MAX_SHOTS)] | None = None  # between reloadings

    @property
    def blow_style(self) -> str:
        return self.style or self.mode


class ArmourPiece(Data):
    value: Amount = 0
    modifier: Annotated[int, Field(ge=-100, le=0)] = 0


class Sheet(Data):
    """A character or a creature. Gear and cards are named by their ids in the pack."""

    name: Name
    text: Text = ""
    stats: dict[Stat, Annotated[int, Field(ge=1, le=MAX_STAT)]] = {}
    speed: Squares = 5
    dominant: Hand = "right"
    body: Id = "humanoid"
    weapon: Id | Weapon | None = None
    spare_weapons: Annotated[list[Id], Field(max_length=MAX_SPARE_WEAPONS)] = []
    shield: Id | None = None
    armour: Id | dict[Id, ArmourPiece] | None = None
    deck: Annotated[list[Id], Field(max_length=MAX_DECK)] = []
    caster: Id | None = None
    spells: Annotated[list[Id], Field(max_length=MAX_SPELLS)] = []
    tactics: Id | None = None
    nerve: Literal["surrenders", "flees", "fearless"] = "surrenders"
    kit: Annotated[list[Id], Field(max_length=MAX_KIT)] = []  # an item as often as it is carried
    fate: Fate = 0  # as an NPC; a player's comes from the table's settings
    lacks: Annotated[list[Id], Field(max_length=MAX_LACKS)] = []  # resources that never change; conditions never had
    belongings: Belongings = {}  # given or taken in play

    def stat(self, stat: Stat) -> int:
        return self.stats.get(stat, DEFAULT_STAT)
