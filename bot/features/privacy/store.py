"""Deleting a member's data, a server's, or old fights."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.db.connection import Database
from bot.db.errors import StoreError, Unreadable
from bot.features.privacy.redaction import redact
from rules.model.commands import Command, DropCue, Narrate
from rules.referee import Referee
from rules.session.anonymise import next_cleanup
from rules.session.personal import STAND_INS
from rules.session.session import THE_BOT, Session, Step
from rules.util.refusal import Refusal

log = logging.getLogger(__name__)

NOBODY = STAND_INS[0]  # stands for the first deleted member in a fight that others share
MEMBER_COLUMNS = ("owner", "player", "gm", "member")  # beside `guild`, one of these makes a row that member's
NO_GM = (
    "This encounter's only GM has deleted their data. Anyone with Manage Server or the GM role can run it, "
    "or give it a new GM with /gm appoint."
)


@dataclass
class Report:
    failures: list[str] = field(default_factory=list)
    channels: set[int] = field(default_factory=set)  # of the encounters that were changed
    steps: list[Step] = field(default_factory=list)  # taken so that running fights go on

    @contextmanager
    def part(self, what: str) -> Iterator[None]:
        """Record a failure in this part of a deletion, and let the other parts go on."""
        try:
            yield
        except Exception as error:
            foreseen = isinstance(error, StoreError | Refusal | sqlite3.Error)
            log.warning("Deletion failed for %s: %s", what, error, exc_info=not foreseen)
            why = "it is damaged" if isinstance(error, Unreadable) else error if foreseen else "an error, now logged"
            self.failures.append(f"{what}: {why}")


async def _tables_with(database: Database, column: str) -> list[str]:
    query = (
        "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c "
        "WHERE t.type = 'table' AND c.name IN ('guild', ?1) GROUP BY t.name HAVING count(*) = 1 + (?1 != 'guild')"
    )
    return [name for (name,) in await database.rows(query, column)]


async def servers_known(database: Database) -> set[int]:
    query = " UNION ".join(f'SELECT guild FROM "{table}"' for table in await _tables_with(database, "guild"))
    return {guild for (guild,) in await database.rows(query)}


async def encounters_in(database: Database, guild: int) -> list[tuple[int, int]]:
    """Return each encounter's id and channel, the live ones first."""
    return await database.rows("SELECT id, channel FROM encounters WHERE guild = ? ORDER BY live DESC", guild)


async def finished_before(database: Database, moment: float) -> list[int]:
    query = "SELECT id FROM encounters JOIN steps ON encounter = id AND number = step WHERE NOT live AND at < ?"
    return [encounter for (encounter,) in await database.rows(query, moment)]


async def _drop_encounters(database: Database, encounters: list[int], report: Report) -> None:
    for encounter in encounters:
        with report.part(f"encounter {encounter}"):
            await database.change("DELETE FROM encounters WHERE id = ?", encounter, durable=False)
    with report.part("the rules of those encounters"):
        await database.change("DELETE FROM packs WHERE digest NOT IN (SELECT pack FROM encounters)")


async def _wipe(database: Database, report: Report) -> Report:
    with report.part("the copies in the database's files"):
        await database.wipe_traces()
    return report


async def erase_encounters(database: Database, encounters: list[int]) -> Report:
    report = Report()
    await _drop_encounters(database, encounters, report)
    return await _wipe(database, report)


async def erase_server(database: Database, guild: int) -> Report:
    encounters = await encounters_in(database, guild)
    report = Report(channels={channel for _, channel in encounters})
    await _drop_encounters(database, [encounter for encounter, _ in encounters], report)
    for table in sorted(await _tables_with(database, "guild"), key=lambda table: table == "removals"):
        if table != "removals" or not report.failures:  # that row stays, so that the deletion is tried again
            with report.part(table):
                await database.change(f'DELETE FROM "{table}" WHERE guild = ?', guild)
    return await _wipe(database, report)


async def erase_belongings(database: Database, guild: int, user: int) -> None:
    places = [(table, column) for column in MEMBER_COLUMNS for table in await _tables_with(database, column)]

    def work(connection: sqlite3.Connection) -> None:
        for table, column in places:
            connection.execute(f'DELETE FROM "{table}" WHERE guild = ? AND {column} = ?', (guild, user))
        # The row is about the giver's character, and stays.
        connection.execute("UPDATE former_names SET holder = ? WHERE guild = ? AND holder = ?", (NOBODY, guild, user))

    await database.write(work)


async def erase_member(database: Database, referee: Referee, guilds: list[int], user: int) -> Report:
    report = Report()
    for guild in guilds:
        for encounter, channel in await encounters_in(database, guild):
            with report.part(f"encounter {encounter}"):
                async with referee.lock(channel):
                    stand_in = await redact(database, encounter, user)
                if stand_in:
                    report.channels.add(channel)
                    await _go_on_without(referee, encounter, channel, stand_in, report)
        # Last, since a fight that ends meanwhile writes down their wounds.
        with report.part("characters and saved things"):
            await erase_belongings(database, guild, user)
    return await _wipe(database, report)


class _NothingToDo(Exception):
    pass


async def _go_on_without(referee: Referee, encounter: int, channel: int, stand_in: int, report: Report) -> None:
    told = False

    def build(session: Session) -> Command:
        nonlocal told
        if session.id != encounter or session.encounter.phase == "ended":
            raise _NothingToDo
        if session.encounter.gms == (stand_in,) and not told:
            told = True
            return Narrate(text=NO_GM)
        for passage in session.encounter.opening:
            if passage.say == NO_GM:  # a notice, and no part of the story
                return DropCue(number=passage.number)
        if command := next_cleanup(session):
            return command
        raise _NothingToDo

    try:
        while True:
            report.steps.append(await referee.submit(channel, THE_BOT, build))
    except (_NothingToDo, Unreadable):  # it has just been read, so the damaged one is a later encounter
        pass
    except Exception:  # their data is gone all the same, so this is no failure to report to them
        log.exception("Encounter %s could not go on without a deleted member", encounter)
