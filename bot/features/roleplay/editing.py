"""The "Describe it" button and "Edit my words" command, which change posted words, and a GM's removal of them."""

import discord

from bot.db import posts
from bot.features.roleplay import posted, views
from bot.features.roleplay.posted import SAYS, Posted
from bot.framework.client import Interaction
from bot.framework.commands import message_command
from bot.framework.context import Context
from bot.framework.forms import with_words_returned
from bot.framework.messages import ids
from bot.framework.messages.frames import checksum
from bot.framework.messages.post import Post
from bot.framework.router import component
from rules.model.words import BETWEEN
from rules.session.authority import is_gm
from rules.session.rewording import Place, passages, rewritten
from rules.util.refusal import Refusal
from rules.util.terms import MAX_PROSE


class _ChangedMeanwhile(Exception):
    pass


@message_command("Edit my words")
async def edit_my_words(interaction: Interaction, message: discord.Message) -> None:
    ctx = Context.of(interaction)
    if not (found := await posts.step_of(ctx.bot.database, ctx.channel, message.id)):
        raise Refusal("invalid", SAYS["not_a_post"])
    post = await posted.load(ctx, *found)
    own = post.own
    # An empty box removes one's own, so only the rest need a menu.
    await _offer(ctx, post, own, [each for each in post.removable if each not in own])


@component(ids.Describe)
async def describe(ctx: Context, pressed: ids.Describe) -> None:
    post = await posted.load(ctx, pressed.encounter, pressed.step)
    await _offer(ctx, post, [each for each in post.own if each.who == pressed.who], [])


@component(ids.EditWords)
async def edit_words(ctx: Context, pressed: ids.EditWords) -> None:
    post = await posted.load(ctx, pressed.encounter, pressed.step)
    await _offer(ctx, post, [_own_place(post, pressed.choice)], [])


async def _offer(ctx: Context, post: Posted, own: list[Place], to_remove: list[Place]) -> None:
    """Open the box, or first ask which words are meant."""
    if len(own) == 1 and not to_remove:
        await ctx.ask(views.edit_form(post.session, post.logged.number, own[0], ctx.words))
    elif own or to_remove:
        ctx.preface = SAYS["undone"] if post.logged.undone else ""
        await ctx.show(views.which_words(post.session, post.logged.number, own, to_remove), beside=True)
    elif post.logged.undone:
        raise Refusal("stale", SAYS["undone"])
    else:
        has_words = passages(post.session.encounter, post.logged.entry.events)
        raise Refusal("forbidden", SAYS["not_yours" if has_words else "no_words"])


def _own_place(post: Posted, event: int) -> Place:
    if place := next((each for each in post.own if each.event == event), None):
        return place
    raise Refusal("stale", SAYS["undone" if post.logged.undone else "gone"])


@component(ids.Reworded)
async def reworded(ctx: Context, sent: ids.Reworded) -> None:
    def build(post: Posted) -> str:
        now = _own_place(post, sent.event).text
        if checksum(now) != sent.seen and now != ctx.words:
            raise _ChangedMeanwhile
        return rewritten(post.said(sent.event), ctx.user, ctx.words)

    try:
        answer = await posted.change(ctx, sent.encounter, sent.step, sent.event, build)
    except _ChangedMeanwhile:
        again = posted.edit_button(sent.encounter, sent.step, sent.event, "Edit again")
        answer = with_words_returned(Post(content=SAYS["changed_meanwhile"], rows=[[again]]), ctx.words)
    await ctx.show(answer, beside=True)


@component(ids.RemoveWords)
async def remove_words(ctx: Context, pressed: ids.RemoveWords) -> None:
    def build(post: Posted) -> str:
        if any(each.event == pressed.choice for each in post.removable):
            return ""
        if post.said(pressed.choice) and not is_gm(post.session.encounter, ctx.caller):
            raise Refusal("forbidden", SAYS["not_yours"])
        raise Refusal("stale", SAYS["gone"])

    await ctx.show(await posted.change(ctx, pressed.encounter, pressed.step, pressed.choice, build), beside=True)


async def add_to_last_post(ctx: Context, encounter: int, actor: int | None, last: int) -> Post:
    """Add the words of the Write box to a speaker's last post. Return the answer."""
    session = (await posted.load(ctx, encounter, last)).session
    if not (found := await posted.last_place(ctx, session, [actor], last)):
        raise Refusal("not_now", SAYS["no_last_post"])
    step, place = found
    if not ctx.words:  # one box cannot open another
        return views.last_post(session, place, posted.edit_button(session.id, step, place.event))

    def build(post: Posted) -> str:
        now = _own_place(post, place.event).text
        is_sent_twice = f"{BETWEEN}{now}".endswith(f"{BETWEEN}{ctx.words}")
        both = now if is_sent_twice else f"{now}{BETWEEN}{ctx.words}".strip()
        if len(both) > MAX_PROSE:
            raise Refusal("limit", SAYS["too_long"].format(most=f"{MAX_PROSE:,}"))
        return rewritten(post.said(place.event), ctx.user, both)

    return await posted.change(ctx, session.id, step, place.event, build)
