"""The `fleshwound` command. Each subcommand is a module whose `register` adds its parser and its handler.

Handlers import what they need when they run, so that no subcommand waits for another's libraries.
"""

import argparse
import sys
from collections.abc import Sequence

from bot.cli import backup, check, erase, replay, run, simulate, table
from bot.config import StartupError

SUBCOMMANDS = (
    run.register,
    table.register,
    replay.register,
    simulate.register,
    check.register,
    backup.register,
    erase.register,
)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="fleshwound", description="A Discord bot that referees play-by-post combat.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for register in SUBCOMMANDS:
        register(subparsers)
    args = parser.parse_args(argv)
    try:
        status: int = args.handler(args)
    except StartupError as error:
        print(f"fleshwound: {error}", file=sys.stderr)
        return 1
    return status
