"""/encounter settings."""

import asyncio
from dataclasses import replace
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from discord import app_commands

from bot.db import servers
from bot.features.encounter.times import days_named, hours_named, zone_named, zones_like
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, slash
from bot.framework.context import Context
from bot.framework.messages.post import MAX_OPTIONS, Post
from bot.render.descriptions.settings import settings_line
from rules.model.commands import Configure
from rules.model.settings import TableSettings, TurnOrder
from rules.util.refusal import Refusal
from rules.util.terms import MAX_FATE


async def zones(_: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    found = (await asyncio.to_thread(zones_like, typed))[:MAX_OPTIONS]
    return autocomplete.labelled(found, {zone: f"{datetime.now(ZoneInfo(zone)):%H:%M} now" for zone in found})


def _fixed_choices(*values: str) -> autocomplete.Completer:
    @autocomplete.completer
    async def offers(_: Interaction) -> list[autocomplete.Offer]:
        return [(value, "") for value in values]

    return offers


@slash("See or change turn order, deadlines and when play holds for the GM", group=ENCOUNTER_GROUP)
@app_commands.describe(
    order="strict: one at a time; blocks: neighbouring players in any order; sides: a whole side",
    npcs="auto: they act by themselves; manual: the GM runs them",
    deadline="How long a turn may wait, such as 24h or 2d, or off",
    reminder="How long before the deadline to remind, such as 4h, or off",
    days_off="Days on which the clock stands still, such as weekends, or none",
    time_zone="The table's time zone, such as Berlin, PST or UTC+2",
    hold_round_end="Hold for the GM at the end of each round",
    hold_death="Hold for the GM before a player's character dies",
    hold_fight_end="Hold for the GM before the fight closes",
    hold_act="Hold for the GM's ruling on every /act",
    detail="story: what happened and what changed; full: the arithmetic too",
    lethal="False: every blow subdues, and nobody dies or is maimed",
    fate="Grave wounds that each player's character is spared, from 0 to 5",
    server_default="Apply to this server's new encounters instead",
)
@app_commands.autocomplete(
    deadline=_fixed_choices("24h", "12h", "48h", "off"),
    reminder=_fixed_choices("4h", "1h", "8h", "off"),
    days_off=_fixed_choices("weekends", "Sunday", "Friday, Saturday", "none"),
    time_zone=zones,
)
async def settings(
    interaction: Interaction,
    order: TurnOrder | None = None,
    npcs: Literal["auto", "manual"] | None = None,
    deadline: str | None = None,
    reminder: str | None = None,
    days_off: str | None = None,
    time_zone: str | None = None,
    hold_round_end: bool | None = None,
    hold_death: bool | None = None,
    hold_fight_end: bool | None = None,
    server_default: bool = False,
    detail: Literal["story", "full"] | None = None,
    lethal: bool | None = None,
    fate: app_commands.Range[int, 0, MAX_FATE] | None = None,
    hold_act: bool | None = None,
) -> None:
    ctx = Context.of(interaction)
    given = {
        "order": order,
        "npcs": npcs,
        "detail": detail,
        "lethal": lethal,
        "fate": fate,
        "deadline_hours": hours_named(deadline) if deadline else None,
        "reminder_hours": hours_named(reminder) if reminder else None,
        "days_off": days_named(days_off) if days_off else None,
        "time_zone": await asyncio.to_thread(zone_named, time_zone) if time_zone else None,
        "hold_round_end": hold_round_end,
        "hold_death": hold_death,
        "hold_fight_end": hold_fight_end,
        "hold_act": hold_act,
    }
    changes = {name: value for name, value in given.items() if value is not None}

    def changed(current: TableSettings) -> TableSettings:
        return current.model_copy(update=changes)

    if server_default:
        row = await servers.server(ctx.bot.database, ctx.guild)
        if changes:
            if not ctx.caller.manager:
                raise Refusal(
                    "forbidden", "That needs Manage Server, or this server's GM role. Ask someone who has it."
                )
            await servers.save_server(ctx.bot.database, ctx.guild, replace(row, settings=changed(row.settings)))
        await ctx.show(Post(content=f"New encounters start with: {settings_line(changed(row.settings))}."))
    elif changes:
        await ctx.submit(lambda session: Configure(settings=changed(session.encounter.settings)))
    else:
        await ctx.show(Post(content=f"This encounter: {settings_line((await ctx.session()).encounter.settings)}."))
