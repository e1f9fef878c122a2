"""Kills the bot's process at random moments under load, and then checks that no turn was harmed.

python -m benchmarks.kill [--kills N] [--seed N]
"""

import argparse
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.kill_audit import PLANTED, Journal, audit, planted_faults_missed
from benchmarks.kill_life import CHANNELS, Life, Payload, live

SECONDS_OF_PLAY = 0.5  # the most, in one life
SECONDS_OF_START = 0.15
SECONDS_OF_PATIENCE = 60
KILLED_WHILE_STARTING = 0.1
COUNTED = ("write", "set_cue", "adjudicate")


def _run(life: Life, journal: Journal, stop: signal.Signals, after: str, seconds: float) -> list[Payload]:
    """Runs one life, and signals it so many seconds after the note `after`. Gives the interactions sent to it."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.kill_life"])  # so that no life has to import it all again
    notes, childs_end = context.Pipe(duplex=False)
    child = context.Process(target=live, args=(life, childs_end))
    child.start()
    childs_end.close()
    assert child.pid is not None
    sent, stop_at, signalled = [], None, False
    try:
        with notes, suppress(EOFError):
            while True:
                if stop_at and not signalled and not notes.poll(max(0, stop_at - time.monotonic())):
                    stop_at = time.monotonic()
                if stop_at and not signalled and time.monotonic() >= stop_at:
                    os.kill(child.pid, stop)
                    signalled = True
                if not notes.poll(SECONDS_OF_PATIENCE):
                    raise RuntimeError(f"Life {life.number} hangs.")
                kind, value = notes.recv()
                if kind == after and life.playing and not stop_at:
                    stop_at = time.monotonic() + seconds
                match kind:
                    case "starting":
                        journal.births.append(value)
                    case "ready":
                        journal.redelivered += len(life.redelivered)
                    case "sent":
                        sent.append(value)
                        journal.sent.add(int(value["id"]))
                    case "answered":
                        journal.answered[value].append(life.number)
                    case "confirmed":
                        journal.confirmed.add(value)
                    case "posted":
                        journal.posted[value].append(life.number)
        child.join(SECONDS_OF_PATIENCE)
        if child.exitcode != (-stop if signalled and stop == signal.SIGKILL else 0):
            raise RuntimeError(f"Life {life.number} ended with code {child.exitcode}.")
    finally:
        child.kill()
    return sent


def trial(database: Path, kills: int, seed: int = 1, stop: signal.Signals = signal.SIGKILL) -> Journal:
    """Each life is sent the last interactions of the one before again. A last one only delivers what is owed."""
    dice, journal = random.Random(seed), Journal()
    again: list[Payload] = []
    for number in range(kills):
        early = stop == signal.SIGKILL and dice.random() < KILLED_WHILE_STARTING
        after, most = ("starting", SECONDS_OF_START) if early else ("answered", SECONDS_OF_PLAY)
        sent = _run(Life(number, database, again), journal, stop, after, dice.uniform(0, most))
        again = sent[-2 * CHANNELS :] or again
    _run(Life(kills, database, [], playing=False), journal, stop, "", 0)
    return journal


def main() -> int:
    parser = argparse.ArgumentParser(description="Kill the bot under load, and check that no turn was harmed.")
    parser.add_argument("--kills", type=int, default=200, help="how many times (default: 200)")
    parser.add_argument("--seed", type=int, default=1, help="for the moments of the kills")
    arguments = parser.parse_args()
    if arguments.kills < 2:
        parser.error("--kills must be at least 2")
    with tempfile.TemporaryDirectory(prefix="fleshwound-kill-") as folder:
        database = Path(folder) / "trial.db"
        journal = trial(database, arguments.kills, arguments.seed)
        found, missed = audit(database, journal), planted_faults_missed(database, journal)
    figures = {
        "Kills": arguments.kills,
        "Kills between a commit and its delivery": len(found.cut_short),
        "Encounters replayed": found.encounters,
        "Steps committed": found.steps,
        "Actions answered in public": len(journal.answered),
        "Drafts, cues and rulings committed": ", ".join(str(found.kinds[kind]) for kind in COUNTED),
        "Of those, confirmed in private": len(journal.confirmed),
        "Interactions delivered again after a kill": journal.redelivered,
        "Results posted more than once": found.posted_again,
        "Planted faults caught": f"{len(PLANTED) - len(missed)} of {len(PLANTED)}",
        "Faults": len(found.faults),
    }
    print(*(f"{name}: {figure}" for name, figure in figures.items()), *found.faults, sep="\n")
    return 1 if found.faults or missed else 0


if __name__ == "__main__":
    sys.exit(main())
