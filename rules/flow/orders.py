"""Turns that nobody is there to play: by queued orders, standing orders, tactics, or the deadline."""

from collections.abc import Iterator, Sequence

from rules.ai import efforts, tactics
from rules.ai.doors import nearest_by_path
from rules.combat.aims import fitted_aim
from rules.combat.awareness import is_sneaking, is_unaware
from rules.combat.cards import forced_duds
from rules.combat.choosing.choices import can_play, candidates, closing_in, recoveries
from rules.combat.choosing.intent import friends_caught
from rules.combat.choosing.legality import Prepared, has_effort_left, is_out_of_reach, legal, require_standing
from rules.combat.choosing.targets import is_for_helping
from rules.combat.conditions import will_give_up
from rules.combat.equipment import shots
from rules.combat.fight import Context, Fight
from rules.combat.goals import is_fair_game, is_halted, wanted_at
from rules.combat.map import doors, movement
from rules.combat.plays import make_effort
from rules.combat.predicates import holds
from rules.combat.words import joined, shelve_unsaid
from rules.flow import turns
from rules.flow.rulings import play_or_ask
from rules.model.commands import DEFEND, MOVE, PASS, Play, SetOrders
from rules.model.events import Driver, OrdersBarred, OrdersLapsed
from rules.model.order import MAX_ORDERS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant, Turn
from rules.util.grid import distance
from rules.util.refusal import Refusal
from rules.util.terms import MAX_PROSE, Square
from rules.util.walls import Door


def set_orders(fight: Fight, command: SetOrders) -> None:
    who = fight.combatants[command.actor]
    if who.role:
        require_standing(fight, who)
    if not who.present:
        raise Refusal("not_now", f"{who.name} is out of the fight ({who.status}), and takes no orders.")
    for lines in (command.queued or [], command.standing or []):
        if len(lines) > MAX_ORDERS:
            raise Refusal("limit", f"A list of orders holds {MAX_ORDERS} lines. Remove one first.")
        if any(len(line.say) > MAX_PROSE for line in lines):
            raise Refusal("limit", f"What an order says can be {MAX_PROSE:,} characters long. Shorten it.")
        if any(line.card not in fight.pack.playable for line in lines):
            raise Refusal("unknown", "An order names a card that these rules do not have. See /hand.")
    for card in (fight.pack.playable[line.card] for line in command.queued or ()):
        if card.effort:
            raise Refusal(
                "invalid",
                f"{card.name} is an effort, which is no part of a turn. Make it with /play-card while down, "
                "or leave it as a standing order.",
            )
    for line in (*(command.queued or ()), *(command.standing or ())):
        target = fight.combatants[line.target] if isinstance(line.target, int) else None
        is_new = line not in (*who.queued, *who.standing_orders)
        hostile = fight.pack.playable[line.card].target == "enemy"
        if target and is_new and hostile and not is_fair_game(fight, who, target):
            raise Refusal("invalid", f"Orders leave {target.name} alone, as no goal calls for it. Attack in your turn.")
    if command.queued is not None:
        who.queued, who.shut_since = tuple(command.queued), ()
    if command.standing is not None:
        who.standing_orders = tuple(command.standing)
    if command.tactics is not None:
        who.sheet = who.sheet.model_copy(update={"tactics": command.tactics})
    if command.queued is not None or who.suspended:
        who.queued_from = fight.encounter.next_turn
    who.suspended = False


def play_unattended(fight: Fight, turn: Turn) -> bool:
    """Play as much of an open turn as needs no person, and return whether anything happened."""
    who = fight.combatants[turn.who]
    by_person = turns.run_by_person(fight, who)
    if by_person and not _may_run_alone(fight):
        return False
    if lines := _take_queued(who, turn):
        _follow(fight, turn, _duds(fight, who), "orders")  # the player would have had no other choice
        left = _follow(fight, turn, lines, "orders", queued=True)
        if fight.encounter.paused and not turns.is_finished(fight, turn):
            who.queued = tuple(left)  # a cue has broken in, and they go on after it
        elif by_person and _goes_on(fight, turn) and (len(left) == len(lines) or any(not each.when for each in left)):
            fight.emit(OrdersLapsed(who.id))
            who.drafts = joined(*who.drafts, *(line.say for line in left))
        else:
            shelve_unsaid(fight.encounter, who, left)
        return True
    if by_person and fight.encounter.runner(who) not in fight.encounter.away:
        return False
    if who.standing_orders and not who.suspended:
        _follow(fight, turn, [*_duds(fight, who), *who.standing_orders], "orders")
    _follow_tactics(fight, turn)
    return True


def play_at_deadline(fight: Fight, turn: Turn) -> None:
    who = fight.combatants[turn.who]
    if lines := _take_queued(who, turn):
        shelve_unsaid(fight.encounter, who, _follow(fight, turn, [*_duds(fight, who), *lines], "deadline"))
    if who.standing_orders and not who.suspended:
        _follow(fight, turn, [*_duds(fight, who), *who.standing_orders], "deadline")
    if who.owner is None:
        _follow_tactics(fight, turn)
    reload = None if fight.bleeding(who) else shots.needed_reload(fight, who)  # Defend holds the bleeding
    _bide(fight, turn, "deadline", reload)
    turn.over = True


def _bide(fight: Fight, turn: Turn, driver: Driver, instead: str | None = None) -> None:
    """End a turn with nothing ventured: step out of any fire, and then play the card `instead`, or else defend."""
    who = fight.combatants[turn.who]
    _follow(fight, turn, _duds(fight, who), driver)
    move = fight.pack.cards[MOVE].move
    to = movement.off_hazards(fight, who, movement.allowance(fight, who, move)) if move else None
    turn.course = None  # no ground that an order has won is worth burning for
    step = [Order(card=MOVE, to=to)] if to else []
    _follow(fight, turn, [*step, *(Order(card=card) for card in (instead, DEFEND, PASS) if card)], driver)


def make_efforts(fight: Fight) -> bool:
    """At a round's end, make one effort that is still unmade, by standing orders or tactics. Return whether it did."""
    for who in fight.combatants:
        if who.status == "down" and has_effort_left(fight, who) and (found := _unattended_effort(fight, who)):
            make_effort(fight, *found)
            return True
    return False


def _unattended_effort(scene: Scene, who: Combatant) -> tuple[Prepared, Driver] | None:
    # An undo does not suspend these: they wait for the round's end anyway, and no prompt would tell the downed.
    lines = [line for line in who.standing_orders if line.card in scene.pack.efforts]
    for line in sorted(lines, key=lambda line: line.when is None):
        if targets := _targets(scene, who, line):
            for prepared in filter(None, _ways(scene, who, line, targets, close_in=False)):
                return prepared, "orders"
    if turns.run_by_person(scene, who) and scene.encounter.runner(who) not in scene.encounter.away:
        return None
    chosen = efforts.choose(scene, who)
    return (chosen, "tactics") if chosen else None


def _take_queued(who: Combatant, turn: Turn) -> tuple[Order, ...]:
    """Remove and return the queued orders. Those set while this turn was open wait for the next."""
    if who.suspended or turn.id < who.queued_from:
        return ()
    lines, who.queued = who.queued, ()
    return lines


def _follow_tactics(fight: Fight, turn: Turn) -> None:
    """Finish a turn by tactics. They head for the nearest foe, so may not move if an order chose another way."""
    who = fight.combatants[turn.who]
    if _lies_low(fight, who):
        _bide(fight, turn, "tactics")
    while _goes_on(fight, turn):
        stay = turn.course is not None and turn.course.target != _nearest_foe_id(fight, who)
        tactics.take_action(fight, turn, stay=stay)


def _lies_low(scene: Scene, who: Combatant) -> bool:
    """Return whether to leave the first blow on unaware foes to a friend whose player is here to strike it."""
    if not is_sneaking(scene) or wanted_at(scene, who.side, who):
        return False
    friends = [each for each in scene.combatants if each.side == who.side and each is not who]
    if any(each.downfall == "dying" for each in friends):
        return False
    able = (each for each in friends if each.standing and not is_unaware(scene, each))
    return any(each.owner not in (None, *scene.encounter.away) for each in able)


def _nearest_foe_id(scene: Scene, who: Combatant) -> int | None:
    foes = sorted(scene.enemies(who), key=lambda foe: distance(who.at, foe.at))
    return next((foe.id for foe in nearest_by_path(scene, who, foes)), None)


def _may_run_alone(scene: Scene) -> bool:
    """Return whether orders may run: for a round past the last input, then only up to a person's turn."""
    encounter = scene.encounter
    ahead = encounter.round - encounter.input_round
    if ahead != 2:
        return ahead < 2
    return any(
        who.standing
        and turns.run_by_person(scene, who)
        and encounter.runner(who) not in encounter.away
        and (who.suspended or not who.queued)
        and scene.modifiers(who).actions > 0
        for who in (scene.combatants[each] for each in (*encounter.queue, *(turn.who for turn in encounter.turns)))
    )


def _goes_on(fight: Fight, turn: Turn) -> bool:
    if is_halted(fight) or turns.is_finished(fight, turn):
        return False
    return fight.encounter.playing_on or bool(fight.enemies(fight.combatants[turn.who]))


def _duds(scene: Scene, who: Combatant) -> list[Order]:
    return [Order(card=dud) for dud in forced_duds(scene, who)]


def _follow(fight: Fight, turn: Turn, lines: Sequence[Order], driver: Driver, *, queued: bool = False) -> list[Order]:
    """Play each order once at most, conditional ones first. Return those that were not played."""
    left = sorted(lines, key=lambda line: line.when is None)
    while _goes_on(fight, turn) and (found := _first_playable(fight, turn, left, queued)):
        line, prepared = found
        if line and line.card == prepared.play.card:  # closing in does not use it up
            left.remove(line)
        play_or_ask(fight, prepared, turn, driver)
    if left and _goes_on(fight, turn):
        _name_the_door(fight, fight.combatants[turn.who], left, queued)
    return left


def _name_the_door(fight: Fight, who: Combatant, left: list[Order], queued: bool) -> None:
    """Tell a player, once in a step, of a door that has stopped one of their orders."""
    if who.owner is None or any(isinstance(each, OrdersBarred) and each.who == who.id for each in fight.events):
        return
    found = [_door_against(fight, who, line) for line in left]
    for line in left if queued and who.shut_since else ():
        ways = _ways(fight, who, line, _targets(fight, who, line), close_in=False)
        found += [_reopened(fight, way) for way in ways if way]
    if door := next(filter(None, found), None):
        fight.emit(OrdersBarred(who.id, door.number, door.state))


def _reopened(scene: Scene, prepared: Prepared) -> Door | None:
    """Return a door that a play would open on its way, though its actor's side has shut it since they queued it."""
    who, way = prepared.actor, prepared.approach or prepared
    opened = movement.doors_opened(scene, who, way.card, way.to) if way.to and who.shut_since else []
    return next((door for door in opened if door.number in who.shut_since), None)


def _door_against(scene: Scene, who: Combatant, line: Order) -> Door | None:
    """Return the door that cuts someone off from all that an order could mean."""
    squares = [each.at if each else line.to for each in _targets(scene, who, line)] if scene.encounter.doors else []
    goal = scene.grid.mask(square for square in squares if square and scene.grid.contains(square))
    return doors.barring(scene, who, goal) if goal else None


def _first_playable(fight: Fight, turn: Turn, lines: list[Order], queued: bool) -> tuple[Order | None, Prepared] | None:
    """Return the next play, with the line that it carries out. A recovery that comes before a line has none."""
    who = fight.combatants[turn.who]
    for line in lines:
        targets = _targets(fight, who, line)
        if not targets:
            continue
        if recovery := _recovery_before(fight, who, line):
            return None, recovery
        # It counts even with nowhere to go: whoever is to keep away, and is in the far corner, stays there.
        # Behind a locked door it does not, so that tactics may go and open that.
        is_a_move = fight.pack.playable[line.card].move and can_play(fight, who, line.card)
        if is_a_move and not _door_against(fight, who, line):
            targets = targets[:1]  # to be beside the nearest already is no reason to go to the next
            if turn.course is None or (queued and turn.course.when is None):
                turn.course = line.model_copy(update={"target": targets[0] and targets[0].id, "say": ""})
        # A queued turn is a sequence that its player wrote, unless a condition has broken into it.
        free = turn.course is None or (queued and turn.course.when is None)
        for prepared in filter(None, _ways(fight, who, line, targets, close_in=not queued)):
            if not (queued and _reopened(fight, prepared)) and (
                free or _keeps_to(fight, who, turn.course, prepared.ends_on)
            ):
                return line, prepared
    return None


def _recovery_before(scene: Scene, who: Combatant, line: Order) -> Prepared | None:
    """Return what must come before a line: Stand Up or Pick Up, if an action is to spare, or else a Reload."""
    card = scene.pack.playable[line.card]
    is_wanted = (card.attack or card.move or card.flees) and scene.actions_left(who) > 1
    names = recoveries(scene, who) if is_wanted else []
    if card.attack and (reload := shots.needed_reload(scene, who)):
        names.append(reload)
    return next(filter(None, (legal(scene, Play(actor=who.id, card=name)) for name in names)), None)


def _keeps_to(scene: Scene, who: Combatant, course: Order | None, square: Square | None) -> bool:
    """Return whether moving to this square gives up no ground that the turn's movement order was after."""
    if course is None or square is None:
        return True
    if goal := scene.combatants[course.target].at if isinstance(course.target, int) else course.to:
        return distance(square, goal) <= distance(who.at, goal)
    room, room_then = (min((distance(at, foe.at) for foe in scene.enemies(who)), default=0) for at in (who.at, square))
    return room_then >= room


def _ways(
    scene: Scene, who: Combatant, line: Order, targets: Sequence[Combatant | None], close_in: bool
) -> Iterator[Prepared | None]:
    """Yield the plays that would carry out an order, the best first, with None for an illegal one."""
    card = scene.pack.playable[line.card]
    play = Play(
        actor=who.id,
        card=line.card,
        weapon=line.weapon,
        say=line.say,
        subdue=line.subdue,
        leads=line.leads,
        door=line.door,
    )
    for target in targets:
        if target:
            aim = fitted_aim(scene, target, line.aim) if line.aim else None
            prepared = legal(scene, play.model_copy(update={"target": target.id, "aim": aim}))
            if prepared and any(each.id not in line.may_catch for each in friends_caught(scene, prepared)):
                close_in = False  # going nearer would not get the friend out of the way
            else:
                yield prepared
        elif card.move:
            for square in _squares(scene, who, line, movement.allowance(scene, who, card.move)):
                yield legal(scene, play.model_copy(update={"to": square}))
        else:
            prepared = legal(scene, play.model_copy(update={"to": line.to}))
            caught = friends_caught(scene, prepared) if prepared and prepared.spot else []
            yield prepared if all(each.id in line.may_catch for each in caught) else None
    foe = targets[0] if close_in and card.target == "enemy" else None
    if foe and is_out_of_reach(scene, play.model_copy(update={"target": foe.id})):
        yield from closing_in(scene, who, line.card, foe)


def _squares(scene: Scene, who: Combatant, line: Order, allowance: int) -> Iterator[Square | None]:
    """Yield the squares to try for a movement order. One that is too far or taken still gives the direction."""
    if line.retreat:
        yield movement.away_from_enemies(scene, who, allowance)
    elif line.to and scene.grid.contains(line.to):
        yield line.to
        yield movement.toward(scene, who, line.to, allowance)


def _targets(scene: Scene, who: Combatant, line: Order) -> list[Combatant | None]:
    """Return the targets for which an order's condition holds. An order that names nobody has the target None."""
    named = [None] if line.target is None else _picked(scene, who, line)
    return [each for each in named if holds(scene, line.when, Context(who, target=each))]


def _picked(scene: Scene, who: Combatant, line: Order) -> list[Combatant]:
    """Return whom an order can pick. It skips the downed, unless to help, and prefers foes who still fight."""
    kind = scene.pack.playable[line.card].target
    hostile, helps = kind in ("enemy", "square"), is_for_helping(scene.pack.playable[line.card])
    able = [each for each in candidates(scene, who, line.card) if each.standing or helps]
    if kind == "enemy" or (hostile and not isinstance(line.target, int)):
        able = [each for each in able if is_fair_game(scene, who, each)]
    if isinstance(line.target, int):
        return [each for each in able if each.id == line.target]
    able = [each for each in able if (each.side != who.side) == hostile]
    if hostile:
        able = [each for each in able if not will_give_up(scene, each)] or able
    if line.target == "weakest":
        return sorted(able, key=lambda each: -max(scene.used(each, name) for name in each.resources))
    able.sort(key=lambda each: distance(who.at, each.at))
    return sorted(nearest_by_path(scene, who, able), key=lambda each: each is who)
