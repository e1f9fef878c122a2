"""The buttons of an invitation, and of the list of a player's GMs."""

import discord
from discord import app_commands

from bot.commands.declare import CHARACTER_GROUP, slash
from bot.post import Option, Post
from bot.present import controls as c
from bot.present import layout
from bot.present.controls import id_of
from bot.present.invitations import WHAT_CHARGE_IS
from bot.store import acceptances
from bot.visit import Interaction, Visit
from bot.visit.router import component

MOST_LISTED = 50


async def show_gms(visit: Visit, news: str = "") -> None:
    gms = await acceptances.gms_of(visit.bot.database, visit.guild, visit.user)
    lines = [f"{place}. <@{gm}>" for place, gm in enumerate(gms[:MOST_LISTED], 1)]
    options = [Option(label=f"Number {place}", value=str(gm)) for place, gm in enumerate(gms[:MOST_LISTED], 1)]
    heading = f"You have accepted these GMs, who can {WHAT_CHARGE_IS}:" if gms else "You have accepted nobody as GM."
    lines += [f"… and {len(gms) - MOST_LISTED} more."] * (len(gms) > MOST_LISTED)
    text = "\n".join(filter(None, [news, heading, *lines, "\nThe server's own GMs have charge of every character."]))
    menus = layout.menus("Take back your acceptance of…", options, lambda start: id_of(c.DropGm(start)))
    await visit.show(Post(content=text, rows=[*menus]))


@component(c.AcceptGm)
async def accept_gm(visit: Visit, pressed: c.AcceptGm) -> None:
    await acceptances.accept(visit.bot.database, visit.guild, visit.user, pressed.gm)
    await show_gms(visit, "Accepted. `/character gms` brings this list back.")


@component(c.DropGm)
async def take_back(visit: Visit, pressed: c.DropGm) -> None:
    await acceptances.take_back(visit.bot.database, visit.guild, visit.user, pressed.choice)
    await show_gms(visit, "Taken back. A fight of theirs that you are in counts until you `/leave` it.")


@slash("See the GMs whom you have accepted, accept one, or take it back", name="gms", group=CHARACTER_GROUP)
@app_commands.describe(accept="Let this member enrol, read, rest and wound your characters")
async def accepted_gms(interaction: Interaction, accept: discord.Member | None = None) -> None:
    visit = Visit.of(interaction)
    await (accept_gm(visit, c.AcceptGm(accept.id)) if accept else show_gms(visit))
