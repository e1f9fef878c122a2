"""Stored state and log entries. A new field needs a default; any other change, a new format and a migration."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from rules.model.commands import Command
from rules.model.events import Event
from rules.model.state import Encounter
from rules.table.clock import Clock

FORMAT = 1


@dataclass
class Entry:
    """One step in the log. The commands alone replay to the same state."""

    command: Command
    events: list[Event]


STATE = TypeAdapter(Encounter)
CLOCK = TypeAdapter(Clock)
ENTRY = TypeAdapter(Entry)
