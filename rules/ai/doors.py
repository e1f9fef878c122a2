"""Getting past walls: who is nearest by the way round, and which door to force when there is no way."""

from collections.abc import Iterator

from rules.combat.map.doors import crossed
from rules.model.commands import Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import Grid
from rules.util.walls import DoorState

# Whoever has no hands can break a lock, but not lift a latch, so they look for a way by locked doors alone first.
_ANY_DOOR: tuple[DoorState, ...] = ("shut", "locked")
_NO_LATCH: tuple[DoorState, ...] = ("locked",)


def nearest_by_path(scene: Scene, who: Combatant, others: list[Combatant]) -> list[Combatant]:
    """Sort by the length of the walk. Whoever is nearest as the crow flies changes at each turn of a corridor."""
    if len(others) < 2 or not scene.has_rooms:
        return others
    grid = scene.grid_for(who)
    left, found = grid.mask(each.at for each in others) & grid.region_of(who.at), []
    for ring in grid.rings(who.at):
        if ring & left:
            found += [each for each in others if grid.bit(each.at) & ring]
        if not (left := left & ~ring):
            break
    reached = {each.id for each in found}
    return found + [each for each in others if each.id not in reached]


class Breach:
    """The next door between someone and a mask of squares, if only doors keep them from all of it.

    `before` has the squares on their side of that door, or none.
    """

    def __init__(self, scene: Scene, who: Combatant, goal: int) -> None:
        self.scene, self.who = scene, who
        self.before = self._beyond = 0
        self._grid: Grid = scene.grid_for(who)
        if not scene.encounter.doors or (region := self._grid.region_of(who.at)) & goal:
            return
        for states in (_ANY_DOOR,) if scene.body(who).hands else (_NO_LATCH, _ANY_DOOR):
            grid = self._grid = scene.grid_passing(*states)
            if grid.region_of(who.at) & goal:
                exits = grid.through_doors(region) & ~region
                self._beyond = next((ring & exits for ring in grid.flood(goal) if ring & exits), 0)
                self.before = grid.through_doors(self._beyond) & region
                return

    def attempts(self) -> Iterator[Play]:
        return _attempts(self.scene, self.who, self._grid, self._beyond)


def opening_toward(scene: Scene, who: Combatant, goal: int) -> Iterator[Play]:
    """Yield the opening of a shut door that they are at, if the way to a mask of squares lies through it.

    A move cannot open one that is manned, and leading is too slow to.
    """
    grid = scene.grid_for(who)
    if beyond := grid.through_doors(here := grid.bit(who.at)):
        first = next((ring for ring in grid.flood(goal) if ring & (beyond | here)), 0)
        yield from _attempts(scene, who, grid, first & beyond)


def _attempts(scene: Scene, who: Combatant, grid: Grid, beyond: int) -> Iterator[Play]:
    """Yield the plays that would open a door between them and a mask of squares, the likeliest first."""
    steps = grid.squares(grid.through_doors(grid.bit(who.at)) & beyond)
    for door in dict.fromkeys(door for step in steps for door in crossed(scene, who.at, step)):
        ways = {
            name: who.sheet.stat(effect.stat) if effect.stat else float("inf")
            for name, card in scene.pack.cards.items()
            if "innate" in card.tags and (effect := card.door)
            if (effect.was, effect.becomes) == (door.state, "open")
        }
        for name in sorted(ways, key=lambda name: -ways[name]):
            yield Play(actor=who.id, card=name, door=door.number)
