"""Every release's database must open, whole, and play on. These files are never made again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.store import carried, house_rules, roster, saved, servers
from tests.support.table import text_of

FIXTURES = Path(__file__).parents[2] / "fixtures"


async def move_in(table, fixture):
    """Puts the fixture in the table's place. Only the ids of its server and channel are changed, to simcord's."""
    await table.bot.close()
    shutil.copy(fixture, table.database)
    with closing(sqlite3.connect(table.database)) as connection, connection:
        for (name,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            columns = {row[1] for row in connection.execute(f"PRAGMA table_info({name})")}
            for column in columns & {"guild", "channel"}:
                connection.execute(f"UPDATE {name} SET {column} = ?", (getattr(table, column).id,))
    await table.env.advance_time(3600)  # so that no new interaction has the id of an old one
    await table.restart()


@pytest.mark.parametrize("release", ["release-1.db"])
async def test_a_released_database_opens_and_plays_on(table, release):
    await move_in(table, FIXTURES / release)
    database, guild, manager = table.bot.database, table.guild.id, table.member("Owner", manage_guild=True)
    sitting, ada, bram = await table.sitting(), await table.who("Ada"), await table.who("Bram")
    gm = sitting.encounter.gms[0]
    assert (sitting.encounter.title, sitting.encounter.round) == ("Toll Road", 1)
    assert "grazed_leg" in sitting.scene.body(bram).effects
    assert bram.standing_orders and (await table.who("Bandit Chief")).hidden
    assert (await servers.server(database, guild)).settings.carry
    assert await roster.characters(database, guild, ada.owner)
    assert (await carried.carried_by(database, guild, bram.owner, "Bram")).wounds
    assert await saved.encounters(database, guild, gm) and await saved.creatures(database, guild, gm)
    assert "frozen_ford" in (await house_rules.active_pack(database, guild)).encounters
    assert (await table.run(manager, "encounter log")).response.attachments

    [owed] = [message for message in table.channel.history() if "It starts to snow" in text_of(message)]
    for label in ("Status", "Map", "Attack", "Cards"):
        assert (await manager.click(owed, label=label)).ephemeral
    await table.public(manager, "encounter undo")
    for _ in range(200):
        state = await table.state()
        if state.phase == "ended":
            break
        await table.public(manager, "encounter resume" if state.paused else "encounter skip")
    assert state.winner == "Foes"
