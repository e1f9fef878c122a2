"""Brings a database file up to date from the numbered files in migrations/."""

import sqlite3
from importlib.resources import files

from bot.store.errors import StoreError


def scripts() -> list[str]:
    found = sorted((file for file in files("migrations").iterdir() if file.name.endswith(".sql")), key=lambda f: f.name)
    return [file.read_text(encoding="utf-8") for file in found]


def migrate(connection: sqlite3.Connection) -> None:
    known = scripts()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(known):
        raise StoreError(
            f"The database is from a newer Fleshwound (schema {version}; this one knows {len(known)}). "
            "Upgrade Fleshwound, or restore a backup."
        )
    for number, script in enumerate(known[version:], version + 1):
        connection.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;")
