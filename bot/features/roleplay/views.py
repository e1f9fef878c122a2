"""The forms for writing and editing, a saved draft, and the choice among a post's words."""

from bot.framework.forms import TEXT_FIELD, Form, TextField
from bot.framework.messages import ids
from bot.framework.messages.emoji import as_names
from bot.framework.messages.frames import checksum
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render.descriptions.offers import effort_button
from bot.render.layout import in_rows, menus
from bot.render.speech import speech_embeds
from bot.render.step import action_buttons
from bot.render.wording import WORDING, line
from rules.combat.choosing.choices import suited_efforts
from rules.combat.choosing.legality import has_effort_left
from rules.combat.words import drafts_of
from rules.model.commands import Write
from rules.model.state import Combatant
from rules.session.rewording import Place
from rules.session.session import Session, Step
from rules.util.terms import MAX_PROSE

SPEAKER_FIELD, WHEN_FIELD = "speaker", "when"
NARRATOR, AT_ONCE = "gm", "now"
LAST_POST = "last:"  # and the newest step when the form opened, since orders may act while it is open
MOST_PLACES = 2 * MAX_OPTIONS  # of each kind, so that the menus fit one message


def draft_checksum(drafts: tuple[str, ...]) -> str:
    return checksum(drafts[-1]) if drafts else ""


def will_act(session: Session, who: Combatant) -> bool:
    return (who.fights or bool(suited_efforts(session.scene, who))) and session.encounter.phase != "ended"


def waits_by_default(session: Session, who: Combatant | None) -> bool:
    """Return whether words wait for an action unless told otherwise. Those of the downed wait only for this round's."""
    return who is not None and will_act(session, who) and (who.fights or has_effort_left(session.scene, who))


def write_form(session: Session, speakers: list[Combatant | None], words: str, *, has_posted: bool) -> Form:
    """Build the form for the first speaker (None is the GM). It opens on `words`, or else on their newest draft."""
    who = speakers[0]
    actor = who.id if who else None
    drafts = () if words else drafts_of(session.encounter, actor)
    choices = []
    if len(speakers) > 1:
        options = [
            Option(label=each.name, value=str(each.id)) if each else Option(label="Narration", value=NARRATOR)
            for each in speakers[:MAX_OPTIONS]
        ]
        choices.append((SPEAKER_FIELD, "As", options))
    whens = [Option(label="At once", value=AT_ONCE)]
    if any(each and will_act(session, each) for each in speakers):
        whens.insert(0 if waits_by_default(session, who) else 1, Option(label="With the next action", value="later"))
    if has_posted:
        hint = "Adds to it. To edit what is there, leave the box empty"
        whens.append(Option(label="In my last post", value=f"{LAST_POST}{session.step}", description=hint))
    if len(whens) > 1:
        choices.append((WHEN_FIELD, "Post it", whens))
    return Form(
        id=id_of(ids.Written(session.id, actor, draft_checksum(drafts))),
        title=who.name if who else WORDING.narrator,
        text=(words or "".join(drafts[-1:]))[:MAX_PROSE],
        fields=[TextField(TEXT_FIELD, "Your words", required=not has_posted)],
        menus=choices,
    )


def _speaker(session: Session, place: Place) -> str:
    return WORDING.narrator if place.who is None else session.encounter.combatants[place.who].name


def edit_form(session: Session, step: int, place: Place, words: str) -> Form:
    """Build the form for a place in a post. It opens on `words`, or else on those that are there."""
    label = "Your words (empty the box to remove them)" if place.text else "Describe it"
    return Form(
        id=id_of(ids.Reworded(session.id, step, place.event, checksum(place.text))),
        title=_speaker(session, place),
        fields=[TextField(TEXT_FIELD, label)],
        text=(words or place.text)[:MAX_PROSE],
    )


def which_words(session: Session, step: int, own: list[Place], to_remove: list[Place]) -> Post:
    def menus_of(placeholder: str, places: list[Place], kind: type[ids.WordsMenu]) -> list[Menu]:
        options = [
            Option(
                label=_speaker(session, each),
                value=str(each.event),
                description=" ".join(as_names(each.text).split()) or "No words yet",
            )
            for each in places[:MOST_PLACES]
        ]
        return menus(placeholder, options, lambda start: id_of(kind(session.id, step, start)))

    rows = [*menus_of("Edit or describe…", own, ids.EditWords), *menus_of("Remove…", to_remove, ids.RemoveWords)]
    return Post(content=WORDING.rewording["which"], rows=[*rows])


def last_post(session: Session, place: Place, edit: Button) -> Post:
    who = None if place.who is None else session.encounter.combatants[place.who]
    content = WORDING.rewording["last_post" if place.text else "last_post_bare"]
    embeds = speech_embeds(session, who, place.text)[:1] if place.text else []
    return Post(content=content.format(name=plain(_speaker(session, place))), embeds=embeds, rows=[[edit]])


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
