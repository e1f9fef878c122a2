"""Declaring slash commands. `@slash` registers a handler, and sends its errors to the one error handler."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any

import discord
from discord import app_commands
from discord.utils import MISSING

from bot.delivery.retries import DISCORD_FAILURES
from bot.framework.client import Interaction
from bot.framework.context import Context
from bot.framework.messages.post import MAX_OPTION_TEXT
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME, MAX_PROSE, MAX_TEXT

Callback = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]
SlashCommand = Command | app_commands.Group

# Text options state their length, so that Discord stops a long text before it is sent and lost.
Prose = app_commands.Range[str, 1, MAX_PROSE]
HalfProse = app_commands.Range[str, 1, (MAX_PROSE - 1) // 2]  # for two options that are joined by a line break
Line = app_commands.Range[str, 1, MAX_TEXT]
NewName = app_commands.Range[str, 1, MAX_NAME]
Short = app_commands.Range[str, 1, MAX_OPTION_TEXT]
Squares = app_commands.Range[str, 1, 4000]  # room for every square of the largest map

COMMANDS: list[SlashCommand] = []  # the top level of the tree, filled as the features are imported
MESSAGE_COMMANDS: list[app_commands.ContextMenu] = []


def command_group(name: str, description: str) -> app_commands.Group:
    """Register a command that holds subcommands."""
    COMMANDS.append(group := app_commands.Group(name=name, description=description))
    return group


# Several features add subcommands to these.
ENCOUNTER_GROUP = command_group("encounter", "Set up and run this channel's fight")
GM_GROUP = command_group("gm", "A GM's tools")
CHARACTER_GROUP = command_group("character", "Your own characters in this server")


def _answering(handler: Callback) -> Callback:
    @functools.wraps(handler)
    async def answering(interaction: Interaction, /, *target: Any, **options: Any) -> None:
        # A refusal is an answer, so it must not reach discord.py's error hooks, which count it as a failure.
        try:
            await handler(interaction, *target, **options)
        except Exception as error:
            await Context.of(interaction).fail(error)

    return answering


def message_command(name: str) -> Callable[[Callback], Callback]:
    """Register a handler under Apps, in the menu of every message. It is given the message."""

    def declare(handler: Callback) -> Callback:
        MESSAGE_COMMANDS.append(app_commands.ContextMenu(name=name, callback=_answering(handler)))
        return handler

    return declare


def slash(
    description: str, *, name: str = MISSING, group: app_commands.Group | None = None
) -> Callable[[Callback], Command]:
    """Register a handler as a slash command. Without a `name`, the command has the handler's."""

    def declare(handler: Callback) -> Command:
        create: Callable[..., Callable[[Callback], Command]] = group.command if group else app_commands.command
        command = create(name=name, description=description)(_answering(handler))
        if not group:
            COMMANDS.append(command)
        return command

    return declare


async def download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except DISCORD_FAILURES:
        raise Refusal("not_now", "I could not fetch that file from Discord. Upload it again.") from None
