"""/encounter enrol and party, and /character gms.

A GM whom a player has not accepted can only invite them. An invitation pings nobody, since anyone can send one.
"""

import discord
from discord import app_commands

from bot.db import acceptances, join_requests, portraits
from bot.features.characters.lookup import character_offers
from bot.features.characters.store import roster
from bot.features.encounter.joining import add_named_command, add_sheet_command
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import CHARACTER_GROUP, ENCOUNTER_GROUP, slash
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Option, Post
from bot.framework.messages.text import plain
from bot.framework.router import component
from bot.render import layout
from rules.content.sheet import Sheet
from rules.flow.lineup import side_named, sides_of
from rules.model.commands import PLAYERS, Enrol
from rules.model.state import Combatant
from rules.session.consent import HOW_TO_BE_ACCEPTED, has_charge, may_enrol
from rules.session.personal import STAND_INS
from rules.session.session import Session
from rules.util.names import fold
from rules.util.refusal import Refusal

MOST_NAMED = 60
MOST_LISTED = 50
GM_POWERS = "enrol your characters, read their sheets, rest them, and leave them with wounds that last"


async def _invite(ctx: Context, session: Session, players: list[int], side: str = PLAYERS) -> None:
    if session.encounter.private:
        raise Refusal(
            "forbidden",
            "That takes an invitation, which would give the encounter away. "
            f"{HOW_TO_BE_ACCEPTED} Or invite them after /encounter open.",
        )
    side, sides = side_named(session.scene, side), sides_of(session.scene)
    await join_requests.invite(ctx.bot.database, session, players, side)
    how = "" if side == PLAYERS else f", on the side of {plain(side)}"
    buttons = [Button(label="Accept as GM", id=id_of(ids.AcceptGm(ctx.user)))]
    if side in sides:
        buttons.insert(0, Button(label="Join", id=id_of(ids.Join(session.id, sides.index(side))), style="primary"))
    elif how:
        how += ", which `/join` takes as its side"
    named = ", ".join(f"<@{player}>" for player in players[:MOST_NAMED])
    text = (
        f"<@{ctx.user}> invites {named} to **{plain(session.encounter.title)}**{how}.\n"
        f"To join is to accept them as your GM, who can then {GM_POWERS}."
    )
    await ctx.show(Post(content=text, rows=[buttons]), public=True)


@autocomplete.completer
async def their_characters(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, member = await autocomplete.gm_scene(interaction), interaction.namespace.member
    own = []
    if member and (member.id == interaction.user.id or has_charge(await caller_with_consent(interaction), member.id)):
        own = await roster.characters(interaction.client.database, interaction.guild_id or 0, member.id)
    return [(sheet.name, sheet.text) for sheet in own] + character_offers(own, scene.pack)[len(own) :]


@slash("Put a player's character in, or invite a player who has not accepted you as GM", group=ENCOUNTER_GROUP)
@app_commands.describe(member="The player", character="Theirs or a ready-made one", side="If not the party's")
@app_commands.autocomplete(character=their_characters, side=autocomplete.sides)
async def enrol(
    interaction: Interaction, member: discord.Member, character: str | None = None, side: str = PLAYERS
) -> None:
    ctx = Context.of(interaction)
    session = await ctx.gm_session()
    if member.bot:
        raise Refusal("invalid", "A bot cannot take turns. Choose a person, or add an NPC with /encounter add.")
    if not may_enrol(session, await caller_with_consent(interaction), member.id):
        await _invite(ctx, session, [member.id], side)
        return
    if character is None:
        own = await roster.characters(ctx.bot.database, ctx.guild, member.id)
        if len(own) != 1:
            raise Refusal("invalid", f"They have {len(own)} characters here. Name one with the character option.")
        character = own[0].name
    command = await add_named_command(ctx.bot, session, member.id, character, side)
    await ctx.submit(lambda _: command)


async def _current_sheet(ctx: Context, keeper: int, who: Combatant) -> Sheet:
    """Return a combatant's current sheet, even if renamed, or the old one if it is not in their player's roster."""
    theirs = (ctx.bot.database, ctx.guild, keeper)
    key = who.likeness.key if who.likeness else await portraits.character_key(*theirs, who.sheet.name)
    return await roster.by_key(*theirs, key.removeprefix(portraits.CHARACTER)) or who.sheet


@slash("Bring back the last party that fought here, or that you ran", group=ENCOUNTER_GROUP)
async def party(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    session, caller = await ctx.gm_session(), await caller_with_consent(interaction)
    present = {(who.keeper, fold(who.sheet.name)) for who in session.encounter.roster}
    additions, left_out, invited = [], [], dict[int, None]()
    for who in await ctx.bot.encounters.last_party(session, ctx.user):
        if who.keeper is None or who.keeper in STAND_INS or (who.keeper, fold(who.sheet.name)) in present:
            continue
        if not may_enrol(session, caller, who.keeper):
            invited[who.keeper] = None
            continue
        sheet = await _current_sheet(ctx, who.keeper, who)
        try:
            if (who.keeper, fold(sheet.name)) not in present:
                additions.append(await add_sheet_command(ctx.bot, session, who.keeper, sheet, who.side))
        except Refusal as refusal:
            left_out.append(refusal.reason)
    if not (additions or invited):
        raise Refusal("not_now", " ".join(left_out) or "I know of nobody to bring back. Use /encounter enrol.")
    if additions:
        await ctx.submit(lambda _: Enrol(additions=additions))
    if invited:
        await _invite(ctx, session, list(invited))
    if left_out:
        await ctx.tell("\n".join(left_out))


async def _show_gms(ctx: Context, news: str = "") -> None:
    gms = await acceptances.gms_of(ctx.bot.database, ctx.guild, ctx.user)
    lines = [f"{place}. <@{gm}>" for place, gm in enumerate(gms[:MOST_LISTED], 1)]
    options = [Option(label=f"Number {place}", value=str(gm)) for place, gm in enumerate(gms[:MOST_LISTED], 1)]
    heading = f"You have accepted these GMs, who can {GM_POWERS}:" if gms else "You have accepted nobody as GM."
    if len(gms) > MOST_LISTED:
        lines.append(f"… and {len(gms) - MOST_LISTED} more.")
    text = "\n".join(filter(None, [news, heading, *lines, "\nThe server's own GMs have charge of every character."]))
    menus = layout.menus("Take back your acceptance of…", options, lambda start: id_of(ids.DropGm(start)))
    await ctx.show(Post(content=text, rows=[*menus]))


@component(ids.AcceptGm)
async def accept_gm(ctx: Context, pressed: ids.AcceptGm) -> None:
    await acceptances.accept(ctx.bot.database, ctx.guild, ctx.user, pressed.gm)
    await _show_gms(ctx, "Accepted. `/character gms` brings this list back.")


@component(ids.DropGm)
async def take_back(ctx: Context, pressed: ids.DropGm) -> None:
    await acceptances.take_back(ctx.bot.database, ctx.guild, ctx.user, pressed.choice)
    await _show_gms(ctx, "Taken back. A fight of theirs that you are in counts until you `/leave` it.")


@slash("See the GMs whom you have accepted, accept one, or take it back", name="gms", group=CHARACTER_GROUP)
@app_commands.describe(accept="Let this member enrol, read, rest and wound your characters")
async def accepted_gms(interaction: Interaction, accept: discord.Member | None = None) -> None:
    ctx = Context.of(interaction)
    await (accept_gm(ctx, ids.AcceptGm(accept.id)) if accept else _show_gms(ctx))
