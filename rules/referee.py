"""The shared async core: one step at a time in each channel, and nothing is told before it is safe."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol
from weakref import WeakValueDictionary

from rules.basics.refusal import Refusal
from rules.content.pack import Pack
from rules.model.commands import Command, Play, SetOrders, Start, Undo
from rules.model.state import Encounter
from rules.resolver import open_encounter, resolve
from rules.table.authority import NO_ENCOUNTER, authorise, require_visible
from rules.table.clock import wind
from rules.table.history import deed_of, rewind
from rules.table.record import Entry
from rules.table.sitting import Caller, Sitting, Step


class Store(Protocol):
    async def load(self, channel: int) -> Sitting | None:
        """The channel's latest encounter, even if it is over."""

    async def way_back(self, encounter: int) -> tuple[int, Encounter] | None:
        """The latest step that can be undone, and the state before it."""

    async def logged(self, encounter: int, step: int) -> tuple[int | None, Entry]:
        """Who asked for a step, and its entry in the log."""

    async def commit(self, step: Step) -> None:
        """All or nothing, and durable. Raises `Refusal` if the step's request has been counted already."""


class Referee:
    """`present` gives the message for a step, which is saved with it so that a crash cannot lose it."""

    def __init__(self, store: Store, present: Callable[[Step], str | None], now: Callable[[], float]) -> None:
        self._store, self._present, self._now = store, present, now
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, channel: int) -> asyncio.Lock:
        return self._locks.setdefault(channel, asyncio.Lock())

    async def sitting(self, channel: int, caller: Caller) -> Sitting:
        sitting = await self._store.load(channel)
        if sitting is None:
            raise Refusal("not_now", NO_ENCOUNTER)
        require_visible(sitting.encounter, caller)
        return sitting

    async def start(self, guild: int, channel: int, caller: Caller, pack: Pack, command: Start, request: int) -> Step:
        """The request's id becomes the encounter's."""
        async with self.lock(channel):
            latest = await self._store.load(channel)
            if latest and latest.encounter.phase != "ended":
                raise Refusal(
                    "not_now",
                    "This channel has an encounter already. Its GM can end it with "
                    "/encounter end, or you can start yours in a thread.",
                )
            encounter, events = open_encounter(pack, command)
            after = Sitting(request, guild, channel, 1, pack, encounter)
            return await self._commit(Step(None, after, command, caller, events, request, self._now()))

    async def submit(
        self, channel: int, caller: Caller, build: Callable[[Sitting], Command], request: int | None = None
    ) -> Step:
        """`build` runs under the lock, so that typed names are read against the state that the command will meet."""
        async with self.lock(channel):
            before = await self.sitting(channel, caller)
            command = build(before)
            authorise(before.encounter, caller, command)
            if isinstance(command, Play | SetOrders):
                command = command.model_copy(update={"by": caller.user})
            undoes = None
            if isinstance(command, Undo) and (way_back := await self._store.way_back(before.id)):
                undoes, earlier = way_back
                user, entry = await self._store.logged(before.id, undoes)
                deed = deed_of(user, entry.command)
                encounter, events = rewind(before.encounter, earlier, command, undoes, deed, entry.events)
            else:
                encounter, events = resolve(before.pack, before.encounter, command)
            now = self._now()
            clock = wind(before.clock, before.encounter, encounter, command, now)
            after = replace(before, step=before.step + 1, encounter=encounter, clock=clock)
            return await self._commit(Step(before, after, command, caller, events, request, now, undoes))

    async def _commit(self, step: Step) -> Step:
        step = replace(step, post=self._present(step))
        await self._store.commit(step)
        return step
