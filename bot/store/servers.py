"""Each server's GM role, and the settings that its new encounters start with."""

from dataclasses import dataclass

from bot.store.database import Database
from rules.model.settings import TableSettings


@dataclass(frozen=True)
class Server:
    gm_role: int | None = None
    settings: TableSettings = TableSettings()  # noqa: RUF009 (it is frozen)


async def server(database: Database, guild: int) -> Server:
    for role, settings in await database.rows("SELECT gm_role, settings FROM servers WHERE guild = ?", guild):
        return Server(role, TableSettings.model_validate_json(settings))
    return Server()


async def gm_roles(database: Database) -> dict[int, int]:
    return dict(await database.rows("SELECT guild, gm_role FROM servers WHERE gm_role IS NOT NULL"))


async def save_server(database: Database, guild: int, row: Server) -> None:
    await database.change("REPLACE INTO servers VALUES (?, ?, ?)", guild, row.gm_role, row.settings.model_dump_json())
