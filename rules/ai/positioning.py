"""Where tactics choose to stand: away from a crowd, out of a hazard, or on better ground to strike from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from math import inf

from rules.ai.damage_estimate import TURN
from rules.ai.scoring import NUDGE
from rules.ai.terrain_value import Blaze, of_standing
from rules.combat.aid import protector_of
from rules.combat.map import free_attacks, movement
from rules.content.definitions import Card
from rules.content.pack import Tactics
from rules.model.commands import MOVE, Play, cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.grid import distance
from rules.util.terms import Square

MAX_TARGETS = 3  # weighed for each card, the nearest first
FREE_ATTACK = TURN / 2  # what drawing one costs


@dataclass(slots=True)
class Positioning:
    """The moves that would improve one combatant's position. The caller checks that they are legal."""

    scene: Scene
    who: Combatant
    tactics: Tactics
    enemies: list[Combatant]
    quarry: list[Combatant]  # the enemies that they mean to strike at
    reach: int  # of their longest reusable attack
    blaze: Blaze

    def can_strike_from(self, square: Square) -> bool:
        work.spend(1 + len(self.quarry) // 4)
        return any(self.scene.grid.reaches(square, enemy.at, self.reach) for enemy in self.quarry)

    def _crowding(self, square: Square) -> int:
        work.spend(len(self.enemies) // 25)
        too_near = self.tactics.keeps_away
        return sum([distance(square, enemy.at) <= too_near for enemy in self.enemies])

    def backing_away(self, cards: dict[str, Card]) -> Iterator[Play]:
        """Yield a move to a less crowded square that still has a foe in reach, if it draws no free attack."""
        scene, who = self.scene, self.who
        crowd = self._crowding(who.at) if self.tactics.keeps_away else 0
        if crowd <= self.tactics.tolerates or protector_of(scene, who, who):
            return
        threats = free_attacks.free_attackers(scene, who, None)
        for name, card in {MOVE: scene.pack.cards[MOVE], **cards}.items():
            if card.move is None or "quick" not in card.tags or (threats and card.move.draws_attacks):
                continue
            rings = movement.stops(scene, who, movement.allowance(scene, who, card.move))[1:]
            best, least = None, crowd
            for square in chain.from_iterable(map(scene.grid.squares, rings)):
                if (crowding := self._crowding(square)) < least and self.can_strike_from(square):
                    best, least = square, crowding
                    if least <= self.tactics.tolerates:
                        break
            if best:
                yield cached_play(who.id, name, to=best)

    def is_in_hazard(self) -> bool:
        return bool(self.scene.grid.bit(self.who.at) & (self.scene.grid.hazards | self.blaze.ahead))

    def _stride(self) -> int:
        move = self.scene.pack.cards[MOVE].move
        return movement.allowance(self.scene, self.who, move) if move else 0

    def _ground_value(self, square: Square) -> float:
        return of_standing(self.scene, self.who, self.scene.ground.get(square)) - self.blaze.harm_at(square)

    def _steps(self, squares: list[Square], to_beat: float) -> Iterator[Play]:
        """Yield moves to the squares that score above `to_beat`, counting free attacks, the best first."""
        scene, who = self.scene, self.who
        worths = {
            square: footing - FREE_ATTACK * len(free_attacks.free_attackers(scene, who, square))
            for square in squares
            if (footing := self._ground_value(square)) > to_beat
        }
        for square in sorted(worths, key=lambda square: -worths[square]):
            if worths[square] > to_beat:
                yield cached_play(who.id, MOVE, to=square)

    def better_ground(self, *, has_spare_action: bool) -> Iterator[Play]:
        """Yield moves to better terrain to strike from. Only leaving a hazard is worth the last action."""
        scene, who, grid = self.scene, self.who, self.scene.grid
        burning, stride = self.is_in_hazard(), self._stride()
        if not (has_spare_action or burning):
            return
        usual: Square | None = who.at
        if not self.can_strike_from(who.at):
            ends = (movement.into_reach(scene, who, foe.at, self.reach, stride) for foe in self.quarry[:MAX_TARGETS])
            usual = next(filter(None, ends), None)
        if usual is None:
            return
        to_beat = -inf if burning else self._ground_value(usual) + NUDGE
        crowd = inf if burning else max(self._crowding(usual), self.tactics.tolerates)
        better = [
            square
            for square in movement.reachable(scene, who, stride)
            if self._ground_value(square) > to_beat and self._crowding(square) <= crowd and self.can_strike_from(square)
        ]
        yield from self._steps(better, to_beat)
        # If there is no safe square to strike from at all, they would only have to come back.
        if burning and any(
            map(self.can_strike_from, grid.squares(grid.floor & ~grid.hazards & ~movement.occupied(scene)))
        ):
            yield from self.out_of_hazard()

    def out_of_hazard(self) -> Iterator[Play]:
        if self.is_in_hazard():
            yield from self._steps(movement.reachable(self.scene, self.who, self._stride()), -inf)
