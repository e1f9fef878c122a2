"""Who gave out which character, and updating those sheets from the giver's roster."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from bot.db.carried import Identity
from bot.db.connection import Database
from bot.features.characters.sheets.entries import Entry
from bot.features.characters.sheets.fields import COLUMNS, heading, shown_in, value_in
from bot.features.characters.store import approvals, roster
from rules.combat.equipment.belongings import with_gear_swapped
from rules.content.pack import Pack
from rules.content.references import sheet_faults
from rules.content.sheet import Sheet
from rules.util.names import fold
from rules.util.refusal import Refusal
from rules.util.terms import STATS

_ROW = "guild = ? AND owner = ? AND key = ?"


@dataclass(frozen=True)
class Given:
    gm: int
    owner: int
    key: str
    as_given: Sheet
    sheet: Sheet  # as it is now, perhaps renamed


def note_gift(connection: sqlite3.Connection, guild: int, old: Identity, new: Identity, sheet: Sheet) -> None:
    """Record a gift. Those who gave the character out before follow it to its new owner."""
    connection.execute(f"UPDATE given SET owner = ?, key = ?, changes = '' WHERE {_ROW}", (*new, guild, *old))
    connection.execute(f"DELETE FROM given WHERE {_ROW} AND gm = owner", (guild, *new))
    connection.execute("REPLACE INTO given VALUES (?, ?, ?, ?, ?, '')", (guild, old[0], *new, sheet.model_dump_json()))


def by_name(connection: sqlite3.Connection, guild: int, gm: int) -> dict[str, list[Given]]:
    """Return the characters that a member gave out, by the folded name under which they did."""
    query = (
        "SELECT owner, key, given.sheet, characters.sheet FROM given JOIN characters USING (guild, owner, key) "
        "WHERE guild = ? AND gm = ?"
    )
    found: dict[str, list[Given]] = {}
    for owner, key, *sheets in connection.execute(query, (guild, gm)):
        each = Given(gm, owner, key, *map(Sheet.model_validate_json, sheets))
        found.setdefault(fold(each.as_given.name), []).append(each)
    return found


def _with_columns(sheet: Sheet, source: Sheet, columns: Collection[str]) -> Sheet:
    stats = {stat: value for stat in STATS if (value := (source if stat in columns else sheet).stats.get(stat))}
    others = {column: getattr(source, column) for column in columns if column not in STATS}
    return sheet.model_copy(update={**others, "stats": stats})


def update(
    connection: sqlite3.Connection, guild: int, pack: Pack, given: Given, read: Sheet, entry: Entry, *, vetted: bool
) -> list[str]:
    """Update a sheet from its row of a roster, and return the headings of what changed.

    The player keeps the name, belongings, columns that the file lacks, and their own choices in its blank cells.
    """
    old, row = given.sheet, (guild, given.owner, given.key)
    filled = {column for column, cell in entry.cells.items() if cell != []}
    untouched = {column for column in COLUMNS if value_in(old, column) == value_in(given.as_given, column)}
    wanted = (filled | untouched.intersection({*entry.cells, *entry.blank})) - {"name", "belongings"}
    columns = [column for column in COLUMNS if column in wanted]
    # Belongings that have been taken up in place of the roster's gear go back to the list, and are not overwritten.
    new = _with_columns(with_gear_swapped(pack, old, _with_columns(old, given.as_given, columns)), read, columns)
    for column, problem in sheet_faults(pack, new)[:1]:
        raise Refusal("invalid", f"With the rest of the player's sheet, {column} would be wrong: {problem}.")
    as_given = _with_columns(given.as_given, read, columns).model_dump_json()
    connection.execute(f"UPDATE given SET sheet = ? WHERE {_ROW} AND gm = ?", (as_given, *row, given.gm))
    changes = {
        heading(column).replace("_", " "): (
            f"{shown_in(pack, old, column) or 'none'} → {shown_in(pack, new, column) or 'none'}"
        )
        for column in columns
        if value_in(old, column) != value_in(new, column)
    }
    if changes:
        # An update must not approve, unseen, what the player has changed in other columns.
        vetted = vetted and not approvals.is_held(connection, *row)

        def put(own: roster.Roster) -> None:
            own[roster.key_of(own, old.name)] = new

        roster.revise_in(connection, guild, given.owner, put, vetted=vetted)
        said = "\n".join(f"{column}: {change}" for column, change in changes.items())
        connection.execute(f"UPDATE given SET changes = ? WHERE {_ROW}", (said, *row))
    return list(changes)


async def last_changes(database: Database, guild: int, owner: int) -> list[tuple[str, str]]:
    """Return the name of each of a member's characters that a roster has updated, with what it last changed."""
    query = (
        "SELECT DISTINCT json_extract(characters.sheet, '$.name'), changes FROM given "
        "JOIN characters USING (guild, owner, key) WHERE guild = ? AND owner = ? AND changes != '' ORDER BY 1"
    )
    return await database.rows(query, guild, owner)
