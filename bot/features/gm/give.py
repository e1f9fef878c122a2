"""/gm give, in a fight or between fights."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.db.house_rules import active_pack
from bot.features.campaign import charges, giving
from bot.features.gm.edits import submit_edit
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, slash
from bot.framework.context import Context
from bot.framework.parsing import combatant_named
from rules.combat.choosing.legality import not_in_these_rules
from rules.combat.equipment.belongings import NO_COUNT, everything_on, gear_names, name_of
from rules.content.belongings import Things, spelt_as_in, split
from rules.content.pack import Pack
from rules.model.commands import GiveItem
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.names import clean_name, find, fold, matches
from rules.util.refusal import Refusal


def thing_named(pack: Pack, typed: str, held: Things, *, taking: bool) -> str:
    """Return what is held or in the rules under this name. Any other name, or one in quotes, is a keepsake's."""
    owned = [(name_of(pack, thing), thing) for thing in held]
    gear = [(name, thing) for thing, name in gear_names(pack).items()]
    name = clean_name(typed.strip().strip('"“”'), "A keepsake's name")
    keepsake = spelt_as_in(held, f"keepsake:{name}")
    if typed.strip().startswith(('"', "“")):
        return keepsake
    for label, thing in (*owned, *gear):
        if fold(label) and fold(name) in (fold(label), f"{fold(label)}s"):
            return thing
    if keepsake in held:
        return keepsake
    if taking and owned:
        return find(typed, owned, "thing of theirs")
    # Whole words only, or a "ring" would be found in the middle of some weapon.
    near = [(label, thing) for label, thing in gear if set(fold(name).split()) <= set(fold(label).split())]
    return find(typed, near, "thing in the rules") if matches(typed, near) else keepsake


@autocomplete.completer
async def things(interaction: Interaction) -> list[autocomplete.Offer]:
    typed = autocomplete.filled(interaction, "who") or ""
    pack, held = await active_pack(interaction.client.database, interaction.guild_id or 0), Things()
    with suppress(Refusal):
        if await charges.fight_here(interaction):
            scene = await autocomplete.gm_scene(interaction)
            pack = scene.pack
            held = combatant_named(scene, typed).held
        elif typed:
            held = (await charges.charge_named(interaction, typed, interaction.namespace.member)).state.sheet.belongings
    gear = [(name, split(thing)[0]) for thing, name in gear_names(pack).items() if thing not in held]
    return [*((name_of(pack, thing), f"has {count:,}") for thing, count in held.items()), *gear]


@slash("Give someone a weapon, armour, an item or a keepsake, or take one away", group=GM_GROUP)
@app_commands.describe(
    who="A combatant, or a character in your charge",
    item="Gear from the list, or any other name for a keepsake",
    count="How many; below 0 takes them away",
    member=charges.WHOSE,
)
@app_commands.autocomplete(who=charges.anyone_or_charges, item=things)
async def give(
    interaction: Interaction, who: str, item: str, count: int = 1, member: discord.User | None = None
) -> None:
    ctx = Context.of(interaction)
    if not count:
        raise Refusal("invalid", NO_COUNT)
    if charge := await charges.outside_the_fight(interaction, who, member):
        thing = thing_named(charge.pack, item, charge.state.sheet.belongings, taking=count < 0)
        await charges.change(ctx, charge, lambda connection: giving.give(connection, ctx.guild, charge, thing, count))
        return

    newest = await active_pack(ctx.bot.database, ctx.guild)

    def make(scene: Scene, subject: Combatant) -> GiveItem:
        pack = scene.pack
        held = everything_on(pack, subject)
        sort, key = split(thing_named(pack, item, held, taking=count < 0))
        if (
            sort == "keepsake"
            and count > 0
            and (meant := thing_named(newest, item, held, taking=False)) in gear_names(newest)
        ):
            raise not_in_these_rules(f"{name_of(newest, meant)}. The next fight's will")
        return GiveItem(who=subject.id, item=key, count=count, sort=sort)

    await submit_edit(interaction, who, make)
