"""Changing the words of a step that has been taken: who may, and what they become. No rule is run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from rules.combat.words import check_length, said_in
from rules.model.events import CardPlayed, Edited, Event, Spoke, TurnBegan
from rules.model.state import Combatant, Encounter
from rules.model.words import BETWEEN, Paragraph, from_paragraphs, paragraphs_of, stripped, written_by
from rules.session.authority import is_gm
from rules.session.session import Caller
from rules.util.terms import DELETED


@dataclass(frozen=True)
class Place:
    """An event that holds words, or could. `who` is None for narration."""

    event: int  # its index in the step
    who: int | None
    text: str


def can_be_described(encounter: Encounter, event: Event) -> bool:
    """Return whether an event is a play that a person stands behind, unlike those of an NPC's tactics."""
    return isinstance(event, CardPlayed) and (event.driver != "tactics" or not encounter.combatants[event.who].npc)


def with_words(event: Event, text: str) -> Event:
    if isinstance(event, Edited):
        return replace(event, edit=event.edit.model_copy(update={"text": text}))
    assert isinstance(event, Spoke | CardPlayed)
    return replace(event, say=text)


def passages(encounter: Encounter, events: Sequence[Event]) -> list[Place]:
    """Return a step's words, without any that are deleted, or whose speaker an undo has taken away."""
    found = []
    for index, (who, said) in enumerate(map(said_in, events)):
        text = said and from_paragraphs(each for each in paragraphs_of(said) if each.text != DELETED)
        if text and (who is None or who < len(encounter.combatants)):
            found.append(Place(index, who, text))
    return found


def own_places(encounter: Encounter, caller: Caller, by: int | None, events: Sequence[Event]) -> list[Place]:
    """Return where the caller may write, in a step that `by` took: their own words, and actions that have none yet."""
    places = [
        Place(each.event, each.who, own)
        for each in passages(encounter, events)
        if (own := BETWEEN.join(text for author, text in paragraphs_of(each.text) if author == caller.user))
    ]
    written = {each.event for each in places}
    for turn in _turns(events):
        for who, index in {event.who: n for n in turn if isinstance(event := events[n], CardPlayed)}.items():
            has_words = any(n in written and said_in(events[n])[0] == who for n in turn)
            theirs = _describes(encounter, caller, by, encounter.combatants[who])
            if theirs and not has_words and can_be_described(encounter, events[index]):
                places.append(Place(index, who, ""))
    return sorted(places, key=lambda place: place.event)


def _turns(events: Sequence[Event]) -> Iterator[range]:
    starts = [index for index, event in enumerate(events) if isinstance(event, TurnBegan)]
    return map(range, [0, *starts], [*starts, len(events)])


def _describes(encounter: Encounter, caller: Caller, by: int | None, who: Combatant) -> bool:
    """Return whether a combatant's action is the caller's to describe. For a GM, NPCs' are, and any in their step."""
    if is_gm(encounter, caller):
        return who.owner in (None, caller.user) or by == caller.user
    return who.owner == caller.user and not who.expelled  # or they could put back whatever a GM removes


def removable(encounter: Encounter, caller: Caller, events: Sequence[Event]) -> list[Place]:
    """Return the words that the caller may remove: all for a GM, or else those that are theirs alone."""
    return [
        each
        for each in passages(encounter, events)
        if is_gm(encounter, caller) or all(author == caller.user for author, _ in paragraphs_of(each.text))
    ]


def rewritten(said: str, user: int, text: str) -> str:
    """Put a text in place of this user's paragraphs. Those of other authors stay."""
    check_length(text)
    old: tuple[Paragraph, ...] = paragraphs_of(said) if said else ()
    ahead = list(takewhile(lambda each: each.author != user, old))
    behind = [each for each in old[len(ahead) :] if each.author != user]
    return stripped(from_paragraphs([*ahead, *(written_by(user, text).paragraphs if text else ()), *behind])) or ""


def reworded(event: Event, text: str) -> Event:
    """Return the event with new words. An undo gives those back, even if an order or a cue brought the first."""
    event = with_words(event, text)
    return replace(event, reworded=True) if isinstance(event, CardPlayed | Edited) else event
