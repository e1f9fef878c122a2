"""Jobs that come together go to a connection's thread together. Each still succeeds or fails alone.

Every trip there takes the interpreter from the event loop, and every transaction waits for the disk.
"""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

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
    """`in_thread` takes work to the connection, where `serve` does a batch. If that raises, every job has failed."""

    def __init__(
        self, in_thread: Callable[[Work[None]], Awaitable[None]], serve: Callable[[list[Job], sqlite3.Connection], None]
    ) -> None:
        self._in_thread, self._serve = in_thread, serve
        self._waiting: list[Job] = []
        self._draining: asyncio.Task[None] | None = None

    def add(self, work: Work[T], *, durable: bool = False) -> Awaitable[T]:
        """It is done even if whoever asked stops waiting."""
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
        failure = None
        try:
            await self._in_thread(partial(self._serve, batch))
        except Exception as error:
            failure = error
        for job in batch:
            if job.answer.cancelled():
                continue
            if cause := failure or job.error:
                job.answer.set_exception(cause)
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
