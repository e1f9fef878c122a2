"""Events as lines of Markdown: in full, compactly, or as arithmetic."""

import re
from collections.abc import Container, Sequence
from itertools import groupby

from bot.basics.text import plain
from bot.present.describe import tallied
from bot.present.layout import GAP
from bot.present.telling import Teller, severity_text, wounds_of
from rules.model.events import Blow, CardPlayed, DamageRolled, Event, TurnBegan, WoundTaken
from rules.model.scene import Scene


def _quoted(say: str) -> list[str]:
    return [f"> {plain(line.strip())}" for line in say.splitlines() if line.strip()]


def story(scene: Scene, events: Sequence[Event], *, reveal: bool = False, rolls: bool = True) -> list[str]:
    """Without `rolls`, it leaves out the numbers that `arithmetic` gives."""
    teller = Teller(scene, events, reveal=reveal)
    lines: list[str] = []
    quote: list[str] = []
    for index, event in enumerate(events):
        if isinstance(event, DamageRolled):
            continue  # its wound tells of it
        told = teller.tell(index)
        quote += _quoted(told.say)
        if told.phrase:
            line = told.phrase
            if told.who is not None:
                line = f"{teller.name(told.who)} {line}{f': {told.meaning}' if told.meaning else ''}."
            lines.append(f"**{line}**" if told.headline else line)
            if quote:
                lines += [*quote, ""]  # in strict Markdown, a quote runs on until a blank line
                quote = []
        if told.numbers and (rolls or not told.why):
            lines.append(told.numbers)
    lines += quote
    return lines[:-1] if lines[-1:] == [""] else lines


def compact(scene: Scene, events: Sequence[Event], *, reveal: bool = False) -> list[str]:
    """About a line for each turn, without the rolls."""
    teller = Teller(scene, events, reveal=reveal, brief=True)
    turns: list[list[tuple[int | None, str]]] = [[]]
    actor = None
    for index, event in enumerate(events):
        if isinstance(event, DamageRolled):
            continue
        told = teller.tell(index)
        if isinstance(event, TurnBegan | CardPlayed) and event.who != actor:
            actor = event.who
            turns.append([])
        if isinstance(event, Blow) and event.worst:
            wounds = tallied(severity_text(wound.severity) for wound in wounds_of(events, index))
            told.phrase += f" ({', '.join(wounds)})"
        if isinstance(event, WoundTaken) and event.artery:
            told.who, told.phrase = event.who, "has an **artery opened**"
        if told.phrase and told.who is None:
            turns += [[(None, told.phrase)], []]
        elif told.phrase:
            turns[-1].append((told.who, told.phrase))
        if told.say:
            turns[-1].append((None, f"“{plain(' '.join(told.say.split()))}”"))
    return [_sentences(teller, turn) for turn in turns if turn]


def _sentences(teller: Teller, phrases: list[tuple[int | None, str]]) -> str:
    sentences = []
    for who, group in groupby(phrases, key=lambda pair: pair[0]):
        said = [phrase for _, phrase in group]
        *first, last = tallied(said) if who is not None and len(set(said)) < len(said) else said
        if who is None:
            sentences += [*first, last]
        else:
            joint = ", and " if len(first) > 1 or " and " in last else " and "
            sentences.append(f"{teller.name(who)} {', '.join(first)}{joint if first else ''}{last}.")
    return " ".join(sentences)


def arithmetic(
    scene: Scene, events: Sequence[Event], *, reveal: bool = False, confidants: Container[int] = ()
) -> list[str]:
    teller = Teller(scene, events, reveal=reveal, confidants=confidants)
    lines: list[str] = []
    for index, event in enumerate(events):
        if lines and isinstance(event, Blow):
            lines.append(GAP)
        lines += teller.tell(index).why.splitlines()
    return lines


def without_markdown(line: str) -> str:
    """A line of the story, for a terminal."""
    return re.sub(r"\\(.)|\*\*|[\u200b\u2068\u2069]", lambda match: match[1] or "", line)
