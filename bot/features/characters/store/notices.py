"""The Approve and Take buttons that are on public messages."""

from collections.abc import Iterable

from bot.db.connection import Database


async def add(database: Database, guild: int, channel: int, message: int, buttons: Iterable[str]) -> None:
    rows = [(guild, channel, message, button) for button in buttons]
    query = "INSERT OR IGNORE INTO notices VALUES (?, ?, ?, ?)"
    await database.write(lambda connection: connection.executemany(query, rows).rowcount, durable=False)


async def remove(database: Database, guild: int, message: int, buttons: Iterable[str]) -> None:
    rows = [(guild, message, button) for button in buttons]
    query = "DELETE FROM notices WHERE guild = ? AND message = ? AND button = ?"
    await database.write(lambda connection: connection.executemany(query, rows).rowcount, durable=False)


async def in_server(database: Database, guild: int) -> dict[tuple[int, int], list[str]]:
    """Return the buttons' ids by channel and message."""
    found: dict[tuple[int, int], list[str]] = {}
    query = "SELECT channel, message, button FROM notices WHERE guild = ? ORDER BY rowid"
    for channel, message, button in await database.rows(query, guild):
        found.setdefault((channel, message), []).append(button)
    return found
