"""`fleshwound backup` and `fleshwound restore`."""

from __future__ import annotations

import argparse
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.config import StartupError

DATABASE_HELP = "the bot's database (default: FLESHWOUND_DATABASE)"


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "copy the database safely, even while the bot runs"
    parser = subparsers.add_parser("backup", help=summary, description=summary)
    parser.add_argument("destination", nargs="?", type=Path, help="a new file, or a folder (default: beside it, dated)")
    parser.add_argument("--database", type=Path, help=DATABASE_HELP)
    parser.set_defaults(handler=back_up)

    summary = "put a backup in the database's place, while the bot is stopped"
    parser = subparsers.add_parser("restore", help=summary, description=summary)
    parser.add_argument("backup", type=Path, help="a file made by the backup command")
    parser.add_argument("--database", type=Path, help=DATABASE_HELP)
    parser.set_defaults(handler=restore)


def _database(args: argparse.Namespace) -> Path:
    from bot.config import load_settings

    database: Path = args.database or load_settings().database
    return database


@contextmanager
def _one_line(doing: str) -> Iterator[None]:
    from bot.db.errors import StoreError

    try:
        yield
    except (StoreError, sqlite3.Error, OSError) as error:
        raise StartupError(f"Cannot {doing}: {error}") from error


def back_up(args: argparse.Namespace) -> int:
    from bot.db import files

    database = _database(args)
    dated = files.dated(database, "backup")
    destination = args.destination or dated
    if destination.is_dir():
        destination /= dated.name
    with _one_line(f"back up {database} to {destination}"):
        files.back_up(database, destination)
    print(destination)
    return 0


def restore(args: argparse.Namespace) -> int:
    from bot.db import files

    database = _database(args)
    with _one_line(f"restore {args.backup} to {database}"):
        aside = files.restore(args.backup, database)
    print(f"Restored {database}." + (f" What was there is now {aside}." if aside else ""))
    return 0
