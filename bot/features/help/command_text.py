"""Slash commands in words, read from their own definitions."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from discord import app_commands

from bot.features.help.figures import Table
from bot.framework.commands import SlashCommand
from bot.framework.messages.text import plain

Leaf = app_commands.Command[Any, ..., None]


def leaves(commands: Iterable[SlashCommand]) -> list[Leaf]:
    """List the commands that can be run, without the groups that hold them."""
    found = (leaves(each.commands) if isinstance(each, app_commands.Group) else [each] for each in commands)
    return sorted(chain.from_iterable(found), key=lambda leaf: (leaf.parent is not None, leaf.qualified_name))


def _option_text(option: app_commands.Parameter) -> str:
    text = plain(option.description)
    if option.choices:
        text += f" ({' / '.join(plain(choice.name) for choice in option.choices)})"
    elif option.max_value is not None and option.type.name in ("integer", "number"):
        text += f" ({option.min_value or 0} to {option.max_value})"
    return text


def options_of(command: Leaf) -> Table:
    rows: list[tuple[str, ...]] = [
        (f"`{each.display_name}`{' (required)' if each.required else ''}", _option_text(each))
        for each in command.parameters
    ]
    return Table(("Option", "Meaning"), rows)


def command_lines(command: Leaf) -> list[str]:
    return [f"{plain(command.description)}.", *options_of(command).as_list()]
