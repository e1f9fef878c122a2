"""/gm narrate, see and appoint."""

import discord
from discord import app_commands

from bot.features.turns.views import everything_view
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, Prose, slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.router import component
from bot.framework.stale import same_encounter
from bot.framework.when import WHEN, When, moments, now_or_when
from rules.model.commands import Appoint, Narrate


@slash("Tell the table something, as part of the fight's record", group=GM_GROUP)
@app_commands.describe(text="What happens", when=WHEN)
@app_commands.autocomplete(when=moments)
async def narrate(interaction: Interaction, text: Prose, when: When | None = None) -> None:
    await now_or_when(Context.of(interaction), when, lambda _: Narrate(text=text.strip()))


@slash("See everything, privately: hidden numbers and hands too", group=GM_GROUP)
async def see(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    await ctx.show(everything_view(await ctx.gm_session()))


@slash("Make a member a co-GM of this encounter", group=GM_GROUP)
@app_commands.describe(member="Who", gm="False takes it back")
async def appoint(interaction: Interaction, member: discord.Member, gm: bool = True) -> None:
    await Context.of(interaction).submit(lambda _: Appoint(user=member.id, gm=gm))


@component(ids.SeeAll)
async def see_page(ctx: Context, pressed: ids.SeeAll) -> None:
    await ctx.show(everything_view(same_encounter(await ctx.gm_session(), pressed.encounter), pressed.page))
