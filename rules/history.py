"""Going back, and going over it again."""

from collections.abc import Iterable

from rules import commands
from rules.commands import Command
from rules.events import Undone
from rules.pack import Pack
from rules.resolver import Resolution, open_encounter, resolve
from rules.state import Encounter


def can_be_undone(command: Command) -> bool:
    return not isinstance(command, commands.Start | commands.Undo)


def rewind(current: Encounter, earlier: Encounter, command: commands.Undo, step: int) -> Resolution:
    """The earlier state exactly, but with fresh dice and new turn ids. It was at rest, so nothing follows."""
    encounter = earlier.copy()
    encounter.seed, encounter.next_turn = command.seed, current.next_turn
    for turn in encounter.turns:
        turn.id = encounter.next_turn
        encounter.next_turn += 1
    return encounter, [Undone(step)]


def replay(pack: Pack, log: Iterable[Command]) -> Encounter:
    """The state that a log of commands leads to."""
    first, *rest = log
    if not isinstance(first, commands.Start):
        raise ValueError("a log begins with its start command")
    encounter, _ = open_encounter(pack, first)
    ways_back: list[Encounter] = []
    for command in rest:
        if isinstance(command, commands.Undo):
            encounter, _ = rewind(encounter, ways_back.pop(), command, 0)
            continue
        if can_be_undone(command):
            ways_back.append(encounter)
        encounter, _ = resolve(pack, encounter, command)
    return encounter
