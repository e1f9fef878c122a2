"""Pushes: where one drives someone, what stops them, and falls over a brink."""

from typing import Literal

from rules.combat.checks import check
from rules.combat.conditions import fall
from rules.combat.fight import Fight
from rules.combat.map import doors
from rules.combat.map.movement import suffer_hazard
from rules.content.tables import WALL, Terrain
from rules.model.events import Moved, Stopped
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import Square

Obstacle = Terrain | Combatant | Literal["edge", "door"]


def push_path(scene: Scene, pusher: Square, who: Combatant, squares: int) -> tuple[list[Square], Obstacle | None]:
    """Return the squares that a push drives someone through, and what stops them short, if anything."""
    grid, way = scene.grid, [who.at]
    standing = {other.at: other for other in scene.combatants if other.standing and other is not who}
    across, down = ((theirs > ours) - (theirs < ours) for theirs, ours in zip(who.at, pusher, strict=True))
    for _ in range(squares if across or down else 0):
        x, y = way[-1]
        square = (x + across, y + down)
        if not grid.is_near((x, y), square):
            is_door = any(door.state != "open" for door in doors.crossed(scene, (x, y), square))
            return way[1:], "door" if is_door else scene.pack.terrain[WALL]
        if not grid.contains(square):
            return way[1:], "edge"
        if not grid.in_sight((x, y), square):  # a diagonal step between two walls
            return way[1:], scene.ground[x + across, y]
        if square in standing:
            return way[1:], standing[square]
        if square in grid.walls:
            return way[1:], scene.ground[square]
        way.append(square)
    return way[1:], None


def obstacle_phrase(obstacle: Obstacle) -> str:
    """Name an obstacle, as in "a wall" or "the edge of the map"."""
    if isinstance(obstacle, Terrain):
        name = obstacle.name.lower()
        return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
    if isinstance(obstacle, Combatant):
        return obstacle.name
    return "a door" if obstacle == "door" else "the edge of the map"


def push(fight: Fight, pusher: Combatant, who: Combatant, squares: int) -> None:
    if not who.present:
        return
    way, obstacle = push_path(fight, pusher.at, who, squares)
    if way:
        start, who.at = who.at, way[-1]
        fight.emit(Moved(who.id, start, who.at, pushed=True))
    for square in way:
        suffer_hazard(fight, who, square)
    if obstacle is None or not who.present:
        return
    if isinstance(obstacle, Terrain):
        fight.emit(Stopped(who.id, None, obstacle.name, brink=bool(obstacle.fall)))
        check_fall(fight, who, obstacle)
    elif obstacle == "door":
        fight.emit(Stopped(who.id, None, obstacle))
    else:
        fight.emit(Stopped(who.id, obstacle.id if isinstance(obstacle, Combatant) else None))


def can_keep_footing(who: Combatant) -> bool:
    return who.standing and who.role != "object"


def check_fall(fight: Fight, who: Combatant, brink: Terrain) -> None:
    """Roll for someone pushed at a brink to keep their footing. The downed and objects always fall."""
    can_hold = can_keep_footing(who)
    if brink.fall and not (can_hold and check(fight, who, brink.fall, brink.name, occasion="keep_footing")):
        fall(fight, who, brink.name)
