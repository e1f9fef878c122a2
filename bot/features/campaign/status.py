"""/status between fights: what a member's characters carry, and which fights wait for them."""

from bot.db.house_rules import active_pack
from bot.db.portraits import CHARACTER
from bot.db.servers import server
from bot.features.campaign.views import wounds_embed
from bot.features.characters.store import states
from bot.features.characters.store.states import CharacterState
from bot.features.turns.views import status_view
from bot.framework.client import Interaction
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_DESCRIPTION, MAX_EMBED_TOTAL, Button, Embed, Post
from bot.framework.messages.text import plain
from bot.framework.parsing import combatant_named
from bot.render.layout import cut, size
from bot.render.speech import portrait_of
from rules.content.pack import Pack
from rules.session.consent import has_charge
from rules.session.session import Session
from rules.util.names import find, fold, matches
from rules.util.refusal import Refusal

MOST_SHOWN = 3  # characters in one /status, each with a picture


async def carried_characters(interaction: Interaction, owner: int) -> tuple[Pack, list[CharacterState]]:
    """Return the server's pack and a member's characters, or no characters if wounds do not last in this server."""
    here = interaction.client.database, interaction.guild_id or 0
    pack = await active_pack(*here)
    return pack, await states.of(*here, owner, pack) if (await server(*here)).settings.carry else []


def _waiting_view(waiting: list[tuple[int, str, float | None]]) -> Post:
    lines = [
        f"<#{channel}> {plain(title)}" + (f", due <t:{due:.0f}:R>" if due else "") for channel, title, due in waiting
    ]
    lines = cut(lines, MAX_DESCRIPTION, "… and more, which are less urgent.")
    none = "No encounter in this server is waiting for you. Start one here with `/encounter start`."
    return Post(embeds=[Embed(title="Waiting for you", description="\n".join(lines) or none)])


async def status_between_fights(ctx: Context, latest: Session | None) -> Post:
    post = _waiting_view(await ctx.bot.encounters.waiting_for(ctx.guild, ctx.user))
    if latest and not latest.encounter.private:
        post.rows = [[Button(label="The last fight here", id=id_of(ids.Look(latest.id, None, 0)))]]
    pack, held = await carried_characters(ctx.interaction, ctx.user)
    fought_here = {who.sheet.name for who in latest.encounter.roster if who.keeper == ctx.user} if latest else set()
    marked = [each for each in held if each.carried or each.in_fight]
    marked.sort(key=lambda each: each.sheet.name not in fought_here)
    shown = [wounds_embed(pack, each) for each in marked[:MOST_SHOWN]]
    while sum(map(size, [*post.embeds, *shown])) > MAX_EMBED_TOTAL:
        shown.pop()
    post.embeds += shown
    post.content = "`/character list` has the rest of your characters." if len(marked) > len(shown) else ""
    return post


async def character_between_fights(ctx: Context, typed: str) -> Post:
    """Show a character's current wounds to their player or GM. Anyone else sees how the last fight here ended."""
    pack, held = await carried_characters(ctx.interaction, ctx.user)
    own = [(each.sheet.name, each) for each in held]
    if whole := [(name, each) for name, each in own if fold(name) == fold(typed)]:
        return Post(embeds=[wounds_embed(pack, find(typed, whole, "character"))])
    try:
        session = await ctx.session()
        who = combatant_named(session.scene, typed)
    except Refusal:
        if not matches(typed, own):
            raise
        return Post(embeds=[wounds_embed(pack, find(typed, own, "character"))])
    if who.keeper and (who.keeper == ctx.user or has_charge(await caller_with_consent(ctx.interaction), who.keeper)):
        key = portrait_of(session.encounter, who).key.removeprefix(CHARACTER)
        for each in (await carried_characters(ctx.interaction, who.keeper))[1]:
            if each.key == key:
                return Post(embeds=[wounds_embed(pack, each)])
    post = status_view(session, ctx.caller, who)
    post.content = "This is how the last fight here ended."
    return post
