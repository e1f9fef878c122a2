"""Writes that come together share a transaction, and each still stands or falls alone."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.db.connection import Database
from rules.util.refusal import Refusal


@pytest.fixture
async def database(tmp_path):
    database = Database(tmp_path / "batches.db")
    await database.open()
    await database.change("CREATE TABLE notes (text UNIQUE)")
    yield database
    await database.close()


def note(database, text, **options):
    return database.change("INSERT INTO notes VALUES (?)", text, **options)


def on_disk(database):
    with closing(sqlite3.connect(database.path)) as connection:
        return [text for (text,) in connection.execute("SELECT text FROM notes ORDER BY rowid")]


async def traced(database):
    statements = []
    await database.write(lambda connection: connection.set_trace_callback(statements.append))
    statements.clear()
    return statements


@pytest.mark.parametrize(("durable", "setting"), [((False, True, False), "FULL"), ((False, False, False), "NORMAL")])
async def test_they_share_one_commit_which_is_durable_if_any_must_be(database, durable, setting):
    statements = await traced(database)
    await asyncio.gather(*(note(database, text, durable=each) for text, each in zip("abc", durable, strict=True)))
    assert on_disk(database) == ["a", "b", "c"]
    assert [each for each in statements if each.startswith(("PRAGMA", "COMMIT"))] == [
        f"PRAGMA synchronous = {setting}",
        "COMMIT",
    ]


async def test_one_that_fails_halfway_leaves_nothing_and_spares_the_others(database):
    def refused(connection):
        connection.execute("INSERT INTO notes VALUES ('half')")
        raise Refusal("stale", "No.")

    writes = note(database, "a"), database.write(refused), note(database, "a"), note(database, "b")
    answers = await asyncio.gather(*writes, return_exceptions=True)
    assert [type(each) for each in answers] == [int, Refusal, sqlite3.IntegrityError, int]
    assert on_disk(database) == ["a", "b"]


async def test_when_sqlite_undoes_the_whole_transaction_none_is_told_that_it_was_saved(database):
    undoing = database.change("INSERT OR ROLLBACK INTO notes VALUES ('a')")
    answers = await asyncio.gather(note(database, "a"), undoing, note(database, "b"), return_exceptions=True)
    assert [type(each) for each in answers] == [sqlite3.IntegrityError] * 3
    assert on_disk(database) == []
    assert await note(database, "c") == 1


async def test_a_commit_that_fails_fails_them_all(database):
    await database.change("CREATE TABLE replies (note REFERENCES notes (text) DEFERRABLE INITIALLY DEFERRED)")
    dangling = database.change("INSERT INTO replies VALUES ('nobody')")
    answers = await asyncio.gather(note(database, "a"), dangling, return_exceptions=True)
    assert [type(each) for each in answers] == [sqlite3.IntegrityError] * 2
    assert on_disk(database) == []


async def test_one_that_nobody_waits_for_is_still_done_before_closing(database):
    given_up, awaited = asyncio.create_task(note(database, "a")), asyncio.create_task(note(database, "b"))
    await asyncio.sleep(0)
    given_up.cancel()
    await database.close()
    assert await awaited == 1
    assert on_disk(database) == ["a", "b"]


async def test_a_read_that_fails_spares_the_others(database):
    reads = database.rows("SELECT nothing"), database.rows("SELECT 2")
    faulty, rows = await asyncio.gather(*reads, return_exceptions=True)
    assert isinstance(faulty, sqlite3.OperationalError) and rows == [(2,)]
