"""/encounter simulate: how this fight is likely to go."""

import logging
import secrets

from discord import app_commands

from bot.delivery.retries import DISCORD_FAILURES, now
from bot.features.simulation.runner import DEFAULT_FIGHTS, MAX_FIGHTS, Ending, Simulation, Simulator, check_count
from bot.features.simulation.views import findings, findings_post, party_offer, progress_post
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, slash
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.post import Post
from bot.framework.router import component, require_encounter
from bot.render.layout import short_post
from rules.combat.goals import reinforcements
from rules.content.sheet import Sheet
from rules.model.state import Encounter
from rules.session.personal import STAND_INS
from rules.session.session import Session
from rules.tools.simulation import ready_made_party, with_party
from rules.util.dice import SEED_RANGE
from rules.util.names import fold
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

CHANGED = "fleshwound_simulated"
SECONDS_BETWEEN_EDITS = 3
CUT_SHORT: dict[Ending | None, str] = {
    "out_of_time": "I ran out of time",
    "closing": "I am shutting down",
    "failed": "Something went wrong on my side",
}


@slash("Play this encounter many times in private, to see how dangerous it is", group=ENCOUNTER_GROUP)
@app_commands.describe(fights=f"How many times to play it: {DEFAULT_FIGHTS} if left out, and at most {MAX_FIGHTS:,}")
async def simulate(interaction: Interaction, fights: int = DEFAULT_FIGHTS) -> None:
    ctx = Context.of(interaction)
    session = await ctx.gm_session()
    check_count(fights)
    encounter = session.encounter
    if encounter.phase != "setup" or any(not who.npc for who in encounter.roster):
        await _play(ctx, session, encounter, fights)
        return
    sides = {fold(who.side) for who in encounter.roster if who.fights} | {
        side for _, side in reinforcements(session.scene)
    }
    if not sides:
        raise Refusal("not_now", "There is nobody to fight yet. Add foes first.")
    offer = party_offer(session, await _parties(ctx, session), fights)
    if len(sides) > 1:  # the NPCs can fight it out among themselves
        await _play(ctx, session, encounter, fights)
    await ctx.show(offer)


@component(ids.Simulate)
async def simulate_with(ctx: Context, pressed: ids.Simulate) -> None:
    session = require_encounter(await ctx.gm_session(), pressed.encounter)
    party = (await _parties(ctx, session)).get(pressed.party)
    if not party or session.encounter.phase != "setup" or any(not who.npc for who in session.encounter.roster):
        raise Refusal("stale", "The party has changed since that offer. Use /encounter simulate again.")
    await _play(ctx, session, with_party(session.pack, session.encounter, party), pressed.fights)


async def _parties(ctx: Context, session: Session) -> dict[str, list[Sheet]]:
    """Return the parties that can stand in for the players. The last one has its sheets as they were in that fight."""
    last = [who.sheet for who in await ctx.bot.encounters.last_party(session, ctx.user) if who.keeper not in STAND_INS]
    return {kind: party for kind, party in (("last", last), ("ready-made", ready_made_party(session.pack))) if party}


async def _play(ctx: Context, session: Session, encounter: Encounter, fights: int) -> None:
    bot = ctx.bot
    simulation = Simulation(session.pack, encounter, fights, lambda changed: bot.dispatch(CHANGED, changed))
    bot.state(Simulator).start(ctx.guild, simulation, seed=secrets.randbelow(SEED_RANGE), at=now())
    await ctx.show(progress_post(0, fights))
    shown_at = simulation.seconds
    while not simulation.ending:
        await bot.wait_for(CHANGED, check=lambda changed: changed is simulation)
        if not simulation.ending and simulation.seconds - shown_at >= SECONDS_BETWEEN_EDITS:
            await _replace(ctx, progress_post(simulation.tally.fights, fights))
            shown_at = simulation.seconds
    await _replace(ctx, _outcome(simulation))


def _outcome(simulation: Simulation) -> Post:
    played, notice = simulation.tally.fights, ""
    if simulation.refusal:
        return short_post([simulation.refusal.reason])
    if cause := CUT_SHORT.get(simulation.ending):
        notice = f"{cause}, and stopped after {played:,} of {simulation.wanted:,} fights."
    if not played:
        return Post(content=f"{notice} Try again in a while, or with fewer combatants.")
    return findings_post(findings(simulation.encounter, simulation.tally), notice, simulation.tally.rounds)


async def _replace(ctx: Context, post: Post) -> None:
    outgoing = await ctx.bot.sender.prepare(ctx.channel, post)
    try:
        await outgoing.send(ctx.interaction.edit_original_response, editing=True)
    except DISCORD_FAILURES as error:
        log.warning("Could not show a simulation in channel %s: %s", ctx.channel, error)
