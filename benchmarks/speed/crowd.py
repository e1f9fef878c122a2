"""A file of ten thousand live fights, and a process of its own for each trial on it."""

import asyncio
import pickle
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from time import monotonic

from benchmarks.speed import fights
from benchmarks.speed.figures import Figure
from benchmarks.speed.rig import Typed, running
from benchmarks.speed.standin import channel_of, server_of, snowflakes
from benchmarks.speed.trials import FULL, QUICK, Plan
from rules.model.commands import ATTACK
from rules.session.session import Session

MOST_STEPS_IN = 16


async def _play_originals(path: Path, wanted: int) -> list[tuple[Session, Typed]]:
    """Fights played to different depths, each left where an attack comes next."""
    originals, chance, fight = list[tuple[Session, Typed]](), Random(1), 0
    async with running(path, paced=False) as rig:
        while len(originals) < wanted:
            session, depth = await fights.begin(rig, fight), chance.randrange(MOST_STEPS_IN)
            while fights.is_live(session):
                play = fights.next_move(session)
                if session.step > depth and play.card == ATTACK:
                    originals.append((session, fights.as_typed(session, play)))
                    break
                session = await fights.submit(rig, fight, play)
            fight += 1
    return originals


def _copy_rows(connection: sqlite3.Connection, table: str, key: str, changes: dict[str, str]) -> None:
    names = [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?, 'main')", (table,))]
    columns = ", ".join(changes.get(name, f"old.{name}") for name in names)
    connection.execute(
        f"INSERT INTO main.{table} SELECT {columns} FROM copies, originals.{table} old ON {key} = original"
    )


async def _populate(folder: Path, name: str, live: int, quick: bool) -> tuple[Path, list[Typed]]:
    """Copies of the originals, logs and all, with the attack that comes next in each."""
    source, noted, path = folder / "originals.db", folder / "originals.pickle", folder / name / "crowd.db"
    if not noted.exists():
        originals = await _play_originals(source, 10 if quick else 100)
        noted.write_bytes(pickle.dumps([(session.id, typed) for session, typed in originals]))
    attacks: list[tuple[int, Typed]] = pickle.loads(noted.read_bytes())
    async with running(path):
        pass  # migrates
    copies = [(*attacks[fight % len(attacks)], channel_of(fight)) for fight in range(live)]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("ATTACH ? AS originals", (str(source),))
        connection.execute("CREATE TEMP TABLE copies (original, copy, server, place)")
        rows = [(original, next(snowflakes), server_of(channel), channel) for original, _, channel in copies]
        connection.executemany("INSERT INTO copies VALUES (?, ?, ?, ?)", rows)
        connection.execute("INSERT INTO main.packs SELECT * FROM originals.packs")
        _copy_rows(connection, "encounters", "id", {"id": "copy", "guild": "server", "channel": "place"})
        _copy_rows(connection, "steps", "encounter", {"encounter": "copy", "request": "-abs(random())"})
        _copy_rows(connection, "trackers", "encounter", {"encounter": "copy"})
    script = [replace(typed, channel=channel) for _, typed, channel in copies]
    Random(1).shuffle(script)
    return path, script


async def trial(name: str, folder: Path, quick: bool) -> list[Figure]:
    scale = QUICK if quick else FULL
    path, script = await _populate(folder, name, scale.live + scale.bystanders * (name == "deadlines"), quick)
    plan = Plan(name, path, scale, script, started_at=monotonic())
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "benchmarks.speed.child", stdin=pipe, stdout=pipe
    )
    output, _ = await child.communicate(pickle.dumps(plan))
    shutil.rmtree(path.parent)
    if child.returncode:
        raise RuntimeError(f"The {name} trial failed, as shown above.")
    figures: list[Figure] = pickle.loads(output)
    return figures
