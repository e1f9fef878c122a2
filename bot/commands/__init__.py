"""Slash commands, by topic. A handler parses, submits, and leaves the rest to its visit."""

from bot.commands import actions, character, dice, encounter, gm, joining, looking, pack
from bot.visit import SlashCommand

ALL_COMMANDS: list[SlashCommand] = [
    *actions.COMMANDS,
    *joining.COMMANDS,
    *looking.COMMANDS,
    *dice.COMMANDS,
    character.group,
    encounter.group,
    gm.group,
    pack.group,
]
