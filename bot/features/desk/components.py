"""The desk's buttons, menus and forms. They decide nothing: each hands over to a command, and then redraws."""

from dataclasses import astuple, replace
from functools import partial

from bot.db import join_requests
from bot.features.desk import forms, views
from bot.features.desk.actions import ACTIONS
from bot.features.dice.store import secret_lines
from bot.framework import relay
from bot.framework.context import Context
from bot.framework.forms import Form, submitted_values
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_CONTENT, Post
from bot.framework.messages.text import clip, plain
from bot.framework.router import HANDLERS, component, require_encounter
from rules.model.state import Combatant
from rules.session.authority import is_gm, require_gm
from rules.session.session import Session
from rules.util.refusal import Refusal

MOVED_ON = "The fight has moved on since that button was drawn, so I have done nothing."


def _present(session: Session, index: int | None) -> Combatant | None:
    return next((who for who in session.encounter.roster if who.id == index), None)


async def _draw(
    ctx: Context, encounter: int, page: str = "", *, who: int | None = None, start: int = 0, news: str = ""
) -> None:
    """Show a page as things are now, or the front page if that one has nothing left to show."""
    session = require_encounter(await ctx.session(), encounter)
    if not is_gm(session.encounter, ctx.caller):
        await ctx.show(views.not_yours(session))
        return
    requests = [
        each for each in await join_requests.waiting(ctx.bot.database, ctx.guild) if each.encounter == encounter
    ]
    if combatant := _present(session, who):
        post = views.combatant_page(session, combatant)
    elif page == views.MAP:
        post = views.map_page(session)
    elif page == views.CUES:
        post = views.cues_page(session)
    elif page == views.REQUESTS and requests:
        post = views.requests_page(session, requests)
    else:
        post = views.front_page(session, requests, await secret_lines(ctx.bot.database, encounter), start)
    post.content = clip(f"{news}\n\n{post.content}".strip(), MAX_CONTENT)
    await ctx.show(post)


def _news(answers: list[Post]) -> str:
    return "\n".join(filter(None, (each.content for each in answers))) or "Done."


@component(ids.Desk)
async def open_desk(ctx: Context, pressed: ids.Desk) -> None:
    await _draw(ctx, pressed.encounter, pressed.page)


@component(ids.DeskChoose)
async def choose(ctx: Context, pressed: ids.DeskChoose) -> None:
    await _draw(ctx, pressed.encounter, who=pressed.choice, start=max(0, -pressed.choice))


def _require_offer(ctx: Context, pressed: ids.OfAction, session: Session) -> None:
    """Refuse an action that the desk would no longer offer, or that would now fall on something else."""
    action, encounter = ACTIONS[pressed.action], require_encounter(session, pressed.encounter).encounter
    require_gm(encounter, ctx.caller)
    if pressed.who is not None and not _present(session, pressed.who):
        raise Refusal("stale", "They are no longer in this encounter.")
    if not action.offered(encounter):
        raise Refusal("stale", f"{action.label} is not possible now, since the fight has moved on.")
    if action.as_seen and session.step != pressed.step:
        raise Refusal("stale", MOVED_ON)


@component(ids.DeskOpen)
async def open_action(ctx: Context, pressed: ids.DeskOpen) -> None:
    action, session = ACTIONS[pressed.action], await ctx.session()
    if not (action.fields or action.boxes or action.question):
        await carry_out(ctx, ids.DeskDo(*astuple(pressed)))
        return
    kept = forms.kept_entries(ctx, action)
    pressed = replace(pressed, step=session.step)  # the form or the question shows how things stand now
    try:
        _require_offer(ctx, pressed, session)
    except Refusal as refusal:
        if kept:  # a redraw would lose them
            raise
        await _draw(ctx, pressed.encounter, news=plain(refusal.reason))
        return
    who = _present(session, pressed.who)
    if action.question:
        await ctx.show(views.question_page(session, action, pressed, who))
        return
    entries = kept or forms.current_entries(action, session.encounter)
    fields = await forms.form_fields(ctx, action, {"who": who.name} if who else {}, entries)
    title = f"{action.label}: {who.name}" if who else f"Cue: {action.label}" if action.page == "cues" else action.label
    await ctx.ask(Form(id_of(ids.DeskDo(session.id, pressed.action, pressed.who, session.step)), title, fields))


@component(ids.DeskDo)
async def carry_out(ctx: Context, pressed: ids.DeskDo) -> None:
    action, entries = ACTIONS[pressed.action], submitted_values(ctx.interaction.data)
    command = relay.command_named(ctx.interaction, action.command)
    try:
        with ctx.checking(partial(_require_offer, ctx, pressed)):
            who = _present(await ctx.session(), pressed.who)
            given = {**action.fixed, **({"who": who.name} if who else {})}
            options = given | forms.options_from(ctx, action, command, entries)
            if action.apart:
                ctx.keeps_panel = True
                await relay.run(ctx.interaction, command, options)
                return
            with ctx.holding_answers() as answers:
                await relay.run(ctx.interaction, command, options)
        if not ctx.committed and (question := next((each for each in answers if each.rows), None)):
            await ctx.show(views.with_way_back(question, pressed))
            return
        news = _news(answers)
    except Refusal as refusal:
        if action.apart:
            raise
        kept = forms.entries_as_embeds(action, entries)
        if not ctx.committed and (kept or "file" in entries):
            await ctx.show(views.mistake_page(refusal.reason, pressed, kept))
            return
        news = plain(refusal.reason)
    await _draw(ctx, pressed.encounter, who=pressed.who, news=news)


async def _press(ctx: Context, encounter: int, button: ids.ComponentId, page: str) -> None:
    """Do what another feature's button does, and redraw."""
    try:
        with ctx.checking(lambda session: require_encounter(session, encounter)), ctx.holding_answers() as answers:
            await ctx.gm_session()
            await HANDLERS[button.verb][1](ctx, button)
        news = _news(answers)
    except Refusal as refusal:
        news = plain(refusal.reason)
    await _draw(ctx, encounter, page, news=news)


@component(ids.DeskSettle)
async def settle(ctx: Context, pressed: ids.DeskSettle) -> None:
    await _press(
        ctx, pressed.encounter, (ids.Admit if pressed.admit else ids.TurnAway)(pressed.request), views.REQUESTS
    )


@component(ids.DeskDrop)
async def drop(ctx: Context, pressed: ids.DeskDrop) -> None:
    await _press(ctx, pressed.encounter, ids.DropCue(pressed.encounter, 0, pressed.choice), views.CUES)
