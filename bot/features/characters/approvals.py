"""The buttons with which a server's GMs read and approve a sheet."""

from bot.db.house_rules import active_pack
from bot.features.characters.store import approvals
from bot.features.characters.store.approvals import Waiting
from bot.features.characters.views import approve_button, sheet_embed
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.post import Post
from bot.framework.messages.text import plain
from bot.framework.router import component
from rules.session.consent import require_approver
from rules.util.refusal import Refusal

GONE = "That sheet no longer waits for approval. /character list shows those that do."


async def _show(ctx: Context, waiting: Waiting, news: str) -> None:
    embed = sheet_embed(await active_pack(ctx.bot.database, ctx.guild), waiting.sheet)
    await ctx.show(Post(content=news, embeds=[embed], rows=[[approve_button(waiting)]]))


@component(ids.ReadSheet)
async def read(ctx: Context, pressed: ids.ReadSheet) -> None:
    require_approver(ctx.caller)
    waiting = await approvals.by_id(ctx.bot.database, ctx.guild, pressed.choice or pressed.number)
    if waiting is None:
        raise Refusal("stale", GONE)
    await _show(ctx, waiting, f"<@{waiting.owner}>'s sheet waits for approval.")


@component(ids.Approve)
async def approve(ctx: Context, pressed: ids.Approve) -> None:
    require_approver(ctx.caller)
    waiting = await approvals.approve(ctx.bot.database, ctx.guild, pressed.number, pressed.digest)
    if waiting is None:
        raise Refusal("stale", GONE)
    if waiting.digest != pressed.digest:
        await _show(ctx, waiting, "Not approved: the sheet has changed since that button. This is how it is now.")
        return
    text = f"<@{ctx.user}> has approved <@{waiting.owner}>'s **{plain(waiting.sheet.name)}**."
    await ctx.show(Post(content=text), public=True)
