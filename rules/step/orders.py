"""Turns that nobody is there to play: by queued orders, standing orders, tactics, or the deadline."""

from collections.abc import Iterator, Sequence

from rules.basics.grid import distance
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_PROSE
from rules.forecasts import tactics
from rules.model.commands import DEFEND, MOVE, PASS, SPRINT, Play, SetOrders
from rules.model.events import Driver, OrdersLapsed
from rules.model.order import MAX_ORDERS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant, Turn
from rules.play import movement, turns
from rules.play.cards import forced_duds
from rules.play.choices import candidates
from rules.play.fight import Context, Fight
from rules.play.legality import legal
from rules.play.plays import perform
from rules.play.predicates import holds


def set_orders(fight: Fight, command: SetOrders) -> None:
    who = fight.combatants[command.actor]
    if not who.present:
        raise Refusal("not_now", f"{who.name} is out of the fight ({who.status}), and takes no orders.")
    for lines in (command.queued or [], command.standing or []):
        if len(lines) > MAX_ORDERS:
            raise Refusal("limit", f"A list of orders holds {MAX_ORDERS} lines. Remove one first.")
        if any(len(line.say) > MAX_PROSE for line in lines):
            raise Refusal("limit", f"What an order says can be {MAX_PROSE:,} characters long. Shorten it.")
        if any(line.card not in fight.pack.playable for line in lines):
            raise Refusal("unknown", "An order names a card that these rules do not have. See /hand.")
    if command.queued is not None:
        who.queued = tuple(command.queued)
    if command.standing is not None:
        who.standing_orders = tuple(command.standing)
    if command.tactics is not None:
        who.sheet = who.sheet.model_copy(update={"tactics": command.tactics})
    who.queued_from, who.suspended = fight.encounter.next_turn, False


def play_unattended(fight: Fight, turn: Turn) -> bool:
    """Plays what can be played of an open turn with no person, and says whether anything happened."""
    who = fight.combatants[turn.who]
    by_person = turns.run_by_person(fight, who)
    if by_person and not _may_run_alone(fight):
        return False
    if who.queued and not who.suspended and turn.id >= who.queued_from:
        lines, who.queued = who.queued, ()
        _follow(fight, turn, _duds(fight, who), "orders")  # the player would have had no other choice
        left = _follow(fight, turn, lines, "orders", close_in=False)
        if by_person and _goes_on(fight, turn) and (len(left) == len(lines) or any(not each.when for each in left)):
            fight.emit(OrdersLapsed(who.id))
        return True
    if by_person and fight.encounter.runner(who) not in fight.encounter.away:
        return False
    if who.standing_orders and not who.suspended:
        _follow(fight, turn, [*_duds(fight, who), *who.standing_orders], "orders")
    while _goes_on(fight, turn):
        tactics.take_action(fight, turn)
    return True


def play_at_deadline(fight: Fight, turn: Turn) -> None:
    who = fight.combatants[turn.who]
    if not who.suspended:
        lines, who.queued = (who.queued, who.standing_orders), ()
        for each in filter(None, lines):
            _follow(fight, turn, [*_duds(fight, who), *each], "deadline")
    while who.owner is None and _goes_on(fight, turn):
        tactics.take_action(fight, turn)
    _follow(fight, turn, [*_duds(fight, who), Order(card=DEFEND), Order(card=PASS)], "deadline")
    turn.over = True


def _may_run_alone(scene: Scene) -> bool:
    """Orders run for one round past the last input, and then only up to a person whose turn is still to come."""
    encounter = scene.encounter
    ahead = encounter.round - encounter.input_round
    if ahead != 2:
        return ahead < 2
    return any(
        who.standing
        and turns.run_by_person(scene, who)
        and encounter.runner(who) not in encounter.away
        and (who.suspended or not who.queued)
        and scene.form(who).actions > 0
        for who in (scene.combatants[each] for each in (*encounter.queue, *(turn.who for turn in encounter.turns)))
    )


def _goes_on(fight: Fight, turn: Turn) -> bool:
    if fight.encounter.paused or turns.is_finished(fight, turn):
        return False
    return bool(fight.enemies(fight.combatants[turn.who]))


def _duds(scene: Scene, who: Combatant) -> list[Order]:
    return [Order(card=dud) for dud in forced_duds(scene, who)]


def _follow(fight: Fight, turn: Turn, lines: Sequence[Order], driver: Driver, *, close_in: bool = True) -> list[Order]:
    """Plays each line once at most, those with a condition first. Gives the lines that were not played."""
    who, left = fight.combatants[turn.who], sorted(lines, key=lambda line: line.when is None)
    while _goes_on(fight, turn):
        options = (
            (line, prepared)
            for line in left
            for play in _plays(fight, who, line, close_in)
            if (prepared := legal(fight, play))
        )
        line, prepared = next(options, (None, None))
        if line is None or prepared is None:
            break
        left.remove(line)
        perform(fight, prepared, turn, driver)
    return left


def _plays(scene: Scene, who: Combatant, line: Order, close_in: bool) -> Iterator[Play]:
    """The ways of carrying a line out, the best first."""
    card, to = scene.pack.playable[line.card], line.to
    if line.retreat and card.move:
        to = movement.away_from_enemies(scene, who, movement.allowance(scene, who, card.move))
    if line.target is None:
        if holds(scene, line.when, Context(who)):
            yield Play(actor=who.id, card=line.card, to=to, weapon=line.weapon, say=line.say)
        return
    targets = [each for each in _targets(scene, who, line) if holds(scene, line.when, Context(who, target=each))]
    for target in targets:
        aim = line.aim if line.aim in scene.plan(target).locations else None
        yield Play(actor=who.id, card=line.card, target=target.id, aim=aim, say=line.say)
    if close_in and targets and card.target == "enemy":
        for approach in (SPRINT, MOVE):
            yield Play(actor=who.id, card=approach, target=targets[0].id)


def _targets(scene: Scene, who: Combatant, line: Order) -> list[Combatant]:
    """No order picks the downed, unless it is to help them."""
    kind = scene.pack.playable[line.card].target
    able = [each for each in candidates(scene, who, line.card) if each.standing or kind == "dying"]
    if isinstance(line.target, int):
        return [each for each in able if each.id == line.target]
    able = [each for each in able if (each.side != who.side) == (kind in ("enemy", "square"))]
    if line.target == "weakest":
        return sorted(able, key=lambda each: -max(scene.used(each, name) for name in each.resources))
    return sorted(able, key=lambda each: (each is who, distance(who.at, each.at)))
