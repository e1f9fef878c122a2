"""Scores stanching, rousing and protecting a friend. Being put down unhurt costs 1."""

from rules.ai.damage_estimate import spots
from rules.combat.aid import protector_of
from rules.combat.attacks import Matchup
from rules.combat.checks import held
from rules.combat.conditions import BROKEN_MORALE
from rules.combat.predicates import can_be_roused
from rules.combat.wounds import turns_to_bleed_out
from rules.content.language import Attack
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import distance

ROUNDS_AHEAD = 4  # that a fight is taken to last
DEATH = 1.5
ON_THEIR_FEET = 0.05  # for drawing blows, however badly they fight
PLAIN_ATTACK = Attack(do="attack")


def hurt(scene: Scene, who: Combatant) -> float:
    """Return the worse of a combatant's pain and trauma, from 0 to 1."""
    most, has = scene.pack.maxima, who.resources
    return max(has["pain"] / most["pain"], has["trauma"] / most["trauma"])


def sturdiness(scene: Scene, who: Combatant) -> int:
    return scene.layout(who).total_armour


def can_strike(scene: Scene, who: Combatant, other: Combatant) -> bool:
    """Return whether one combatant's weapon reaches another without a move."""
    weapon = scene.body(who).weapon
    return weapon is not None and scene.grid.reaches(who.at, other.at, weapon.range)


def of_stanching(scene: Scene, patient: Combatant) -> float:
    """Score stanching by the share of blood that it saves. The last of the blood counts for most."""
    if not (rate := scene.bleeding(patient)):
        return 0
    turns, left = ROUNDS_AHEAD * patient.might, turns_to_bleed_out(scene, patient)
    if left is not None and left <= turns:
        return DEATH * patient.might
    share = min(1, rate * turns / max(patient.resources["blood"], 1))
    return share * (share + DEATH - 1) * patient.might


def of_holding_bleeding(scene: Scene, who: Combatant) -> float:
    """Score one turn without bleeding, as its share of what stanching would save."""
    return of_stanching(scene, who) / ROUNDS_AHEAD / who.might


def of_resisting_death(scene: Scene, who: Combatant, amount: int) -> float:
    return DEATH * max(0, amount - who.resists_death) / 100 if who.downfall == "dying" else 0


def of_rousing(scene: Scene, patient: Combatant, percent: int) -> float:
    if not can_be_roused(scene, patient) or patient.resources.get("morale", 1) < BROKEN_MORALE:
        return 0
    return (ON_THEIR_FEET + 1 - min(percent / 100, hurt(scene, patient))) * patient.might


def of_protecting(scene: Scene, who: Combatant, ward: Combatant, guard: int, loyalty: float) -> float:
    """Score protecting as the harm that the ward is spared in a round, less what the protector takes."""
    if ward is who or protector_of(scene, ward, who):
        return 0
    good = 0.0
    for foe in scene.enemies(ward):
        if chance := _chance_of_attack(scene, foe, ward):
            spared = loyalty * _harm(scene, foe, ward, 0) - _harm(scene, foe, who, guard)
            good += chance * spared * foe.might
    return good


def _chance_of_attack(scene: Scene, foe: Combatant, ward: Combatant) -> float:
    """Guess how likely a foe is to attack the ward, from positions and recent attacks alone."""
    weapon = scene.body(foe).weapon
    if weapon is None or distance(foe.at, ward.at) > weapon.range + scene.body(foe).speed:
        return 0
    rivals = sum(can_strike(scene, foe, each) for each in scene.allies(ward))
    interest = (1 + ward.recent_attacks) * (1 if can_strike(scene, foe, ward) else 1 / 2)
    return interest / (interest + rivals) if rivals else min(1, interest)


def _harm(scene: Scene, foe: Combatant, victim: Combatant, cover: int) -> float:
    """Estimate the harm of a foe's plain attack. It counts for more the nearer the victim is to collapse."""
    if (weapon := scene.body(foe).weapon) is None:
        return 0
    swing = Matchup(scene, foe, victim, weapon, cover).swing(PLAIN_ATTACK)
    harm = sum(
        spot.share * spot.harm * (held(scene.numbers, swing.target - swing.guard + spot.armour) - 1) / 100
        for spot in spots(scene, victim, swing.dp, swing.damage, swing.speed, swing.style).locations
    )
    return weapon.attacks * harm * (1 + hurt(scene, victim))
