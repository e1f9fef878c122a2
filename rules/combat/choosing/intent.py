"""Whom a play is meant for: harm is for foes, and help is for the friend who needs it most."""

from rules.combat.choosing.choices import also_caught, area_of
from rules.combat.choosing.legality import Prepared, at_hand, legal
from rules.combat.goals import is_fair_game
from rules.content.definitions import Card
from rules.content.language import Attack, Damage, LayTerrain, Push
from rules.model.commands import Play, cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant


def is_harmful(scene: Scene, card: Card) -> bool:
    """Return whether a card is for use on foes, or hurts its target whoever that is."""
    return card.target == "enemy" or any(
        each.who in ("target", "around_target")
        and (not isinstance(each, LayTerrain) or scene.pack.terrain[each.terrain].hazard)
        for each in card.played_effects
        if isinstance(each, Attack | Damage | Push | LayTerrain)
    )


def likely_targets(scene: Scene, who: Combatant, card: Card) -> list[Combatant]:
    """Return whom a card is usually for, at any distance: standing foes if it harms, and otherwise friends."""
    present = [each for each in scene.combatants if each.present]
    if is_harmful(scene, card):
        return [each for each in present if each.side != who.side and each.standing and is_fair_game(scene, who, each)]
    return [each for each in present if each.side == who.side]


def friends_harmed(scene: Scene, play: Play) -> list[Combatant]:
    """Return the actor, allies and bystanders whom a play would harm. One not yet legal is judged as things stand."""
    who, card = scene.combatants[play.actor], scene.pack.playable[play.card]
    if not is_harmful(scene, card):
        return []
    target = None if play.target is None else scene.combatants[play.target]
    struck = [target] if target and _is_friend(scene, who, target) else []
    if not any(area_of(scene, card)):  # as for most attacks, which then need no search for a path
        return struck
    return struck + friends_caught(
        scene, legal(scene, play) or Prepared(play, who, card, frozenset(), target, spot=play.to)
    )


def friends_caught(scene: Scene, prepared: Prepared) -> list[Combatant]:
    """Return the friends, other than its target, whom a harmful play would catch."""
    caught = also_caught(scene, prepared) if is_harmful(scene, prepared.card) else []
    return [each for each in caught if _is_friend(scene, prepared.actor, each)]


def _is_friend(scene: Scene, who: Combatant, other: Combatant) -> bool:
    return other.side == who.side or (other.role == "bystander" and not is_fair_game(scene, who, other))


def remedies(scene: Scene, who: Combatant, patient: Combatant) -> list[Prepared]:
    """Return the actions, items, spells and cards that can meet a patient's worst need now."""
    need = "stabilise" if patient.downfall == "dying" else "stanch" if patient.standing else "rouse"
    found = []
    for name in dict.fromkeys([*at_hand(scene, who), *who.hand]):
        card = scene.pack.playable[name]
        meets = any(each.do == need for each in card.played_effects) and not is_harmful(scene, card)
        if meets and card.target != "none" and (prepared := legal(scene, cached_play(who.id, name, patient.id))):
            found.append(prepared)
    return found
