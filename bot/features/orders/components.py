"""The buttons and menus of orders."""

from collections.abc import Callable
from itertools import product

from bot.features.orders import menus
from bot.features.orders.views import orders_post, orders_reply, queued_line
from bot.features.turns.recap import add_recap
from bot.framework.context import Visit
from bot.framework.messages import ids
from bot.framework.messages.codecs import LISTS, QUEUED, checksum, decode_order, lines_of
from bot.framework.messages.post import Post
from bot.framework.router import component
from bot.framework.stale import combatant_at, same_encounter
from bot.render.wording import WORDING
from rules.combat.legality import require_standing
from rules.content.language import Combination, EnemyWithin, Predicate, ResourcePast, State
from rules.content.pack import Pack
from rules.flow.order_choices import conditions_for, repeating
from rules.model.commands import SetOrders
from rules.model.order import MAX_ORDERS, Order
from rules.model.state import Combatant
from rules.session.authority import controls, is_gm, require_control
from rules.session.session import Caller, Sitting
from rules.util.refusal import Refusal


def replacing(who: Combatant, which: str, orders: list[Order]) -> SetOrders:
    return SetOrders(actor=who.id, queued=orders) if which == QUEUED else SetOrders(actor=who.id, standing=orders)


def adding(who: Combatant, which: str, *orders: Order) -> SetOrders:
    """A line that is there already is not added again, so a second tap does no harm."""
    deeds: dict[str, Order] = {}
    for order in (*lines_of(who, which), *orders):
        deed = checksum(order.model_copy(update={"say": ""}))
        if order.say or deed not in deeds:
            deeds[deed] = order
    lines = list(deeds.values())
    if len(lines) > MAX_ORDERS:
        raise Refusal(
            "limit", f'"{LISTS[which]}" holds {MAX_ORDERS} lines at most. Remove one first, from /orders show.'
        )
    return replacing(who, which, lines)


def own_orders(sitting: Sitting, caller: Caller) -> Post:
    """Their panel, or the question of whose, for a GM or someone who runs several."""
    encounter = sitting.encounter
    able = [who for who in encounter.roster if who.present and controls(encounter, caller, who)]
    if not able:
        advice = "Add someone with /encounter add." if is_gm(encounter, caller) else "Join it with /join."
        raise Refusal("forbidden", f"You have nobody in this fight to give orders to. {advice}")
    if len(able) == 1:
        return orders_post(sitting, able[0])
    return menus.whose_menu(sitting, sorted(able, key=lambda who: (who.owner != caller.user, not who.npc)))


def _controlled(sitting: Sitting, caller: Caller, pressed: ids.OfOrders) -> Combatant:
    who = combatant_at(same_encounter(sitting, pressed.encounter), pressed.who)
    require_control(sitting.encounter, caller, who)
    return who


async def _show(visit: Visit, pressed: ids.OfOrders, page: Callable[[Sitting, Combatant], Post]) -> None:
    sitting = await visit.sitting()
    await visit.show(page(sitting, _controlled(sitting, visit.caller, pressed)))


async def _change(visit: Visit, pressed: ids.OfOrders, change: Callable[[Sitting, Combatant], SetOrders]) -> None:
    await visit.submit(lambda sitting: change(sitting, _controlled(sitting, visit.caller, pressed)), reply=orders_reply)


def _still_there(sitting: Sitting, text: str) -> Order:
    order = decode_order(text)
    if isinstance(order.target, int):
        combatant_at(sitting, order.target)
    return order


def _condition(sitting: Sitting, who: Combatant, value: str) -> Predicate:
    if value.isdigit():
        return _numbered_conditions(sitting.pack)[int(value)]
    for when in conditions_for(sitting.scene, who):
        if value == f"={checksum(when)}":
            return when
    raise Refusal("stale", "That condition is no longer offered. Add the line again, from /orders show.")


def _numbered_conditions(pack: Pack) -> list[Predicate]:
    """Release 1's menus gave a place in this list, so it never changes."""
    beside, near = (EnemyWithin(test="enemy_within", squares=squares) for squares in (1, 3))
    states = State(test="is_bleeding"), State(test="is_injured")
    shares = product(pack.resources, (20, 40, 60, 80))
    past = (ResourcePast(test="resource_past", resource=resource, percent=percent) for resource, percent in shares)
    return [*states, beside, Combination(test="not", of=[beside]), near, *past]


@component(ids.Orders)
async def open_orders(visit: Visit, pressed: ids.Orders) -> None:
    await add_recap(visit, pressed.encounter)
    await visit.show(own_orders(same_encounter(await visit.sitting(), pressed.encounter), visit.caller))


@component(ids.ShowOrders)
async def show(visit: Visit, pressed: ids.ShowOrders) -> None:
    await _show(visit, pressed, orders_post)


@component(ids.WhoseOrders)
async def choose_whose(visit: Visit, pressed: ids.WhoseOrders) -> None:
    await show(visit, ids.ShowOrders(pressed.encounter, pressed.choice))


@component(ids.NewOrder)
async def new_line(visit: Visit, pressed: ids.NewOrder) -> None:
    await _show(visit, pressed, lambda sitting, who: menus.action_menu(sitting, who, pressed.which))


@component(ids.OrderCard)
async def choose_card(visit: Visit, pressed: ids.OrderCard) -> None:
    await _show(visit, pressed, lambda sitting, who: menus.target_menu(sitting, who, pressed.which, pressed.choice))


@component(ids.OrderDetail)
async def choose_detail(visit: Visit, pressed: ids.OrderDetail) -> None:
    def page(sitting: Sitting, who: Combatant) -> Post:
        return menus.when_menu(sitting, who, pressed.which, _still_there(sitting, pressed.choice))

    await _show(visit, pressed, page)


@component(ids.AddOrder)
async def add(visit: Visit, pressed: ids.AddOrder) -> None:
    text, condition = pressed.choice.split(";")

    def change(sitting: Sitting, who: Combatant) -> SetOrders:
        when = _condition(sitting, who, condition) if condition else None
        return adding(who, pressed.which, _still_there(sitting, text).model_copy(update={"when": when}))

    await _change(visit, pressed, change)


@component(ids.DropOrder)
async def drop(visit: Visit, pressed: ids.DropOrder) -> None:
    """With no mark, the whole list goes."""
    which, marked = pressed.choice.split(",")

    def change(_: Sitting, who: Combatant) -> SetOrders:
        return replacing(who, which, [order for order in lines_of(who, which) if marked and checksum(order) != marked])

    await _change(visit, pressed, change)


@component(ids.ConfirmOrders)
async def confirm(visit: Visit, pressed: ids.ConfirmOrders) -> None:
    await _change(visit, pressed, lambda _, who: SetOrders(actor=who.id))


@component(ids.ChooseTactics)
async def choose_tactics(visit: Visit, pressed: ids.ChooseTactics) -> None:
    await _change(visit, pressed, lambda _, who: SetOrders(actor=who.id, tactics=pressed.choice))


@component(ids.Queue)
async def queue_refused(visit: Visit, pressed: ids.Queue) -> None:
    def change(sitting: Sitting, who: Combatant) -> SetOrders:
        if sitting.encounter.turn_of(who):
            raise Refusal("stale", f"It is {who.name}'s turn now, so send the action again to play it.")
        return adding(who, QUEUED, _still_there(sitting, pressed.draft).model_copy(update={"say": visit.words}))

    await _change(visit, pressed, change)


@component(ids.Again)
async def queue_again(visit: Visit, pressed: ids.Again) -> None:
    """Orders that are queued already stay as they are, so neither a second tap nor an old button loses any."""

    def asked_for(sitting: Sitting) -> tuple[Combatant, list[Order]]:
        who = _controlled(sitting, visit.caller, pressed)
        require_standing(who)
        if not (lines := repeating(sitting.scene, who, _still_there(sitting, pressed.draft))):
            raise Refusal("stale", WORDING.menus["nothing_to_repeat"])
        return who, lines

    def build(sitting: Sitting) -> SetOrders:
        who, lines = asked_for(sitting)
        return adding(who, QUEUED, *lines)

    sitting = await visit.sitting()
    who, lines = asked_for(sitting)
    if who.queued and sitting.encounter.phase == "running":
        await visit.show(queued_line(sitting, who, earlier=list(who.queued) != lines))
        return
    await visit.submit(build, reply=lambda step: queued_line(step.after, step.after.encounter.combatants[pressed.who]))
