"""What the ground is worth: to stand on, to be pushed over, and to lay under someone."""

from collections.abc import Iterator

from rules.ai.damage_estimate import POINT, mean_harm
from rules.combat.checks import held
from rules.combat.map.ground import threatened
from rules.combat.map.pushing import push_path
from rules.content.language import LayTerrain
from rules.content.tables import Terrain
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import distance
from rules.util.terms import Square


def shoots(scene: Scene, who: Combatant) -> bool:
    weapon = scene.body(who).weapon
    return weapon is not None and weapon.mode == "ranged"


def of_standing(scene: Scene, who: Combatant, ground: Terrain | None) -> float:
    """Score standing in this terrain for a round, compared with bare ground."""
    if ground is None:
        return 0
    points = 0 if who.role else ground.hit + ground.dodge + ground.obscures
    if ground.guard_against_shots and any(shoots(scene, foe) for foe in scene.enemies(who)):
        points += ground.guard_against_shots
    return points * POINT - _harm_of_hazard(scene, who, ground)


class Blaze:
    """Where a hazard is spreading. `ahead` is a mask of the squares that it takes next."""

    def __init__(self, scene: Scene, who: Combatant) -> None:
        grid = self._grid = scene.grid
        self.ahead = threatened(scene)
        kinds = {kind: scene.pack.terrain[kind] for kind in scene.encounter.terrain if self.ahead}
        spreading = {name: kind for name, kind in kinds.items() if kind.spreads_to and kind.hazard}
        self._harm = max((_harm_of_hazard(scene, who, kind) for kind in spreading.values()), default=0)
        burning = grid.mask(square for name in spreading for square in scene.laid[name])
        self._shunned = 0 if grid.bit(who.at) & grid.hazards else self.ahead | burning

    def harm_at(self, square: Square) -> float:
        return self._harm if self._grid.bit(square) & self.ahead else 0

    def forbids(self, square: Square) -> bool:
        """Return whether a mere move should not end here. Only someone who is burning has nothing to lose by it."""
        return bool(self._grid.bit(square) & self._shunned)


def harm_of_push(scene: Scene, pusher: Square, who: Combatant, squares: int) -> float:
    """Estimate the harm that terrain does to someone who is pushed. A fall puts them out of the fight."""
    way, obstacle = push_path(scene, pusher, who, squares)
    harm = sum(_harm_of_hazard(scene, who, scene.ground.get(square)) for square in way)
    if way:
        before, after = (of_standing(scene, who, scene.ground.get(square)) for square in (who.at, way[-1]))
        harm += before - after
    if isinstance(obstacle, Terrain) and (stat := obstacle.fall):
        harm += 1 if who.role == "object" else 1 - (held(scene.numbers, who.sheet.stat(stat)) - 1) / 100
    return harm


def harms_of_laying(scene: Scene, effect: LayTerrain, centre: Square) -> Iterator[tuple[Combatant, float]]:
    """Yield each combatant who would be left standing in newly laid terrain, with the harm to them."""
    ground = scene.pack.terrain[effect.terrain]
    for who in () if ground.is_closed else scene.combatants:
        near = distance(who.at, centre) <= effect.radius and scene.grid.in_sight(centre, who.at)
        if near and who.standing and who.at not in scene.ground:
            # Hand to hand, what obscures hinders their foe as much as it does them.
            mutual = 0 if who.role or shoots(scene, who) else ground.obscures * POINT
            yield who, mutual - of_standing(scene, who, ground)


def _harm_of_hazard(scene: Scene, who: Combatant, ground: Terrain | None) -> float:
    if ground is None or (hazard := ground.hazard) is None:
        return 0
    return mean_harm(scene, who, hazard.dp, hazard.damage, hazard.speed, hazard.style)
