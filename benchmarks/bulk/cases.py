"""The cases. Each runs in a process of its own, and gives its figures, each with whether it is within its limit."""

import asyncio
import gc
import hashlib
import sqlite3
import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, thread_time
from typing import Any
from unittest.mock import patch

from benchmarks.bulk import sources
from benchmarks.speed import fights
from benchmarks.speed.figures import ms, percentile
from benchmarks.speed.rig import Rig, Typed, running
from benchmarks.speed.standin import FIGHTS_IN_A_SERVER, channel_of, server_of, snowflakes
from benchmarks.worst_cases import LONGEST_HOLD, SLOWEST_FOR_OTHERS, Figures, Longest, lateness
from bot.db import house_rules, packs
from bot.db.house_rules import MAX_PACKS, Layer, active_pack, add_pack
from bot.features.encounter import store as saved
from bot.features.privacy import store
from bot.features.simulation.runner import Simulation
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.content.preset import Group, Preset
from rules.content.sharing import load_pack
from rules.model.commands import PLAYERS, Add, Begin, Narrate, Start
from rules.session.session import Caller
from rules.util.compression import lines_of
from rules.util.refusal import Refusal
from rules.util.terms import MAX_COMBATANTS

SERVERS, AT_THE_LIMITS = 500, 20
# What one pack of each kind may weigh. Unshared, each of these effects would take over 1,000 bytes.
HEAVIEST_LAYER = {"alike": 500_000, "unlike": 5_000_000}
HEAVIEST_ORDINARY = 120_000
GUILD, GM = server_of(channel_of(0)), fights.gm_of(0)


async def _held(what: str, job: Awaitable[Any]) -> tuple[str, str, bool]:
    began = perf_counter()
    async with lateness() as late:
        await job
    return (
        f"{what}: worst delay (and time taken)",
        f"{ms(late.seconds)} ({perf_counter() - began:.1f} s)",
        late.seconds < LONGEST_HOLD,
    )


async def _ask(rig: Rig, command: str, focused: str | None = None, **options: str) -> None:
    await rig.ask(Typed(channel_of(0), GM, command, options, focused))
    await rig.settle()


async def _start(rig: Rig, fight: int, pack: Pack, preset: Preset | None = None) -> None:
    channel, gm = channel_of(fight), fights.gm_of(fight)
    start = Start(title="Bulk", gm=gm, seed=1, settings=fights.BY_HAND, preset=preset or pack.encounters["toll_road"])
    await rig.bot.referee.start(server_of(channel), channel, Caller(gm), pack, start, next(snowflakes))
    await fights.submit(rig, fight, Add(sheet=pack.characters["ada"], side=PLAYERS, npc=False, owner=gm))
    await fights.submit(rig, fight, Begin())


async def _add_all(rig: Rig, kind: str, count: int = MAX_PACKS, *, old: bool = True) -> Pack:
    """Until one is refused. `old` packs were stored before there was a limit on their memory."""
    with suppress(Refusal), patch.object(house_rules, "MOST_BYTES", inf if old else house_rules.MOST_BYTES):
        for number in range(count):
            source = sources.AT_THE_LIMITS[kind]("SERVER", number)
            if kind == "unlike" and not old:  # a whole file would be over the limit at once
                source = source[: source.rindex(b"\n", 0, len(source) // 6)]
            await add_pack(rig.bot.database, GUILD, Layer(str(number), "", source))
    return await active_pack(rig.bot.database, GUILD)


async def one_server(kind: str, rig: Rig, quick: bool) -> Figures:
    if quick:
        weight = packs.cache[(await _add_all(rig, kind, 1)).digest].weight
        return [("Bytes kept for one pack", f"{weight:,}", weight < HEAVIEST_LAYER[kind])]

    async def start() -> None:
        await _start(rig, 0, await active_pack(rig.bot.database, GUILD))

    async def simulate() -> None:
        session = await fights.current(rig, 0)
        await Simulation(session.pack, session.encounter, 1, lambda _: None).play(1, 1)

    figures = [await _held("Adding ten", _add_all(rig, kind))]
    packs.cache.clear()
    figures.append(await _held("Building after a restart", active_pack(rig.bot.database, GUILD)))
    figures.append(await _held("Starting a fight", start()))
    packs.cache.clear()
    return [
        *figures,
        await _held("`/status` after a miss", _ask(rig, "status")),
        await _held("`/pack list`", _ask(rig, "pack list")),
        await _held("Suggesting creatures", _ask(rig, "encounter add", "creature", creature="s")),
        await _held("Suggesting help", _ask(rig, "help", "topic", topic="no such words")),
        await _held("`/help cards`", _ask(rig, "help", topic="cards")),
        await _held("`/help` on one card", _ask(rig, "help", topic="SERVER 3 3")),
        await _held("Simulating", simulate()),
        ("Bytes kept", f"{packs.cache.currsize:,}", True),
    ]


async def uploads(rig: Rig, quick: bool) -> Figures:
    async def upload(guild: int, source: bytes) -> None:
        with suppress(Refusal):
            await add_pack(rig.bot.database, guild, Layer("Awkward", "", source))

    return [await _held(name, upload(guild, source)) for guild, (name, source) in enumerate(sources.awkward().items())]


async def _store_copy(rig: Rig, fight: int, compressed: bytes) -> None:
    """Gives a fight a large pack that shares no entry with another's, without the minutes of adding it."""

    def work(connection: sqlite3.Connection) -> None:
        hashed, compressor, body = hashlib.sha256(), zlib.compressobj(1), bytearray()
        for line in lines_of(compressed):  # unpacked whole, it would add to the memory that is being measured
            hashed.update(own := line.replace(b"SERVER", b"S%d" % fight))
            body += compressor.compress(own)
        digest = hashed.hexdigest()
        connection.execute("INSERT INTO packs VALUES (?, ?)", (digest, body + compressor.flush()))
        connection.execute("UPDATE encounters SET pack = ? WHERE channel = ?", (digest, channel_of(fight)))

    await rig.bot.database.write(work)


async def many_servers(old: bool, rig: Rig, quick: bool) -> Figures:
    everyone = [number * FIGHTS_IN_A_SERVER for number in range(1, 1 + (34 if quick else SERVERS))]
    large, ordinary = ([], everyone) if quick else (everyone[:AT_THE_LIMITS], everyone[AT_THE_LIMITS:])
    kinds = list(sources.AT_THE_LIMITS)
    for place, kind in enumerate(kinds if large else ()):
        compressed = (await _add_all(rig, kind, old=old)).compressed
        await rig.bot.database.change("DELETE FROM house_rules")
        for fight in large[place :: len(kinds)]:
            await _start(rig, fight, core_pack())
            await _store_copy(rig, fight, compressed)
    for fight in ordinary:
        guild = server_of(channel_of(fight))
        await add_pack(rig.bot.database, guild, Layer("Own", "", sources.ordinary(f"S{fight}")))
        await _start(rig, fight, await active_pack(rig.bot.database, guild))
    packs.cache.clear()

    async def status(fight: int) -> float:
        return (await rig.ask(Typed(channel_of(fight), fights.gm_of(fight), "status", {}))).seconds

    async def load(fight: int) -> float:
        began = perf_counter()
        session = await fights.current(rig, fight)
        session.scene.body(session.encounter.combatants[0])  # as any command would, which fills caches
        return perf_counter() - began

    if quick:
        with patch.object(packs, "load_pack", wraps=load_pack) as read:
            for fight in ordinary * 2:
                await load(fight)
        each = int(packs.cache.currsize) // len(ordinary)
        return [
            (
                f"Packs read for {len(ordinary)} servers, twice round",
                str(read.call_count),
                read.call_count == len(ordinary),
            ),
            ("Bytes kept for each", f"{each:,}", each < HEAVIEST_ORDINARY),
        ]
    missed, usual = [await status(fight) for fight in ordinary], list[float]()
    async with lateness() as late:
        all_at_once = asyncio.gather(*map(load, large))
        while not all_at_once.done() or len(usual) < len(ordinary):
            usual.append(await status(ordinary[len(usual) % len(ordinary)]))
            await asyncio.sleep(0.02)
        again = [await load(fight) for fight in large]
    began = thread_time()
    gc.collect()
    collection = Longest(thread_time() - began)
    slow = percentile(usual, 99)
    return [
        ("An ordinary `/status` after a miss: median", ms(median(missed)), True),
        (
            "While the large packs load: median, 99th percentile",
            f"{ms(median(usual))}, {ms(slow)}",
            slow < SLOWEST_FOR_OTHERS,
        ),
        late.figure("Worst delay"),
        ("A large pack's next use: median, slowest", f"{ms(median(again))}, {ms(max(again))}", True),
        collection.figure("A full garbage collection"),
    ]


def _crowd(name: str, count: int) -> Preset:
    sheet = core_pack().characters["ada"]
    groups = [Group(creature=sheet.model_copy(update={"name": f"Foe {number}"})) for number in range(count)]
    return Preset(name=name, width=26, height=26, groups=groups)


async def saved_encounters(rig: Rig, quick: bool) -> Figures:
    crowd = _crowd("Crowd", MAX_COMBATANTS)
    for number in range(saved.MAX_SAVED // (10 if quick else 1)):
        await saved.save(rig.bot.database, GUILD, GM, crowd.model_copy(update={"name": f"Crowd {number}"}))
    await active_pack(rig.bot.database, GUILD)
    with patch.object(Preset, "model_validate_json", wraps=Preset.model_validate_json) as parse:
        async with lateness() as late:
            reply = await rig.ask(Typed(channel_of(0), GM, "encounter start", {"preset": "cr"}, "preset"))
    counted = ("Encounters parsed", str(parse.call_count), reply.served and not parse.call_count)
    return [counted] if quick else [counted, late.figure("Worst delay"), ("The reply", ms(reply.seconds), True)]


async def deletion(rig: Rig, quick: bool) -> Figures:
    database = rig.bot.database
    await _start(rig, 0, core_pack(), _crowd("Crowd", MAX_COMBATANTS - 1))
    for number in range(1000):
        session = await fights.current(rig, 0)
        plays = fights.is_live(session) and number % 4
        await fights.submit(rig, 0, fights.next_move(session) if plays else Narrate(text=f"Words {number}"))
    began = perf_counter()
    async with lateness() as late, lateness(partial(database.write, lambda _: None)) as writer:
        report = await store.erase_member(database, rig.bot.referee, [GUILD], GM)
    return [
        ("Time taken", f"{perf_counter() - began:.1f} s", not report.failures),
        late.figure("Worst delay"),
        writer.figure("Longest wait for the writer"),
    ]


@dataclass(frozen=True)
class Case:
    about: str
    run: Callable[[Rig, bool], Awaitable[Figures]]
    counts: bool = True  # whether it has a quick form


CASES = {
    **{
        kind: Case(f"Ten {kind} packs", partial(one_server, kind), counts=kind in HEAVIEST_LAYER)
        for kind in sources.AT_THE_LIMITS
    },
    "uploads": Case("Awkward uploads", uploads, counts=False),
    "servers": Case("500 servers, 20 at the limits", partial(many_servers, False)),
    "old": Case("500 servers, 20 with stored packs far over the limit", partial(many_servers, True), counts=False),
    "saved": Case("200 saved encounters", saved_encounters),
    "deletion": Case("Deletion after 1,000 steps", deletion, counts=False),
}


def run(name: str, quick: bool) -> Figures:
    async def in_folder(folder: Path) -> Figures:
        async with running(folder / "bulk.db", paced=False) as rig:
            rig.bot.throttle.allows = lambda *_: True  # type: ignore[method-assign]
            return await CASES[name].run(rig, quick)

    if quick and not CASES[name].counts:
        return []
    with TemporaryDirectory() as folder:
        return asyncio.run(in_folder(Path(folder)))
