"""Routes every button and menu to its handler, by the verb in its id."""

import re
from typing import Any, Self

import discord

from bot.commands import data
from bot.controls import help, orders, reading, turn
from bot.visit import Handler, Visit

HANDLERS: dict[str, Handler] = {
    **turn.HANDLERS,
    **reading.HANDLERS,
    **data.HANDLERS,
    **orders.HANDLERS,
    **help.HANDLERS,
}
TEMPLATE = r"fw:.+"


async def dispatch(interaction: discord.Interaction[Any], custom_id: str, values: list[str]) -> None:
    """A handler gets the id's arguments, and then a menu's choice."""
    if not await Visit.admit(interaction):
        return
    visit = Visit.of(interaction)
    try:
        _, verb, *arguments = custom_id.split(":")
        await HANDLERS[verb](visit, *arguments, *values)
    except Exception as error:
        await visit.fail(error)


class Press(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=TEMPLATE):
    """discord.py matches by id alone, so this one item serves menus too."""

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(discord.ui.Button(custom_id=match[0]))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        payload: dict[str, Any] = dict(interaction.data or {})
        await dispatch(interaction, self.custom_id, payload.get("values", []))
