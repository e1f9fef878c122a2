import asyncio
import sqlite3
from contextlib import closing

from benchmarks.log_replay import replay
from bot.cli import main
from tests.bot.features.privacy.test_keeping_data import everything_in, sql
from tests.support.table import channel_text, text_of

DAY = 24 * 3600


async def delete(table, member):
    asked = await table.run(member, "data delete")
    return text_of(await member.click(asked.response, label="Delete for good"))


def kept(table):
    files = b"".join(each.read_bytes() for each in table.database.parent.glob(f"{table.database.name}*"))
    return files.decode("latin-1") + everything_in(table.database)


async def assert_replays(table):
    session = await table.session()
    log = [logged.entry.command for logged in await table.bot.encounters.log(session.id)]
    assert replay(session.pack, log) == session.encounter


async def test_a_player_goes_and_the_words_of_others_stay(table):
    await table.ambush()
    await table.run(table.ada, "orders standing", action="defend", say="Quince")
    await table.public(table.ada, "defend", say="Medlar")
    await table.public(table.gm, "encounter undo")
    await table.public(table.bram, "defend", say=f"Damson {table.ada.id}")
    assert await delete(table, table.ada) == "It is deleted."
    assert "Quince" not in kept(table) and "Medlar" not in kept(table)
    assert f"Damson {table.ada.id}" in kept(table)
    assert (await table.state()).awaited == [table.bram.id]
    assert f"<@{table.gm.id}>, a member has deleted their data" in channel_text(table)
    await assert_replays(table)
    await table.public(table.gm, "encounter undo")
    await table.public(table.gm, "encounter undo")
    await assert_replays(table)
    assert "<@1>" not in channel_text(table)


async def test_the_only_gm_goes_with_their_cues_and_then_a_player(table):
    await table.ambush()
    await table.run(table.gm, "gm narrate", text="Quince", when="round 1")
    await table.run(table.gm, "gm narrate", text="Medlar", when="round 9")
    await table.public(table.gm, "defend", as_="Ada", say="Sloe")
    await table.public(table.bram, "defend", say="Damson")
    assert "Quince" in channel_text(table)
    assert await delete(table, table.gm) == "It is deleted."
    assert not [each for each in ("Quince", "Medlar", "Sloe", str(table.gm.id)) if each in kept(table)]
    assert "Damson" in kept(table) and "only GM has deleted" in channel_text(table)
    assert await delete(table, table.ada) == "It is deleted."
    paused = await table.public(table.member("Owner", manage_guild=True), "encounter pause")
    assert "Any GM of this server, the fight is paused" in text_of(paused)
    await assert_replays(table)


async def test_what_fails_is_named_and_the_rest_goes(table):
    await table.private(table.ada, "character create", name="Wren", archetype="Cato")
    await table.gather()
    sql(table.database, "UPDATE encounters SET state = x'00ff'")
    await table.bot.database.write(lambda connection: connection.execute("PRAGMA busy_timeout = 10").fetchall())
    with closing(sqlite3.connect(table.database)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM steps").fetchall()
        answer = await delete(table, table.ada)
    assert "it is damaged" in answer and "another program is reading" in answer
    assert sql(table.database, "SELECT owner FROM characters UNION SELECT player FROM acceptances") == [
        (table.bram.id,)
    ]


async def test_words_in_free_pages_go_at_the_next_start_if_the_file_is_large(table):
    table.bot.database.most_bytes_to_rebuild = 0
    with closing(sqlite3.connect(table.database)) as earlier:
        earlier.executescript(
            f"PRAGMA secure_delete = OFF; INSERT INTO packs VALUES ('x', '{'Quince' * 9000}'); DELETE FROM packs;"
        )
    await delete(table, table.ada)
    assert "Quince" in kept(table)
    await table.restart()
    assert "Quince" not in kept(table)


async def test_a_host_erases_and_prunes(table, capsys):
    async def host(*arguments):
        return await asyncio.to_thread(main, [*map(str, arguments), "--database", str(table.database)])

    await table.ambush()
    await table.public(table.ada, "defend", say="Quince")
    await table.bot.close()
    assert await host("erase", "--member", table.ada.id) == 0
    assert "Quince" not in kept(table)
    assert await host("prune", "--days", 0) == 0
    await table.restart()
    assert "a member has deleted their data" in channel_text(table)
    await table.public(table.gm, "encounter end")
    await table.bot.close()
    for days, left in ((1, 1), (0, 0)):
        sql(table.database, "UPDATE steps SET at = unixepoch() - 3600")
        assert await host("prune", "--days", days) == 0
        assert sql(table.database, "SELECT count(*) FROM encounters") == [(left,)]
    assert await host("erase", "--server", table.guild.id) == 0
    assert await host("erase", "--server", table.guild.id) == 1
    assert "Nothing is stored" in capsys.readouterr().err


async def test_a_servers_data_goes_thirty_days_after_the_bot_does(table):
    await table.private(table.ada, "character create", name="Wren", archetype="Cato")
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    await table.env.advance_time(29 * DAY)
    assert "Wren" in kept(table)
    await table.env.advance_time(DAY + 60)
    assert "Wren" not in kept(table)


async def test_a_removal_is_noticed_at_the_start_but_not_by_another_bot(table):
    await table.private(table.ada, "character create", name="Wren", archetype="Cato")
    [(bot,)] = sql(table.database, "SELECT bot FROM housekeeping")
    sql(table.database, "INSERT INTO servers (guild, settings) VALUES (5555, '{}')")
    sql(table.database, "UPDATE housekeeping SET bot = 7777")
    await table.restart()
    assert sql(table.database, "SELECT guild FROM removals") == []
    sql(table.database, "UPDATE housekeeping SET bot = ?", bot)
    sql(table.database, "INSERT INTO removals VALUES (?, 0)", table.guild.id)  # which has added the bot again
    await table.restart()
    assert sql(table.database, "SELECT guild FROM removals") == [(5555,)]
    assert "Wren" in kept(table)
