"""Doors in words, and labels for what can be done at one. The text is not yet escaped."""

from typing import get_args

from bot.render.descriptions.terrain import listed_within
from rules.combat.checks import held, total
from rules.combat.choosing.legality import Prepared
from rules.combat.map import doors
from rules.model.scene import Scene
from rules.model.state import Encounter
from rules.odds.outcomes import chance_under
from rules.util.grid import square_name
from rules.util.walls import STEPS, UNIT, Door, DoorState, steps_crossed


def door_label(scene: Scene, prepared: Prepared) -> str:
    """Name a play and its door, as in "Force Door 2 (45%)"."""
    card, who, door = prepared.card, prepared.actor, doors.numbered(scene, prepared.play.door)
    if card.door is None or door is None:
        return card.name
    label = f"{card.name} {door.number}" if card.name.lower().endswith("door") else f"{card.name}: door {door.number}"
    if card.door.stat is None or who.hidden:
        return label
    return f"{label} ({chance_under(held(scene.numbers, total(doors.reasons_for(scene, who, card.door, door)))):.0%})"


def past_door_label(scene: Scene, way: Prepared, door: int) -> str:
    """Label a play that opens a door, or a move that goes to it."""
    return f"{way.card.name} toward door {door}" if way.card.move else door_label(scene, way)


def door_place(encounter: Encounter, door: Door) -> str:
    """Name two squares that a door stands between, as in "F5-G5", or else the square that it is in."""
    width, height = encounter.width, encounter.height
    if crossed := min(steps_crossed(door.line, width, height), key=lambda each: STEPS.index(each[1]), default=None):
        (x, y), (across, down) = crossed
        return f"{square_name((x, y))}-{square_name((x + across, y + down))}"
    return square_name((max(0, min(width - 1, door.line[0] // UNIT)), max(0, min(height - 1, door.line[1] // UNIT))))


def door_lists(encounter: Encounter, most: int | None = None) -> dict[str, str]:
    """List the doors in about `most` characters for each state, as in {"Shut doors": "1 at F5-G5, 3 at A1-A2"}."""
    found = {}
    for state in reversed(get_args(DoorState)):
        if named := [
            f"{door.number} at {door_place(encounter, door)}" for door in encounter.doors if door.state == state
        ]:
            found[f"{state.capitalize()} door{'s' if len(named) > 1 else ''}"] = listed_within(", ".join(named), most)
    return found
