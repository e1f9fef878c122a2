"""Stored state and log entries. A new field needs a default; any other change, a new format and a migration."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from rules.clock import Clock
from rules.commands import Command
from rules.events import Event
from rules.state import Encounter

FORMAT = 1


@dataclass
class Entry:
    """One step in the log. The commands alone replay to the same state."""

    command: Command
    events: list[Event]


STATE = TypeAdapter(Encounter)
CLOCK = TypeAdapter(Clock)
ENTRY = TypeAdapter(Entry)
