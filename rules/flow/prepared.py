"""The map as its GM drew it. It is kept aside once the fight begins, since cues, time and play change the real one."""

from contextlib import suppress
from dataclasses import replace

from rules.combat.fight import Fight
from rules.content.tables import WALL
from rules.flow import lineup
from rules.model.commands import Redraw, Reshape
from rules.model.scene import Scene
from rules.model.state import Encounter
from rules.util.grid import area
from rules.util.refusal import Refusal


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
    _draw(fight, command)
    encounter = fight.encounter
    if not encounter.prepared:
        return
    copy = Fight(fight.pack, as_prepared(encounter), fight.dice)
    with suppress(Refusal):  # it builds on what a cue has drawn
        _draw(copy, _lasting(fight, command) if isinstance(command, Redraw) else command)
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


def _lasting(scene: Scene, command: Redraw) -> Redraw:
    """Leave out terrain that spreads or runs out, which is part of what happened in this fight."""
    kinds = scene.pack.terrain
    kept = {kind: text for kind, text in command.terrain.items() if not (kinds[kind].lasts or kinds[kind].spreads_to)}
    return command.model_copy(update={"terrain": kept})
