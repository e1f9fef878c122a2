"""Everything that /help can show, and finding it by what someone typed."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from bot.features.help.command_text import Leaf, command_lines
from bot.features.help.content import SECTIONS, Section
from bot.features.help.topics import GUIDES, RULES, Topic
from bot.framework.messages.text import plain
from rules.content.pack import Pack
from rules.util import work
from rules.util.names import fold, matches
from rules.util.terms import words

_SMALL_WORDS = re.compile(
    "an?|the|of|to|in|on|at|for|with|and|or|is|are|do|does|can|i|my|me|you|your|it|s|how|what|when|why|about|works?"
)
_ENDINGS = (
    (re.compile(r"(?<=..)ie[sd]$"), "y"),
    (re.compile(r"(?:(?<=.[la])|(?<=kni))ves$"), "f"),
    (re.compile(r"(?<=.[^su])s$"), ""),
    (re.compile(r"(?<=...)(?:ing|(?<!e)ed)$|(?<=..)e$"), ""),
    (re.compile(r"(.)\1$"), r"\1"),
    (re.compile(r"(?<=..[il])z$"), "s"),
)


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return word


@lru_cache(maxsize=2048)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in re.findall(r"\w+", fold(text)) if not _SMALL_WORDS.fullmatch(word))


def _stems_among(wanted: set[str], text: str) -> set[str]:
    """Return the wanted stems that a text has."""
    work.spend(1)
    # A word begins with its stem, bar the stem's last letter, so few words need stemming.
    starts = tuple(stem[:-1] or stem for stem in wanted)
    likely = (word for word in re.findall(r"\w+", fold(text)) if word.startswith(starts))
    return wanted.intersection(_stem(word) for word in likely if not _SMALL_WORDS.fullmatch(word))


@dataclass(frozen=True)
class Article:
    """One page of help. `id` is unique within its kind. `about` is searched when no name fits."""

    kind: str
    id: str
    name: str
    lines: Callable[[], list[str]]
    also: tuple[str, ...] = ()
    about: str = ""

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.id}"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.kind})"


@lru_cache(maxsize=1)
def command_articles(commands: tuple[Leaf, ...]) -> list[Article]:
    """Make an article of each command. They hold only text, so that they can be sent to a worker."""
    found = []
    for command in commands:
        name = command.qualified_name
        about = " ".join([command.description, *(f"{each.name} {each.description}" for each in command.parameters)])
        found.append(Article("command", name, f"/{name}", command_lines(command).copy, (name,), about))
    return found


def articles(pack: Pack, commands: list[Article]) -> list[Article]:
    """List the guides, the rules, the pack's entries and the commands."""
    topics = [(kind, key, each) for kind, book in (("guide", GUIDES), ("rule", RULES)) for key, each in book.items()]
    found = [
        Article(kind, key, topic.name, partial(_topic_lines, pack, topic), tuple(topic.also), topic.prose)
        for kind, key, topic in topics
        if topic.applies_to(pack)
    ]
    covered = {fold(name) for each in found for name in (each.name, *each.also)}
    for section in SECTIONS:
        if (title := words(section.key)) not in covered:
            found.append(Article("list", section.key, title.capitalize(), partial(_list_lines, pack, section)))
        for key, entry in section.entries(pack).items():
            work.spend(1)
            lines = partial(section.lines, pack, entry)
            found.append(Article(section.kind, key, entry.name, lines, about=getattr(entry, "text", "")))
    found += commands
    # House rules can give two entries one name. The name is cut so that the label still fits in a suggestion.
    uses = Counter(each.label for each in found)
    return [replace(each, name=f"{each.name[:45]}, {each.id}") if uses[each.label] > 1 else each for each in found]


def _topic_lines(pack: Pack, topic: Topic) -> list[str]:
    """Return a topic's text. One that is also named for a section (Magic, "spells") ends with that list."""
    lines = topic.lines(pack)
    for section in SECTIONS:
        if (title := words(section.key)) in topic.also:
            lines += ["", f"**{title.capitalize()}**", *_list_lines(pack, section)]
    return lines


def _list_lines(pack: Pack, section: Section) -> list[str]:
    lines = [
        f"- **{plain(entry.name)}**: {plain(getattr(entry, 'text', ''))}".removesuffix(": ")
        for entry in section.entries(pack).values()
    ]
    return [*lines, "", "For the numbers, give a name to `/help`."] if lines else ["These rules have none."]


def look_up(typed: str, among: list[Article]) -> list[Article]:
    """Find articles by the first test that any pass: label, name, stemmed name, part of a name, words in text."""
    wanted = fold(typed)
    if labelled := [each for each in among if fold(each.label) == wanted]:
        return [each for each in labelled if each.label == typed] or labelled
    names = [(fold(name), each) for each in among for name in (each.name, *each.also)]
    asked = _stems(typed)
    found = (
        [(name, each) for name, each in names if name.replace(" ", "") == wanted.replace(" ", "")]
        or [(name, each) for name, each in names if asked and _stems(name) == asked]
        or matches(wanted, names)
        or matches(wanted, [(each.label, each) for each in among])
    )
    return list({each.key: each for _, each in found}.values()) or _by_words(set(asked), among)


def _by_words(asked: set[str], among: list[Article]) -> list[Article]:
    """Find the articles with most of the words, by name on a tie. With none in its name, one needs over half."""

    def score(article: Article) -> tuple[int, int]:
        named = _stems_among(asked, " ".join((article.name, *article.also)))
        return len(named | _stems_among(asked, article.about)), len(named)

    scores = [score(each) for each in among]
    best = max(scores, default=(0, 0))
    enough = best[1] or best[0] > len(asked) / 2
    return [each for each, scored in zip(among, scores, strict=True) if enough and scored == best]
