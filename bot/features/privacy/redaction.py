"""Deletes a member's id and words from one stored encounter, all or nothing.

It reads only the current state and the steps that `step_members` lists for them.
"""

import asyncio
import json
import sqlite3
import zlib
from dataclasses import dataclass, field

from bot.db.connection import Database
from bot.db.errors import StoreError, Unreadable
from bot.framework.messages.post import Post
from rules.model.commands import SetCue, Start
from rules.model.events import RulingAsked
from rules.session.personal import STAND_INS, anonymiser
from rules.session.record import FORMAT, STATE, dump_entry, dump_state, read_entry
from rules.util.terms import DELETED

WITHHELD = "A step is not shown, as a member has deleted their data. See `/status` and `/encounter log`."
_THEIR_STEPS = "SELECT step FROM step_members WHERE encounter = ?1 AND member = ?2"


@dataclass
class _Rewritten:
    step: int
    stand_in: int
    state: bytes = b""
    in_prompts: bool = False  # they gave a goal or an attempt, which the posts of later steps repeat
    waiting: str = "[]"
    entries: dict[int, bytes] = field(default_factory=dict)  # by step, and only those that change


async def redact(database: Database, encounter: int, member: int) -> int | None:
    """Delete a member from an encounter. Return the id that now stands for them, if they had any part in it."""
    query = f"SELECT number, entry FROM steps WHERE encounter = ?1 AND number IN ({_THEIR_STEPS})"
    if not (entries := await database.rows(query, encounter, member)):
        return None
    [(step, version, state, last_stand_in)] = await database.rows(
        "SELECT step, format, state, (SELECT max(member) FROM step_members WHERE encounter = id AND member < ?) "
        "FROM encounters WHERE id = ?",
        *(STAND_INS.stop, encounter),
    )
    if version != FORMAT:
        raise Unreadable(encounter)
    new = _Rewritten(step, min((last_stand_in or 0) + 1, STAND_INS[-1]))
    try:
        await asyncio.to_thread(_rewrite, new, member, state, entries)
    except (ValueError, TypeError, zlib.error) as error:
        raise Unreadable(encounter) from error
    await database.write(lambda connection: _save(connection, encounter, member, new))
    return new.stand_in


def _rewrite(new: _Rewritten, member: int, state: bytes, entries: list[tuple[int, bytes]]) -> None:
    anonymise = anonymiser(member, new.stand_in)
    for number, stored in entries:
        entry = read_entry(zlib.decompress(stored))
        if (cleaned := dump_entry(anonymise(entry))) != dump_entry(entry):
            new.entries[number] = zlib.compress(cleaned, 3)
            asks = any(isinstance(event, RulingAsked) for event in entry.events)
            new.in_prompts |= asks or isinstance(entry.command, Start | SetCue)
    now = anonymise(STATE.validate_json(state))
    new.state, new.waiting = dump_state(now), json.dumps(now.awaited)


def _save(connection: sqlite3.Connection, encounter: int, member: int, new: _Rewritten) -> None:
    query = (
        "UPDATE encounters SET state = ?, waiting = ?, "
        "unwilling = (SELECT json_group_array(value) FROM json_each(unwilling) WHERE value != ?) "
        "WHERE id = ? AND step = ?"
    )
    if not connection.execute(query, (new.state, new.waiting, member, encounter, new.step)).rowcount:
        raise StoreError("it changed meanwhile")
    connection.executemany(
        "UPDATE steps SET entry = ? WHERE encounter = ? AND number = ?",
        [(entry, encounter, number) for number, entry in new.entries.items()],
    )
    ids = encounter, member, new.stand_in
    connection.execute(
        f"UPDATE steps SET user = ?3 WHERE encounter = ?1 AND user = ?2 AND number IN ({_THEIR_STEPS})", ids
    )
    connection.execute("UPDATE OR REPLACE step_members SET member = ?3 WHERE encounter = ?1 AND member = ?2", ids)
    connection.execute(
        "UPDATE snapshot_values SET member = ?3, words = iif(words IS NULL, NULL, ?4) "
        "WHERE encounter = ?1 AND member = ?2",
        (*ids, DELETED),
    )
    # Posts are Markdown, in which nobody's words can be told apart, so one that may hold any goes whole.
    for step, stored in connection.execute(
        "SELECT step, post FROM outbox WHERE encounter = ?", (encounter,)
    ).fetchall():
        if new.in_prompts or step in new.entries or str(member) in stored:
            bare = _withheld(Post.model_validate_json(stored), member).model_dump_json()
            connection.execute("UPDATE outbox SET post = ? WHERE encounter = ? AND step = ?", (bare, encounter, step))
    connection.execute("UPDATE prompts SET spent = NULL WHERE encounter = ?", (encounter,))


def _withheld(post: Post, member: int) -> Post:
    parts = [post, *post.then]
    pings = [user for user in dict.fromkeys(user for part in parts for user in part.pings) if user != member]
    return Post(content=" ".join([*(f"<@{user}>" for user in pings), WITHHELD]), pings=pings, rows=parts[-1].rows)
