"""Whom or where a card may be played at: the kind of target, its reach, and the square on which a move ends."""

from typing import NoReturn

from rules.combat.choosing import futility
from rules.combat.fight import Context
from rules.combat.map import movement
from rules.combat.map.obstacles import check_ground, check_square, refuse_at_a_door, screen
from rules.combat.predicates import holds
from rules.content.definitions import Card
from rules.content.language import Move
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import DOOR_COST, distance, square_name
from rules.util.refusal import Refusal
from rules.util.terms import Square

_USELESS_ON_OBJECTS = {
    "check", "if", "add_condition", "remove_condition", "change_resource", "deal_card", "stanch", "rouse"
}  # fmt: skip
_WANTED = {"dying": "someone who is dying", "ally": "a standing ally"}


def reach_of(scene: Scene, who: Combatant, card: Card) -> int:
    return card.range or (weapon.range if (weapon := scene.body(who).weapon) else 1)


def suits(card: Card, actor: Combatant, target: Combatant) -> bool:
    """Return whether a combatant is the right kind of target for a card, distance aside."""
    match card.target:
        case "dying":
            return target.downfall == "dying"
        case "ally":
            return target.standing and target.side == actor.side
        case "anyone":
            return target.present
        case "enemy" | "square":
            return target.present and target is not actor
        case "none":
            return False


def is_for_helping(card: Card) -> bool:
    """Return whether a card is for a friend in need, who may be down."""
    return card.target == "dying" or (card.target == "anyone" and card.suits is not None)


def fits(scene: Scene, card: Card, actor: Combatant, target: Combatant) -> bool:
    """Return whether a target passes both `suits` and the card's own `suits` predicate."""
    return suits(card, actor, target) and (
        card.suits is None or holds(scene, card.suits, Context(actor, target=target))
    )


def check_kind(scene: Scene, card: Card, actor: Combatant, target: Combatant) -> None:
    """Refuse a target that the card is not meant for, distance aside."""
    if not suits(card, actor, target):
        wanted = _WANTED.get(card.target, "someone else in the fight")
        raise Refusal("invalid", f"{card.name} cannot be used on {target.name} ({target.status}). Choose {wanted}.")
    effects = card.played_effects
    if target.role == "object" and effects and all(each.do in _USELESS_ON_OBJECTS for each in effects):
        raise Refusal("invalid", f"{card.name} is no use on an object. Attack it, push it or lead it.")
    if not fits(scene, card, actor, target):
        raise Refusal("invalid", f"{card.name} is no use on {target.name}. It is for {card.suits_text}.")


def refuse_out_of_reach(scene: Scene, card: Card, actor: Combatant, target: Combatant) -> NoReturn:
    """Refuse a play that cannot reach its target, and say what is in the way."""
    reach = reach_of(scene, actor, card)
    refuse_at_a_door(scene, actor, target.at, target.name)
    if (gap := distance(actor.at, target.at)) > reach:
        remedy = "Close in with /move or /sprint" if actor.standing else "Choose someone nearer"
        why = f"{target.name} is {gap} squares away, and {card.name} reaches {reach}. {remedy}."
    elif not actor.standing:
        why = f"{target.name} is behind {screen(scene, actor.at, target.at)}. Choose someone in sight."
    elif reach > 1:
        why = f"No clear shot: {target.name} is behind {screen(scene, actor.at, target.at)}."
    else:
        why = f"{target.name} is behind {screen(scene, actor.at, target.at)}. Get round it with /move or /sprint."
    raise Refusal("out_of_reach", why, target=target.id)


def check_spot(scene: Scene, card: Card, actor: Combatant, spot: Square) -> None:
    """Refuse a square that the card cannot be aimed at."""
    name = square_name(spot)
    if not (scene.grid.contains(spot) and spot not in scene.grid.opaque):  # a pit may be aimed at, but no wall
        check_ground(scene, spot)
    if (gap := distance(actor.at, spot)) > (reach := reach_of(scene, actor, card)):
        raise Refusal("out_of_reach", f"{name} is {gap} squares away, and {card.name} reaches {reach}. Aim nearer.")
    if not scene.grid.in_sight(actor.at, spot):
        raise Refusal("out_of_reach", f"{name} is behind {screen(scene, actor.at, spot)}. Choose a square in sight.")
    if why := futility.why_futile_at(scene, card, spot):
        raise Refusal("invalid", f"{card.name} would do nothing: {why}. Choose another square.")


def step_into_reach(
    scene: Scene, card: Card, actor: Combatant, target: Combatant, reach: int, stride: int
) -> Square | None:
    """Return the safest step that serves a play, or None if none reaches. Refuse if every one would spoil it."""
    shunned = futility.shunned(scene, card, actor, target, reach)
    square = movement.into_reach(scene, actor, target.at, reach, stride, shunned)
    if square:
        check_use(scene, card, actor, target, square)
    elif shunned and (spoilt := movement.into_reach(scene, actor, target.at, reach, stride)):
        check_use(scene, card, actor, target, spoilt)
        raise Refusal(
            "out_of_reach",
            f"{card.name} would catch {actor.name} too, from every square within a move that reaches {target.name}. "
            "Move first, or choose another target.",
            target=target.id,
        )
    return square


def check_use(scene: Scene, card: Card, actor: Combatant, target: Combatant, at: Square) -> None:
    """Refuse a play that would do nothing to its target, if made from `at`."""
    if why := futility.why_futile(scene, card, actor, target, at):
        raise Refusal("invalid", f"{card.name} would do nothing: {why}. Choose another target or action.")


def led(scene: Scene, actor: Combatant, wanted: int | None, to: Square, move: Move) -> Combatant:
    """Return the bystander or object that follows a move to `to`, or refuse. `wanted` is its id, if one was named."""
    able = [each for each in movement.leadable(scene, actor) if wanted in (None, each.id)]
    if not able:
        raise Refusal("invalid", f"{actor.name} can lead only a bystander or an object that is beside them. See /map.")
    follower, square = able[0], square_name(to)
    follows = movement.follows_to(scene, actor, follower, to, movement.allowance(scene, actor, move))
    if follows is None:
        raise Refusal("invalid", f"{follower.name} has no way to a free square beside {square}. Choose another square.")
    if follows == follower.at:
        raise Refusal(
            "invalid",
            f"{follower.name} would stay on {square_name(follower.at)}, which is beside {square} already. "
            f"Choose a square farther from {follower.name}, or make a plain /move first.",
        )
    return follower


def destination(
    scene: Scene, card: Card, actor: Combatant, target: Combatant | None, to: Square | None, move: Move
) -> Square:
    """Return where a move ends: on `to`, or else as near to `target` as it gets. Refuse if it cannot be made."""
    squares = movement.allowance(scene, actor, move)
    if to is None:
        if target is None or not suits(card, actor, target):
            raise Refusal("invalid", f"{card.name} needs a square such as C4, or someone in the fight to move toward.")
        if move.leads and target in movement.leadable(scene, actor):
            raise Refusal("invalid", f"Say where to lead {target.name}, as in /move to:C4 lead:{target.name}.")
        if (to := movement.toward(scene, actor, target.at, squares, draws_attacks=move.draws_attacks)) is None:
            refuse_at_a_door(scene, actor, target.at, target.name)
            raise Refusal("invalid", f"{actor.name} can get no nearer to {target.name}. Choose another action.")
        return to
    check_square(scene, to, actor)
    if to == actor.at:
        raise Refusal("invalid", f"{actor.name} is on {square_name(to)} already. Choose another square.")
    if movement.hazards_entered(scene, actor, to, squares) is None:
        refuse_at_a_door(scene, actor, to, square_name(to))
        dear = sorted({f"{each.name.lower()} costs {each.cost}" for each in scene.ground.values() if each.cost > 1})
        if any(door.state == "shut" for door in scene.encounter.doors):
            dear.append(f"a shut door costs {DOOR_COST} more")
        raise Refusal(
            "out_of_reach",
            f"{square_name(to)} is out of reach: {card.name} takes {actor.name} up to {squares} squares from "
            f"{square_name(actor.at)}, round walls and enemies{''.join(f'; {each}' for each in dear)}. "
            "Choose a nearer square.",
        )
    return to
