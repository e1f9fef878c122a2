"""Which row a name stands for.

A row's `key` only tells it from the others, and is never worked out again: `fold` changes between releases, and two
names that were saved apart may now fold alike. Rows are found by the names that they hold.
"""

import itertools
import sqlite3
from collections.abc import Iterable, Mapping

from rules.util.names import fold

# A character and the wounds that they carry share one key. Wounds outlive a sheet, and the ready-made have none here.
CHARACTER_NAMES = """
SELECT key, json_extract(sheet, '$.name') FROM characters WHERE guild = ? AND owner = ?
UNION ALL
SELECT key, name FROM (SELECT key, name, max(ended_at) FROM carried WHERE guild = ? AND owner = ? GROUP BY key)
"""


def key_for(name: str, stored: Mapping[str, str]) -> str:
    """Given names by key: the key of this very name, or of the only one like it, or else a key that is free."""
    folded = fold(name)
    alike = [key for key, other in stored.items() if fold(other) == folded]
    if found := [key for key in alike if stored[key] == name] or (alike if len(alike) == 1 else []):
        return found[0]
    return next(key for number in itertools.count() if (key := folded + "+" * number) not in stored)


def names_by_key(rows: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of two names for one key, the first counts."""
    names: dict[str, str] = {}
    for key, name in rows:
        names.setdefault(key, name)
    return names


def character_names(connection: sqlite3.Connection, guild: int, owner: int) -> dict[str, str]:
    return names_by_key(connection.execute(CHARACTER_NAMES, (guild, owner, guild, owner)))
