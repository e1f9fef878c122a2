"""Replays a fight's log, to check it against the saved state. The bot itself never does."""

from collections.abc import Iterable

from rules.content.pack import Pack
from rules.model import commands
from rules.model.commands import Command
from rules.model.events import Event
from rules.model.state import Encounter
from rules.resolver import open_encounter, resolve
from rules.session.history import can_be_undone, rewind


def replay(pack: Pack, log: Iterable[Command]) -> Encounter:
    """Return the state that a log of commands leads to."""
    first, *rest = log
    if not isinstance(first, commands.Start):
        raise ValueError("a log begins with its start command")
    encounter, _ = open_encounter(pack, first)
    snapshots: list[tuple[Encounter, list[Event]]] = []
    for command in rest:
        if isinstance(command, commands.Undo):
            earlier, undone = snapshots.pop()
            encounter, _ = rewind(encounter, earlier, command, 0, undone=undone)
            continue
        before = encounter
        encounter, events = resolve(pack, before, command)
        if can_be_undone(command, events):
            snapshots.append((before, events))
    return encounter
