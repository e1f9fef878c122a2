"""Magic: the casting check, its strain, and the target's dodge."""

from rules.combat.attacks import dodge_reasons, footing_reasons
from rules.combat.checks import check_reasons, roll_check
from rules.combat.effects import Aimed, select
from rules.combat.fight import Context, Fight
from rules.content.definitions import Spell
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.terms import Reasons, Stat


def casting_stat(scene: Scene, caster: Combatant) -> Stat:
    return scene.pack.casters[caster.sheet.caster] if caster.sheet.caster else "mnd"


def casting_reasons(scene: Scene, caster: Combatant, spell: Spell) -> Reasons:
    modifiers = [
        ("difficulty", spell.difficulty),
        *(
            (each.name, each.hit + each.hit_by_mode.get("other", 0))
            for each in scene.modifiers(caster).conditions.values()
        ),
        *footing_reasons(scene, caster),
    ]
    return check_reasons(scene, caster, casting_stat(scene, caster), casting=True) + [m for m in modifiers if m[1]]


def evasion_reasons(scene: Scene, caster: Combatant, spell: Spell, target: Combatant) -> Reasons | None:
    """None if the target gets no dodge: they are willing, down, or too slow."""
    willing = target is caster or (spell.target != "enemy" and target.side == caster.side)
    inert = not target.standing or target.role == "object"
    if willing or inert or target.sheet.stat("agl") <= scene.numbers.spell_dodge_above:
        return None
    return [*check_reasons(scene, target, "agl"), ("a spell", scene.numbers.spell_dodge), *dodge_reasons(scene, target)]


def cast(fight: Fight, spell: Spell, context: Context) -> bool:
    """Says whether the spell takes effect. Those who dodge one that spreads are noted in the context."""
    caster = context.owner
    stat = casting_stat(fight, caster)
    if not roll_check(fight, caster, stat, spell.name, casting_reasons(fight, caster, spell), occasion="casting"):
        return False
    selectors = dict.fromkeys(effect.who for effect in spell.played_effects if isinstance(effect, Aimed))
    touched = {who.id: who for selector in selectors for who in select(fight, selector, context)}
    for who in touched.values():
        reasons = evasion_reasons(fight, caster, spell, who)
        if reasons and roll_check(fight, who, "agl", spell.name, reasons, occasion="dodging"):
            context.evaded |= {who.id}
    others = touched.keys() - {caster.id}
    return not others or bool(others - context.evaded)
