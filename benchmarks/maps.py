"""What a Universal VTT map costs to import and to fight on, against a bare one. Exits 1 if it is out of bounds."""

import argparse
import asyncio
import sys
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.speed import fights
from benchmarks.speed.figures import Figure, ms, table
from benchmarks.speed.rig import Rig, Typed, running
from benchmarks.speed.standin import channel_of, server_of, snowflakes
from benchmarks.trials import PARTY
from benchmarks.worst_cases import LONGEST_HOLD, lateness
from bot import workers
from rules.content.core import core_pack
from rules.content.preset import Preset
from rules.model.commands import ATTACK, FOES, PLAYERS, Add, Begin, Start
from rules.session.session import Caller
from rules.util.terms import Square

SECONDS_TO_IMPORT, TIMES_A_BARE_MAP, BYTES_FOR_A_FIGHT = 5, 2, 500_000
MOST_ROUNDS = 20  # on some maps the sides never meet
FOES_AWAY = 8  # squares on foot from the first character


@dataclass
class Costs:
    """Seconds for each, and bytes for each fight."""

    attacks: list[float] = field(default_factory=list)
    pictures: list[float] = field(default_factory=list)
    growth: list[int] = field(default_factory=list)


async def _bytes_used(rig: Rig) -> int:
    query = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    return int((await rig.bot.database.rows(query))[0][0])


async def _start(rig: Rig, fight: int, preset: Preset) -> None:
    """Fights go in pairs, which share a seed."""
    channel, gm = channel_of(fight), fights.gm_of(fight)
    start = Start(title=preset.name, gm=gm, seed=fight // 2, preset=preset)
    await rig.bot.referee.start(server_of(channel), channel, Caller(gm), core_pack(), start, next(snowflakes))


async def _seconds_for(rig: Rig, typed: Typed) -> float:
    """Time a command to the end of all its work, since it may be deferred."""
    began = perf_counter()
    await rig.ask(typed)
    await rig.settle()
    return perf_counter() - began


async def _gather(rig: Rig, fight: int, squares: list[Square]) -> list[Square]:
    """Add four against four, on these squares if there are any, and return where they stand."""
    pack, places = core_pack(), iter(squares)
    for place, name in enumerate(PARTY, 1):
        owner, sheet = fights.gm_of(fight) + place, pack.characters[name]
        addition = Add(sheet=sheet, side=PLAYERS, npc=False, owner=owner, at=next(places, None))
        session = await fights.submit(rig, fight, addition)
    grid, party = session.scene.grid, [who.at for who in session.encounter.roster]
    near = [square for ring in islice(grid.rings(party[0]), FOES_AWAY + 1) for square in grid.squares(ring)]
    foes = list(places) or [square for square in near if square not in party][-len(party) :]
    for at in foes:
        await fights.submit(rig, fight, Add(sheet=pack.creatures["bandit"], side=FOES, npc=True, at=at))
    return party + foes


async def _fight(rig: Rig, fight: int, costs: Costs) -> None:
    """Play a fight, with a look at the map before each action. Pictures are off otherwise, to time the rules."""
    before = await _bytes_used(rig)
    session = await fights.submit(rig, fight, Begin())
    while fights.is_live(session) and session.encounter.round <= MOST_ROUNDS:
        play = fights.next_move(session)
        typed = fights.as_typed(session, play)
        rig.bot.sender.pictures_on = True
        costs.pictures.append(await _seconds_for(rig, Typed(typed.channel, typed.user, "map", {})))
        if not rig.session.calls[-1].pictures:
            raise RuntimeError("The map came with no picture")
        rig.bot.sender.pictures_on = False
        reply = await rig.play(typed)
        if play.card == ATTACK:
            costs.attacks.append(reply.seconds)
        session = await fights.current(rig, fight)
    costs.growth.append(await _bytes_used(rig) - before)


def _against_bare(name: str, mapped: list[float], bare: list[float]) -> Figure:
    took, floor = median(mapped), median(bare)
    value = f"{took / floor:.1f} × a bare map ({ms(took)} against {ms(floor)}; {len(mapped)} of them)"
    return Figure(f"{name}, median", value, f"at most {TIMES_A_BARE_MAP} ×", took <= TIMES_A_BARE_MAP * floor)


async def measure(name: str, body: bytes, folder: Path, pairs: int) -> list[Figure]:
    mapped, bare, imports, stored, delays = Costs(), Costs(), list[float](), list[int](), list[float]()
    async with running(folder / "maps.db", pictures=True, paced=False) as rig:
        rig.bot.throttle.allows = lambda *_: True  # type: ignore[method-assign]  # nobody types this fast
        await workers.run(0, int)  # as in a bot that has been up for a while
        upload = rig.session.upload(name, body)
        for fight in range(0, 2 * pairs, 2):
            await _start(rig, fight, Preset(name="Mapped"))
            before, rig.bot.sender.pictures_on = await _bytes_used(rig), True
            async with lateness() as late:
                typed = Typed(channel_of(fight), fights.gm_of(fight), "gm map", {}, file=upload)
                imports.append(await _seconds_for(rig, typed))
            delays.append(late.seconds)
            stored.append(await _bytes_used(rig) - before)
            encounter, rig.bot.sender.pictures_on = (await fights.current(rig, fight)).encounter, False
            if not encounter.art:
                raise SystemExit(f"The bot did not take {name} as a map with a picture. Try it with /gm map.")
            squares = await _gather(rig, fight, [])
            await _fight(rig, fight, mapped)
            await _start(rig, fight + 1, Preset(name="Bare", width=encounter.width, height=encounter.height))
            await _gather(rig, fight + 1, squares)
            await _fight(rig, fight + 1, bare)
    slowest, held, growth = max(imports), max(delays), max(mapped.growth)
    return [
        Figure(
            "Import, with its pictures", f"{slowest:.1f} s", f"under {SECONDS_TO_IMPORT} s", slowest < SECONDS_TO_IMPORT
        ),
        Figure("Worst delay meanwhile", ms(held), f"under {ms(LONGEST_HOLD)}", held < LONGEST_HOLD),
        Figure("Added to the database by the import", f"{max(stored) // 1000} KB"),
        _against_bare("An attack", mapped.attacks, bare.attacks),
        _against_bare("`/map`", mapped.pictures, bare.pictures),
        Figure("`/map`, slowest: the art is scaled afresh", ms(max(mapped.pictures))),
        Figure(
            "Added by a fight",
            f"{growth // 1000} KB",
            f"under {BYTES_FOR_A_FIGHT // 1000} KB",
            growth < BYTES_FOR_A_FIGHT,
        ),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.maps", description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="a .dd2vtt, .df2vtt or .uvtt export")
    parser.add_argument("--fights", type=int, default=3, help="on each of the two maps (default: 3)")
    arguments = parser.parse_args()
    if not arguments.file.is_file():
        parser.error(f"there is no file at {arguments.file}")
    if arguments.fights < 1:
        parser.error("--fights must be at least 1")
    with TemporaryDirectory() as folder:
        figures = asyncio.run(measure(arguments.file.name, arguments.file.read_bytes(), Path(folder), arguments.fights))
    print(table(figures))
    return int(any(each.met is False for each in figures))


if __name__ == "__main__":
    sys.exit(main())
