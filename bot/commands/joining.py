"""A player's way into an encounter."""

from discord import app_commands

from bot.commands import suggest
from bot.commands.parsing import entry_named
from bot.visit import Interaction, SlashCommand, Visit
from rules.commands import PLAYERS, Add
from rules.sitting import Sitting


@suggest.completer
async def characters(interaction: Interaction) -> list[suggest.Offer]:
    return suggest.entries((await suggest.scene_of(interaction)).pack.characters)


@app_commands.command(description="Join this channel's encounter")
@app_commands.describe(character="Whom you play", side="The side you are on, if not the party's")
@app_commands.autocomplete(character=characters, side=suggest.sides)
async def join(interaction: Interaction, character: str, side: str = PLAYERS) -> None:
    visit = Visit.of(interaction)

    def build(sitting: Sitting) -> Add:
        sheets = sitting.pack.characters
        return Add(sheet=sheets[entry_named(character, sheets, "character")], side=side, npc=False, owner=visit.user)

    await visit.submit(build)


COMMANDS: list[SlashCommand] = [join]
