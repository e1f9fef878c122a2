"""/encounter simulate: how this fight is likely to go."""

from discord import app_commands

from bot.visit import Interaction, Visit


@app_commands.command(description="Play this encounter many times in private, to see how dangerous it is")
@app_commands.describe(fights="How many times to play it")
async def simulate(interaction: Interaction, fights: int | None = None) -> None:
    await Visit.of(interaction).tell("Simulation is not available yet.")
