"""What a command or a button can reach through `interaction.client`. `bot.app` puts the parts together."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

import discord
from discord.ext import commands

from bot.db.connection import Database
from bot.db.encounters import Encounters
from bot.db.outbox import OutboxStore
from bot.delivery.outbox import Outbox
from bot.delivery.scheduler import Scheduler
from bot.delivery.sender import Sender
from bot.framework.timing import Lateness, Throttle
from rules.referee import Referee

T = TypeVar("T")


class Client(commands.AutoShardedBot):
    database: Database
    encounters: Encounters
    outbox_store: OutboxStore
    referee: Referee
    sender: Sender
    outbox: Outbox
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
