"""An encounter's log as a file: Markdown to read, or JSON for programs."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.basics.text import plain
from bot.present.describe import state_words
from bot.present.story import story
from bot.store.encounters import Logged
from rules.model.commands import Begin, Start, Undo, Unveil
from rules.model.events import RoundBegan
from rules.model.scene import Scene
from rules.table.record import ENTRY, FORMAT, Entry
from rules.table.sitting import Sitting


def _moment(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)


def _without_preparation(steps: list[Logged]) -> list[Logged]:
    """An encounter prepared in private comes into view when it is opened or begun."""
    opening = steps[0].entry.command
    if not (isinstance(opening, Start) and opening.private):
        return steps
    begun = next((n for n, step in enumerate(steps) if isinstance(step.entry.command, Begin | Unveil)), len(steps))
    return steps[begun:]


def _paragraphs(scene: Scene, entry: Entry) -> list[str]:
    if isinstance(entry.command, Undo):
        return ["*The GM undid a step, which is left out.*"]
    rounds = {line for event in entry.events if isinstance(event, RoundBegan) for line in story(scene, [event])}
    # A mention means nothing outside Discord. Those in users' text are escaped, and stay as typed.
    text = re.sub(r"(?<!\\)<@(\d+)>", r"member \1", "\n".join(story(scene, entry.events)))
    return [f"## {line.strip('*')}" if line in rounds else line for line in text.splitlines() if line]


def markdown_log(sitting: Sitting, log: Sequence[Logged], *, preparation: bool) -> str:
    """Hidden numbers and hands are left out even for the GM, whose copy is likely to be passed on."""
    encounter = sitting.encounter
    scene = Scene(sitting.pack, encounter)
    steps = [step for step in log if not step.undone]
    first, last = (f"{_moment(step.at):%Y-%m-%d %H:%M}" for step in (log[0], log[-1]))
    blocks = [f"# {plain(encounter.title)}", f"From {first} to {last} UTC."]
    for step in steps if preparation else _without_preparation(steps):
        blocks += _paragraphs(scene, step.entry)
    if encounter.roster:
        blocks.append("## How it ended" if encounter.phase == "ended" else "## How it stands")
        blocks.append(
            "\n".join(
                f"- **{plain(who.name)}** ({plain(who.side)}): {plain(state_words(scene, who))}"
                for who in encounter.roster
            )
        )
    return "\n\n".join(blocks) + "\n"


def json_log(sitting: Sitting, log: Sequence[Logged], *, seeds: bool) -> str:
    """Every step, undone ones too. Events name combatants by their place in `combatants`."""
    encounter = sitting.encounter
    steps = [
        {
            "number": step.number,
            "user": step.user,
            "at": _moment(step.at).isoformat(timespec="seconds"),
            "undone": step.undone,
            **ENTRY.dump_python(step.entry, mode="json", exclude=None if seeds else {"command": {"seed"}}),
        }
        for step in log
    ]
    document = {
        "format": FORMAT,
        "title": encounter.title,
        "phase": encounter.phase,
        "winner": encounter.winner,
        "pack": sitting.pack.digest,
        "combatants": [{"name": who.name, "side": who.side, "status": who.status} for who in encounter.combatants],
        "steps": steps,
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
