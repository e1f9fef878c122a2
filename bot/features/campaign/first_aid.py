"""First aid between fights."""

import secrets

from bot.db.carried import carried_by, fights_of, patients, treat
from bot.db.connection import Database
from bot.db.house_rules import active_pack
from bot.db.servers import server
from bot.features.campaign.views import recovery
from bot.features.characters.lookup import carried_wounds, character_named, require_approved
from bot.features.characters.store import roster
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages.post import MAX_CONTENT, Post
from bot.framework.messages.text import clip, plain
from bot.render.events import detail_lines
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.flow.between_fights import FRESH, aid_check, aided, can_be_aided
from rules.session.campaign import Patient, are_companions
from rules.session.consent import has_charge
from rules.util.dice import SEED_RANGE, Dice
from rules.util.names import find, fold, listing
from rules.util.refusal import Refusal


async def _in_need(database: Database, guild: int, everyone: list[Patient]) -> list[Patient]:
    pack = await active_pack(database, guild)
    return [
        each
        for each in everyone
        if can_be_aided(pack, await carried_by(database, guild, each.owner, each.name) or FRESH)
    ]


async def _known_patients(interaction: Interaction) -> list[Patient]:
    """Return the caller's companions and those in their charge. No other name may reach a suggestion or a refusal."""
    bot, guild, caller = interaction.client, interaction.guild_id or 0, await caller_with_consent(interaction)
    fought_in, found = await fights_of(bot.database, guild, interaction.user.id), []
    for each in await patients(bot.database, guild):
        last = await bot.encounters.by_id(each.encounter or 0) if each.encounter in fought_in else None
        if has_charge(caller, each.owner) or (last and are_companions(last.encounter, interaction.user.id, each)):
            found.append(each)
    return found


async def patient_offers(interaction: Interaction) -> list[autocomplete.Offer]:
    database, guild = interaction.client.database, interaction.guild_id or 0
    return [(each.name, "") for each in await _in_need(database, guild, await _known_patients(interaction))]


async def _patient(ctx: Context, typed: str | None) -> Patient:
    """Find whom to treat. Among namesakes, prefer one who needs aid, and then one who last fought here."""
    found = await _known_patients(ctx.interaction)
    if typed and found:
        key = find(typed, ((each.name, fold(each.name)) for each in found), "companion of yours")
        found = [each for each in found if fold(each.name) == key]
    found = await _in_need(ctx.bot.database, ctx.guild, found) or (found[:1] if typed else [])
    found = [each for each in found if each.channel == ctx.channel] or found
    if not found:
        raise Refusal("not_now", "Nobody whom you have fought beside carries a wound that first aid could still treat.")
    if len(found) > 1 and typed:
        raise Refusal(
            "unknown", f"Several members have a character called {found[0].name}. Rename one with /character edit."
        )
    if len(found) > 1:
        raise Refusal("unknown", f"Say whom with the target option: {listing(each.name for each in found)}.")
    return found[0]


async def _helper(ctx: Context, pack: Pack, patient: Patient, typed: str | None) -> Sheet:
    def others(sheets: list[Sheet]) -> list[Sheet]:
        return [each for each in sheets if (ctx.user, fold(each.name)) != (patient.owner, fold(patient.name))]

    own = await roster.characters(ctx.bot.database, ctx.guild, ctx.user)
    latest = await ctx.bot.encounters.load(ctx.channel)
    played = [who.sheet for who in latest.encounter.roster if who.keeper == ctx.user] if latest else []
    played = [next((each for each in own if fold(each.name) == fold(old.name)), old) for old in played]
    if typed:
        own += [each for each in played if each not in own]
        able = others([character_named(typed, own, pack)])
        if able and able[0] not in own:
            raise Refusal("forbidden", f"{able[0].name} is not one of your characters. See /character list.")
    else:
        able = others(played) or others(own)
    if not able:
        raise Refusal("invalid", f"It takes another character to tend {patient.name}. Ask a friend to use /aid.")
    if len(able) > 1:
        raise Refusal("unknown", f"You have {listing(each.name for each in able)}. Say who helps with the as option.")
    return able[0]


async def between_fights(ctx: Context, target: str | None, actor: str | None) -> None:
    database = ctx.bot.database
    if not (await server(database, ctx.guild)).settings.carry:
        raise Refusal(
            "not_now", "No fight is on here, and wounds last only where the carry option of /gm server is on."
        )
    pack, patient = await active_pack(database, ctx.guild), await _patient(ctx, target)
    helper = await _helper(ctx, pack, patient, actor)
    await require_approved(database, ctx.guild, ctx.user, helper)
    carried = await carried_wounds(ctx.bot, ctx.guild, pack, ctx.user, helper)
    scene, passed = aid_check(pack, helper, carried or FRESH, Dice(secrets.randbelow(SEED_RANGE)))
    changes = await treat(database, ctx.guild, [patient], lambda old: aided(pack, patient.name, old, passed=passed))
    lines = [f"**{plain(helper.name)}** tends **{plain(patient.name)}**.", *detail_lines(scene, scene.events)]
    if passed:
        lines += [recovery(pack, patient.name, before, after) for _, before, after in changes]
    else:
        lines.append("It does no good, and there is no second try before the next fight.")
    await ctx.show(Post(content=clip("\n".join(lines), MAX_CONTENT)), public=True)
