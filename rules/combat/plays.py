"""The one pipeline for actions, cards, duds and spells."""

from rules.combat import aid, magic, movement
from rules.combat.cards import held_rules
from rules.combat.conditions import change_resource
from rules.combat.effects import fire, take_up
from rules.combat.fight import Context, Fight
from rules.combat.goals import is_halted
from rules.combat.legality import Prepared, legal
from rules.combat.words import speak
from rules.content.definitions import Spell
from rules.content.language import Trigger
from rules.model.events import Driver, Interposed, Spoke
from rules.model.state import Turn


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
    context = Context(
        actor, card.name, play.card, None, prepared.target, prepared.to, prepared.tags, play, driver=driver
    )
    _fire_held(fight, prepared, "on_play_attempt")
    turn.spent += 1
    take_up(fight, context, play.card, play.say)
    if prepared.to and not card.move:
        movement.move(fight, actor, prepared.to)
    if card.attack is None and prepared.target and aid.draws_a_protector(card):  # a weapon's blow finds its own
        context.target = aid.protector_of(fight, prepared.target, actor) or prepared.target
        if actor.standing and context.target is not prepared.target:
            fight.emit(Interposed(context.target.id, prepared.target.id))
    if actor.standing and (not isinstance(card, Spell) or magic.cast(fight, card, context)):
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


def _fire_held(fight: Fight, prepared: Prepared, trigger: Trigger) -> None:
    for rule, context in held_rules(fight, prepared.actor, trigger):
        context.tags, context.target, context.to = prepared.tags, prepared.target, prepared.to
        fire(fight, rule, context)
