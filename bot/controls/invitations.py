"""The buttons of an invitation, and of the list of a player's GMs."""

from bot.post import Option, Post
from bot.present import controls as c
from bot.present import layout
from bot.present.controls import id_of
from bot.present.invitations import WHAT_CHARGE_IS
from bot.store import acceptances
from bot.visit import Visit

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


async def accept(visit: Visit, gm: int) -> None:
    await acceptances.accept(visit.bot.database, visit.guild, visit.user, gm)
    await show_gms(visit, "Accepted. `/character gms` brings this list back.")


async def take_back(visit: Visit, gm: int) -> None:
    await acceptances.take_back(visit.bot.database, visit.guild, visit.user, gm)
    await show_gms(visit, "Taken back. A fight of theirs that you are in counts until you `/leave` it.")
