"""The buttons and menus of orders."""

from collections.abc import Callable
from itertools import product

from bot.features.orders import menus
from bot.features.orders.lists import adding, agreed, asking_first, replacing
from bot.features.orders.parsing import every_condition
from bot.features.orders.views import orders_post, orders_reply, queued_line
from bot.features.turns.choosing import ask_if_harmful, queuing
from bot.features.turns.recap import add_recap
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.codecs import QUEUED, STANDING, checksum, decode_order, decode_play, lines_of
from bot.framework.messages.post import Post
from bot.framework.router import combatant_at, component, require_encounter
from bot.render.wording import WORDING
from rules.combat.choosing.legality import require_standing
from rules.content.language import Combination, EnemyWithin, Predicate, ResourcePast, State
from rules.content.pack import Pack
from rules.flow.order_choices import conditions_for, repeating
from rules.model.commands import SetOrders
from rules.model.order import Order
from rules.model.state import Combatant
from rules.session.authority import controls, is_gm, require_control
from rules.session.session import Caller, Session
from rules.util.refusal import Refusal


def own_orders(session: Session, caller: Caller) -> Post:
    """Return the caller's orders panel, or a menu of whose orders if they control several combatants."""
    encounter = session.encounter
    able = [who for who in encounter.roster if who.present and controls(encounter, caller, who)]
    if not able:
        advice = "Add someone with /encounter add." if is_gm(encounter, caller) else "Join it with /join."
        raise Refusal("forbidden", f"You have nobody in this fight to give orders to. {advice}")
    if len(able) == 1:
        return orders_post(session, able[0])
    return menus.whose_menu(session, sorted(able, key=lambda who: (who.owner != caller.user, not who.npc)))


def _controlled(session: Session, caller: Caller, pressed: ids.OfOrders) -> Combatant:
    who = combatant_at(require_encounter(session, pressed.encounter), pressed.who)
    require_control(session.encounter, caller, who)
    return who


async def _show(ctx: Context, pressed: ids.OfOrders, page: Callable[[Session, Combatant], Post]) -> None:
    session = await ctx.session()
    await ctx.show(page(session, _controlled(session, ctx.caller, pressed)))


async def _change(ctx: Context, pressed: ids.OfOrders, change: Callable[[Session, Combatant], SetOrders]) -> None:
    await ctx.submit(lambda session: change(session, _controlled(session, ctx.caller, pressed)), reply=orders_reply)


def _decode(session: Session, text: str) -> Order:
    order = decode_order(text)
    if isinstance(order.target, int):
        combatant_at(session, order.target)
    return order


def _condition(session: Session, who: Combatant, value: str) -> Predicate:
    if value.isdigit():
        return _numbered_conditions(session.pack)[int(value)]
    for when in conditions_for(session.scene, who):
        if value == f"={checksum(when)}":
            return when
    raise Refusal("stale", "That condition is no longer offered. Add the line again, from /orders show.")


def _numbered_conditions(pack: Pack) -> list[Predicate]:
    """Return the conditions that release 1's menus name by index. The order must never change."""
    beside, near = (EnemyWithin(test="enemy_within", squares=squares) for squares in (1, 3))
    states = State(test="is_bleeding"), State(test="is_injured")
    shares = product(pack.resources, (20, 40, 60, 80))
    past = (ResourcePast(test="resource_past", resource=resource, percent=percent) for resource, percent in shares)
    return [*states, beside, Combination(test="not", of=[beside]), near, *past]


@component(ids.Orders)
async def open_orders(ctx: Context, pressed: ids.Orders) -> None:
    await add_recap(ctx, pressed.encounter)
    await ctx.show(own_orders(require_encounter(await ctx.session(), pressed.encounter), ctx.caller))


@component(ids.ShowOrders)
async def show(ctx: Context, pressed: ids.ShowOrders) -> None:
    await _show(ctx, pressed, orders_post)


@component(ids.WhoseOrders)
async def choose_whose(ctx: Context, pressed: ids.WhoseOrders) -> None:
    await show(ctx, ids.ShowOrders(pressed.encounter, pressed.choice))


@component(ids.NewOrder)
async def new_line(ctx: Context, pressed: ids.NewOrder) -> None:
    await _show(ctx, pressed, lambda session, who: menus.action_menu(session, who, pressed.which))


@component(ids.OrderCard)
async def choose_card(ctx: Context, pressed: ids.OrderCard) -> None:
    await _show(ctx, pressed, lambda session, who: menus.target_menu(session, who, pressed.which, pressed.choice))


@component(ids.OrderDetail)
async def choose_detail(ctx: Context, pressed: ids.OrderDetail) -> None:
    def page(session: Session, who: Combatant) -> Post:
        return menus.when_menu(session, who, pressed.which, _decode(session, pressed.choice))

    await _show(ctx, pressed, page)


@component(ids.AddOrder)
async def add(ctx: Context, pressed: ids.AddOrder) -> None:
    text, condition = pressed.choice.split(";")

    def change(session: Session, who: Combatant) -> SetOrders:
        when = _condition(session, who, condition) if condition else None
        return asking_first(session, who, pressed.which, _decode(session, text).model_copy(update={"when": when}))

    await _change(ctx, pressed, change)


@component(ids.OrderAnyway)
async def add_anyway(ctx: Context, pressed: ids.OrderAnyway) -> None:
    initial, condition, *texts = (pressed.lines + pressed.choice).split(";")

    def change(session: Session, who: Combatant) -> SetOrders:
        line, *fallback = (agreed(session.scene, who, _decode(session, text)) for text in texts)
        when = None
        if condition:
            when = next((each for each in every_condition(session.pack) if checksum(each) == condition), None)
            if when is None:
                raise Refusal("stale", "That condition is no longer offered. Give the order again.")
        line = line.model_copy(update={"when": when, "say": ctx.words})
        return adding(who, QUEUED if initial == QUEUED[0] else STANDING, line, *fallback)

    await _change(ctx, pressed, change)


@component(ids.DropOrder)
async def drop(ctx: Context, pressed: ids.DropOrder) -> None:
    """Remove the order with the chosen checksum, or with no checksum the whole list."""
    which, dropped = pressed.choice.split(",")

    def change(_: Session, who: Combatant) -> SetOrders:
        return replacing(
            who, which, [order for order in lines_of(who, which) if dropped and checksum(order) != dropped]
        )

    await _change(ctx, pressed, change)


@component(ids.ConfirmOrders)
async def confirm(ctx: Context, pressed: ids.ConfirmOrders) -> None:
    await _change(ctx, pressed, lambda _, who: SetOrders(actor=who.id))


@component(ids.ChooseTactics)
async def choose_tactics(ctx: Context, pressed: ids.ChooseTactics) -> None:
    await _change(ctx, pressed, lambda _, who: SetOrders(actor=who.id, tactics=pressed.choice))


@component(ids.Queue)
async def queue_refused(ctx: Context, pressed: ids.Queue) -> None:
    def change(session: Session, who: Combatant) -> SetOrders:
        if session.encounter.turn_of(who):
            raise Refusal("stale", f"It is {who.name}'s turn now, so send the action again to play it.")
        play = decode_play(pressed.order, who, None, None).model_copy(update={"say": ctx.words})
        if play.target is not None:
            combatant_at(session, play.target)
        ask_if_harmful(session, play, queued=True)
        return queuing(session, who, play)

    await _change(ctx, pressed, change)


@component(ids.Again)
async def queue_again(ctx: Context, pressed: ids.Again) -> None:
    """Queue the last play again, unless orders are queued: neither a second tap nor an old button may lose them."""

    def asked_for(session: Session) -> tuple[Combatant, list[Order]]:
        who = _controlled(session, ctx.caller, pressed)
        require_standing(session.scene, who)
        if not (lines := repeating(session.scene, who, _decode(session, pressed.order))):
            raise Refusal("stale", WORDING.menus["nothing_to_repeat"])
        return who, lines

    def build(session: Session) -> SetOrders:
        who, lines = asked_for(session)
        return adding(who, QUEUED, *lines)

    session = await ctx.session()
    who, lines = asked_for(session)
    if who.queued and session.encounter.phase == "running":
        await ctx.show(queued_line(session, who, earlier=list(who.queued) != lines))
        return
    await ctx.submit(build, reply=lambda step: queued_line(step.after, step.after.encounter.combatants[pressed.who]))
