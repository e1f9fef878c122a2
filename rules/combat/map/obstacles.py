"""What keeps someone from a square, in the words of a refusal: the map's edge, a wall, a door or another person."""

from collections.abc import Iterable
from math import dist

from rules.combat.goals import travellers
from rules.combat.map import doors, pushing
from rules.content.moments import Reaches
from rules.model.commands import PLAYERS
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import area, distance, square_name
from rules.util.refusal import Refusal
from rules.util.terms import Square


def check_ground(scene: Scene, square: Square) -> None:
    grid = scene.grid
    if not grid.contains(square):
        corner = square_name((grid.width - 1, grid.height - 1))
        raise Refusal("invalid", f"That square is off the map, which goes from A1 to {corner}.")
    if square in scene.grid.walls:
        closed = pushing.obstacle_phrase(scene.ground[square])
        raise Refusal("invalid", f"{square_name(square)} is {closed}. Choose another square.")


def check_square(scene: Scene, square: Square, who: Combatant | None = None) -> None:
    """Refuse a square that is off the map, closed, or taken by someone other than `who`."""
    check_ground(scene, square)
    for other in scene.combatants:
        if other.at == square and other.standing and other is not who:
            raise Refusal("invalid", f"{other.name} stands on {square_name(square)}. Choose another square.")


def screen(scene: Scene, a: Square, b: Square) -> str:
    """Name what blocks the line between two squares, as in "a wall"."""
    if not scene.grid.is_near(a, b, gap := distance(a, b)):
        closed = [door for door in doors.crossed(scene, a, b) if door.state != "open"]
        only_doors = closed and scene.with_doors(were_open="open", others="open").grid.is_near(a, b, gap)
        return doors.phrase(closed[0]) if only_doors else "a wall"
    nearest = min(scene.grid.opaque, key=lambda square: sum(dist(square, end) for end in (a, b)))
    return pushing.obstacle_phrase(scene.ground[nearest])


def refuse_at_a_door(scene: Scene, actor: Combatant, to: Square, what: str) -> None:
    """Refuse a play that cannot reach a square, if a door is why."""
    if actor.standing and not scene.grid.in_sight(actor.at, to) and (door := doors.in_the_way(scene, actor, to)):
        can_work = bool(scene.pack.door_actions)  # older rules have no actions for doors
        if door.state == "locked":
            remedy = "Force it or pick the lock, from a square at the door" if can_work else "Ask the GM to open it"
        elif not scene.body(actor).hands:
            remedy = f"{actor.name} has no hands to open it"
        else:
            remedy = "Open it first" if can_work else "Move through it first"
        raise Refusal("out_of_reach", f"{what} is behind {doors.phrase(door)}. {remedy}.", door=door.number)


def walled_off(scene: Scene) -> list[str]:
    """Name the foes whom the party could not walk to, and the goals that nobody could, even with every door open."""
    grid = scene.grid_passing("shut", "locked")

    def can_reach(walkers: list[Combatant], squares: Iterable[Square]) -> bool:
        wanted = grid.mask(filter(grid.contains, squares))
        return not walkers or any(grid.region_of(who.at) & wanted for who in walkers)

    party = [who for who in scene.combatants if who.fights and who.side == PLAYERS]
    foes = [who for who in scene.combatants if who.fights and who.side != PLAYERS]
    races = [cue.awaits for cue, _ in scene.encounter.goals if isinstance(cue.awaits, Reaches)]
    return [
        *(who.name for who in foes if not can_reach(party, [who.at])),
        *(
            f"the goal at {each.squares}"
            for each in races
            if not can_reach(travellers(scene, each), area(each.squares))
        ),
    ]
