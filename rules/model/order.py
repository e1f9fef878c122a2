"""Orders: what a player wants done on a turn that they will be away for."""

from typing import Literal, get_args

from rules.content.language import Predicate
from rules.model.words import Prose
from rules.util.terms import Data, Square

MAX_ORDERS = 8  # lines in one list
Pick = Literal["nearest", "weakest"]
PICKS: tuple[Pick, ...] = get_args(Pick)


class Order(Data):
    """One order in a list. Its target is a combatant's id, or is picked among those standing when the turn comes.

    `retreat` makes a card that moves go as far from the enemy as it can. `may_catch` are the friends whom its player
    has agreed to harm. It is passed over if its blast would catch any other.
    """

    card: str
    when: Predicate | None = None
    target: int | Pick | None = None
    to: Square | None = None
    retreat: bool = False
    aim: str | None = None
    weapon: str | None = None
    say: Prose = ""
    subdue: bool = False
    may_catch: tuple[int, ...] = ()
    leads: int | None = None  # the bystander or object to take along, if its player named one
    door: int | None = None
