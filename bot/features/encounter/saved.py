"""/gm share and /gm forget: a GM's saved encounters and creatures."""

from cachetools import TTLCache
from discord import app_commands

from bot.features.encounter import store as saved
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, slash
from bot.framework.context import Context
from rules.util.names import find, matches, squeezed
from rules.util.refusal import Refusal

# By server and member: the names that they have just dropped.
_forgotten = TTLCache[tuple[int, int], tuple[str, ...]](10_000, 24 * 3600)


async def _saved(interaction: Interaction) -> list[tuple[str, saved.Heading]]:
    mine = (interaction.client.database, interaction.guild_id or 0, interaction.user.id)
    found = [*await saved.headings(*mine, "encounter"), *await saved.headings(*mine, "creature")]
    return [(f"{each.name} ({each.kind})", each) for each in found]


async def _named(interaction: Interaction, name: str) -> saved.Heading:
    """Find a saved thing. Forgetting is final, so "Wolf", sent twice, must not go on to match the Dire Wolf."""
    things = await _saved(interaction)
    whole = [(label, each) for label, each in things if squeezed(name) in (squeezed(label), squeezed(each.name))]
    exact = [(label, each) for label, each in whole if name.strip() == each.name]
    thing = find(name, exact or whole or things, "saved encounter or creature")
    gone = [(each, each) for each in _forgotten.get((thing.guild, thing.owner), ())]
    if not whole and (matches(name, gone) or name.rstrip().endswith(("(creature)", "(encounter)"))):
        raise Refusal("unknown", f"If you mean {thing.name}, give the whole name.")
    return thing


@autocomplete.completer
async def saved_things(interaction: Interaction) -> list[autocomplete.Offer]:
    return [(name, "shared" if each.shared else "") for name, each in await _saved(interaction)]


@slash("Share an encounter or a creature that you have saved with this server's other GMs", group=GM_GROUP)
@app_commands.describe(name="Which", shared="False takes it back")
@app_commands.autocomplete(name=saved_things)
async def share(interaction: Interaction, name: str, shared: bool = True) -> None:
    ctx = Context.of(interaction)
    if shared and not ctx.caller.manager:
        raise Refusal("forbidden", "Sharing is among this server's GMs. It needs Manage Server or the GM role.")
    thing = await _named(interaction, name)
    await saved.share(ctx.bot.database, thing, shared=shared)
    now = "is shared with this server's GMs. Only you can change it" if shared else "is yours alone"
    await ctx.tell(f"{thing.name} {now}.")


@slash("Drop an encounter or a creature that you have saved", group=GM_GROUP)
@app_commands.describe(name="Which")
@app_commands.autocomplete(name=saved_things)
async def forget(interaction: Interaction, name: str) -> None:
    ctx = Context.of(interaction)
    thing = await _named(interaction, name)
    mine = ctx.guild, ctx.user
    _forgotten[mine] = (thing.name, *_forgotten.get(mine, ()))[: saved.MAX_SAVED]
    await saved.forget(ctx.bot.database, thing)
    await ctx.tell(f"{thing.name} is no longer saved.")
