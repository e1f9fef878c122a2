"""Laying terrain, and what time does to it: it spreads, runs out, and leaves other terrain behind."""

from collections.abc import Iterable, Mapping

from rules.combat.fight import Fight
from rules.content.tables import BARE, WALL
from rules.model.events import GroundChanged
from rules.model.scene import Scene
from rules.util import work
from rules.util.grid import SQUARES_PER_WORK_UNIT, area, blocks
from rules.util.terms import Square


def lay(fight: Fight, kind: str | None, squares: Iterable[Square], *, lasts: int | None = None) -> None:
    """Cover squares with a kind of terrain, or clear them if `kind` is None. `lasts` overrides the kind's own."""
    encounter, covered = fight.encounter, set(squares)
    terrain = fight.pack.terrain[kind] if kind else None
    lasts = lasts or (terrain.lasts if terrain else None)
    encounter.fading = _without(encounter.fading, covered)
    if lasts and covered:
        encounter.fading = _with(encounter.fading, max(encounter.round, 1) + lasts, covered)
    laid = {each: set(old) - covered for each, old in fight.laid.items()}
    if kind:
        laid[kind] = laid.get(kind, set()) | covered
    encounter.walls = tuple(sorted(laid.pop(WALL, ())))
    encounter.terrain = {each: tuple(sorted(found)) for each, found in laid.items() if found}
    fight.forget_map()


def _with(areas: Mapping[int, str], key: int, squares: set[Square]) -> dict[int, str]:
    return {**areas, key: blocks(squares | area(areas.get(key, "")))}


def _without(areas: Mapping[int, str], squares: set[Square]) -> dict[int, str]:
    left = {
        key: text if squares.isdisjoint(area(text)) else blocks(area(text) - squares) for key, text in areas.items()
    }
    return {key: text for key, text in left.items() if text}


def _by_kind(scene: Scene, squares: Iterable[Square]) -> dict[str, set[Square]]:
    """Sort squares by their terrain. The bare ones are under the empty name."""
    among = set(squares)
    found = {kind: among.intersection(laid) for kind, laid in scene.laid.items()}
    found[""] = among.difference(*found.values())
    return {kind: each for kind, each in found.items() if each}


def age(fight: Fight) -> None:
    """Spread terrain by a square, and take away what has run out, as a round begins. Round 1 is as it was drawn."""
    if fight.encounter.round <= 1:
        return
    reached = {kind: _takes(fight, kind) for kind in fight.laid if fight.pack.terrain[kind].spreads_to}
    spread = [kind for kind, squares in reached.items() if _cover(fight, kind, squares)]
    gone = _by_kind(fight, area(fight.encounter.fading.get(fight.encounter.round, "")))
    for kind, squares in gone.items():
        lay(fight, None, squares)
        if leaves := fight.pack.terrain[kind].leaves:
            _cover(fight, leaves, squares)
    if spread or gone:
        fight.emit(GroundChanged(spread, [kind for kind in gone if kind not in spread]))


def threatened(scene: Scene) -> int:
    """Return a mask of the squares that a spreading hazard is about to take."""
    kinds, found = scene.pack.terrain, 0
    for kind in scene.encounter.terrain:
        if kinds[kind].spreads_to and kinds[kind].hazard:
            work.spend(1 + len(scene.ground) // SQUARES_PER_WORK_UNIT)
            found |= scene.grid.mask(_takes(scene, kind))
    return found


def _takes(scene: Scene, kind: str) -> set[Square]:
    """Return the squares to which a kind spreads next: a step away, so never through a wall or a closed door."""
    grid, onto = scene.grid, scene.pack.terrain[kind].spreads_to
    edge = _by_kind(scene, grid.squares(grid.around(grid.mask(scene.laid[kind]))))
    return {
        square for under, squares in edge.items() if under != kind and (under or BARE) in onto for square in squares
    }


def _cover(fight: Fight, kind: str, squares: set[Square]) -> bool:
    """Lay terrain that comes by itself, and return whether any did. Closed terrain skips occupied squares."""
    work.spend(1 + len(fight.ground) // SQUARES_PER_WORK_UNIT)
    if fight.pack.terrain[kind].is_closed:
        squares = squares - {who.at for who in fight.combatants if who.present}
    if squares:
        lay(fight, kind, squares)
    return bool(squares)
