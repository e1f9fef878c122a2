"""/encounter log: a fight as a file."""

import gzip
import re
from io import BytesIO
from typing import Literal

import discord
from discord import app_commands

from bot.basics import lanes
from bot.basics.text import plain
from bot.commands import suggest
from bot.commands.declare import ENCOUNTER_GROUP, slash
from bot.post import Post
from bot.present.log import json_log, markdown_log
from bot.store.history import headings, whole_log
from bot.visit import Interaction, Visit, caller_of
from rules.basics.names import find, fold
from rules.basics.refusal import Refusal
from rules.table.authority import is_gm


async def _readable(interaction: Interaction) -> list[tuple[str, int]]:
    """This channel's encounters that the caller may know of, newest first. Each is numbered, as titles repeat."""
    caller, found = caller_of(interaction), await headings(interaction.client.database, interaction.channel_id or 0)
    return [
        (f"{each.title} #{number}", each.id)
        for number, each in enumerate(found, 1)
        if not each.private or caller.manager or caller.user in each.gms
    ][::-1]


@suggest.completer
async def encounters(interaction: Interaction) -> list[suggest.Offer]:
    return [(label, f"{discord.utils.snowflake_time(key):%Y-%m-%d}") for label, key in await _readable(interaction)]


def _attachment(title: str, suffix: str, text: str, limit: int) -> discord.File:
    stem = "-".join(re.findall("[a-z0-9]+", fold(title))) or "encounter"
    content = text.encode()
    if len(content) > limit:
        content, suffix = gzip.compress(content), f"{suffix}.gz"
    if len(content) > limit:
        raise Refusal("limit", f"Even compressed, this log is over the {limit:,} bytes that Discord takes here.")
    return discord.File(BytesIO(content), f"{stem}.{suffix}")


@slash("Get the fight as a file, privately", group=ENCOUNTER_GROUP)
@app_commands.describe(
    format="Markdown to read, or JSON with every command and roll (GM only)",
    encounter="An earlier encounter in this channel, if not the latest",
)
@app_commands.autocomplete(encounter=encounters)
async def log(
    interaction: Interaction, format: Literal["markdown", "json"] = "markdown", encounter: str | None = None
) -> None:
    visit = Visit.of(interaction)
    latest, readable = await visit.bot.encounters.load(visit.channel), await _readable(interaction)
    if latest is None or not readable:
        raise Refusal("not_now", "There is no log to read here yet. A fight opens with /encounter start.")
    wanted = find(encounter, readable, "encounter in this channel") if encounter else readable[0][1]
    sitting = await visit.bot.encounters.by_id(wanted) or latest
    gm = is_gm(sitting.encounter, visit.caller)
    if format == "json" and not gm:
        raise Refusal("forbidden", "The JSON log shows hands and hidden numbers, so it is the GM's. Ask for Markdown.")
    steps, title = await whole_log(visit.bot.database, sitting.id, sitting.step), sitting.encounter.title

    can_go_back = format == "json" and await visit.bot.encounters.way_back(sitting.id) is not None

    def build() -> discord.File:
        if format == "json":
            # A seed foretells the dice, and an ending can be undone until the channel's next fight begins.
            suffix, text = "json", json_log(sitting, steps, seeds=sitting.id != latest.id and not can_go_back)
        else:
            suffix, text = "md", markdown_log(sitting, steps)
        return _attachment(title, suffix, text, interaction.filesize_limit)

    await visit.show(Post(content=f"The log of **{plain(title)}**."), file=await lanes.apart(visit.guild, build))
