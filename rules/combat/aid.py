"""Helping the hurt: stopping their bleeding, getting them up, and standing over them."""

from dataclasses import replace

from rules.combat import cards, conditions
from rules.combat.fight import Fight
from rules.combat.predicates import can_be_roused
from rules.content.definitions import Card, Spell
from rules.model.body import bleeding_of
from rules.model.events import Displaced, Roused, Stanched
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.refusal import Refusal
from rules.util.terms import Square

EASED = ("pain", "trauma")


def _bind(fight: Fight, patient: Combatant) -> None:
    patient.wounds = tuple(
        replace(each, stanched=True) if bleeding_of(fight.pack, each) else each for each in patient.wounds
    )
    fight.forget(patient, body=True)


def stanch(fight: Fight, helper: Combatant, patient: Combatant) -> None:
    if fight.bleeding(patient):
        _bind(fight, patient)
        fight.emit(Stanched(patient.id, helper.id))


def rouse(fight: Fight, helper: Combatant, patient: Combatant, percent: int) -> None:
    if not can_be_roused(fight, patient) or _room_near(fight, patient) is None:
        return
    patient.roused = True
    for name in EASED:
        most = fight.pack.resources[name].maximum * percent / 100
        conditions.adjust(fight, patient, name, min(0, most - patient.resources[name]))
    fight.emit(Roused(patient.id, helper.id))
    stand_up(fight, patient)
    conditions.review(fight, patient)


def _room_near(scene: Scene, who: Combatant) -> Square | None:
    """Return a combatant's own square if it is free, or else the nearest free one."""
    taken = scene.grid.mask(other.at for other in scene.combatants if other.standing and other is not who)
    elsewhere = 0 if scene.has_rooms else scene.grid.floor & ~taken
    free = next((ring & ~taken for ring in scene.grid_passing().rings(who.at) if ring & ~taken), elsewhere)
    squares = scene.grid.squares(free & ~scene.grid.hazards or free)
    return min(squares, key=lambda at: abs(at[0] - who.at[0]) + abs(at[1] - who.at[1]), default=None)


def stand_up(fight: Fight, who: Combatant) -> None:
    if (square := _room_near(fight, who)) is None:
        raise Refusal("limit", f"There is no free square for {who.name} to stand on. Move someone first.")
    if square != who.at:
        who.at = square
        fight.emit(Displaced(who.id, square))
    if who.status == "down":  # their bleeding stopped as they went down, and does not start again
        _bind(fight, who)
    who.status, who.downfall, who.fell = "standing", None, False
    fight.notice(who, tuple(fight.modifiers(who).conditions))  # what they had while down deals no duds
    if fight.encounter.phase == "running":
        cards.renew_hand(fight, who)


def lacks_hands_for(scene: Scene, who: Combatant, card: Card) -> bool:
    return card.needs_hands and not scene.body(who).hands


def intercepts(protector: Combatant, card: Card) -> bool:
    """Return whether a protector takes this card for their ward: any attack, and perhaps a harmful spell."""
    if card.attack is not None or (card.target == "enemy" and "attack" in card.tags):
        return True
    if not (protector.takes_spells and isinstance(card, Spell)) or card.spreads:
        return False
    return card.target == "enemy" or any(each.do == "damage" and each.who == "target" for each in card.outcomes)


def falls_on(scene: Scene, card: Card, actor: Combatant, target: Combatant) -> Combatant:
    """Return whom a card's effects fall on: its target, or their protector. `make_attack` redirects a weapon's blow."""
    protector = protector_of(scene, target, actor) if card.attack is None else None
    return protector if protector and intercepts(protector, card) else target


def protector_of(scene: Scene, ward: Combatant, attacker: Combatant) -> Combatant | None:
    """Return who takes an attack in the ward's place. Of two protectors, it is the first to have joined."""
    for who in scene.combatants:
        if who.protects and who.protects[0] == ward.id and who is not attacker and scene.grid.is_near(who.at, ward.at):
            return who
    return None
