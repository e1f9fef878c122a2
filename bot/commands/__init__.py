"""Slash commands, by topic. A handler parses, submits, and leaves the rest to its visit."""

import functools
from typing import Any

from discord import app_commands

from bot.commands import actions, character, data, dice, encounter, gm, help, joining, looking, odds, orders, pace, pack
from bot.visit import Handler, Interaction, SlashCommand, Visit

ALL_COMMANDS: list[SlashCommand] = [
    *actions.COMMANDS,
    *joining.COMMANDS,
    *looking.COMMANDS,
    *dice.COMMANDS,
    *odds.COMMANDS,
    pace.away,
    help.command,
    orders.group,
    character.group,
    data.group,
    encounter.group,
    gm.group,
    pack.group,
]


def _answer_failures(command: app_commands.Command[Any, ..., None]) -> None:
    """A refusal is an answer, so it must not reach discord.py's error hooks, which count it as a failed command."""
    handler: Handler = command.callback

    @functools.wraps(handler)
    async def answering(interaction: Interaction, **options: Any) -> None:
        try:
            await handler(interaction, **options)
        except Exception as error:
            await Visit.of(interaction).fail(error)

    command._callback = answering  # `callback` has no setter


for _top in ALL_COMMANDS:
    for _command in _top.walk_commands() if isinstance(_top, app_commands.Group) else [_top]:
        if isinstance(_command, app_commands.Command):
            _answer_failures(_command)
