"""One life of the bot in the kill trial: a process that plays in several channels until it is stopped."""

import asyncio
import json
import logging
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from unittest import mock

import discord
import simcord
from simcord.http.client import FakeHTTPClient, FakeWebhookAdapter
from simcord.interactions import base_payload

from benchmarks.unhurried import quick_bot
from bot.app import Fleshwound
from bot.cli.process import run_until_stopped, start_logging
from bot.delivery.permissions import NEEDED
from bot.features.rulings.views import RulingDraft
from bot.framework.messages.ids import RulingWritten, Written, id_of
from rules.session.session import Session

Payload = dict[str, Any]
CHANNELS = 6
LATENCY_SECONDS = 0.01  # the most, each way
REPLIES_LOST = SENT_TWICE = 0.1
HOUR = 3600
CONFIRMATIONS = ("Post now", "Cue set", "Ruled.")  # in the private answer to a draft, a cue and a ruling


@dataclass(frozen=True)
class Life:
    number: int
    database: Path
    redelivered: list[Payload]
    playing: bool = True


def slash(env: simcord.Env, user: int, channel: simcord.ChannelHandle, command: str, **options: str) -> Payload:
    """A command as the gateway sends it. simcord's actors wait for each other, and these need not."""
    name, *leaves = command.split()
    given: list[Payload] = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
    for leaf in leaves:
        given = [{"name": leaf, "type": 1, "options": given}]
    data = {"id": "1", "name": name, "type": 1, "options": given}
    guild = channel.guild.id if channel.guild else None
    return base_payload(env.backend, type=2, channel_id=channel.id, guild_id=guild, user_id=user, data=data)[1]


def text_box(env: simcord.Env, user: int, channel: simcord.ChannelHandle, box: str, **fields: str) -> Payload:
    """A text box as the gateway sends it once it is filled in."""
    rows = [{"type": 18, "component": {"type": 4, "custom_id": key, "value": value}} for key, value in fields.items()]
    data, guild = {"custom_id": box, "components": rows}, channel.guild.id if channel.guild else None
    return base_payload(env.backend, type=5, channel_id=channel.id, guild_id=guild, user_id=user, data=data)[1]


def _next_move(session: Session | None, dice: random.Random) -> tuple[str, dict[str, str]]:
    """A command, or the id of a text box, and what is typed into it."""
    if session is None or session.encounter.phase == "ended":
        return "encounter start", {}
    encounter = session.encounter
    if encounter.phase == "setup":
        if len(encounter.roster) < 2:
            return "join", {"character": "Bram" if any(who.name == "Ada" for who in encounter.roster) else "Ada"}
        return ("encounter add", {"creature": "Bandit"}) if len(encounter.roster) < 4 else ("encounter begin", {})
    if encounter.paused:
        return "encounter resume", {}
    if encounter.attempt:
        draft = RulingDraft.read("", encounter.attempt)
        return id_of(RulingWritten(session.id, encounter.attempt.turn or 0, str(draft))), {"text": "So be it."}
    who = encounter.combatants[encounter.turns[0].who]
    actor = {"as": who.name}
    target = dice.choice([who.name for who in encounter.roster if who.npc])
    attack = ("attack", {**actor, "target": target})
    plays = [*[attack] * 4, ("defend", actor), ("act", {**actor, "target": target, "text": "Stand down!"})]
    # These would be just as legal a second time, so only the request's id can stop a repeat.
    repeatable: list[tuple[str, dict[str, str]]] = [
        ("encounter skip", {}),
        ("encounter undo", {}),
        (id_of(Written(session.id, who.id, "")), {"text": "I set my feet.", "when": "later"}),
        ("gm narrate", {"text": "A horn sounds.", "when": f"round {encounter.round + 1}"}),
    ]
    return dice.choice(plays + repeatable)


class _Table:
    def __init__(self, life: Life, journal: Connection) -> None:
        self._life, self._journal, self._dice = life, journal, random.Random(life.number)
        self._replies: dict[int, asyncio.Event] = {}

    async def run(self) -> None:
        # Discord outlives the bot, so each life builds the same server, with the same ids, before the bot starts.
        env = simcord.Env(discord.AutoShardedClient(intents=discord.Intents(guilds=True)), shard_count=1)
        await env.start()
        guild = env.create_guild("Trial")
        (role,) = env.backend.get_member(guild.id, env.backend.bot_user.id).role_ids
        granted = NEEDED | discord.Permissions(manage_messages=True)  # simcord asks it of a pin
        env.backend.edit_role(guild.id, role, {"permissions": granted.value})
        seats = [
            (guild.add_member(env.create_user(f"GM {n}")).id, guild.create_text_channel(f"fight-{n}"))
            for n in range(CHANNELS)
        ]
        # Every fifth life follows an outage of a day, so that reminders fall due too.
        env.backend.advance_clock((1 + self._life.number + self._life.number // 5 * 24) * HOUR)
        for transport in (FakeHTTPClient, FakeWebhookAdapter):
            transport.request = self._watched(transport.request)  # type: ignore[assignment]
        bot = quick_bot(self._life.database)
        self._journal.send(("starting", env.now().timestamp()))
        try:
            # simcord would wait for the bot to fall idle, and real players do not.
            with mock.patch.object(env, "_settle_internal"):
                await env.restart_bot(bot)
            await bot.wait_until_ready()
            for payload in self._life.redelivered:
                env.backend.emit("INTERACTION_CREATE", payload)
            self._journal.send(("ready", None))
            if self._life.playing:
                players = [asyncio.create_task(self._play(env, bot, *seat)) for seat in seats]
                await asyncio.gather(*players)
            await env.settle(timeout=30)
        finally:
            await bot.close()

    async def _play(self, env: simcord.Env, bot: Fleshwound, user: int, channel: simcord.ChannelHandle) -> None:
        while True:
            move, typed = _next_move(await bot.encounters.load(channel.id), self._dice)
            payload = (text_box if move.startswith("fw:") else slash)(env, user, channel, move, **typed)
            replied = self._replies[int(payload["id"])] = asyncio.Event()
            self._journal.send(("sent", payload))
            for _ in range(1 + (self._dice.random() < SENT_TWICE)):
                env.backend.emit("INTERACTION_CREATE", payload)
            if self._dice.random() < REPLIES_LOST:
                env.inject_error("POST", f"/interactions/{payload['id']}/*")
            await replied.wait()

    def _watched(self, request: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
        """Gives each request a network's delay, and tells the parent process what Discord has accepted."""

        async def watched(transport: object, route: discord.http.Route, *args: Any, **kwargs: Any) -> Any:
            body = kwargs.get("json") or kwargs.get("payload") or {}
            interaction = int(route.webhook_id or 0) if route.path.endswith("/callback") else None
            await self._travel()
            try:
                answer = await request(transport, route, *args, **kwargs)
                if interaction and not answer["interaction"]["response_message_ephemeral"]:
                    self._journal.send(("answered", interaction))
                elif interaction and any(words in json.dumps(body) for words in CONFIRMATIONS):
                    self._journal.send(("confirmed", interaction))
                elif "nonce" in body:
                    self._journal.send(("posted", body["nonce"]))
            finally:
                if interaction in self._replies:
                    self._replies.pop(interaction).set()
            await self._travel()
            return answer

        return watched

    async def _travel(self) -> None:
        # In a thread, because a timer of the bot's would move simcord's clock.
        await asyncio.to_thread(time.sleep, self._dice.uniform(0, LATENCY_SECONDS))


def live(life: Life, journal: Connection) -> None:
    start_logging(logging.getLevelName(logging.ERROR))
    run_until_stopped(_Table(life, journal).run())
