"""Terrain as it is laid, and what it does to whoever is in it."""

from collections.abc import Iterable

from rules.combat.attacks import suffer_hazard
from rules.combat.checks import check
from rules.combat.conditions import fall
from rules.combat.fight import Fight
from rules.content.language import LayTerrain
from rules.content.terrain import WALL, Terrain
from rules.model.events import GroundLaid
from rules.model.state import Combatant
from rules.util.grid import blocks, distance
from rules.util.terms import Square


def lay(fight: Fight, kind: str | None, squares: Iterable[Square]) -> None:
    """With no kind, the squares are left bare."""
    covered = set(squares)
    laid = {each: set(old) - covered for each, old in fight.laid.items()}
    if kind:
        laid[kind] = laid.get(kind, set()) | covered
    fight.encounter.walls = tuple(sorted(laid.pop(WALL, ())))
    fight.encounter.terrain = {each: tuple(sorted(found)) for each, found in laid.items() if found}
    fight.forget_map()


def lay_around(fight: Fight, by: Combatant, centre: Square, effect: LayTerrain) -> None:
    """It goes round nobody's corner, and what cannot be stood on spares the squares that are."""
    grid, closed = fight.grid, fight.pack.terrain[effect.terrain].is_closed
    taken = {who.at for who in fight.combatants if who.present} if closed else set()
    squares = [
        square
        for square in grid.squares(grid.floor)
        if distance(square, centre) <= effect.radius
        and square not in fight.ground
        and square not in taken
        and grid.in_sight(centre, square)
    ]
    if squares:
        lay(fight, effect.terrain, squares)
        fight.emit(GroundLaid(by.id, effect.terrain, blocks(squares)))


def endure(fight: Fight, who: Combatant, square: Square) -> None:
    """What comes of entering this square, or of starting a turn on it."""
    if (terrain := fight.ground.get(square)) and terrain.hazard:
        suffer_hazard(fight, who, terrain.name, terrain.hazard)


def teeter(fight: Fight, who: Combatant, brink: Terrain) -> None:
    """Whoever is down, and an object, cannot keep their footing."""
    can_hold = who.standing and who.role != "object"
    if brink.fall and not (can_hold and check(fight, who, brink.fall, brink.name, occasion="keep_footing")):
        fall(fight, who, brink.name)
