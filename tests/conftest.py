import asyncio
import gc
import logging
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot import workers
from bot.db.connection import Database
from tests.support.table import open_table


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test of the bot waits for part of its time."""
    return (os.cpu_count() or 1) + 1


def pytest_configure():
    """Keep the tests' databases in memory where there is room, since each step waits for the disk."""
    if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 2**30:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


def pytest_collection_finish():
    """Or the collector walks every imported module and collected test, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """A migrated file for each table to copy, which is much quicker than migrating its own."""

    async def make():
        database = Database(tmp_path_factory.mktemp("empty") / "fleshwound.db")
        await database.open()
        await database.close()
        return database.path

    with ThreadPoolExecutor() as apart:  # `asyncio.run` would clear this thread's event loop
        return apart.submit(asyncio.run, make()).result()


@pytest.fixture
def _idle_workers_stay(monkeypatch):
    """Starting a worker costs more than most tests do, so a bot that closes leaves idle ones for the next."""
    close = workers.close

    async def close_if_busy():
        if workers._pool.cache_info().currsize and workers._pool()._idle.qsize() < workers.WORKERS:
            await close()

    monkeypatch.setattr(workers, "close", close_if_busy)


@pytest.fixture
async def table(_idle_workers_stay, tmp_path, caplog, empty_database):
    """Fails on any logged error, since discord.py only logs those of buttons. A test that expects one clears it."""
    async with open_table(Path(shutil.copy(empty_database, tmp_path))) as table:
        yield table
        table.env.raise_errors()
    assert not [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture(autouse=True)
def _heavy_by_work_alone(monkeypatch):
    """On a busy machine the clock would send light jobs to a worker, out of reach of a test's patches."""
    monkeypatch.setattr("bot.workers.SECONDS_ON_THE_LOOP", 600)
