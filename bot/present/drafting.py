"""The text box, a saved draft, and words that a refusal hands back."""

from dataclasses import dataclass
from zlib import crc32

from bot.basics.text import plain
from bot.post import MAX_OPTIONS, Button, Embed, Option, Post
from bot.present import controls as c
from bot.present.controls import id_of
from bot.present.speech import speech_embeds
from bot.present.step import action_buttons
from bot.present.wording import WORDING, line
from rules.basics.terms import MAX_PROSE
from rules.model.commands import Write
from rules.model.state import Combatant
from rules.play.words import drafts_of
from rules.table.sitting import Sitting, Step

TEXT_FIELD, SAY_FIELD = "text", "say"
SPEAKER_FIELD, WHEN_FIELD = "speaker", "when"
NARRATOR, AT_ONCE = "gm", "now"
YOUR_WORDS = (line("your_words"), "…")
MAX_FOOTER = 2048


@dataclass(frozen=True)
class Blank:
    """A place to type in."""

    id: str
    label: str
    hint: str = "*Italics*, **bold**, ~~strike~~, ||spoilers|| and > quotes work."
    required: bool = True
    most: int = MAX_PROSE


@dataclass(frozen=True)
class Box:
    """`text` fills the first blank. Each of `choices` is a field's id, its label and its options, the first chosen."""

    id: str
    title: str
    text: str
    choices: list[tuple[str, str, list[Option]]]
    blanks: tuple[Blank, ...] = (Blank(TEXT_FIELD, "Your words"),)


def draft_mark(drafts: tuple[str, ...]) -> str:
    return f"{crc32(drafts[-1].encode()):x}" if drafts else ""


def will_act(sitting: Sitting, who: Combatant) -> bool:
    return who.fights and sitting.encounter.phase != "ended"


def box(sitting: Sitting, speakers: list[Combatant | None], words: str) -> Box:
    """For the first of the speakers, where None is the GM. It opens on `words`, or else on their newest draft."""
    who = speakers[0]
    actor = who.id if who else None
    drafts = () if words else drafts_of(sitting.encounter, actor)
    choices = []
    if len(speakers) > 1:
        options = [
            Option(label=each.name, value=str(each.id)) if each else Option(label="Narration", value=NARRATOR)
            for each in speakers[:MAX_OPTIONS]
        ]
        choices.append((SPEAKER_FIELD, "As", options))
    if any(each and will_act(sitting, each) for each in speakers):
        whens = [Option(label="With the next action", value="later"), Option(label="At once", value=AT_ONCE)]
        choices.append((WHEN_FIELD, "Post it", whens if who and will_act(sitting, who) else whens[::-1]))
    return Box(
        id=id_of(c.Written(sitting.id, actor, draft_mark(drafts))),
        title=who.name if who else WORDING.narrator,
        text=(words or "".join(drafts[-1:]))[:MAX_PROSE],
        choices=choices,
    )


def draft_post(sitting: Sitting, who: Combatant | None) -> Post:
    """Private. It shows the newest draft as it will look, and leads on to the action."""
    if who is None or not who.drafts:
        return Post(content=line("draft_gone"))
    saved = line("draft_saved" if will_act(sitting, who) else "draft_waits", name=plain(who.name))
    turn = None if sitting.encounter.paused or sitting.encounter.attempt else sitting.encounter.turn_of(who)
    buttons = [
        Button(label="Edit", id=id_of(c.Write(sitting.id, who.id))),
        Button(label="Post now", id=id_of(c.PostDraft(sitting.id, who.id))),
    ]
    return Post(
        content=saved + f" {line('drafts_before')}" * (len(who.drafts) > 1),
        embeds=speech_embeds(sitting, who, who.drafts[-1])[:1],
        rows=[action_buttons(sitting, [turn.id]), buttons] if turn else [buttons],
    )


def handing_back(post: Post, words: str, *, secret: bool = False) -> Post:
    """A footer shows no Markdown, so a button can read the words back as they were typed.

    `secret` words get no button, since it leads to posting them.
    """
    if not words:
        return post
    # Discord trims each footer, so the break goes inside a word.
    inside = (
        at for at in range(MAX_FOOTER, 0, -1) if at >= len(words) or not any(map(str.isspace, words[at - 1 : at + 1]))
    )
    at = next(inside, MAX_FOOTER)
    halves = words[:at], words[at : at + MAX_FOOTER]
    post.embeds += [
        Embed(description=label, footer=half) for label, half in zip(YOUR_WORDS, halves, strict=True) if half
    ]
    if not secret:
        post.rows.append([Button(label="Keep my words", id=id_of(c.Write(None, None)))])
    return post


def draft_reply(step: Step) -> Post | None:
    """Answer a `Write` that only changed a draft. Words that were posted need no private answer."""
    assert isinstance(step.command, Write)
    if step.events:
        return None
    actor = step.command.actor
    return draft_post(step.after, None if actor is None else step.after.encounter.combatants[actor])
