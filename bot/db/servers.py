"""Each server's GM role and policy, and the settings that its new encounters start with."""

from dataclasses import dataclass

from bot.db.connection import Database
from rules.model.settings import TableSettings
from rules.session.consent import Policy


@dataclass(frozen=True)
class Server:
    gm_role: int | None = None
    settings: TableSettings = TableSettings()  # noqa: RUF009 (it is frozen)
    policy: Policy = Policy()  # noqa: RUF009


async def server(database: Database, guild: int) -> Server:
    query = "SELECT gm_role, settings, policy FROM servers WHERE guild = ?"
    for role, settings, policy in await database.rows(query, guild):
        return Server(role, TableSettings.model_validate_json(settings), Policy.model_validate_json(policy))
    return Server()


async def gm_roles(database: Database) -> dict[int, int]:
    return dict(await database.rows("SELECT guild, gm_role FROM servers WHERE gm_role IS NOT NULL"))


async def save_server(database: Database, guild: int, row: Server) -> None:
    stored = row.settings.model_dump_json(), row.policy.model_dump_json()
    await database.change("REPLACE INTO servers VALUES (?, ?, ?, ?)", guild, row.gm_role, *stored)
