"""`fleshwound check`: read a file as the bot would read an upload, and print what was understood."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from bot.cli.files import load_pack, load_sheets, reading
from bot.config import StartupError


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "read character sheets or a pack of house rules, and print what was read as JSON"
    parser = subparsers.add_parser("check", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE", type=Path, help="sheets in .xlsx, .ods, CSV or JSON, or a pack in TOML")
    parser.add_argument("--pack", metavar="FILE", type=Path, help="house rules under which to check sheets")
    parser.set_defaults(handler=handle)


def handle(args: argparse.Namespace) -> int:
    if args.file.suffix.lower() != ".toml":
        sheets = load_sheets(load_pack([args.pack] if args.pack else []), args.file)
        report = {"characters": [sheet.model_dump() for sheet in sheets]}
    elif args.pack:
        raise StartupError(f"{args.pack}: --pack is for checking sheets. Check a pack by itself.")
    else:
        from rules.tools.house_rules import check_report

        with reading(args.file) as data:
            report = check_report(data)
    print(json.dumps(report, indent=2))
    return 0
