"""The local table: the real bot on simcord's simulated Discord, played in a browser."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import discord
import simcord

from bot.app import create_bot
from bot.config import StartupError
from bot.delivery.permissions import NEEDED

log = logging.getLogger(__name__)

BOT_NAME = "Fleshwound"
GM = "GM"
# Each player is named after their character, so that the page's member list says whom they play.
PLAYERS = ("Ada", "Bram")
TICK_SECONDS = 0.25
ANSWER_SECONDS = 25  # on a busy computer, a large map takes longer to read than simcord's usual 5


async def serve(port: int) -> None:
    """Keep a table open until the task is cancelled or the page ends the session."""
    async with open_table(port) as preview:
        members = ", ".join(viewer.name for viewer in preview.viewers)
        print(f"The table is ready: {preview.url}")
        print(f'Type / for the commands. Switch member ({members}) with "Viewing as" at the top of the page.')
        print("Ctrl-C closes the table, and the fight is not kept.", flush=True)
        await preview.wait_closed()


@asynccontextmanager
async def open_table(port: int = 0) -> AsyncIterator[simcord.Preview]:
    """Set up a fight on a fresh database, and serve it on a loopback port."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="fleshwound-table-"))
        env = await stack.enter_async_context(_simulated_discord(Path(folder) / "table.db"))
        users = {name: env.create_user(name) for name in (*PLAYERS, GM)}
        guild = _create_server(env, owner=users[GM])
        channel = guild.create_text_channel("the-fight", topic="Type / for the commands.")
        members = {name: guild.add_member(user) for name, user in users.items()}
        await env.settle()
        await _set_up_fight(channel, members)

        # The page opens as the first viewer.
        called = _last_called(env, channel)
        viewers = sorted(members.values(), key=lambda member: member.id not in called)
        preview = env.preview(channel, viewers=viewers, layout="channel", port=port)
        live = _LivePreview(env, preview)
        try:
            await stack.enter_async_context(preview)
        except simcord.SetupError as error:
            if not isinstance(error.__cause__, OSError):
                raise
            raise StartupError(
                f"The table cannot use port {port}. Set FLESHWOUND_TABLE_PORT to another, or to 0 for any free port."
            ) from error
        ticking = asyncio.create_task(live.keep_up())
        try:
            yield preview
        finally:
            async with live.lock:
                ticking.cancel()
            await asyncio.wait([ticking])


@asynccontextmanager
async def _simulated_discord(database: Path) -> AsyncIterator[simcord.Env]:
    bot = create_bot(database)
    env = simcord.Env(bot, shard_count=1, settle_timeout=ANSWER_SECONDS)
    env.backend.bot_user.name = BOT_NAME
    # Before the bot starts, or its timers would live through all the time since simcord's first day.
    env.backend.advance_clock(_clock_lag(env))
    try:
        await env.start()
        yield env
    finally:
        try:
            await bot.close()
        finally:
            await env.shutdown()


def _clock_lag(env: simcord.Env) -> float:
    return max(0.0, (datetime.now(UTC) - env.now()).total_seconds())


def _create_server(env: simcord.Env, owner: simcord.UserHandle) -> simcord.GuildHandle:
    guild = env.create_guild("Local table", owner=owner)
    # What the invite link grants, and Manage Messages, which simcord still asks of a pin.
    granted = NEEDED | discord.Permissions(manage_messages=True)
    (bot_role,) = env.backend.get_member(guild.id, env.backend.bot_user.id).role_ids
    env.backend.edit_role(guild.id, bot_role, {"permissions": granted.value})
    return guild


async def _set_up_fight(channel: simcord.ChannelHandle, members: Mapping[str, simcord.MemberActor]) -> None:
    await members[GM].slash(channel, "encounter start")
    for name in PLAYERS:
        await members[name].slash(channel, "join", character=name)
    await members[GM].slash(channel, "encounter add", creature="Bandit", count=2)
    await members[GM].slash(channel, "encounter begin")


def _last_called(env: simcord.Env, channel: simcord.ChannelHandle) -> set[int]:
    """Return the members whom the bot pinged last, which is how it says whose turn it is."""
    for message in reversed(channel.history()):
        if pinged := env.backend.get_message(channel.id, message.id).ping_user_ids:
            return set(pinged)
    return set()


class _LivePreview:
    """Makes simcord's preview, a still picture with a stopped clock, follow the bot and the wall clock.

    simcord fails a browser action that overlaps a clock step or comes from a page that is one refresh behind, and
    has no hook for either. So this class alone uses its private names, and pyproject.toml holds simcord to 3.2.
    """

    def __init__(self, env: simcord.Env, preview: simcord.Preview) -> None:
        self.lock = asyncio.Lock()
        self._env = env
        self._preview = preview
        self._unseen_messages = False
        self._requests_seen = 0
        self._perform = preview._action
        preview._action = self._act  # type: ignore[method-assign]
        env.backend.subscribers.append(self._on_gateway_event)

    async def keep_up(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            async with self.lock:
                try:
                    await self._tick()
                except TimeoutError:
                    log.exception("The bot is still busy, so the table's clock is behind")

    async def _tick(self) -> None:
        # A timer that fires by itself moves the clock too, and two clock steps at once would wait for each other.
        while (timer := self._env._real_advance_task) is not None and not timer.done():
            await asyncio.wait([timer])
        await self._env.advance_time(_clock_lag(self._env))
        # The edit of a private message, such as a simulation's result, raises no gateway event.
        requests = self._env.http_requests[self._requests_seen :]
        self._requests_seen += len(requests)
        if self._unseen_messages or any(request.method == "PATCH" for request in requests):
            self._unseen_messages = False
            # preview.refresh() would first sit out the bot's short sleeps, with the browser locked out meanwhile.
            self._preview._advance_presentation_time()
            self._preview._publish_message_pages(reason="refresh")

    def _on_gateway_event(self, event: str, _payload: object) -> None:
        if event.startswith("MESSAGE_"):
            self._unseen_messages = True

    async def _act(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self.lock:
            if isinstance(body, Mapping):
                # Like Discord, take the action even if its sender has yet to see the newest message.
                body = {**body, "published_revision": self._preview._get_page(context_id).revision}
            return await self._perform(context_id, body)
