"""Plays and orders as short text, to fit in a button's id or a menu's value."""

import re
from collections.abc import Callable
from typing import TypeVarTuple
from zlib import crc32

from bot.framework.messages.ids import ComponentId, id_of
from rules.combat.choosing.legality import Prepared
from rules.content.language import Predicate
from rules.model.commands import Play, Transfer
from rules.model.order import PICKS, Order
from rules.model.state import Combatant
from rules.session.session import Session
from rules.util.grid import parse_square, square_name
from rules.util.terms import Square

Ts = TypeVarTuple("Ts")
SUBDUE = "!"  # ends the text of an attack to subdue
QUEUED, STANDING = "queued", "standing"
LISTS = {QUEUED: "Next turn", STANDING: "Standing orders"}
RETREAT = "away"
TRANSFER = "@"  # starts the other party to a play that moves a thing
DOOR = "#"  # starts a door's number
_COMBATANTS, _TURNS = 10_000, 100  # more than a fight has, and than one combatant takes in a round
# Left out, so that the checksums on earlier releases' buttons still match.
_LATER_FIELDS = re.compile(r',"(subdue|from_target)":false|,"may_catch":\[[0-9,]*\]|,"(leads|door)":null')


def encode_play(card: str, target: Combatant | Square | None = None, detail: str = "") -> str:
    """Write a play as "card,target,detail". The detail is a place to aim at, or a weapon to change to."""
    where = "" if target is None else str(target.id) if isinstance(target, Combatant) else square_name(target)
    return f"{card},{where},{detail}"


def encode_prepared(prepared: Prepared) -> str:
    if prepared.play.door is not None:
        return f"{prepared.play.card},{DOOR}{prepared.play.door},"
    return encode_play(prepared.play.card, prepared.target or prepared.play.to)


def encode_transfer(card: str, transfer: Transfer) -> str:
    """Write a play that moves a thing. Its name may hold anything, so it goes between two numbers."""
    return f"{card},{TRANSFER}{transfer.other},{transfer.thing},{transfer.count}"


def _door(where: str) -> int | None:
    return int(where.removeprefix(DOOR)) if where.startswith(DOOR) else None


def _details(where: str, detail: str) -> tuple[str | None, str | None, int | None]:
    """Read a detail as a place to aim at, a weapon to change to, or the id of someone to lead."""
    if detail.isdigit():
        return None, None, int(detail)
    return (detail or None, None, None) if where else (None, detail or None, None)


def decode_play(text: str, actor: Combatant, turn: int | None, spent: int | None) -> Play:
    card, where, detail = text.removesuffix(SUBDUE).split(",", 2)
    if where.startswith(TRANSFER):
        thing, count = detail.rsplit(",", 1)
        transfer = Transfer(other=int(where.removeprefix(TRANSFER)), thing=thing, count=int(count))
        return Play(actor=actor.id, card=card, transfer=transfer, turn=turn, spent=spent)
    target = int(where) if where.isdigit() else None
    aim, weapon, leads = _details(where, detail)
    return Play(
        actor=actor.id,
        card=card,
        target=target,
        to=parse_square(where),
        aim=aim,
        weapon=weapon,
        leads=leads,
        door=_door(where),
        turn=turn,
        spent=spent,
        subdue=text.endswith(SUBDUE),
    )


def as_order(play: Play) -> Order:
    return Order(**play.model_dump(include={"card", "target", "to", "aim", "weapon", "subdue", "leads", "door"}))


def lines_of(who: Combatant, which: str) -> list[Order]:
    return list(who.queued if which == QUEUED else who.standing_orders)


def encode_order(order: Order) -> str:
    """Write an order as "card,target,detail", leaving out its condition and its words."""
    target: int | str = "" if order.target is None else order.target
    if order.door is not None:
        target = f"{DOOR}{order.door}"
    where = RETREAT if order.retreat else square_name(order.to) if order.to else target
    detail = (order.aim or order.weapon or "") if order.leads is None else order.leads
    return f"{order.card},{where},{detail}{SUBDUE if order.subdue else ''}"


def decode_order(text: str) -> Order:
    card, where, detail = text.removesuffix(SUBDUE).split(",")
    aim, weapon, leads = _details(where, detail)
    return Order(
        card=card,
        target=int(where) if where.isdigit() else next((pick for pick in PICKS if pick == where), None),
        to=parse_square(where),
        door=_door(where),
        retreat=where == RETREAT,
        aim=aim,
        weapon=weapon,
        leads=leads,
        subdue=text.endswith(SUBDUE),
    )


def checksum(order: Order | Predicate) -> str:
    """Identify an order or a condition by its content, so that an old menu never picks a different one."""
    return f"{crc32(_LATER_FIELDS.sub('', order.model_dump_json()).encode()):x}"


def coming_turn(session: Session, who: Combatant) -> int:
    """Number a combatant's next turn, which has no id yet. The number is below 0, and changes once that turn opens."""
    encounter = session.encounter
    round_, nth = (encounter.round, who.turns_taken) if who.id in encounter.queue else (encounter.round + 1, 0)
    return -((round_ * _TURNS + nth + 1) * _COMBATANTS + who.id)


def whose_turn(coming: int) -> int:
    return -coming % _COMBATANTS


def turn_id_of(
    verb: Callable[[int, int, int, *Ts], ComponentId], session: Session, who: Combatant, *arguments: *Ts
) -> str:
    """Return the id of a button or menu that works only until this combatant next acts."""
    turn = session.encounter.turn_of(who)
    return id_of(
        verb(session.id, turn.id if turn else coming_turn(session, who), turn.spent if turn else 0, *arguments)
    )
