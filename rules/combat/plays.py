"""Playing an action, card, dud or spell, with a spell's casting check, strain and dodge."""

from rules.combat import aid
from rules.combat.attacks import dodge_reasons, footing_reasons
from rules.combat.cards import held_rules
from rules.combat.checks import check_reasons, roll_check
from rules.combat.choosing.legality import Prepared, legal
from rules.combat.conditions import change_resource
from rules.combat.effects import Aimed, announce_play, fire, select
from rules.combat.fight import Context, Fight
from rules.combat.goals import is_halted
from rules.combat.map import movement
from rules.combat.words import speak
from rules.content.definitions import Spell
from rules.content.language import Trigger
from rules.model.events import Driver, Interposed, Spoke
from rules.model.scene import Scene
from rules.model.state import Combatant, Turn
from rules.util.terms import Reasons, Stat


def perform(fight: Fight, prepared: Prepared, turn: Turn, driver: Driver) -> None:
    actor, card, play = prepared.actor, prepared.card, prepared.play
    speak(fight, actor, play.say)
    if prepared.approach:
        perform(fight, prepared.approach, turn, driver)
        # A free attack on the way in may have dropped them, or dealt a dud that now blocks the play.
        if turn.over or is_halted(fight) or (again := legal(fight, play)) is None or again.approach:
            if play.say:
                fight.emit(Spoke(actor.id, play.say))
            return
    context = _context_of(prepared, driver)
    _fire_held(fight, prepared, "on_play_attempt")
    turn.spent += 1
    turn.tags = tuple(sorted(prepared.tags.union(turn.tags)))
    announce_play(fight, context, play.card, play.say)
    if prepared.to and not card.move:
        movement.move(fight, actor, prepared.to, squares=movement.advance(fight, actor, card))
    if prepared.target:
        context.target = aid.falls_on(fight, card, actor, prepared.target)
        if actor.standing and context.target is not prepared.target:
            fight.emit(Interposed(context.target.id, prepared.target.id))
    if actor.standing and (not isinstance(card, Spell) or cast(fight, card, context)):
        for rule in card.triggers.get("on_play", ()):
            fire(fight, rule, context)
    if isinstance(card, Spell):
        change_resource(fight, actor, "trauma", card.strain, card.name, origin="strain")
    for rule in card.triggers.get("on_resolve", ()):
        fire(fight, rule, context)
    _fire_held(fight, prepared, "on_resolve")
    if "quick" not in card.tags or fight.actions_left(actor) <= 0 or not actor.standing:
        turn.over = True
    fight.take_cues()


def make_effort(fight: Fight, prepared: Prepared, driver: Driver) -> None:
    """Play an effort. It belongs to no turn, and the downed hold no rules that could answer it."""
    actor, card, play = prepared.actor, prepared.card, prepared.play
    actor.effort_round, fight.work = fight.encounter.round, 0
    speak(fight, actor, play.say)
    context = _context_of(prepared, driver, effort=True)
    announce_play(fight, context, play.card, play.say)
    for rule in (*card.triggers.get("on_play", ()), *card.triggers.get("on_resolve", ())):
        fire(fight, rule, context)
    fight.take_cues()


def _context_of(prepared: Prepared, driver: Driver, *, effort: bool = False) -> Context:
    return Context(
        prepared.actor,
        cause=prepared.card.name,
        card=prepared.play.card,
        target=prepared.target,
        to=prepared.to,
        tags=prepared.tags,
        play=prepared.play,
        driver=driver,
        effort=effort,
        spot=prepared.spot,
    )


def _fire_held(fight: Fight, prepared: Prepared, trigger: Trigger) -> None:
    for rule, context in held_rules(fight, prepared.actor, trigger):
        context.tags, context.target, context.to = prepared.tags, prepared.target, prepared.to
        fire(fight, rule, context)


def casting_stat(scene: Scene, caster: Combatant) -> Stat:
    return scene.pack.casters[caster.sheet.caster] if caster.sheet.caster else "mnd"


def casting_reasons(scene: Scene, caster: Combatant, spell: Spell) -> Reasons:
    conditions = scene.modifiers(caster).conditions.values()
    modifiers = [(each.name, each.hit + each.hit_by_mode.get("other", 0)) for each in conditions]
    reasons = check_reasons(scene, caster, casting_stat(scene, caster), spell.difficulty, casting=True)
    return reasons + [each for each in modifiers if each[1]] + footing_reasons(scene, caster)


def evasion_reasons(scene: Scene, caster: Combatant, spell: Spell, target: Combatant) -> Reasons | None:
    """Return the modifiers for dodging a spell, or None if the target is willing, down or too slow."""
    willing = target is caster or (spell.target != "enemy" and target.side == caster.side)
    inert = not target.standing or target.role == "object"
    if willing or inert or target.sheet.stat("agl") <= scene.numbers.spell_dodge_above:
        return None
    return [*check_reasons(scene, target, "agl"), ("a spell", scene.numbers.spell_dodge), *dodge_reasons(scene, target)]


def cast(fight: Fight, spell: Spell, context: Context) -> bool:
    """Roll a spell's casting and dodges, and return whether it takes effect. Dodgers go in `context.evaded`."""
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
