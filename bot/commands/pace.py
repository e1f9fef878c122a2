"""/encounter settings and /away: how long a fight waits for whom."""

import re
import zoneinfo
from dataclasses import replace
from functools import cache
from typing import Literal

import discord
from discord import app_commands

from bot.commands import suggest
from bot.commands.declare import slash
from bot.post import Post
from bot.present.settings import DAYS, settings_line
from bot.store import servers
from bot.visit import Interaction, Visit
from rules.basics.names import find, fold
from rules.basics.refusal import Refusal
from rules.model.commands import Away, Configure
from rules.model.settings import MAX_HOURS, TableSettings, TurnOrder

OFF = ("off", "none", "no", "never", "0")
LEAST_HOURS = 1 / 12
_SPAN = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(m|mins?|minutes?|h|hrs?|hours?|d|days?|)")


def _hours(typed: str) -> float:
    text = typed.strip().casefold().replace(",", ".")
    if text in OFF:
        return 0
    match = _SPAN.fullmatch(text)
    if match is None:
        raise Refusal("invalid", f'"{typed[:20]}" is not a length of time. Give one such as 12h, 2d or 90m, or off.')
    hours = float(match[1]) * {"m": 1 / 60, "d": 24}.get(match[2][:1], 1)
    if hours and not LEAST_HOURS <= hours <= MAX_HOURS:
        raise Refusal("limit", f"A length of time goes from 5 minutes to {MAX_HOURS // 24} days, or is off.")
    return hours


def _days(typed: str) -> tuple[int, ...]:
    if fold(typed) in OFF:
        return ()
    names = [(name, number) for number, name in enumerate(DAYS)]
    days: set[int] = set()
    text = re.sub(r"weekends?", "sat-sun", re.sub(r"\s*(?:-|–|\bto\b)\s*", "-", typed.casefold()))
    for span in re.findall(r"[^\s,;/&+]+", re.sub(r"\band\b", " ", text)):
        first, last = (find(word.removesuffix("s"), names, "day") for word in (span.split("-")[0], span.split("-")[-1]))
        days.update((first + offset) % 7 for offset in range((last - first) % 7 + 1))
    if len(days) == len(DAYS):
        raise Refusal("invalid", "With every day off, nothing would ever fall due. Set the deadline to off instead.")
    return tuple(sorted(days))


@cache
def _zones() -> list[str]:
    """Places only: the sign of a name like Etc/GMT+2 is the opposite of what people expect."""
    return ["UTC", *sorted(zone for zone in zoneinfo.available_timezones() if "/" in zone and zone[:4] != "Etc/")]


@suggest.completer
async def zones(_: Interaction) -> list[suggest.Offer]:
    return [(zone, "") for zone in _zones()]


def _offering(*values: str) -> suggest.Completer:
    @suggest.completer
    async def offers(_: Interaction) -> list[suggest.Offer]:
        return [(value, "") for value in values]

    return offers


@slash("See or change turn order, deadlines and when play holds for the GM")
@app_commands.describe(
    order="strict: one at a time; blocks: neighbouring players in any order; sides: a whole side",
    npcs="auto: they act by themselves; manual: the GM runs them",
    deadline="How long a turn may wait, such as 24h or 2d, or off",
    reminder="How long before the deadline to remind, such as 4h, or off",
    days_off="Days on which the clock stands still, such as weekends, or none",
    time_zone="The table's time zone, such as Europe/Berlin",
    hold_round_end="Hold for the GM at the end of each round",
    hold_death="Hold for the GM before a player's character dies",
    hold_fight_end="Hold for the GM before the fight closes",
    server_default="Apply to this server's new encounters instead",
)
@app_commands.autocomplete(
    deadline=_offering("24h", "12h", "48h", "off"),
    reminder=_offering("4h", "1h", "8h", "off"),
    days_off=_offering("weekends", "Sunday", "Friday, Saturday", "none"),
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
) -> None:
    visit = Visit.of(interaction)
    given = {
        "order": order,
        "npcs": npcs,
        "deadline_hours": _hours(deadline) if deadline else None,
        "reminder_hours": _hours(reminder) if reminder else None,
        "days_off": _days(days_off) if days_off else None,
        "time_zone": find(time_zone, ((zone, zone) for zone in _zones()), "time zone") if time_zone else None,
        "hold_round_end": hold_round_end,
        "hold_death": hold_death,
        "hold_fight_end": hold_fight_end,
    }
    changes = {name: value for name, value in given.items() if value is not None}

    def changed(current: TableSettings) -> TableSettings:
        return current.model_copy(update=changes)

    if server_default:
        row = await servers.server(visit.bot.database, visit.guild)
        if changes:
            if not visit.caller.manager:
                raise Refusal(
                    "forbidden", "That needs Manage Server, or this server's GM role. Ask someone who has it."
                )
            await servers.save_server(visit.bot.database, visit.guild, replace(row, settings=changed(row.settings)))
        await visit.show(Post(content=f"New encounters start with: {settings_line(changed(row.settings))}."))
    elif changes:
        await visit.submit(lambda sitting: Configure(settings=changed(sitting.encounter.settings)))
    else:
        await visit.show(Post(content=f"This encounter: {settings_line((await visit.sitting()).encounter.settings)}."))


@slash("Have your turns played at once, by your orders or tactics, until you next act")
@app_commands.describe(back="You are back", member="For a GM: the player who is away")
async def away(interaction: Interaction, back: bool = False, member: discord.Member | None = None) -> None:
    visit = Visit.of(interaction)
    await visit.submit(lambda _: Away(user=member.id if member else visit.user, away=not back))
