import gc
import logging
import os

import pytest

from tests.support.table import open_table


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test of the bot waits for part of its time."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """Or the collector walks every imported module and collected test, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
async def table(tmp_path, caplog):
    """Fails on any logged error, since discord.py only logs those of buttons. A test that expects one clears it."""
    async with open_table(tmp_path / "fleshwound.db") as table:
        yield table
        table.env.raise_errors()
    assert not [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture(autouse=True)
def _heavy_by_work_alone(monkeypatch):
    """On a busy machine the clock would send light jobs to a worker, out of reach of a test's patches."""
    monkeypatch.setattr("bot.workers.SECONDS_ON_THE_LOOP", 600)
