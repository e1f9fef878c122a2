import logging

import pytest

from tests.support.table import open_table


@pytest.fixture
async def table(tmp_path, caplog):
    """Fails on any logged error, since discord.py only logs those of buttons. A test that expects one clears it."""
    async with open_table(tmp_path / "fleshwound.db") as table:
        yield table
        table.env.raise_errors()
    assert not [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
