"""/data: a member, or a server's manager, has their data deleted."""

from typing import Literal

from discord import app_commands

from bot.features.privacy import store
from bot.framework.client import Interaction
from bot.framework.commands import command_group, slash
from bot.framework.context import Context, manages_server
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Post
from bot.framework.router import component
from rules.util.refusal import Refusal

WARNINGS = {
    "mine": (
        "This deletes your characters, their portraits and carried wounds, the pictures of your maps, and the "
        "encounters and creatures that you saved in this server. "
        "Fights that you were in stay, with your character's name and stats, but without your "
        "id or your words, and your characters leave any that are running. What you have given away, and what "
        "another GM has saved, stays, but not your pictures. `/character export` gives you a copy first."
    ),
    "server": (
        "This deletes **every** encounter in this server, running ones too, with all logs, characters, portraits, "
        "maps, carried wounds, saved encounters, house rules and settings."
    ),
}
MINUTES_TO_CONFIRM = 10
MOST_FAILURES = 10

group = command_group("data", "What the bot keeps about you and this server")


def _require_right(interaction: Interaction, scope: str) -> None:
    if scope == "server" and not manages_server(interaction):
        raise Refusal("forbidden", "Deleting a server's data needs Manage Server. You can delete your own.")


@slash("Delete your data in this server, or all of the server's; asks first", group=group)
@app_commands.describe(scope="mine, or server, which needs Manage Server")
async def delete(interaction: Interaction, scope: Literal["mine", "server"] = "mine") -> None:
    _require_right(interaction, scope)
    button = Button(label="Delete for good", id=id_of(ids.Erase(scope)), style="danger")
    text = f"{WARNINGS[scope]}\nMessages in Discord stay. This cannot be undone."
    await Context.of(interaction).show(Post(content=text, rows=[[button]]))


@component(ids.Erase)
async def erase(ctx: Context, pressed: ids.Erase) -> None:
    interaction, bot, scope = ctx.interaction, ctx.bot, pressed.scope
    _require_right(interaction, scope)
    asked = interaction.message.created_at if interaction.message else interaction.created_at
    if (interaction.created_at - asked).total_seconds() > MINUTES_TO_CONFIRM * 60:
        raise Refusal("stale", "That question is too old to act on. Use /data delete again.")
    if scope == "server":
        report = await store.erase_server(bot.database, ctx.guild)
        bot.gm_roles.pop(ctx.guild, None)
    else:
        report = await store.erase_member(bot.database, bot.referee, [ctx.guild], ctx.user)
    bot.outbox_store.forget(report.channels)
    for step in report.steps:
        bot.scheduler.wake(step.after.clock.wake_at)
        bot.outbox.nudge(step.after.channel, in_use=True)
    await ctx.tell(_outcome(report.failures))


def _outcome(failures: list[str]) -> str:
    if not failures:
        return "It is deleted."
    shown = "; ".join(failures[:MOST_FAILURES])
    if len(failures) > MOST_FAILURES:
        shown += f"; and {len(failures) - MOST_FAILURES} more"
    return (
        f"Some of it could not be deleted ({shown}). The rest is gone. "
        "Use /data delete again, and if it fails again, show this to whoever runs this bot."
    )
