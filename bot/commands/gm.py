"""/gm: a GM's tools for the encounter and the server as a whole."""

import discord
from discord import app_commands

from bot.commands import cues, edits, status, suggest
from bot.commands.cues import WHEN, When, moments, now_or_when
from bot.commands.declare import Prose, slash
from bot.commands.rest import rest
from bot.commands.server import server as server_command
from bot.commands.terrain import redraw
from bot.present.views import everything_view
from bot.store import saved
from bot.visit import Interaction, Visit
from rules.basics.names import find, squeezed
from rules.basics.refusal import Refusal
from rules.content.preset import Preset
from rules.content.sheet import Sheet
from rules.model.commands import Appoint, Narrate

group = app_commands.Group(name="gm", description="A GM's tools")
for command in (*edits.COMMANDS, status.status, *cues.COMMANDS, redraw, rest, server_command):
    group.add_command(command)


@slash("Tell the table something, as part of the fight's record", group=group)
@app_commands.describe(text="What happens", when=WHEN)
@app_commands.autocomplete(when=moments)
async def narrate(interaction: Interaction, text: Prose, when: When | None = None) -> None:
    await now_or_when(Visit.of(interaction), when, lambda _: Narrate(text=text.strip()))


@slash("See everything, privately: hidden numbers and hands too", group=group)
async def see(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await visit.show(everything_view(await visit.gm_sitting()))


@slash("Make a member a co-GM of this encounter", group=group)
@app_commands.describe(member="Who", gm="False takes it back")
async def appoint(interaction: Interaction, member: discord.Member, gm: bool = True) -> None:
    await Visit.of(interaction).submit(lambda _: Appoint(user=member.id, gm=gm))


async def _saved(interaction: Interaction) -> list[tuple[str, Preset | Sheet]]:
    mine = (interaction.client.database, interaction.guild_id or 0, interaction.user.id)
    return [
        *((f"{each.name} (encounter)", each) for each in await saved.encounters(*mine)),
        *((f"{each.name} (creature)", each) for each in await saved.creatures(*mine)),
    ]


@suggest.completer
async def saved_things(interaction: Interaction) -> list[suggest.Offer]:
    return [(name, "") for name, _ in await _saved(interaction)]


@slash("Drop an encounter or a creature that you have saved", group=group)
@app_commands.describe(name="Which")
@app_commands.autocomplete(name=saved_things)
async def forget(interaction: Interaction, name: str) -> None:
    visit = Visit.of(interaction)
    things = await _saved(interaction)
    whole = [(label, each) for label, each in things if squeezed(name) in (squeezed(label), squeezed(each.name))]
    thing = find(name, whole or things, "saved encounter or creature")
    # There is no undoing it, so the suggestion "Wolf (creature)", sent twice, must not go on to the Dire Wolf.
    if not whole and name.rstrip().endswith(("(creature)", "(encounter)")):
        raise Refusal("unknown", f"To drop {thing.name}, give the whole name.")
    await saved.forget(visit.bot.database, visit.guild, visit.user, thing)
    await visit.tell(f"{thing.name} is no longer saved.")
