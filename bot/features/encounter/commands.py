"""/encounter: running a fight."""

import secrets

from discord import app_commands

from bot.features.encounter import setup
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import ENCOUNTER_GROUP, slash
from bot.framework.context import Context
from bot.framework.parsing import combatant_named
from bot.framework.when import WHEN, When, moments, resume_or_ask, submit_or_cue
from bot.render.cues import retracted_post, warnings_post
from rules.model.commands import Begin, End, Pause, Remove, Skip, Undo, Unveil
from rules.util.dice import SEED_RANGE


@slash("Roll initiative and begin the fight", group=ENCOUNTER_GROUP)
@app_commands.describe(ambush="A side that gets a full turn before round 1")
@app_commands.autocomplete(ambush=autocomplete.sides)
async def begin(interaction: Interaction, ambush: str | None = None) -> None:
    await setup.require_access(interaction)
    ctx = Context.of(interaction)
    step = await ctx.submit(lambda _: Begin(ambush=ambush))
    if warning := warnings_post(step.after):
        await ctx.show(warning)


@slash("Show a privately prepared encounter, so that players can join", name="open", group=ENCOUNTER_GROUP)
async def open_encounter(interaction: Interaction) -> None:
    await Context.of(interaction).submit(lambda _: Unveil())


@slash("Pause the fight, and its clock", group=ENCOUNTER_GROUP)
@app_commands.describe(when=WHEN)
@app_commands.autocomplete(when=moments)
async def pause(interaction: Interaction, when: When | None = None) -> None:
    await submit_or_cue(Context.of(interaction), when, lambda _: Pause())


@slash("Go on with a paused fight", group=ENCOUNTER_GROUP)
async def resume(interaction: Interaction) -> None:
    await setup.require_access(interaction)
    await resume_or_ask(Context.of(interaction))


@slash("End an open turn without an action", group=ENCOUNTER_GROUP)
@app_commands.describe(who="Whose turn; all open turns if left out")
@app_commands.autocomplete(who=autocomplete.waiting)
async def skip(interaction: Interaction, who: str | None = None) -> None:
    await Context.of(interaction).submit(lambda at: Skip(who=combatant_named(at.scene, who).id if who else None))


@slash("Take back the last step, even the ending", group=ENCOUNTER_GROUP)
async def undo(interaction: Interaction) -> None:
    await Context.of(interaction).submit(lambda _: Undo(seed=secrets.randbelow(SEED_RANGE)), reply=retracted_post)


@slash("Take a combatant out of the encounter", group=ENCOUNTER_GROUP)
@app_commands.describe(who="Whom to take out")
@app_commands.autocomplete(who=autocomplete.anyone)
async def remove(interaction: Interaction, who: str) -> None:
    await Context.of(interaction).submit(lambda at: Remove(who=combatant_named(at.scene, who).id))


@slash("End the encounter now", group=ENCOUNTER_GROUP)
async def end(interaction: Interaction) -> None:
    await Context.of(interaction).submit(lambda _: End())
