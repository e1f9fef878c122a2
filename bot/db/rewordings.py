"""Saves an edit of posted words in the log, and lists the edits that the channel has yet to show."""

import sqlite3
import zlib
from typing import NamedTuple

from bot.db.connection import Database
from rules.combat.words import said_in
from rules.model.words import Paragraph, paragraphs_of
from rules.session.personal import Rewriter, members_in, paragraphs_in
from rules.session.record import Entry, dump_entry, read_entry
from rules.session.rewording import reworded
from rules.session.session import Session
from rules.util.terms import DELETED

SILENT_STEPS_READ = 30  # of each author, in search of the draft or order that the old words came from


class Rewording(NamedTuple):
    encounter: int
    step: int
    event: int
    request: int


async def save(database: Database, session: Session, edit: Rewording, entry: Entry, text: str) -> None:
    """Give an event of this entry new words, and wipe the old ones. The caller holds the channel's lock."""
    # Words that are still in play, as in a standing order or a cue, are not the post's alone.
    old = set(paragraphs_of(said_in(entry.events[edit.event])[1])) - paragraphs_in(session.encounter)
    old = {each for each in old if each.author and each.text.strip() and each.text != DELETED}
    wipe = Rewriter(lambda each: Paragraph(each.author, DELETED) if each in old else each)
    events = [reworded(each, text) if index == edit.event else each for index, each in enumerate(entry.events)]

    def work(connection: sqlite3.Connection) -> None:
        _store(connection, edit.encounter, edit.step, Entry(wipe(entry.command), events))
        rows = [(edit.encounter, member, edit.step) for member in members_in(events[edit.event]) if member]
        connection.executemany("INSERT OR IGNORE INTO step_members VALUES (?, ?, ?)", rows)
        connection.executemany(
            "UPDATE snapshot_values SET words = '' WHERE encounter = ? AND member = ? AND words = ?",
            [(edit.encounter, *each) for each in old],
        )
        for author in {each.author for each in old if each.author}:
            _wipe_drafts(connection, edit, author, wipe)
        connection.execute(
            "REPLACE INTO rewordings (encounter, step, event, request, channel) VALUES (?, ?, ?, ?, ?)",
            (*edit, session.channel),
        )

    await database.write(work)


def _wipe_drafts(connection: sqlite3.Connection, edit: Rewording, author: int, wipe: Rewriter) -> None:
    rows = connection.execute(
        "SELECT number, entry FROM step_members m CROSS JOIN steps s ON s.encounter = m.encounter AND number = step "
        "WHERE m.encounter = ? AND member = ? AND step < ? AND message IS NULL ORDER BY step DESC LIMIT ?",
        (edit.encounter, author, edit.step, SILENT_STEPS_READ),
    )
    for step, stored in rows.fetchall():
        entry = read_entry(zlib.decompress(stored))
        if not entry.events and (command := wipe(entry.command)) != entry.command:
            _store(connection, edit.encounter, step, Entry(command, []))


def _store(connection: sqlite3.Connection, encounter: int, step: int, entry: Entry) -> None:
    query = "UPDATE steps SET entry = ? WHERE encounter = ? AND number = ?"
    connection.execute(query, (zlib.compress(dump_entry(entry), 3), encounter, step))


async def due(database: Database, channel: int) -> list[Rewording]:
    """Return a channel's edits that can be shown now, since their posts have left the outbox."""
    rows = await database.rows(
        "SELECT encounter, step, event, request FROM rewordings r WHERE channel = ? AND NOT EXISTS "
        "(SELECT 1 FROM outbox WHERE encounter = r.encounter AND step = r.step) ORDER BY request",
        channel,
    )
    return [Rewording(*row) for row in rows]


async def is_waiting(database: Database, encounter: int, step: int) -> bool:
    return bool(await database.rows("SELECT 1 FROM rewordings WHERE encounter = ? AND step = ?", encounter, step))


async def settle(database: Database, edit: Rewording) -> None:
    """Take an edit off the list. A later one of the same words stays."""
    query = "DELETE FROM rewordings WHERE encounter = ? AND step = ? AND event = ? AND request = ?"
    await database.change(query, *edit, durable=False)
