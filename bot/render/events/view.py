"""The types that every renderer of events shares: `EventView` is its input, and `EventText` its output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.framework.messages.text import plain
from rules.model.events import Event
from rules.model.scene import Scene


@dataclass(slots=True)
class EventText:
    """One event in Markdown. An empty one shows nothing."""

    who: int | None = None
    phrase: str = ""  # follows the name of `who`; with no `who`, it is a whole sentence
    effect: str = ""  # what that means for play, such as "+10 guard"
    numbers: str = ""  # a line of rolls, under the phrase
    speech: str = ""  # a person's own words, not yet escaped
    bold: bool = False


class EventView:
    """A step's events for one reader. The scene may be a later one: ask it only for names, rules and who is hidden."""

    def __init__(self, scene: Scene, events: Sequence[Event], reveal: bool) -> None:
        self.scene, self.pack, self.combatants, self.events = scene, scene.pack, scene.combatants, events
        self.reveal = reveal  # whether the reader sees hidden creatures' numbers

    def name(self, who: int | None) -> str:
        return "someone" if who is None else plain(self.combatants[who].name)

    def shows_numbers(self, who: int, other: int | None = None) -> bool:
        """Return whether the reader may see numbers that involve these combatants."""
        hidden = self.combatants[who].hidden or (other is not None and self.combatants[other].hidden)
        return self.reveal or not hidden

    def before(self, index: int) -> Iterator[Event]:
        """Yield the events before this one, nearest first."""
        return reversed(self.events[:index])

    def sentence(self, text: EventText) -> str:
        """Join a text's name, phrase and effect, without a full stop."""
        if text.who is None:
            return text.phrase
        return f"{self.name(text.who)} {text.phrase}" + (f": {text.effect}" if text.effect else "")
