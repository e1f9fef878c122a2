"""Commands that only look."""

from contextlib import suppress

from discord import app_commands

from bot import workers
from bot.commands import suggest
from bot.commands.actions import acting_as
from bot.commands.declare import slash
from bot.controls.menus import cards_menu
from bot.parsing.lookup import actor_for, combatant_named
from bot.post import MAX_EMBED_TOTAL, Button, Post
from bot.present import controls as c
from bot.present.carrying import carrying_embed, outlook
from bot.present.controls import id_of
from bot.present.layout import size
from bot.present.portraits import portrait_of
from bot.present.views import glance_view, map_view, status_view, waiting_view
from bot.store import holdings
from bot.store.holdings import Holding
from bot.store.house_rules import active_pack
from bot.store.portraits import CHARACTER
from bot.store.servers import server
from bot.visit import Interaction, Visit, trusted_caller
from rules.basics.names import find, fold, matches
from rules.basics.refusal import Refusal
from rules.content.pack import Pack
from rules.table.authority import require_control
from rules.table.sitting import Sitting
from rules.table.trust import has_charge

MOST_SHOWN = 3  # characters in one /status, each with a picture


async def _holdings(interaction: Interaction, owner: int) -> tuple[Pack, list[Holding]]:
    """Nobody's, where wounds do not last."""
    here = interaction.client.database, interaction.guild_id or 0
    pack = await active_pack(*here)
    return pack, await holdings.of(*here, owner, pack) if (await server(*here)).settings.carry else []


def _is_over(latest: Sitting | None) -> bool:
    return latest is None or latest.encounter.phase == "ended"


@suggest.completer
async def observed(interaction: Interaction) -> list[suggest.Offer]:
    if not _is_over(await interaction.client.encounters.load(interaction.channel_id or 0)):
        return suggest.everyone(await suggest.scene_of(interaction))
    pack, held = await _holdings(interaction, interaction.user.id)
    found = {each.sheet.name: outlook(pack, each) for each in held}
    with suppress(Refusal):
        for name, state in suggest.everyone(await suggest.scene_of(interaction)):
            found.setdefault(name, f"{state} as the last fight ended")
    return list(found.items())


async def _between_fights(visit: Visit, latest: Sitting | None) -> Post:
    post = waiting_view(await visit.bot.encounters.waiting_for(visit.guild, visit.user))
    if latest and not latest.encounter.private:
        post.rows = [[Button(label="The last fight here", id=id_of(c.Look(latest.id, None, 0)))]]
    pack, held = await _holdings(visit.interaction, visit.user)
    fought_here = {who.sheet.name for who in latest.encounter.roster if who.keeper == visit.user} if latest else set()
    marked = [each for each in held if each.carried or each.in_fight]
    marked.sort(key=lambda each: each.sheet.name not in fought_here)
    shown = [carrying_embed(pack, each) for each in marked[:MOST_SHOWN]]
    while sum(map(size, [*post.embeds, *shown])) > MAX_EMBED_TOTAL:
        shown.pop()
    post.embeds += shown
    post.content = "`/character list` has the rest of your characters." * (len(marked) > len(shown))
    return post


async def _one_between_fights(visit: Visit, typed: str) -> Post:
    """As they are now for their player and whoever has charge of them. Anyone else sees only what they could watch."""
    pack, held = await _holdings(visit.interaction, visit.user)
    own = [(each.sheet.name, each) for each in held]
    if whole := [(name, each) for name, each in own if fold(name) == fold(typed)]:
        return Post(embeds=[carrying_embed(pack, find(typed, whole, "character"))])
    try:
        sitting = await visit.sitting()
        who = combatant_named(sitting.scene, typed)
    except Refusal:
        if not matches(typed, own):
            raise
        return Post(embeds=[carrying_embed(pack, find(typed, own, "character"))])
    if who.keeper and (who.keeper == visit.user or has_charge(await trusted_caller(visit.interaction), who.keeper)):
        key = portrait_of(sitting.encounter, who).key.removeprefix(CHARACTER)
        for each in (await _holdings(visit.interaction, who.keeper))[1]:
            if each.key == key:
                return Post(embeds=[carrying_embed(pack, each)])
    post = status_view(sitting, visit.caller, who)
    post.content = "This is how the last fight here ended."
    return post


@slash("See how the fight stands, or one combatant's wounds. Between fights, what your characters carry")
@app_commands.describe(who="One combatant to look at closely")
@app_commands.autocomplete(who=observed)
async def status(interaction: Interaction, who: str | None = None) -> None:
    visit = Visit.of(interaction)
    latest = await visit.bot.encounters.load(visit.channel)
    if _is_over(latest):
        post = await (_one_between_fights(visit, who) if who else _between_fights(visit, latest))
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
    await visit.show(await workers.run_if_heavy(visit.guild, cards_menu, sitting, who, visit.caller))


@slash("See the map, and where you can move, privately", name="map")
@acting_as
async def show_map(interaction: Interaction, actor: str | None = None) -> None:
    visit = Visit.of(interaction)
    sitting = await visit.sitting()
    who = combatant_named(sitting.scene, actor) if actor else None
    await visit.show(await workers.run(visit.guild, map_view, sitting, visit.caller, who))
