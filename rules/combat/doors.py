"""Doors in play: who is at one, and opening, shutting, forcing and picking it."""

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
    raise Refusal("invalid", f"Say which door: {numbers}. Choose it on the Cards menu, or as the target of /play-card.")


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
    fight.encounter.doors = tuple(changed if each.number == door.number else each for each in fight.encounter.doors)
    fight.forget_map()
    fight.emit(DoorChanged(who.id, door.number, state, door.state, changed.forced))


def on_way(scene: Scene, way: list[Square]) -> dict[Square, list[Door]]:
    """Return the doors along a path that are not open, by the square that lies beyond them."""
    found = {b: [door for door in crossed(scene, a, b) if door.state != "open"] for a, b in pairwise(way)}
    return {square: doors for square, doors in found.items() if doors}
