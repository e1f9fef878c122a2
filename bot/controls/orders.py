"""The buttons and menus of orders."""

from collections.abc import Callable
from itertools import product

from bot.controls import order_menus
from bot.controls.catch_up import catch_up
from bot.controls.stale import combatant_at, same_encounter
from bot.post import Post
from bot.present import controls as c
from bot.present.drafts import LISTS, QUEUED, drafted, lines_of, mark
from bot.present.orders import orders_post, orders_reply
from bot.present.spent_menu import queued_line
from bot.present.wording import WORDING
from bot.visit import Visit
from bot.visit.router import component
from rules.basics.refusal import Refusal
from rules.content.language import Combination, EnemyWithin, Predicate, ResourcePast, State
from rules.content.pack import Pack
from rules.model.commands import SetOrders
from rules.model.order import MAX_ORDERS, Order
from rules.model.state import Combatant
from rules.play.legality import require_standing
from rules.step.order_choices import conditions_for
from rules.step.repeats import repeating
from rules.table.authority import controls, is_gm, require_control
from rules.table.sitting import Caller, Sitting


def replacing(who: Combatant, which: str, orders: list[Order]) -> SetOrders:
    return SetOrders(actor=who.id, queued=orders) if which == QUEUED else SetOrders(actor=who.id, standing=orders)


def adding(who: Combatant, which: str, *orders: Order) -> SetOrders:
    """A line that is there already is not added again, so a second tap does no harm."""
    deeds: dict[str, Order] = {}
    for order in (*lines_of(who, which), *orders):
        deed = mark(order.model_copy(update={"say": ""}))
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
    return order_menus.whose_menu(sitting, sorted(able, key=lambda who: (who.owner != caller.user, not who.npc)))


def _controlled(sitting: Sitting, caller: Caller, pressed: c.OfOrders) -> Combatant:
    who = combatant_at(same_encounter(sitting, pressed.encounter), pressed.who)
    require_control(sitting.encounter, caller, who)
    return who


async def _show(visit: Visit, pressed: c.OfOrders, page: Callable[[Sitting, Combatant], Post]) -> None:
    sitting = await visit.sitting()
    await visit.show(page(sitting, _controlled(sitting, visit.caller, pressed)))


async def _change(visit: Visit, pressed: c.OfOrders, change: Callable[[Sitting, Combatant], SetOrders]) -> None:
    await visit.submit(lambda sitting: change(sitting, _controlled(sitting, visit.caller, pressed)), reply=orders_reply)


def _still_there(sitting: Sitting, text: str) -> Order:
    order = drafted(text)
    if isinstance(order.target, int):
        combatant_at(sitting, order.target)
    return order


def _condition(sitting: Sitting, who: Combatant, value: str) -> Predicate:
    if value.isdigit():
        return _numbered_conditions(sitting.pack)[int(value)]
    for when in conditions_for(sitting.scene, who):
        if value == f"={mark(when)}":
            return when
    raise Refusal("stale", "That condition is no longer offered. Add the line again, from /orders show.")


def _numbered_conditions(pack: Pack) -> list[Predicate]:
    """Release 1's menus gave a place in this list, so it never changes."""
    beside, near = (EnemyWithin(test="enemy_within", squares=squares) for squares in (1, 3))
    states = State(test="is_bleeding"), State(test="is_injured")
    shares = product(pack.resources, (20, 40, 60, 80))
    past = (ResourcePast(test="resource_past", resource=resource, percent=percent) for resource, percent in shares)
    return [*states, beside, Combination(test="not", of=[beside]), near, *past]


@component(c.Orders)
async def open_orders(visit: Visit, pressed: c.Orders) -> None:
    await catch_up(visit, pressed.encounter)
    await visit.show(own_orders(same_encounter(await visit.sitting(), pressed.encounter), visit.caller))


@component(c.ShowOrders)
async def show(visit: Visit, pressed: c.ShowOrders) -> None:
    await _show(visit, pressed, orders_post)


@component(c.WhoseOrders)
async def choose_whose(visit: Visit, pressed: c.WhoseOrders) -> None:
    await show(visit, c.ShowOrders(pressed.encounter, pressed.choice))


@component(c.NewOrder)
async def new_line(visit: Visit, pressed: c.NewOrder) -> None:
    await _show(visit, pressed, lambda sitting, who: order_menus.action_menu(sitting, who, pressed.which))


@component(c.OrderCard)
async def choose_card(visit: Visit, pressed: c.OrderCard) -> None:
    await _show(
        visit, pressed, lambda sitting, who: order_menus.target_menu(sitting, who, pressed.which, pressed.choice)
    )


@component(c.OrderDetail)
async def choose_detail(visit: Visit, pressed: c.OrderDetail) -> None:
    def page(sitting: Sitting, who: Combatant) -> Post:
        return order_menus.when_menu(sitting, who, pressed.which, _still_there(sitting, pressed.choice))

    await _show(visit, pressed, page)


@component(c.AddOrder)
async def add(visit: Visit, pressed: c.AddOrder) -> None:
    text, condition = pressed.choice.split(";")

    def change(sitting: Sitting, who: Combatant) -> SetOrders:
        when = _condition(sitting, who, condition) if condition else None
        return adding(who, pressed.which, _still_there(sitting, text).model_copy(update={"when": when}))

    await _change(visit, pressed, change)


@component(c.DropOrder)
async def drop(visit: Visit, pressed: c.DropOrder) -> None:
    """With no mark, the whole list goes."""
    which, marked = pressed.choice.split(",")

    def change(_: Sitting, who: Combatant) -> SetOrders:
        return replacing(who, which, [order for order in lines_of(who, which) if marked and mark(order) != marked])

    await _change(visit, pressed, change)


@component(c.ConfirmOrders)
async def confirm(visit: Visit, pressed: c.ConfirmOrders) -> None:
    await _change(visit, pressed, lambda _, who: SetOrders(actor=who.id))


@component(c.ChooseTactics)
async def choose_tactics(visit: Visit, pressed: c.ChooseTactics) -> None:
    await _change(visit, pressed, lambda _, who: SetOrders(actor=who.id, tactics=pressed.choice))


@component(c.Queue)
async def queue_refused(visit: Visit, pressed: c.Queue) -> None:
    def change(sitting: Sitting, who: Combatant) -> SetOrders:
        if sitting.encounter.turn_of(who):
            raise Refusal("stale", f"It is {who.name}'s turn now, so send the action again to play it.")
        return adding(who, QUEUED, _still_there(sitting, pressed.draft).model_copy(update={"say": visit.words}))

    await _change(visit, pressed, change)


@component(c.Again)
async def queue_again(visit: Visit, pressed: c.Again) -> None:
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
