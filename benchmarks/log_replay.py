"""Replays a fight's log, to check it against the saved state. The bot itself never does."""

from collections.abc import Iterable
from dataclasses import replace

from rules.combat.words import drafts_of
from rules.content.pack import Pack
from rules.model import commands
from rules.model.commands import Command
from rules.model.events import Event
from rules.model.state import Encounter
from rules.resolver import open_encounter, resolve
from rules.session.history import can_be_undone, deed_of, is_silent, retract, rewind
from rules.util.dice import Dice


def replay(pack: Pack, log: Iterable[Command]) -> Encounter:
    """Return the state that a log of commands leads to."""
    first, *rest = log
    if not isinstance(first, commands.Start):
        raise ValueError("a log begins with its start command")
    encounter, _ = open_encounter(pack, first)
    snapshots: list[tuple[Encounter, Command, list[Event]]] = []
    for command in rest:
        if isinstance(command, commands.Undo):
            earlier, taken, undone = snapshots.pop()
            while is_silent(taken, undone) and not command.silent:  # earlier releases passed over these
                earlier, taken, undone = snapshots.pop()
            if command.silent:
                encounter, _ = retract(encounter, earlier, taken)
            else:
                encounter, _ = rewind(encounter, earlier, command, 0, deed_of(None, taken), undone)
            continue
        before = encounter
        # An edit of posted words is not among the commands, so a draft that was thrown away may be missing here.
        # Like every step, throwing it away moved the dice on.
        if isinstance(command, commands.Write) and not command.say and not drafts_of(before, command.actor):
            encounter, events = replace(before, seed=Dice(before.seed).next_seed()), list[Event]()
        else:
            encounter, events = resolve(pack, before, command)
        if can_be_undone(before, command, events):
            snapshots.append((before, command, events))
    return encounter
