"""/gm: a GM's tools for the encounter and the server as a whole."""

from dataclasses import replace

import discord
from discord import app_commands

from bot.commands import cues, edits, status, suggest
from bot.commands.cues import WHEN, When, moments, now_or_when
from bot.commands.declare import Prose, slash
from bot.commands.rest import rest
from bot.commands.terrain import redraw
from bot.post import Post
from bot.present.settings import settings_line
from bot.present.views import everything_view
from bot.store import saved, servers
from bot.visit import Interaction, Visit, manages_server
from rules.basics.names import find, squeezed
from rules.basics.refusal import Refusal
from rules.content.preset import Preset
from rules.content.sheet import Sheet
from rules.model.commands import Appoint, Narrate

group = app_commands.Group(name="gm", description="A GM's tools")
for command in (*edits.COMMANDS, status.status, *cues.COMMANDS, redraw, rest):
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


@slash("See or change this server's GM role, and whether wounds carry over", group=group)
@app_commands.describe(
    role="Its members are GMs of every encounter",
    no_role="Do without a GM role",
    carry="Characters keep their wounds from fight to fight",
)
async def server(
    interaction: Interaction, role: discord.Role | None = None, no_role: bool = False, carry: bool | None = None
) -> None:
    visit = Visit.of(interaction)
    row = before = await servers.server(visit.bot.database, visit.guild)
    if role or no_role:
        row = replace(row, gm_role=role.id if role else None)
    if carry is not None:
        row = replace(row, settings=row.settings.model_copy(update={"carry": carry}))
    if row != before:
        if not (manages_server(interaction) if row.gm_role != before.gm_role else visit.caller.manager):
            needed = "Manage Server" + " or the GM role" * (row.gm_role == before.gm_role)
            raise Refusal("forbidden", f"That needs {needed}. Ask someone who has it.")
        await servers.save_server(visit.bot.database, visit.guild, row)
        visit.bot.gm_roles[visit.guild] = row.gm_role
    gm_role = f"<@&{row.gm_role}>" if row.gm_role else "none"
    await visit.show(Post(content=f"GM role: {gm_role}.\nNew encounters start with: {settings_line(row.settings)}."))
