"""The async core. It runs one step at a time in each channel, and saves each before anyone is told of it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Protocol
from weakref import WeakValueDictionary

from rules.content.pack import Pack
from rules.model.commands import Add, Command, Enrol, GiveItem, Play, Remove, SetOrders, Start, Undo
from rules.model.events import Event
from rules.model.state import Combatant, Encounter
from rules.resolver import open_encounter, resolve
from rules.session.authority import NO_ENCOUNTER, authorise, require_admission, require_visible
from rules.session.campaign import returning
from rules.session.clock import wind
from rules.session.consent import (
    DAY,
    additions_in,
    check_consent,
    check_undo,
    gift_is_kept,
    has_charge,
    is_sparring,
    lapses_after,
    needs_consent,
    unwilling_after,
)
from rules.session.history import deed_of, is_silent, retract, rewind
from rules.session.personal import signed
from rules.session.record import Entry
from rules.session.session import Caller, Session, Step
from rules.util.refusal import Refusal


class Store(Protocol):
    async def load(self, channel: int) -> Session | None:
        """Return the channel's latest encounter, even if it is over."""

    async def last_fought(self, channel: int) -> Session | None:
        """Return the channel's latest encounter that has begun."""

    async def accepted_by(self, guild: int, gm: int) -> frozenset[int]:
        """Return the players who have accepted this member as GM."""

    async def moved_on(self, session: Session, returning: list[Combatant]) -> set[int]:
        """Return the ids of those who have rested, changed owner or joined another fight since leaving this one."""

    async def snapshot(self, encounter: int) -> tuple[int, Encounter] | None:
        """Return the latest step that can be undone, and the state before it."""

    async def logged(self, encounter: int, step: int) -> tuple[int | None, Entry]:
        """Return who asked for a step, and its entry in the log."""

    async def commit(self, step: Step) -> None:
        """Save a step in one durable transaction. Raise `Refusal` if its request has been counted already."""


Runner = Callable[[int, Callable[[], Step]], Awaitable[Step]]


class Referee:
    """Takes each channel's commands one at a time, and commits each step before anyone is told of it.

    `run` works a step out for a server, perhaps in another process. It adds the step's post, which is saved with the
    step so that a crash cannot lose it.
    """

    def __init__(self, store: Store, now: Callable[[], float], run: Runner) -> None:
        self._store, self._now, self._run = store, now, run
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, channel: int) -> asyncio.Lock:
        return self._locks.setdefault(channel, asyncio.Lock())

    async def session(self, channel: int, caller: Caller) -> Session:
        """Load the channel's encounter. One that ended without beginning is skipped, except for its own GMs."""
        session = await self._store.load(channel)
        if session is None:
            raise Refusal("not_now", NO_ENCOUNTER)
        encounter = session.encounter
        if encounter.phase == "ended" and not encounter.has_begun and caller.user not in encounter.gms:
            session = await self._store.last_fought(channel) or session
        require_visible(session.encounter, caller)
        return session

    async def start(self, guild: int, channel: int, caller: Caller, pack: Pack, command: Start, request: int) -> Step:
        """Open a new encounter, whose id is that of the request."""
        async with self.lock(channel):
            latest = await self._store.load(channel)
            if latest and latest.encounter.phase != "ended":
                raise _channel_in_use(latest.encounter)
            command = signed(command, command.gm, pack)
            work_out = partial(_first_step, guild, channel, caller, pack, command, request, self._now())
            return await self._commit(guild, work_out)

    async def submit(
        self, channel: int, caller: Caller, build: Callable[[Session], Command], request: int | None = None
    ) -> Step:
        """Resolve and commit a command. `build` runs under the lock, so it reads the state that the command meets."""
        async with self.lock(channel):
            before = await self.session(channel, caller)
            command = build(before)
            authorise(before.encounter, caller, command)
            if caller.user is not None:
                command = signed(command, caller.user, before.pack, before.encounter)
            if needs_consent(before.encounter, command):
                if caller.user is not None and not caller.manager:
                    caller = replace(caller, accepted_by=await self._store.accepted_by(before.guild, caller.user))
                check_consent(before, caller, command)
                command = await self._with_sparring(before, caller, command)
            if isinstance(command, GiveItem):
                kept = gift_is_kept(before.encounter, caller, before.encounter.combatants[command.who])
                command = command.model_copy(update={"kept": kept})
            if isinstance(command, Play | SetOrders):
                command = command.model_copy(update={"by": caller.user})
            if isinstance(command, Remove) and caller.user is not None:
                keeper = before.encounter.combatants[command.who].keeper
                command = command.model_copy(update={"expels": keeper not in (None, caller.user)})
            undoes, outcome = None, partial(resolve, before.pack, before.encounter, command)
            if isinstance(command, Undo) and (snapshot := await self._store.snapshot(before.id)):
                undoes, earlier = snapshot
                user, entry = await self._store.logged(before.id, undoes)
                check_undo(before.encounter, earlier, caller)
                command = command.model_copy(update={"sparring": await self._restored_to_spar(before, earlier, caller)})
                deed = deed_of(user, entry.command)
                outcome = partial(rewind, before.encounter, earlier, command, undoes, deed, entry.events)
                if is_silent(entry.command, entry.events):
                    command = command.model_copy(update={"silent": True})
                    outcome = partial(retract, before.encounter, earlier, entry.command)
            work_out = partial(_next_step, before, caller, command, outcome, request, self._now(), undoes)
            return await self._commit(before.guild, work_out)

    async def _restored_to_spar(self, session: Session, earlier: Encounter, caller: Caller) -> tuple[int, ...]:
        """Return the characters restored by an undo whose saved wounds must not change: moved on, or no consent."""
        coming_back = returning(session.encounter, earlier)
        gone = await self._store.moved_on(session, coming_back) if coming_back else set()
        return tuple(who.id for who in coming_back if who.id in gone or not has_charge(caller, who.keeper or 0))

    async def _with_sparring(self, session: Session, caller: Caller, command: Command) -> Command:
        """Decide which added characters only spar. The command records it, so that the log replays."""
        encounter = session.encounter
        if not (additions := additions_in(command)):
            return command
        accepting = await self._store.accepted_by(session.guild, encounter.gms[0])
        if caller.accepts_by_joining(encounter.gms[0]):
            accepting |= {caller.user or 0}
        founder, _ = await self._store.logged(session.id, 1)

        def settled(each: Add) -> Add:
            sparring = is_sparring(session, each.owner or 0, accepting, founder) if each in additions else None
            return each.model_copy(
                update={"sparring": sparring if encounter.settings.carry else None, "keeps": sparring is False}
            )

        if isinstance(command, Enrol):
            return Enrol(additions=list(map(settled, command.additions)))
        return settled(additions[0])

    async def _commit(self, guild: int, work_out: Callable[[], Step]) -> Step:
        step = await self._run(guild, work_out)
        await self._store.commit(step)
        return step


def _first_step(guild: int, channel: int, caller: Caller, pack: Pack, command: Start, request: int, now: float) -> Step:
    encounter, events = open_encounter(pack, command)
    return Step(None, Session(request, guild, channel, 1, pack, encounter), command, caller, events, request, now)


def _next_step(
    before: Session,
    caller: Caller,
    command: Command,
    outcome: Callable[[], tuple[Encounter, list[Event]]],
    request: int | None,
    now: float,
    undoes: int | None,
) -> Step:
    encounter, events = outcome()
    require_admission(before.encounter, caller, command)  # last, so that no GM is asked for what the rules refuse
    clock = wind(before.clock, before.encounter, encounter, command, now)
    unwilling = unwilling_after(before, encounter, caller, command)
    after = replace(before, step=before.step + 1, encounter=encounter, clock=clock, unwilling=unwilling)
    return Step(before, after, command, caller, events, request, now, undoes)


def _channel_in_use(encounter: Encounter) -> Refusal:
    reason = (
        "This channel has an encounter already. Its GM, or one of the server's, can end it with /encounter end, or "
        "you can start yours in a thread."
    )
    if lapse := lapses_after(encounter):
        reason += f" After {lapse / DAY:g} idle days, yours can take its place."
    return Refusal("not_now", reason)
