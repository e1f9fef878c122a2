"""Looking after the database: `fleshwound backup`, `restore`, `erase` and `prune`."""

from __future__ import annotations

import argparse
import asyncio
import sqlite3
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bot.config import StartupError, load_settings

if TYPE_CHECKING:
    from bot.app import Fleshwound
    from bot.features.privacy.store import Report

    Deletion = Callable[[Fleshwound, argparse.Namespace], Awaitable[tuple[str, Report]]]

DATABASE_HELP = "the bot's database (default: FLESHWOUND_DATABASE)"


def discord_id(typed: str) -> int:
    if not (typed.strip().isdecimal() and 1000 <= int(typed) < 2**63):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a Discord id. Turn on Developer Mode, and use Copy ID.")
    return int(typed)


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

    summary = "delete a member's data or a server's for good, while the bot is stopped"
    parser = subparsers.add_parser("erase", help=summary, description=summary)
    add = parser.add_argument
    add("--member", metavar="ID", type=discord_id, help="in every server, unless --server names one")
    add("--server", metavar="ID", type=discord_id, help="without --member, all of that server's data")
    add("--encounter", metavar="ID", type=discord_id, help="one whole encounter, such as a damaged one")
    add("--database", type=Path, help=DATABASE_HELP)
    parser.set_defaults(handler=erase)

    summary = "delete old finished fights for good, while the bot is stopped"
    parser = subparsers.add_parser("prune", help=summary, description=summary)
    parser.add_argument("--days", metavar="N", type=int, required=True, help="those with no step in the last N days")
    parser.add_argument("--database", type=Path, help=DATABASE_HELP)
    parser.set_defaults(handler=prune)


@contextmanager
def _reporting_errors(doing: str) -> Iterator[None]:
    from bot.db.errors import StoreError

    try:
        yield
    except (StoreError, sqlite3.Error, OSError) as error:
        raise StartupError(f"Cannot {doing}: {error}") from error


def back_up(args: argparse.Namespace) -> int:
    from bot.db import files

    database = args.database or load_settings().database
    dated = files.dated(database, "backup")
    destination = args.destination or dated
    if destination.is_dir():
        destination /= dated.name
    with _reporting_errors(f"back up {database} to {destination}"):
        files.back_up(database, destination)
    print(destination)
    return 0


def restore(args: argparse.Namespace) -> int:
    from bot.db import files

    database = args.database or load_settings().database
    with _reporting_errors(f"restore {args.backup} to {database}"):
        aside = files.restore(args.backup, database)
    print(f"Restored {database}." + (f" What was there is now {aside}." if aside else ""))
    return 0


def erase(args: argparse.Namespace) -> int:
    if bool(args.encounter) == bool(args.member or args.server):
        raise StartupError("Say what to erase: --member, --server or both, or else --encounter.")
    return _delete(args, _erase)


def prune(args: argparse.Namespace) -> int:
    if not 0 <= args.days <= 36500:
        raise StartupError("--days can be from 0 to 36,500. Give a number in that range.")
    return _delete(args, _prune)


async def _erase(bot: Fleshwound, args: argparse.Namespace) -> tuple[str, Report]:
    from bot.features.privacy import store as privacy

    if args.encounter:
        if not await bot.database.rows("SELECT 1 FROM encounters WHERE id = ?", args.encounter):
            raise StartupError(f"There is no encounter {args.encounter}. Check the id.")
        return f"Erased encounter {args.encounter}.", await privacy.erase_encounters(bot.database, [args.encounter])
    known = await privacy.servers_known(bot.database)
    if args.server and args.server not in known:
        raise StartupError(f"Nothing is stored for server {args.server}. Check the id.")
    if not args.member:
        return f"Erased server {args.server}.", await privacy.erase_server(bot.database, args.server)
    report = await privacy.erase_member(
        bot.database, bot.referee, [args.server] if args.server else [*known], args.member
    )
    return f"Erased member {args.member}. Channels with fights of theirs: {len(report.channels)}.", report


async def _prune(bot: Fleshwound, args: argparse.Namespace) -> tuple[str, Report]:
    from bot.features.privacy import store as privacy
    from rules.session.consent import DAY

    old = await privacy.finished_before(bot.database, time.time() - args.days * DAY)
    return f"Finished fights deleted: {len(old)}.", await privacy.erase_encounters(bot.database, old)


def _delete(args: argparse.Namespace, delete: Deletion) -> int:
    from bot.app import create_bot
    from bot.db.errors import StoreError

    path: Path = args.database or load_settings().database
    if not path.is_file():
        raise StartupError(f"There is no database at {path}. Check the path.")

    async def work() -> tuple[str, Report]:
        bot = create_bot(path)  # never connected: what it has to tell a table waits in the outbox
        await bot.database.open()
        try:
            bot.database.most_bytes_to_rebuild = sys.maxsize  # nobody is waiting
            return await delete(bot, args)
        finally:
            await bot.database.close()

    try:
        done, report = asyncio.run(work())
    except (StoreError, sqlite3.Error) as error:
        raise StartupError(str(error)) from error
    for failure in report.failures:
        print(f"fleshwound: not deleted: {failure}", file=sys.stderr)
    print("The rest is deleted." if report.failures else done, "Backups are not changed.")
    return 1 if report.failures else 0
