"""Which row a name stands for.

A row's `key` only tells it from the others, and is never worked out again: `fold` changes between releases, and two
names that were saved apart may now fold alike. Rows are found by the names that they hold.
"""

import itertools
import sqlite3
from collections.abc import Mapping

from rules.util.names import fold

# A character and their wounds share one key. Wounds can have no sheet here: it was deleted, or is ready-made.
_CHARACTER_NAMES = """
SELECT key, json_extract(sheet, '$.name') FROM characters WHERE guild = ?1 AND owner = ?2
UNION ALL
SELECT key, name FROM (SELECT key, name, max(ended_at) FROM carried WHERE guild = ?1 AND owner = ?2 GROUP BY key)
"""


def key_for(name: str, stored: Mapping[str, str]) -> str:
    """Return the key of this exact name, or of the only one like it, or else a free key. `stored` is names by key."""
    folded = fold(name)
    alike = [key for key, other in stored.items() if fold(other) == folded]
    if found := [key for key in alike if stored[key] == name] or (alike if len(alike) == 1 else []):
        return found[0]
    return next(key for number in itertools.count() if (key := folded + "+" * number) not in stored)


def character_names(connection: sqlite3.Connection, guild: int, owner: int) -> dict[str, str]:
    """Return the names of a member's characters by key. A sheet's name wins over the one saved with the wounds."""
    names: dict[str, str] = {}
    for key, name in connection.execute(_CHARACTER_NAMES, (guild, owner)):
        names.setdefault(key, name)
    return names


def key_of_character(connection: sqlite3.Connection, guild: int, owner: int, name: str) -> str:
    return key_for(name, character_names(connection, guild, owner))
