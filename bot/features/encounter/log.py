"""/encounter log: any of a channel's fights as a file."""

import gzip
import json
import re
import zlib
from io import BytesIO
from typing import Any, Literal

import discord
from discord import app_commands
from pydantic import ValidationError

from bot import workers
from bot.db.encounters import decode_log
from bot.db.errors import Unreadable
from bot.features.encounter.log_formats import json_log, markdown_log
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, slash
from bot.framework.context import Context, caller_of
from bot.framework.messages.post import Post
from bot.framework.messages.text import plain
from rules.session.authority import is_gm
from rules.session.session import Session
from rules.util.names import find, fold
from rules.util.refusal import Refusal


async def _readable(interaction: Interaction) -> list[tuple[str, int]]:
    """Return the label and id of each encounter here that the caller may know of, newest first."""
    rows = await interaction.client.database.rows(
        "SELECT id, title, json_extract(CAST(state AS TEXT), '$.private', '$.gms') FROM encounters "
        "WHERE channel = ? AND json_valid(CAST(state AS TEXT)) ORDER BY id",
        interaction.channel_id or 0,
    )
    caller, found = caller_of(interaction), []
    for number, (encounter, title, access) in enumerate(rows, 1):
        private, gms = json.loads(access)
        if not private or caller.manager or caller.user in gms:
            found.append((f"{title} #{number}", encounter))  # numbered, as titles repeat
    return found[::-1]


@autocomplete.completer
async def encounters(interaction: Interaction) -> list[autocomplete.Offer]:
    return [(label, f"{discord.utils.snowflake_time(key):%Y-%m-%d}") for label, key in await _readable(interaction)]


def _log_file(session: Session, rows: list[Any], format: str, seeds: bool, limit: int) -> tuple[str, bytes]:
    """Return the name and content of the file, compressed if it would be over `limit` bytes."""
    try:
        steps = decode_log(rows)
    except (ValidationError, zlib.error) as error:
        raise Unreadable(session.id) from error
    if format == "json":
        suffix, text = "json", json_log(session, steps, seeds=seeds)
    else:
        suffix, text = "md", markdown_log(session, steps)
    stem = "-".join(re.findall("[a-z0-9]+", fold(session.encounter.title))) or "encounter"
    content = text.encode()
    if len(content) > limit:
        content, suffix = gzip.compress(content), f"{suffix}.gz"
    if len(content) > limit:
        raise Refusal("limit", f"Even compressed, this log is over the {limit:,} bytes that Discord takes here.")
    return f"{stem}.{suffix}", content


@slash("Get the fight as a file, privately", group=ENCOUNTER_GROUP)
@app_commands.describe(
    format="Markdown to read, or JSON with every command and roll (GM only)",
    encounter="An earlier encounter in this channel, if not the latest",
)
@app_commands.autocomplete(encounter=encounters)
async def log(
    interaction: Interaction, format: Literal["markdown", "json"] = "markdown", encounter: str | None = None
) -> None:
    ctx = Context.of(interaction)
    latest, readable = await ctx.bot.encounters.load(ctx.channel), await _readable(interaction)
    if latest is None or not readable:
        raise Refusal("not_now", "There is no log to read here yet. A fight opens with /encounter start.")
    wanted = find(encounter, readable, "encounter in this channel") if encounter else readable[0][1]
    session = await ctx.bot.encounters.by_id(wanted) or latest
    gm = is_gm(session.encounter, ctx.caller)
    if format == "json" and not gm:
        raise Refusal("forbidden", "The JSON log shows hands and hidden numbers, so it is the GM's. Ask for Markdown.")
    # A seed foretells the dice, and an ending can be undone until the channel's next fight begins.
    seeds = format == "json" and session.id != latest.id and await ctx.bot.encounters.snapshot(session.id) is None
    rows = await ctx.bot.encounters.log_rows(session.id, 1, session.step)
    name, content = await workers.run(ctx.guild, _log_file, session, rows, format, seeds, interaction.filesize_limit)
    post = Post(content=f"The log of **{plain(session.encounter.title)}**.")
    await ctx.show(post, file=discord.File(BytesIO(content), name))
