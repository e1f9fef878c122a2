"""Plays that could change nothing however the dice fell, and squares from which a play would be wasted or backfire."""

from rules.combat.aid import falls_on
from rules.combat.map import movement, pushing
from rules.content.definitions import Card
from rules.content.language import Effect
from rules.content.tables import Terrain
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import square_name
from rules.util.terms import Square, words

_MAY_DO_NOTHING = {"push", "lay_terrain", "remove_condition", "change_resource"}


def _may_be_futile(card: Card) -> bool:
    if card.attack or not card.outcomes or card.triggers.keys() != {"on_play"} or "involuntary" in card.tags:
        return False
    return all(each.do in _MAY_DO_NOTHING and getattr(each, "who", None) == "target" for each in card.outcomes)


def why_futile(scene: Scene, card: Card, actor: Combatant, target: Combatant, at: Square) -> str | None:
    """Return why a card played from this square would do nothing at all, or None if it might do something."""
    if not _may_be_futile(card):
        return None
    reasons = [_why_void(scene, effect, falls_on(scene, card, actor, target), at) for effect in card.outcomes]
    return reasons[0] if all(reasons) else None


def why_needless(card: Card, actor: Combatant) -> str | None:
    """Return why a card that takes no target would do nothing at all, or None if it might do something."""
    if not (actor.resists_death and card.outcomes):
        return None
    is_void = all(each.do == "resist_death" and each.amount <= actor.resists_death for each in card.outcomes)
    return f"{actor.name} is already braced for their next check against death" if is_void else None


def why_futile_at(scene: Scene, card: Card, spot: Square) -> str | None:
    """Return why a card that only lays terrain would do nothing at this square, or None if it might do something."""
    is_void = all(each.do == "lay_terrain" and not movement.bare_around(scene, spot, each) for each in card.outcomes)
    return f"it needs bare ground, and there is none at {square_name(spot)}" if is_void else None


def _why_void(scene: Scene, effect: Effect, target: Combatant, at: Square) -> str | None:
    if effect.do == "push":
        way, obstacle = pushing.push_path(scene, at, target, effect.squares)
        if not way and not (isinstance(obstacle, Terrain) and obstacle.fall):
            behind = f"{pushing.obstacle_phrase(obstacle)} is in the way" if obstacle else "they share a square"
            return f"{target.name} cannot be driven back, as {behind}"
    elif effect.do == "lay_terrain":
        if not movement.bare_around(scene, target.at, effect):
            return f"it needs bare ground, and there is none at {square_name(target.at)}"
    elif effect.do == "remove_condition":
        if all(each.condition != effect.condition for each in target.applied):
            return f"{target.name} has no {scene.pack.conditions[effect.condition].name}"
    elif effect.do == "change_resource":
        value, name = target.resources.get(effect.resource), words(effect.resource)
        if value is None or (effect.amount < 0 and value <= 0):
            return f"{target.name} has no {name}"
        if effect.amount > 0 and value >= scene.pack.resources[effect.resource].maximum:
            return f"{target.name} can gain no more {name}"
    return None


def own_blast(scene: Scene, card: Card, actor: Combatant, target: Combatant, reach: int) -> int:
    """Return the squares on which a card would catch its own player. None count if it cannot be played from outside."""
    if not card.spreads:
        return 0
    radius = 0
    for effect in card.outcomes:
        if effect.do == "lay_terrain":
            if effect.who == "target" and scene.pack.terrain[effect.terrain].hazard:
                radius = max(radius, effect.radius)
        elif getattr(effect, "who", None) == "around_target" and (card.target == "enemy" or effect.do == "damage"):
            radius = max(radius, 1)
    if not 0 < radius < reach:
        return 0
    grid, centre = scene.grid, falls_on(scene, card, actor, target).at
    in_reach = grid.squares(grid.within_reach_of(target.at, reach))
    return grid.mask(square for square in in_reach if grid.is_near(square, centre, radius))


def shunned(scene: Scene, card: Card, actor: Combatant, target: Combatant, reach: int) -> int:
    """Return the squares that nobody would step to in order to play this card."""
    grid, squares = scene.grid, own_blast(scene, card, actor, target, reach)
    if _may_be_futile(card) and any(effect.do == "push" for effect in card.outcomes):
        in_reach = grid.within_reach_of(target.at, reach) & ~grid.bit(target.at)
        squares |= grid.mask(at for at in grid.squares(in_reach) if why_futile(scene, card, actor, target, at))
    return squares
