"""Stores each posted message's layout without people's words (its frame), so that an edit can put new words in."""

import json
import sqlite3
import zlib
from dataclasses import dataclass

from pydantic import TypeAdapter

from bot.db.connection import Database
from bot.framework.messages.frames import frame_of, gaps_in, words_shown
from bot.framework.messages.post import Embed, Post, Said

_FRAME, _SHOWN = TypeAdapter(list[Embed]), TypeAdapter(list[Said])


@dataclass
class Framed:
    message: int
    reply: bool
    shown: list[Said]
    frame: list[Embed]


def _packed(frame: list[Embed]) -> bytes:
    return zlib.compress(_FRAME.dump_json(frame, exclude_none=True), 3)


def keep(
    connection: sqlite3.Connection, key: tuple[int, int], message: int, post: Post, *, reply: bool = False
) -> None:
    """Keep the frame of a step's message, if it has a place for words."""
    if gaps_in(frame := post.frame or frame_of(post.embeds)):
        connection.execute(
            "REPLACE INTO frames SELECT ?, encounter, number, ?, ?, ? FROM steps WHERE encounter = ? AND number = ?",
            (message, reply, _SHOWN.dump_json(words_shown(post.embeds)).decode(), _packed(frame), *key),
        )


def reframe(connection: sqlite3.Connection, message: int, frame: list[Embed]) -> None:
    connection.execute("UPDATE frames SET frame = ? WHERE message = ?", (_packed(frame), message))


def drop(connection: sqlite3.Connection, encounter: int, steps: set[int] | None) -> None:
    """Drop the frames of these steps, or of all. Those of replies stay, since they hold none of the bot's lines."""
    connection.execute(
        "DELETE FROM frames WHERE encounter = ?1 AND NOT reply "
        "AND (?2 = 'null' OR step IN (SELECT value FROM json_each(?2)))",
        (encounter, json.dumps(None if steps is None else list(steps))),
    )


async def of_step(database: Database, encounter: int, step: int) -> list[Framed]:
    """Return a step's framed messages, oldest first."""
    query = "SELECT message, reply, shown, frame FROM frames WHERE encounter = ? AND step = ? ORDER BY message"
    return [
        Framed(message, bool(reply), _SHOWN.validate_json(shown), _FRAME.validate_json(zlib.decompress(frame)))
        for message, reply, shown, frame in await database.rows(query, encounter, step)
    ]


async def shows_words(database: Database, message: int) -> bool:
    return bool(await database.rows("SELECT 1 FROM frames WHERE message = ? AND shown != '[]'", message))


async def add_reply(database: Database, encounter: int, step: int, message: int, post: Post) -> None:
    def work(connection: sqlite3.Connection) -> None:
        keep(connection, (encounter, step), message, post, reply=True)
        # In case the step was undone while the reply was on its way.
        connection.execute("UPDATE steps SET marked = 0 WHERE encounter = ? AND number = ?", (encounter, step))

    await database.write(work, durable=False)


async def note_shown(database: Database, framed: Framed, shown: list[Said]) -> None:
    """Record what a message now shows. A reply with nothing left is gone."""
    framed.shown = shown
    if framed.reply and not shown:
        await database.change("DELETE FROM frames WHERE message = ?", framed.message, durable=False)
    else:
        query = "UPDATE frames SET shown = ? WHERE message = ?"
        await database.change(query, _SHOWN.dump_json(shown).decode(), framed.message, durable=False)
