"""The chance that a play which strikes no blow goes its player's way."""

from collections.abc import Iterable, Iterator

from rules.combat import plays
from rules.combat.checks import check_reasons, effect_reasons
from rules.combat.effects import select
from rules.combat.fight import Context
from rules.combat.predicates import holds
from rules.content import language
from rules.content.definitions import Spell
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.branches import on_arrival, pass_chance, strikes


def chance_of(scene: Scene, who: Combatant, card: str, target: Combatant | None) -> float | None:
    """Return the chance of a card's first check and any casting. None if it strikes a blow or has no check."""
    definition = scene.pack.playable[card]
    if strikes(definition.played_effects):
        return None
    if target:
        scene = on_arrival(scene, who, card, target)
        who, target = scene.combatants[who.id], scene.combatants[target.id]
    context = Context(who, definition.name, card, target=target, tags=frozenset(definition.tags))
    rules = [rule for rule in definition.triggers.get("on_play", ()) if holds(scene, rule.when, context)]
    first = next(_checks(scene, [effect for rule in rules for effect in rule.effects], context), None)
    if not isinstance(definition, Spell):
        return first
    cast = pass_chance(scene, plays.casting_reasons(scene, who, definition))
    if target and (dodge := plays.evasion_reasons(scene, who, definition, target)):
        cast *= 1 - pass_chance(scene, dodge)
    return cast if first is None else cast * first


def _checks(scene: Scene, effects: Iterable[language.Effect], context: Context) -> Iterator[float]:
    owner, target = context.owner, context.target
    for effect in effects:
        if isinstance(effect, language.Branch):
            yield from _checks(scene, effect.then if holds(scene, effect.when, context) else effect.otherwise, context)
        elif isinstance(effect, language.Repeat):
            yield from _checks(scene, effect.effects, context)
        elif isinstance(effect, language.Check):
            rollers = select(scene, effect.who, context)
            for who in [target] if target and target in rollers else rollers:
                passes = pass_chance(scene, effect_reasons(scene, effect, who, target if who is owner else owner))
                resists = who is not owner and (who.side != owner.side or not effect.passed)
                yield 1 - passes if resists else passes
        elif effect.do == "stabilise" and target and target.downfall == "dying":
            yield pass_chance(scene, check_reasons(scene, owner, scene.numbers.stabilise_stat))
