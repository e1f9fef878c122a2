"""What a combatant can legally do now, for autocomplete and menus."""

from itertools import islice
from math import dist

from rules.combat.aid import falls_on
from rules.combat.choosing import futility
from rules.combat.choosing.legality import Prepared, at_hand, check_card, has_action, legal, makes_efforts, unopposed
from rules.combat.choosing.targets import fits, reach_of
from rules.combat.conditions import will_give_up
from rules.combat.effects import Aimed, select, spot_for
from rules.combat.fight import Context, Fight
from rules.combat.goals import is_fair_game, wanted_at
from rules.combat.map import doors, movement
from rules.combat.predicates import holds
from rules.content.definitions import Card
from rules.content.language import LayTerrain, Selector
from rules.model.commands import ATTACK, FIRST_AID, MOVE, SPRINT, Play, cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.dice import Dice
from rules.util.grid import distance
from rules.util.refusal import Refusal
from rules.util.terms import Square
from rules.util.walls import Door


def can_play(scene: Scene, who: Combatant, card: str, *, aimed: bool = False) -> bool:
    try:
        check_card(scene, who, card, aimed=aimed)
    except Refusal:
        return False
    return True


def playable_hand(scene: Scene, who: Combatant) -> list[str]:
    return [card for card in dict.fromkeys(who.hand) if can_play(scene, who, card)]


def playable_innate(scene: Scene, who: Combatant) -> list[str]:
    return [card for card in at_hand(scene, who) if can_play(scene, who, card)]


def efforts(scene: Scene, who: Combatant) -> list[str]:
    """Return the efforts that someone who is down can make now, leaving out those with no target or square."""

    def has_use(name: str, card: Card) -> bool:
        if card.move:
            return bool(destinations(scene, who, name))
        return card.target == "none" or bool(targets(scene, who, name))

    cards = scene.pack.cards
    return [name for name in scene.pack.efforts if can_play(scene, who, name) and has_use(name, cards[name])]


def suited_efforts(scene: Scene, who: Combatant) -> list[str]:
    """Return the efforts that suit how someone is down, whether or not this round's has been made."""
    names = scene.pack.efforts if makes_efforts(who) else []
    return [name for name in names if holds(scene, scene.pack.cards[name].needs, Context(who))]


def recoveries(scene: Scene, who: Combatant) -> list[str]:
    """Return the actions that would end a condition that an injury has put on someone."""
    return [card for applied in who.applied for card in scene.pack.recoveries.get(applied.condition, ())]


def candidates(scene: Scene, who: Combatant, card: str) -> list[Combatant]:
    """Return the combatants whom a card suits, at any distance, the likeliest target first."""
    definition = scene.pack.playable[card]
    hostile = definition.target in ("enemy", "square")
    return sorted(
        (other for other in scene.combatants if fits(scene, definition, who, other)),
        key=lambda other: (
            (other.side == who.side) == hostile,
            not is_fair_game(scene, who, other),
            not other.standing,
            will_give_up(scene, other),
            doors.is_walled_off(scene, who, other),
            distance(who.at, other.at),
        ),
    )


def plays_on(scene: Scene, who: Combatant, card: str, others: list[Combatant]) -> list[tuple[Combatant, Prepared]]:
    """Return those of `others` on whom the card can be played now, each with the prepared play."""
    tried = ((each, legal(scene, cached_play(who.id, card, each.id))) for each in others)
    return [(target, prepared) for target, prepared in tried if prepared]


def targets(scene: Scene, who: Combatant, card: str) -> list[Combatant]:
    return [target for target, _ in plays_on(scene, who, card, candidates(scene, who, card))]


def patients(scene: Scene, who: Combatant) -> list[Combatant]:
    """Return the friends, self included, who can be given first aid this turn, the most urgent first."""
    if not has_action(scene.pack, FIRST_AID):
        return []
    hurt = [
        each for each in scene.combatants if each.side == who.side and (each.status == "down" or scene.bleeding(each))
    ]
    return by_urgency(scene, [patient for patient, _ in plays_on(scene, who, FIRST_AID, hurt)])


def by_urgency(scene: Scene, hurt: list[Combatant]) -> list[Combatant]:
    """Sort patients: the dying, then the downed, then whoever bleeds most."""
    return sorted(
        hurt, key=lambda each: (each.downfall != "dying", -each.dying_turns, each.standing, -scene.bleeding(each))
    )


def neediest(scene: Scene, who: Combatant) -> Combatant:
    """Return the most urgent patient. If none is in reach, return the nearest, so that the refusal says why."""
    in_need = [each for each in candidates(scene, who, FIRST_AID) if each.side == who.side]
    if not in_need:
        raise Refusal("invalid", "Nobody on your side needs first aid. To tend a foe, name them as the target.")
    return (patients(scene, who) or in_need)[0]


def is_behind_terrain(scene: Scene, who: Combatant, card: str, target: Combatant) -> bool:
    """Return whether a target is within a ranged card's reach, but behind terrain that blocks shots."""
    reach = reach_of(scene, who, scene.pack.playable[card])
    return reach > 1 and distance(who.at, target.at) <= reach and not scene.grid.in_sight(who.at, target.at)


def vantage(scene: Scene, who: Combatant, card: str, target: Combatant) -> Square | None:
    """Return the safest square from which the card reaches the target: within a sprint, or else however far."""
    definition, grid = scene.pack.playable[card], scene.grid
    reach, sprint = reach_of(scene, who, definition), scene.pack.cards[SPRINT].move
    shunned = futility.shunned(scene, definition, who, target, reach)
    for squares in (movement.allowance(scene, who, sprint) if sprint else 0, grid.width * grid.height):
        if square := movement.into_reach(scene, who, target.at, reach, squares, shunned):
            return square
    return None


def closing_in(scene: Scene, who: Combatant, card: str, target: Combatant) -> list[Prepared]:
    """Return the moves that bring a target nearer to reach, the best first. A bow goes no closer than it must."""
    plays, reach = [], reach_of(scene, who, scene.pack.playable[card])
    if reach == 1:
        plays = [Play(actor=who.id, card=way, target=target.id) for way in (SPRINT, MOVE)]
    elif goal := vantage(scene, who, card, target):
        for way in (MOVE, SPRINT):
            if arriving := legal(scene, Play(actor=who.id, card=way, to=goal)):
                return [arriving]
        for way in (SPRINT, MOVE):
            if move := scene.pack.cards[way].move:
                nearer = movement.toward(scene, who, goal, movement.allowance(scene, who, move))
                plays.append(Play(actor=who.id, card=way, to=nearer))
    ways = [prepared for play in plays if (prepared := legal(scene, play))]
    falls_short = not any(way.to and scene.grid.reaches(way.to, target.at, reach) for way in ways)
    # A sprint ends the turn, so it goes furthest after a move.
    return ways[::-1] if falls_short and scene.actions_left(who) > 1 else ways


def door_plays(scene: Scene, who: Combatant, cards: list[str]) -> list[Prepared]:
    """Return a play for each of these cards at each door that it can change now."""
    near = doors.doors_at(scene, who.at)
    tried = (legal(scene, Play(actor=who.id, card=card, door=door.number)) for door in near for card in cards)
    return [prepared for prepared in tried if prepared]


def before_door(scene: Scene, who: Combatant, door: Door) -> Square | None:
    """Return the nearest square at a door, on the side that someone comes to it from: a free one, if any is."""
    grid = scene.grid_for(who)
    at_it, taken = grid.mask(doors.squares_at(scene, door)) & ~grid.hazards, movement.occupied(scene, who)
    by_walk = [square for ring in grid.rings(who.at) for square in grid.squares(ring & at_it)]
    this_side = [square for square in by_walk if grid.in_sight(by_walk[0], square)]
    return min(this_side, key=lambda square: bool(grid.bit(square) & taken), default=None)


def past_door(scene: Scene, who: Combatant, number: int) -> list[Prepared]:
    """Return the plays that would open a door, or else the move that goes to it, or toward it."""
    if (door := doors.numbered(scene, number)) is None:
        return []
    if door in doors.doors_at(scene, who.at):
        return [each for each in door_plays(scene, who, scene.pack.door_actions) if each.play.door == number]
    if (goal := before_door(scene, who, door)) is None:
        return []
    plays = [Play(actor=who.id, card=way, to=goal) for way in (MOVE, SPRINT)]
    if sprint := scene.pack.cards[SPRINT].move:
        nearer = movement.toward(scene, who, goal, movement.allowance(scene, who, sprint))
        plays += [Play(actor=who.id, card=way, to=nearer) for way in (MOVE, SPRINT)]
    return list(islice(filter(None, (legal(scene, play) for play in plays)), 1))


def spots(scene: Scene, who: Combatant, card: str, most: int) -> list[Prepared]:
    """Return plays of an area card at empty squares: those beside the most foes first, and then the nearest to one."""
    definition, grid, foes = scene.pack.playable[card], scene.grid, [foe.at for foe in scene.enemies(who)]
    if not definition.takes_a_square:
        return []
    friends = [each.at for each in scene.combatants if each.standing and each.at not in foes]
    empty = list(
        grid.squares(grid.within_reach_of(who.at, reach_of(scene, who, definition)) & ~movement.occupied(scene))
    )
    work.spend(len(empty) * len(scene.combatants) // 25)

    def rank(square: Square) -> tuple[bool, int, int, int]:
        return (
            any(grid.is_near(square, at) for at in friends),
            -sum(grid.is_near(square, at) for at in foes),
            min((distance(square, at) for at in foes), default=0),
            distance(square, who.at),
        )

    tried = (legal(scene, cached_play(who.id, card, to=square)) for square in sorted(empty, key=rank))
    return list(islice(filter(None, tried), most))


def clear_shots(scene: Scene, who: Combatant, squares: list[Square]) -> list[tuple[Combatant, list[Square]]]:
    """Return each foe in range but behind terrain, with those of `squares` that have a clear shot at them."""
    hostile = [card for card in (ATTACK, *who.sheet.spells) if scene.pack.playable[card].target == "enemy"]
    card = max(hostile, key=lambda card: reach_of(scene, who, scene.pack.playable[card]))
    reach = reach_of(scene, who, scene.pack.playable[card])
    found = []
    for foe in scene.enemies(who):
        if is_behind_terrain(scene, who, card, foe):
            work.spend(len(squares) // 4)
            found.append((foe, [square for square in squares if scene.grid.reaches(square, foe.at, reach)]))
    return found


def area_of(scene: Scene, card: Card) -> tuple[set[Selector], list[LayTerrain]]:
    """Return how a card reaches beyond its target: its selectors of places, and the hazards that it lays."""
    effects = [effect for effect in card.played_effects if isinstance(effect, Aimed)]
    by_place: set[Selector] = {effect.who for effect in effects if effect.who in ("around_target", "adjacent_enemies")}
    hazards = [each for each in effects if isinstance(each, LayTerrain) and scene.pack.terrain[each.terrain].hazard]
    return by_place, hazards


def also_caught(scene: Scene, prepared: Prepared) -> list[Combatant]:
    """Return everyone but the target whom a play's area or hazard would catch, its actor included."""
    by_place, hazards = area_of(scene, prepared.card)
    if not (by_place or hazards):
        return []
    then = Fight(scene.pack, scene.encounter, Dice(0))  # a copy, in which nothing is rolled
    actor = then.combatants[prepared.actor.id]
    actor.at = prepared.ends_on or actor.at
    target = falls_on(then, prepared.card, actor, then.combatants[prepared.target.id]) if prepared.target else None
    context = Context(actor, target=target, spot=prepared.spot)
    caught = {each.id for selector in by_place for each in select(then, selector, context)}
    for effect in hazards:
        spot = spot_for(effect, context)
        for centre in [spot] if spot else [each.at for each in select(then, effect.who, context)]:
            movement.lay_around(then, actor, centre, effect)
    laid = then.ground.keys() - scene.ground.keys()
    caught |= {each.id for each in then.combatants if each.present and each.at in laid}
    return [each for each in scene.combatants if each.id in caught and each is not prepared.target]


def destinations(scene: Scene, who: Combatant, card: str) -> list[Square]:
    """Return the squares that a card can move to without entering a hazard, the nearest first."""
    move = scene.pack.playable[card].move
    if move is None or not can_play(scene, who, card):
        return []
    return _allowed(scene, who, card, movement.reachable(scene, who, movement.allowance(scene, who, move)))


def hazardous_destinations(scene: Scene, who: Combatant, card: str) -> list[Square]:
    """Return the squares that a card can move to only by entering a hazard."""
    move, grid = scene.pack.playable[card].move, scene.grid_for(who)
    if move is None or not grid.hazards or not can_play(scene, who, card):
        return []
    squares, barred = movement.allowance(scene, who, move), movement.barred(scene, who)
    anyhow = sum(islice(grid.rings(who.at, barred), squares + 1)) | grid.around(grid.bit(who.at))
    otherwise = anyhow & ~sum(movement.stops(scene, who, squares)) & ~movement.occupied(scene)
    return _allowed(scene, who, card, list(grid.squares(otherwise)))


def _allowed(scene: Scene, who: Combatant, card: str, squares: list[Square]) -> list[Square]:
    if (move := scene.pack.playable[card].move) and (led := led_by(scene, who, card)):
        stride = movement.allowance(scene, who, move)
        squares = [to for to in squares if movement.follows_to(scene, who, led, to, stride) not in (None, led.at)]
    if not who.applied and not any("on_play_attempt" in scene.pack.cards[held].triggers for held in who.hand):
        return squares
    squares = unopposed(scene, who, card, squares)
    # They are all free and in reach, so whatever else is against one is against them all.
    return squares if squares and legal(scene, Play(actor=who.id, card=card, to=squares[0])) else []


def led_by(scene: Scene, who: Combatant, card: str) -> Combatant | None:
    """Return the bystander or object that a card leads by default."""
    move = scene.pack.playable[card].move
    return next(iter(movement.leadable(scene, who)), None) if move and move.leads else None


def toward_goal(scene: Scene, who: Combatant, card: str) -> Square | None:
    """Return the destination that gets the mover, or whoever they lead, nearest to their side's goal."""
    grid, move, led = scene.grid_for(who), scene.pack.playable[card].move, led_by(scene, who, card)
    traveller = led or who
    wanted = grid.mask(filter(grid.contains, wanted_at(scene, who.side, traveller)))
    if move is None or not wanted or wanted & grid.bit(traveller.at):
        return None
    squares = movement.allowance(scene, who, move)
    lands = {
        to: (movement.follows_to(scene, who, led, to, squares) or led.at) if led else to
        for to in destinations(scene, who, card)
    }
    landings = grid.mask(lands.values())
    # If enemies or hazards bar every way, go as near as they allow.
    for blocked in (movement.barred(scene, who) | grid.hazards, grid.hazards, 0):
        if nearest := next(filter(None, (ring & wanted for ring in grid.rings(traveller.at, blocked))), 0):
            entrance = min(grid.squares(nearest), key=lambda square: dist(square, traveller.at))
            for ring in (wanted, *grid.rings(entrance, blocked & ~grid.bit(traveller.at))):
                if ring & grid.bit(traveller.at):
                    break
                if ring & landings:
                    arriving = grid.mask(to for to, at in lands.items() if ring & grid.bit(at))
                    safest = grid.squares(movement.safest(scene, who, arriving, squares))
                    return min(safest, key=lambda to: (dist(lands[to], entrance), dist(to, entrance)))
            break
    return None
