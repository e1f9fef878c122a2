"""An order as short text, for a button's id or a menu's value."""

import re
from zlib import crc32

from bot.present.picks import SUBDUE
from rules.basics.grid import parse_square, square_name
from rules.content.language import Predicate
from rules.model.order import PICKS, Order
from rules.model.state import Combatant

QUEUED, STANDING = "queued", "standing"
LISTS = {QUEUED: "Next turn", STANDING: "Standing orders"}
RETREAT = "away"
_LATER_FIELDS = re.compile(r',"(subdue|from_target)":false')  # which the marks in release 1's menus do not cover


def lines_of(who: Combatant, which: str) -> list[Order]:
    return list(who.queued if which == QUEUED else who.standing_orders)


def draft(order: Order) -> str:
    """Without its condition and its words."""
    target = "" if order.target is None else order.target
    where = RETREAT if order.retreat else square_name(order.to) if order.to else target
    return f"{order.card},{where},{order.aim or order.weapon or ''}{SUBDUE * order.subdue}"


def drafted(text: str) -> Order:
    card, where, detail = text.removesuffix(SUBDUE).split(",")
    return Order(
        card=card,
        target=int(where) if where.isdigit() else next((pick for pick in PICKS if pick == where), None),
        to=parse_square(where),
        retreat=where == RETREAT,
        aim=detail if where and detail else None,
        weapon=detail if detail and not where else None,
        subdue=text.endswith(SUBDUE),
    )


def mark(order: Order | Predicate) -> str:
    """Names a line, or a condition, by what it says, so that an old menu never means another."""
    return f"{crc32(_LATER_FIELDS.sub('', order.model_dump_json()).encode()):x}"
