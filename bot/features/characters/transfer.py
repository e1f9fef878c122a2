"""/character give and import, and the buttons of an offer. An offer pings nobody, since anyone can send one."""

import io

import discord
from discord import app_commands

from bot import workers
from bot.db.house_rules import active_pack
from bot.features.characters import notices
from bot.features.characters.deck import own_sheet_post
from bot.features.characters.lookup import character_named, character_offers
from bot.features.characters.players import look_up_members
from bot.features.characters.sheets.entries import quoted
from bot.features.characters.sheets.reading import check_file, read_sheets
from bot.features.characters.show import file_of
from bot.features.characters.store import gifts, given, imports, roster
from bot.features.characters.store.gifts import Gift
from bot.features.characters.store.imports import ImportResult, Update
from bot.features.characters.views import announce_waiting
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import CHARACTER_GROUP, download, slash
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_CONTENT, MAX_DESCRIPTION, Button, Post
from bot.framework.messages.text import plain
from bot.framework.router import component
from bot.render.describe import counted
from bot.render.layout import cut, paged
from rules.util.names import listing
from rules.util.refusal import Refusal


@autocomplete.completer
async def givable(interaction: Interaction) -> list[autocomplete.Offer]:
    database, guild = interaction.client.database, interaction.guild_id or 0
    own = await roster.characters(database, guild, interaction.user.id)
    return character_offers(own, await active_pack(database, guild))


@slash(
    "Hand a character to a member, wounds and all. Unless you have charge of them, it is an offer",
    group=CHARACTER_GROUP,
)
@app_commands.describe(character="One of yours, or a ready-made one to copy", member="Who is to play them")
@app_commands.autocomplete(character=givable)
async def give(interaction: Interaction, character: str, member: discord.Member) -> None:
    ctx = Context.of(interaction)
    if member.bot or member.id == ctx.user:
        cause = "A bot cannot play a character" if member.bot else "You cannot give a character to yourself"
        raise Refusal("invalid", f"{cause}. Choose another member.")
    database = ctx.bot.database
    own = await roster.characters(database, ctx.guild, ctx.user)
    sheet = character_named(character, own, await active_pack(database, ctx.guild))
    gift = Gift(ctx.user, member.id, sheet, is_copy=sheet not in own)
    gift = await gifts.give(database, ctx.guild, await caller_with_consent(interaction), gift)
    await notices.publish(ctx, _announcement([gift]))
    await announce_waiting(ctx, [] if gift.offer else [member.id])


def _announcement(made: list[Gift]) -> Post:
    lines = [
        f"<@{gift.giver}> {'offers' if gift.offer else 'gives'} **{plain(gift.sheet.name)}** to <@{gift.member}>."
        for gift in made
    ]
    offered = {gift.offer: gift.sheet.name for gift in made if gift.offer}
    advice = "`/character show` has the sheet." + (" Nothing changes until an offer is taken." if offered else "")
    lines = cut(lines, MAX_CONTENT - len(advice) - 1, "… and more. Look for yours in `/character list`.")
    return notices.offers_post("\n".join([*lines, advice]), offered)


@component(ids.TakeOffer)
async def take(ctx: Context, pressed: ids.TakeOffer) -> None:
    async with notices.settling(ctx):
        gift = await gifts.take(ctx.bot.database, ctx.guild, ctx.caller, pressed.choice or pressed.number)
        await ctx.show(await own_sheet_post(ctx, gift.sheet, f"{plain(gift.sheet.name)} is yours."))
    await announce_waiting(ctx, [ctx.user])


@component(ids.DropOffer)
async def drop(ctx: Context, pressed: ids.DropOffer) -> None:
    async with notices.settling(ctx):
        gift = await gifts.drop(ctx.bot.database, ctx.guild, ctx.user, pressed.choice or pressed.number)
        await ctx.tell(f"The offer of {gift.sheet.name} is {'withdrawn' if gift.giver == ctx.user else 'declined'}.")


def _outcome(result: ImportResult) -> list[str]:
    gave = [gift.sheet.name for gift in result.gifts if not gift.offer]
    groups = (
        ("Added", "", [name for name in result.saved if name not in (*result.replaced, *gave)]),
        ("Replaced", " of the same name", [name for name in result.replaced if name not in result.still_offered]),
        ("Gave", " to their players", gave),
        ("Offered", ", yours until taken", [gift.sheet.name for gift in result.gifts if gift.offer]),
        ("Updated", " that you gave out", [each.name for each in result.updates if each.changed]),
        ("No change to", "", [each.name for each in result.updates if not each.changed] + result.still_offered),
    )
    lines = [
        f"{verb} {counted(len(names), 'character')}{how}: {listing(names)}." for verb, how, names in groups if names
    ]
    if result.other_belongings:
        lines.append(
            f"Belongings stay as play has left them, not as in the file, for {listing(result.other_belongings)}. "
            "A GM changes them with /gm give."
        )
    if result.seconds:
        lines.append(f"Another player keeps the one that you gave out before: {listing(result.seconds)}.")
    lines += [f"{name} is not updated. {why}" for name, why in result.not_updated.items()]
    if result.kept:
        lines.append("To hand over one who stays with you, use /character give.")
    return lines + [f"{name} stays with you. {why}" for name, why in result.kept.items()]


def _update_notices(gm: int, updates: list[Update]) -> list[Post]:
    """Tell each player which parts of their sheet changed. Sheets are private, so the values are behind a button."""
    heading = f"<@{gm}> has updated these sheets. A fight that has them already keeps the old ones."
    button = Button(label="What changed", id=id_of(ids.SheetChanges()))
    posts: list[Post] = []
    for owner, name, changed in updates:
        line = f"\n<@{owner}> **{plain(name)}**: {', '.join(changed)}"
        if not posts or len(posts[-1].content + line) > MAX_CONTENT:
            posts.append(Post(content=heading, rows=[[button]]))
        posts[-1].content += line
        if owner not in posts[-1].pings:
            posts[-1].pings.append(owner)
    return posts


@component(ids.SheetChanges)
async def show_changes(ctx: Context, _: ids.SheetChanges) -> None:
    lines = []
    for name, changes in await given.last_changes(ctx.bot.database, ctx.guild, ctx.user):
        lines += [f"**{plain(name)}**", *map(plain, changes.splitlines())]
    if not lines:
        raise Refusal("unknown", "No roster has changed a character of yours.")
    await ctx.show(Post(embeds=paged("What last changed", cut(lines, MAX_DESCRIPTION, "See /character show."))))


@slash("Add characters from a file. One of the same name is replaced", name="import", group=CHARACTER_GROUP)
@app_commands.describe(file=".xlsx, .ods, CSV or JSON. A player column gives them away, or updates those you gave")
async def import_file(interaction: Interaction, file: discord.Attachment) -> None:
    ctx = Context.of(interaction)
    try:
        check_file(file.filename, file.size)
        pack = await active_pack(ctx.bot.database, ctx.guild)
        reading = await workers.run(ctx.guild, read_sheets, pack, file.filename, await download(file))
        found = await look_up_members(interaction.guild, reading.players.values())
        players = {name: member for name, text in reading.players.items() if isinstance(member := found[text], int)}
        caller = await caller_with_consent(interaction)
        result = await imports.save(ctx.bot.database, ctx.guild, caller, pack, reading, players)
    except Refusal as refusal:
        raise Refusal(refusal.kind, f"{refusal.reason}\nNothing was saved.") from None
    result.kept |= {
        name: f"The player {quoted(text)} {found[text]}."
        for name, text in reading.players.items()
        if name not in players and name in result.saved
    }
    report = _outcome(result) + reading.notes
    lines = [*map(plain, report)]
    shown = cut(lines, MAX_DESCRIPTION, "There is more to say than fits here. The attached file has it all.")
    whole = None if shown == lines else discord.File(io.BytesIO("\n".join(report).encode()), "import.txt")
    await ctx.show(Post(embeds=paged("", shown)), file=whole)
    updates = [each for each in result.updates if each.changed]
    if result.overwritten:
        text = "This file has your replaced sheets as they were. To bring them back, give it to /character import."
        await ctx.show(Post(content=text), file=file_of(result.overwritten, "JSON"))
    for post in _update_notices(ctx.user, updates):
        await ctx.show(post, public=True)
    if result.gifts:
        await notices.publish(ctx, _announcement(result.gifts))
    await announce_waiting(
        ctx, {ctx.user, *(gift.member for gift in result.gifts if not gift.offer), *(each.owner for each in updates)}
    )
