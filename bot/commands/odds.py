"""/odds."""

from bot.visit import SlashCommand

COMMANDS: list[SlashCommand] = []
