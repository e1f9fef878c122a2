"""Takes each button, menu and form to the handler that has registered for its id."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Self, TypeVar

import discord

from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.post import Post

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
