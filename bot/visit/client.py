"""What a command or a button can reach through `interaction.client`. `bot.app` puts the parts together."""

import asyncio
from typing import TYPE_CHECKING

import discord
from cachetools import LRUCache
from discord.ext import commands

from bot.delivery.courier import Courier
from bot.delivery.sender import Sender
from bot.scheduler import Scheduler
from bot.simulator import Simulator
from bot.store.database import Database
from bot.store.encounters import Encounters
from bot.store.mail import Mail
from bot.visit.lateness import Lateness
from bot.visit.throttle import Throttle
from rules.referee import Referee


class Client(commands.AutoShardedBot):
    database: Database
    encounters: Encounters
    mail: Mail
    referee: Referee
    sender: Sender
    courier: Courier
    scheduler: Scheduler
    simulator: Simulator
    throttle: Throttle
    lateness: Lateness
    gm_roles: dict[int, int | None]  # by server; every command asks
    visits: set[asyncio.Task[object]]
    caught_up: LRUCache[tuple[int, int], bool]  # by encounter and turn; forgetting one only tells a player twice
    stopping: bool


if TYPE_CHECKING:
    Interaction = discord.Interaction[Client]
else:
    Interaction = discord.Interaction  # discord.py reads handlers' annotations, and wants the bare class
