"""Rounds and turns: who is next, and what happens as a turn opens and closes."""

from rules.combat import awareness, cards, conditions, wounds
from rules.combat.conditions import will_give_up
from rules.combat.effects import fire
from rules.combat.fight import Fight
from rules.combat.map import doors, free_attacks, ground, movement
from rules.combat.map.free_attacks import MOVING
from rules.model.events import DrawOffered, InitiativeRolled, RoundBegan, TurnBegan, TurnLost
from rules.model.scene import Scene
from rules.model.state import Combatant, Turn
from rules.util.refusal import Refusal

MAX_INITIATIVE = 999


def roll_initiative(fight: Fight, who: Combatant) -> None:
    rolls = [fight.dice.roll(fight.numbers.initiative_die) for _ in range(who.sheet.stat("agl") // 10)]
    who.initiative = sum(rolls)
    fight.emit(InitiativeRolled(who.id, rolls))


def initiative_of(scene: Scene, who: Combatant) -> int:
    return who.initiative + sum([each.initiative for each in scene.modifiers(who).conditions.values()])


def in_initiative_order(scene: Scene, combatants: list[Combatant]) -> tuple[int, ...]:
    if not scene.encounter.fixed_order:
        combatants = sorted(combatants, key=lambda who: (-initiative_of(scene, who), -who.sheet.stat("agl"), who.id))
    if scene.encounter.settings.order == "sides":
        sides = list(dict.fromkeys(who.side for who in combatants))
        combatants = sorted(combatants, key=lambda who: sides.index(who.side))
    return tuple(who.id for who in combatants)


def take_place(fight: Fight, who: Combatant, *, to_act: bool) -> None:
    """Put someone in the order by their initiative. `to_act` gives them a turn this round: there, or else next."""
    encounter = fight.encounter
    others = [fight.combatants[each] for each in encounter.order if each != who.id]
    ranking = in_initiative_order(fight, [*others, who])
    behind = ranking[ranking.index(who.id) + 1 :]

    def placed(order: tuple[int, ...]) -> tuple[int, ...]:
        rest = [each for each in order if each != who.id]
        rest.insert(next((index for index, each in enumerate(rest) if each in behind), len(rest)), who.id)
        return tuple(rest)

    encounter.order = placed(encounter.order)
    if to_act:
        encounter.queue = placed(encounter.queue)


def set_initiative(fight: Fight, who: Combatant, initiative: int) -> None:
    """Move someone in the order. Whoever has begun their turns of this round moves from the next."""
    encounter = fight.encounter
    if who.role:
        raise Refusal("invalid", f"{who.name} is on no side and takes no turns, so has no initiative.")
    if encounter.fixed_order:
        raise Refusal("invalid", "This fight has no initiative: turns go in the order of joining.")
    if not 1 <= initiative <= MAX_INITIATIVE:
        raise Refusal("limit", f"Initiative goes from 1 to {MAX_INITIATIVE}. The highest acts first.")
    who.initiative = initiative
    if not encounter.has_begun:
        return
    take_place(fight, who, to_act=who.id in encounter.queue and not who.turns_taken)
    if encounter.settings.order == "sides":  # the whole side moves, so that it still acts together
        encounter.order = in_initiative_order(fight, [fight.combatants[each] for each in encounter.order])
        encounter.queue = tuple(each for each in encounter.order if each in encounter.queue)


def turn_takers(scene: Scene) -> list[Combatant]:
    return [who for who in scene.combatants if who.present and not who.role]


def end_round(fight: Fight) -> bool:
    """Let time pass for bystanders and objects, who take no turns. Return whether any still needed it."""
    idle = [who for who in fight.combatants if who.role and who.present and not who.turns_taken]
    for who in idle:
        _stand_idle(fight, who)
    return bool(idle)


def _stand_idle(fight: Fight, who: Combatant) -> None:
    who.turns_taken, fight.work = 1, 0
    movement.suffer_hazard(fight, who, who.at)
    _let_time_pass(fight, who, ())


def begin_round(fight: Fight) -> None:
    encounter = fight.encounter
    if awareness.is_sneaking(fight):  # which is no stalemate
        encounter.wounded_round = encounter.round
    quiet = encounter.round - encounter.wounded_round
    if quiet and quiet % fight.numbers.bloodless_rounds == 0:
        fight.emit(DrawOffered(quiet))
    encounter.round += 1
    for who in fight.combatants:
        who.turns_taken = 0
    encounter.order = encounter.queue = in_initiative_order(fight, turn_takers(fight))
    fight.emit(RoundBegan(encounter.round))
    ground.age(fight)


def run_by_person(scene: Scene, who: Combatant) -> bool:
    return not who.role and (who.owner is not None or not who.npc or scene.encounter.settings.npcs == "manual")


def _can_act(scene: Scene, who: Combatant) -> bool:
    return who.standing and not awareness.is_unaware(scene, who)


def next_block(scene: Scene) -> list[Combatant]:
    """Return the combatants at the head of the queue whose turns open together."""
    encounter = scene.encounter
    first = scene.combatants[encounter.queue[0]]
    whole_side = encounter.round == 0 or encounter.settings.order == "sides"
    block = [first]
    if not _can_act(scene, first) or not (
        whole_side or (encounter.settings.order == "blocks" and run_by_person(scene, first))
    ):
        return block
    for who in (scene.combatants[each] for each in encounter.queue[1:]):
        # The downed and the unaware do not break a block. They go after it, so that those before them can still help.
        if _can_act(scene, who):
            if who.side != first.side or not (whole_side or run_by_person(scene, who)):
                break
            block.append(who)
    return block


def open_turns(fight: Fight, block: list[Combatant]) -> None:
    encounter = fight.encounter
    opening = {who.id for who in block}
    encounter.queue = tuple(who for who in encounter.queue if who not in opening)
    for who in block:
        if awareness.is_unaware(fight, who):
            _stand_idle(fight, who)
        elif who.present:
            turn = Turn(encounter.next_turn, who.id)
            encounter.next_turn += 1
            encounter.turns.append(turn)
            _start_turn(fight, who, turn)


def _start_turn(fight: Fight, who: Combatant, turn: Turn) -> None:
    fight.work = 0
    who.braced, who.protects = 0, None
    who.turns_taken += 1
    fight.emit(TurnBegan(who.id))
    movement.suffer_hazard(fight, who, who.at)
    if will_give_up(fight, who):
        _give_up(fight, who)
    for rule, context in cards.held_rules(fight, who, "start_of_turn"):
        if not turn.over:
            fire(fight, rule, context)
    if who.standing and not turn.over and fight.modifiers(who).actions == 0:
        cause = next(each.name for each in fight.modifiers(who).conditions.values() if each.max_actions == 0)
        fight.emit(TurnLost(who.id, cause))


def _give_up(fight: Fight, who: Combatant) -> None:
    runs = who.sheet.nerve == "flees" and fight.body(who).can_sprint and fight.modifiers(who).actions > 0
    runs = runs and not cards.is_prevented(fight, who, frozenset({MOVING})) and doors.has_way_out(fight, who)
    runs = runs and free_attacks.break_away(fight, who, None)
    if who.standing:
        conditions.leave_fight(fight, who, "fled" if runs else "surrendered")


def is_finished(scene: Scene, turn: Turn) -> bool:
    who = scene.combatants[turn.who]
    return turn.over or not who.standing or turn.spent >= scene.modifiers(who).actions


def end_turn(fight: Fight, turn: Turn) -> None:
    who = fight.combatants[turn.who]
    fight.encounter.turns.remove(turn)
    _let_time_pass(fight, who, turn.tags)
    awareness.sneak(fight, who)
    if who.standing and fight.encounter.round and who.turns_taken < who.might:
        fight.encounter.queue = (who.id, *fight.encounter.queue)


def _let_time_pass(fight: Fight, who: Combatant, tags: tuple[str, ...]) -> None:
    who.recent_attacks = who.recent_wounds = 0
    if who.standing:
        for rule, context in cards.hand_rules(fight, who, "end_of_turn"):
            fire(fight, rule, context)
        cards.renew_hand(fight, who)
        wounds.bleed(fight, who)
        for rule, context in cards.condition_rules(fight, who, "end_of_turn"):
            fire(fight, rule, context)
    elif who.downfall == "dying" and wounds.fails_to_hold_on(fight, who):
        conditions.die(fight, who)
    if who.applied:
        conditions.run_ticks(fight, who, tags)
        conditions.review(fight, who)
