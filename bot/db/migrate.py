"""Brings a database file up to date from the numbered files in migrations/."""

import logging
import sqlite3
import zlib
from collections.abc import Callable
from importlib import import_module
from importlib.resources import files
from pathlib import Path

from bot.db import files as storage
from bot.db.errors import StoreError

log = logging.getLogger(__name__)


def scripts() -> list[str | Callable[[sqlite3.Connection], None]]:
    """Return the migrations in order: each is the text of an SQL file, or the `migrate` function of a Python file."""
    found = sorted((file for file in files("migrations").iterdir() if file.name[0].isdigit()), key=lambda f: f.name)
    return [
        import_module(f"migrations.{file.name.removesuffix('.py')}").migrate
        if file.name.endswith(".py")
        else file.read_text(encoding="utf-8")
        for file in found
        if file.name.endswith((".sql", ".py"))
    ]


def _unzipped(stored: bytes) -> str | None:
    """Decompress a log entry for a migration's SQL. A damaged one gives NULL, so that the upgrade goes on."""
    try:
        return zlib.decompress(stored).decode()
    except (zlib.error, UnicodeError, TypeError):
        return None


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    known = scripts()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version or connection.execute("SELECT 1 FROM sqlite_schema").fetchone():
        storage.require_ours(connection)
    if version > len(known):
        raise StoreError(
            f"it is from a newer Fleshwound (schema {version}; this one knows {len(known)}). "
            "Upgrade Fleshwound, or restore a backup."
        )
    if 0 < version < len(known):
        backup = storage.dated(path, f"schema{version}")
        storage.copy(connection, backup)
        log.info("Upgrading the database. It is backed up as %s", backup)
    connection.create_function("unzipped", 1, _unzipped, deterministic=True)
    for number, script in enumerate(known[version:], version + 1):
        with connection:  # commits, or rolls back
            if isinstance(script, str):
                connection.executescript(f"BEGIN IMMEDIATE;\n{script}")
            else:
                connection.execute("BEGIN IMMEDIATE")
                script(connection)
            connection.execute(f"PRAGMA user_version = {number}")
