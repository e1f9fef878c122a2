"""/pack: a server's house rules."""

from pathlib import PurePosixPath

import discord
from discord import app_commands

from bot import workers
from bot.db.house_rules import MAX_PACKS, Layer, add_pack, layers_of, remove_pack
from bot.delivery.retries import DISCORD_FAILURES
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import command_group, slash
from bot.framework.context import Context
from bot.framework.messages.post import MAX_DESCRIPTION, Embed, Post
from bot.framework.messages.text import clip, plain
from bot.render.layout import BLUE
from rules.tools import house_rules
from rules.util.names import clean_name
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME, words

group = command_group("pack", "This server's house rules")

FROM_NOW_ON = "This holds for new encounters; those already started keep their rules."


@autocomplete.completer
async def packs(interaction: Interaction) -> list[autocomplete.Offer]:
    layers = await layers_of(interaction.client.database, interaction.guild_id or 0)
    return [(layer.name, layer.summary) for layer in layers]


def _require_manager(ctx: Context) -> None:
    if not ctx.caller.manager:
        raise Refusal(
            "forbidden", "House rules hold for the whole server. Ask someone with Manage Server or the GM role."
        )


def _layer_of(filename: str, source: bytes) -> tuple[Layer, bool]:
    """Read a file into a layer, and whether it goes at the bottom."""
    rules = house_rules.read(source)
    name = clean_name(rules.heading.name or PurePosixPath(filename).stem[:MAX_NAME], "A pack's name")
    counts = [f"{words(section)} ({len(rows)})" for section, rows in rules.sections.items() if isinstance(rows, dict)]
    summary = [
        *rules.heading.text.split(),
        f"Sets {', '.join(counts)}." if counts else "",
        f"Clears {', '.join(rules.heading.clear)}." if rules.heading.clear else "",
    ]
    return Layer(name, clip(" ".join(filter(None, summary)), 800), source), rules.heading.bottom


@slash("Add house rules from a TOML file, or replace the pack with the same name", group=group)
@app_commands.describe(file="The pack, as a .toml file")
async def add(interaction: Interaction, file: discord.Attachment) -> None:
    ctx = Context.of(interaction)
    _require_manager(ctx)
    house_rules.require_size(file.size)
    try:
        source = await file.read()
    except DISCORD_FAILURES:
        raise Refusal("not_now", "I could not fetch that file from Discord. Attach it again.") from None
    layer, bottom = await workers.run(ctx.guild, _layer_of, file.filename, source)
    replaced = await add_pack(ctx.bot.database, ctx.guild, layer, bottom=bottom)
    await ctx.tell(f'{"Replaced" if replaced else "Added"} "{layer.name}". {layer.summary}\n{FROM_NOW_ON}')


@slash("List this server's house rules", name="list", group=group)
async def list_packs(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    layers = await layers_of(ctx.bot.database, ctx.guild)
    if not layers:
        await ctx.tell("This server plays by the core rules. Add house rules with /pack add.")
        return
    room = MAX_DESCRIPTION // len(layers) - 1
    lines = [clip(f"{n}. **{plain(layer.name)}**: {plain(layer.summary)}", room) for n, layer in enumerate(layers, 1)]
    footer = f"{len(layers)} of {MAX_PACKS} packs. Where two disagree, the later one holds."
    await ctx.show(Post(embeds=[Embed(title="House rules", description="\n".join(lines), footer=footer, colour=BLUE)]))


@slash("Remove a pack of house rules", group=group)
@app_commands.describe(name="Which pack")
@app_commands.autocomplete(name=packs)
async def remove(interaction: Interaction, name: str) -> None:
    ctx = Context.of(interaction)
    _require_manager(ctx)
    gone = await remove_pack(ctx.bot.database, ctx.guild, name)
    await ctx.tell(f'Removed "{gone.name}". {FROM_NOW_ON}')
