"""The map as its GM drew it. It is kept aside once the fight begins, since cues, time and play change the real one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rules.combat.fight import Fight
from rules.content.preset import PlannedDoor
from rules.content.tables import WALL
from rules.flow import lineup
from rules.model.commands import Redraw, Reshape
from rules.model.scene import Scene
from rules.model.state import Encounter
from rules.util.door_names import parse_door
from rules.util.grid import area
from rules.util.refusal import Refusal
from rules.util.walls import Door


def as_prepared(encounter: Encounter) -> Encounter:
    """Return an encounter with nothing but the prepared map. A fight begun by an earlier release has only its own."""
    drawing = encounter.prepared or encounter.drawing
    terrain = {kind: tuple(sorted(area(squares))) for kind, squares in drawing.terrain.items()}
    return Encounter(
        title=encounter.title,
        gms=encounter.gms,
        seed=encounter.seed,
        width=drawing.width,
        height=drawing.height,
        walls=terrain.pop(WALL, ()),
        terrain=terrain,
        thin_walls=encounter.thin_walls if drawing.thin_walls is None else drawing.thin_walls,
        doors=drawing.doors,
        art=drawing.art,
        muster=drawing.muster,
    )


def draw_by_hand(fight: Fight, command: Redraw | Reshape) -> None:
    """Change the map for its GM. During a fight, what they draw for good goes on the prepared map too."""
    encounter, doors = fight.encounter, fight.encounter.doors
    _draw(fight, command)
    if not encounter.prepared:
        return
    if isinstance(command, Redraw):
        planned = _renumbered(command.doors, doors, encounter.prepared.doors)
        command = _lasting(fight, command).model_copy(update={"doors": planned})
    copy = Fight(fight.pack, as_prepared(encounter), fight.dice)
    with suppress(Refusal):  # it builds on what a cue has drawn
        _draw(copy, command)
        drawing, states = copy.encounter.drawing, {door.line: door.state for door in encounter.prepared.doors}
        encounter.prepared = replace(
            drawing,
            thin_walls=None if drawing.thin_walls == encounter.thin_walls else drawing.thin_walls,
            doors=tuple(replace(door, state=states.get(door.line, door.state)) for door in drawing.doors),
        )


def _draw(fight: Fight, command: Redraw | Reshape) -> None:
    if isinstance(command, Redraw):
        lineup.redraw(fight, command)
    else:
        lineup.reshape(fight, command)


def _renumbered(planned: Sequence[PlannedDoor], real: Sequence[Door], prepared: Sequence[Door]) -> list[PlannedDoor]:
    """Give doors their numbers on the prepared map, leaving out those that only a cue has made."""
    lines, numbers = {door.number: door.line for door in real}, {door.line: door.number for door in prepared}
    found = []
    for each in planned:
        if not isinstance(name := parse_door(each.at), int):
            found.append(each)
        elif name in lines and lines[name] in numbers:
            found.append(each.model_copy(update={"at": str(numbers[lines[name]])}))
    return found


def _lasting(scene: Scene, command: Redraw) -> Redraw:
    """Leave out terrain that spreads or runs out, which is part of what happened in this fight."""
    kinds = scene.pack.terrain
    kept = {kind: text for kind, text in command.terrain.items() if not (kinds[kind].lasts or kinds[kind].spreads_to)}
    return command.model_copy(update={"terrain": kept})
