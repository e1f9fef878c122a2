"""The kill trial's checker: it holds the database against what Discord was seen to accept."""

import shutil
import sqlite3
import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.log_replay import replay
from rules.content.sharing import load_pack
from rules.model.commands import SetCue, Undo, Write
from rules.session.record import ENTRY, STATE, Entry

_LAST_ANSWERED = "(SELECT rowid FROM steps WHERE request = :answered)"
# Each must draw the complaint that it is listed under.
PLANTED = {
    "lost": [f"DELETE FROM steps WHERE rowid = {_LAST_ANSWERED}"],
    "applied twice": [
        "CREATE TABLE loose AS SELECT * FROM steps",  # without the constraint that forbids it
        f"INSERT INTO loose SELECT * FROM steps WHERE rowid = {_LAST_ANSWERED}",
        "DROP TABLE steps",
        "ALTER TABLE loose RENAME TO steps",
    ],
    "never posted": [f"UPDATE steps SET request = 1, number = number + 1000000 WHERE rowid = {_LAST_ANSWERED}"],
    "replays differently": [
        "UPDATE encounters SET state = CAST(json_set(CAST(state AS TEXT), '$.round', 999) AS BLOB)"
    ],
    "damaged": [
        "CREATE INDEX planted ON steps (number)",
        "PRAGMA writable_schema = ON",
        "UPDATE sqlite_master SET sql = 'CREATE INDEX planted ON steps (at)' WHERE name = 'planted'",
    ],
}


@dataclass
class Journal:
    """Kept by the parent process. The lists hold the number of the life in which Discord accepted each message."""

    births: list[float] = field(default_factory=list)
    sent: set[int] = field(default_factory=set)
    answered: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # by interaction
    posted: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # by nonce
    confirmed: set[int] = field(default_factory=set)  # interactions answered as done, in private
    redelivered: int = 0


@dataclass
class Audit:
    faults: list[str] = field(default_factory=list)
    steps: int = 0
    encounters: int = 0
    posted_again: int = 0
    kinds: Counter[str] = field(default_factory=Counter)  # of command
    cut_short: set[int] = field(default_factory=set)  # the lives that ended between a commit and its delivery


def audit(database: Path, journal: Journal) -> Audit:
    found = Audit()
    with closing(sqlite3.connect(database)) as connection:
        if (verdict := connection.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
            return Audit([f"damaged: {verdict}"])
        steps = connection.execute("SELECT encounter, number, request, user, at, entry, undone FROM steps").fetchall()
        found.faults += _unreplayable(connection)
    applied = Counter(request for _, _, request, user, *_ in steps if user is not None)
    told = journal.confirmed | set(journal.answered)
    found.faults += [f"lost: interaction {request}" for request in told if request not in applied]
    found.faults += [f"applied twice: interaction {request}" for request, count in applied.items() if count > 1]
    found.faults += [f"never sent: interaction {request}" for request in applied if request not in journal.sent]
    nonces, unexplained = set(), Counter[int]()  # private undos, less the secret steps that were undone
    for encounter, number, request, _, at, stored, undone in steps:
        entry = ENTRY.validate_json(zlib.decompress(stored))
        found.kinds[entry.command.kind] += 1
        nonces.add(nonce := f"{encounter:x}-{number:x}")
        lives = journal.answered.get(request, []) + journal.posted.get(nonce, [])
        if _is_secret(entry):
            unexplained[encounter] += isinstance(entry.command, Undo) - undone
            if lives:
                found.faults.append(f"given away: step {number} of encounter {encounter}")
        elif not lives:
            found.faults.append(f"never posted: step {number} of encounter {encounter}")
        elif min(lives) > (committed := bisect_right(journal.births, at) - 1):
            found.cut_short.add(committed)
        found.posted_again += len(lives) > 1
    found.faults += [f"never posted: an undo in encounter {encounter}" for encounter in +unexplained]
    # The others are trackers. All but the last message of a long post have a third part.
    results = {"-".join(nonce.split("-")[:2]) for nonce in journal.posted if not nonce.startswith("t")}
    found.faults += [f"lost: post {nonce}" for nonce in results - nonces]
    found.steps, found.encounters = len(steps), len({encounter for encounter, *_ in steps})
    return found


def _is_secret(entry: Entry) -> bool:
    return isinstance(entry.command, SetCue) or (isinstance(entry.command, Write | Undo) and not entry.events)


def _unreplayable(connection: sqlite3.Connection) -> Iterator[str]:
    packs = {digest: load_pack(body).pack for digest, body in connection.execute("SELECT digest, body FROM packs")}
    for encounter, digest, state in connection.execute("SELECT id, pack, state FROM encounters"):
        entries = connection.execute("SELECT entry FROM steps WHERE encounter = ? ORDER BY number", (encounter,))
        log = [ENTRY.validate_json(zlib.decompress(entry)).command for (entry,) in entries]
        try:
            if replay(packs[digest], log) != STATE.validate_json(state):
                yield f"replays differently: encounter {encounter}"
        except Exception as error:
            yield f"replays differently: encounter {encounter} stops at {error!r}"


def planted_faults_missed(database: Path, journal: Journal) -> list[str]:
    """Spoils a copy of the database in each way, to show that the checker can fail."""
    missed = []
    for complaint, statements in PLANTED.items():
        copy = Path(shutil.copy(database, database.with_name(f"{complaint}.db")))
        with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
            for statement in statements:
                connection.execute(statement, {"answered": max(journal.answered)})
        if not any(fault.startswith(complaint) for fault in audit(copy, journal).faults):
            missed.append(complaint)
    return missed
