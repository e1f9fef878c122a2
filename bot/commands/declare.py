"""How a slash command is declared, so that every one of them is answered in the same way."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any

from discord import app_commands
from discord.utils import MISSING

from bot.visit import Interaction, Visit

Callback = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]


def slash(
    description: str, *, name: str = MISSING, group: app_commands.Group | None = None
) -> Callable[[Callback], Command]:
    """Without a `name`, the command has its handler's."""

    def declare(handler: Callback) -> Command:
        @functools.wraps(handler)
        async def answering(interaction: Interaction, **options: Any) -> None:
            # A refusal is an answer, so it must not reach discord.py's error hooks, which count it as a failure.
            try:
                await handler(interaction, **options)
            except Exception as error:
                await Visit.of(interaction).fail(error)

        return (group.command if group else app_commands.command)(name=name, description=description)(answering)

    return declare
