"""/gm narrate, see, appoint, goal and cues, with their pages and menus."""

import discord
from discord import app_commands

from bot.features.turns.views import everything_view
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, Line, Prose, slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.router import component, require_encounter
from bot.framework.when import WHEN, When, moments, read_moment, submit_or_cue
from bot.render.cues import cues_view
from rules.flow.cues import names_to_come
from rules.model.commands import Appoint, DropCue, Narrate, SetCue, Win
from rules.session.authority import require_gm
from rules.session.session import Session
from rules.util.names import find


@slash("Tell the table something, as part of the fight's record", group=GM_GROUP)
@app_commands.describe(text="What happens", when=WHEN)
@app_commands.autocomplete(when=moments)
async def narrate(interaction: Interaction, text: Prose, when: When | None = None) -> None:
    await submit_or_cue(Context.of(interaction), when, lambda _: Narrate(text=text.strip()))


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
    await ctx.show(everything_view(require_encounter(await ctx.gm_session(), pressed.encounter), pressed.page))


@slash("Set a goal that everyone can see, and that wins the fight for a side", group=GM_GROUP)
@app_commands.describe(
    side="Who wins by it",
    when="Such as round 6, Cart reaches N1:N10 or Hostage is down",
    text="The goal in your own words, such as Hold the bridge",
)
@app_commands.autocomplete(side=autocomplete.sides, when=moments)
async def goal(interaction: Interaction, side: str, when: When, text: Line | None = None) -> None:
    ctx = Context.of(interaction)

    def build(session: Session) -> SetCue:
        require_gm(session.encounter, ctx.caller)
        winner = find(side, ((each, each) for each in names_to_come(session.scene)[1]), "side")
        return SetCue(
            when=read_moment(session.scene, when), command=Win(side=winner, text=" ".join((text or "").split()))
        )

    await ctx.submit(build)


@slash("List this encounter's cues and goals, privately, and drop any", name="cues", group=GM_GROUP)
async def list_cues(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    await ctx.show(cues_view(await ctx.gm_session()))


@component(ids.Cues)
async def turn_page(ctx: Context, pressed: ids.Cues) -> None:
    await ctx.show(cues_view(require_encounter(await ctx.gm_session(), pressed.encounter), pressed.page))


@component(ids.DropCue)
async def drop(ctx: Context, pressed: ids.DropCue) -> None:
    def build(session: Session) -> DropCue:
        require_encounter(session, pressed.encounter)
        return DropCue(number=pressed.choice)

    await ctx.submit(build, reply=lambda step: cues_view(step.after).model_copy(update={"content": "Dropped."}))
