"""Builds the `SetOrders` commands that replace or add to a combatant's queued or standing orders."""

from bot.framework.messages import ids
from bot.framework.messages.codecs import LISTS, QUEUED, checksum, encode_order, lines_of
from bot.framework.messages.ids import id_of
from bot.render.refusals import HarmsFriends
from rules.combat.choosing.intent import friends_harmed
from rules.combat.goals import is_fair_game
from rules.model.commands import Play, SetOrders
from rules.model.order import MAX_ORDERS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.session import Session
from rules.util.names import listing
from rules.util.refusal import Refusal


def replacing(who: Combatant, which: str, orders: list[Order]) -> SetOrders:
    return SetOrders(actor=who.id, queued=orders) if which == QUEUED else SetOrders(actor=who.id, standing=orders)


def adding(who: Combatant, which: str, *orders: Order) -> SetOrders:
    """Return the command that adds orders to a list. Repeats are merged, so a second tap does no harm."""
    by_action: dict[str, Order] = {}
    for order in (*lines_of(who, which), *orders):
        action = checksum(order.model_copy(update={"say": ""}))
        earlier = by_action.get(action, order)
        by_action[action] = order.model_copy(update={"say": order.say or earlier.say})
    lines = list(by_action.values())
    if len(lines) > MAX_ORDERS:
        raise Refusal(
            "limit", f'"{LISTS[which]}" holds {MAX_ORDERS} lines at most. Remove one first, from /orders show.'
        )
    return replacing(who, which, lines)


def asking_first(session: Session, who: Combatant, which: str, line: Order, *fallback: Order) -> SetOrders:
    """Return `adding`, or ask first if a line would harm a friend as things stand."""
    lines = (line, *fallback)
    command = adding(who, which, *lines)
    harms = [(order.card, friend) for order in lines for friend in _friends_harmed(session.scene, who, order)]
    if harms:
        cards, friends = dict.fromkeys(card for card, _ in harms), {friend.id: friend for _, friend in harms}
        text = ";".join([which[0], checksum(line.when) if line.when else "", *map(encode_order, lines)])
        what = "order of " + listing(session.pack.playable[card].name for card in cards)
        raise HarmsFriends(
            who, what, list(friends.values()), lambda text: id_of(ids.OrderAnyway(session.id, who.id, text)), text
        )
    return command


def agreed(scene: Scene, who: Combatant, order: Order) -> Order:
    """Return an order that may catch the friends whom it would harm as things stand."""
    return order.model_copy(update={"may_catch": tuple(each.id for each in _friends_harmed(scene, who, order))})


def _friends_harmed(scene: Scene, who: Combatant, order: Order) -> list[Combatant]:
    """Return nobody for an order that picks its target later, or names one that orders leave alone."""
    if isinstance(order.target, int) and is_fair_game(scene, who, scene.combatants[order.target]):
        return friends_harmed(scene, Play(actor=who.id, card=order.card, target=order.target))
    if order.to and scene.pack.playable[order.card].takes_a_square:
        return friends_harmed(scene, Play(actor=who.id, card=order.card, to=order.to))
    return []
