"""Records that a command took effect until its member has the answer, so that sending it again does not repeat it."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")
SECONDS_KEPT = 15 * 60


@dataclass(slots=True)
class Receipt:
    digest: bytes  # the same for two interactions in which one member asks for the same thing in one channel
    request: int
    at: float
    done: bool = False  # it took effect
    answering: bool = False  # its answer has been tried
    answered: bool = False
    in_outbox: bool = False  # it is saved with a step's post
    has_row: bool = False
    task: asyncio.Task[object] | None = field(default_factory=asyncio.current_task)

    def save_with(self, work: Callable[[sqlite3.Connection], T], connection: sqlite3.Connection) -> T:
        """Do the work, and save this receipt in the same transaction if anything changed."""
        before = connection.total_changes
        result = work(connection)
        if connection.total_changes > before and not self.in_outbox:
            self.save(connection)
        return result

    def save(self, connection: sqlite3.Connection) -> None:
        connection.execute("DELETE FROM receipts WHERE at < ?", (self.at - SECONDS_KEPT,))
        connection.execute("REPLACE INTO receipts VALUES (?, ?, ?)", (self.digest, self.request, self.at))
        self.has_row = True

    def drop(self, connection: sqlite3.Connection) -> None:
        connection.execute("DELETE FROM receipts WHERE digest = ? AND request = ?", (self.digest, self.request))


opened = ContextVar[Receipt | None]("receipt", default=None)


def current() -> Receipt | None:
    """Return the running handler's receipt. The tasks that a handler starts have none."""
    receipt = opened.get()
    return receipt if receipt and receipt.task is asyncio.current_task() else None


def recover(now: float, connection: sqlite3.Connection) -> list[Receipt]:
    """Return the receipts that the last run left. A post that was never tried was still waiting for its answer."""
    connection.execute(
        "REPLACE INTO receipts SELECT digest, o.request, at FROM outbox o CROSS JOIN steps s USING (request) "
        "WHERE digest IS NOT NULL AND NOT failures AND NOT parked"
    )
    connection.execute("UPDATE outbox SET digest = NULL WHERE digest IS NOT NULL")
    connection.execute("DELETE FROM receipts WHERE at < ?", (now - SECONDS_KEPT,))
    rows = connection.execute("SELECT digest, request, at FROM receipts")
    return [Receipt(digest, request, at, done=True, has_row=True, task=None) for digest, request, at in rows]
