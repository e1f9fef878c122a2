"""A play as short text, for a button's id or a menu's value."""

from collections.abc import Callable
from typing import TypeVarTuple

from bot.present.controls import ComponentId, id_of
from rules.basics.grid import parse_square, square_name
from rules.basics.terms import Square
from rules.model.commands import Play
from rules.model.state import Combatant
from rules.play.legality import Prepared
from rules.table.sitting import Sitting

Ts = TypeVarTuple("Ts")
SUBDUE = "!"  # ends the detail


def pick(card: str, target: Combatant | Square | None = None, detail: str = "") -> str:
    """`detail` is a location to aim at, or a weapon to change to."""
    where = "" if target is None else str(target.id) if isinstance(target, Combatant) else square_name(target)
    return f"{card},{where},{detail}"


def picked(text: str, actor: Combatant, turn: int | None, spent: int | None) -> Play:
    card, where, detail = text.removesuffix(SUBDUE).split(",")
    target = int(where) if where.isdigit() else None
    aim, weapon = (detail or None, None) if where else (None, detail or None)
    return Play(
        actor=actor.id,
        card=card,
        target=target,
        to=parse_square(where),
        aim=aim,
        weapon=weapon,
        turn=turn,
        spent=spent,
        subdue=text.endswith(SUBDUE),
    )


def in_turn(
    verb: Callable[[int, int, int, *Ts], ComponentId], sitting: Sitting, who: Combatant, *arguments: *Ts
) -> str:
    """The id of a control that works only until this combatant next acts."""
    turn = sitting.encounter.turn_of(who)
    return id_of(verb(sitting.id, turn.id if turn else 0, turn.spent if turn else 0, *arguments))


def pick_of(prepared: Prepared) -> str:
    return pick(prepared.play.card, prepared.target or prepared.play.to)
