"""Writes the generated pages of the manual, and the JSON Schemas. With --check, only says which are stale."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from bot.cli import SUBCOMMANDS
from bot.features import load_features
from bot.features.help.command_text import leaves, options_of
from bot.features.help.content import SECTIONS
from bot.features.help.figures import Table
from bot.features.help.topics import RULES
from bot.framework.messages.text import plain
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.util.terms import words
from scripts.schemas import schemas

DOCS = Path(__file__).parents[1] / "docs"


def _page(title: str, source: str, opening: str, sections: dict[str, list[str]]) -> str:
    contents = " · ".join(f"[{name}](#{name.lower().replace(' ', '-').replace('/', '')})" for name in sections)
    lines = [f"<!-- Written by `make docs` from {source}. Edit that, not this. -->", "", f"# {title}", "", opening]
    lines += ["", contents]
    for name, body in sections.items():
        lines += ["", f"## {name}", "", "\n".join(body).strip()]
    return "\n".join(lines) + "\n"


def _entry(name: str, text: str, table: Table) -> list[str]:
    return [f"### `{name}`", "", f"{text}.", "", *([*table.as_grid(), ""] if table.rows else [])]


def _argument(action: argparse.Action) -> tuple[str, ...]:
    """Not argparse's own formatter, whose output changes with the version of Python."""
    value = str(action.metavar or action.dest.upper()) + " ..." * (action.nargs in ("+", "*"))
    if action.option_strings:
        value = ", ".join(action.option_strings) + f" {value}" * (action.nargs != 0)
    return f"`{value}`{' (required)' * action.required}", plain((action.help or "") % vars(action))


def _command_line() -> list[str]:
    subparsers = argparse.ArgumentParser().add_subparsers()
    for register in SUBCOMMANDS:
        register(subparsers)
    lines = []
    for name, parser in subparsers.choices.items():
        summary = parser.description or ""
        rows = [_argument(action) for action in parser._actions if action.dest != "help"]
        lines += _entry(f"fleshwound {name}", summary[:1].upper() + summary[1:], Table(("Argument", "Meaning"), rows))
    return lines


def commands_page() -> str:
    sections: dict[str, list[str]] = {}
    for command in leaves(load_features()):
        section = f"/{command.root_parent.name}" if command.root_parent else "Playing"
        entry = _entry(f"/{command.qualified_name}", plain(command.description), options_of(command))
        sections.setdefault(section, []).extend(entry)
    opening = "Every slash command, and the command line. In Discord, `/help` shows any one slash command."
    return _page("Commands", "bot/features/ and bot/cli/", opening, sections | {"Command line": _command_line()})


def content_page(pack: Pack) -> str:
    sections = {
        words(section.key).capitalize(): Table(
            ("Name", "Id", "Details"),
            [
                (plain(entry.name), f"`{key}`", "<br>".join(section.lines(pack, entry)))
                for key, entry in section.entries(pack).items()
            ],
        ).as_grid()
        for section in SECTIONS
    }
    opening = (
        "Everything in the core pack. [Sheets](sheets.md) and [packs](packs.md) refer to entries by id, and "
        "[the rules](rules.md) explain the numbers."
    )
    return _page("Content", "rules/content/core/", opening, sections)


def rules_page(pack: Pack) -> str:
    opening = (
        "The game as the bot plays it, with the core pack's numbers. `/help` shows the same topics with a server's "
        "[house rules](packs.md) applied. Cards, spells, items, gear and creatures are listed in [Content](content.md)."
    )
    sections = {topic.name: topic.lines(pack, Table.as_grid) for topic in RULES.values()}
    return _page("Rules", "bot/features/help/rules.toml and rules/content/core/", opening, sections)


def generated() -> dict[str, str]:
    """By path under docs/."""
    pack = core_pack()
    return {
        "commands.md": commands_page(),
        "content.md": content_page(pack),
        "rules.md": rules_page(pack),
        **{f"schema/{name}.json": json.dumps(schema, indent=2) + "\n" for name, schema in schemas().items()},
    }


def main(argv: Sequence[str] | None = None, docs: Path = DOCS) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.reference", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check, status = parser.parse_args(argv).check, 0
    for name, text in generated().items():
        path = docs / name
        if path.exists() and path.read_text("utf-8") == text:
            continue
        if check:
            print(f"docs/{name} is stale. Run `make docs`, and commit the result.", file=sys.stderr)
            status = 1
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8", newline="\n")
            print(f"Wrote docs/{name}")
    return status


if __name__ == "__main__":
    sys.exit(main())
