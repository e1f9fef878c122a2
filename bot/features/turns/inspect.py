"""Commands and buttons that only look: /status, /hand, /odds and Why?."""

from contextlib import suppress

from discord import app_commands

from bot import workers
from bot.features.campaign.status import carried_characters, character_between_fights, status_between_fights
from bot.features.campaign.views import outlook
from bot.features.turns.menus import turn_menu
from bot.features.turns.my_turn import with_turn_button
from bot.features.turns.odds import aid_embed, needs_aid, odds_embed
from bot.features.turns.recap import add_recap
from bot.features.turns.views import glance_view, prompt_status_view, status_view, why_view
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.post import Post
from bot.framework.options import acting_as
from bot.framework.parsing import combatant_named, controlled_actor, target_named
from bot.framework.router import combatant_at, component, require_encounter
from bot.render.describe import state_text
from rules.combat.choosing import choices
from rules.model.commands import ATTACK
from rules.session.session import Session
from rules.util.refusal import Refusal


def _is_over(latest: Session | None) -> bool:
    return latest is None or latest.encounter.phase == "ended"


@autocomplete.completer
async def status_subjects(interaction: Interaction) -> list[autocomplete.Offer]:
    if not _is_over(await interaction.client.encounters.load(interaction.channel_id or 0)):
        return autocomplete.everyone(await autocomplete.scene_of(interaction))
    pack, held = await carried_characters(interaction, interaction.user.id)
    found = {each.sheet.name: outlook(pack, each) for each in held}
    with suppress(Refusal):
        for name, state in autocomplete.everyone(await autocomplete.scene_of(interaction)):
            found.setdefault(name, f"{state} as the last fight ended")
    return list(found.items())


@slash("See how the fight stands, or one combatant's wounds. Between fights, what your characters carry")
@app_commands.describe(who="One combatant to look at closely")
@app_commands.autocomplete(who=status_subjects)
async def status(interaction: Interaction, who: str | None = None) -> None:
    ctx = Context.of(interaction)
    latest = await ctx.bot.encounters.load(ctx.channel)
    if _is_over(latest):
        await ctx.show(await (character_between_fights(ctx, who) if who else status_between_fights(ctx, latest)))
        return
    session = await ctx.session()
    named = combatant_named(session.scene, who) if who else None
    post = status_view(session, ctx.caller, named) if named else glance_view(session, ctx.caller)
    await ctx.show(with_turn_button(post, session))


@slash("See your cards, privately")
@acting_as
async def hand(interaction: Interaction, actor: str | None = None) -> None:
    ctx = Context.of(interaction)
    session = await ctx.session()
    who = controlled_actor(session.scene, ctx.caller, actor)
    await ctx.show(await workers.run_if_heavy(ctx.guild, turn_menu, session, who, ctx.caller))


async def odds_targets(interaction: Interaction) -> list[autocomplete.Offer]:
    scene, who = await autocomplete.acting(interaction)
    others = choices.candidates(scene, who, ATTACK) + ([who] if needs_aid(scene, who, who) else [])
    return [(other.name, state_text(scene, other)) for other in others]


@slash("See, privately, your chances to hit, injure and drop someone")
@app_commands.describe(target="Whom you might attack, in reach or not")
@app_commands.autocomplete(target=autocomplete.completer(odds_targets, ranked=True))
@acting_as
async def odds(interaction: Interaction, target: str, actor: str | None = None) -> None:
    ctx = Context.of(interaction)
    scene = (await ctx.session()).scene
    who = controlled_actor(scene, ctx.caller, actor)
    other = target_named(scene, who, ATTACK, target)
    if not who.standing:
        raise Refusal("not_now", f"{who.name} is {who.status}, and cannot attack. See /status.")
    if needs_aid(scene, who, other):
        await ctx.show(Post(embeds=[aid_embed(scene, ctx.caller, who, other)]))
        return
    if other is who or not other.present:
        why = "is the attacker" if other is who else f"is out of the fight ({other.status})"
        raise Refusal("invalid", f"{other.name} {why}. Choose someone else as the target.")
    await ctx.show(Post(embeds=[await workers.run(ctx.guild, odds_embed, scene, ctx.caller, who, other)]))


@component(ids.Status)
async def status_button(ctx: Context, pressed: ids.Status) -> None:
    """Show the caller's character if they have just one, or else everyone."""
    await add_recap(ctx, pressed.encounter)
    session = require_encounter(await ctx.session(), pressed.encounter)
    await ctx.show(prompt_status_view(session, ctx.caller))


@component(ids.Look)
async def look(ctx: Context, pressed: ids.Look) -> None:
    session = require_encounter(await ctx.session(), pressed.encounter)
    who = None if pressed.who is None else combatant_at(session, pressed.who)
    await ctx.show(with_turn_button(status_view(session, ctx.caller, who, pressed.page), session))


@component(ids.Examine)
async def examine(ctx: Context, pressed: ids.Examine) -> None:
    await look(ctx, ids.Look(pressed.encounter, int(pressed.choice) if pressed.choice.isdigit() else None, 0))


@component(ids.Why)
async def why(ctx: Context, pressed: ids.Why) -> None:
    """Show the arithmetic of a step, even of a finished encounter."""
    encounter, step = pressed.encounter, pressed.step
    session = await ctx.bot.encounters.by_id(encounter)
    found = await ctx.bot.encounters.log(encounter, step, step)
    if session is None or session.channel != ctx.channel or not found:
        raise Refusal("stale", "That encounter's record has been deleted.")
    if found[0].undone:
        raise Refusal("stale", "The GM has undone that step, so its rolls no longer count.")
    await ctx.show(
        await workers.run_if_heavy(ctx.guild, why_view, session, ctx.caller, step, found[0].entry.events, pressed.page)
    )
