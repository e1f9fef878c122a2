"""/encounter list: the server's live fights."""

import math

import discord
from discord import app_commands

from bot.basics.text import clip, plain
from bot.commands.declare import ENCOUNTER_GROUP, slash
from bot.post import MAX_DESCRIPTION, Embed, Post
from bot.store.live import LiveFight, live_fights, waiting_since
from bot.visit import Interaction, Visit
from rules.basics.refusal import Refusal
from rules.table.forgetting import in_place_of

PAGE, MOST_NAMED, MOST_TITLE = 12, 4, 100


def _may_see(visit: Visit, fight: LiveFight) -> bool:
    """The bot knows neither who is in a private thread nor where an archived one is, so those are for their own."""
    if fight.private and not (visit.caller.manager or visit.user in fight.gms):
        return False
    if fight.channel == visit.channel:
        return True
    guild, member = visit.interaction.guild, visit.interaction.user
    channel = guild.get_channel_or_thread(fight.channel) if guild else None
    holder = channel.parent if isinstance(channel, discord.Thread) else channel
    if holder is None or not isinstance(member, discord.Member):
        return fight.mine
    allowed = holder.permissions_for(member)
    is_closed = isinstance(channel, discord.Thread) and channel.is_private() and not allowed.manage_threads
    return allowed.view_channel and (fight.mine or not is_closed)


def _lines(fight: LiveFight, since: float | None) -> str:
    awaited = dict.fromkeys(in_place_of(user, fight.gms) for user in fight.awaited or fight.gms)
    names = [f"<@{user}>" if user else "any GM of this server" for user in awaited]
    who = ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    if fight.setting_up:
        state = "Setting up in private: waiting" if fight.private else "Setting up: waiting"
    else:
        state = "Paused: waiting" if fight.paused else "Held for a ruling: waiting" if fight.held else "Waiting"
    return (
        f"**{clip(plain(fight.title), MOST_TITLE)}** in <#{fight.channel}>{' (yours)' * fight.mine}\n{state} for {who}"
        + (f" since <t:{since:.0f}:R>" if since else "")
        + (f". Due <t:{fight.due:.0f}:R>." if fight.due else ".")
    )


@slash("See this server's live fights, and who is awaited in each", name="list", group=ENCOUNTER_GROUP)
@app_commands.describe(page="Which page, if there are many")
async def list_fights(interaction: Interaction, page: app_commands.Range[int, 1, 10_000] = 1) -> None:
    visit = Visit.of(interaction)
    fights = [each for each in await live_fights(visit.bot.database, visit.guild, visit.user) if _may_see(visit, each)]
    if not fights:
        await visit.tell("There is no live fight that you can see. Start one with /encounter start.")
        return
    fights.sort(key=lambda each: (not each.mine, visit.user not in each.awaited, each.due or math.inf))
    pages = math.ceil(len(fights) / PAGE)
    if page > pages:
        raise Refusal("invalid", f"The list ends at page {pages}. Ask for that one, or an earlier one.")
    shown = fights[(page - 1) * PAGE : page * PAGE]
    text = "\n".join(map(_lines, shown, await waiting_since(visit.bot.database, shown)))
    footer = f"Page {page} of {pages}. The page option shows the others." * (pages > 1)
    embed = Embed(title=f"Live fights: {len(fights)}", description=clip(text, MAX_DESCRIPTION), footer=footer)
    await visit.show(Post(embeds=[embed]))
