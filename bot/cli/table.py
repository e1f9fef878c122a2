"""`fleshwound table`: play in a browser, with no Discord account."""

from __future__ import annotations

import argparse
import importlib.util
import logging

from bot.cli.process import run_until_stopped, start_logging
from bot.config import StartupError

EXTRA_MODULES = ("simcord", "PIL", "markdown_it", "linkify_it", "regex")


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "play a fight in your browser, on a simulated Discord"
    subparsers.add_parser("table", help=summary, description=summary).set_defaults(handler=handle)


def handle(_args: argparse.Namespace) -> int:
    if missing := [module for module in EXTRA_MODULES if importlib.util.find_spec(module) is None]:
        raise StartupError(
            f"The local table needs the `table` extra (missing: {', '.join(missing)})."
            ' Run pip install ".[table]" in the project\'s folder.'
        )

    from bot.cli.local_table import serve
    from bot.config import load_settings

    settings = load_settings()
    start_logging(settings.log_level)
    if settings.log_level == "INFO":
        # discord.py would report logging in and connecting, which is only simulated here.
        logging.getLogger("discord").setLevel(logging.WARNING)
    run_until_stopped(serve(settings.table_port))
    return 0
