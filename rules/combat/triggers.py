"""Fires the rules that listen for an event: the pack's listeners, then each hearer's conditions and hand."""

from rules.combat.cards import held_rules, may_have_rules_for
from rules.combat.effects import fire
from rules.combat.fight import Context, Fight
from rules.combat.predicates import name_of
from rules.content.language import Trigger
from rules.model.events import CardPlayed, Event, Interaction, Moved, Personal
from rules.model.state import Combatant
from rules.util import work
from rules.util.terms import Square

_OF_CARDS = {"cards_drawn", "card_dealt", "cards_discarded"}


def react(fight: Fight, event: Event) -> None:
    kind = event.kind
    heard, listeners = fight.heard.get(kind), fight.listeners.get(kind)
    if not (heard or listeners or kind in _OF_CARDS):
        return
    if not isinstance(event, Personal) or fight.encounter.phase == "ended":
        return
    subject = fight.combatants[event.who]
    if event.kind == "cards_drawn":
        _card_rules(fight, subject, event, event.cards, "on_draw")
    elif event.kind == "card_dealt":
        _card_rules(fight, subject, event, (event.card,), "on_draw")
    elif event.kind == "cards_discarded":
        _card_rules(fight, subject, event, event.cards, "on_discard")

    other = fight.combatants[event.other] if isinstance(event, Interaction) and event.other is not None else None
    if listeners:
        work.spend(len(listeners) // 10)
        names = None, name_of(event)
        for definition, rule in listeners:
            if rule.waits_for in names:
                fire(fight, rule, Context(subject, definition.name, target=other, event=event))
    if not heard:
        return
    if "owner" in heard:
        _hear(fight, [subject], "owner", event, other)
    if "target" in heard and other:
        _hear(fight, [other], "target", event, subject)
    if "ally" in heard:
        _hear(fight, fight.allies(subject), "ally", event, subject)
    if "source" in heard and (bearers := _afflicted_by(fight, subject)):
        _hear(fight, bearers, "source", event, subject)
    if "enemy" in heard:
        _hear(fight, fight.enemies(subject), "enemy", event, subject)


def _afflicted_by(fight: Fight, source: Combatant) -> list[Combatant]:
    """Return the combatants who bear a condition that `source` applied."""
    bearers = []
    for who in fight.combatants:  # plain loops, for speed
        for applied in who.applied:
            if applied.source == source.id:
                bearers.append(who)
                break
    return bearers


def report_placing(fight: Fight, placed: Combatant, start: Square) -> None:
    """Tell conditions that tie two combatants together that the GM placed one, as if the source had moved."""
    for bearer in fight.combatants:
        for source in {each.source for each in bearer.applied if each.source is not None}:
            if placed.id in (bearer.id, source):
                _hear(fight, [bearer], "source", Moved(source, start, placed.at), fight.combatants[source])


def _card_rules(fight: Fight, who: Combatant, event: Event, cards: tuple[str, ...], trigger: Trigger) -> None:
    carriers = fight.carriers.get(trigger, ())
    for name in cards:
        if name in carriers:
            card = fight.pack.cards[name]
            for rule in card.triggers.get(trigger, ()):
                fire(fight, rule, Context(who, card.name, card=name, event=event))


def _hear(fight: Fight, hearers: list[Combatant], about: str, event: Event, target: Combatant | None) -> None:
    if len(hearers) > 1:
        work.spend(len(hearers) // 10)
    cause = event.kind, about
    for hearer in hearers:
        if not may_have_rules_for(fight, hearer, cause):
            continue
        work.spend(1 + len(hearer.hand) // 8)
        for rule, context in held_rules(fight, hearer, "on_event"):
            if (
                rule.event == event.kind
                and rule.about == about
                and (about != "source" or (target is not None and context.source == target.id))
                and (context.card is None or context.card in hearer.hand)
            ):
                context.target, context.event = target, event
                if about == "source" and isinstance(event, CardPlayed):
                    context.tags = fight.pack.playable[event.card].tag_set
                    if event.card in fight.pack.spells:
                        context.tags |= {"spell"}
                fire(fight, rule, context)
