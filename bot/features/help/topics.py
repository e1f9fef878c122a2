"""The prose in guides.toml and rules.toml. `{name}` is a figure, and a line `[name]` is a table."""

import re
import tomllib
from collections.abc import Callable
from importlib.resources import files

from bot.features.help.figures import TABLES, Table, figures
from rules.content.pack import Pack
from rules.util.terms import Data


class Topic(Data):
    """A guide or a rule. `also` has other words that find it. The menu holds 25, so not all are `listed`."""

    name: str
    summary: str
    also: list[str] = []
    listed: bool = True
    text: str

    @property
    def prose(self) -> str:
        return self.summary + " " + re.sub(r"{\w+}", "", self.text)

    def lines(self, pack: Pack, draw: Callable[[Table], list[str]] = Table.as_list) -> list[str]:
        known = figures(pack)
        lines = []
        for line in self.text.strip().split("\n"):
            if line.startswith("["):
                heading, *rows = TABLES[line[1:-1]](pack)
                lines += draw(Table(heading, rows))
            else:
                lines.append(line.format_map(known))
        return lines


def _read(filename: str) -> dict[str, Topic]:
    tables = tomllib.loads((files("bot.features.help") / filename).read_text("utf-8"))
    return {key: Topic.model_validate(table) for key, table in tables.items()}


GUIDES = _read("guides.toml")
RULES = _read("rules.toml")
