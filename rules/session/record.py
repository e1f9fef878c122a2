"""Stored state and log entries. A new field needs a default; any other change, a new format and a migration."""

from dataclasses import dataclass
from typing import TypeVar

from pydantic import TypeAdapter

from rules.model.commands import Check, Command
from rules.model.events import CheckRolled, Event, Occasion, Origin, ResourceChanged
from rules.model.state import Encounter
from rules.model.words import WITH_AUTHORS
from rules.session.clock import Clock

T = TypeVar("T")
FORMAT = 1


@dataclass
class Entry:
    """One step in the log."""

    command: Command
    events: list[Event]


STATE = TypeAdapter(Encounter)
CLOCK = TypeAdapter(Clock)
ENTRY = TypeAdapter(Entry)

# Release 1 stored why a check was rolled, or a resource changed, as English: each of these, and then any name.
_OCCASIONS: dict[str, Occasion] = {
    "to keep the limb": "keep_limb",
    "to stay conscious": "stay_conscious",
    "to stabilise": "stabilise",
    "to stay alive": "stay_alive",
    "to cast ": "casting",
    "to dodge ": "dodging",
    "for ": "card",
}
_ORIGINS: dict[str, Origin] = {
    "an injury": "injury",
    "blood loss": "blood_loss",
    "an ally is out": "ally_out",
    "the strain of ": "strain",
}


def dump_state(encounter: Encounter) -> bytes:
    """Return a state as it is stored. Unlike a plain dump, it keeps the authors of words."""
    return STATE.dump_json(encounter, context=WITH_AUTHORS)


def dump_entry(entry: Entry) -> bytes:
    return ENTRY.dump_json(entry, context=WITH_AUTHORS)


def read_entry(stored: bytes) -> Entry:
    """Parse a log entry of this release or an earlier one."""
    entry = ENTRY.validate_json(stored)
    if b'"occasion":' in stored or b'"origin":' in stored or isinstance(entry.command, Check):
        return entry
    for event in entry.events:
        if isinstance(event, CheckRolled):
            event.occasion, event.purpose = _split_prefix(event.purpose, _OCCASIONS, event.occasion)
        elif isinstance(event, ResourceChanged):
            event.origin, event.cause = _split_prefix(event.cause, _ORIGINS, event.origin)
    return entry


def _split_prefix(english: str, starts: dict[str, T], otherwise: T) -> tuple[T, str]:
    start = next((start for start in starts if english.startswith(start)), "")
    return starts.get(start, otherwise), english.removeprefix(start)
