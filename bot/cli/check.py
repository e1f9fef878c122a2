"""`fleshwound check`: read a file as the bot would read an upload, and print what was understood."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping

    from rules.content.pack import Pack

READ_AT_MOST = 10_000_000  # past every upload limit, so that the reader refuses a huge file by its own


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "read character sheets or a pack of house rules, and print what was read as JSON"
    parser = subparsers.add_parser("check", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE", type=Path, help="sheets in CSV or JSON, or a pack in TOML")
    parser.add_argument("--pack", metavar="FILE", type=Path, help="house rules under which to check sheets")
    parser.set_defaults(handler=handle)


def handle(args: argparse.Namespace) -> int:
    from rules.util.refusal import Refusal

    path = args.pack
    try:
        if args.pack and _is_pack(args.file):
            raise Refusal("invalid", "--pack is for checking sheets. Check a pack by itself.")
        pack = _pack(path)
        path = args.file
        report = _report(pack, path)
    except OSError as error:
        problem = f"cannot read it ({error.strerror}). Check the path."
    except Refusal as refusal:
        problem = refusal.reason
    else:
        print(json.dumps(report, indent=2))
        return 0
    print(f"fleshwound: {path}: {problem}", file=sys.stderr)
    return 1


def _is_pack(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(READ_AT_MOST)


def _pack(house_rules: Path | None) -> Pack:
    from rules.content.core import core_pack

    if house_rules is None:
        return core_pack()
    from rules.tools.house_rules import overlay

    return overlay(core_pack(), _read(house_rules), stored=True)


def _report(pack: Pack, path: Path) -> Mapping[str, object]:
    from bot.features.characters.sheets.reading import read_sheets

    if _is_pack(path):
        from rules.tools.house_rules import check_report

        return check_report(_read(path))
    reading = read_sheets(pack, path.name, _read(path))
    for note in reading.notes:
        print(f"fleshwound: {path}: {note}", file=sys.stderr)
    return {"characters": [sheet.model_dump() for sheet in reading.sheets]}
