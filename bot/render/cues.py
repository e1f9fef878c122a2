"""The GM's own list of cues and goals. Nothing here may reach the channel."""

from typing import assert_never

from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Option, Post
from bot.framework.messages.text import clip, plain
from bot.render import layout
from bot.render.describe import with_count
from bot.render.events.edits import redrawing_text, status_name
from bot.render.goals import goal_text, moment_text
from bot.render.layout import page_of
from bot.render.wording import without_markdown
from rules.model import commands
from rules.model.commands import Cued
from rules.model.scene import Scene
from rules.model.state import Cue
from rules.session.session import Session
from rules.util.grid import square_name

EXCERPT = 160
NONE_YET = (
    "Nothing is waiting. Give `when` to `/encounter add`, `/encounter pause`, `/gm narrate`, `/gm map` or "
    "`/gm status`, or set a goal with `/gm goal`."
)


def _action_text(scene: Scene, command: Cued) -> str:
    match command:
        case commands.Add():
            name = with_count(plain(command.sheet.name), command.count)
            where = f" at {square_name(command.at)}" if command.at else ""
            return f"add {name}{where}, " + ("on no side" if command.role else f"for {plain(command.side)}")
        case commands.Narrate():
            return f'narrate "{plain(clip(" ".join(command.text.split()), EXCERPT))}"'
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
    return f"✓ ~~{text}~~" if cue.done else text


def cue_set_post(session: Session) -> Post:
    cue = session.encounter.cues[-1]
    text, drop = cue_text(session.scene, cue), Button(label="Drop it", id=id_of(ids.DropCue(session.id, 0, cue.number)))
    return Post(
        content=f"Cue set: {text[0].lower()}{text[1:]}\n"
        "Only GMs can see it, in `/gm cues`. An undo does not take it back.",
        rows=[[drop]],
    )


def cues_view(session: Session, page: int = 0) -> Post:
    scene, cues = session.scene, session.encounter.cues
    lines = [f"**{place}.** {cue_text(scene, cue)}" for place, cue in enumerate(cues, 1)]
    post = page_of(layout.paged("Cues and goals", lines or [NONE_YET]), page, ids.Cues, session.id)
    options = [
        Option(label=without_markdown(line).replace("~~", ""), value=str(cue.number))
        for line, cue in zip(lines, cues, strict=True)
    ]
    post.rows += layout.menus("Drop…", options, lambda start: id_of(ids.DropCue(session.id, start)))
    return post
