"""What a handler can reach through `interaction.client`. `bot.app` puts the parts together."""

import asyncio
from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

import discord
from cachetools import TTLCache
from discord.ext import commands

from bot.db.connection import Database
from bot.db.encounters import Encounters
from bot.db.outbox import OutboxStore
from bot.delivery.outbox import Outbox
from bot.delivery.posted_words import PostedWords
from bot.delivery.retries import now
from bot.delivery.scheduler import Scheduler
from bot.delivery.sender import Sender
from rules.referee import Referee

COMMANDS_A_MINUTE = 300
SUGGESTIONS_A_MINUTE = 600  # a client asks for them on most keystrokes
SECONDS_TO_ANSWER = 3
ARRIVALS_REMEMBERED = 200


class Throttle:
    def __init__(self, most: int = COMMANDS_A_MINUTE) -> None:
        self._most = most
        self._counts = TTLCache[tuple[int, int], list[int]](100_000, 60, timer=now)

    def allows(self, guild: int, user: int) -> bool:
        count = self._counts.setdefault((guild, user), [0])  # changed in place, as storing it again restarts its minute
        count[0] += 1
        return count[0] <= self._most


class Lateness:
    """Measures an interaction's delay. The host's clock may be off, so the quickest recent one counts as on time."""

    def __init__(self) -> None:
        self._lags = deque[float](maxlen=ARRIVALS_REMEMBERED)

    def of(self, *, made: float, arrived: float) -> float:
        lag = arrived - made
        late = lag - min(self._lags, default=0)
        self._lags.append(lag)
        # Beyond that, either the clock has jumped, or it is too late for hurrying to help.
        return late if 0 < late < SECONDS_TO_ANSWER else 0


T = TypeVar("T")


class Client(commands.AutoShardedBot):
    database: Database
    encounters: Encounters
    outbox_store: OutboxStore
    referee: Referee
    sender: Sender
    outbox: Outbox
    posted_words: PostedWords
    scheduler: Scheduler
    throttle: Throttle
    lateness: Lateness
    gm_roles: dict[int, int | None]  # by server; every command asks
    handler_tasks: set[asyncio.Task[object]]
    stopping: bool

    @cached_property
    def _states(self) -> dict[type, Any]:
        return {}

    def state(self, kind: type[T]) -> T:
        """Return this bot's one instance of a class, made at first use. Features keep their caches here."""
        if kind not in self._states:
            self._states[kind] = kind()
        return cast("T", self._states[kind])


if TYPE_CHECKING:
    Interaction = discord.Interaction[Client]
else:
    Interaction = discord.Interaction  # discord.py reads handlers' annotations, and wants the bare class
