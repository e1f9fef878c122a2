"""/character give and import: sheets that come in, and go to their players."""

import discord
from discord import app_commands

from bot import workers
from bot.basics.text import plain
from bot.commands import suggest
from bot.commands.declare import CHARACTER_GROUP, slash
from bot.commands.joining import character_named, character_offers
from bot.commands.players import members_named
from bot.commands.uploads import download
from bot.controls import approvals
from bot.controls.gifts import announcement
from bot.post import MAX_DESCRIPTION, Post
from bot.present.describe import counted
from bot.present.layout import cut, paged
from bot.sheets.entries import quoted
from bot.sheets.reading import check_file, read_sheets
from bot.store import gifts, roster
from bot.store.gifts import Dealt, Gift
from bot.store.house_rules import active_pack
from bot.visit import Interaction, Visit, trusted_caller
from rules.basics.names import listing
from rules.basics.refusal import Refusal
from rules.content.sheet import Sheet


@suggest.completer
async def givable(interaction: Interaction) -> list[suggest.Offer]:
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
    visit = Visit.of(interaction)
    if member.bot or member.id == visit.user:
        cause = "A bot cannot play a character" if member.bot else "You cannot give a character to yourself"
        raise Refusal("invalid", f"{cause}. Choose another member.")
    database = visit.bot.database
    own = await roster.characters(database, visit.guild, visit.user)
    sheet = character_named(character, own, await active_pack(database, visit.guild))
    gift = Gift(visit.user, member.id, sheet, is_copy=sheet not in own)
    gift = await gifts.give(database, visit.guild, await trusted_caller(interaction), gift)
    await visit.show(announcement([gift]), public=True)
    await approvals.announce(visit, [] if gift.offer else [member.id])


def _outcome(sheets: list[Sheet], dealt: Dealt) -> list[str]:
    given = [gift.sheet.name for gift in dealt.gifts if not gift.offer]
    groups = (
        ("Added", "", [sheet.name for sheet in sheets if sheet.name not in (*dealt.replaced, *given)]),
        ("Replaced", " of the same name", dealt.replaced),
        ("Gave", " to their players", given),
        ("Offered", ", yours until taken", [gift.sheet.name for gift in dealt.gifts if gift.offer]),
    )
    lines = [
        f"{verb} {counted(len(names), 'character')}{how}: {listing(names)}." for verb, how, names in groups if names
    ]
    lines += ["To hand over one who stays with you, use /character give."] * bool(dealt.kept)
    return lines + [f"{name} stays with you. {why}" for name, why in dealt.kept.items()]


@slash("Add characters from a file. One of the same name is replaced", name="import", group=CHARACTER_GROUP)
@app_commands.describe(file="JSON, or CSV with one character a row or a column. A player column gives them away")
async def import_file(interaction: Interaction, file: discord.Attachment) -> None:
    visit = Visit.of(interaction)
    try:
        check_file(file.filename, file.size)
        pack = await active_pack(visit.bot.database, visit.guild)
        reading = await workers.run(visit.guild, read_sheets, pack, file.filename, await download(file))
        found = await members_named(interaction.guild, reading.players.values())
        players = {name: member for name, text in reading.players.items() if isinstance(member := found[text], int)}
        caller = await trusted_caller(interaction)
        dealt = await gifts.deal(visit.bot.database, visit.guild, caller, reading.sheets, players)
    except Refusal as refusal:
        raise Refusal(refusal.kind, f"{refusal.reason}\nNothing was saved.") from None
    dealt.kept |= {
        name: f"The player {quoted(text)} {found[text]}."
        for name, text in reading.players.items()
        if name not in players
    }
    lines = [*map(plain, _outcome(reading.sheets, dealt) + reading.notes)]
    notice = "There is more to say than fits here. Check the result with /character list."
    await visit.show(Post(embeds=paged("", cut(lines, MAX_DESCRIPTION, notice))))
    if dealt.gifts:
        await visit.show(announcement(dealt.gifts), public=True)
    await approvals.announce(visit, {visit.user, *(gift.member for gift in dealt.gifts if not gift.offer)})
