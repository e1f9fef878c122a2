"""A GM's changes to thin walls and doors."""

from collections.abc import Sequence
from dataclasses import replace

from rules.combat.choosing.legality import check_difficulty
from rules.combat.fight import Fight
from rules.combat.map.doors import squares_at
from rules.content.preset import PlannedDoor
from rules.model.scene import Scene
from rules.util import walls, work
from rules.util.door_names import parse_door
from rules.util.grid import parse_blocks, square_name
from rules.util.refusal import Refusal
from rules.util.terms import Square
from rules.util.walls import MAX_DOORS, MAX_LENGTH, MAX_SEGMENTS, Door, Segment


def check_limits(segments: Sequence[Segment], doors: Sequence[Door]) -> None:
    if len(segments) > MAX_SEGMENTS:
        raise Refusal(
            "limit", f"A map has up to {MAX_SEGMENTS:,} lengths of wall, and this has {len(segments):,}. Use fewer."
        )
    if walls.length_of([*segments, *(door.line for door in doors)]) > MAX_LENGTH:
        raise Refusal("limit", f"A map's walls can be {MAX_LENGTH:,} squares long in all. Use fewer.")
    if len(doors) > MAX_DOORS:
        raise Refusal("limit", f"A map has up to {MAX_DOORS} doors, and this has {len(doors)}. Use fewer.")


def set_walls(fight: Fight, segments: Sequence[Segment], doors: Sequence[Door]) -> None:
    """Replace the thin walls and the doors, unless there are too many."""
    work.spend(len(segments))
    check_limits(segments, doors)
    encounter, packed = fight.encounter, walls.packed(segments)
    if encounter.prepared and encounter.prepared.thin_walls is None and packed != encounter.thin_walls:
        encounter.prepared = replace(encounter.prepared, thin_walls=encounter.thin_walls)
    encounter.thin_walls, encounter.doors = packed, tuple(doors)
    fight.forget_map()


def draw(fight: Fight, rooms: str, planned: Sequence[PlannedDoor]) -> None:
    """Outline rooms, and then make or change doors. A door that is there already keeps its place in a new wall."""
    if not (rooms or planned):
        return
    segments, doors = list(walls.unpacked(fight.encounter.thin_walls)), list(fight.encounter.doors)
    for first, last in parse_blocks(rooms):
        require_on_map(fight, last)
        outline = walls.outline(first, last)
        work.spend(len(doors))
        for door in doors:
            if door.line[0] == door.line[2] or door.line[1] == door.line[3]:
                outline = walls.cut_out(outline, walls.doorway(_in_order(door.line)))
        segments += outline
    for each in planned:
        work.spend(len(segments) // 10)
        segments = _set_door(fight, segments, doors, each)
    set_walls(fight, list(dict.fromkeys(segments)), doors)


def _in_order(line: Segment) -> Segment:
    first, last = sorted((line[:2], line[2:]))
    return (*first, *last)


def require_on_map(scene: Scene, square: Square) -> None:
    if not scene.grid.contains(square):
        raise Refusal("invalid", f"{square_name(square)} is off the map. Make the map larger, or leave it out.")


def _set_door(scene: Scene, segments: list[Segment], doors: list[Door], planned: PlannedDoor) -> list[Segment]:
    """Change `doors` in place, and return the walls."""
    found = _door_or_edge(scene, doors, planned.at)
    if isinstance(found, Door):
        door = found
        doors.remove(door)
        name = parse_door(planned.at)
        # An export may run a wall through all of its door. It is hung anew, to fill the gap that is cut for it.
        if not isinstance(name, int) and walls.touches(walls.between(*name), segments) and not squares_at(scene, door):
            edge = walls.edge_between(*name) or door.line
            door, segments = replace(door, line=edge), walls.cut_out(segments, walls.doorway(edge))
    else:
        door = Door(max([each.number for each in doors], default=0) + 1, found)
        segments = walls.cut_out(segments, walls.doorway(found))
    if planned.state == "wall":
        return [*segments, door.line]
    if planned.state != "gap":
        difficulty = door.difficulty if planned.difficulty is None else planned.difficulty
        check_difficulty(scene, difficulty)
        state = planned.state or door.state
        doors.append(replace(door, state=state, difficulty=difficulty, forced=door.forced and state == "open"))
        doors.sort(key=lambda each: each.number)
    return segments


def _door_or_edge(scene: Scene, doors: list[Door], typed: str) -> Door | Segment:
    """Return the door with this number or between these squares, or else the side that the squares share."""
    name = parse_door(typed)
    if isinstance(name, int):
        for door in doors:
            if door.number == name:
                return door
        raise Refusal("unknown", f"There is no door {name}. To make one, name the two squares, as in F5-G5.")
    require_on_map(scene, name[1])
    step, edge = walls.between(*name), walls.edge_between(*name)
    assert edge
    return next((door for door in doors if walls.touches(step, [door.line])), edge)
