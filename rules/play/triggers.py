"""Lets rules hear events. The order is: definitions' listeners, then each hearer's conditions and hand."""

from rules.basics import work
from rules.basics.terms import Square
from rules.content.language import Trigger
from rules.model.events import CardDealt, CardPlayed, CardsDiscarded, CardsDrawn, Event, Interaction, Moved, Personal
from rules.model.state import Combatant
from rules.play.cards import held_rules
from rules.play.effects import fire
from rules.play.fight import Context, Fight

_OF_CARDS = {"cards_drawn", "card_dealt", "cards_discarded"}


def react(fight: Fight, event: Event) -> None:
    pack, kind = fight.pack, event.kind
    if not (kind in pack.heard or kind in pack.listeners or kind in _OF_CARDS):
        return
    if not isinstance(event, Personal) or fight.encounter.phase == "ended":
        return
    subject = fight.combatants[event.who]
    if isinstance(event, CardsDrawn):
        _card_rules(fight, subject, event, event.cards, "on_draw")
    elif isinstance(event, CardDealt):
        _card_rules(fight, subject, event, (event.card,), "on_draw")
    elif isinstance(event, CardsDiscarded):
        _card_rules(fight, subject, event, event.cards, "on_discard")

    other = fight.combatants[event.other] if isinstance(event, Interaction) and event.other is not None else None
    for definition, rule in pack.listeners.get(kind, ()):
        fire(fight, rule, Context(subject, definition.name, target=other, event=event))
    heard = pack.heard.get(kind)
    if not heard:
        return
    if "owner" in heard:
        _hear(fight, [subject], "owner", event, other)
    if "target" in heard and other:
        _hear(fight, [other], "target", event, subject)
    if "ally" in heard:
        _hear(fight, fight.allies(subject), "ally", event, subject)
    if "source" in heard:
        bearers = [
            who for who in fight.combatants if who.applied and any(each.source == subject.id for each in who.applied)
        ]
        _hear(fight, bearers, "source", event, subject)
    if "enemy" in heard:
        _hear(fight, fight.enemies(subject), "enemy", event, subject)


def part(fight: Fight, placed: Combatant, start: Square) -> None:
    """To a condition that ties two together, the GM's placing of either is a move by its source."""
    for bearer in fight.combatants:
        for source in {each.source for each in bearer.applied if each.source is not None}:
            if placed.id in (bearer.id, source):
                _hear(fight, [bearer], "source", Moved(source, start, placed.at), fight.combatants[source])


def _card_rules(fight: Fight, who: Combatant, event: Event, cards: tuple[str, ...], trigger: Trigger) -> None:
    for name in cards:
        card = fight.pack.cards[name]
        for rule in card.triggers.get(trigger, ()):
            fire(fight, rule, Context(who, card.name, card=name, event=event))


def _hear(fight: Fight, hearers: list[Combatant], about: str, event: Event, target: Combatant | None) -> None:
    cards, wanted = fight.pack.cards, (event.kind, about)
    for hearer in hearers:
        held = [*fight.form(hearer).conditions.values(), *[cards[name] for name in hearer.hand]]
        work.spend(len(held) // 8)
        if not any(wanted in each.hearing for each in held):
            continue
        for rule, context in held_rules(fight, hearer, "on_event"):
            if (
                rule.event == event.kind
                and rule.about == about
                and (about != "source" or (target is not None and context.source == target.id))
                and (context.card is None or context.card in hearer.hand)
            ):
                context.target, context.event = target, event
                if about == "source" and isinstance(event, CardPlayed):
                    context.tags = frozenset(
                        fight.pack.playable[event.card].tags + ["spell"] * (event.card in fight.pack.spells)
                    )
                fire(fight, rule, context)
