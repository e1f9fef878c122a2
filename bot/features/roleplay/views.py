"""The form for writing, and a saved draft."""

from zlib import crc32

from bot.framework.forms import Form
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Option, Post
from bot.framework.messages.text import plain
from bot.render.layout import in_rows
from bot.render.offers import effort_button
from bot.render.speech import speech_embeds
from bot.render.step import action_buttons
from bot.render.wording import WORDING, line
from rules.combat.choices import suited_efforts
from rules.combat.legality import has_effort_left
from rules.combat.words import drafts_of
from rules.model.commands import Write
from rules.model.state import Combatant
from rules.session.session import Session, Step
from rules.util.terms import MAX_PROSE

SPEAKER_FIELD, WHEN_FIELD = "speaker", "when"
NARRATOR, AT_ONCE = "gm", "now"


def draft_checksum(drafts: tuple[str, ...]) -> str:
    return f"{crc32(drafts[-1].encode()):x}" if drafts else ""


def will_act(session: Session, who: Combatant) -> bool:
    return (who.fights or bool(suited_efforts(session.scene, who))) and session.encounter.phase != "ended"


def waits_by_default(session: Session, who: Combatant | None) -> bool:
    """Return whether words wait for an action unless told otherwise. Those of the downed wait only for this round's."""
    return who is not None and will_act(session, who) and (who.fights or has_effort_left(session.scene, who))


def write_form(session: Session, speakers: list[Combatant | None], words: str) -> Form:
    """Build the form for the first speaker (None is the GM). It opens on `words`, or else on their newest draft."""
    who = speakers[0]
    actor = who.id if who else None
    drafts = () if words else drafts_of(session.encounter, actor)
    menus = []
    if len(speakers) > 1:
        options = [
            Option(label=each.name, value=str(each.id)) if each else Option(label="Narration", value=NARRATOR)
            for each in speakers[:MAX_OPTIONS]
        ]
        menus.append((SPEAKER_FIELD, "As", options))
    if any(each and will_act(session, each) for each in speakers):
        whens = [Option(label="With the next action", value="later"), Option(label="At once", value=AT_ONCE)]
        menus.append((WHEN_FIELD, "Post it", whens if waits_by_default(session, who) else whens[::-1]))
    return Form(
        id=id_of(ids.Written(session.id, actor, draft_checksum(drafts))),
        title=who.name if who else WORDING.narrator,
        text=(words or "".join(drafts[-1:]))[:MAX_PROSE],
        menus=menus,
    )


def draft_reply(step: Step) -> Post | None:
    """Preview a saved draft in private, with the turn's buttons. Return None if the words were posted."""
    assert isinstance(step.command, Write)
    if step.events:
        return None
    session, actor = step.after, step.command.actor
    who = None if actor is None else session.encounter.combatants[actor]
    if who is None or not who.drafts:
        return Post(content=line("draft_gone"))
    saved = line("draft_saved" if will_act(session, who) else "draft_waits", name=plain(who.name))
    turn = None if session.encounter.paused or session.encounter.attempt else session.encounter.turn_of(who)
    buttons = [
        Button(label="Edit", id=id_of(ids.Write(session.id, who.id))),
        Button(label="Post now", id=id_of(ids.PostDraft(session.id, who.id))),
    ]
    actions = action_buttons(session, [turn.id]) if turn else []
    if not who.standing and waits_by_default(session, who):
        actions = [effort_button(session, [who])]
    return Post(
        content=f"{saved} {line('drafts_before')}" if len(who.drafts) > 1 else saved,
        embeds=speech_embeds(session, who, who.drafts[-1])[:1],
        rows=[*in_rows(actions), buttons],
    )
