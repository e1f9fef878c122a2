"""Doors in play: who is at one, and opening, shutting, forcing and picking it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rules.combat.checks import check_reasons, roll_check
from rules.combat.fight import Fight
from rules.content.language import WorkDoor
from rules.model.events import DoorChanged
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import walls, work
from rules.util.grid import Grid
from rules.util.refusal import Refusal
from rules.util.terms import Reasons, Square
from rules.util.walls import Door, DoorState


def _unlocked(scene: Scene) -> Grid:
    return scene.grid_passing("shut", "locked")


def _steps_from(grid: Grid, square: Square) -> int:
    return grid.around(grid.bit(square)) | grid.through_doors(grid.bit(square))


def is_walled_off(scene: Scene, who: Combatant, other: Combatant) -> bool:
    return scene.has_rooms and not scene.grid.in_sight(who.at, other.at)


def numbered(scene: Scene, number: int | None) -> Door | None:
    return next((door for door in scene.encounter.doors if door.number == number), None)


def crossed(scene: Scene, a: Square, b: Square) -> list[Door]:
    """Return the doors, in any state, on the line between two squares."""
    work.spend(len(scene.encounter.doors) // 20)
    line = walls.between(a, b)
    return [door for door in scene.encounter.doors if walls.touches(line, [door.line])]


def doors_at(scene: Scene, square: Square) -> list[Door]:
    """Return the doors that one step from this square would cross."""
    if not scene.encounter.doors:
        return []
    grid = _unlocked(scene)
    found = {door for step in grid.squares(_steps_from(grid, square)) for door in crossed(scene, square, step)}
    return sorted(found, key=lambda door: door.number)


def squares_at(scene: Scene, door: Door) -> list[Square]:
    """Return the squares, on both sides, from which one step would cross a door."""
    grid, found = _unlocked(scene), set()
    for (x, y), (across, down) in walls.steps_crossed(door.line, grid.width, grid.height):
        beyond = x + across, y + down
        if grid.bit((x, y)) & grid.floor and grid.bit(beyond) & _steps_from(grid, (x, y)):
            found |= {(x, y), beyond}
    return sorted(found)


def workable(scene: Scene, who: Combatant, effect: WorkDoor) -> list[Door]:
    """Return the doors that someone is at, and that this effect can change."""
    return [door for door in doors_at(scene, who.at) if door.state == effect.was and not door.forced]


def chosen(scene: Scene, who: Combatant, effect: WorkDoor, number: int | None) -> Door:
    """Return the door that a play names, or else the only one that it could mean."""
    able = workable(scene, who, effect)
    if len(found := [door for door in able if number in (None, door.number)]) == 1:
        return found[0]
    numbers = " or ".join(str(door.number) for door in able)
    raise Refusal("invalid", f"From here, that can be done to door {numbers}. Give the number as the target.")


def why_unworkable(scene: Scene, who: Combatant, effect: WorkDoor) -> str | None:
    """Return why someone has no door for this effect, or None if they have one."""
    if workable(scene, who, effect):
        return None
    states = [
        f"Door {door.number} {'has been forced, and stays open' if door.forced else f'is {door.state}'}."
        for door in doors_at(scene, who.at)
    ]
    return " ".join([*states, "Choose another action."]) if states else f"{who.name} is not at a door. See /map."


def reasons_for(scene: Scene, who: Combatant, effect: WorkDoor, door: Door) -> Reasons:
    return check_reasons(scene, who, effect.stat, door.difficulty) if effect.stat else []


def work_on(fight: Fight, who: Combatant, effect: WorkDoor, number: int | None, cause: str) -> None:
    door = next((door for door in workable(fight, who, effect) if number in (None, door.number)), None)
    if door is None:
        return
    reasons = reasons_for(fight, who, effect, door)
    if effect.stat is None or roll_check(fight, who, effect.stat, cause, reasons, occasion="card"):
        change(fight, who, door, effect.becomes, forced=effect.breaks)


def change(fight: Fight, who: Combatant, door: Door, state: DoorState, *, forced: bool = False) -> None:
    changed = replace(door, state=state, forced=forced and state == "open")
    if changed in fight.encounter.doors:  # as when two steps of a path cross one wide door
        return
    fight.encounter.doors = tuple(changed if each.number == door.number else each for each in fight.encounter.doors)
    fight.forget_map()
    for each in fight.combatants if state == "shut" else ():
        if each.queued and each.side == who.side and door.number not in each.shut_since:
            each.shut_since += (door.number,)
    fight.emit(DoorChanged(who.id, door.number, state, door.state, changed.forced))


def on_way(scene: Scene, way: list[Square]) -> dict[Square, list[Door]]:
    """Return the doors along a path that are not open, by the square that lies beyond them."""
    found = {b: [door for door in crossed(scene, a, b) if door.state != "open"] for a, b in pairwise(way)}
    return {square: doors for square, doors in found.items() if doors}


def phrase(door: Door) -> str:
    return f"door {door.number} ({door.state})"


def _passes(scene: Scene, who: Combatant, door: Door) -> bool:
    return door.state == "open" or (door.state == "shut" and bool(scene.body(who).hands))


def barring(scene: Scene, who: Combatant, goal: int) -> Door | None:
    """Return the first door that shuts someone off from all of a mask of squares, if that is what does."""
    if not scene.encounter.doors or (region := scene.grid_for(who).region_of(who.at)) & goal:
        return None
    grid = _unlocked(scene)
    nearest = next((ring & region for ring in grid.flood(goal) if ring & region), 0)
    found = (door for square in grid.squares(nearest) for door in doors_at(scene, square))
    return next((door for door in found if not _passes(scene, who, door)), None)


def in_the_way(scene: Scene, who: Combatant, to: Square) -> Door | None:
    """Return the door that keeps someone from a square: one that bars every path, or the one in front of them."""
    ahead = (door for door in crossed(scene, who.at, to) if door.state != "open" and door in doors_at(scene, who.at))
    return barring(scene, who, scene.grid.bit(to)) or next(ahead, None)


def ways_off(scene: Scene, among: int) -> Iterator[tuple[Square, Square]]:
    """Yield each step off the map, from a mask of squares, that no wall bars. A door may."""
    grid = scene.grid
    lines = walls.barriers_of(scene.encounter.thin_walls, grid.width, grid.height).at
    rim = [((x, y), (x, y + step)) for y, step in ((0, -1), (grid.height - 1, 1)) for x in range(grid.width)]
    rim += [((x, y), (x + step, y)) for x, step in ((0, -1), (grid.width - 1, 1)) for y in range(grid.height)]
    for square, beyond in rim:
        if grid.bit(square) & among and not walls.touches(walls.between(square, beyond), lines.get(square, ())):
            yield square, beyond


def exits(scene: Scene, who: Combatant, among: int) -> Iterator[Square]:
    """Yield those of a mask of squares from which someone could step off the map."""
    for square, beyond in ways_off(scene, among):
        if all(_passes(scene, who, door) for door in crossed(scene, square, beyond)):
            yield square


def has_way_out(scene: Scene, who: Combatant) -> bool:
    """Return whether a path leads to the map's edge. Rules that came before doors ask for none among solid walls."""
    if not (scene.has_rooms or (scene.grid.walls and scene.pack.door_actions)):
        return True
    return any(exits(scene, who, scene.grid_for(who).region_of(who.at)))
