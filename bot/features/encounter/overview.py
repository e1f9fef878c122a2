"""/encounter list: the server's live fights, read without their packs, and ending one from there."""

import json
import math
import sqlite3
import zlib
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, replace

import discord
from discord import app_commands

from bot.db import join_requests
from bot.db.connection import Database
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_DESCRIPTION, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import clip, plain
from bot.framework.router import component
from bot.render.describe import short_name
from rules.model.commands import End
from rules.session.anonymise import in_place_of
from rules.session.session import Session
from rules.util.refusal import Refusal

PAGE, MOST_NAMED, MOST_TITLE = 12, 4, 100
UNSEEN = "A fight out of your sight"
# After one of these events, the fight waits for something new.
_NEW_WAIT = {"turn_began", "paused", "resumed", "ruling_asked", "ruling_made", "undone", "started"}
_LIVE = """
SELECT id, channel, title, waiting, json_extract(clock, '$.due'),
    json_extract(CAST(state AS TEXT), '$.phase', '$.private', '$.paused', '$.attempt.actor', '$.gms'),
    EXISTS (
        SELECT 1 FROM json_each(CAST(state AS TEXT), '$.combatants') WHERE json_extract(value, '$.status') != 'removed'
        AND ?2 IN (json_extract(value, '$.owner'), json_extract(value, '$.keeper'))
    ),
    (
        SELECT json_group_array(json_extract(value, '$.name')) FROM json_each(CAST(state AS TEXT), '$.combatants')
        WHERE key IN (SELECT json_extract(value, '$.who') FROM json_each(CAST(state AS TEXT), '$.turns'))
    )
FROM encounters WHERE guild = ?1 AND live AND json_valid(CAST(state AS TEXT)) ORDER BY id
"""


@dataclass(frozen=True)
class LiveFight:
    id: int
    channel: int
    title: str
    awaited: list[int]
    due: float | None
    gms: list[int]
    setting_up: bool
    private: bool
    paused: bool
    held: bool  # for a ruling
    mine: bool  # the member who asks takes part
    acting: list[str]  # the combatants whose turns are open


async def _live_fights(database: Database, guild: int, user: int) -> list[LiveFight]:
    found = []
    for encounter, channel, title, waiting, due, brief, plays, acting in await database.rows(_LIVE, guild, user):
        phase, private, paused, attempt, gms = json.loads(brief)
        state = phase == "setup", bool(private), bool(paused), attempt is not None
        if gms:  # a state with no GM is damaged
            mine = bool(plays) or user in gms
            found.append(
                LiveFight(encounter, channel, title, json.loads(waiting), due, gms, *state, mine, json.loads(acting))
            )
    return found


async def _waiting_since(database: Database, fights: list[LiveFight]) -> list[float | None]:
    """Return when each fight began to wait. A reminder, a draft or a partner's action does not restart the wait."""

    def since(connection: sqlite3.Connection, encounter: int) -> float | None:
        query = "SELECT at, entry FROM steps WHERE encounter = ? ORDER BY number DESC"
        with closing(connection.execute(query, (encounter,))) as steps, suppress(zlib.error, ValueError):
            for at, entry in steps:
                if any(event["kind"] in _NEW_WAIT for event in json.loads(zlib.decompress(entry))["events"]):
                    return float(at)
        return None

    return await database.read(lambda connection: [since(connection, each.id) for each in fights])


def _may_see(ctx: Context, fight: LiveFight) -> bool:
    """Return whether the caller may see a fight in the list.

    The bot cannot tell who can read a private or archived thread, so a fight there is shown to those who take part.
    """
    if fight.private and not _runs(ctx, fight):
        return False
    if fight.channel == ctx.channel:
        return True
    guild, member = ctx.interaction.guild, ctx.interaction.user
    channel = guild.get_channel_or_thread(fight.channel) if guild else None
    holder = channel.parent if isinstance(channel, discord.Thread) else channel
    if holder is None or not isinstance(member, discord.Member):
        return fight.mine
    allowed = holder.permissions_for(member)
    is_closed = isinstance(channel, discord.Thread) and channel.is_private() and not allowed.manage_threads
    return allowed.view_channel and (fight.mine or not is_closed)


def _runs(ctx: Context, fight: LiveFight) -> bool:
    return ctx.caller.manager or ctx.user in fight.gms


async def _listed(ctx: Context) -> list[LiveFight]:
    """Return the fights in the caller's list. A GM has all that they may end, but no secrets of others' channels."""
    found = []
    for fight in await _live_fights(ctx.bot.database, ctx.guild, ctx.user):
        if _may_see(ctx, fight) or ctx.user in fight.gms:
            found.append(fight)
        elif ctx.caller.manager:
            found.append(replace(fight, title=UNSEEN, awaited=[]))
    return found


def _lines(fight: LiveFight, since: float | None, asking: int) -> str:
    gm = "its GM" if in_place_of(fight.gms[0], fight.gms) else "any GM of this server"
    names = [*map(short_name, fight.acting)] if fight.awaited and not (fight.paused or fight.held) else [gm]
    who = ", ".join(names[:MOST_NAMED]) + (f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else "")
    if fight.setting_up:
        state = "Setting up in private: waiting" if fight.private else "Setting up: waiting"
    else:
        state = "Paused: waiting" if fight.paused else "Held for a ruling: waiting" if fight.held else "Waiting"
    if fight.title == UNSEEN:
        return f"**{UNSEEN}** in <#{fight.channel}>"
    yours = " (yours)" if fight.mine else ""
    return (
        f"**{clip(plain(fight.title), MOST_TITLE)}** in <#{fight.channel}>{yours}\n{state} for {who}"
        + (f" since <t:{since:.0f}:R>" if since else "")
        + (f". Due <t:{fight.due:.0f}:R>." if fight.due else ".")
        + (f" Requests to join: {asking}." if asking else "")
    )


@slash("See this server's live fights, and who is awaited in each", name="list", group=ENCOUNTER_GROUP)
@app_commands.describe(page="Which page, if there are many")
async def list_fights(interaction: Interaction, page: app_commands.Range[int, 1, 10_000] = 1) -> None:
    ctx = Context.of(interaction)
    fights = await _listed(ctx)
    if not fights:
        await ctx.tell("There is no live fight that you can see. Start one with /encounter start.")
        return
    fights.sort(key=lambda each: (not each.mine, ctx.user not in each.awaited, each.due or math.inf))
    pages = math.ceil(len(fights) / PAGE)
    if page > pages:
        raise Refusal("invalid", f"The list ends at page {pages}. Ask for that one, or an earlier one.")
    shown = fights[(page - 1) * PAGE : page * PAGE]
    asking = Counter(each.encounter for each in await join_requests.waiting(ctx.bot.database, ctx.guild))
    since = await _waiting_since(ctx.bot.database, shown)
    text = "\n".join(map(_lines, shown, since, (asking[each.id] for each in shown)))
    footer = f"Page {page} of {pages}. The page option shows the others." if pages > 1 else ""
    embed = Embed(title=f"Live fights: {len(fights)}", description=clip(text, MAX_DESCRIPTION), footer=footer)
    options = [
        Option(label=each.title, value=str(each.id), description=f"Number {place} on this page")
        for place, each in enumerate(shown, 1)
        if _runs(ctx, each)
    ]
    menu = Menu(placeholder="End a fight…", id=id_of(ids.ChooseFightToEnd()), options=options)
    await ctx.show(Post(embeds=[embed], rows=[menu] if options else []))


async def _to_end(ctx: Context, encounter: int) -> LiveFight:
    for fight in await _listed(ctx):
        if fight.id == encounter and _runs(ctx, fight):
            return fight
    raise Refusal("stale", "That fight is over, or is no longer yours to end. See /encounter list.")


@component(ids.ChooseFightToEnd)
async def confirm_ending(ctx: Context, pressed: ids.ChooseFightToEnd) -> None:
    fight = await _to_end(ctx, pressed.choice)
    button = Button(label="End it", id=id_of(ids.EndFight(fight.id)), style="danger")
    gm = in_place_of(fight.gms[0], fight.gms)
    whose = f", which <@{gm}> runs" if gm and gm != ctx.user else ""
    await ctx.show(Post(content=f"End **{plain(fight.title)}** in <#{fight.channel}>{whose}?", rows=[[button]]))


@component(ids.EndFight)
async def end_fight(ctx: Context, pressed: ids.EndFight) -> None:
    fight = await _to_end(ctx, pressed.encounter)

    def build(session: Session) -> End:
        if session.id != fight.id:
            raise Refusal("stale", "That fight is over. See /encounter list.")
        return End()

    await ctx.bot.referee.submit(fight.channel, ctx.caller, build, ctx.interaction.id)
    ctx.bot.outbox.nudge(fight.channel, in_use=True)
    await ctx.show(Post(content=f"**{plain(fight.title)}** has ended. `/encounter undo` there takes that back."))
