"""The Write button, and what comes of its text box."""

from typing import Any

import discord

from bot.basics.text import clip
from bot.controls.stale import combatant_at, same_encounter
from bot.post import MAX_OPTION_TEXT
from bot.present import controls as c
from bot.present import drafting
from bot.present.drafting import Box
from bot.visit import Visit
from bot.visit.router import component
from bot.visit.words import given
from rules.basics.refusal import Refusal
from rules.model.commands import Write
from rules.play.words import drafts_of
from rules.table.authority import require_control, speakers_for
from rules.table.sitting import Sitting

MAX_TITLE = 45


def modal_of(box: Box) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clip(box.title, MAX_TITLE), custom_id=box.id)
    for blank in box.blanks:
        filled = box.text if blank is box.blanks[0] else ""
        text: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=blank.id,
            style=discord.TextStyle.paragraph if blank.most > MAX_OPTION_TEXT else discord.TextStyle.short,
            default=filled or None,
            required=blank.required and not filled,  # emptying a draft throws it away
            max_length=blank.most,
        )
        modal.add_item(discord.ui.Label(text=blank.label, description=blank.hint, component=text))
    for field, label, choices in box.choices:
        options = [
            discord.SelectOption(label=clip(each.label, MAX_OPTION_TEXT), value=each.value, default=each is choices[0])
            for each in choices
        ]
        select: discord.ui.Select[Any] = discord.ui.Select(custom_id=field, options=options, required=False)
        modal.add_item(discord.ui.Label(text=label, component=select))
    modal.stop()  # so that discord.py keeps no copy: its id is all that the answer needs
    return modal


@component(c.Write)
async def open_box(visit: Visit, pressed: c.Write) -> None:
    sitting, encounter, index = await visit.sitting(), pressed.encounter, pressed.who
    if encounter is not None and encounter != sitting.id:
        await _recover_draft(visit, encounter)
        same_encounter(sitting, encounter)
    speakers = speakers_for(sitting.encounter, visit.caller)
    if index is not None:
        require_control(sitting.encounter, visit.caller, who := combatant_at(sitting, index))
        speakers = [who]
    if not speakers:
        raise Refusal("forbidden", "You have no character in this encounter to write for. Join it with /join.")
    await visit.ask(modal_of(drafting.box(sitting, speakers, visit.words)))


async def _recover_draft(visit: Visit, encounter: int) -> None:
    """Words that an earlier encounter never got to are handed back with the refusal."""
    earlier = await visit.bot.encounters.by_id(encounter)
    own = [who for who in earlier.encounter.combatants if who.owner == visit.user] if earlier else []
    visit.words = next((who.drafts[-1] for who in own if who.drafts), "")


@component(c.Written)
async def written(visit: Visit, pressed: c.Written) -> None:
    fields = given(visit.interaction.data)
    speaker = fields.get(drafting.SPEAKER_FIELD)
    actor = None if speaker == drafting.NARRATOR else int(speaker) if speaker else pressed.who

    def build(sitting: Sitting) -> Write:
        same_encounter(sitting, pressed.encounter)
        who = None if actor is None else combatant_at(sitting, actor)
        when = fields.get(drafting.WHEN_FIELD)
        at_once = when == drafting.AT_ONCE if when else not (who and drafting.will_act(sitting, who))
        # A draft that the box did not show is added to, and not replaced.
        edited = (
            bool(pressed.draft)
            and actor == pressed.who
            and pressed.draft == drafting.draft_mark(drafts_of(sitting.encounter, actor))
        )
        return Write(actor=actor, say=visit.words, at_once=at_once, replaces=edited)

    await visit.submit(build, reply=drafting.draft_reply)


@component(c.PostDraft)
async def post_draft(visit: Visit, pressed: c.PostDraft) -> None:
    def build(sitting: Sitting) -> Write:
        who = combatant_at(same_encounter(sitting, pressed.encounter), pressed.who)
        require_control(sitting.encounter, visit.caller, who)
        if not who.drafts:
            raise Refusal("stale", "Those words have gone out already. Press Write for more.")
        return Write(actor=who.id, say=who.drafts[-1], at_once=True, replaces=True)

    await visit.submit(build, reply=drafting.draft_reply)
