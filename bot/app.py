"""The bot, and the parts that it is made of."""

import asyncio
import gc
import logging
import sqlite3
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from importlib import import_module
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands
from discord.ext import commands

from bot import workers
from bot.config import load_settings
from bot.db import art, portraits
from bot.db.connection import Database
from bot.db.encounters import Encounters
from bot.db.errors import Unreadable
from bot.db.outbox import OutboxStore
from bot.db.servers import gm_roles
from bot.delivery.channel_tasks import Alarm
from bot.delivery.outbox import Outbox
from bot.delivery.posted_words import PostedWords
from bot.delivery.rate_limits import watch
from bot.delivery.retries import DISCORD_FAILURES, now, with_timeout
from bot.delivery.scheduler import Scheduler
from bot.delivery.sender import Sender
from bot.delivery.trackers import Trackers
from bot.features import load_features
from bot.features.privacy.removals import DAYS_KEPT, Removals
from bot.features.privacy.views import without_the_deleted
from bot.features.simulation.runner import Simulator
from bot.framework.client import SUGGESTIONS_A_MINUTE, Client, Interaction, Lateness, Throttle
from bot.framework.commands import MESSAGE_COMMANDS
from bot.framework.context import Context
from bot.framework.labels import drop_notes
from bot.framework.messages.post import Post
from bot.framework.repeats import Repeats
from bot.framework.router import Press, dispatch
from bot.render.step import is_public, step_post
from rules.content.core import core_pack
from rules.content.sharing import load_pack
from rules.referee import Referee
from rules.session.session import Step

log = logging.getLogger(__name__)

SECONDS_TO_FINISH = 10
SYNC_RETRY_SECONDS = (60, 300, 1800)  # the last is repeated
THREADS_REMEMBERED = 50_000
THREAD_REOPENED = (
    "This thread closed during the fight, so I have reopened it. Commands and buttons do not work in a closed thread: "
    "if it closes again, send any message here to open it."
)


@cache
def _tune_the_collector() -> None:
    """Make garbage collections rare and short, since each holds up the event loop."""
    load_pack(core_pack().compressed)  # the first load also indexes the core's parts
    gc.freeze()
    # With Python's thresholds, each busy second brings a full collection, which walks every cached server.
    gc.set_threshold(50_000, 0, 60)


def _with_post(work_out: Callable[[], Step], pictures: bool) -> Step:
    """Work out a step, and add its public message."""
    step = work_out()
    if not is_public(step):
        return step
    return replace(step, post=without_the_deleted(step_post(step, pictures=pictures), step))


class Tree(app_commands.CommandTree[Client]):
    @cached_property
    def _typing(self) -> Throttle:
        return Throttle(SUGGESTIONS_A_MINUTE)

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            if not self._typing.allows(interaction.guild_id or 0, interaction.user.id):
                with suppress(*DISCORD_FAILURES):
                    await interaction.response.autocomplete([])
                return False
            await drop_notes(interaction)
            return True
        if not await Context.admit(interaction):
            return False
        try:
            await drop_notes(interaction)
            return not await Context.of(interaction).is_repeat()
        except Exception as error:  # discord.py would leave it unanswered
            await Context.of(interaction).fail(error)
            return False

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        if "ctx" not in interaction.extras:
            await super().on_error(interaction, error)
            return
        await Context.of(interaction).fail(error)


class Fleshwound(Client):
    def __init__(self, database: Path, *, pictures: bool = True, days_after_removal: float = DAYS_KEPT) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            max_messages=None,
            http_trace=watch(lambda seconds: self.sender.pace.hold(seconds)),
        )
        self.database = Database(database)
        self.encounters = Encounters(self.database)
        self.outbox_store = OutboxStore(self.database)
        self.referee = Referee(self.encounters, now, self._work_out)
        self.sender = Sender(
            self.get_partial_messageable,
            self.create_dm,
            pictures=pictures,
            load_portraits=partial(portraits.load, self.database),
            load_art=partial(art.load, self.database),
            cached_channel=self.get_channel,
        )
        alarm = Alarm(self.dispatch, self.wait_for)
        self.posted_words = PostedWords(self.database, self.encounters, self.sender)
        self.trackers = Trackers(
            self.database, self.encounters, self.outbox_store, self.sender, self.posted_words, alarm
        )
        self.outbox = Outbox(
            self.outbox_store, self.referee, self.sender, self.trackers, alarm, self._reaches_server_of
        )
        self.removals = Removals(
            self.database,
            days_after_removal,
            is_in=lambda guild: self.get_guild(guild) is not None,
            erased=lambda guild: self.gm_roles.pop(guild, None),
        )
        self.scheduler = Scheduler(self.encounters, self.outbox_store, self.referee, self.outbox, alarm, self.removals)
        self.throttle = Throttle()
        self.lateness = Lateness()
        self.gm_roles = {}
        self.handler_tasks = set()
        self.stopping = False
        self._background: list[asyncio.Task[object]] = []
        self._reopened = LRUCache[int, int](THREADS_REMEMBERED)  # by encounter: the step of its last reopening
        for command in (*load_features(), *MESSAGE_COMMANDS):
            self.tree.add_command(command)
        parsers = self._connection.parsers  # no public event carries a READY's list of servers
        parsers["READY"] = partial(self._parse_ready, parsers["READY"])

    def _parse_ready(self, parse: Callable[[Any], None], ready: Any) -> None:
        """Drop the servers that a new session omits. They removed the bot meanwhile, and discord.py would keep them."""
        listed = {int(guild["id"]) for guild in ready["guilds"]}
        for guild in self.guilds:
            if guild.shard_id == ready["shard"][0] and guild.id not in listed:
                self._connection.parsers["GUILD_DELETE"]({"id": guild.id})
        parse(ready)

    async def _reaches_server_of(self, channel: int) -> bool:
        guild = self.get_guild(await self.encounters.guild_of(channel))
        return guild is not None and not guild.unavailable

    async def _work_out(self, guild: int, step: Callable[[], Step]) -> Step:
        return await workers.run_if_heavy(guild, _with_post, step, self.sender.pictures_on)

    async def setup_hook(self) -> None:
        _tune_the_collector()
        workers.warm_up()
        await self.database.open()
        self.gm_roles.update(await gm_roles(self.database))
        await self.scheduler.note_start()
        await self.state(Repeats).load(self.database)
        self.add_dynamic_items(Press)
        if not await self._sync():
            self._background.append(asyncio.create_task(self._sync_later()))
        self._background.append(asyncio.create_task(self._schedule()))
        if "d20" not in sys.modules:  # it takes a second to build its parser, which the first /roll would wait for
            self._background.append(asyncio.create_task(asyncio.to_thread(import_module, "d20")))

    async def _sync(self) -> bool:
        try:
            await with_timeout(self.tree.sync())
        except DISCORD_FAILURES as error:
            log.warning("Could not register the commands, and will try again. Any from before still work: %r", error)
            return False
        return True

    async def _sync_later(self) -> None:
        for seconds in chain(SYNC_RETRY_SECONDS, repeat(SYNC_RETRY_SECONDS[-1])):
            await asyncio.sleep(seconds)
            if await self._sync():
                log.info("The commands are registered.")
                return

    async def _schedule(self) -> None:
        await self.wait_until_ready()
        assert self.user is not None
        try:
            await self.removals.reconcile(self.user.id, now())
        except sqlite3.Error:
            log.exception("Could not note which servers have removed the bot")
        await self.scheduler.run()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Note a removal. Discord reports a server's outage by another event."""
        await self.removals.removed(guild.id, now())
        self.scheduler.wake(self.removals.due)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.removals.joined(guild.id)
        await self._look_for_deleted_channels(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self.is_ready():  # a server is back from an outage; at the start, `on_shard_ready` does this
            await self._look_for_deleted_channels(guild)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._look_for_deleted_channels(channel.guild)  # its archived threads go with it, and get no event

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        if not self.stopping and deleted.thread_id in await self.encounters.live_channels(deleted.guild_id):
            await self.outbox.close_deleted(deleted.thread_id)

    async def _look_for_deleted_channels(self, guild: discord.Guild) -> None:
        """Check each live fight's channel that the server does not list. It may only be an archived thread."""
        if self.stopping or guild.unavailable:
            return
        for channel in await self.encounters.live_channels(guild.id):
            if guild.get_channel_or_thread(channel) is None:
                self.outbox.check_exists(channel, partial(self.fetch_channel, channel))

    async def on_raw_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        """Reopen a running fight's closed thread. Only once for each step, so that it can be closed on purpose."""
        state = update.data["thread_metadata"]
        if not state["archived"] or state.get("locked") or self.stopping:
            return
        with suppress(Unreadable, *DISCORD_FAILURES):
            session = await self.encounters.load(update.thread_id)
            if not session or session.encounter.phase != "running" or session.encounter.paused:
                return
            if self._reopened.get(session.id) != session.step:
                nonce = f"r{session.id:x}-{session.step:x}"
                await self.sender.send(session.channel, Post(content=THREAD_REOPENED), nonce)
                self._reopened[session.id] = session.step

    async def on_interaction(self, interaction: Interaction) -> None:
        """Route submitted text boxes. discord.py has no dynamic items for them, and forgets them at a restart."""
        if interaction.type is discord.InteractionType.modal_submit and interaction.data:
            await dispatch(interaction, str(interaction.data.get("custom_id")), [])

    async def on_shard_disconnect(self, shard: int) -> None:
        self.scheduler.note_shard(shard, online=False)

    async def on_shard_resumed(self, shard: int) -> None:
        self.scheduler.note_shard(shard, online=True)

    async def on_shard_ready(self, shard: int) -> None:
        self.scheduler.note_shard(shard, online=True)
        for guild in self.guilds:
            if guild.shard_id == shard:
                await self._look_for_deleted_channels(guild)

    def _in_flight(self) -> set[asyncio.Task[object]]:
        owners = self.scheduler, self.outbox.channel_tasks, self.trackers.channel_tasks
        return {*self.handler_tasks, *(task for each in owners for task in each.tasks.values())}

    async def close(self) -> None:
        """Finish the work in flight, and shut down. Work that has not started is in the database for next time."""
        channel_tasks = [self.outbox.channel_tasks, self.trackers.channel_tasks]
        self.stopping = True
        for each in channel_tasks:
            each.drop_backlog()
        for background in self._background:
            background.cancel()
        await self.state(Simulator).close()  # first, so that a GM gets the fights played so far
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS_TO_FINISH):
                # A finishing handler may start a delivery, and a delivery a tracker's refresh.
                while in_flight := self._in_flight():
                    await asyncio.wait(in_flight)
        for each in channel_tasks:
            each.stop()
        for task in self._in_flight():
            task.cancel()
        try:
            await self.scheduler.note_stop()
            await super().close()
        finally:
            await workers.close()
            await self.database.close()


def create_bot(database: Path, *, pictures: bool | None = None) -> Fleshwound:
    """Return the bot, ready to start. It migrates the file and syncs its commands at every start.

    Unless `pictures` is given, the settings say whether it draws any.
    """
    settings = load_settings()
    pictures = settings.pictures if pictures is None else pictures
    return Fleshwound(database, pictures=pictures, days_after_removal=settings.days_after_removal)
