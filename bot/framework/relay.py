"""Runs a slash command for a button or a form, with the checks and conversions that its typed options get."""

import inspect
from collections.abc import Mapping
from typing import Any

from discord import AppCommandOptionType, app_commands

from bot.framework.autocomplete import BEFORE_NOTE
from bot.framework.client import Interaction
from bot.framework.commands import Command
from bot.framework.labels import completers_of
from bot.framework.messages.post import MAX_OPTION_TEXT, Option
from rules.util.names import find
from rules.util.numbers import read_number
from rules.util.refusal import Refusal


def command_named(interaction: Interaction, name: str) -> Command:
    commands = interaction.client.tree.walk_commands()
    return next(each for each in commands if isinstance(each, app_commands.Command) and each.qualified_name == name)


def options_of(command: Command) -> dict[str, app_commands.Parameter]:
    return {each.display_name: each for each in command.parameters}


async def offers(
    interaction: Interaction, command: Command, option: app_commands.Parameter, given: Mapping[str, str]
) -> list[Option]:
    """Return an option's choices, or what it suggests once the options in `given` are filled in."""
    complete = completers_of(command)[option.display_name]
    vars(interaction.namespace).update(given)
    choices = await complete(interaction, "") if complete else option.choices
    return [
        Option(label=value, value=value, description=each.name.partition(value + BEFORE_NOTE)[2])
        for each in choices
        if len(value := str(each.value)) <= MAX_OPTION_TEXT
    ]


def value_of(option: app_commands.Parameter, text: str, label: str) -> str | int:
    """Read a field's text as an option's value, and refuse what Discord would not let anyone type there."""
    least, most = option.min_value, option.max_value
    if option.choices:
        value: str | int = find(text, ((each.name, str(each.value)) for each in option.choices), label.lower())
        return int(value) if option.type is AppCommandOptionType.integer else value
    if option.type is AppCommandOptionType.integer:
        number = read_number(text)
        if number is None or number.unit or not abs(number.value) < 2**53 or number.value % 1:
            raise Refusal("invalid", f'"{label}" takes one whole number, such as {max(least or 2, 2)}.')
        if least is not None and number.value < least:
            raise Refusal("limit", f'"{label}" must be at least {least}.')
        if most is not None and number.value > most:
            raise Refusal("limit", f'"{label}" must be at most {most}.')
        return int(number.value)
    if most is not None and len(text) > most:
        raise Refusal("limit", f'"{label}" takes at most {most} characters. Shorten it.')
    return text


async def run(interaction: Interaction, command: Command, values: Mapping[str, object]) -> None:
    """Run a command's handler, and let its errors through. A member or a file is given by its id in the form."""
    options = options_of(command)
    given: Any = [{"name": name, "type": options[name].type.value, "value": value} for name, value in values.items()]
    data: Any = interaction.data or {}
    namespace = app_commands.Namespace(interaction, data.get("resolved", {}), given)
    await inspect.unwrap(command.callback)(interaction, **{options[name].name: value for name, value in namespace})
