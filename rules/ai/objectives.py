"""What the goals ask of one combatant, and routes across the map. Secret cues are never read."""

from collections.abc import Iterator
from itertools import islice
from math import dist

from rules.ai.doors import Breach, opening_toward
from rules.combat.choosing.legality import has_action
from rules.combat.goals import aims_of, marked_by, travellers, wanted_at
from rules.combat.map import movement
from rules.combat.map.doors import doors_at
from rules.combat.map.ground import threatened
from rules.content.moments import AtRound, Reaches
from rules.model.commands import LEAD, MOVE, SPRINT, Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.grid import area, distance
from rules.util.names import fold
from rules.util.terms import Square

NEARLY_THERE = 2  # moves from where a goal wants them
MAKING_WAY = 2  # squares, to lead someone out of a doorway
BUSY = 3  # how many squares farther off someone with a foe beside them counts, in choosing who leads


class Objectives:
    """What the goals ask of one combatant, at one moment."""

    def __init__(self, scene: Scene, who: Combatant) -> None:
        self.scene, self.who = scene, who
        self.enemies = scene.enemies(who)
        self._enemy_ids = {enemy.id for enemy in self.enemies}
        self.rivals = list(dict.fromkeys(enemy.side for enemy in self.enemies))
        self.zone = wanted_at(scene, who.side, who)
        deadlines = [
            (cue.awaits.round, goal.side) for cue, goal in scene.encounter.goals if isinstance(cue.awaits, AtRound)
        ]
        first = min(deadlines, key=lambda deadline: deadline[0], default=None)
        self.can_wait = first is not None and fold(first[1]) == fold(who.side)
        self.is_pressed = first is not None and not self.can_wait

    @property
    def is_shut_in(self) -> bool:
        """Whether a door that they cannot simply open keeps them from where a goal wants them."""
        return bool(self.zone and Breach(self.scene, self.who, self._mask(self.zone)).before)

    def lets_go_to(self, square: Square) -> bool:
        """Return whether the goals allow a move to this square. Those who have arrived stay, and fight from there."""
        return self.who.at not in self.zone or square in self.zone

    @property
    def has_destination(self) -> bool:
        return self.who.at not in self.zone if self.zone else self._one_to_lead() is not None

    def marks(self) -> list[Combatant]:
        """Return those whom the side wins by bringing down, the nearest first."""
        return self._nearest_first(marked_by(self.scene, self.who.side))

    def threats(self) -> list[Combatant]:
        """Return the enemies who are about to win by a goal of their own, the nearest first."""
        return self._nearest_first(
            [each for side in self.rivals for each in (*self._hunters(side), *self._runners(side))]
        )

    def moves(self) -> Iterator[Play]:
        """Yield the moves that get the combatant, or one whom they should lead, to where a goal wants them."""
        scene, who = self.scene, self.who
        if self.zone:
            if who.at not in self.zone:
                yield from Route(scene, who, self._mask(self.zone) & ~movement.occupied(scene, who)).strides()
                yield from breaking_through(scene, who, self._mask(self.zone))
        elif charge := self._one_to_lead():
            # Every lock comes first, or they would go to and fro between the door and their charge.
            if locked := self._locked_off(charge):
                if Breach(scene, who, locked).before == scene.grid.bit(charge.at):  # who must make way first
                    for square in movement.reachable(scene, who, MAKING_WAY):
                        yield Play(actor=who.id, card=LEAD, to=square, leads=charge.id)
                yield from breaking_through(scene, who, locked)
            elif scene.grid.reaches(who.at, charge.at, 1):
                yield from self._leading(charge)
            else:
                beside = scene.grid.around(scene.grid.bit(charge.at)) & ~movement.occupied(scene)
                yield from Route(scene, who, beside).strides()
        else:
            yield from self._tries_for_the_leader()

    def _nearest_first(self, others: list[Combatant]) -> list[Combatant]:
        return sorted({each.id: each for each in others}.values(), key=lambda each: distance(self.who.at, each.at))

    def _mask(self, squares: frozenset[Square]) -> int:
        grid = self.scene.grid
        return grid.mask(filter(grid.contains, squares)) & grid.floor

    def _hunters(self, side: str) -> Iterator[Combatant]:
        """Yield a side's members who could, next turn, strike a friend or bystander whom their goal names."""
        scene = self.scene
        foes = self._enemy_ids | {each.id for each in marked_by(scene, self.who.side)}
        wards = [each for each in marked_by(scene, side) if each.id not in foes]
        for enemy in self.enemies if wards else ():
            body = scene.body(enemy)
            reach = body.weapon.range + body.speed if body.weapon else 0
            if enemy.side == side and any(distance(enemy.at, ward.at) <= reach for ward in wards):
                yield enemy

    def _runners(self, side: str) -> Iterator[Combatant]:
        """Yield a side's members who are nearly at their goal, or beside someone whom it wants led there."""
        scene = self.scene
        for moment in aims_of(scene, side):
            if not isinstance(moment, Reaches):
                continue
            zone = area(moment.squares)
            for each in travellers(scene, moment):
                if each.at in zone:
                    continue
                if each.role:
                    yield from (foe for foe in self.enemies if foe.side == side and scene.grid.is_near(foe.at, each.at))
                elif each.id in self._enemy_ids and self._is_nearly_in(zone, each):
                    yield each

    def _is_nearly_in(self, zone: frozenset[Square], runner: Combatant) -> bool:
        work.spend(1 + len(zone) // 40)
        near = NEARLY_THERE * self.scene.body(runner).speed
        return any(distance(runner.at, square) <= near for square in zone)

    def _one_to_lead(self) -> Combatant | None:
        """Return the bystander or object that this combatant should lead. Each gets one leader; the rest fight."""
        scene, who = self.scene, self.who
        if not has_action(scene.pack, LEAD):
            return None
        free = [who, *filter(self._would_lead, scene.allies(who))]
        for each in scene.combatants:
            if each.role and (zone := wanted_at(scene, who.side, each)) and each.at not in zone:
                leader = min(free, key=lambda friend: (self._cost_to_lead(friend, each), friend.id))
                if leader is who:
                    return each
                free.remove(leader)
        return None

    def _would_lead(self, friend: Combatant) -> bool:
        """Return whether a friend's tactics would lead someone. A person cannot be counted on to."""
        scene = self.scene
        by_tactics = friend.owner is None or friend.owner in scene.encounter.away
        return by_tactics and not (
            scene.pack.tactics_of(friend.sheet).by_habit or wanted_at(scene, friend.side, friend)
        )

    def _cost_to_lead(self, friend: Combatant, charge: Combatant) -> int:
        work.spend(1 + len(self.enemies) // 20)
        engaged = any(self.scene.grid.is_near(friend.at, enemy.at) for enemy in self.enemies)
        return distance(friend.at, charge.at) + (BUSY if engaged else 0)

    def _locked_off(self, charge: Combatant) -> int:
        """Return the mask of a charge's square, or else of where they are wanted, if a door must be forced for it."""
        scene, who = self.scene, self.who
        goals = scene.grid.bit(charge.at), self._mask(wanted_at(scene, who.side, charge))
        return next((goal for goal in goals if Breach(scene, who, goal).before), 0)

    def _tries_for_the_leader(self) -> Iterator[Play]:
        """Yield tries at a lock in a leader's way, by whoever stands at it: there may be no room for two."""
        scene, who = self.scene, self.who
        for each in scene.combatants if doors_at(scene, who.at) else ():
            if each.role and wanted_at(scene, who.side, each) and (locked := self._locked_off(each)):
                yield from Breach(scene, who, locked).attempts()

    def _leading(self, charge: Combatant) -> Iterator[Play]:
        scene, who = self.scene, self.who
        if (move := scene.pack.cards[LEAD].move) is None:
            return
        squares = movement.allowance(scene, who, move)
        home = self._mask(wanted_at(scene, who.side, charge))
        route = Route(scene, who, home)
        best: Play | None = None
        least = (route.left_from(charge.at), route.left_from(who.at))
        for square in sorted(movement.reachable(scene, who, squares), key=lambda square: dist(square, who.at)):
            follows = movement.follows_to(scene, who, charge, square, squares)
            if follows and (left := (route.left_from(follows), route.left_from(square))) < least:
                best, least = Play(actor=who.id, card=LEAD, to=square, leads=charge.id), left
                if follows == charge.at:  # only getting round to its far side
                    best = Play(actor=who.id, card=MOVE, to=square)
        if best:
            yield best
        yield from opening_toward(scene, who, home)
        grid = scene.grid_for(who)
        for square in grid.squares(grid.through_doors(grid.bit(charge.at))):  # their charge stands in the doorway
            if route.left_from(square) < route.left_from(charge.at):
                yield Play(actor=who.id, card=MOVE, to=square)


def breaking_through(scene: Scene, who: Combatant, goal: int) -> Iterator[Play]:
    """Yield tries at the door that keeps someone from a mask of squares, or else moves toward it."""
    breach = Breach(scene, who, goal)
    if breach.before & scene.grid.bit(who.at):
        yield from breach.attempts()
    elif breach.before:
        yield from Route(scene, who, breach.before & ~movement.occupied(scene) or breach.before).strides()


class Route:
    """A path to any square of the mask `goal`. It avoids enemies if it can, and crosses a hazard only if it must."""

    def __init__(self, scene: Scene, who: Combatant, goal: int) -> None:
        self.scene, self.who, grid = scene, who, scene.grid_for(who)
        here = grid.bit(who.at)
        for blocked in dict.fromkeys((movement.barred(scene, who) | grid.hazards, grid.hazards, 0)):
            self._rings = list(grid.flood(goal, blocked & ~here))
            if sum(self._rings) & here:
                break
        self.is_hazardous = bool(grid.hazards) and not blocked

    def left_from(self, square: Square) -> float:
        """Return the cost of the rest of the route from a square."""
        bit = self.scene.grid.bit(square)
        return next((cost for cost, ring in enumerate(self._rings) if ring & bit), float("inf"))

    def strides(self) -> list[Play]:
        """Return a Move and a Sprint along the route, the better first. A spare action favours Move, which is quick."""
        scene, who, grid = self.scene, self.who, self.scene.grid
        moves = {name: move for name in (MOVE, SPRINT) if (move := scene.pack.cards[name].move)}
        ends = [(name, to) for name, move in moves.items() if (to := self._step(movement.allowance(scene, who, move)))]
        if scene.actions_left(who) <= 1:
            ends.sort(key=lambda end: self.left_from(end[1]))
        ends.sort(key=lambda end: bool(grid.bit(end[1]) & grid.hazards))
        return [Play(actor=who.id, card=name, to=to) for name, to in ends]

    def _step(self, squares: int) -> Square | None:
        """Return where a move of this length gets farthest, clear of hazards if it can. None if it gets no nearer."""
        scene, who, grid = self.scene, self.who, self.scene.grid_for(self.who)
        stops = movement.stops(scene, who, squares)
        if self.is_hazardous:
            barred, taken = movement.barred(scene, who), movement.occupied(scene, who)
            stops += [ring & ~taken for ring in islice(grid.rings(who.at, barred), squares + 1)]
            stops.append(grid.around(grid.bit(who.at)) & ~taken)  # one step is always allowed
        left = self.left_from(who.at)
        nearer = self._rings[: int(left)] if left < len(self._rings) else []
        grounds = ~(grid.hazards | threatened(scene)), ~grid.hazards, grid.hazards
        ends = (ring & stop & ground for ground in grounds for ring in nearer for stop in stops)
        found = grid.squares(next(filter(None, ends), 0))
        return min(found, key=lambda square: abs(square[0] - who.at[0]) + abs(square[1] - who.at[1]), default=None)
