"""/gm rest: healing between fights."""

from io import BytesIO

import discord
from discord import app_commands

from bot.db.carried import fighters, patients, treat
from bot.db.house_rules import active_pack
from bot.db.servers import server
from bot.features.campaign.views import recovery
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, slash
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages.post import MAX_DESCRIPTION, Embed, Post
from bot.framework.messages.text import pages, plain
from bot.render.describe import counted
from rules.flow.between_fights import FRESH, rested
from rules.session.campaign import Patient
from rules.session.consent import HOW_TO_BE_ACCEPTED, has_charge, require_charge
from rules.session.session import Session
from rules.util.names import find, listing
from rules.util.refusal import Refusal


async def _in_their_charge(interaction: Interaction) -> list[Patient]:
    """Return the patients in the caller's charge, so that no other name reaches a suggestion or a refusal."""
    caller = await caller_with_consent(interaction)
    here = interaction.client.database, interaction.guild_id or 0
    found = {(each.owner, each.key): each for each in await patients(*here)}
    for each in await fighters(*here):  # so that a GM is told why they cannot rest
        if each.channel == interaction.channel_id or (each.owner, each.key) not in found:
            found[each.owner, each.key] = each
    return [each for each in found.values() if has_charge(caller, each.owner)]


@autocomplete.completer
async def recorded(interaction: Interaction) -> list[autocomplete.Offer]:
    return [(each.name, "") for each in await _in_their_charge(interaction)]


def _chosen(everyone: list[Patient], session: Session | None, owner: int | None, typed: str | None) -> list[Patient]:
    """Choose who rests. The default is those who last fought here, or everyone if this channel has had no fight."""
    chosen = [each for each in everyone if owner in (None, each.owner)]
    if not chosen:
        raise Refusal("unknown", "None of that member's characters carries anything from a fight.")
    if typed:
        key = find(typed, ((each.name, each.name.casefold()) for each in chosen), "character in your charge")
        chosen = [each for each in chosen if each.name.casefold() == key]
        if len(chosen) > 1:
            raise Refusal(
                "unknown",
                f"Several members have a character called {chosen[0].name}. Say whose with the member option.",
            )
    elif owner is None and session:
        chosen = [each for each in chosen if each.channel == session.channel]
        if not chosen:
            raise Refusal("unknown", "Nobody's last fight was in this channel. Name a member or a character.")
    return chosen


@slash("Let characters rest between fights, and heal the wounds they carry", group=GM_GROUP)
@app_commands.describe(
    days="How many days they rest",
    member="Only this member's characters; otherwise all who last fought here",
    character="Only this character",
    restore="Heal everything at once, lost limbs and death too",
)
@app_commands.autocomplete(character=recorded)
async def rest(
    interaction: Interaction,
    days: int = 1,
    member: discord.User | None = None,
    character: str | None = None,
    restore: bool = False,
) -> None:
    ctx = Context.of(interaction)
    database, session = ctx.bot.database, await ctx.bot.encounters.load(ctx.channel)
    if member:
        require_charge(await caller_with_consent(interaction), member.id)
    if not (everyone := await _in_their_charge(interaction)):
        carry = (await server(database, ctx.guild)).settings.carry
        advice = HOW_TO_BE_ACCEPTED if carry else "Wounds last only where the carry option of /gm server is on."
        raise Refusal("not_now", f"Nobody in your charge carries anything from a fight. {advice}")
    chosen = _chosen(everyone, session, member.id if member else None, character)
    held = {(each.owner, each.key) for each in await fighters(database, ctx.guild)}
    fighting = [each for each in chosen if (each.owner, each.key) in held]
    busy = f"In a fight, and so unable to rest: {listing(each.name for each in fighting)}."
    if fighting == chosen:
        raise Refusal("not_now", f"{busy} Rest before joining or after the fight.")

    pack, resting = await active_pack(database, ctx.guild), [each for each in chosen if each not in fighting]
    changes = await treat(database, ctx.guild, resting, lambda old: FRESH if restore else rested(pack, old, days))
    lines = [recovery(pack, patient.name, before, after) for patient, before, after in changes]
    if fighting:
        lines.append(plain(busy))
    first, *more = pages(lines, MAX_DESCRIPTION)
    title = "Restored by the GM's word" if restore else f"{counted(days, 'day')} of rest"
    await ctx.show(
        Post(embeds=[Embed(title=title, description=first, footer="The file lists everyone." if more else "")]),
        public=True,
        file=discord.File(BytesIO("\n\n".join(lines).encode()), "rest.md") if more else None,
    )
