"""An encounter's log as a file: Markdown to read, or JSON for programs."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import dropwhile
from math import inf
from typing import Any

from bot.db.encounters import Logged
from bot.framework.messages.emoji import CODE, as_names
from bot.framework.messages.prose import prose_for_file
from bot.framework.messages.text import plain
from bot.render.describe import fate
from bot.render.descriptions.goals import goal_text
from bot.render.events.turns import round_name
from bot.render.summary import summarise
from bot.render.summary.paragraph import Speech
from rules.combat.words import said_in
from rules.model import commands as cmd
from rules.model import events as ev
from rules.model.scene import Scene
from rules.session.consent import additions_in
from rules.session.record import ENTRY, FORMAT
from rules.session.session import Session
from rules.util.names import fold

ADMIN_EDITS = cmd.Appoint | cmd.Configure | cmd.HandOver | cmd.Hide | cmd.Reshape | cmd.Redraw | cmd.Unveil
NOT_STORY = (
    ev.Presence
    | ev.Paused
    | ev.Resumed
    | ev.Undone
    | ev.DrawOffered
    | ev.DeadlineMissed
    | ev.OrdersLapsed
    | ev.OrdersBarred
    | ev.SideMade
    | ev.CueFailed
)


def _utc(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)


def _without_preparation(steps: list[Logged]) -> list[Logged]:
    """Drop the steps that a GM took in private, before opening or beginning the encounter."""
    opening = steps[0].entry.command
    if not (isinstance(opening, cmd.Start) and opening.private):
        return steps
    return list(dropwhile(lambda step: not isinstance(step.entry.command, cmd.Begin | cmd.Unveil), steps))


def _is_story(event: ev.Event) -> bool:
    """Return whether an event belongs to the story, unlike settings, pauses, deadlines, or who runs whom."""
    if isinstance(event, ev.Edited):
        return event.unbidden or not isinstance(event.edit, ADMIN_EDITS)
    return not isinstance(event, NOT_STORY)


def _for_file(text: str) -> str:
    """Name the emoji in the bot's own Markdown, which a goal or the reason for a check may have brought."""
    return CODE.sub(lambda code: plain(as_names(code[0])), text)


def _blocks(scene: Scene, events: list[ev.Event]) -> list[str]:
    blocks = []
    rounds = {f"**{round_name(event.round)}**" for event in events if isinstance(event, ev.RoundBegan)}
    for part in summarise(scene, list(filter(_is_story, events)), figures=False, shared=True):
        if isinstance(part, Speech):
            speaker = [] if part.who is None else [f"**{plain(scene.combatants[part.who].name)}**"]
            blocks += [*speaker, prose_for_file(part.text)]
        else:
            blocks.append(f"## {part.strip('*')}" if part in rounds else _for_file(part))
    return blocks


def _cast(scene: Scene, before: list[Logged]) -> list[str]:
    """List everyone who was there at the start, on the side that they had then."""
    sides: list[str] = []
    gone: set[int] = set()
    for step in before:
        command = step.entry.command
        if isinstance(command, cmd.Start | cmd.LayOut) and command.preset:
            sides += [group.side for group in command.preset.groups for _ in range(group.count)]
        sides += [
            event.side or "" for event in step.entry.events if isinstance(event, ev.Joined) and event.who >= len(sides)
        ]
        if isinstance(command, cmd.Place) and command.side:
            sides[command.who] = command.side
        if isinstance(command, cmd.Remove):
            gone.add(command.who)
    by_side: dict[str, tuple[str, list[str]]] = {}
    for who, side in zip(scene.combatants, sides, strict=False):
        if who.id not in gone:
            side = cmd.NO_SIDE if who.role else side
            by_side.setdefault(fold(side), (side, []))[1].append(plain(who.name))
    return ["## Cast", "\n".join(f"- **{plain(side)}:** {', '.join(names)}" for side, names in by_side.values())]


def markdown_log(session: Session, log: Sequence[Logged]) -> str:
    """Write the fight as a story that is safe to pass on: it has no hidden number, hand or member's id."""
    scene, encounter = session.scene, session.encounter
    steps = [_with_sides(step) for step in log if not step.undone]
    told = _without_preparation(steps)
    begun = next((step.number for step in steps if isinstance(step.entry.command, cmd.Begin)), inf)
    ended = max((step.number for step in steps if any(isinstance(e, ev.Ended) for e in step.entry.events)), default=inf)
    begun = min(begun, ended)
    days = " to ".join(dict.fromkeys(f"{_utc(step.at).day} {_utc(step.at):%B %Y}" for step in (log[0], log[-1])))
    blocks = [f"# {plain(encounter.title)}", f"*{days}*"]
    if told and encounter.combatants:
        blocks += _cast(scene, [step for step in steps if step.number < begun])
    opening = [event for step in told if step.number < begun for event in step.entry.events if said_in(event)[1]]
    goals = [f"- {_for_file(goal_text(scene, cue.when, goal))}" for cue, goal in encounter.goals] if told else []
    if goals:
        blocks += ["## Goals", "\n".join(goals)]
    if opening:
        blocks += ["## Opening", *_blocks(scene, opening)]
    for step in told:
        blocks += _blocks(scene, step.entry.events) if begun <= step.number <= ended else []
    if told and encounter.roster:
        fates = (f"- **{plain(who.name)}**: {plain(fate(scene, who))}" for who in encounter.roster)
        blocks += ["## How it ended" if encounter.phase == "ended" else "## How it stands", "\n".join(fates)]
    if epilogue := _blocks(scene, [event for step in told if step.number > ended for event in step.entry.events]):
        blocks += ["## Epilogue", *epilogue]
    return "\n\n".join(blocks) + "\n"


def _with_sides(step: Logged) -> Logged:
    """Fill in each Joined event's side, which release 1 stored only in the command."""
    command = step.entry.command
    additions = command.additions if isinstance(command, cmd.Enrol) else [command]
    sides = [each.side for each in additions if isinstance(each, cmd.Add) for _ in range(each.count)]
    for event, side in zip((e for e in step.entry.events if isinstance(e, ev.Joined)), sides, strict=False):
        event.side = event.side or side
    return step


def _left_out(step: Logged, *, seeds: bool) -> dict[str, Any]:
    """Return the fields to keep out of the JSON: the seed, and the private sheet descriptions that release 1 logged."""
    description = {"sheet": {"text"}}
    private = {**description, "additions": {"__all__": description}} if additions_in(step.entry.command) else {}
    return {**private, **({} if seeds else {"seed": True})}


def json_log(session: Session, log: Sequence[Logged], *, seeds: bool) -> str:
    """Write every step as JSON, undone ones too. Events name combatants by their place in `combatants`."""
    encounter = session.encounter
    steps = [
        {
            "number": step.number,
            "user": step.user,
            "at": _utc(step.at).isoformat(timespec="seconds"),
            "undone": step.undone,
            **ENTRY.dump_python(step.entry, mode="json", exclude={"command": _left_out(step, seeds=seeds)}),
        }
        for step in log
    ]
    document = {
        "format": FORMAT,
        "title": encounter.title,
        "phase": encounter.phase,
        "winner": encounter.winner,
        "pack": session.pack.digest,
        "combatants": [{"name": who.name, "side": who.side, "status": who.status} for who in encounter.combatants],
        "steps": steps,
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
