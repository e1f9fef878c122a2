"""The database as a file: the lock against a second process, backups, and restoring one."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from bot.db.errors import StoreError

APPLICATION_ID = 0x464C5744  # "FLWD", which the first migration writes into the header
PRIVATE = 0o600  # for new files. SQLite gives the -wal and -shm files the mode of their database


@contextmanager
def sole_use(database: Path) -> Iterator[None]:
    """Lock the database against other processes. The operating system frees the lock if this one dies."""
    lock = FileLock(f"{database.resolve()}.lock", timeout=0, thread_local=False, is_singleton=True)
    try:
        lock.acquire()
    except Timeout:
        raise StoreError("another Fleshwound process is using it. Stop that one first.") from None
    try:
        _give_to_owner(Path(lock.lock_file), database)
        yield
    finally:
        lock.release()


def _give_to_owner(file: Path, database: Path) -> None:
    """When run as root, give a new file to the owner of the database or its folder, so the service can write it."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        owners = (each.stat() for each in (database, database.resolve().parent) if each.exists())
        if owner := next((each for each in owners if each.st_uid != 0), None):
            os.chown(file, owner.st_uid, owner.st_gid, follow_symlinks=False)


def dated(database: Path, label: str) -> Path:
    return database.with_name(f"{database.stem}-{label}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}{database.suffix}")


def require_ours(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise StoreError("it is not a Fleshwound database. Check the path.")


def copy(source: sqlite3.Connection, destination: Path) -> None:
    """Copy a database consistently, even while others write. The destination appears only once whole and checked."""
    if destination.exists():
        raise StoreError(f"{destination} exists already. Choose another name.")
    partial = destination.with_name(f"{destination.name}.partial")
    try:
        partial.touch(PRIVATE)
        with closing(sqlite3.connect(partial)) as target:
            source.backup(target)
            target.execute("PRAGMA journal_mode = DELETE").fetchall()  # so that the copy is one file
            (verdict,) = target.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise StoreError(f"it is damaged ({' '.join(verdict.split())}). Use an earlier backup.")
        partial.rename(destination)
    finally:
        partial.unlink(missing_ok=True)


def back_up(database: Path, destination: Path) -> None:
    if not database.is_file():
        raise StoreError("there is no such file. Check the path.")
    with closing(sqlite3.connect(database)) as source:
        require_ours(source)
        copy(source, destination)


def restore(backup: Path, database: Path) -> Path | None:
    """Replace the database with a backup. Return where the old database was moved, if there was one."""
    with sole_use(database):
        incoming, aside = dated(database, "incoming"), dated(database, "replaced")
        back_up(backup, incoming)
        if database.exists():
            shutil.copymode(database, incoming)
        _give_to_owner(incoming, database)
        # SQLite would apply an old write-ahead log to the restored file.
        for ending in ("", "-wal", "-shm"):
            if (file := Path(f"{database}{ending}")).exists():
                file.rename(f"{aside}{ending}")
        incoming.rename(database)
    return aside if aside.exists() else None
