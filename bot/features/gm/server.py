"""/gm server: what a server's own GMs decide for all its tables."""

from dataclasses import replace

import discord
from discord import app_commands

from bot.db import servers
from bot.db.servers import Server
from bot.features.characters.views import announce_waiting
from bot.framework.client import Interaction
from bot.framework.commands import GM_GROUP, slash
from bot.framework.context import Context, manages_server
from bot.framework.messages.post import Post
from bot.render.descriptions.settings import settings_line
from rules.session.consent import MAX_PLACES
from rules.util.refusal import Refusal


class _Places(app_commands.Transformer[discord.Client]):
    """A channel or category option. discord.py's forums include media channels, which a command may not list."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        kinds = discord.ChannelType
        return [kinds.text, kinds.news, kinds.forum, kinds.category]

    async def transform(self, _: discord.Interaction, value: app_commands.AppCommandChannel, /) -> object:
        return value


Place = app_commands.Transform[app_commands.AppCommandChannel, _Places]


def _described(row: Server) -> str:
    policy = row.policy
    who = f"its GMs and <@&{policy.starters}>" if policy.starters else "anyone"
    where = ", ".join(f"<#{place}>" for place in policy.places)
    return "\n".join(
        [
            f"GM role: {f'<@&{row.gm_role}>' if row.gm_role else 'none'}.",
            f"Encounters can be started by {who}, " + (f"in {where} (its GMs: anywhere)." if where else "anywhere."),
            f"New and changed sheets need {'' if policy.approval else 'no '}approval.",
            f"New encounters start with: {settings_line(row.settings)}.",
        ]
    )


@slash("See or change this server's GM role, who starts encounters and where, and what lasts", group=GM_GROUP)
@app_commands.describe(
    role="Its members are GMs of every encounter",
    no_role="Do without a GM role",
    carry="Characters keep their wounds from fight to fight",
    starters="Only this role, and the server's GMs, can start encounters; @everyone lifts the limit",
    place="Add a channel or category to those in which encounters can start, or take it off again",
    anywhere="Let encounters start anywhere",
    approval="New and changed sheets need the approval of one of the server's GMs",
)
async def server(
    interaction: Interaction,
    role: discord.Role | None = None,
    no_role: bool = False,
    carry: bool | None = None,
    starters: discord.Role | None = None,
    place: Place | None = None,
    anywhere: bool = False,
    approval: bool | None = None,
) -> None:
    ctx = Context.of(interaction)
    row = before = await servers.server(ctx.bot.database, ctx.guild)
    if role or no_role:
        row = replace(row, gm_role=role.id if role else None)
    if carry is not None:
        row = replace(row, settings=row.settings.model_copy(update={"carry": carry}))
    places = set(() if anywhere else row.policy.places) ^ ({place.id} if place else set())
    if len(places) > MAX_PLACES:
        raise Refusal("limit", f"A server can name {MAX_PLACES} places. Name a category instead.")
    changes: dict[str, object] = {"places": tuple(sorted(places))}
    if starters:
        changes["starters"] = None if starters.is_default() else starters.id
    if approval is not None:
        changes["approval"] = approval
    row = replace(row, policy=row.policy.model_copy(update=changes))
    if row != before:
        if not (manages_server(interaction) if row.gm_role != before.gm_role else ctx.caller.manager):
            needed = "Manage Server or the GM role" if row.gm_role == before.gm_role else "Manage Server"
            raise Refusal("forbidden", f"That needs {needed}. Ask someone who has it.")
        await servers.save_server(ctx.bot.database, ctx.guild, row)
        ctx.bot.gm_roles[ctx.guild] = row.gm_role
    await ctx.show(Post(content=_described(row)))
    if approval is False:
        await announce_waiting(ctx)
