"""Deletes a member's id and words from one stored encounter, all or nothing.

It reads only the current state and the steps that `step_members` lists for them.
"""

import json
import sqlite3
import zlib
from dataclasses import dataclass

from bot import workers
from bot.db import frames
from bot.db.connection import Database
from bot.db.errors import StoreError, Unreadable
from bot.framework.messages.post import Call, Post
from rules.session.personal import STAND_INS, anonymiser, quotes
from rules.session.record import FORMAT, STATE, dump_entry, dump_state, read_entry
from rules.util import work
from rules.util.terms import DELETED

WITHHELD = "A step is not shown, as a member has deleted their data. See `/status` and `/encounter log`."
_THEIR_STEPS = "SELECT step FROM step_members WHERE encounter = ?1 AND member = ?2"


@dataclass(frozen=True)
class _Rewritten:
    stand_in: int
    state: bytes
    waiting: str
    entries: dict[int, bytes]  # by step, and only those that change
    quoted_in: set[int]  # the steps whose own events quote them, as with the reason for a check
    quoted_anywhere: bool  # they wrote a goal or a weapon's lines, which any step's post may repeat


async def redact(database: Database, encounter: int, member: int) -> int | None:
    """Delete a member from an encounter. Return the id that now stands for them, if they had any part in it."""
    query = f"SELECT number, entry FROM steps WHERE encounter = ?1 AND number IN ({_THEIR_STEPS})"
    if not (entries := await database.rows(query, encounter, member)):
        return None
    [(guild, step, version, state, last_stand_in)] = await database.rows(
        "SELECT guild, step, format, state, (SELECT max(member) FROM step_members WHERE encounter = id AND member < ?) "
        "FROM encounters WHERE id = ?",
        *(STAND_INS.stop, encounter),
    )
    if version != FORMAT:
        raise Unreadable(encounter)
    stand_in = min((last_stand_in or 0) + 1, STAND_INS[-1])
    try:
        new = await workers.run_if_heavy(guild, _rewrite, member, stand_in, state, entries, patient=True)
    except (ValueError, TypeError, zlib.error) as error:
        raise Unreadable(encounter) from error
    await database.write(lambda connection: _save(connection, encounter, step, member, new))
    return stand_in


def _rewrite(member: int, stand_in: int, state: bytes, entries: list[tuple[int, bytes]]) -> _Rewritten:
    anonymise, changed, quoted_in, quoted_anywhere = anonymiser(member, stand_in), {}, set(), False
    work.spend(len(state) // 100 + sum(len(stored) for _, stored in entries) // 10)
    for number, stored in entries:
        entry = read_entry(zlib.decompress(stored))
        if (cleaned := dump_entry(anonymise(entry))) != dump_entry(entry):
            changed[number] = zlib.compress(cleaned, 3)
            quoted_anywhere |= quotes(entry.command, member)
            if quotes(entry.events, member):
                quoted_in.add(number)
    now = anonymise(STATE.validate_json(state))
    return _Rewritten(stand_in, dump_state(now), json.dumps(now.awaited), changed, quoted_in, quoted_anywhere)


def _save(connection: sqlite3.Connection, encounter: int, latest_step: int, member: int, new: _Rewritten) -> None:
    query = (
        "UPDATE encounters SET state = ?, waiting = ?, "
        "unwilling = (SELECT json_group_array(value) FROM json_each(unwilling) WHERE value != ?) "
        "WHERE id = ? AND step = ?"
    )
    if not connection.execute(query, (new.state, new.waiting, member, encounter, latest_step)).rowcount:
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
    frames.drop(connection, encounter, None if new.quoted_anywhere else new.quoted_in)
    edited = {step for (step,) in connection.execute("SELECT step FROM rewordings WHERE encounter = ?", (encounter,))}
    # Posts are Markdown, in which nobody's words can be told apart, so one that may hold theirs is replaced whole.
    posts = connection.execute("SELECT step, post FROM outbox WHERE encounter = ?", (encounter,)).fetchall()
    for step, stored in posts:
        if new.quoted_anywhere or step in new.entries or step in edited or str(member) in stored:
            bare = _withheld(Post.model_validate_json(stored), member).model_dump_json()
            connection.execute("UPDATE outbox SET post = ? WHERE encounter = ? AND step = ?", (bare, encounter, step))
    query = "SELECT step, spent FROM prompts WHERE encounter = ? AND spent IS NOT NULL"
    for step, stored in connection.execute(query, (encounter,)).fetchall():
        bare = _without_story(Post.model_validate_json(stored), member).model_dump_json()
        connection.execute("UPDATE prompts SET spent = ? WHERE encounter = ? AND step = ?", (bare, encounter, step))


def _without_story(spent: Post, member: int) -> Post:
    """Keep only what a later edit needs to take a prompt's buttons and the other members' mentions away."""
    return Post(
        content="\n".join(line for line in spent.content.splitlines() if str(member) not in line),
        rows=spent.rows,
        calls=[Call(users=[user for user in call.users if user != member], text=call.text) for call in spent.calls],
        awaits=spent.awaits and [user for user in spent.awaits if user != member],
        keeps_embeds=spent.keeps_embeds or bool(spent.embeds),
    )


def _withheld(post: Post, member: int) -> Post:
    parts = [post, *post.then]
    pings = [user for user in dict.fromkeys(user for part in parts for user in part.pings) if user != member]
    return Post(content=" ".join([*(f"<@{user}>" for user in pings), WITHHELD]), pings=pings, rows=parts[-1].rows)
