"""/character give and import, and the buttons of an offer. An offer pings nobody, since anyone can send one."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress

import discord
from discord import app_commands

from bot import workers
from bot.db.house_rules import active_pack
from bot.features.characters.deck import own_sheet_post
from bot.features.characters.lookup import character_named, character_offers
from bot.features.characters.sheets.entries import quoted
from bot.features.characters.sheets.reading import check_file, read_sheets
from bot.features.characters.store import gifts, roster
from bot.features.characters.store.gifts import Gift, ImportResult
from bot.features.characters.views import announce_waiting
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import CHARACTER_GROUP, download, slash
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_CONTENT, MAX_DESCRIPTION, Button, Menu, Post
from bot.framework.messages.text import plain
from bot.framework.router import component
from bot.render.describe import counted
from bot.render.layout import cut, paged
from rules.content.sheet import Sheet
from rules.util.names import fold, listing
from rules.util.refusal import Refusal

BUTTONS_A_ROW = 5
MOST_NAMES = 40  # each is a request, of the 120 a minute that the gateway allows
PAGE = 100  # Discord's limit, on the ids in a request and on the members in an answer
LOOKUP_SECONDS = 20
_ID = re.compile(r"<@!?([0-9]{1,19})>|@?([0-9]{15,19})")
_LONGEST_NAME = 32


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
    await ctx.show(_announcement([gift]), public=True)
    await announce_waiting(ctx, [] if gift.offer else [member.id])


def offer_buttons(offer: int) -> list[Button]:
    return [
        Button(label="Take", id=id_of(ids.TakeOffer(offer)), style="primary"),
        Button(label="Decline", id=id_of(ids.DropOffer(offer))),
    ]


def _announcement(given: list[Gift]) -> Post:
    lines = [
        f"<@{gift.giver}> {'offers' if gift.offer else 'gives'} **{plain(gift.sheet.name)}** to <@{gift.member}>."
        for gift in given
    ]
    offered = [(gift.offer, gift.sheet.name) for gift in given if gift.offer]
    advice = "`/character show` has the sheet." + (" Nothing changes until an offer is taken." if offered else "")
    lines = cut(lines, MAX_CONTENT - len(advice) - 1, "… and more. Look for yours in `/character list`.")
    buttons = [Button(label=f"Take {name}", id=id_of(ids.TakeOffer(offer)), style="primary") for offer, name in offered]
    rows: list[list[Button] | Menu] = [
        buttons[start : start + BUTTONS_A_ROW] for start in range(0, len(buttons), BUTTONS_A_ROW)
    ]
    return Post(content="\n".join([*lines, advice]), rows=[offer_buttons(offered[0][0])] if len(offered) == 1 else rows)


@component(ids.TakeOffer)
async def take(ctx: Context, pressed: ids.TakeOffer) -> None:
    gift = await gifts.take(ctx.bot.database, ctx.guild, ctx.caller, pressed.choice or pressed.number)
    await ctx.show(await own_sheet_post(ctx, gift.sheet, f"{plain(gift.sheet.name)} is yours."))
    await announce_waiting(ctx, [ctx.user])


@component(ids.DropOffer)
async def drop(ctx: Context, pressed: ids.DropOffer) -> None:
    gift = await gifts.drop(ctx.bot.database, ctx.guild, ctx.user, pressed.choice or pressed.number)
    await ctx.tell(f"The offer of {gift.sheet.name} is {'withdrawn' if gift.giver == ctx.user else 'declined'}.")


def _only_member(found: list[discord.Member]) -> int | str:
    people = [member for member in found if not member.bot]
    if len(people) == 1:
        return people[0].id
    return "could be several members" if people else "is a bot" if found else "is no member that I can find"


def _members_called(name: str, members: list[discord.Member]) -> list[discord.Member]:
    if len(members) >= PAGE:  # there may be more, and only a username is unique
        return [member for member in members if member.name.casefold() == name.casefold()] or members
    return [each for each in members if fold(name) in map(fold, filter(None, (each.name, each.nick, each.global_name)))]


async def _look_up_members(guild: discord.Guild | None, written: Iterable[str]) -> dict[str, int | str]:
    """Return, for each name, id or mention in a `player` column, the member's id or what is wrong with the text.

    The bot has no member list. Discord's gateway answers these searches without any privileged intent.
    """
    found: dict[str, int | str] = dict.fromkeys(written, "could not be looked up just now")
    if guild is None:
        return found
    ids = {text: int(match[1] or match[2]) for text in found if (match := _ID.fullmatch(text))}
    names = {text: text.removeprefix("@").removesuffix("#0").strip() for text in found if text not in ids}
    found |= dict.fromkeys(list(names)[MOST_NAMES:], f"is past the {MOST_NAMES} names that I look up for one file")
    with suppress(TimeoutError):
        async with asyncio.timeout(LOOKUP_SECONDS):
            for start in range(0, len(ids), PAGE):
                batch = dict(list(ids.items())[start : start + PAGE])
                members = await guild.query_members(user_ids=list(set(batch.values())), limit=PAGE, cache=False)
                found |= {text: _only_member([each for each in members if each.id == ids[text]]) for text in batch}
            for text, name in list(names.items())[:MOST_NAMES]:
                is_name = 0 < len(name) <= _LONGEST_NAME
                members = await guild.query_members(name, limit=PAGE, cache=False) if is_name else []
                found[text] = _only_member(_members_called(name, members))
    return found


def _outcome(sheets: list[Sheet], result: ImportResult) -> list[str]:
    given = [gift.sheet.name for gift in result.gifts if not gift.offer]
    groups = (
        ("Added", "", [sheet.name for sheet in sheets if sheet.name not in (*result.replaced, *given)]),
        ("Replaced", " of the same name", result.replaced),
        ("Gave", " to their players", given),
        ("Offered", ", yours until taken", [gift.sheet.name for gift in result.gifts if gift.offer]),
    )
    lines = [
        f"{verb} {counted(len(names), 'character')}{how}: {listing(names)}." for verb, how, names in groups if names
    ]
    if result.kept:
        lines.append("To hand over one who stays with you, use /character give.")
    return lines + [f"{name} stays with you. {why}" for name, why in result.kept.items()]


@slash("Add characters from a file. One of the same name is replaced", name="import", group=CHARACTER_GROUP)
@app_commands.describe(file="JSON, or CSV with one character a row or a column. A player column gives them away")
async def import_file(interaction: Interaction, file: discord.Attachment) -> None:
    ctx = Context.of(interaction)
    try:
        check_file(file.filename, file.size)
        pack = await active_pack(ctx.bot.database, ctx.guild)
        reading = await workers.run(ctx.guild, read_sheets, pack, file.filename, await download(file))
        found = await _look_up_members(interaction.guild, reading.players.values())
        players = {name: member for name, text in reading.players.items() if isinstance(member := found[text], int)}
        caller = await caller_with_consent(interaction)
        result = await gifts.import_sheets(ctx.bot.database, ctx.guild, caller, reading.sheets, players)
    except Refusal as refusal:
        raise Refusal(refusal.kind, f"{refusal.reason}\nNothing was saved.") from None
    result.kept |= {
        name: f"The player {quoted(text)} {found[text]}."
        for name, text in reading.players.items()
        if name not in players
    }
    lines = [*map(plain, _outcome(reading.sheets, result) + reading.notes)]
    notice = "There is more to say than fits here. Check the result with /character list."
    await ctx.show(Post(embeds=paged("", cut(lines, MAX_DESCRIPTION, notice))))
    if result.gifts:
        await ctx.show(_announcement(result.gifts), public=True)
    await announce_waiting(ctx, {ctx.user, *(gift.member for gift in result.gifts if not gift.offer)})
