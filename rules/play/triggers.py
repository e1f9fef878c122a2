"""Lets rules hear events. The order is: definitions' listeners, then each hearer's conditions and hand."""

from collections.abc import Iterable

from rules.basics import work
from rules.basics.terms import Square
from rules.content.language import Trigger
from rules.model.events import CardPlayed, Event, Interaction, Moved, Personal
from rules.model.state import Combatant
from rules.play.cards import held_rules
from rules.play.effects import fire
from rules.play.fight import Context, Fight

_OF_CARDS = {"cards_drawn", "card_dealt", "cards_discarded"}
_LOOKS_A_UNIT = 8  # of work


def react(fight: Fight, event: Event) -> None:
    pack, kind = fight.pack, event.kind
    if not (kind in pack.heard or kind in pack.listeners or kind in _OF_CARDS):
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
        bearers = {who.id: who for who in fight.combatants for each in who.applied if each.source == subject.id}
        _hear(fight, bearers.values(), "source", event, subject)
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


def _listens_for(fight: Fight, who: Combatant, wanted: tuple[str, str]) -> bool:
    cards, conditions = fight.pack.cards, fight.form(who).conditions
    if (held := len(conditions) + len(who.hand)) >= _LOOKS_A_UNIT:
        work.spend(held // _LOOKS_A_UNIT)
    for condition in conditions.values():
        if wanted in condition.hearing:
            return True
    for name in who.hand:  # noqa: SIM110
        if wanted in cards[name].hearing:
            return True
    return False


def _hear(fight: Fight, hearers: Iterable[Combatant], about: str, event: Event, target: Combatant | None) -> None:
    for hearer in hearers:
        if not _listens_for(fight, hearer, (event.kind, about)):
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
