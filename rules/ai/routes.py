"""The way to somewhere that may be many moves off."""

from itertools import islice

from rules.combat import movement
from rules.model.commands import MOVE, SPRINT, Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import Square


class Route:
    """To any square of the mask `goal`. It goes round enemies if it can, and through a hazard only if it must."""

    def __init__(self, scene: Scene, who: Combatant, goal: int) -> None:
        self.scene, self.who, grid = scene, who, scene.grid
        here = grid.bit(who.at)
        for blocked in dict.fromkeys((movement.barred(scene, who) | grid.hazards, grid.hazards, 0)):
            self._rings = list(grid.flood(goal, blocked & ~here))
            if sum(self._rings) & here:
                break
        self.is_hazardous = bool(grid.hazards) and not blocked

    def left_from(self, square: Square) -> float:
        """What the rest of the way costs."""
        bit = self.scene.grid.bit(square)
        return next((cost for cost, ring in enumerate(self._rings) if ring & bit), float("inf"))

    def strides(self) -> list[Play]:
        """The better first. With an action to spare that is the Move, since a Sprint or a blow can follow it."""
        scene, who, grid = self.scene, self.who, self.scene.grid
        moves = {name: move for name in (MOVE, SPRINT) if (move := scene.pack.cards[name].move)}
        ends = [(name, to) for name, move in moves.items() if (to := self._step(movement.allowance(scene, who, move)))]
        if scene.actions_left(who) <= 1:
            ends.sort(key=lambda end: self.left_from(end[1]))
        ends.sort(key=lambda end: bool(grid.bit(end[1]) & grid.hazards))
        return [Play(actor=who.id, card=name, to=to) for name, to in ends]

    def _step(self, squares: int) -> Square | None:
        """Where a move of this length gets farthest, clear of hazards if it can be. None if it gets no nearer."""
        scene, who, grid = self.scene, self.who, self.scene.grid
        stops = movement.stops(scene, who, squares)
        if self.is_hazardous:
            barred, taken = movement.barred(scene, who), movement.occupied(scene, who)
            stops += [ring & ~taken for ring in islice(grid.rings(who.at, barred), squares + 1)]
            stops.append(grid.around(grid.bit(who.at)) & ~taken)  # one step is always allowed
        left = self.left_from(who.at)
        nearer = self._rings[: int(left)] if left < len(self._rings) else []
        ends = (ring & stop & ground for ground in (~grid.hazards, grid.hazards) for ring in nearer for stop in stops)
        found = grid.squares(next(filter(None, ends), 0))
        return min(found, key=lambda square: abs(square[0] - who.at[0]) + abs(square[1] - who.at[1]), default=None)
