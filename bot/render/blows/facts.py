"""What is true of a blow, in the words that phrases.toml uses to say when a phrase fits.

The scene may be a later one, so whatever changes during a fight is read from the event.
"""

from collections.abc import Iterator

from bot.render.blows.phrases import PHRASES, Facts, PartWords
from rules.combat.attacks import PARRY, SHIELD, SUBDUING
from rules.combat.equipment.gear import weapon_called
from rules.content.sheet import Weapon
from rules.model.commands import OWN_WEAPON
from rules.model.events import AttackRolled, Struck
from rules.model.scene import Scene
from rules.model.state import Combatant

Blow = AttackRolled | Struck


def victim_of(scene: Scene, blow: Blow) -> Combatant:
    return scene.combatants[blow.who if blow.other is None else blow.other]


def weapon_of(scene: Scene, blow: Blow) -> Weapon | None:
    """Return the weapon that made a blow, although the attacker may hold another by now."""
    if isinstance(blow, Struck):
        return None
    attacker, pack = scene.combatants[blow.who], scene.pack
    if blow.weapon_id == OWN_WEAPON and attacker.first_weapon:
        return attacker.first_weapon
    if blow.weapon_id:
        return weapon_called(scene, attacker, blow.weapon_id)
    known = pack.weapon(attacker.sheet.weapon), *pack.weapons.values(), pack.unarmed
    return next((each for each in known if each.name == blow.weapon), None)  # releases 1 and 2 kept only its name


def is_aimed(blow: Blow) -> bool:
    return isinstance(blow, AttackRolled) and blow.location_roll is None and not blow.instead_of


def without_side(name: str) -> str:
    return name.removeprefix("left_").removeprefix("right_")


def part_words(part: str) -> PartWords:
    return PHRASES.parts.get(without_side(part), PHRASES.parts["unknown"])


def facts_of(scene: Scene, blow: Blow, part: str | None) -> Facts:
    """Return a blow's facts. `part` took its worst wound, and is None if there was none or a whole limb was severed."""
    victim = victim_of(scene, blow)
    facts = {*_result(scene, blow, victim), *_weapon_facts(scene, blow), "aimed" if is_aimed(blow) else "unaimed"}
    facts.update((part_words(part) if part else PHRASES.parts["whole_limb"]).facts.split())
    if _subdues(scene, blow) and scene.encounter.settings.lethal and victim.role != "object":
        facts.add("sparing")
    if victim.role == "object":
        facts.add("thing")
    elif {"blood", "pain"}.isdisjoint(victim.sheet.lacks):
        facts.add("living")
    if isinstance(blow, AttackRolled) and blow.outcome != "hit":
        facts.update(_defence_facts(scene, blow, victim))
    return frozenset(facts)


def _subdues(scene: Scene, blow: Blow) -> bool:
    if blow.subduing is not None:
        return blow.subduing
    chosen = isinstance(blow, AttackRolled) and SUBDUING in dict(blow.reasons)
    return chosen or (blow.worst is not None and not scene.encounter.settings.lethal)


def _result(scene: Scene, blow: Blow, victim: Combatant) -> list[str]:
    subdues = _subdues(scene, blow) and victim.role != "object"
    if isinstance(blow, AttackRolled) and blow.outcome != "hit":
        return [blow.outcome]
    grade = "hard" if subdues and blow.worst not in ("minor", "inhibited") else blow.worst
    if blow.who == victim.id:
        return ["own", grade if blow.worst and grade else "unhurt"]
    if blow.worst is None or grade is None:
        return ["fated"]
    return ["object" if victim.role == "object" else "subdue" if subdues else "wound", grade]


def _weapon_facts(scene: Scene, blow: Blow) -> list[str]:
    kinds, weapon = PHRASES.kinds.get(blow.style, PHRASES.kinds["other"]), weapon_of(scene, blow)
    if isinstance(blow, Struck):
        return ["unrolled", kinds.unrolled]
    if weapon is None or weapon.mode != "ranged":
        return ["melee", kinds.melee]
    return ["ranged", kinds.ranged, *(["bow"] if kinds.ranged == "arrow" and weapon.hands == 2 else [])]


def _defence_facts(scene: Scene, blow: AttackRolled, victim: Combatant) -> Iterator[str]:
    guards = {name for name, amount in blow.guard_reasons if amount > 0}
    if blow.steady:
        yield "steady"
    if SHIELD in guards:
        yield "shield"
    if PARRY in guards:
        yield "armed"
    if blow.outcome == "parried" and any(each.name.lower() in guards for each in scene.pack.terrain.values()):
        yield "cover"
    # Armour written into a sheet may be worn or grown. Only on a body with no arms is it sure to be grown.
    if isinstance(victim.sheet.armour, str):
        yield "armour"
    elif victim.sheet.body not in scene.pack.bodies_with_arms:
        yield "hide"
