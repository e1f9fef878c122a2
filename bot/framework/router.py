"""Takes each button, menu and form to its registered handler, and checks that an old one still applies."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Self, TypeVar

import discord

from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.post import Post
from rules.model.state import Combatant, Turn
from rules.resolver import TURN_OVER
from rules.session.authority import require_control
from rules.session.session import Caller, Session
from rules.util.refusal import Refusal

Id = TypeVar("Id", bound=ids.ComponentId)
Handler = Callable[[Context, Id], Awaitable[None]]

HANDLERS: dict[str, tuple[type[ids.ComponentId], Handler[Any]]] = {}  # by verb


def component(*kinds: type[Id]) -> Callable[[Handler[Id]], Handler[Id]]:
    """Register a handler for the buttons, menus or forms that have these kinds of id."""

    def register(handler: Handler[Id]) -> Handler[Id]:
        for kind in kinds:
            if kind.verb in HANDLERS:
                raise ValueError(f"The verb {kind.verb} has a handler already.")
            HANDLERS[kind.verb] = kind, handler
        return handler

    return register


async def dispatch(interaction: discord.Interaction[Any], custom_id: str, values: list[str]) -> None:
    """Run the handler for an id. What was chosen in a menu becomes the id's last field, with commas between."""
    if not await Context.admit(interaction):
        return
    ctx = Context.of(interaction)
    try:
        if await ctx.is_repeat():
            return
        if interaction.type is discord.InteractionType.modal_submit:
            ctx.words = await ctx.with_emoji(ctx.words)
        _, verb, *fields = custom_id.split(":")
        kind, handler = HANDLERS[verb]
        await handler(ctx, ids.read(kind, [*fields, ",".join(values)] if values else fields))
        if ctx.preface:  # the handler answered in public, so this has not been shown yet
            await ctx.show(Post())
    except Exception as error:
        await ctx.fail(error)


class Press(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=r"fw:.+"):
    """Catches every press of ours. discord.py matches by id alone, so this one item serves menus too."""

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(discord.ui.Button(custom_id=match[0]))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        payload: dict[str, Any] = dict(interaction.data or {})
        await dispatch(interaction, self.custom_id, payload.get("values", []))


def require_encounter(session: Session, encounter: int) -> Session:
    if session.id != encounter:
        raise Refusal("stale", "That button belongs to an earlier encounter. See /status for this one.")
    return session


def combatant_at(session: Session, index: int) -> Combatant:
    """Return a combatant by index, or refuse if an undo has removed them since the menu was shown."""
    if index >= len(session.encounter.combatants):
        raise Refusal("stale", "They are no longer in this encounter. See /status.")
    return session.encounter.combatants[index]


def turns_between(session: Session, encounter: int, first: int, last: int) -> list[Turn]:
    turns = [turn for turn in require_encounter(session, encounter).encounter.turns if first <= turn.id <= last]
    if not turns:
        raise Refusal("stale", TURN_OVER)
    return turns


def actor_of(session: Session, caller: Caller, encounter: int, turn: int) -> Combatant:
    who = session.encounter.combatants[turns_between(session, encounter, turn, turn)[0].who]
    require_control(session.encounter, caller, who)
    return who
