import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks.log_replay import replay
from bot.cli import main
from bot.db import migrate, snapshots
from bot.db.connection import Database
from bot.db.errors import StoreError
from bot.framework.client import COMMANDS_A_MINUTE
from tests.support.table import text_of


def sql(path, query, *parameters):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(query, parameters).fetchall()


def everything_in(path):
    tables = [name for (name,) in sql(path, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    cells = [cell for table in tables for row in sql(path, f"SELECT * FROM {table}") for cell in row]
    stored = {(fight, step): blob for fight, step, blob in sql(path, "SELECT encounter, number, way_back FROM steps")}
    firsts = {blob: stored[fight, snapshots.first_of_run(step)] for (fight, step), blob in stored.items() if blob}
    packed = {cell for cell in cells if isinstance(cell, bytes) and cell[:1] == b"x"}
    return str([snapshots.decompress(cell, firsts.get(cell)) if cell in packed else cell for cell in cells])


def in_another_process(*arguments):
    return subprocess.run([sys.executable, "-m", "bot.cli", *map(str, arguments)], capture_output=True, text=True)


async def test_a_live_backup_is_restored_and_played_on(table, tmp_path):
    await table.ambush()
    await table.public(table.ada, "attack", target="Bandit 1")
    backed_up, backup = await table.state(), tmp_path / "backup.db"
    assert main(["backup", str(backup), "--database", str(table.database)]) == 0
    await table.public(table.gm, "encounter end")

    refused = in_another_process("restore", backup, "--database", table.database)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "another Fleshwound process" in refused.stderr
    refused = in_another_process("erase", "--member", table.ada.id, "--database", table.database)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "another Fleshwound process" in refused.stderr

    await table.bot.close()
    assert main(["restore", str(backup), "--database", str(table.database)]) == 0
    await table.restart()
    assert await table.state() == backed_up
    await table.public(table.bram, "defend")
    assert len(list(tmp_path.glob("fleshwound-replaced-*.db"))) == 1


async def test_a_second_process_cannot_open_the_file(table):
    code = "from bot.db.connection import *; import asyncio, sys; asyncio.run(Database(Path(sys.argv[1])).open())"
    second = subprocess.run([sys.executable, "-c", code, table.database], capture_output=True, text=True, timeout=60)  # noqa: ASYNC221
    assert second.stderr.endswith("another Fleshwound process is using it. Stop that one first.\n")


async def test_backup_and_restore_refuse_what_would_lose_data(table, tmp_path, capsys):
    other = tmp_path / "notes.db"
    sql(other, "CREATE TABLE notes (text)")
    assert main(["backup", str(other), "--database", str(table.database)]) == 1
    assert main(["backup", "--database", str(tmp_path / "absent.db")]) == 1
    assert main(["restore", str(other), "--database", str(tmp_path / "new.db")]) == 1
    complaints = capsys.readouterr().err.splitlines()
    for complaint, cause in zip(complaints, ["exists already", "no such file", "not a Fleshwound"], strict=True):
        assert cause in complaint
    with pytest.raises(StoreError, match="not a Fleshwound"):
        await Database(other).open()


async def test_a_migration_is_backed_up_first_and_a_newer_file_is_refused(table, tmp_path, monkeypatch):
    await table.ambush()
    known = migrate.scripts()
    with monkeypatch.context() as later_version:
        later_version.setattr(migrate, "scripts", lambda: [*known, "CREATE TABLE later (thing);"])
        await table.restart()
    [backup] = tmp_path.glob("fleshwound-schema*.db")
    assert sql(backup, "PRAGMA user_version") == [(len(known),)]
    assert sql(backup, "SELECT count(*) FROM encounters") == [(1,)]
    await table.public(table.ada, "defend")
    with pytest.raises(StoreError, match="newer Fleshwound"):
        await Database(table.database).open()


async def test_a_migration_that_fails_changes_nothing(table, monkeypatch):
    await table.ambush()
    await table.bot.close()
    known = migrate.scripts()
    monkeypatch.setattr(migrate, "scripts", lambda: [*known, "DELETE FROM steps; NONSENSE;"])
    with pytest.raises(StoreError):
        await Database(table.database).open()
    assert sql(table.database, "SELECT count(*) FROM steps") == [(5,)]


async def test_an_unreadable_encounter_leaves_the_others_running(table, caplog):
    await table.ambush()
    damaged, table.channel = table.channel, table.guild.create_text_channel("other")
    await table.ambush()
    sql(table.database, "UPDATE encounters SET state = x'00ff' WHERE channel = ?", damaged.id)
    await table.restart()
    await table.env.advance_time(25 * 3600)
    assert (await table.state()).round == 1
    table.channel = damaged
    assert "damaged" in text_of(await table.run(table.ada, "defend"))
    await table.public(table.member("Owner", manage_guild=True), "encounter start")
    assert sql(table.database, "SELECT count(*) FROM encounters") == [(3,)]
    caplog.clear()


async def test_a_member_deletes_their_data_and_the_fight_goes_on(table):
    await table.private(table.ada, "character create", name="Wren", archetype="Cato")
    await table.private(table.bram, "character create", name="Oak", archetype="Bram")
    await table.ambush()
    await table.public(table.ada, "defend", say="My own words")
    await table.run(table.ada, "orders standing", action="defend", say="My own orders")
    traces = [str(table.ada.id), "My own", "Wren"]
    asked = await table.run(table.ada, "data delete")
    assert all(trace in everything_in(table.database) for trace in traces)
    await table.ada.click(asked.response, label="Delete for good")
    kept = everything_in(table.database)
    assert "Oak" in kept and not any(trace in kept for trace in traces)
    await table.public(table.bram, "defend")
    session = await table.session()
    log = [logged.entry.command for logged in await table.bot.encounters.log(session.id)]
    assert replay(session.pack, log) == session.encounter


async def test_a_manager_deletes_a_servers_data_and_no_others(table):
    await table.private(table.ada, "character create", name="Wren", archetype="Cato")
    await table.ambush()
    elsewhere = table.env.create_guild("Elsewhere")
    await elsewhere.add_member(table.env.create_user("Far")).slash(
        elsewhere.create_text_channel("far"), "encounter start"
    )
    assert "Manage Server" in await table.private(table.gm, "data delete", scope="server")
    owner = table.member("Owner", manage_guild=True)
    old = await table.run(owner, "data delete", scope="server")
    await table.env.advance_time(3600)
    assert "too old" in text_of(await owner.click(old.response, label="Delete for good"))
    await owner.click((await table.run(owner, "data delete", scope="server")).response, label="Delete for good")
    kept = everything_in(table.database)
    assert str(elsewhere.id) in kept
    assert not any(str(each.id) in kept for each in (table.guild, table.channel, table.ada))


async def test_each_member_has_a_rate_limit(table):
    with table.env.time_context():
        assert all(table.bot.throttle.allows(table.guild.id, table.ada.id) for _ in range(COMMANDS_A_MINUTE))
    assert "300 commands a minute" in await table.private(table.ada, "encounter start")
    await table.public(table.gm, "encounter start")
    await table.env.advance_time(61)
    await table.public(table.ada, "join", character="Ada")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
async def test_only_their_owner_can_read_the_database_and_its_backups(table, tmp_path):
    await table.ambush()
    assert main(["backup", str(tmp_path / "backup.db"), "--database", str(table.database)]) == 0
    for file in (table.database, f"{table.database}-wal", tmp_path / "backup.db"):
        assert os.stat(file).st_mode & 0o777 == 0o600
