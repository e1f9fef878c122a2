"""Public notices of offers and of sheets that wait for approval. They lose their buttons as those are settled."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import discord

from bot.delivery.outgoing import OutgoingMessage
from bot.delivery.retries import DISCORD_FAILURES
from bot.features.characters.store import approvals, gifts, notices
from bot.features.characters.store.approvals import PendingSheet
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Post
from bot.framework.messages.text import plain

BUTTONS_A_ROW = 5


def offer_buttons(offer: int) -> list[Button]:
    return [
        Button(label="Take", id=id_of(ids.TakeOffer(offer)), style="primary"),
        Button(label="Decline", id=id_of(ids.DropOffer(offer))),
    ]


def offers_post(content: str, offered: dict[int, str]) -> Post:
    """Return a notice with buttons for these offers, which are characters' names by the offer's id."""
    if len(offered) == 1:
        return Post(content=content, rows=[offer_buttons(*offered)])
    buttons = [
        Button(label=f"Take {name}", id=id_of(ids.TakeOffer(offer)), style="primary") for offer, name in offered.items()
    ]
    rows = range(0, len(buttons), BUTTONS_A_ROW)
    return Post(content=content, rows=[buttons[start : start + BUTTONS_A_ROW] for start in rows])


def approve_button(number: int, digest: str, label: str = "Approve") -> Button:
    return Button(label=label, id=id_of(ids.Approve(number, digest)), style="success")


def approvals_post(waiting: list[tuple[PendingSheet, str]], more: int = 0) -> Post:
    """Return a notice of these sheets, each with the digest that its button approves. It shows no stats."""
    if not waiting:
        return Post(content="The sheets of this notice no longer wait for approval.")
    names = ", ".join(f"**{plain(each.sheet.name)}** (<@{each.owner}>)" for each, _ in waiting)
    post = Post(content=f"Waiting for approval by one of the server's GMs: {names}")
    post.content += f", and {more} more in `/character list`." if more > 0 else "."
    for each, digest in waiting:
        whom = f" {each.sheet.name}" if len(waiting) > 1 else ""
        read = Button(label=f"Read{whom}", id=id_of(ids.ReadSheet(each.id)))
        post.rows.append([approve_button(each.id, digest, f"Approve{whom}"), read])
    return post


def _parsed(button: str) -> ids.TakeOffer | ids.Approve | None:
    _, verb, *fields = button.split(":")
    if verb == ids.Approve.verb:
        return ids.Approve(int(fields[0]), fields[1])
    return ids.TakeOffer(int(fields[0])) if verb == ids.TakeOffer.verb else None


async def _watch(ctx: Context, message: int, buttons: Iterable[str]) -> None:
    await notices.add(ctx.bot.database, ctx.guild, ctx.channel, message, [each for each in buttons if _parsed(each)])


async def publish(ctx: Context, post: Post) -> None:
    if message := await ctx.show(post, public=True):
        await _watch(ctx, message, (button.id for row in post.rows if isinstance(row, list) for button in row))


@asynccontextmanager
async def settling(ctx: Context) -> AsyncIterator[None]:
    """Tidy the notices after a press, even a refused one. The pressed notice may be one that is not on record."""
    if (message := ctx.interaction.message) and not ctx.in_private_message:
        rows = [row.children for row in message.components if isinstance(row, discord.ActionRow)]
        await _watch(ctx, message.id, (each.custom_id for row in rows for each in row if each.custom_id))
    try:
        yield
    finally:
        await tidy(ctx)


async def _edit(ctx: Context, channel: int, message: int, post: Post) -> None:
    """Replace a message's buttons, and its text if the post has any."""
    target = ctx.bot.get_partial_messageable(channel).get_partial_message(message)

    async def edit(*, content: str | None, **parts: Any) -> None:
        await target.edit(content=content or discord.utils.MISSING, **parts)

    with suppress(*DISCORD_FAILURES):
        await ctx.bot.sender.request(channel, partial(OutgoingMessage(post).send, edit))


async def tidy(ctx: Context) -> None:
    """Take the buttons of whatever is settled off this server's notices. If an edit fails, a press tries it again."""
    database = ctx.bot.database
    if not (posted := await notices.in_server(database, ctx.guild)):
        return
    offers = await gifts.names_on_offer(database, ctx.guild)
    sheets = {each.id: each for each in await approvals.in_server(database, ctx.guild)}
    for (channel, message), buttons in posted.items():
        parsed = {button: found for button in buttons if (found := _parsed(button))}
        live = {
            button: each
            for button, each in parsed.items()
            if each.number in (sheets if isinstance(each, ids.Approve) else offers)
        }
        if live == parsed:
            continue
        if isinstance(parsed[buttons[0]], ids.Approve):
            post = approvals_post([(sheets[e.number], e.digest) for e in live.values() if isinstance(e, ids.Approve)])
        else:
            post = offers_post("", {each.number: offers[each.number] for each in live.values()})
        await _edit(ctx, channel, message, post)
        await notices.remove(database, ctx.guild, message, parsed.keys() - live.keys())
