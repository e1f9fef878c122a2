"""One folder for each thing that the bot offers. Its commands and buttons register themselves when imported."""

import pkgutil
from importlib import import_module

from bot.commands.declare import COMMANDS, SlashCommand


def load_features() -> list[SlashCommand]:
    """Import every module of every feature, and return the slash commands that they have registered."""
    import bot.commands
    import bot.controls

    for p in bot.commands, bot.controls:
        for module in pkgutil.walk_packages(p.__path__, f"{p.__name__}."):
            import_module(module.name)
    return COMMANDS
