"""The real bot, logged in to the stand-in."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, perf_counter, time
from unittest.mock import patch

from benchmarks.speed import standin
from bot.app import Fleshwound, create_bot

SECONDS_TO_ANSWER = 60


@dataclass(frozen=True)
class Typed:
    """A slash command, or with `focused` a request for its suggestions."""

    channel: int
    user: int
    command: str
    options: dict[str, str]
    focused: str | None = None
    file: standin.Json | None = None  # from the stand-in's `upload`


@dataclass(frozen=True, slots=True)
class Reply:
    seconds: float
    at: float
    served: bool  # with the public result or with suggestions, as against a refusal or a deferral
    pictures: int


class Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.seen: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen.append(self.format(record))


@dataclass
class Rig:
    bot: Fleshwound
    session: standin.Session
    set_up_at: float  # on the monotonic clock, which processes share

    async def ask(self, typed: Typed, *, due: float | None = None) -> Reply:
        """Timed from `due` if it is given, so that a command held up by a busy loop counts its wait."""
        payload = standin.interaction(
            typed.channel, typed.user, typed.command, typed.options, typed.focused, typed.file
        )
        answered = self.session.awaited[payload["id"]] = asyncio.get_running_loop().create_future()
        async with asyncio.timeout(SECONDS_TO_ANSWER):
            began = due or perf_counter()
            self.bot._connection.parse_interaction_create(payload)
            call, sent = await answered
        data = sent.get("data", {})
        public = sent["type"] == standin.MESSAGE and not data.get("flags")
        return Reply(call.at - began, call.at, bool(data["choices"]) if typed.focused else public, call.pictures)

    async def play(self, typed: Typed) -> Reply:
        """One command alone, and all the work that it leaves behind."""
        reply = await self.ask(typed)
        if not reply.served:
            raise RuntimeError(f"{typed} was refused or deferred")
        await self.settle()
        return reply

    async def settle(self) -> None:
        bot = self.bot
        while busy := {
            *bot.handler_tasks,
            *bot.outbox.channel_tasks.tasks.values(),
            *bot.trackers.channel_tasks.tasks.values(),
        }:
            await asyncio.wait(busy)

    @asynccontextmanager
    async def statements(self) -> AsyncIterator[list[tuple[float, str]]]:
        """Every SQL statement that SQLite runs meanwhile, with its time. This slows them down."""
        seen: list[tuple[float, str]] = []
        connections = self.bot.database._connections
        for connection in connections:
            await connection.set_trace_callback(lambda statement: seen.append((perf_counter(), statement[:40])))
        yield seen
        for connection in connections:
            await connection.set_trace_callback(None)  # type: ignore[arg-type]


@asynccontextmanager
async def running(
    database: Path, *, pictures: bool = False, delay: float = 0, servers: int = 0, paced: bool = True
) -> AsyncIterator[Rig]:
    """Unless `paced`, the bot's own requests do not wait for the rate limit. Any warning in the log fails the run."""
    session, complaints = standin.Session(delay), Complaints()
    async with create_bot(database, pictures=pictures) as bot:
        logging.getLogger().addHandler(complaints)
        with patch("aiohttp.ClientSession", lambda **_: session), patch("aiohttp.TCPConnector", lambda **_: None):
            await bot.login("stand-in")
        rig = Rig(bot, session, monotonic())
        if not paced:
            bot.sender.pace = type(bot.sender.pace)(1e9)
        for number in range(servers):
            bot._connection._add_guild_from_data(standin.server(number))
        assert bot.user
        # Before any fight is made in a server that it has not been told of, so that it knows the file for its own.
        await bot.removals.reconcile(bot.user.id, time())
        bot._handle_ready()
        try:
            yield rig
        finally:
            logging.getLogger().removeHandler(complaints)
            if complaints.seen:
                raise RuntimeError(f"The bot complained {len(complaints.seen)} times, first: {complaints.seen[0]}")
