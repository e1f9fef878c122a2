"""Commands that only look."""

import asyncio

from discord import app_commands

from bot.commands import suggest
from bot.commands.actions import acting_as
from bot.commands.declare import slash
from bot.controls.menus import cards_menu
from bot.parsing.lookup import actor_for, combatant_named
from bot.post import Button
from bot.present import controls as c
from bot.present.controls import id_of
from bot.present.views import glance_view, map_view, status_view, waiting_view
from bot.visit import Interaction, SlashCommand, Visit
from rules.table.authority import require_control


@slash("See how the fight stands, or one combatant's wounds")
@app_commands.describe(who="One combatant to look at closely")
@app_commands.autocomplete(who=suggest.anyone)
async def status(interaction: Interaction, who: str | None = None) -> None:
    visit = Visit.of(interaction)
    latest = await visit.bot.encounters.load(visit.channel)
    if who is None and (latest is None or latest.encounter.phase == "ended"):
        post = waiting_view(await visit.bot.encounters.waiting_for(visit.guild, visit.user))
        if latest and not latest.encounter.private:
            post.rows = [[Button(label="The last fight here", id=id_of(c.Look(latest.id, None, 0)))]]
    else:
        sitting = await visit.sitting()
        post = (
            status_view(sitting, visit.caller, combatant_named(sitting.scene, who))
            if who
            else glance_view(sitting, visit.caller)
        )
    await visit.show(post)


@slash("See your cards, privately")
@acting_as
async def hand(interaction: Interaction, actor: str | None = None) -> None:
    visit = Visit.of(interaction)
    sitting = await visit.sitting()
    who = actor_for(sitting.scene, visit.caller, actor)
    require_control(sitting.encounter, visit.caller, who)
    await visit.show(await asyncio.to_thread(cards_menu, sitting, who, visit.caller))


@slash("See the map, and where you can move, privately", name="map")
@acting_as
async def show_map(interaction: Interaction, actor: str | None = None) -> None:
    visit = Visit.of(interaction)
    sitting = await visit.sitting()
    who = combatant_named(sitting.scene, actor) if actor else None
    await visit.show(await asyncio.to_thread(map_view, sitting, visit.caller, who))


COMMANDS: list[SlashCommand] = [status, show_map, hand]
