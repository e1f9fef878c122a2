"""The `fleshwound` command. Each module's `register` adds the parsers and handlers of its subcommands.

Handlers import what they need when they run, so that no subcommand waits for another's libraries.
"""

import argparse
import io
import sys
from collections.abc import Sequence

from bot.cli import check, maintenance, replay, run, simulate
from bot.config import StartupError

SUBCOMMANDS = (run.register, replay.register, simulate.register, check.register, maintenance.register)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as on stderr, since an encoding may lack a character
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
