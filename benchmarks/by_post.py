"""Whole fights through the real bot's slash commands, on simcord's simulated clock."""

import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any
from unittest import mock

import discord
import simcord

from benchmarks.people import DAY, HOUR, Habits, Person, next_play, typed
from benchmarks.unhurried import quick_bot
from bot.app import Fleshwound
from bot.delivery.permissions import NEEDED
from bot.render.refusals import GO_AHEAD
from rules.model.events import CardPlayed, Driver, TurnBegan
from rules.model.state import Combatant, Encounter
from rules.session.session import Session

PARTY = ("Ada", "Bram", "Cato", "Dara")
PRESET = "Toll Road"
MAX_DAYS = 365


class Stuck(Exception):
    """The fight cannot go on, so it has no figure."""


@dataclass(frozen=True)
class Style:
    """`settings` are options of /encounter settings; those left out keep the bot's defaults."""

    label: str
    settings: dict[str, str]
    queuing: bool


@dataclass(frozen=True)
class Result:
    days: float
    rounds: int
    turns: Counter[Driver]  # the players', by what began them


class Group:
    """A GM and four players, who play one fight after another in one channel."""

    def __init__(self, env: simcord.Env, bot: Fleshwound, style: Style, seed: int) -> None:
        self.env, self.bot, self.style = env, bot, style
        self.guild = env.create_guild("Table")
        # simcord checks Manage Messages for pins, where Discord checks Pin Messages.
        role = self.guild.create_role("Referee", permissions=NEEDED | discord.Permissions(manage_messages=True))
        env.backend.get_guild(self.guild.id).members[env.backend.bot_user.id].role_ids.append(role.id)
        self.channel = self.guild.create_text_channel("fight")
        self.gm, *self.players = self.people = [
            Person(self.guild.add_member(env.create_user(name)), Habits(Random(f"{seed} {name}")))
            for name in ("GM", *PARTY)
        ]

    @property
    def now(self) -> float:
        return self.env.now().timestamp()

    async def fight(self) -> Result:
        """Timed from /encounter begin to the ending."""
        leads = [player.lead for player in self.players]
        await self._set_up()
        began = self.now
        for person in self.people:
            person.habits.leave(began)
        while (encounter := (await self._session()).encounter).phase != "ended":
            if self.now - began > MAX_DAYS * DAY:
                raise Stuck(f"A fight was still in round {encounter.round} after {MAX_DAYS} days.")
            for person in self.people:
                person.habits.note(self.now, awaited=self._waits_for(encounter, person))
            first = min(self.people, key=lambda person: person.habits.next_look)
            wait = max(0.0, first.habits.next_look - self.now)
            # A deadline can move the fight on while nobody looks, and that is noticed within the hour.
            if encounter.settings.deadline_hours and wait > HOUR:
                await self.env.advance_time(HOUR)
            else:
                await self.env.advance_time(wait)
                await self._look_in(first)
        turns = await self._turns()
        for player, lead in zip(self.players, leads, strict=True):
            own = turns[player.member.id]
            player.lead = lead + 2 * own["orders"] - own.total()
        return Result((self.now - began) / DAY, encounter.round, sum(turns.values(), Counter()))

    async def _set_up(self) -> None:
        await self._type(self.gm, "encounter start", preset=PRESET)
        if self.style.settings:
            await self._type(self.gm, "encounter settings", **self.style.settings)
        for player, name in zip(self.players, PARTY, strict=True):
            await self._queue(player, (await self._type(player, "join", character=name)).encounter)
        await self._type(self.gm, "encounter begin")

    async def _look_in(self, person: Person) -> None:
        session, played = await self._session(), set()
        if session.encounter.phase != "ended" and person.member.id in session.encounter.away:
            session = await self._type(person, "away", back=True)
        while session.encounter.phase != "ended" and self._waits_for(session.encounter, person):
            if session.encounter.paused:
                session = await self._type(person, "encounter resume")
                continue
            turn = next(
                turn for turn in session.encounter.turns if self._runs(person, session.scene.combatants[turn.who])
            )
            played.add(turn.id)
            command, options = typed(session.scene, next_play(session.scene, session.scene.combatants[turn.who]))
            session = await self._type(person, command, **options)
        person.lead -= len(played)
        if person is not self.gm and session.encounter.phase != "ended":
            await self._queue(person, session.encounter)
        person.habits.leave(self.now)

    async def _queue(self, player: Person, encounter: Encounter) -> None:
        """Only while under half of their turns have been queued, so that the share settles at a half."""
        who = next(who for who in encounter.combatants if who.owner == player.member.id)
        if self.style.queuing and player.lead < 0 and who.standing and not who.queued:
            await self._type(player, "orders queue", action="attack", target="nearest", otherwise="sprint nearest")
            player.lead += 1

    def _runs(self, person: Person, who: Combatant) -> bool:
        return (who.owner or self.gm.member.id) == person.member.id

    def _waits_for(self, encounter: Encounter, person: Person) -> bool:
        if encounter.paused:
            return person is self.gm
        return any(self._runs(person, encounter.combatants[turn.who]) for turn in encounter.turns)

    async def _first_plays(self) -> list[CardPlayed]:
        """One for each turn in which anything was played."""
        session, fresh, plays = await self._session(), set(), []
        for logged in await self.bot.encounters.log(session.id, 1, session.step):
            for event in logged.entry.events:
                if isinstance(event, TurnBegan):
                    fresh.add(event.who)
                elif isinstance(event, CardPlayed) and event.who in fresh:
                    fresh.remove(event.who)
                    plays.append(event)
        return plays

    async def _turns(self) -> dict[int, Counter[Driver]]:
        """For each player, from the fight's log. A turn that is lost, or spent lying down, is not counted."""
        session = await self._session()
        turns: dict[int, Counter[Driver]] = {player.member.id: Counter() for player in self.players}
        for play in await self._first_plays():
            if owner := session.encounter.combatants[play.who].owner:
                turns[owner][play.driver] += 1
        return turns

    async def _session(self) -> Session:
        session = await self.bot.encounters.load(self.channel.id)
        if session is None:
            raise Stuck("The encounter did not start.")
        return session

    async def _type(self, person: Person, command: str, /, **options: Any) -> Session:
        """A command that changes nothing has been refused, and would be typed again for ever."""
        before = await self.bot.encounters.load(self.channel.id)
        result = await person.member.slash(self.channel, command, **options)
        if result.response and GO_AHEAD in str(result.response.components):  # tactics may accept harm to a friend
            result = await person.member.click(result.response, label=GO_AHEAD)
        after = await self._session()
        if before and (before.id, before.step) == (after.id, after.step):
            raise Stuck(f"/{command} {options} was refused: {result.response and result.response.content}")
        return after


@asynccontextmanager
async def gather(style: Style, seed: int) -> AsyncIterator[Group]:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch("secrets.randbelow", Random(seed).randrange),
    ):
        bot = quick_bot(Path(folder) / "days.db")
        env = simcord.Env(bot, shard_count=1, settle_timeout=60)
        # simcord would take 50 ms to notice each time that the scheduler has gone back to sleep.
        env._settle_internal = partial(env._settle_internal, idle=0.004)  # type: ignore[method-assign]
        await env.start()
        try:
            yield Group(env, bot, style, seed)
            env.raise_errors()
        finally:
            await bot.close()
            await env.shutdown()
