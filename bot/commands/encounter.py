"""/encounter: setting a fight up, and running it."""

import secrets

import discord
from discord import app_commands

from bot.commands import suggest
from bot.commands.parsing import entry_named
from bot.permissions import missing_to_post
from bot.visit import Interaction, Visit
from rules.commands import FOES, Add, Begin, End, Pause, Resume, Start
from rules.core import core_pack
from rules.dice import SEED_RANGE
from rules.names import clean_name
from rules.refusal import Refusal
from rules.sitting import Sitting

group = app_commands.Group(name="encounter", description="Set up and run this channel's fight")


@suggest.completer
async def creatures(interaction: Interaction) -> list[suggest.Offer]:
    return suggest.entries((await suggest.scene_of(interaction)).pack.creatures)


def require_permissions(interaction: Interaction) -> None:
    in_thread = isinstance(interaction.channel, discord.Thread)
    if missing := missing_to_post(interaction.app_permissions, in_thread=in_thread):
        raise Refusal("forbidden", f"I could not call anyone to their turn here. Give me: {', '.join(missing)}.")


@group.command(description="Start an encounter here, with you as its GM")
@app_commands.describe(title="What to call it")
async def start(interaction: Interaction, title: str = "Encounter") -> None:
    visit = Visit.of(interaction)
    require_permissions(interaction)
    command = Start(title=title, gm=visit.user, seed=secrets.randbelow(SEED_RANGE))
    await visit.publish(
        visit.bot.referee.start(visit.guild, visit.channel, visit.caller, core_pack(), command, interaction.id)
    )


@group.command(description="Add creatures, before the fight or as reinforcements")
@app_commands.describe(
    creature="What to add", count="How many", name="What to call them", side="Whose side they are on"
)
@app_commands.autocomplete(creature=creatures, side=suggest.sides)
async def add(
    interaction: Interaction, creature: str, count: int = 1, name: str | None = None, side: str = FOES
) -> None:
    def build(sitting: Sitting) -> Add:
        sheet = sitting.pack.creatures[entry_named(creature, sitting.pack.creatures, "creature")]
        if name:
            sheet = sheet.model_copy(update={"name": clean_name(name)})
        return Add(sheet=sheet, side=side, npc=True, count=count)

    await Visit.of(interaction).submit(build)


@group.command(description="Roll initiative and begin the fight")
@app_commands.describe(ambush="A side that gets a full turn before round 1")
@app_commands.autocomplete(ambush=suggest.sides)
async def begin(interaction: Interaction, ambush: str | None = None) -> None:
    await Visit.of(interaction).submit(lambda _: Begin(ambush=ambush))


@group.command(description="Pause the fight, and its clock")
async def pause(interaction: Interaction) -> None:
    await Visit.of(interaction).submit(lambda _: Pause())


@group.command(description="Go on with a paused fight")
async def resume(interaction: Interaction) -> None:
    require_permissions(interaction)
    await Visit.of(interaction).submit(lambda _: Resume())


@group.command(description="End the encounter now")
async def end(interaction: Interaction) -> None:
    await Visit.of(interaction).submit(lambda _: End())
