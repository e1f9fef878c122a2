"""Slash commands, by topic. A handler parses, submits, and leaves the rest to its visit."""

from bot.commands import actions, encounter, joining, looking
from bot.visit import SlashCommand

ALL_COMMANDS: list[SlashCommand] = [
    *actions.COMMANDS,
    *joining.COMMANDS,
    *looking.COMMANDS,
    encounter.group,
]
