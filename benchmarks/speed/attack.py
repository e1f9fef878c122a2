"""One attack among eight combatants: what it writes and sends, and its time against the floor."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf
from pathlib import Path
from statistics import median
from time import perf_counter

import aiosqlite

from benchmarks.speed import fights
from benchmarks.speed.figures import Figure, count, ms
from benchmarks.speed.rig import Rig, Typed, running
from bot.db.connection import _in_thread
from rules.model.commands import ATTACK
from rules.model.events import TurnBegan
from rules.resolver import resolve
from rules.session.record import STATE
from rules.session.session import Session

TIMES_THE_FLOOR = 6.5  # runs of the same code differ by about a tenth


async def _attacks(rig: Rig, numbers: range) -> AsyncIterator[tuple[Session, Typed, int]]:
    """Plays whole fights, and leaves each attack to the caller, with the number of NPC turns that will follow it."""
    for fight in numbers:
        session = await fights.begin(rig, fight)
        while fights.is_live(session):
            play = fights.next_move(session)
            after, events = resolve(session.pack, session.encounter, play)
            if play.card == ATTACK and after.phase == "running":
                npcs = sum(isinstance(event, TurnBegan) and after.combatants[event.who].npc for event in events)
                yield session, fights.as_typed(session, play), npcs
            else:
                await rig.play(fights.as_typed(session, play))
            session = await fights.current(rig, fight)


@asynccontextmanager
async def _bare_file(path: Path) -> AsyncIterator[aiosqlite.Connection]:
    async with aiosqlite.connect(path, isolation_level=None) as connection:
        await connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE bare (state); INSERT INTO bare VALUES (0);"
        )
        yield connection


async def _floor(bare: aiosqlite.Connection, session: Session) -> float:
    """Loads and dumps the state, and saves it in one durable transaction, in one hop to the database thread."""
    stored = STATE.dump_json(session.encounter)
    began = perf_counter()
    dumped = STATE.dump_json(STATE.validate_json(stored))

    def save(connection: sqlite3.Connection) -> None:
        connection.execute("UPDATE bare SET state = ?", (dumped,))

    await _in_thread(bare, save)
    return perf_counter() - began


def _durable_commits(statements: list[tuple[float, str]]) -> list[float]:
    durable, times = True, []
    for at, statement in statements:
        if statement.startswith("PRAGMA synchronous"):
            durable = statement.endswith("FULL")
        elif statement == "COMMIT" and durable:
            times.append(at)
    return times


async def _counts(rig: Rig, numbers: range) -> list[Figure]:
    commits, later_commits, calls, later_calls = set(), set(), set(), set()
    async for _, typed, _ in _attacks(rig, numbers):
        rig.session.calls.clear()
        async with rig.statements() as statements:
            reply = await rig.play(typed)
        durable = _durable_commits(statements)
        commits.add(sum(at <= reply.at for at in durable))
        later_commits.add(sum(at > reply.at for at in durable))
        calls.add(sum(call.at <= reply.at for call in rig.session.calls))
        later_calls.add(sum(call.at > reply.at for call in rig.session.calls))
    return [
        count("Attack: durable transactions before the reply", max(commits), "1", commits == {1}),
        count("Attack: durable transactions after it", max(later_commits), "0", later_commits == {0}),
        count("Attack: Discord calls until the player sees it", max(calls), "1", calls == {1}),
        count(
            "Attack: further calls, to edit the tracker, the spent prompt and kept mentions",
            max(later_calls),
            "at most 4",
            max(later_calls) <= 4,  # a call to play and a call to someone who fell may lapse together
        ),
    ]


def _against_the_floor(name: str, samples: list[tuple[float, float]], most: float = inf) -> Figure:
    took, floor = median(took for took, _ in samples), median(floor for _, floor in samples)
    value = f"{took / floor:.1f} × the floor ({ms(took)} against {ms(floor)}; {len(samples):,} attacks)"
    return Figure(name, value, f"at most {most} ×", took <= most * floor)


async def measure(folder: Path, quick: bool) -> list[Figure]:
    counted, timed = (range(1), range(1, 4)) if quick else (range(3), range(3, 33))
    alone, followed, npc_turns = list[tuple[float, float]](), list[tuple[float, float]](), 0
    async with running(folder / "attack.db", paced=False) as rig, _bare_file(folder / "floor.db") as bare:
        figures = await _counts(rig, counted)
        async for session, typed, npcs in _attacks(rig, timed):
            floor = await _floor(bare, session)
            (followed if npcs else alone).append(((await rig.play(typed)).seconds, floor))
            npc_turns += npcs
    return [
        *figures,
        _against_the_floor("Attack, median: no NPC's turn follows", alone),
        _against_the_floor(
            f"Attack, median: NPCs' turns follow ({npc_turns / len(followed):.1f} on average)", followed
        ),
        _against_the_floor("Attack, median: both kinds together", alone + followed, TIMES_THE_FLOOR),
    ]
