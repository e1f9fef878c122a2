"""Options that the commands of several features share."""

from typing import TypeVar

from discord import app_commands

from bot.framework import autocomplete
from bot.framework.client import Interaction
from rules.util.names import find, fold
from rules.util.terms import Stat

F = TypeVar("F")
AIM = 'Where to aim, such as "head", "sword hand" or "left knee"; it is harder to hit'
SUBDUE = "Strike to take them alive: melee only, and harder to hit"
DIFFICULTY = "Added to the stat: above 0 is easier, below 0 is harder"
STAT_NAMES: dict[Stat, str] = {
    "mws": "Melee",
    "rws": "Ranged",
    "str": "Strength",
    "agl": "Agility",
    "tgh": "Toughness",
    "mnd": "Mind",
    "cha": "Charisma",
    "per": "Perception",
}


def stat_named(typed: str) -> Stat:
    """Return the stat with this abbreviation or name."""
    for stat in STAT_NAMES:
        if fold(typed) == stat:
            return stat
    return find(typed, ((name, stat) for stat, name in STAT_NAMES.items()), "stat")


async def stats(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    names = {key.upper(): name for key, name in STAT_NAMES.items()}
    return autocomplete.labelled([key for key, name in names.items() if fold(typed) in fold(f"{key} {name}")], names)


def acting_as(handler: F) -> F:
    """Give a command its `as` option, from a parameter named `actor`."""
    handler = app_commands.describe(actor="Who acts, if you run more than one or are the GM")(handler)
    return app_commands.rename(actor="as")(app_commands.autocomplete(actor=autocomplete.actors)(handler))


def action(handler: F) -> F:
    return acting_as(app_commands.describe(say="Your own words, shown with the result")(handler))
