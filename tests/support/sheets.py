"""Puts characters straight into a member's roster."""

from collections.abc import Sequence

from bot.db.connection import Database
from bot.features.characters.store.roster import save_in
from rules.content.sheet import Sheet


async def save_sheets(database: Database, guild: int, owner: int, sheets: Sequence[Sheet]) -> list[str]:
    """Save all of the sheets or none. Return the names of those that replaced one of the same name."""
    return await database.write(lambda connection: save_in(connection, guild, owner, sheets, vetted=True))
