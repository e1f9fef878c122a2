"""Invitations, and the GMs whom a player has accepted. These ping nobody, since anyone can send one."""

import discord
from discord import app_commands

from bot.db import acceptances
from bot.framework.client import Interaction
from bot.framework.commands import CHARACTER_GROUP, slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Option, Post
from bot.framework.messages.text import plain
from bot.framework.router import component
from bot.render import layout
from rules.flow.lineup import sides_of
from rules.model.commands import PLAYERS
from rules.session.session import Session

MOST_NAMED = 60
WHAT_CHARGE_IS = "enrol your characters, read their sheets, rest them, and leave them with wounds that last"


def invitation(session: Session, gm: int, players: list[int], side: str) -> Post:
    sides, named = sides_of(session.scene), ", ".join(f"<@{player}>" for player in players[:MOST_NAMED])
    join = (
        [Button(label="Join", id=id_of(ids.Join(session.id, sides.index(side))), style="primary")]
        if side in sides
        else []
    )
    how = (
        "" if side == PLAYERS else f", on the side of {plain(side)}" + ", which `/join` takes as its side" * (not join)
    )
    return Post(
        content=f"<@{gm}> invites {named} to **{plain(session.encounter.title)}**{how}.\n"
        f"To join is to accept them as your GM, who can then {WHAT_CHARGE_IS}.",
        rows=[[*join, Button(label="Accept as GM", id=id_of(ids.AcceptGm(gm)))]],
    )


MOST_LISTED = 50


async def show_gms(ctx: Context, news: str = "") -> None:
    gms = await acceptances.gms_of(ctx.bot.database, ctx.guild, ctx.user)
    lines = [f"{place}. <@{gm}>" for place, gm in enumerate(gms[:MOST_LISTED], 1)]
    options = [Option(label=f"Number {place}", value=str(gm)) for place, gm in enumerate(gms[:MOST_LISTED], 1)]
    heading = f"You have accepted these GMs, who can {WHAT_CHARGE_IS}:" if gms else "You have accepted nobody as GM."
    lines += [f"… and {len(gms) - MOST_LISTED} more."] * (len(gms) > MOST_LISTED)
    text = "\n".join(filter(None, [news, heading, *lines, "\nThe server's own GMs have charge of every character."]))
    menus = layout.menus("Take back your acceptance of…", options, lambda start: id_of(ids.DropGm(start)))
    await ctx.show(Post(content=text, rows=[*menus]))


@component(ids.AcceptGm)
async def accept_gm(ctx: Context, pressed: ids.AcceptGm) -> None:
    await acceptances.accept(ctx.bot.database, ctx.guild, ctx.user, pressed.gm)
    await show_gms(ctx, "Accepted. `/character gms` brings this list back.")


@component(ids.DropGm)
async def take_back(ctx: Context, pressed: ids.DropGm) -> None:
    await acceptances.take_back(ctx.bot.database, ctx.guild, ctx.user, pressed.choice)
    await show_gms(ctx, "Taken back. A fight of theirs that you are in counts until you `/leave` it.")


@slash("See the GMs whom you have accepted, accept one, or take it back", name="gms", group=CHARACTER_GROUP)
@app_commands.describe(accept="Let this member enrol, read, rest and wound your characters")
async def accepted_gms(interaction: Interaction, accept: discord.Member | None = None) -> None:
    ctx = Context.of(interaction)
    await (accept_gm(ctx, ids.AcceptGm(accept.id)) if accept else show_gms(ctx))
