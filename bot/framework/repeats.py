"""Catches a command or press that is sent again because Discord showed an error, although the first took effect."""

import logging
import sqlite3
from collections.abc import Callable, Coroutine
from functools import partial
from hashlib import blake2b
from typing import Any

import discord
from cachetools import TTLCache

from bot.db import receipts
from bot.db.connection import Database
from bot.db.receipts import SECONDS_KEPT, Receipt
from bot.delivery.retries import now
from bot.framework.client import SECONDS_TO_ANSWER, Interaction
from bot.framework.forms import submitted_values

log = logging.getLogger(__name__)

WENT_THROUGH = (
    "Your first try went through, although Discord may have shown an error, so I have not done it twice. "
    "If you do want it twice, send it once more."
)
STILL_AT_IT = "I am still working on your first try, although Discord showed an error. Give it a moment."


def digest_of(interaction: Interaction) -> bytes:
    """Return a hash of who asks for what, and where."""
    data: dict[str, Any] = dict(interaction.data or {})
    values = submitted_values(data)
    if command := interaction.command:
        for name, value in interaction.namespace:
            if isinstance(value, discord.Attachment):  # which has a new id each time that it is sent
                values[name] = f"{value.filename} {value.size}"
    what = command.qualified_name if command else data.get("custom_id")
    asked = ascii((interaction.channel_id, interaction.user.id, what, sorted(values.items())))
    return blake2b(asked.encode(), digest_size=8).digest()


class Repeats:
    """The receipts of interactions that are running or went unanswered. In memory, so that a check costs no query."""

    _database: Database

    def __init__(self) -> None:
        self._running: dict[bytes, tuple[Receipt, Interaction]] = {}
        self._unanswered = TTLCache[bytes, Receipt](100_000, SECONDS_KEPT, timer=now)

    async def load(self, database: Database) -> None:
        self._database = database
        try:
            left = await database.write(partial(receipts.recover, now()), durable=False)
        except sqlite3.Error as error:
            log.warning("Could not read which commands went unanswered, so a repeat of one will count: %s", error)
        else:
            self._unanswered.update({each.digest: each for each in left})

    async def first_try(self, receipt: Receipt) -> Receipt | None:
        """Return the receipt of the same request, if its member saw it fail and it has taken effect or still may."""
        if running := self._running.get(receipt.digest):
            first, interaction = running
            if receipt.at - first.at >= SECONDS_TO_ANSWER and not interaction.response.is_done():
                return first if first.done or not first.answering else None
        earlier = self._unanswered.get(receipt.digest)
        if earlier is None or receipt.at - earlier.at > SECONDS_KEPT:
            return None
        undone = await self._database.rows("SELECT 1 FROM steps WHERE request = ? AND undone", earlier.request)
        return None if undone else earlier

    def open(self, receipt: Receipt, interaction: Interaction) -> None:
        self._running[receipt.digest] = receipt, interaction
        receipts.opened.set(receipt)

    def close(self, receipt: Receipt) -> Coroutine[None, None, None] | None:
        """Keep a receipt if it took effect unanswered, or else drop it. Return the write that this needs, if any."""
        receipt.task = None
        if receipt.digest in self._running and self._running[receipt.digest][0] is receipt:
            del self._running[receipt.digest]
        if receipt.done and not receipt.answered:
            self._unanswered[receipt.digest] = receipt
            return _write(self._database, receipt.save)
        if self._unanswered.get(receipt.digest) is receipt:
            del self._unanswered[receipt.digest]
        return _write(self._database, receipt.drop) if receipt.has_row else None


async def _write(database: Database, work: Callable[[sqlite3.Connection], None]) -> None:
    try:
        await database.write(work, durable=False)
    except sqlite3.Error as error:
        log.warning("Could not note whether a command was answered: %s", error)
