"""The buttons, menus and form of the GM's panel for a ruling."""

from dataclasses import replace

from bot.features.rulings.views import Panel, RulingDraft
from bot.framework.context import Context
from bot.framework.forms import SAY_FIELD, TEXT_FIELD, Form, TextField, submitted_values
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Embed, Post
from bot.framework.parsing import square_named
from bot.framework.router import component, require_encounter
from bot.render.buttons import desk_button
from bot.render.layout import short_post
from rules.flow.rulings import attempt_of
from rules.model.commands import Adjudicate
from rules.session.authority import require_gm
from rules.session.session import Session
from rules.util.refusal import Refusal
from rules.util.terms import MAX_PROSE

SQUARE_FIELD = "square"
HALF_PROSE = (MAX_PROSE - 1) // 2  # so that a refusal can hand both texts back
KEPT = {TEXT_FIELD: "What happens:", SAY_FIELD: "If it fails:"}  # the labels of words that are handed back


def _panel(ctx: Context, session: Session, pressed: ids.OfRuling, draft: str = "") -> Panel:
    require_gm(require_encounter(session, pressed.encounter).encounter, ctx.caller)
    attempt = attempt_of(session.scene, pressed.turn)
    return Panel(session, attempt, RulingDraft.read(draft or pressed.draft, attempt))


@component(ids.Rule)
async def show_panel(ctx: Context, pressed: ids.Rule) -> None:
    await ctx.show(_panel(ctx, await ctx.session(), pressed, pressed.choice).post())


@component(ids.NarrateRuling)
async def ask_for_words(ctx: Context, pressed: ids.NarrateRuling) -> None:
    panel = _panel(ctx, await ctx.session(), pressed)
    fields = [TextField(TEXT_FIELD, "What happens", required=False, max_length=HALF_PROSE)]
    if panel.ruling.stat:
        fields = [replace(fields[0], label="If it works"), replace(fields[0], id=SAY_FIELD, label="If it fails")]
    message = ctx.interaction.message
    kept = {embed.description: embed.footer.text or "" for embed in message.embeds} if message else {}
    fields = [replace(field, default=kept.get(KEPT[field.id], "")) for field in fields]
    if panel.needs_square:
        fields.insert(0, TextField(SQUARE_FIELD, "To which square", "Such as C4.", max_length=5))
    await ctx.ask(Form(id_of(ids.RulingWritten(pressed.encounter, pressed.turn, pressed.draft)), "Your ruling", fields))


@component(ids.Decide, ids.RulingWritten)
async def decide(ctx: Context, pressed: ids.OfRuling) -> None:
    fields = submitted_values(ctx.interaction.data)
    text, otherwise = [await ctx.with_emoji(fields.get(name, "")) for name in (TEXT_FIELD, SAY_FIELD)]

    def build(session: Session) -> Adjudicate:
        to = square_named(fields[SQUARE_FIELD]) if SQUARE_FIELD in fields else None
        written = {"to": to, "text": text, "otherwise": otherwise}
        return _panel(ctx, session, pressed).ruling.model_copy(update=written)

    ruled = Post(content="Ruled. `/encounter undo` takes it back.", rows=[[desk_button(pressed.encounter)]])
    try:
        await ctx.submit(build, reply=lambda _: ruled)
    except Refusal as refusal:
        if not fields or refusal.kind != "invalid":
            raise
        await ctx.show(_second_try(refusal, pressed, fields), beside=True)


def _second_try(refusal: Refusal, pressed: ids.OfRuling, fields: dict[str, str]) -> Post:
    """Build a refusal whose button opens the form again. The words wait in footers, where Markdown is not read."""
    again = ids.NarrateRuling(pressed.encounter, pressed.turn, pressed.draft)
    post = short_post([refusal.reason], Button(label="Try again…", id=id_of(again), style="primary"))
    typed = {label: fields.get(field, "").strip() for field, label in KEPT.items()}
    post.embeds += [Embed(description=label, footer=words) for label, words in typed.items() if words]
    return post
