"""Snapshots of the state before each step, which undo goes back to.

A snapshot holds no member's id or words, only references to rows of `snapshot_values`. So a deletion changes those
few rows, and no snapshot. A reference is the row's id: negated in place of a member, and as text in place of words.

Neighbouring snapshots are nearly alike, so they are compressed in runs, with the first of a run as zlib's dictionary
for the others. Undo takes the newest first, so the first outlives them. If that step has no snapshot, none is used.
"""

import json
import sqlite3
import zlib

from rules.model.state import Encounter
from rules.model.words import Paragraph
from rules.session.personal import Rewriter
from rules.session.record import STATE, dump_state

RUN = 12  # stored files depend on it
_FIRST_AND_VALUES = """
SELECT (SELECT way_back FROM steps WHERE encounter = ?1 AND number = ?2),
    json_group_array(json_array(id, member, words))
FROM snapshot_values WHERE encounter = ?1
"""


def first_of_run(step: int) -> int:
    """Return the first step of this step's run. Runs count from step 2, because step 1 cannot be undone."""
    return step - (step - 2) % RUN


def decompress(stored: bytes, first: bytes | None) -> bytes:
    return zlib.decompressobj(zdict=zlib.decompress(first) if first else b"").decompress(stored)


def snapshot(connection: sqlite3.Connection, encounter: int, step: int, state: Encounter) -> bytes:
    """Make the snapshot to store with a step, and add any values that it needs."""
    first, values = connection.execute(_FIRST_AND_VALUES, (encounter, first_of_run(step))).fetchone()
    rows: dict[tuple[int, str | None], int] = {(member, words): row for row, member, words in json.loads(values)}

    def row_of(member: int, words: str | None = None) -> int:
        if (member, words) not in rows:
            query = "INSERT INTO snapshot_values (encounter, member, words) VALUES (?, ?, ?)"
            rows[member, words] = connection.execute(query, (encounter, member, words)).lastrowid or 0
        return rows[member, words]

    def reference(each: Paragraph) -> Paragraph:
        return Paragraph(-row_of(each.author), str(row_of(each.author, each.text))) if each.author else each

    impersonal = Rewriter(reference, lambda member: -row_of(member))(state)
    compressor = zlib.compressobj(3, zdict=zlib.decompress(first) if first else b"")
    return compressor.compress(dump_state(impersonal)) + compressor.flush()


def latest(connection: sqlite3.Connection, encounter: int) -> tuple[int, Encounter] | None:
    """Return the latest step that can be undone, and the state before it."""
    query = "SELECT number, way_back FROM steps WHERE encounter = ? AND way_back IS NOT NULL"
    for step, stored in connection.execute(f"{query} ORDER BY number DESC LIMIT 1", (encounter,)).fetchall():
        first, values = connection.execute(_FIRST_AND_VALUES, (encounter, first_of_run(step))).fetchone()
        return step, _dereferencer(values)(STATE.validate_json(decompress(stored, first)))
    return None


def _dereferencer(values: str) -> Rewriter:
    rows = {row: Paragraph(member, words) for row, member, words in json.loads(values)}
    return Rewriter(lambda each: rows[int(each.text)] if each.author else each, lambda row: rows[-row].author or 0)
