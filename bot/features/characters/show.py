"""/character show and list, and the buttons with which a server's GMs read and approve a sheet."""

import io
from collections.abc import Sequence
from typing import Literal

import discord
from discord import app_commands

from bot.db.house_rules import active_pack
from bot.db.servers import server
from bot.features.campaign.views import note
from bot.features.characters.deck import character_post
from bot.features.characters.notices import approve_button, offer_buttons, settling
from bot.features.characters.sheets import csv_format, json_format
from bot.features.characters.store import approvals, gifts, history, states
from bot.features.characters.store.approvals import PendingSheet
from bot.features.characters.store.gifts import Gift
from bot.features.characters.store.states import CharacterState
from bot.features.characters.views import sheet_embed
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import CHARACTER_GROUP, slash
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_DESCRIPTION, MAX_OPTIONS, Menu, Option, Post
from bot.framework.messages.text import clip, plain
from bot.framework.router import component
from bot.render.describe import counted
from bot.render.layout import cut, paged
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.session.consent import require_approver, require_charge
from rules.util.names import find, fold, matches
from rules.util.refusal import Refusal

Format = Literal["JSON", "CSV"]
NONE_YET = "You have no characters here yet. Use /character create or /character import."
SECTION_ROOM = 560  # three of them fit in a message's text
CHANGE_ROOM = 280  # for each line of a character's history
NO_LONGER_WAITS = "That sheet no longer waits for approval. /character list shows those that do."


def file_of(sheets: Sequence[Sheet], kind: Format) -> discord.File:
    data = (csv_format if kind == "CSV" else json_format).write(sheets)
    return discord.File(io.BytesIO(data), f"{'character' if len(sheets) == 1 else 'roster'}.{kind.lower()}")


async def _readable(interaction: Interaction, owner: int, *, thorough: bool) -> tuple[list[CharacterState], list[Gift]]:
    """Return a member's characters and, if the caller is that member, the offers made to them."""
    database, guild, is_self = interaction.client.database, interaction.guild_id or 0, owner == interaction.user.id
    if not is_self:
        require_charge(await caller_with_consent(interaction), owner)
    held = await states.of(database, guild, owner, await active_pack(database, guild), thorough=thorough)
    return held, [gift for gift in await gifts.offers(database, guild, owner) if is_self and gift.member == owner]


@autocomplete.completer
async def readable(interaction: Interaction) -> list[autocomplete.Offer]:
    member = interaction.namespace.member
    held, offered = await _readable(interaction, member.id if member else interaction.user.id, thorough=False)
    names = {each.sheet.name: each.sheet.text for each in held}
    return [*names.items(), *((gift.sheet.name, "offered to you") for gift in offered if gift.sheet.name not in names)]


@slash("See a character's sheet, and what they carry now", group=CHARACTER_GROUP)
@app_commands.describe(character="Whom to show", member="Whose, if not yours: a player in your charge")
@app_commands.autocomplete(character=readable)
async def show(interaction: Interaction, character: str, member: discord.User | None = None) -> None:
    ctx = Context.of(interaction)
    owner, pack = member.id if member else ctx.user, await active_pack(ctx.bot.database, ctx.guild)
    held, offered = await _readable(interaction, owner, thorough=True)
    if not (held or offered):
        raise Refusal("unknown", NONE_YET if owner == ctx.user else "That member has no characters here.")
    options: dict[str, CharacterState | Gift] = {each.sheet.name: each for each in held}
    taken = set(map(fold, options))
    options |= {gift.sheet.name: gift for gift in offered if fold(gift.sheet.name) not in taken}
    whole = [(name, each) for name, each in options.items() if fold(name) == fold(character)]
    own = matches(character, [(each.sheet.name, options[each.sheet.name]) for each in held if each.is_own])
    whose = "yours" if owner == ctx.user else "theirs"
    found = find(character, whole or own or options.items(), f"character of {whose}")
    if isinstance(found, Gift):
        text = f"<@{found.giver}> offers you this character, who comes with any wounds that they carry."
        await ctx.show(
            Post(content=text, embeds=[sheet_embed(pack, found.sheet)], rows=[offer_buttons(found.offer or 0)])
        )
        return
    post = await character_post(ctx, pack, found, editable=owner == ctx.user and found.is_own)
    if found.awaits_approval and ctx.caller.manager and owner != ctx.user:
        waiting = await approvals.of_member(ctx.bot.database, ctx.guild, owner)
        post.rows += [[approve_button(each.id, each.digest)] for each in waiting if each.sheet == found.sheet]
    if changes := await history.of(ctx.bot.database, ctx.guild, (owner, found.key)):
        lines = [clip(f"<t:{each.at:.0f}:d> <@{each.gm}>: {plain(each.text)}", CHANGE_ROOM) for each in changes]
        post.content = "\n".join([post.content, "**Last changes by GMs**", *lines]).strip()
    await ctx.show(post)


def _list_line(pack: Pack, character: CharacterState, *, carry: bool) -> str:
    parts = character.sheet.name, "" if character.is_own else "ready-made", note(pack, character, carry=carry)
    return plain(" · ".join(filter(None, parts)))


def _offer_options(offers: list[Gift]) -> list[Option]:
    return [Option(label=gift.sheet.name, value=str(gift.offer)) for gift in offers]


def _add_section(
    post: Post, title: str, lines: list[str], menus: dict[str, ids.ComponentId], options: list[Option]
) -> None:
    if lines:
        # Not in an embed, where a phone may show a mention as a bare number.
        section = [f"**{title} ({len(lines)})**", *cut(lines, SECTION_ROOM, "… and more.")]
        post.content = "\n".join([post.content, *section]).strip()
        post.rows += [
            Menu(placeholder=label, id=id_of(menu), options=options[:MAX_OPTIONS]) for label, menu in menus.items()
        ]


@slash(
    "See your characters, offers, and for a server's GM the sheets that wait for approval",
    name="list",
    group=CHARACTER_GROUP,
)
async def list_all(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    here = ctx.bot.database, ctx.guild
    pack, carry = await active_pack(*here), (await server(*here)).settings.carry
    held, offers = await states.of(*here, ctx.user, pack), await gifts.offers(*here, ctx.user)
    sheets = [each.sheet for each in held if each.is_own]
    lines = [_list_line(pack, each, carry=carry) for each in held]
    shown = cut(lines, MAX_DESCRIPTION, "The rest do not fit. The attached file has everyone.")
    post = Post(embeds=paged(f"Your {counted(len(held), 'character')}", shown)) if held else Post(content=NONE_YET)

    received = [gift for gift in offers if gift.member == ctx.user]
    entries = [f"{plain(gift.sheet.name)}, from <@{gift.giver}>" for gift in received]
    menus: dict[str, ids.ComponentId] = {"Take…": ids.TakeOffer(0), "Decline…": ids.DropOffer(0)}
    _add_section(post, "Offered to you", entries, menus, _offer_options(received))
    made = [gift for gift in offers if gift.giver == ctx.user]
    entries = [f"{plain(gift.sheet.name)}, to <@{gift.member}>" for gift in made]
    _add_section(post, "Your offers", entries, {"Withdraw…": ids.DropOffer(-1)}, _offer_options(made))
    waiting = await approvals.in_server(*here) if ctx.caller.manager else []
    entries = [f"{plain(each.sheet.name)}, of <@{each.owner}>" for each in waiting]
    options = [Option(label=each.sheet.name, value=str(each.id)) for each in waiting]
    _add_section(post, "Waiting for approval", entries, {"Read and approve…": ids.ReadSheet(0)}, options)
    await ctx.show(post, file=None if shown == lines else file_of(sheets, "CSV"))


async def _show_for_approval(ctx: Context, waiting: PendingSheet, news: str) -> None:
    embed = sheet_embed(await active_pack(ctx.bot.database, ctx.guild), waiting.sheet)
    await ctx.show(Post(content=news, embeds=[embed], rows=[[approve_button(waiting.id, waiting.digest)]]))


@component(ids.ReadSheet)
async def read_sheet(ctx: Context, pressed: ids.ReadSheet) -> None:
    require_approver(ctx.caller)
    async with settling(ctx):
        waiting = await approvals.by_id(ctx.bot.database, ctx.guild, pressed.choice or pressed.number)
        if waiting is None:
            raise Refusal("stale", NO_LONGER_WAITS)
        await _show_for_approval(ctx, waiting, f"<@{waiting.owner}>'s sheet waits for approval.")


@component(ids.Approve)
async def approve(ctx: Context, pressed: ids.Approve) -> None:
    require_approver(ctx.caller)
    async with settling(ctx):
        waiting = await approvals.approve(ctx.bot.database, ctx.guild, pressed.number, pressed.digest)
        if waiting is None:
            raise Refusal("stale", NO_LONGER_WAITS)
        if waiting.digest != pressed.digest:
            await _show_for_approval(
                ctx, waiting, "Not approved: the sheet has changed since that button. This is how it is now."
            )
            return
        text = f"<@{ctx.user}> has approved <@{waiting.owner}>'s **{plain(waiting.sheet.name)}**."
        await ctx.show(Post(content=text), public=True)
