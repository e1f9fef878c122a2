"""/character portrait: the picture beside a character's words, and on their token."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot import workers
from bot.db import portraits
from bot.db.house_rules import active_pack
from bot.features.characters.store import roster
from bot.features.encounter import store as saved
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import CHARACTER_GROUP, download, slash
from bot.framework.context import Context
from bot.framework.messages.pictures import MAX_BYTES, MAX_MEGABYTES, Portrait
from bot.framework.messages.post import Embed, Post
from bot.framework.messages.text import plain
from bot.render.speech import SPEECH
from rules.util.names import find, fold, matches
from rules.util.refusal import Refusal

OWN, SAVED, READY_MADE = "yours", "a saved creature", "ready-made"


@dataclass(frozen=True)
class Subject:
    """Someone whom a member can give a portrait."""

    name: str
    kind: str


async def _subjects(interaction: Interaction) -> dict[str, Subject]:
    """Return the member's subjects by label. As in /join, their own character hides a ready-made namesake."""
    database, guild, user = interaction.client.database, interaction.guild_id or 0, interaction.user.id
    found = {sheet.name: Subject(sheet.name, OWN) for sheet in await roster.characters(database, guild, user)}
    own = set(map(fold, found))
    ready = (await active_pack(database, guild)).characters.values()
    found |= {sheet.name: Subject(sheet.name, READY_MADE) for sheet in ready if fold(sheet.name) not in own}
    characters = set(map(fold, found))
    for sheet in await saved.creatures(database, guild, user):
        found[f"{sheet.name} (creature)" if fold(sheet.name) in characters else sheet.name] = Subject(sheet.name, SAVED)
    return found


@autocomplete.completer
async def subjects(interaction: Interaction) -> list[autocomplete.Offer]:
    offers = [(label, each.kind) for label, each in (await _subjects(interaction)).items()]
    return sorted(offers, key=lambda offer: offer[1] == READY_MADE)


async def _subject(ctx: Context, typed: str | None) -> Subject:
    """Find the subject. With no name given, it is the one played in this channel, or else the member's only one."""
    options = await _subjects(ctx.interaction)
    mine = [(label, each) for label, each in options.items() if each.kind != READY_MADE]
    if typed:
        whole = [(label, each) for label, each in options.items() if fold(label) == fold(typed)]
        return find(typed, whole or matches(typed, mine) or options.items(), "character or saved creature")
    session = await ctx.bot.encounters.load(ctx.channel)
    here = session.encounter.roster if session and session.encounter.phase != "ended" else []
    played = [options[who.sheet.name] for who in here if who.keeper == ctx.user and who.sheet.name in options]
    likely = played or [each for _, each in mine]
    if len(likely) != 1:
        raise Refusal("unknown", "Say whose portrait it is, with the character option.")
    return likely[0]


def _shrink(upload: bytes) -> bytes:
    from bot.render.images.portrait import shrink  # here, so that Pillow is not loaded at start-up

    return shrink(upload)


async def _picture_in(guild: int, file: discord.Attachment) -> bytes:
    if file.size > MAX_BYTES:
        raise Refusal(
            "limit", f"That file is over the limit of {MAX_MEGABYTES} MB. Upload a smaller copy, or a screenshot of it."
        )
    async with workers.queue((guild, "portraits")):
        # One at a time over all servers, since a large picture takes much memory.
        return await workers.run("portraits", _shrink, await download(file))


@slash("Set, see or remove the picture beside a character's words and on the map", group=CHARACTER_GROUP)
@app_commands.describe(
    character="One of yours, a ready-made one that you play, or a creature that you have saved",
    file=f"A PNG, JPEG, WebP or GIF of up to {MAX_MEGABYTES} MB. It is cut to a square",
    remove="Delete their portrait",
)
@app_commands.autocomplete(character=subjects)
async def portrait(
    interaction: Interaction, character: str | None = None, file: discord.Attachment | None = None, remove: bool = False
) -> None:
    ctx = Context.of(interaction)
    if file and remove:
        raise Refusal("invalid", "Give a file or remove, but not both. A new picture replaces the old one.")
    subject, database, mine = await _subject(ctx, character), ctx.bot.database, (ctx.guild, ctx.user)
    key_of = portraits.creature_key if subject.kind == SAVED else portraits.character_key
    key, name = await key_of(database, *mine, subject.name), plain(subject.name)
    if file:
        outdated = await portraits.put(database, *mine, key, await _picture_in(ctx.guild, file))
        post = _preview(ctx, subject, key, f"Saved. It will show beside {name}'s words, and on the map.")
    elif await portraits.get(database, *mine, key) is None:
        outdated, post = [], Post(content=f"{name} has no portrait. To add one, use this command with a file.")
    elif remove:
        outdated = await database.write(lambda connection: portraits.drop(connection, *mine, key))
        post = Post(content=f"{name}'s portrait is deleted. Messages that already show it keep it.")
    else:
        outdated, post = [], _preview(ctx, subject, key, "To change it, give a file. To delete it, use remove.")
    for channel in outdated:
        ctx.bot.outbox.nudge(channel)
    await ctx.show(post)


def _preview(ctx: Context, subject: Subject, key: str, text: str) -> Post:
    if not ctx.bot.sender.pictures_on:
        text = "The portrait is saved, but it will not show while this bot's host has pictures turned off."
    picture = Portrait(owner=ctx.user, key=key, guild=ctx.guild)
    return Post(embeds=[Embed(author=subject.name, description=text, colour=SPEECH, thumbnail=picture)])
