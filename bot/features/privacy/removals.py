"""Deletes a server's data some days after it has removed the bot."""

import logging
import sqlite3
from collections.abc import Callable

from bot.db.connection import Database
from bot.features.privacy import store
from rules.session.consent import DAY

log = logging.getLogger(__name__)

DAYS_KEPT = 30
SECONDS_TO_RETRY = 3600
_NOTE = "INSERT OR IGNORE INTO removals VALUES (?, ?)"
_CANCEL = "DELETE FROM removals WHERE guild = ?"


class Removals:
    """Tracks the servers that removed the bot. On another bot's database it does nothing: all would seem gone."""

    def __init__(
        self, database: Database, days: float, is_in: Callable[[int], bool], erased: Callable[[int], object]
    ) -> None:
        self._database, self._seconds, self._is_in, self._erased = database, days * DAY, is_in, erased
        self._is_ours = False
        self.due: float | None = None  # when to call `serve`

    async def reconcile(self, bot: int, now: float) -> None:
        """Compare the database's servers with the bot's. Call it once Discord has listed them, unavailable ones too."""
        known = await store.servers_known(self._database)
        gone = {guild for guild in known if not self._is_in(guild)}
        noted = {guild for (guild,) in await self._database.rows("SELECT guild FROM removals")}
        [(owner,)] = await self._database.rows("SELECT bot FROM housekeeping")
        shares_a_server = gone != known
        self._is_ours = owner == bot or not known or (shares_a_server and (owner is None or gone <= noted))
        if not self._is_ours:
            log.warning("This database seems to be another bot's, so no server's data will be deleted on removal.")
            return

        def work(connection: sqlite3.Connection) -> None:
            connection.execute("UPDATE housekeeping SET bot = ?", (bot,))
            connection.executemany(_NOTE, [(guild, now) for guild in gone])
            connection.executemany(_CANCEL, [(guild,) for guild in noted if self._is_in(guild)])

        await self._database.write(work, durable=False)
        self.due = now

    async def removed(self, guild: int, now: float) -> None:
        if self._is_ours:
            await self._database.change("REPLACE INTO removals VALUES (?, ?)", guild, now)
            self.due = now

    async def joined(self, guild: int) -> None:
        await self._database.change(_CANCEL, guild)

    async def serve(self, now: float) -> None:
        """Delete the data of the next server that is due. Only one, so that deadlines are served in between."""
        self.due = retry = now + SECONDS_TO_RETRY
        due = None
        for guild, at in await self._database.rows("SELECT guild, at FROM removals ORDER BY at LIMIT 1"):
            due = max(now, at + self._seconds)
            if self._is_in(guild):
                await self.joined(guild)
                due = now
            elif due == now:
                log.info("Deleting the data of server %s, which removed the bot", guild)
                report = await store.erase_server(self._database, guild)
                self._erased(guild)
                due = retry if report.failures else now
        if self.due == retry:  # unless a removal has come meanwhile
            self.due = due
