"""The GM's own list of cues and goals. Nothing here may reach the channel."""

from collections.abc import Callable
from typing import assert_never

from bot.framework.messages import ids
from bot.framework.messages.emoji import plain_with_emoji
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Menu, Option, Post
from bot.framework.messages.text import clip, plain
from bot.render import layout
from bot.render.buttons import desk_button
from bot.render.describe import with_count
from bot.render.descriptions.goals import goal_text, moment_text
from bot.render.events.edits import redrawing_text, status_name
from bot.render.layout import page_of
from bot.render.wording import line, without_markdown
from rules.combat.awareness import is_unaware
from rules.combat.goals import members
from rules.combat.map.obstacles import walled_off
from rules.content.moments import IsAlerted
from rules.flow.cues import absent_names, waves_for_the_beaten
from rules.model import commands
from rules.model.commands import Cued
from rules.model.marks import Passage
from rules.model.scene import Scene
from rules.model.state import Cue
from rules.session.session import Session, Step
from rules.util.grid import square_name
from rules.util.names import listing

EXCERPT = 160
WAVES_SHOWN = 3
NONE_YET = (
    "Nothing is waiting. Give `when` to `/encounter add`, `/encounter pause`, `/gm narrate`, `/gm map` or "
    "`/gm status`, or set a goal with `/gm goal`."
)


def _quoted(text: str) -> str:
    return f'"{plain_with_emoji(text, EXCERPT)}"'


def _action_text(scene: Scene, command: Cued) -> str:
    match command:
        case commands.Add():
            name = with_count(plain(command.sheet.name), command.count)
            where = f" at {square_name(command.at)}" if command.at else ""
            return f"add {name}{where}, " + ("on no side" if command.role else f"for {plain(command.side)}")
        case commands.Narrate():
            return f"narrate {_quoted(command.text)}"
        case commands.Redraw():
            return f"change the map: {redrawing_text(scene, command)}"
        case commands.SetStatus():
            status, name = status_name(scene, command.status), plain(command.subject.name)
            return f"put {status} on {name}" if command.on else f"take {status} off {name}"
        case commands.Pause():
            return "hold play, and call you"
        case commands.Win():
            return "end the fight"
        case _:
            assert_never(command)


def cue_text(scene: Scene, cue: Cue) -> str:
    if isinstance(cue.command, commands.Win):
        return f"🎯 {goal_text(scene, cue.when, cue.command)}"
    when = moment_text(scene, cue.when)
    text = f"{when[0].upper()}{when[1:]}, {_action_text(scene, cue.command)}"
    if cue.failure:
        return f"⚠️ {text}. **It could not happen:** {plain(cue.failure)}"
    if cue.done:
        return f"✓ ~~{text}~~"
    if isinstance(cue.awaits, IsAlerted):
        named = members(scene, cue.awaits.subject)
        if any(who.standing for who in named) and not any(is_unaware(scene, who) for who in named):
            return f"{text} ⚠️ **Give {plain(cue.awaits.subject.name)} the status Unaware**, or this cannot happen"
    return text if cue.due is None else f"{text} (due in round {cue.due})"


def _passage_text(scene: Scene, passage: Passage) -> str:
    verb = "narrate" if passage.who is None else f"{plain(scene.combatants[passage.who].name)} says"
    text = f"When the encounter is shown, {verb} {_quoted(passage.say)}"
    if passage.who is not None and scene.combatants[passage.who].status == "removed":
        return f"{text} ⚠️ **Not here**"
    return text if scene.encounter.private else f"✓ ~~{text}~~"


def _entries(scene: Scene) -> dict[int, str]:
    """Return the text of each passage of the opening, cue and goal, by its number."""
    opening = {each.number: _passage_text(scene, each) for each in scene.encounter.opening}
    return opening | {cue.number: cue_text(scene, cue) for cue in scene.encounter.cues}


def _absences(scene: Scene) -> dict[int, str]:
    """Return a warning, by number, for each cue or goal that names someone who is missing from a running fight."""
    cues = scene.encounter.cues if scene.encounter.phase == "running" else ()
    return {
        cue.number: f" ⚠️ **Not here:** {plain(listing(names))}" for cue in cues if (names := absent_names(scene, cue))
    }


def warnings_post(session: Session) -> Post | None:
    """Warn the GM of a fight that has begun with something out of everyone's reach, or with someone missing."""
    scene, lines = session.scene, []
    if cut_off := walled_off(scene):
        lines.append(
            f"Cut off, even with every door open: **{plain(clip(listing(cut_off), EXCERPT))}**. "
            "If that is not meant, use `/gm place`, or make a door with `/gm map`."
        )
    if is_anyone_absent := bool(_absences(scene)):
        names = [name for cue in session.encounter.cues for name in absent_names(scene, cue)]
        lines.append(
            f"Not in this fight: **{plain(listing(names))}**. The cues and goals marked ⚠️ cannot happen "
            "without them. Drop those below, and set them again for someone or something that is here."
        )
    if not lines:
        return None
    post = cues_view(session) if is_anyone_absent else Post()
    return post.model_copy(update={"content": "\n".join([*lines, "Only you see this."])})


def retracted_post(step: Step) -> Post | None:
    """Tell the GM what a silent undo took back. Return None for any other undo."""
    if step.events or step.before is None:
        return None
    before, after = _entries(step.before.scene), _entries(step.after.scene)
    lines = [f"This cue is gone: {before[number]}" for number in before.keys() - after.keys()]
    lines += [f"This cue is back: {after[number]}" for number in after.keys() - before.keys()]
    for was, who in zip(step.before.encounter.combatants, step.after.encounter.combatants, strict=True):
        if was != who:
            what = "drafts" if was.drafts != who.drafts else "orders"
            lines.append(f"{plain(who.name)}'s {what} are as they were before.")
    if step.before.encounter.shelved != step.after.encounter.shelved:
        lines.append(line("words_kept"))
    told = "\n".join(lines) or "That step left nothing to change."
    return Post(content=f"↩️ **Undone, in private.** {told}\nUndo again to take back the step before it.")


def cue_set_post(session: Session) -> Post:
    cue = session.encounter.cues[-1]
    text, drop = cue_text(session.scene, cue), Button(label="Drop it", id=id_of(ids.DropCue(session.id, 0, cue.number)))
    return Post(
        content=f"Cue set: {text[0].lower()}{text[1:]}\nOnly GMs can see it.",
        rows=[[drop, desk_button(session.id)]],
    )


def last_foe_post(session: Session) -> Post:
    """Ask the GM what becomes of a fight whose last foe has fallen while others wait on a moment."""
    waves = [f"- {cue_text(session.scene, cue)}" for cue in waves_for_the_beaten(session.scene)]
    lines = ["Only one side is standing, but these still wait:", *waves[:WAVES_SHOWN]]
    lines.append("**Play on** leaves them to their moment. **Bring them now** brings the first.")
    if session.clock.due:
        lines.append(f"With no answer, the fight ends <t:{session.clock.due:.0f}:R>.")
    choices = {"never": "End the fight", "wait": "Play on", "now": "Bring them now"}
    buttons = [Button(label=choices[key], id=id_of(ids.Resume(session.id, session.step, key))) for key in choices]
    return Post(content="\n".join(lines), rows=[[*buttons]])


def cue_lines(scene: Scene) -> dict[int, str]:
    """Return the lines of the GM's list, each by the number of its passage, cue or goal."""
    entries, absences = _entries(scene), _absences(scene)
    return {key: f"**{place}.** {entries[key]}{absences.get(key, '')}" for place, key in enumerate(entries, 1)}


def drop_menus(lines: dict[int, str], id_at: Callable[[int], str]) -> list[Menu]:
    options = [Option(label=without_markdown(text).replace("~~", ""), value=str(key)) for key, text in lines.items()]
    return layout.menus("Drop…", options, id_at)


def cues_view(session: Session, page: int = 0) -> Post:
    lines = cue_lines(session.scene)
    post = page_of(layout.paged("Cues and goals", [*lines.values()] or [NONE_YET]), page, ids.Cues, session.id)
    post.rows += drop_menus(lines, lambda start: id_of(ids.DropCue(session.id, start)))
    return post
