"""/say, the Write button, its form, and posting a draft."""

from contextlib import suppress

from discord import app_commands

from bot.features.roleplay import views
from bot.features.roleplay.editing import add_to_last_post
from bot.features.roleplay.posted import last_place
from bot.framework import autocomplete
from bot.framework.client import Interaction
from bot.framework.commands import Prose, slash
from bot.framework.context import Context
from bot.framework.forms import submitted_values
from bot.framework.messages import ids
from bot.framework.parsing import actor_for, combatant_named
from bot.framework.router import combatant_at, component, require_encounter
from rules.combat.words import drafts_of
from rules.model.commands import Write
from rules.session.authority import require_control, speakers_for
from rules.session.session import Session
from rules.util.refusal import Refusal


@component(ids.Write)
async def open_form(ctx: Context, pressed: ids.Write) -> None:
    session, encounter, index = await ctx.session(), pressed.encounter, pressed.who
    if encounter is not None and encounter != session.id:
        await _recover_draft(ctx, encounter)
        require_encounter(session, encounter)
    speakers = speakers_for(session.encounter, ctx.caller)
    if index is not None:
        require_control(session.encounter, ctx.caller, who := combatant_at(session, index))
        speakers = [who]
    if not speakers:
        raise Refusal("forbidden", "You have no character in this encounter to write for. Join it with /join.")
    last = await last_place(ctx, session, [each.id if each else None for each in speakers], session.step)
    await ctx.ask(views.write_form(session, speakers, ctx.words, has_posted=last is not None))


async def _recover_draft(ctx: Context, encounter: int) -> None:
    """Put the user's unposted draft from an earlier encounter in `ctx.words`, so that the refusal hands it back."""
    earlier = await ctx.bot.encounters.by_id(encounter)
    own = [who for who in earlier.encounter.combatants if who.owner == ctx.user] if earlier else []
    ctx.words = next((who.drafts[-1] for who in own if who.drafts), "")


@component(ids.Written)
async def written(ctx: Context, pressed: ids.Written) -> None:
    fields = submitted_values(ctx.interaction.data)
    speaker = fields.get(views.SPEAKER_FIELD)
    actor = None if speaker == views.NARRATOR else int(speaker) if speaker else pressed.who
    when = fields.get(views.WHEN_FIELD, "")
    if when.startswith(views.LAST_POST):
        answer = await add_to_last_post(ctx, pressed.encounter, actor, int(when.removeprefix(views.LAST_POST)))
        await _drop_posted_draft(ctx, pressed, actor)
        await ctx.show(answer, beside=True)
        return

    def build(session: Session) -> Write:
        require_encounter(session, pressed.encounter)
        who = None if actor is None else combatant_at(session, actor)
        at_once = when == views.AT_ONCE if when else not views.waits_by_default(session, who)
        # A draft that the form did not show is added to, and not replaced.
        newest = views.draft_checksum(drafts_of(session.encounter, actor))
        edited = bool(pressed.draft) and (pressed.who, pressed.draft) == (actor, newest)
        return Write(actor=actor, say=ctx.words, at_once=at_once, replaces=edited)

    await ctx.submit(build, reply=views.draft_reply)


async def _drop_posted_draft(ctx: Context, pressed: ids.Written, actor: int | None) -> None:
    """Throw away the draft that the form showed, if it has gone into the last post, so that it is not posted twice."""

    def build(session: Session) -> Write:
        drafts = drafts_of(require_encounter(session, pressed.encounter).encounter, actor)
        if views.draft_checksum(drafts) != pressed.draft or drafts[-1] not in ctx.words:
            raise Refusal("stale", "The draft is not what was posted.")
        return Write(actor=actor, say="", replaces=True)

    if pressed.draft and pressed.who == actor:
        with suppress(Refusal):
            await ctx.bot.referee.submit(ctx.channel, ctx.caller, build, ctx.interaction.id)


@component(ids.PostDraft)
async def post_draft(ctx: Context, pressed: ids.PostDraft) -> None:
    def build(session: Session) -> Write:
        who = combatant_at(require_encounter(session, pressed.encounter), pressed.who)
        require_control(session.encounter, ctx.caller, who)
        if not who.drafts:
            raise Refusal("stale", "Those words have gone out already. Press Write for more.")
        return Write(actor=who.id, say=who.drafts[-1], at_once=True, replaces=True)

    await ctx.submit(build, reply=views.draft_reply)


@slash("Speak in character, at any time. It costs no action", name="say")
@app_commands.describe(
    text="Your words; leave it out for a text box with paragraphs",
    actor="Who speaks, if you run more than one or are the GM",
)
@app_commands.rename(actor="as")
@app_commands.autocomplete(actor=autocomplete.speakers)
async def speak(interaction: Interaction, text: Prose | None = None, actor: str | None = None) -> None:
    ctx = Context.of(interaction)
    if text is None:
        speaker = combatant_named((await ctx.session()).scene, actor).id if actor else None
        await open_form(ctx, ids.Write(None, speaker))
        return

    def build(session: Session) -> Write:
        if not actor and speakers_for(session.encounter, ctx.caller)[:1] == [None]:
            raise Refusal("invalid", "Name who speaks with the as option, or narrate with /gm narrate.")
        return Write(actor=actor_for(session.scene, ctx.caller, actor).id, say=text, at_once=True)

    await ctx.submit(build, reply=views.draft_reply)
