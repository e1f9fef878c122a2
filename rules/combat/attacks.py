"""Attacks. The numbers are worked out apart from the dice, so that odds use the same ones."""

from dataclasses import dataclass

from rules.combat.aid import protector_of
from rules.combat.aims import aim_of, aim_penalty, split_aim, struck_part
from rules.combat.checks import held, total
from rules.combat.equipment import shots
from rules.combat.fight import Context, Fight
from rules.combat.predicates import holds
from rules.combat.wounds import Hit, damage_roll
from rules.content.language import Attack, Damage, Modify
from rules.content.sheet import Weapon
from rules.content.tables import Hazard
from rules.model.commands import FISTS, OWN_WEAPON
from rules.model.events import AttackRolled, Factors, Force, Formula, Interposed, Struck
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.numbers import exact, floor
from rules.util.terms import RANK, Outcome, Reasons, Stat

FREE = Attack(do="attack", attacks=1)
AIMED = "aimed"  # labels what it costs to choose a place, among a to-hit roll's reasons
MULTIPLIED = "conditions"  # labels the net effect of multipliers, among a guard's reasons
PARRY, SHIELD = "weapon", "shield"  # label what those give, among a guard's reasons
SUBDUING = "subduing"  # labels what it costs, among a to-hit roll's reasons


@dataclass(slots=True)
class Swing:
    """The numbers for one to-hit roll."""

    reasons: Reasons
    target: int
    guard: int
    guard_reasons: Reasons
    dp: int
    damage: int
    speed: int
    style: str


def _held_bonuses(scene: Scene, who: Combatant, other: Combatant) -> list[tuple[str, Modify]]:
    bonuses: list[tuple[str, Modify]] = []
    carriers = scene.carriers.get("while_in_hand", ())
    for name in who.hand:
        if name in carriers:
            card = scene.pack.cards[name]
            for rule in card.triggers.get("while_in_hand", ()):
                if holds(scene, rule.when, Context(who, target=other)):
                    bonuses += [(card.name, effect) for effect in rule.effects if isinstance(effect, Modify)]
    return bonuses


def dodge_reasons(scene: Scene, who: Combatant) -> Reasons:
    if not who.standing:
        return [("helpless", scene.numbers.helpless_dodge)]
    underfoot = [(f"in {ground.name}", ground.dodge)] if (ground := scene.ground.get(who.at)) and ground.dodge else []
    return scene.modifiers(who).dodges + underfoot


def footing_reasons(scene: Scene, who: Combatant) -> Reasons:
    """Return the to-hit modifier from the terrain that a combatant stands in."""
    return [(f"in {ground.name.lower()}", ground.hit)] if (ground := scene.ground.get(who.at)) and ground.hit else []


def ground_reasons(scene: Scene, attacker: Combatant, defender: Combatant) -> Reasons:
    """Return the to-hit modifiers from terrain. What obscures counts once, even if both stand in it."""
    both = scene.ground.get(attacker.at), scene.ground.get(defender.at)
    if both[0] is None and both[1] is None:
        return []
    obscuring = [(ground.name.lower(), ground.obscures) for ground in both if ground and ground.obscures]
    return footing_reasons(scene, attacker) + sorted(obscuring, key=lambda reason: reason[1])[:1]


def guard_of(
    scene: Scene, defender: Combatant, attacker: Combatant, weapon: Weapon, cover: int = 0
) -> tuple[int, Reasons]:
    body, ground = scene.body(defender), scene.ground.get(defender.at)
    parry = body.weapon.guard if body.weapon and weapon.mode != "ranged" and defender.role != "object" else 0
    reasons = [(PARRY, parry), (SHIELD, body.shield_guard)]
    if body.skill_penalty:
        reasons.append(("wounds", -min(body.skill_penalty, parry + body.shield_guard)))
    reasons += ("defending", defender.braced), ("defending an ally", cover)
    if ground and weapon.mode == "ranged":
        reasons.append((ground.name.lower(), ground.guard_against_shots))
    for name, bonus in _held_bonuses(scene, defender, attacker):
        reasons.append((name, bonus.guard))
    raw = total(reasons)
    guard = max(
        0, floor(raw * (scene.modifiers(defender).defence if defender.standing else scene.numbers.helpless_defence))
    )
    reasons.append((MULTIPLIED, guard - raw))
    return guard, [reason for reason in reasons if reason[1]]


def _guard_factors(scene: Scene, defender: Combatant, reasons: Reasons) -> Factors | None:
    if not reasons or reasons[-1][0] != MULTIPLIED:
        return None
    if not defender.standing:
        return [("helpless", scene.numbers.helpless_defence)]
    return [(each.name, each.defence) for each in scene.modifiers(defender).conditions.values() if each.defence != 1]


def _grip(scene: Scene, who: Combatant) -> float:
    least = scene.numbers.damage_without_grasp
    return least + (1 - least) * scene.body(who).grasp


class Matchup:
    """The parts of an attack that do not depend on the card, so that tactics work them out once for a whole hand.

    `cover` is the extra guard of a defender who has stepped in for an ally.
    """

    def __init__(self, scene: Scene, attacker: Combatant, defender: Combatant, weapon: Weapon, cover: int = 0) -> None:
        work.spend(3)
        self.attacker, self.defender, self.weapon = attacker, defender, weapon
        self._scene, self._dp, self._damage, self._speed = scene, weapon.dp, weapon.damage, weapon.speed
        modifiers, mode = scene.modifiers(attacker), weapon.mode
        stat: Stat = "rws" if mode == "ranged" else "mws"
        self._skill = stat.upper(), attacker.sheet.stat(stat)
        self._bonuses = _held_bonuses(scene, attacker, defender)
        self._held: Reasons = []
        for each in modifiers.conditions.values():
            self._held.append((each.name, each.hit + each.check + each.hit_by_mode.get(mode, 0)))
        for name, bonus in self._bonuses:
            self._held.append((name, bonus.hit))
        self._situation = _situation(scene, attacker, defender)
        self._target = self._skill[1] + total(self._held + self._situation)
        self._guard, self._guard_reasons = guard_of(scene, defender, attacker, weapon, cover)
        self._strength, self._grip = modifiers.damage, _grip(scene, attacker)

    def to_hit(self, attack: Attack) -> int:
        """Return the number that an unaimed roll must come under, counting guard but not armour."""
        return self._target + attack.hit - (0 if attack.ignore_guard else self._guard)

    def blow(self, attack: Attack) -> tuple[int, int, int]:
        """Return the DP, damage and speed of a hit."""
        strength = self._strength * attack.damage
        for _, bonus in self._bonuses:
            strength *= bonus.damage
        dp = floor(self._dp * strength * self._grip)
        return dp, max(0, self._damage + attack.bonus_damage), max(1, self._speed + attack.bonus_speed)

    def swing(self, attack: Attack, cause: str = "", *, aim: str | None = None, subdue: bool = False) -> Swing:
        scene = self._scene
        chosen = [(cause, attack.hit), (AIMED, aim_penalty(scene, attack, aim))]
        if subdue and scene.encounter.settings.lethal:
            chosen.append((SUBDUING, scene.numbers.subdue))
        reasons = [self._skill] + [reason for reason in self._held + chosen + self._situation if reason[1]]
        guard, guard_reasons = (0, []) if attack.ignore_guard else (self._guard, self._guard_reasons)
        return Swing(
            reasons, self._target + total(chosen), guard, guard_reasons, *self.blow(attack), self.weapon.blow_style
        )

    def force(self, attack: Attack, cause: str, speed: int) -> Force:
        """Return the terms behind `blow`, for Why? to show. They are kept apart because tactics call `blow` often."""
        scene, attacker, weapon = self._scene, self.attacker, self.weapon
        bonuses = [(name, bonus.damage) for name, bonus in _held_bonuses(scene, attacker, self.defender)]
        cards = [card for card in [(cause, attack.damage), *bonuses] if card[1] != 1]
        damage, rolls = [(weapon.name, weapon.damage)], [(weapon.name, weapon.speed)]
        if attack.bonus_damage:
            damage.append((cause, attack.bonus_damage))
        if attack.bonus_speed:
            rolls.append((cause, attack.bonus_speed))
        least, grasp, grip = scene.numbers.damage_without_grasp, scene.body(attacker).grasp, exact(self._grip)
        formula = None if grip == 1 else Formula([[("", least)], [("", exact(1 - least)), ("grasp", grasp)]])
        dp = [(weapon.name, weapon.dp), *_damage_factors(scene, attacker), *cards]
        return Force(dp, damage, rolls, speed, grasp=grasp, grip=grip, grip_formula=formula)


def wound_reasons(scene: Scene, who: Combatant) -> Reasons:
    """Return what someone's own wounds do to their to-hit rolls."""
    if not who.wounds:
        return []
    numbers, body = scene.numbers, scene.body(who)
    return [
        ("off hand", numbers.off_hand if body.off_hand else 0),
        ("arm injuries", numbers.per_injury * body.weapon_arm_injuries),
        ("wound effects", -body.skill_penalty),
        ("weak grasp", -floor(numbers.lost_grasp * (1 - body.grasp))),
    ]


def _situation(scene: Scene, attacker: Combatant, defender: Combatant) -> Reasons:
    """Return the to-hit modifiers from wounds, the defender's conditions and the terrain."""
    numbers, reasons = scene.numbers, wound_reasons(scene, attacker)
    if lameness := 1 - scene.body(defender).senses["mobility"]:
        reasons.append(("target limping", floor(numbers.lost_mobility * lameness)))
    for name, dodge in dodge_reasons(scene, defender):
        reasons.append((f"target {name.lower()}", -dodge))
    return reasons + ground_reasons(scene, attacker, defender)


def _damage_factors(scene: Scene, who: Combatant) -> Factors:
    return [(each.name, each.damage) for each in scene.modifiers(who).conditions.values() if each.damage != 1]


def needed_to_hit(scene: Scene, swing: Swing, defender: Combatant, location: str, aimed: bool) -> int:
    armour = scene.layout(defender).locations[location].armour_modifier
    return held(scene.numbers, swing.target - swing.guard + armour, aimed=aimed)


def struck_location(scene: Scene, defender: Combatant, location: str) -> str:
    return scene.plan(defender).core if location in scene.body(defender).severed else location


def make_attack(
    fight: Fight,
    attacker: Combatant,
    defender: Combatant,
    attack: Attack,
    cause: str = "",
    aim: str | None = None,
    *,
    subdue: bool = False,
    card: str = "",
) -> bool:
    """Make all of an attack's to-hit rolls, and return whether any hit."""
    weapon, landed, cover = fight.body(attacker).weapon, False, 0
    if weapon is None or not defender.present or shots.is_empty(fight, attacker):
        return False
    if (protector := protector_of(fight, defender, attacker)) and protector.protects:
        fight.emit(Interposed(protector.id, defender.id))
        defender, (_, cover) = protector, protector.protects
    aim = aim_of(fight, defender, attack, aim)
    status = defender.status
    for _ in range(attack.attacks or weapon.attacks):
        if defender.status != status or not attacker.standing or not shots.use(fight, attacker, weapon):
            break
        landed |= _to_hit(fight, Matchup(fight, attacker, defender, weapon, cover), attack, cause, aim, subdue, card)
    return landed


def _to_hit(
    fight: Fight, matchup: Matchup, attack: Attack, cause: str, aim: str | None, subdue: bool, card: str
) -> bool:
    defender, weapon, aimed = matchup.defender, matchup.weapon, aim is not None
    swing = matchup.swing(attack, cause, aim=aim, subdue=subdue)
    roll = fight.dice.d100()
    location_roll = None
    if aim is None:
        location_roll = fight.dice.d100()
        aim = fight.plan(defender).by_face[location_roll - 1]
    meant, part = split_aim(aim)
    location = struck_location(fight, defender, meant)
    part = struck_part(fight, defender, location, part) if part and location == meant else None
    needed = needed_to_hit(fight, swing, defender, location, aimed)
    unarmoured = held(fight.numbers, swing.target - swing.guard, aimed=aimed)
    unguarded = held(fight.numbers, swing.target, aimed=aimed)
    outcome: Outcome = "miss"
    if roll < needed:
        outcome = "hit"
    elif roll < unarmoured:
        outcome = "glanced"
    elif roll < unguarded:
        outcome = "parried"
    defender.braced = 0
    defender.recent_attacks += 1
    event = AttackRolled(
        who=matchup.attacker.id,
        other=defender.id,
        weapon=weapon.name,
        style=swing.style,
        location=location,
        worst=None,
        serial=0,
        roll=roll,
        needed=needed,
        reasons=swing.reasons,
        guard=swing.guard,
        guard_reasons=swing.guard_reasons,
        armour=fight.layout(defender).locations[location].armour_modifier,
        location_roll=location_roll,
        outcome=outcome,
        free=attack is FREE,
        guard_factors=_guard_factors(fight, defender, swing.guard_reasons),
        guard_ignored_by=cause if attack.ignore_guard else "",
        near_misses=None if outcome == "hit" else (unarmoured, unguarded),
        instead_of="" if location == meant else meant,
        part=part or "",
        weapon_id=_weapon_id(fight, matchup.attacker, weapon),
        card=card,
        subduing=subdue or (outcome == "hit" and not fight.encounter.settings.lethal),
        steady=defender.standing and defender.role != "object" and total(fight.modifiers(defender).dodges) >= 0,
    )
    # Before anyone hears of the blow, since what they do about it may change the terms.
    force = matchup.force(attack, cause, swing.speed) if outcome == "hit" else None
    fight.emit(event)
    if force:
        return _land(fight, event, defender, Hit(location, part, swing.dp, swing.damage, event.style, subdue), force)
    _count(fight, event, f"{outcome} {'aimed' if aimed else 'ranged' if weapon.mode == 'ranged' else 'melee'}")
    return False


def _weapon_id(scene: Scene, who: Combatant, weapon: Weapon) -> str:
    if weapon is scene.pack.unarmed:
        return FISTS
    return who.sheet.weapon if isinstance(who.sheet.weapon, str) else OWN_WEAPON


def dp_of(scene: Scene, attacker: Combatant, effect: Damage | Hazard) -> int:
    return effect.dp if isinstance(effect, Hazard) else floor(effect.dp * scene.modifiers(attacker).damage)


def strike(
    fight: Fight, attacker: Combatant, victim: Combatant, effect: Damage | Hazard, cause: str, card: str = ""
) -> None:
    """Make a spell's or a hazard's damage rolls on a random location, with no roll to hit."""
    if not victim.present:
        return
    roll = fight.dice.d100()
    rolled = fight.plan(victim).by_face[roll - 1]
    location = struck_location(fight, victim, rolled)
    event = Struck(attacker.id, victim.id, cause, effect.style, location, None, 0, roll, card=card)
    event.subduing = not fight.encounter.settings.lethal
    event.instead_of, event.by_ground = "" if location == rolled else rolled, isinstance(effect, Hazard)
    victim.recent_attacks += 1
    fight.emit(event)
    factors = [] if isinstance(effect, Hazard) else _damage_factors(fight, attacker)
    force = Force([(cause, effect.dp), *factors], [(cause, effect.damage)], [(cause, effect.speed)], effect.speed)
    _land(fight, event, victim, Hit(location, None, dp_of(fight, attacker, effect), effect.damage, effect.style), force)


def _land(fight: Fight, blow: AttackRolled | Struck, victim: Combatant, hit: Hit, force: Force) -> bool:
    """Make a hit's damage rolls. Return False if fate turns it aside, which cancels its on-hit effects too."""
    attacker, status, fate = fight.combatants[blow.who], victim.status, victim.fate
    for made in range(force.speed):
        if not victim.present or victim.status != status or blow.worst == "missing":
            break
        severity = damage_roll(fight, attacker, victim, hit, None if made else force)
        if victim.fate < fate:
            break
        if blow.worst is None or RANK[severity] > RANK[blow.worst]:
            blow.worst = severity
    _count(fight, blow, f"{SUBDUING if blow.subduing else blow.style} {blow.worst}")
    return victim.fate == fate


def _count(fight: Fight, blow: AttackRolled | Struck, kind: str) -> None:
    """Number a blow among those that are told in the same words, so that the words can take turns."""
    blow.serial = fight.next_serial(kind)
    if (aimed := blow.location_roll is None) or blow.subduing:
        blow.manner_serial = fight.next_serial(f"manner {aimed} {blow.subduing}")
