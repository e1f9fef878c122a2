"""One folder for each thing that the bot offers. Its commands and buttons register themselves when imported."""

import pkgutil
from importlib import import_module

from bot.framework.commands import COMMANDS, SlashCommand


def load_features() -> list[SlashCommand]:
    """Import every module of every feature, and return the slash commands that they have registered."""
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
    return COMMANDS
