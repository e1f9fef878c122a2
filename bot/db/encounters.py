"""Encounters and their logs: the referee's store."""

import json
import sqlite3
import zlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache
from pydantic import TypeAdapter

from bot import workers
from bot.db import acceptances, art, belongings, carried, join_requests, packs, receipts, snapshots
from bot.db.connection import Database
from bot.db.errors import Unreadable
from rules.model.state import Combatant, Encounter
from rules.session.consent import require_room_to_start
from rules.session.history import can_be_undone
from rules.session.personal import members_in
from rules.session.record import CLOCK, FORMAT, STATE, Entry, dump_entry, dump_state, read_entry
from rules.session.session import Session, Step
from rules.util import work
from rules.util.refusal import Refusal

STATE_BYTES_KEPT = 1_500_000  # as JSON, which is about a hundred fights
BYTES_ON_THE_LOOP = 20_000  # of a log, compressed
_SESSION = "SELECT id, guild, channel, step, pack, clock, unwilling, format, state FROM encounters"
_UNWILLING = TypeAdapter(frozenset[int])
_HAS_BEGUN = "json_valid(CAST(state AS TEXT)) AND json_array_length(CAST(state AS TEXT), '$.order')"


@dataclass(frozen=True)
class Logged:
    number: int
    user: int | None
    at: float
    undone: bool
    entry: Entry


def decode_log(rows: list[Any]) -> list[Logged]:
    """Parse the rows that `Encounters.log_rows` returns."""
    work.spend(sum(len(entry) for *_, entry in rows) // 10)
    return [
        Logged(number, user, at, bool(undone), read_entry(zlib.decompress(entry)))
        for number, user, at, undone, entry in rows
    ]


class Encounters:
    def __init__(self, database: Database) -> None:
        self._database = database
        # One action loads the same state several times: for its suggestions, itself and its tracker.
        self._states = LRUCache[int, tuple[bytes, Encounter]](STATE_BYTES_KEPT, lambda kept: len(kept[0]))

    async def load(self, channel: int) -> Session | None:
        return await self._one(f"{_SESSION} WHERE channel = ? AND latest", channel)

    async def last_fought(self, channel: int) -> Session | None:
        with suppress(Unreadable):
            return await self._one(f"{_SESSION} WHERE channel = ? AND {_HAS_BEGUN} ORDER BY id DESC LIMIT 1", channel)
        return None

    async def accepted_by(self, guild: int, gm: int) -> frozenset[int]:
        return await acceptances.accepted_by(self._database, guild, gm)

    async def moved_on(self, session: Session, returning: list[Combatant]) -> set[int]:
        return await self._database.read(lambda connection: carried.moved_on(connection, session, returning))

    async def last_step_at(self, session: Session) -> float:
        query = "SELECT at FROM steps WHERE encounter = ? AND number = ?"
        return float((await self._database.rows(query, session.id, session.step))[0][0])

    async def by_id(self, encounter: int) -> Session | None:
        return await self._one(f"{_SESSION} WHERE id = ?", encounter)

    async def _one(self, query: str, key: int) -> Session | None:
        for *place, digest, clock, unwilling, version, state in await self._database.rows(query, key):
            encounter, guild, channel, step = place
            if version != FORMAT:
                raise Unreadable(encounter)
            try:
                pack = await packs.stored(self._database, digest)
                stored = pack, self._parsed(encounter, state), CLOCK.validate_json(clock)
                session = Session(encounter, guild, channel, step, *stored, _UNWILLING.validate_json(unwilling))
                await _index_walls(session)
                return session
            except (ValueError, zlib.error) as error:
                raise Unreadable(encounter) from error
        return None

    def _parsed(self, encounter: int, stored: bytes) -> Encounter:
        """Parse a stored state, or reuse the cached one if its bytes are the same. Nothing changes a shared state."""
        known, state = self._states.get(encounter, (None, None))
        if state is None or known != stored:
            self._keep(encounter, stored, state := STATE.validate_json(stored))
        return state

    def _keep(self, encounter: int, stored: bytes, state: Encounter) -> None:
        if len(stored) <= STATE_BYTES_KEPT:
            self._states[encounter] = stored, state

    async def log(self, encounter: int, first: int = 1, last: int = 2**62) -> list[Logged]:
        """Return these steps of the log. A long stretch is parsed as one of its server's heavy jobs."""
        rows = await self.log_rows(encounter, first, last)
        if sum(len(entry) for *_, entry in rows) <= BYTES_ON_THE_LOOP:
            return decode_log(rows)
        [(guild,)] = await self._database.rows("SELECT max(guild) FROM encounters WHERE id = ?", encounter)
        return await workers.run_if_heavy(guild, decode_log, rows)

    async def log_rows(self, encounter: int, first: int, last: int) -> list[Any]:
        """Return these steps of the log unparsed, for a caller that chooses where to run `decode_log`."""
        query = "SELECT number, user, at, undone, entry FROM steps WHERE encounter = ? AND number BETWEEN ? AND ?"
        return await self._database.rows(f"{query} ORDER BY number", encounter, first, last)

    async def logged(self, encounter: int, step: int) -> tuple[int | None, Entry]:
        [logged] = await self.log(encounter, step, step)
        return logged.user, logged.entry

    async def next_due(self, count: int) -> list[tuple[float, int]]:
        """Return the times and channels of the next reminders and deadlines, except where a post is undelivered."""
        return await self._database.rows(
            "SELECT wake_at, channel FROM encounters e WHERE wake_at IS NOT NULL "
            "AND NOT EXISTS (SELECT 1 FROM outbox WHERE channel = e.channel) ORDER BY wake_at LIMIT ?",
            count,
        )

    async def guild_of(self, channel: int) -> int:
        rows = await self._database.rows("SELECT guild FROM encounters WHERE channel = ? LIMIT 1", channel)
        return rows[0][0] if rows else 0

    async def live_channels(self, guild: int) -> list[int]:
        rows = await self._database.rows("SELECT channel FROM encounters WHERE guild = ? AND live", guild)
        return [channel for (channel,) in rows]

    async def started_elsewhere(self, guild: int, channel: int, user: int) -> int:
        return await self._database.read(lambda connection: _started_elsewhere(connection, guild, channel, user))

    async def put_off(self, channel: int, until: float) -> None:
        await self._database.change("UPDATE encounters SET wake_at = ? WHERE channel = ? AND latest", until, channel)

    async def set_aside_if_damaged(self, channel: int) -> None:
        """Free the channel if its encounter is unreadable. The rows stay, for whoever may mend them."""
        try:
            await self.load(channel)
        except Unreadable as error:
            query = "UPDATE encounters SET latest = 0, live = 0, wake_at = NULL WHERE id = ?"
            await self._database.change(query, error.encounter)

    async def waiting_for(self, guild: int, user: int) -> list[tuple[int, str, float | None]]:
        """Return the channel, title and deadline of each encounter that waits for this user, most urgent first."""
        rows = await self._database.rows(
            "SELECT channel, title, clock FROM encounters "
            "WHERE guild = ? AND latest AND EXISTS (SELECT 1 FROM json_each(waiting) WHERE value = ?)",
            *(guild, user),
        )
        found = [(channel, title, CLOCK.validate_json(clock).due) for channel, title, clock in rows]
        return sorted(found, key=lambda each: (each[2] is None, each[2]))

    async def snapshot(self, encounter: int) -> tuple[int, Encounter] | None:
        return await self._database.read(lambda connection: snapshots.latest(connection, encounter))

    async def last_party(self, session: Session, gm: int) -> list[Combatant]:
        """Return the players' characters from this channel's last fight, or else this GM's last in the server."""
        rows = await self._database.rows(
            "SELECT id FROM encounters CROSS JOIN steps ON encounter = id AND number = 1 "
            f"WHERE guild = ? AND id != ? AND (user = ?4 OR (channel = ?3 AND {_HAS_BEGUN})) "
            "ORDER BY channel = ?3 DESC, id DESC LIMIT 10",
            *(session.guild, session.id, session.channel, gm),
        )
        for (encounter,) in rows:
            with suppress(Unreadable):
                earlier = await self.by_id(encounter)
                if party := [who for who in earlier.encounter.roster if who.keeper is not None] if earlier else []:
                    return party
        return []

    async def commit(self, step: Step) -> None:
        await _index_walls(step.after)  # the step may have changed them, in a worker
        receipt = receipts.current()
        state = await self._database.write(lambda connection: _save(connection, step, receipt))
        self._keep(step.after.id, state, step.after.encounter)


async def _index_walls(session: Session) -> None:
    """Build the grid of a map with thin walls, which can take 0.3 s, so that no handler holds the event loop for it."""
    if session.encounter.thin_walls or session.encounter.doors:
        await workers.fill_cache(lambda: session.scene.grid)


def _save(connection: sqlite3.Connection, step: Step, receipt: receipts.Receipt | None) -> bytes:
    """Write a step with all that follows from it, and return the new state as it is stored."""
    after, snapshot = step.after, None
    if connection.execute("SELECT 1 FROM steps WHERE request = ?", (step.request,)).fetchone():
        raise Refusal("stale", "That has been done already.")
    # Dumped here, next to the snapshot, because a second dump is much quicker while the processor's cache is warm.
    state, entry = dump_state(after.encounter), dump_entry(Entry(step.command, step.events))
    if step.before is None:
        _insert(connection, after, state)
    else:
        if step.before.encounter.phase == "ended" and after.encounter.phase != "ended":
            started = _started_elsewhere(connection, after.guild, after.channel, step.caller.user or 0)
            require_room_to_start(step.caller, started)
        if can_be_undone(step.before.encounter, step.command, step.events):
            snapshot = snapshots.snapshot(connection, after.id, after.step, step.before.encounter)
        clock, waiting = CLOCK.dump_json(after.clock).decode(), json.dumps(after.encounter.awaited)
        connection.execute(
            "UPDATE encounters SET step = ?, wake_at = ?, clock = ?, waiting = ?, format = ?, state = ? WHERE id = ?",
            (after.step, after.clock.wake_at, clock, waiting, FORMAT, state, after.id),
        )
        if after.encounter.title != step.before.encounter.title:
            connection.execute("UPDATE encounters SET title = ? WHERE id = ?", (after.encounter.title, after.id))
        if after.unwilling != step.before.unwilling:
            unwilling = json.dumps(sorted(after.unwilling))
            connection.execute("UPDATE encounters SET unwilling = ? WHERE id = ?", (unwilling, after.id))
        if step.before.encounter.phase != after.encounter.phase or after.encounter.phase == "ended":
            _make_latest(connection, after)
    connection.execute(
        "INSERT INTO steps (encounter, number, request, user, at, format, entry, way_back) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (after.id, after.step, step.request, step.caller.user, step.at, FORMAT, zlib.compress(entry, 3), snapshot),
    )
    members = members_in([step.command, step.events]) | {step.caller.user}
    rows = [(after.id, member, after.step) for member in members if member]
    connection.executemany("INSERT INTO step_members VALUES (?, ?, ?)", rows)
    if step.undoes:
        query = "UPDATE steps SET undone = 1, way_back = NULL WHERE encounter = ? AND number = ?"
        connection.execute(query, (after.id, step.undoes))
    acceptances.record(connection, step)
    art.record(connection, step)
    join_requests.record(connection, step)
    carried.record(connection, step)
    belongings.record(connection, step)
    if step.caller.user is not None:  # with the step, or a fight could resume behind messages that nothing retries
        connection.execute("UPDATE outbox SET parked = 0 WHERE channel = ? AND parked", (after.channel,))
    if step.post is not None:
        digest = None
        if receipt and receipt.request == step.request:
            digest, receipt.in_outbox = receipt.digest, True
        connection.execute(
            "INSERT INTO outbox (encounter, step, channel, request, post, digest) VALUES (?, ?, ?, ?, ?, ?)",
            (after.id, after.step, after.channel, step.request, step.post.model_dump_json(), digest),
        )
        connection.execute(
            "INSERT INTO trackers (encounter, wanted) VALUES (?, ?) "
            "ON CONFLICT (encounter) DO UPDATE SET wanted = excluded.wanted",
            (after.id, after.step),
        )
    return state


def _started_elsewhere(connection: sqlite3.Connection, guild: int, channel: int, user: int) -> int:
    """Count the live encounters that a member started in a server's other channels."""
    query = (
        "SELECT count(*) FROM encounters CROSS JOIN steps ON encounter = id AND number = 1 "
        "WHERE guild = ? AND live AND channel != ? AND user = ?"
    )
    return int(connection.execute(query, (guild, channel, user)).fetchone()[0])


def _make_latest(connection: sqlite3.Connection, session: Session) -> None:
    """Make this the channel's latest encounter. It may not be, if a later one was ended without beginning."""
    others = session.channel, session.id
    which = "channel = ? AND id != ?" if session.encounter.has_begun else "channel = ? AND id != ? AND latest"
    _drop_snapshots(connection, which, *others)
    connection.execute("UPDATE encounters SET latest = 0, live = 0 WHERE channel = ? AND id != ? AND latest", others)
    query = "UPDATE encounters SET latest = 1, live = ? WHERE id = ?"
    connection.execute(query, (session.encounter.phase != "ended", session.id))


def _drop_snapshots(connection: sqlite3.Connection, which: str, *parameters: int) -> None:
    """Delete these encounters' snapshots. Undo reaches only a channel's latest, and its latest to have begun."""
    art.release(connection, which, *parameters)
    connection.execute(
        f"UPDATE steps SET way_back = NULL WHERE way_back IS NOT NULL "
        f"AND encounter IN (SELECT id FROM encounters WHERE {which})",
        parameters,
    )


def _insert(connection: sqlite3.Connection, session: Session, state: bytes) -> None:
    pack = session.pack
    if not connection.execute("SELECT 1 FROM packs WHERE digest = ?", (pack.digest,)).fetchone():
        connection.execute("INSERT INTO packs VALUES (?, ?)", (pack.digest, pack.compressed))
    _drop_snapshots(connection, f"channel = ? AND latest AND NOT ({_HAS_BEGUN})", session.channel)
    connection.execute("UPDATE encounters SET latest = 0 WHERE channel = ? AND latest", (session.channel,))
    connection.execute(
        "INSERT INTO encounters (id, guild, channel, title, step, pack, format, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (session.id, session.guild, session.channel, session.encounter.title, session.step, pack.digest, FORMAT, state),
    )
