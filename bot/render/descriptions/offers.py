"""Labels and notes for a play in a menu, on a button or among suggestions. The text is not yet escaped."""

from bot.framework.messages import ids
from bot.framework.messages.post import Button
from rules.combat.choosing import choices
from rules.combat.choosing.legality import Prepared, prepare
from rules.combat.choosing.targets import reach_of
from rules.combat.goals import is_fair_game, marked_by
from rules.combat.map import doors, free_attacks, movement
from rules.combat.map.obstacles import screen
from rules.content.definitions import Card
from rules.model.commands import cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.session import Session
from rules.util.grid import square_name
from rules.util.refusal import Refusal
from rules.util.terms import Square

FREE_ATTACK, OPENS_A_DOOR = "draws a free attack", "opens a door"
OUT_OF_REACH, NO_SHOT, AFTER_A_MOVE = "out of reach", "no clear shot", "after a move"


def noted(*notes: str) -> str:
    return " · ".join(filter(None, notes))


def effort_button(session: Session, fallen: list[Combatant]) -> Button:
    """Return the button that opens the efforts of one of these combatants."""
    if len(fallen) > 1:
        return Button(label="Effort", id=ids.id_of(ids.Efforts(session.id, None)))
    return Button(label=f"Effort: {fallen[0].name}", id=ids.id_of(ids.Efforts(session.id, fallen[0].id)))


def risk(scene: Scene, prepared: Prepared) -> str:
    way = prepared.approach or prepared
    return risks(scene, way.actor, way.card, [way.to])[way.to] if way.to else ""


def risks(scene: Scene, who: Combatant, card: Card, squares: list[Square]) -> dict[Square, str]:
    """Say, for each square, what else would come of moving there by this card."""
    exposed, opening = free_attacks.exposed_at(scene, who, card, squares), movement.opens_doors_at(scene, who, card)
    return {
        to: noted(FREE_ATTACK if to in exposed else "", OPENS_A_DOOR if scene.grid.bit(to) & opening else "")
        for to in squares
    }


def last_action(scene: Scene, who: Combatant, card: str) -> str:
    """Return a warning if a quick card, which usually leaves the turn open, would use the last action."""
    return "ends the turn" if "quick" in scene.pack.playable[card].tags and scene.actions_left(who) == 1 else ""


def relation_tag(scene: Scene, who: Combatant, other: Combatant) -> str:
    """Return a tag such as " (ALLY)" to follow the name of `other`, or nothing for an ordinary foe."""
    if other is who or other.side == who.side:
        return " (YOU)" if other is who else " (ALLY)"
    if other in marked_by(scene, who.side):
        return " (GOAL)"
    return f" ({other.role.upper()})" if other.role else ""


def caught(scene: Scene, prepared: Prepared) -> str:
    """Name the others whom a play hits. The actor, allies and bystanders come first, so no menu cuts them off."""
    actor = prepared.actor
    others = choices.also_caught(scene, prepared)
    others.sort(key=lambda who: (who is not actor, who.side != actor.side, is_fair_game(scene, actor, who)))
    names = [who.name + relation_tag(scene, actor, who) for who in others]
    return f"{'also catches' if prepared.target else 'catches'} {', '.join(names)}" if names else ""


def closing_label(scene: Scene, card: str, target: Combatant, way: Prepared) -> str:
    """Label a move that brings the target nearer to the card's reach."""
    if way.to and choices.is_behind_terrain(scene, way.actor, card, target) and scene.grid.in_sight(way.to, target.at):
        return f"{way.card.name} to {square_name(way.to)} for a shot at {target.name}"
    return f"{way.card.name} toward {target.name}"


def hindrance(scene: Scene, who: Combatant, card: str, target: Combatant) -> str:
    """Say what keeps the combatant from making this play at once, if anything."""
    try:
        prepared = prepare(scene, cached_play(who.id, card, target.id))
    except Refusal as refusal:
        if refusal.kind != "out_of_reach":
            return "not now"
        return NO_SHOT if choices.is_behind_terrain(scene, who, card, target) else OUT_OF_REACH
    if prepared.card.target == "none" and not scene.grid.reaches(who.at, target.at, 1):
        return OUT_OF_REACH
    return AFTER_A_MOVE if prepared.approach else ""


def cut_off(scene: Scene, who: Combatant, card: str, target: Combatant) -> str:
    """Name the door or wall that no amount of walking would get a card past, if there is one."""
    grid = scene.grid_for(who)
    if grid.in_sight(who.at, target.at) or not scene.has_rooms:
        return ""
    if grid.within_reach_of(target.at, reach_of(scene, who, scene.pack.playable[card])) & grid.region_of(who.at):
        return ""
    if door := doors.barring(scene, who, grid.bit(target.at)):
        return f"{target.name} is behind {doors.phrase(door)}."
    return f"{target.name} is behind {screen(scene, who.at, target.at)}, and no way leads there."


def no_clear_shot(scene: Scene, who: Combatant, card: str, target: Combatant) -> str:
    behind = screen(scene, who.at, target.at)
    return f"No clear shot: {target.name} is behind {behind}. {where_to_shoot_from(scene, who, card, target)}"


def where_to_shoot_from(scene: Scene, who: Combatant, card: str, target: Combatant) -> str:
    square = choices.vantage(scene, who, card, target)
    return f"There is one from {square_name(square)}." if square else "No square that you can get to has one."
