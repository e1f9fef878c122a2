"""/orders and /away."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import discord
from discord import app_commands

from bot.db.errors import Unreadable
from bot.features.orders.components import own_orders
from bot.features.orders.lists import asking_first, replacing
from bot.features.orders.parsing import action_named, condition_named, order_of, to_subdue, worded_conditions
from bot.features.orders.views import action_words, condition_words, orders_post, orders_reply, target_words
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import Prose, command_group, slash
from bot.framework.context import Context
from bot.framework.messages.codecs import QUEUED, STANDING
from bot.framework.messages.post import MAX_OPTION_TEXT
from bot.framework.options import AIM, SUBDUE, F, acting_as
from bot.framework.options import action as with_say
from bot.framework.parsing import as_destination, controlled_actor, entry_named
from bot.render.descriptions.aims import aim_suggestions
from rules.content.language import Predicate
from rules.flow.order_choices import aimed_at, applies_to, directions, menu_cards, offered_cards
from rules.model.commands import ACT, ATTACK, Away, SetOrders
from rules.model.order import Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.session import Session
from rules.util.refusal import Refusal

group = command_group("orders", "Queue your next turn, or leave standing orders")


def _is_standing(interaction: Interaction) -> bool:
    return interaction.command is not None and interaction.command.name == "standing"


@autocomplete.completer
async def actions(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    cards = offered_cards(scene, who, standing=_is_standing(interaction))
    return autocomplete.entries({card: scene.pack.playable[card] for card in cards})


async def targets(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    card = action_named(scene, who, autocomplete.filled(interaction, "action") or ATTACK)
    offers = []
    for order in directions(scene, who, card):
        other = scene.combatants[order.target] if isinstance(order.target, int) else None
        text = as_destination(other) if other and scene.pack.playable[card].move else target_words(scene, order)
        offers.append((text, "ally" if other and other.side == who.side else ""))
    return offers


async def aims(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    action, target = autocomplete.filled(interaction, "action"), autocomplete.filled(interaction, "target")
    order = order_of(scene, who, action or ATTACK, target or "nearest")
    return aim_suggestions(scene, who, order.card, aimed_at(scene, who, order))


@autocomplete.completer
async def conditions(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    return [(label, "") for label, when in worded_conditions(scene.pack).items() if applies_to(scene.pack, who, when)]


def _condition_for(scene: Scene, who: Combatant, typed: str) -> Predicate:
    when = condition_named(scene.pack, typed)
    if not applies_to(scene.pack, who, when):
        said = condition_words(scene.pack, when)
        raise Refusal("invalid", f'{who.name} has no such gauge, so "{said}" cannot change. Choose another condition.')
    return when


async def typed_conditions(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Suggest conditions. If none matches, offer what is typed, such as "pain 55", as it was understood."""
    offers = await conditions(interaction, typed)
    if not offers:
        with suppress(Refusal, Unreadable):
            scene, who = await autocomplete.acting(interaction)
            label = condition_words(scene.pack, _condition_for(scene, who, typed))
            return [app_commands.Choice(name=label, value=label)]
    return offers


@autocomplete.completer
async def fallbacks(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    cards = menu_cards(scene, who, standing=_is_standing(interaction))
    orders = [order for card in cards for order in directions(scene, who, card) or [Order(card=card)]]
    orders.sort(key=lambda order: isinstance(order.target, int))
    return [(label, "") for order in orders if len(label := action_words(scene, order)) <= MAX_OPTION_TEXT]


def line_options(handler: F) -> F:
    handler = app_commands.describe(
        action="An action, a spell, or a card of your deck",
        target='A name, "the nearest" or "the weakest"; for a move, a square or "away" too',
        aim=AIM,
        subdue=SUBDUE,
        when='Only if this holds, such as "pain 60". Lines with a condition are tried first',
        otherwise='A fallback, such as "attack the nearest" or "defend"',
    )(with_say(handler))
    completers = {
        "action": actions,
        "target": autocomplete.completer(targets, ranked=True),
        "aim": autocomplete.completer(aims, ranked=True),
        "when": typed_conditions,
        "otherwise": fallbacks,
    }
    return app_commands.rename(when="if")(app_commands.autocomplete(**completers)(handler))


async def _set(interaction: Interaction, actor: str | None, change: Callable[[Session, Combatant], SetOrders]) -> None:
    ctx = Context.of(interaction)

    def build(session: Session) -> SetOrders:
        return change(session, controlled_actor(session.scene, ctx.caller, actor))

    await ctx.submit(build, reply=orders_reply)


def _line_command(name: str, which: str, description: str) -> None:
    @slash(description, name=name, group=group)
    @line_options
    async def add_line(
        interaction: Interaction,
        action: str,
        target: str | None = None,
        aim: str | None = None,
        when: str | None = None,
        otherwise: str | None = None,
        say: Prose | None = None,
        actor: str | None = None,
        subdue: bool = False,
    ) -> None:
        said = (say or "").strip()

        def change(session: Session, who: Combatant) -> SetOrders:
            scene = session.scene
            order = order_of(scene, who, action, target, aim)
            order = order.model_copy(update={"when": _condition_for(scene, who, when) if when else None, "say": said})
            lines = [order, order_of(scene, who, otherwise)] if otherwise else [order]
            if any(line.card == ACT and not line.say for line in lines):
                raise Refusal("invalid", "Act needs a line of its own, with what you do in the say option.")
            return asking_first(session, who, which, *(to_subdue(scene, who, lines) if subdue else lines))

        await _set(interaction, actor, change)


_line_command("queue", QUEUED, "Add a line to the orders for your next turn")
_line_command("standing", STANDING, "Add a line to the orders for a missed deadline or an absence")


@slash("Read your orders, and change them with menus", group=group)
@acting_as
async def show(interaction: Interaction, actor: str | None = None) -> None:
    ctx = Context.of(interaction)
    session = await ctx.session()
    who = controlled_actor(session.scene, ctx.caller, actor) if actor else None
    await ctx.show(orders_post(session, who) if who else own_orders(session, ctx.caller))


@slash("Remove your orders", group=group)
@app_commands.describe(which="Only one of the two lists")
@acting_as
async def clear(
    interaction: Interaction, which: Literal["queued", "standing"] | None = None, actor: str | None = None
) -> None:
    def change(_: Session, who: Combatant) -> SetOrders:
        return replacing(who, which, []) if which else SetOrders(actor=who.id, queued=[], standing=[])

    await _set(interaction, actor, change)


@slash("Choose how a combatant fights when no order applies", group=group)
@app_commands.describe(tactics="The way of fighting")
@app_commands.autocomplete(tactics=autocomplete.from_pack(lambda pack: pack.tactics))
@acting_as
async def tactics(interaction: Interaction, tactics: str, actor: str | None = None) -> None:
    def change(session: Session, who: Combatant) -> SetOrders:
        return SetOrders(actor=who.id, tactics=entry_named(tactics, session.pack.tactics, "way of fighting"))

    await _set(interaction, actor, change)


@slash("Have your turns played at once, by your orders or tactics, until you next act")
@app_commands.describe(back="You are back", member="For a GM: the player who is away")
async def away(interaction: Interaction, back: bool = False, member: discord.Member | None = None) -> None:
    ctx = Context.of(interaction)
    await ctx.submit(lambda _: Away(user=member.id if member else ctx.user, away=not back))
