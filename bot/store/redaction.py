"""Takes a member out of one stored encounter: worked out in its server's lane, and then written all or nothing."""

import json
import sqlite3
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bot.basics import lanes
from bot.post import Post
from bot.store import ways_back
from bot.store.database import Database
from bot.store.errors import StoreError, Unreadable
from rules.basics import work
from rules.content.sharing import read_stored
from rules.model.commands import SetCue, Start
from rules.model.events import RulingAsked
from rules.table.forgetting import Forgetting
from rules.table.personal import users_in
from rules.table.record import ENTRY, FORMAT, STATE, Entry, read_entry

WITHHELD = "A step is not shown, as a member has deleted their data. See `/status` and `/encounter log`."


@dataclass
class _Rewritten:
    step: int
    stand_in: int
    state: bytes = b""
    in_prompts: bool = False  # they gave a goal or an attempt, which the posts of later steps repeat
    waiting: str = "[]"
    entries: dict[int, bytes] = field(default_factory=dict)  # by step, and only those that change
    ways_back: dict[int, bytes] = field(default_factory=dict)


async def redact(database: Database, encounter: int, member: int) -> int | None:
    """Gives the id that now stands for them, if they had any part in it."""
    [(guild,)] = await database.rows("SELECT max(guild) FROM encounters WHERE id = ?", encounter)
    try:
        rewritten = await lanes.patiently(guild, partial(_rewrite, database.path, encounter, member))
    except (ValueError, TypeError, zlib.error) as error:
        raise Unreadable(encounter) from error
    if rewritten is None:
        return None
    await database.write(lambda connection: _save(connection, encounter, member, rewritten))
    return rewritten.stand_in


def _entry(stored: bytes) -> Entry:
    work.breathe()
    return read_entry(zlib.decompress(stored))


def _rewrite(path: Path, encounter: int, member: int) -> _Rewritten | None:
    with closing(sqlite3.connect(path)) as connection:  # its own, so that no suggestion waits behind a long log
        connection.execute("BEGIN")
        query = "SELECT step, format, state, body FROM encounters JOIN packs ON digest = pack WHERE id = ?"
        row = connection.execute(query, (encounter,)).fetchone()
        query = "SELECT number, user, entry, way_back FROM steps WHERE encounter = ? ORDER BY number"
        steps = connection.execute(query, (encounter,)).fetchall()
    # Finding the digits proves nothing, but not finding them saves parsing most of a server's fights.
    if not any(user == member or b"%d" % member in zlib.decompress(entry) for _, user, entry, _ in steps):
        return None
    latest, version, state, pack = row
    if version != FORMAT:
        raise Unreadable(encounter)
    # Each entry is read again below: a whole log's events at once would slow every garbage collection.
    log = [(user, _entry(stored).command) for _, user, stored, _ in steps]
    if not any(user == member or member in users_in(command) for user, command in log):
        return None
    forgetting = Forgetting(read_stored(pack), log, member)
    found = _Rewritten(latest, forgetting.stand_in)
    stored = {number: way_back for number, _, _, way_back in steps}
    for number, user, compressed, way_back in steps:
        entry = _entry(compressed)
        if way_back:
            first = ways_back.first_of_run(number)
            earlier = forgetting.state(STATE.validate_json(ways_back.decompress(way_back, stored.get(first))))
            found.ways_back[number] = ways_back.compress(STATE.dump_json(earlier), found.ways_back.get(first))
        if (cleaned := forgetting.entry(user, entry)) != entry:
            found.entries[number] = zlib.compress(ENTRY.dump_json(cleaned), 3)
            asks = any(isinstance(event, RulingAsked) for event in entry.events)
            found.in_prompts |= asks or isinstance(entry.command, Start | SetCue)
    now = forgetting.state(STATE.validate_json(state))
    found.state, found.waiting = STATE.dump_json(now), json.dumps(now.awaited)
    return found


def _save(connection: sqlite3.Connection, encounter: int, member: int, new: _Rewritten) -> None:
    query = (
        "UPDATE encounters SET state = ?, waiting = ?, "
        "unwilling = (SELECT json_group_array(value) FROM json_each(unwilling) WHERE value != ?) "
        "WHERE id = ? AND step = ?"
    )
    if not connection.execute(query, (new.state, new.waiting, member, encounter, new.step)).rowcount:
        raise StoreError("it changed meanwhile")
    # One statement a step, since each rewrites the whole row.
    connection.executemany(
        "UPDATE steps SET user = iif(user = ?1, ?2, user), entry = coalesce(?3, entry), "
        "way_back = coalesce(?4, way_back) WHERE encounter = ?5 AND number = ?6",
        [
            (member, new.stand_in, new.entries.get(number), new.ways_back.get(number), encounter, number)
            for number in sorted({*new.entries, *new.ways_back})
        ],
    )
    connection.execute("UPDATE steps SET user = ? WHERE encounter = ? AND user = ?", (new.stand_in, encounter, member))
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
