"""/encounter enrol and party. A GM who has no charge of a player invites them instead."""

import discord
from discord import app_commands

from bot.db import portraits
from bot.features.characters.lookup import character_offers
from bot.features.characters.store import roster
from bot.features.encounter.invitations import invitation
from bot.features.encounter.joining import enlist, recruit
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, slash
from bot.framework.context import Context, trusted_caller
from rules.content.sheet import Sheet
from rules.flow.lineup import side_named
from rules.model.commands import PLAYERS, Enrol
from rules.model.state import Combatant
from rules.session.consent import HOW_TO_BE_ACCEPTED, has_charge, may_enrol
from rules.session.personal import STAND_INS
from rules.session.session import Session
from rules.util.names import fold
from rules.util.refusal import Refusal


async def _invite(ctx: Context, session: Session, players: list[int], side: str = PLAYERS) -> None:
    if session.encounter.private:
        raise Refusal(
            "forbidden",
            "That takes an invitation, which would give the encounter away. "
            f"{HOW_TO_BE_ACCEPTED} Or invite them after /encounter open.",
        )
    await ctx.show(invitation(session, ctx.user, players, side_named(session.scene, side)), public=True)


@autocomplete.completer
async def their_characters(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, member = await autocomplete.gm_scene(interaction), interaction.namespace.member
    own = []
    if member and (member.id == interaction.user.id or has_charge(await trusted_caller(interaction), member.id)):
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
    if not may_enrol(session, await trusted_caller(interaction), member.id):
        await _invite(ctx, session, [member.id], side)
        return
    if character is None:
        own = await roster.characters(ctx.bot.database, ctx.guild, member.id)
        if len(own) != 1:
            raise Refusal("invalid", f"They have {len(own)} characters here. Name one with the character option.")
        character = own[0].name
    command = await enlist(ctx.bot, session, member.id, character, side)
    await ctx.submit(lambda _: command)


async def _sheet_today(ctx: Context, keeper: int, who: Combatant) -> Sheet:
    """Under whatever name they have now. One who is not in their player's roster comes as they were."""
    theirs = (ctx.bot.database, ctx.guild, keeper)
    key = who.likeness.key if who.likeness else await portraits.character_key(*theirs, who.sheet.name)
    return await roster.by_key(*theirs, key.removeprefix(portraits.CHARACTER)) or who.sheet


@slash("Bring back the last party that fought here, or that you ran", group=ENCOUNTER_GROUP)
async def party(interaction: Interaction) -> None:
    ctx = Context.of(interaction)
    session, caller = await ctx.gm_session(), await trusted_caller(interaction)
    present = {(who.keeper, fold(who.sheet.name)) for who in session.encounter.roster}
    additions, left_out, invited = [], [], dict[int, None]()
    for who in await ctx.bot.encounters.last_party(session, ctx.user):
        if who.keeper is None or who.keeper in STAND_INS or (who.keeper, fold(who.sheet.name)) in present:
            continue
        if not may_enrol(session, caller, who.keeper):
            invited[who.keeper] = None
            continue
        sheet = await _sheet_today(ctx, who.keeper, who)
        try:
            if (who.keeper, fold(sheet.name)) not in present:
                additions.append(await recruit(ctx.bot, session, who.keeper, sheet, who.side))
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
