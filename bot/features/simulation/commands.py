"""/encounter simulate: how this fight is likely to go."""

import logging
import secrets

from discord import app_commands

from bot.delivery.retries import DISCORD_FAILURES, now
from bot.features.simulation.runner import DEFAULT_FIGHTS, MAX_FIGHTS, Ending, Simulation, Simulator
from bot.features.simulation.views import findings, findings_post, progress_post
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, slash
from bot.framework.context import Context
from bot.framework.messages.post import Post
from bot.render.layout import short_post
from rules.util.dice import SEED_RANGE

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
    session, bot = await ctx.gm_session(), ctx.bot
    simulation = Simulation(session.pack, session.encounter, fights, lambda changed: bot.dispatch(CHANGED, changed))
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
