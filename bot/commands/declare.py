"""How a slash command is declared, so that every one of them is answered in the same way."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any

from discord import app_commands
from discord.utils import MISSING

from bot.post import MAX_OPTION_TEXT
from bot.visit import Interaction, Visit
from rules.basics.terms import MAX_NAME, MAX_PROSE, MAX_TEXT

Callback = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]

# Text options state their length, so that Discord stops a long text before it is sent and lost.
Prose = app_commands.Range[str, 1, MAX_PROSE]
HalfProse = app_commands.Range[str, 1, (MAX_PROSE - 1) // 2]  # for two options that are joined by a line break
Line = app_commands.Range[str, 1, MAX_TEXT]
NewName = app_commands.Range[str, 1, MAX_NAME]
Short = app_commands.Range[str, 1, MAX_OPTION_TEXT]
Squares = app_commands.Range[str, 1, 4000]  # room for every square of the largest map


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
