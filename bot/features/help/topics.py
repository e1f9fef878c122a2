"""The prose in guides.toml and rules.toml. `{name}` is a figure, and a line `[name]` is a table.

A line that starts `?name ` is shown only under rules that have that feature, and `!name ` only under the others.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from importlib.resources import files

from bot.features.help.figures import FEATURES, TABLES, Table, figures
from rules.content.pack import Pack
from rules.util.terms import Data

_CONDITIONAL = re.compile(r"^([?!])(\w+) ", re.MULTILINE)


class Topic(Data):
    """A guide or a rule. `also` has other words that find it. The menu holds 25, so not all are `listed`.

    One that `needs` a feature is left out under rules without it.
    """

    name: str
    summary: str
    also: list[str] = []
    listed: bool = True
    needs: str | None = None
    text: str

    def applies_to(self, pack: Pack) -> bool:
        return self.needs is None or bool(FEATURES[self.needs](pack))

    @property
    def prose(self) -> str:
        return self.summary + " " + re.sub(r"{\w+}", "", _CONDITIONAL.sub("", self.text))

    def lines(self, pack: Pack, draw: Callable[[Table], list[str]] = Table.as_list) -> list[str]:
        known = figures(pack)
        lines = []
        for line in self._lines_for(pack):
            if line.startswith("["):
                heading, *rows = TABLES[line[1:-1]](pack)
                lines += draw(Table(heading, rows))
            else:
                lines.append(line.format_map(known))
        return lines

    def _lines_for(self, pack: Pack) -> Iterator[str]:
        for line in self.text.strip().split("\n"):
            if not (mark := _CONDITIONAL.match(line)):
                yield line
            elif bool(FEATURES[mark[2]](pack)) == (mark[1] == "?"):
                yield line[mark.end() :]


def _read(filename: str) -> dict[str, Topic]:
    tables = tomllib.loads((files("bot.features.help") / filename).read_text("utf-8"))
    return {key: Topic.model_validate(table) for key, table in tables.items()}


GUIDES = _read("guides.toml")
RULES = _read("rules.toml")
