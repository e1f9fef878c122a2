"""Events as lines of Markdown with their arithmetic: `detail:full`, and the story of a scenario."""

import re
from collections.abc import Iterator, Sequence

from bot.basics.text import plain
from bot.present.narrative import narrative
from bot.present.telling import Teller
from rules.model.events import CheckRolled, Event, WoundTaken
from rules.model.scene import Scene


def _quoted(say: str) -> list[str]:
    return [f"> {plain(line.strip())}" for line in say.splitlines() if line.strip()]


def story(
    scene: Scene, events: Sequence[Event], *, reveal: bool = False, rolls: bool = True, words: bool = True
) -> list[str]:
    """Without `rolls`, it leaves out the lines of numbers, and without `words`, people's own."""
    teller = Teller(scene, events, reveal=reveal)
    lines: list[str] = []
    quote: list[str] = []
    for index in _cause_first(events):
        told = teller.tell(index)
        quote += _quoted(told.say) * words
        if told.phrase:
            line = told.phrase
            if told.who is not None:
                line = f"{teller.name(told.who)} {line}{f': {told.meaning}' if told.meaning else ''}."
            lines.append(f"**{line}**" if told.headline else line)
            if quote:
                lines += [*quote, ""]  # in strict Markdown, a quote runs on until a blank line
                quote = []
        if told.numbers and rolls:
            lines.append(told.numbers)
    lines += quote
    return lines[:-1] if lines[-1:] == [""] else lines


def _cause_first(events: Sequence[Event]) -> Iterator[int]:
    """The check that a wound calls for is rolled before the wound is settled, but is told after it."""
    waiting: list[int] = []
    for index, event in enumerate(events):
        if isinstance(event, CheckRolled) and event.occasion in ("keep_limb", "stay_conscious"):
            waiting.append(index)
            continue
        yield index
        if isinstance(event, WoundTaken):
            yield from waiting
            waiting = []


def compact(scene: Scene, events: Sequence[Event], *, reveal: bool = False) -> list[str]:
    """The bot's own lines of the story."""
    return [part for part in narrative(scene, events, reveal=reveal) if isinstance(part, str)]


def without_markdown(line: str) -> str:
    """A line of the story, for a terminal."""
    return re.sub(r"\\(.)|\*\*|[\u200b\u2068\u2069]", lambda match: match[1] or "", line)
