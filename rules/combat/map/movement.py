"""Movement: where a combatant can go, the safest step, leading, and the terrain that is laid or suffered."""

from itertools import islice

from rules.combat.attacks import strike
from rules.combat.awareness import notices_within
from rules.combat.fight import Fight
from rules.combat.goals import wanted_at
from rules.combat.map import doors
from rules.combat.map.free_attacks import break_away, free_attackers, posture_of
from rules.combat.map.ground import lay, threatened
from rules.content.definitions import Card
from rules.content.language import LayTerrain, Move
from rules.model.events import GroundLaid, Moved
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.grid import blocks, distance
from rules.util.numbers import floor
from rules.util.terms import Square
from rules.util.walls import Door


def allowance(scene: Scene, who: Combatant, move: Move) -> int:
    squares = max(1, floor(scene.body(who).speed * move.factor))
    return min(squares, move.squares or squares)


def advance(scene: Scene, who: Combatant, card: Card) -> int:
    """Return how far a card such as Charge closes in before it strikes."""
    return floor(scene.body(who).speed * card.advance)


def occupied(scene: Scene, but: Combatant | None = None) -> int:
    return scene.grid.mask([other.at for other in scene.combatants if other.status == "standing" and other is not but])


def barred(scene: Scene, who: Combatant) -> int:
    return scene.grid.mask([enemy.at for enemy in scene.enemies(who)])


def stops(scene: Scene, who: Combatant, squares: int, braved: int = 0) -> list[int]:
    """Return masks, by cost, of the squares where a move can end clear of hazards.

    It may cross allies, and the hazards in the mask `braved`.
    """
    grid, taken = scene.grid_for(who), occupied(scene, who) | braved
    blocked = barred(scene, who) | grid.hazards & ~braved
    rings = list(islice(grid.rings(who.at, blocked), squares + 1))
    if squares and (steep := grid.around(rings[0]) & ~blocked & ~sum(rings)):  # one step is always allowed
        rings[-1] |= steep
    return [ring & ~taken for ring in rings]


def hazards_entered(scene: Scene, who: Combatant, to: Square, squares: int) -> list[Square] | None:
    """Return the hazards on the safest way to a free square, or None if it is out of reach."""
    grid = scene.grid_for(who)
    if grid.bit(to) & sum(stops(scene, who, squares)):
        return []
    way = grid.way(who.at, to, squares, barred(scene, who)) if grid.hazards else None
    return None if way is None else [square for square in way if grid.bit(square) & grid.hazards]


def reachable(scene: Scene, who: Combatant, squares: int) -> list[Square]:
    return [square for ring in stops(scene, who, squares)[1:] for square in scene.grid.squares(ring)]


def _straightest(squares: list[Square], start: Square, goal: Square) -> Square:
    (ax, ay), (bx, by) = start, goal
    return min(squares, key=lambda s: (s[0] - ax) ** 2 + (s[1] - ay) ** 2 + (s[0] - bx) ** 2 + (s[1] - by) ** 2)


def safest(scene: Scene, who: Combatant, squares: int, stride: int, *, draws_attacks: bool = True) -> int:
    """Narrow a mask of squares that would all serve down to the safest to step to, in a move of up to `stride`.

    The dangers, worst first: free attacks, a spreading fire, opening a door, the sight of foes who are unaware, a
    foe's reach, poor ground, a brink, and the reach of more foes.
    """
    if not squares & (squares - 1):
        return squares
    grid, enemies = scene.grid, scene.enemies(who)
    work.spend(len(enemies) // 4)
    zones = {enemy.id: grid.within_reach_of(enemy.at, _melee_reach(scene, enemy)) for enemy in enemies}
    here = grid.bit(who.at)
    engaged = draws_attacks and any(zone & here and squares & ~zone for zone in zones.values())
    provoking = [squares & ~zones[holder.id] for holder in free_attackers(scene, who, None)] if engaged else []
    beset = _overlaps([zone & squares for zone in zones.values() if zone & squares])
    rousing = past_doors(scene, who, stride), *_overlaps([_watched(scene, enemy, squares) for enemy in enemies])
    for danger in (*_overlaps(provoking), threatened(scene), *rousing, *beset[:1], grid.poor, grid.brinks, *beset[1:]):
        squares = squares & ~danger or squares
    return squares


def _watched(scene: Scene, who: Combatant, squares: int) -> int:
    """Return those of a mask of squares on which someone who is unaware could notice a foe."""
    if (within := notices_within(scene, who)) is None:
        return 0
    work.spend(squares.bit_count() // 4)
    return scene.grid.mask(at for at in scene.grid.squares(squares) if scene.grid.reaches(who.at, at, within))


def _melee_reach(scene: Scene, who: Combatant) -> int:
    weapon = scene.body(who).weapon
    return weapon.range if weapon and weapon.mode != "ranged" else 1


def _overlaps(masks: list[int]) -> list[int]:
    """Return the squares that are in at least one of the masks, those in at least two, and so on."""
    levels: list[int] = []
    for mask in masks:
        for depth, level in enumerate(levels):
            levels[depth], mask = level | mask, level & mask
        if mask:
            levels.append(mask)
    return levels


def _nearest(scene: Scene, rings: list[int], squares: int, start: Square, goal: Square) -> Square:
    return _straightest(list(scene.grid.squares(next(ring & squares for ring in rings if ring & squares))), start, goal)


def toward(scene: Scene, who: Combatant, goal: Square, squares: int, *, draws_attacks: bool = True) -> Square | None:
    """Return the safest square within a move that is the shortest way from the goal, or None if staying is as good."""
    grid = scene.grid_for(who)
    if not (grid.around(grid.bit(goal)) | grid.through_doors(grid.bit(goal))) & grid.region_of(who.at):
        return None
    rings = stops(scene, who, squares)
    anywhere = sum(rings)
    # A spreading fire's next squares are a last resort.
    for ends in dict.fromkeys((anywhere & ~threatened(scene), anywhere)):
        if best := safest(scene, who, _nearer(scene, who, goal, ends), squares, draws_attacks=draws_attacks):
            return _nearest(scene, rings, best, who.at, goal)
    return None


def _nearer(scene: Scene, who: Combatant, goal: Square, ends: int) -> int:
    """Return those of a mask of squares that are the shortest way from the goal, if that is shorter than from here."""
    grid = scene.grid_for(who)
    here = grid.bit(who.at)
    # If enemies or hazards bar every way, go as near as they allow.
    for blocked in dict.fromkeys((barred(scene, who) | grid.hazards, grid.hazards, 0)):
        for near in islice(grid.rings(goal, blocked), int(goal != who.at), None):
            if near & (here | ends):
                return 0 if near & here else near & ends
    return 0


def into_reach(scene: Scene, who: Combatant, goal: Square, reach: int, squares: int, shunned: int = 0) -> Square | None:
    """Return the nearest of the safest squares that have the goal in reach, leaving out the mask `shunned`."""
    if distance(who.at, goal) > reach + squares:
        return None
    grid = scene.grid_for(who)
    if not (in_reach := grid.within_reach_of(goal, reach) & grid.region_of(who.at) & ~shunned):
        return None
    rings = stops(scene, who, squares)[1:]
    best = safest(scene, who, in_reach & sum(rings), squares)
    return _nearest(scene, rings, best, who.at, goal) if best else None


def away_from_enemies(scene: Scene, who: Combatant, squares: int) -> Square | None:
    """Return the safest square within a move that is farthest from the nearest enemy, or None if staying is as good."""
    enemies = [enemy.at for enemy in scene.enemies(who)]
    ends, doomed = reachable(scene, who, squares), threatened(scene)
    options = [who.at, *([end for end in ends if not scene.grid.bit(end) & doomed] or ends)]
    work.spend(len(options) * len(enemies) // 25)
    room = {square: min([distance(square, enemy) for enemy in enemies], default=0) for square in options}
    if (most := max(room.values())) == room[who.at]:
        return None
    best = safest(scene, who, scene.grid.mask(square for square in options if room[square] == most), squares)
    return next(square for square in options if scene.grid.bit(square) & best)


def off_hazards(scene: Scene, who: Combatant, squares: int) -> Square | None:
    """Return the nearest of the safest squares within a move, if someone is in a hazard or where one spreads next."""
    grid, doomed = scene.grid, threatened(scene)
    if not (here := grid.bit(who.at)) & (grid.hazards | doomed):
        return None
    rings, braved = stops(scene, who, squares)[1:], here & grid.hazards
    for _ in range(squares - 1):  # from the middle of a fire, the way out crosses as little of it as will do
        if any(rings):
            break
        braved |= grid.around(braved) & grid.hazards
        rings = stops(scene, who, squares, braved)[1:]
    ends = sum(rings) & ~doomed or (sum(rings) if here & grid.hazards else 0)
    return _nearest(scene, rings, safest(scene, who, ends, squares), who.at, who.at) if ends else None


def way_to(scene: Scene, who: Combatant, start: Square, to: Square, squares: int) -> list[Square]:
    """Return the squares of a move, from its start. It is empty if the move plainly meets no hazard and no door."""
    blocked = barred(scene, who)
    plain = scene.grid_passing() if scene.encounter.doors else scene.grid
    if plain.hazards or scene.encounter.doors:
        rings = islice(plain.rings(start, blocked | plain.hazards), squares + 1)
        if not plain.bit(to) & sum(rings) and (way := scene.grid_for(who).way(start, to, squares, blocked)):
            return [start, *way]
    return []


def past_doors(scene: Scene, who: Combatant, squares: int) -> int:
    """Return a mask of the squares that a move cannot reach without opening a door."""
    if all(door.state != "shut" for door in scene.encounter.doors):
        return 0
    grid, blocked = scene.grid_passing(), barred(scene, who)
    return ~(sum(islice(grid.rings(who.at, blocked), squares + 1)) | grid.around(grid.bit(who.at)))


def opens_doors_at(scene: Scene, who: Combatant, card: Card) -> int:
    """Return a mask of the squares to which a card takes its player only by opening a door."""
    stride = _stride(scene, who, card)
    return past_doors(scene, who, stride) if stride else 0


def doors_opened(scene: Scene, who: Combatant, card: Card, to: Square) -> list[Door]:
    """Return the doors that a card's player opens on the way to a square."""
    way = way_to(scene, who, who.at, to, _stride(scene, who, card))
    return [door for shut in doors.on_way(scene, way).values() for door in shut]


def _stride(scene: Scene, who: Combatant, card: Card) -> int:
    return allowance(scene, who, card.move) if card.move else advance(scene, who, card)


def move(fight: Fight, who: Combatant, to: Square, *, draws_attacks: bool = True, squares: int = 0) -> None:
    """Move a combatant within an allowance of `squares`, opening doors, and stopping where a hazard fells them."""
    way = way_to(fight, who, who.at, to, squares)
    shut, hazards = doors.on_way(fight, way), fight.grid.hazards
    posture = posture_of(fight, who)
    if draws_attacks:
        break_away(fight, who, to)
    for square in way[1:] or [to]:
        if square == who.at or posture_of(fight, who) != posture:
            continue
        for door in shut.get(square, ()):
            doors.change(fight, who, door, "open")
        if square == to or fight.grid.bit(square) & hazards:
            if not fight.grid.bit(square) & occupied(fight, who):
                start, who.at = who.at, square
                fight.emit(Moved(who.id, start, square))
            suffer_hazard(fight, who, square)


def leadable(scene: Scene, who: Combatant) -> list[Combatant]:
    """Return the adjacent bystanders and objects, starting with those whom a goal wants somewhere."""
    beside = [
        each for each in scene.combatants if each.role and each.present and scene.grid.reaches(who.at, each.at, 1)
    ]
    return sorted(beside, key=lambda each: (not wanted_at(scene, who.side, each), each.role == "object"))


def follows_to(scene: Scene, leader: Combatant, led: Combatant, to: Square, squares: int) -> Square | None:
    """Return where someone who is led ends up: beside the leader's new square, and inside the goal if possible."""
    grid = scene.grid_for(leader)
    others = grid.mask(each.at for each in scene.combatants if each.standing and each is not led and each is not leader)
    beside = grid.around(grid.bit(to)) & ~others & ~grid.hazards & ~grid.bit(to)
    blocked = barred(scene, leader) | grid.hazards
    # Walking in the leader's steps may cost a little more than the leader's own move did.
    rings = [ring & beside for ring in islice(grid.rings(led.at, blocked), 2 * squares + 2)]
    home = grid.mask(filter(grid.contains, wanted_at(scene, leader.side, led)))
    best = next(filter(None, [*(ring & home for ring in rings[: squares + 1]), *rings]), 0)
    return _straightest(list(grid.squares(best)), led.at, to) if best else None


def lead(fight: Fight, leader: Combatant, led: Combatant, squares: int) -> None:
    """Bring a bystander or object along, after the leader has moved."""
    to = follows_to(fight, leader, led, leader.at, squares) if leader.standing and led.present else None
    if to and to != led.at:
        for shut in doors.on_way(fight, way_to(fight, leader, led.at, to, 2 * squares + 1)).values():
            for door in shut:
                doors.change(fight, leader, door, "open")
        start, led.at = led.at, to
        fight.emit(Moved(led.id, start, to, led_by=leader.id))


def bare_around(scene: Scene, centre: Square, effect: LayTerrain) -> list[Square]:
    """Return the bare squares in sight of a centre that an effect covers. Closed terrain skips occupied squares."""
    grid, closed = scene.grid, scene.pack.terrain[effect.terrain].is_closed
    taken = {who.at for who in scene.combatants if who.present} if closed else set()
    covered = grid.squares(grid.within_reach_of(centre, effect.radius))
    return [square for square in covered if square not in scene.ground and square not in taken]


def lay_around(fight: Fight, by: Combatant, centre: Square, effect: LayTerrain) -> None:
    if squares := bare_around(fight, centre, effect):
        lay(fight, effect.terrain, squares, lasts=effect.lasts)
        fight.emit(GroundLaid(by.id, effect.terrain, blocks(squares)))


def suffer_hazard(fight: Fight, who: Combatant, square: Square) -> None:
    """Apply a square's hazard, if any, to someone who enters it or starts a turn on it."""
    if (terrain := fight.ground.get(square)) and terrain.hazard:
        strike(fight, who, who, terrain.hazard, terrain.name)
