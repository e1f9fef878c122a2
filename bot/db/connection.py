"""The SQLite connections. Each read or write is a function, and those that wait together run as one batch."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from bot.db import receipts
from bot.db.errors import StoreError
from bot.db.files import PRIVATE, sole_use
from bot.db.migrate import migrate

log = logging.getLogger(__name__)

BUSY_SECONDS = 1.5
T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]


@dataclass(slots=True)
class Job:
    work: Work[Any]
    durable: bool
    answer: asyncio.Future[Any]
    result: object = None
    error: Exception | None = None


class Batches:
    """A queue of jobs for one connection. `serve` runs a batch in its thread; if it raises, every job has failed."""

    def __init__(
        self, in_thread: Callable[[Work[None]], Awaitable[None]], serve: Callable[[list[Job], sqlite3.Connection], None]
    ) -> None:
        self._in_thread, self._serve = in_thread, serve
        self._waiting: list[Job] = []
        self._draining: asyncio.Task[None] | None = None

    def add(self, work: Work[T], *, durable: bool = False) -> Awaitable[T]:
        """Queue a job. It runs even if the caller stops waiting."""
        job = Job(work, durable, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._draining = self._draining or asyncio.create_task(self._drain())
        return job.answer

    async def finish(self) -> None:
        if self._draining:
            await asyncio.shield(self._draining)

    async def _drain(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                await self._answer(batch)
        finally:
            self._draining = None

    async def _answer(self, batch: list[Job]) -> None:
        try:
            await self._in_thread(partial(self._serve, batch))
        except Exception as error:
            for job in batch:
                job.error = error
        for job in batch:
            if job.answer.cancelled():
                continue
            if job.error:
                job.answer.set_exception(job.error)
            else:
                job.answer.set_result(job.result)


def read_each(batch: list[Job], connection: sqlite3.Connection) -> None:
    for job in batch:
        try:
            job.result = job.work(connection)
        except Exception as error:
            job.error = error


def write_as_one(batch: list[Job], connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA synchronous = {'FULL' if any(job.durable for job in batch) else 'NORMAL'}")
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for job in batch:
            connection.execute("SAVEPOINT job")
            try:
                job.result = job.work(connection)
            except Exception as error:
                if not connection.in_transaction:  # as on a full disk, where SQLite undoes the whole transaction
                    raise
                job.error = error
                connection.execute("ROLLBACK TO job")
            connection.execute("RELEASE job")


async def _in_thread(connection: aiosqlite.Connection, work: Work[T]) -> T:
    # aiosqlite has no public way to run a function on its thread, hence the upper bound on its version.
    result: T = await connection._execute(work, connection._conn)  # type: ignore[no-untyped-call]
    return result


def _rebuild(connection: sqlite3.Connection) -> None:
    connection.executescript("VACUUM; UPDATE housekeeping SET rebuild = 0;")


def _empty_wal(connection: sqlite3.Connection) -> None:
    [(busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    if busy:
        raise StoreError("another program is reading the database, perhaps for a backup")


class Database:
    """The bot's database. Reads have a connection of their own, so that autocomplete never waits for a write."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.most_bytes_to_rebuild = 16 * 2**20  # small, because other writes wait meanwhile
        self._held = ExitStack()
        self._connections: list[aiosqlite.Connection] = []
        self._writes = Batches(lambda work: _in_thread(self._connections[0], work), write_as_one)
        self._reads = Batches(lambda work: _in_thread(self._connections[1], work), read_each)

    async def open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._held.enter_context(sole_use(self.path))
            self.path.touch(PRIVATE)
            for _ in ("writer", "reader"):
                self._connections.append(await aiosqlite.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None))
            await _in_thread(self._connections[0], self._prepare)
        except (OSError, sqlite3.Error, StoreError) as error:
            await self.close()
            raise StoreError(f"Cannot use the database {self.path}: {error}") from error

    def _prepare(self, connection: sqlite3.Connection) -> None:
        connection.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
        # VACUUM's copy and large sorts hold users' data, so they stay on the database's volume. This holds for every
        # connection. The pragma is deprecated, but SQLITE_TMPDIR is read only once, when sqlite3 is imported.
        folder = str(self.path.resolve().parent).replace("'", "''")
        connection.execute(f"PRAGMA temp_store_directory = '{folder}'")
        migrate(connection, self.path)
        connection.execute("PRAGMA journal_mode = WAL").fetchall()
        try:
            if connection.execute("SELECT rebuild FROM housekeeping").fetchall() == [(1,)]:
                _rebuild(connection)
                _empty_wal(connection)
        except (sqlite3.OperationalError, StoreError) as error:
            log.warning("Could not clear the database's unused space, which may hold deleted data: %s", error)

    async def wipe_traces(self) -> None:
        """Clear what has been deleted from the database's files.

        SQLite zeroes a deleted row, but not always a copy that it left when it moved the row between pages. Only a
        rebuild clears those, and a large file has it at the next start.
        """

        def work(connection: sqlite3.Connection) -> None:
            connection.execute("UPDATE housekeeping SET rebuild = 1")
            [(size,)] = connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
            try:
                if size <= self.most_bytes_to_rebuild:
                    _rebuild(connection)
            finally:
                _empty_wal(connection)

        await _in_thread(self._connections[0], work)

    async def close(self) -> None:
        await self._writes.finish()
        await self._reads.finish()
        while self._connections:
            await self._connections.pop().close()
        self._held.close()

    async def rows(self, query: str, *parameters: object) -> list[Any]:
        return await self._reads.add(lambda connection: connection.execute(query, parameters).fetchall())

    async def read(self, work: Work[T]) -> T:
        return await self._reads.add(work)

    async def write(self, work: Work[T], *, durable: bool = True) -> T:
        """Run work in a transaction. Without `durable`, a power cut may lose it, but never half of it nor another.

        A handler's durable change is saved with its receipt.
        """
        if not (durable and (receipt := receipts.current())):
            return await self._writes.add(work, durable=durable)
        result: T = await self._writes.add(partial(receipt.save_with, work), durable=True)
        receipt.done = receipt.has_row or receipt.in_outbox
        return result

    async def change(self, query: str, *parameters: object, durable: bool = True) -> int:
        """Run one statement as a transaction. Return the number of rows changed."""
        return await self.write(lambda connection: connection.execute(query, parameters).rowcount, durable=durable)
