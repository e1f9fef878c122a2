"""Telling the server's GMs of sheets that wait, and their buttons. A notice has no stats, and pings nobody."""

from collections.abc import Collection

from bot.basics.text import plain
from bot.post import Button, Post
from bot.present import controls as c
from bot.present.controls import id_of
from bot.sheets.card import sheet_embed
from bot.store import approvals
from bot.store.approvals import Waiting
from bot.store.house_rules import active_pack
from bot.visit import Visit
from bot.visit.router import component
from rules.basics.refusal import Refusal
from rules.table.approval import require_approver

MOST_IN_A_NOTICE = 5  # a row each
GONE = "That sheet no longer waits for approval. /character list shows those that do."


def approve_button(waiting: Waiting, label: str = "Approve") -> Button:
    return Button(label=label, id=id_of(c.Approve(waiting.id, waiting.digest)), style="success")


async def announce(visit: Visit, owners: Collection[int], *, again: bool = True) -> None:
    news = await approvals.to_announce(visit.bot.database, visit.guild, owners, again=again)
    if not news:
        return
    shown, more = news[:MOST_IN_A_NOTICE], len(news) - MOST_IN_A_NOTICE
    names = ", ".join(f"**{plain(each.sheet.name)}** (<@{each.owner}>)" for each in shown)
    post = Post(content=f"Waiting for approval by one of the server's GMs: {names}")
    post.content += f", and {more} more in `/character list`." if more > 0 else "."
    for each in shown:
        whom = f" {each.sheet.name}" * (len(shown) > 1)
        post.rows.append(
            [approve_button(each, f"Approve{whom}"), Button(label=f"Read{whom}", id=id_of(c.ReadSheet(each.id)))]
        )
    await visit.show(post, public=True)


async def _show(visit: Visit, waiting: Waiting, news: str) -> None:
    embed = sheet_embed(await active_pack(visit.bot.database, visit.guild), waiting.sheet)
    await visit.show(Post(content=news, embeds=[embed], rows=[[approve_button(waiting)]]))


@component(c.ReadSheet)
async def read(visit: Visit, pressed: c.ReadSheet) -> None:
    require_approver(visit.caller)
    waiting = await approvals.by_id(visit.bot.database, visit.guild, pressed.choice or pressed.number)
    if waiting is None:
        raise Refusal("stale", GONE)
    await _show(visit, waiting, f"<@{waiting.owner}>'s sheet waits for approval.")


@component(c.Approve)
async def approve(visit: Visit, pressed: c.Approve) -> None:
    require_approver(visit.caller)
    waiting = await approvals.approve(visit.bot.database, visit.guild, pressed.number, pressed.digest)
    if waiting is None:
        raise Refusal("stale", GONE)
    if waiting.digest != pressed.digest:
        await _show(visit, waiting, "Not approved: the sheet has changed since that button. This is how it is now.")
        return
    text = f"<@{visit.user}> has approved <@{waiting.owner}>'s **{plain(waiting.sheet.name)}**."
    await visit.show(Post(content=text), public=True)
