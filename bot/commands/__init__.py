"""Slash commands, by topic. A handler parses, submits, and leaves the rest to its visit."""

from bot.commands import actions, character, data, dice, encounter, gm, help, joining, looking, odds, orders, pace, pack
from bot.visit import SlashCommand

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
