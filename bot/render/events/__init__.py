"""Events as text, with one module for each topic.

A new kind of event goes in the `Event` union and the `match` of one of them. The summary and Why? both use the text
that it is given there, unless they have a case of their own for it.
"""

from collections.abc import Iterator, Sequence
from typing import assert_never

from bot.framework.messages.text import plain
from bot.render.events import actions, attacks, edits, turns, wounds
from bot.render.events.view import EventText, EventView
from rules.model.events import CheckRolled, Event, WoundTaken
from rules.model.scene import Scene
from rules.session.authority import is_visible_to


def event_text(view: EventView, index: int) -> EventText:
    """Return the text of the event at this index. The caller checks that the reader may be told of it."""
    event = view.events[index]
    if isinstance(event, actions.Event):
        return actions.text(view, index, event)
    if isinstance(event, turns.Event):
        return turns.text(view, index, event)
    if isinstance(event, wounds.Event):
        return wounds.text(view, index, event)
    if isinstance(event, attacks.Event):
        return attacks.text(view, index, event)
    if isinstance(event, edits.Event):
        return edits.text(view, event)
    assert_never(event)


def detail_lines(scene: Scene, events: Sequence[Event], *, reveal: bool = False, quotes: bool = True) -> list[str]:
    """Return the public events as Markdown with their rolls, as `detail:full` shows them. `quotes` adds speech."""
    view = EventView(scene, events, reveal)
    lines: list[str] = []
    quote: list[str] = []
    for index in _reading_order(events):
        text = event_text(view, index)
        if quotes and text.speech:
            quote += [f"> {plain(line.strip())}" for line in text.speech.splitlines() if line.strip()]
        if text.phrase:
            line = text.phrase if text.who is None else f"{view.sentence(text)}."
            lines.append(f"**{line}**" if text.bold else line)
            if quote:
                lines += [*quote, ""]  # in strict Markdown, a quote runs on until a blank line
                quote = []
        if text.numbers:
            lines.append(text.numbers)
    lines += quote
    return lines[:-1] if lines[-1:] == [""] else lines


def _reading_order(events: Sequence[Event]) -> Iterator[int]:
    """Yield the public events' indexes. A check that a wound calls for is rolled before it, but reads better after."""
    waiting: list[int] = []
    for index, event in enumerate(events):
        if isinstance(event, CheckRolled) and event.occasion in ("keep_limb", "stay_conscious"):
            waiting.append(index)
        elif is_visible_to(event):
            yield index
        if isinstance(event, WoundTaken):
            yield from waiting
            waiting = []
