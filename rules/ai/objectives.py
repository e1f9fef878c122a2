"""What the goals ask of one combatant. It reads only the goals, which everyone can see, and never another cue."""

from collections.abc import Iterator
from math import dist

from rules.ai.routes import Route
from rules.combat import movement
from rules.combat.goals import aims_of, marked_by, travellers, wanted_at
from rules.combat.legality import has_action
from rules.content.moments import AtRound, Reaches
from rules.model.commands import LEAD, Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.grid import area, distance
from rules.util.names import fold
from rules.util.terms import Square

NEARLY_THERE = 2  # moves from where a goal wants them
BUSY = 3  # how many squares farther off someone with a foe beside them counts, in choosing who leads


class Objectives:
    """At one moment."""

    def __init__(self, scene: Scene, who: Combatant) -> None:
        self.scene, self.who = scene, who
        self.enemies = scene.enemies(who)
        self._enemy_ids = {enemy.id for enemy in self.enemies}
        self.rivals = list(dict.fromkeys(enemy.side for enemy in self.enemies))
        self.zone = wanted_at(scene, who.side, who)
        deadlines = [
            (cue.when.round, goal.side) for cue, goal in scene.encounter.goals if isinstance(cue.when, AtRound)
        ]
        first = min(deadlines, key=lambda deadline: deadline[0], default=None)
        self.can_wait = first is not None and fold(first[1]) == fold(who.side)
        self.is_pressed = first is not None and not self.can_wait

    def lets_go_to(self, square: Square) -> bool:
        """Those who have arrived stay, and fight from there."""
        return self.who.at not in self.zone or square in self.zone

    @property
    def has_errand(self) -> bool:
        return self.who.at not in self.zone if self.zone else self._charge() is not None

    def marks(self) -> list[Combatant]:
        """Those whom their side wins by bringing down, the nearest first."""
        return self._nearest_first(marked_by(self.scene, self.who.side))

    def threats(self) -> list[Combatant]:
        """The enemies who are about to win by a goal of their own, the nearest first."""
        return self._nearest_first(
            [each for side in self.rivals for each in (*self._hunters(side), *self._runners(side))]
        )

    def channel_tasks(self) -> Iterator[Play]:
        """The moves that get them, or one whom they should lead, to where a goal wants them."""
        scene, who = self.scene, self.who
        if self.zone:
            if who.at not in self.zone:
                yield from self._making_for(self._mask(self.zone) & ~movement.occupied(scene, who))
        elif charge := self._charge():
            if scene.grid.reaches(who.at, charge.at, 1):
                yield from self._leading(charge)
            else:
                yield from self._making_for(scene.grid.around(scene.grid.bit(charge.at)) & ~movement.occupied(scene))

    def _nearest_first(self, others: list[Combatant]) -> list[Combatant]:
        return sorted({each.id: each for each in others}.values(), key=lambda each: distance(self.who.at, each.at))

    def _mask(self, squares: frozenset[Square]) -> int:
        grid = self.scene.grid
        return grid.mask(filter(grid.contains, squares)) & grid.floor

    def _hunters(self, side: str) -> Iterator[Combatant]:
        """Those who could strike, on their next turn, at a friend or a bystander whom their goal names."""
        scene = self.scene
        foes = self._enemy_ids | {each.id for each in marked_by(scene, self.who.side)}
        wards = [each for each in marked_by(scene, side) if each.id not in foes]
        for enemy in self.enemies if wards else ():
            body = scene.body(enemy)
            reach = body.weapon.range + body.speed if body.weapon else 0
            if enemy.side == side and any(distance(enemy.at, ward.at) <= reach for ward in wards):
                yield enemy

    def _runners(self, side: str) -> Iterator[Combatant]:
        """Those who are nearly where their goal wants them, and those beside anyone whom it wants led there."""
        scene = self.scene
        for moment in aims_of(scene, side):
            if not isinstance(moment, Reaches):
                continue
            zone = area(moment.squares)
            for each in travellers(scene, moment):
                if each.at in zone:
                    continue
                if each.role:
                    yield from (foe for foe in self.enemies if foe.side == side and distance(foe.at, each.at) <= 1)
                elif each.id in self._enemy_ids and self._is_nearly_in(zone, each):
                    yield each

    def _is_nearly_in(self, zone: frozenset[Square], runner: Combatant) -> bool:
        work.spend(1 + len(zone) // 40)
        near = NEARLY_THERE * self.scene.body(runner).speed
        return any(distance(runner.at, square) <= near for square in zone)

    def _charge(self) -> Combatant | None:
        """The bystander or object that it falls to them to lead. Each gets one leader, and the rest fight."""
        scene, who = self.scene, self.who
        if not has_action(scene.pack, LEAD):
            return None
        free = [who, *filter(self._would_lead, scene.allies(who))]
        for each in scene.combatants:
            if each.role and (zone := wanted_at(scene, who.side, each)) and each.at not in zone:
                leader = min(free, key=lambda friend: (self._trouble(friend, each), friend.id))
                if leader is who:
                    return each
                free.remove(leader)
        return None

    def _would_lead(self, friend: Combatant) -> bool:
        """There is no telling what a person will do, so it is not left to them."""
        scene = self.scene
        by_tactics = friend.owner is None or friend.owner in scene.encounter.away
        return by_tactics and not (
            scene.pack.tactics_of(friend.sheet).by_habit or wanted_at(scene, friend.side, friend)
        )

    def _trouble(self, friend: Combatant, charge: Combatant) -> int:
        work.spend(1 + len(self.enemies) // 20)
        engaged = any(distance(friend.at, enemy.at) <= 1 for enemy in self.enemies)
        return distance(friend.at, charge.at) + BUSY * engaged

    def _making_for(self, goal: int) -> Iterator[Play]:
        yield from Route(self.scene, self.who, goal).strides()

    def _leading(self, charge: Combatant) -> Iterator[Play]:
        scene, who = self.scene, self.who
        if (move := scene.pack.cards[LEAD].move) is None:
            return
        squares = movement.allowance(scene, who, move)
        route = Route(scene, who, self._mask(wanted_at(scene, who.side, charge)))
        best, least = None, (route.left_from(charge.at), route.left_from(who.at))
        for square in sorted(movement.reachable(scene, who, squares), key=lambda square: dist(square, who.at)):
            follows = movement.follows_to(scene, who, charge, square, squares)
            if follows and (left := (route.left_from(follows), route.left_from(square))) < least:
                best, least = square, left
        if best:
            yield Play(actor=who.id, card=LEAD, to=best, leads=charge.id)
