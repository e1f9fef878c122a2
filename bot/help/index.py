"""Everything that /help can show, and finding it by what someone typed."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from bot.help.commands import Leaf, command_lines
from bot.help.content import SECTIONS
from bot.help.topics import GUIDES, RULES
from rules.basics.names import fold, matches
from rules.content.pack import Pack

VEILED = "The GM is keeping a creature's numbers hidden in this encounter, so no creature's are shown here."


@dataclass(frozen=True)
class Article:
    """`id` is unique within its kind."""

    kind: str
    id: str
    name: str
    lines: Callable[[], list[str]]
    also: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.id}"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.kind})"


def articles(pack: Pack, commands: Iterable[Leaf], *, veil_creatures: bool = False) -> list[Article]:
    found = [
        Article(kind, key, topic.name, partial(topic.lines, pack), tuple(topic.also))
        for kind, topics in (("guide", GUIDES), ("rule", RULES))
        for key, topic in topics.items()
    ]
    for section in SECTIONS:
        veiled = veil_creatures and section.key == "creatures"
        found += [
            Article(
                section.kind, key, entry.name, (lambda: [VEILED]) if veiled else partial(section.lines, pack, entry)
            )
            for key, entry in section.entries(pack).items()
        ]
    for command in commands:
        name = command.qualified_name
        found.append(Article("command", name, f"/{name}", partial(command_lines, command), (name,)))
    # House rules can give two entries one name. The name is cut so that the label still fits in a suggestion.
    uses = Counter(each.label for each in found)
    return [replace(each, name=f"{each.name[:45]}, {each.id}") if uses[each.label] > 1 else each for each in found]


def look_up(typed: str, among: list[Article]) -> list[Article]:
    """A suggestion gives the whole label. Anything else is matched against names, and then against kinds."""
    wanted = fold(typed)
    if labelled := [each for each in among if fold(each.label) == wanted]:
        return [each for each in labelled if each.label == typed] or labelled
    names = [(fold(name), each) for each in among for name in (each.name, *each.also)]
    found = matches(wanted, names) or matches(wanted, [(each.label, each) for each in among])
    return list({each.key: each for _, each in found}.values())
