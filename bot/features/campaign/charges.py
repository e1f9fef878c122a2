"""Finds and changes, outside a fight, a character whom a GM is allowed to edit, and tells their player."""

import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.db.carried import Identity, patients
from bot.db.house_rules import active_pack
from bot.features.characters.store import history, roster, states
from bot.features.characters.store.history import Outcome
from bot.features.characters.store.states import CharacterState
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.context import Context, caller_with_consent
from bot.framework.messages import ids
from bot.framework.messages.post import MAX_CONTENT, Button, Post
from bot.framework.messages.text import clip, plain
from bot.framework.parsing import combatant_named
from rules.content.pack import Pack
from rules.model.scene import Scene
from rules.session.consent import HOW_TO_BE_ACCEPTED, has_charge, require_charge
from rules.util.names import find, fold, matches
from rules.util.refusal import Refusal

WHOSE = "Whose character, between fights, if several have that name"
Member = discord.abc.Snowflake | None


@dataclass(frozen=True)
class Charge:
    """A character whom the caller may change, with the server's rules."""

    owner: int
    state: CharacterState
    pack: Pack

    @property
    def identity(self) -> Identity:
        return self.owner, self.state.key


async def fight_here(interaction: Interaction) -> Scene | None:
    """Return the channel's encounter, unless it is over or the caller cannot see it."""
    with suppress(Refusal):
        scene = await autocomplete.scene_of(interaction)
        return None if scene.encounter.phase == "ended" else scene
    return None


async def _names(interaction: Interaction, member: Member) -> list[tuple[str, int]]:
    """Return the names and owners of those in the caller's charge. Those who last fought here come first."""
    bot, guild, caller = interaction.client, interaction.guild_id or 0, await caller_with_consent(interaction)
    if member:
        require_charge(caller, member.id)
    ready_made = {sheet.name for sheet in (await active_pack(bot.database, guild)).characters.values()}
    own = await roster.names_in_server(bot.database, guild)
    last = await bot.encounters.last_fought(interaction.channel_id or 0)
    here = [(who.sheet.name, who.keeper) for who in last.encounter.combatants if who.keeper] if last else []
    played = [*here, *((each.name, each.owner) for each in await patients(bot.database, guild))]
    found = {(fold(name), owner): (name, owner) for name, owner in played if name in ready_made}
    found |= {(fold(name), owner): (name, owner) for name, owner in own}
    mine = [each for each in found.values() if has_charge(caller, each[1]) and (not member or each[1] == member.id)]
    return sorted(mine, key=lambda each: (each not in here, fold(each[0])))


async def charge_named(interaction: Interaction, typed: str, member: Member = None) -> Charge:
    """Find a character in the caller's charge. No other name reaches a refusal."""
    if not (names := await _names(interaction, member)):
        none = f"No fight is on here, and no character is in your charge. {HOW_TO_BE_ACCEPTED}"
        raise Refusal("not_now", "That member has no characters here." if member else none)
    wanted = find(typed, {name: name for name, _ in names}.items(), "character in your charge")
    owner, *others = (owner for name, owner in names if name == wanted)
    if others:
        raise Refusal("unknown", f"Several members have a character called {wanted}. Say whose with the member option.")
    here = interaction.client.database, interaction.guild_id or 0
    pack = await active_pack(*here)
    held = await states.of(*here, owner, pack, thorough=True)
    return Charge(owner, find(wanted, ((each.sheet.name, each) for each in held), "character of theirs"), pack)


async def outside_the_fight(interaction: Interaction, typed: str, member: Member = None) -> Charge | None:
    """Return the character whom a GM's command is for, or None if it is for this channel's fight.

    While a fight is on, it takes a whole name that fits nobody in it, or a member, to mean someone else.
    """
    if (scene := await fight_here(interaction)) is None:
        return await charge_named(interaction, typed, member)
    with suppress(Refusal):
        who = combatant_named(scene, typed)
        if not member or who.keeper == member.id:
            return None
    if not member and (
        matches(typed, [(who.name, who) for who in scene.encounter.roster])
        or all(fold(name) != fold(typed) for name, _ in await _names(interaction, None))
    ):
        return None
    return await charge_named(interaction, typed, member)


async def charge_offers(interaction: Interaction) -> list[autocomplete.Offer]:
    names = Counter(name for name, _ in await _names(interaction, interaction.namespace.member))
    return [(name, "several: give a member too" if count > 1 else "") for name, count in names.items()]


@autocomplete.completer
async def anyone_or_charges(interaction: Interaction) -> list[autocomplete.Offer]:
    """Offer those in the fight, and then the other characters in the caller's charge."""
    scene, offers = await fight_here(interaction), await charge_offers(interaction)
    if scene is None:
        return offers
    fighting = [(who.name, who) for who in scene.encounter.roster]
    return autocomplete.everyone(scene) + [(name, "not here") for name, _ in offers if not matches(name, fighting)]


async def change(ctx: Context, charge: Charge, work: Callable[[sqlite3.Connection], Outcome], note: str = "") -> None:
    """Change a character, record it in the same transaction, and tell their player in the channel.

    The `note` is told, but not recorded.
    """
    request, at = ctx.interaction.id, ctx.interaction.created_at.timestamp()

    def recorded(connection: sqlite3.Connection) -> Outcome:
        now = roster.stored(connection, ctx.guild, charge.owner).get(charge.state.key)
        if now != (charge.state.sheet if charge.state.is_own else None):
            raise Refusal("stale", f"{charge.state.sheet.name} has just changed. Look again with /character show.")
        outcome = work(connection)
        if outcome.is_recorded:
            made = history.Change(ctx.user, at, outcome.text)
            history.record(connection, ctx.guild, charge.identity, request, made, outcome.reversal)
        return outcome

    outcome = await ctx.bot.database.write(recorded)
    heading = f"<@{ctx.user}> has changed <@{charge.owner}>'s **{plain(charge.state.sheet.name)}**:"
    content = clip("\n".join(filter(None, (heading, plain(outcome.text), plain(note)))), MAX_CONTENT)
    post = Post(content=content, pings=[] if charge.owner == ctx.user else [charge.owner])
    if outcome.reversal:
        post.rows = [[Button(label="Undo", id=ids.id_of(ids.UndoChange(request)))]]
    await ctx.show(post, public=True)
