"""Removes the note from an option's value, since a Discord client may send a suggestion's label, "value · note"."""

import re
from contextlib import suppress
from typing import Any

from discord import app_commands

from bot.db.errors import Unreadable
from bot.framework.autocomplete import BEFORE_NOTE, Completer, scene_of
from bot.framework.client import Interaction
from bot.framework.messages.post import MAX_OPTION_TEXT
from rules.util.names import fold
from rules.util.refusal import Refusal

# "Ada · the Bold" may be Ada with a note that has since changed, or another name altogether.
# Where a wrong guess cannot be undone, or the option takes new names, only a label that is on offer now counts.
CANNOT_BE_UNDONE = {"character delete", "gm forget", "pack remove"}
TAKE_NEW_NAMES = {"side"}

_NOTE = re.compile(r"\s·(?:\s|$)")


def completers_of(command: app_commands.Command[Any, ..., Any]) -> dict[str, Any]:
    """Return each option's autocomplete callback, or None. discord.py has no public way to ask for them."""
    return {each.display_name: each.autocomplete for each in command._params.values()}


async def drop_notes(interaction: Interaction) -> None:
    """Remove the notes in the interaction's own data, from which discord.py makes the handler's arguments."""
    command = interaction.command
    if not isinstance(command, app_commands.Command):
        return
    completers = completers_of(command)
    # What is suggested depends on who acts, and then on the options before.
    order = sorted(completers, key=lambda name: name != "as")
    given = {option["name"]: option for option in _options(interaction.data)}
    for name in order:
        text = given.get(name, {}).get("value")
        if completers[name] and isinstance(text, str) and len(text) <= MAX_OPTION_TEXT and _NOTE.search(text):
            strict = command.qualified_name in CANNOT_BE_UNDONE or name in TAKE_NEW_NAMES
            given[name]["value"] = value = await _value(interaction, completers[name], text, strict=strict)
            setattr(interaction.namespace, name, value)


def _options(data: Any) -> list[dict[str, Any]]:
    """Return the options that have values, from inside any group and subcommand."""
    return [
        leaf for option in data.get("options", []) for leaf in ([option] if "value" in option else _options(option))
    ]


async def _value(interaction: Interaction, complete: Completer, text: str, *, strict: bool) -> str:
    """Return a label without its note. A name may itself contain " · ", so keep as much as matches some name."""
    value, *pieces = _NOTE.split(text)
    for piece in pieces:
        longer = f"{value}{BEFORE_NOTE}{piece}"
        names = [*(choice.value for choice in await complete(interaction, longer)), *await _combatants(interaction)]
        if not any(fold(longer) in fold(name) for name in names):
            break
        value = longer
    else:
        return text
    if strict and all(fold(choice.name) != fold(text) for choice in await complete(interaction, value)):
        return text
    return value


async def _combatants(interaction: Interaction) -> list[str]:
    """Return all combatants' names, including those that no suggestion offers."""
    with suppress(Refusal, Unreadable):
        return [who.name for who in (await scene_of(interaction)).combatants]
    return []
