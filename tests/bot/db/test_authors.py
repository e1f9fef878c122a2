"""Words are deleted by their author, wherever they have gone, and older rows get their authors by migration."""

import json
import sqlite3
import zlib
from contextlib import closing

import pytest

from bot.db.migrate import scripts
from bot.db.snapshots import first_of_run, latest
from bot.features.privacy import redaction, store
from rules.content.core import core_pack
from rules.content.sheet import Sheet, Weapon
from rules.model.commands import Add, Pause, SetCue, Write
from rules.model.words import Paragraph
from rules.session.personal import Rewriter, signed
from rules.session.record import ENTRY, STATE
from rules.session.session import Caller
from tests.bot.db.test_released_databases import move_in
from tests.bot.features.privacy.test_erasure import delete, kept
from tests.bot.features.privacy.test_keeping_data import everything_in, sql
from tests.support.paths import FIXTURES
from tests.support.table import Table

GMS = ("Quince", "Medlar", "Sloe", "Rowan", "Bullace", "Greengage")
ADAS = ("Damson", "Mirabelle", "Pippin", "Russet", "Codling")


async def submit(table, member, command):
    await table.bot.referee.submit(
        table.channel.id, Caller(member.id), lambda now: signed(command, member.id, now.pack, now.encounter)
    )


async def wordy_fight(table):
    """The GM and Ada put words in every place that holds any. All three members say "Charge!"."""
    await table.gather()
    ogre = Sheet(name="Ogre", text="Bullace", weapon=Weapon(dp=1, damage=1, text="Greengage"))
    await submit(table, table.gm, Add(sheet=ogre, side="Foes", npc=True))
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.run(table.gm, "gm narrate", text="Quince", when="round 1")
    await table.run(table.gm, "gm goal", side="Party", when="round 9", text="Medlar")
    await table.public(table.gm, "encounter begin", ambush="Party")
    await table.public(table.gm, "encounter pause")  # its `reason`, unlike a check's, is nobody's words
    await table.public(table.gm, "encounter resume")
    await submit(table, table.gm, SetCue(when=(await table.state()).cues[-1].when, command=Pause()))
    ada = (await table.who("Ada")).id
    await table.run(table.ada, "orders standing", action="defend", say="Damson")
    await table.run(table.gm, "orders standing", as_="Ada", action="pass", say="Sloe")
    await table.run(table.bram, "orders standing", action="defend", say="Charge!")
    await table.public(table.ada, "say", text="Charge!")
    await table.public(table.gm, "gm narrate", text="Charge!")
    await submit(table, table.ada, Write(actor=ada, say="Mirabelle"))
    await submit(table, table.gm, Write(actor=ada, say="Mirabelle\n\nRowan", replaces=True))
    await table.public(table.ada, "defend", say="Pippin")
    await table.public(table.gm, "encounter undo")
    await table.public(table.ada, "say", text="Russet")
    await table.public(table.gm, "encounter undo")  # which shelves it
    await table.public(table.ada, "check", stat="per", reason="Codling")
    await table.env.advance_time(25 * 3600)  # so that their orders speak


async def history(table):
    """The log, the state and every snapshot's state, as their paragraphs with authors. It uses the snapshots up."""
    session, found = await table.session(), []
    values = [session.encounter, *(each.entry for each in await table.bot.encounters.log(session.id))]
    while snapshot := await table.bot.encounters.snapshot(session.id):
        step, state = snapshot
        state.shelved = {}  # an undo keeps the current drafts
        for who in state.combatants:
            who.drafts = ()
        values.append(state)
        sql(table.database, "UPDATE steps SET way_back = NULL WHERE number = ?", step)
    Rewriter(lambda each: found.append(each) or each)(values)
    return values, found


async def test_a_heavy_deletion_runs_in_a_worker_even_if_the_servers_queue_is_full(table, monkeypatch):
    await table.ambush()
    await table.public(table.ada, "defend", say="Quince")
    monkeypatch.setattr("bot.workers.UNITS_ON_THE_LOOP", 0)
    monkeypatch.setattr("bot.workers.MOST_WAITING", 0)
    monkeypatch.setattr(redaction, "read_entry", None)  # so that only another process can do it
    assert await redaction.redact(table.bot.database, (await table.session()).id, table.ada.id)
    entry = zlib.decompress(sql(table.database, "SELECT entry FROM steps WHERE number = 6")[0][0])
    assert b"[deleted]" in entry and b"Quince" not in entry


@pytest.mark.parametrize(("who", "gone", "left"), [("gm", GMS, ADAS), ("ada", ADAS, GMS)])
async def test_a_members_words_go_and_nobody_elses(table, who, gone, left):
    await wordy_fight(table)
    member = getattr(table, who)
    assert all(each in kept(table) for each in (*gone, str(member.id)))
    assert await delete(table, member) == "It is deleted."
    stored = kept(table)
    assert not [each for each in (*gone, str(member.id)) if each in stored]
    assert all(each in stored for each in left)
    _, paragraphs = await history(table)
    others = {table.gm.id, table.ada.id, table.bram.id} - {member.id}
    assert {each.author for each in paragraphs if each.text == "Charge!"} == others


async def test_the_migration_finds_the_authors_that_new_words_get(table, monkeypatch):
    await wordy_fight(table)
    encounter = (await table.session()).id
    steps = sql(table.database, "SELECT * FROM step_members")
    snapshots = {}
    with closing(sqlite3.connect(table.database)) as connection:  # and rolled back
        while found := latest(connection, encounter):
            snapshots[found[0]] = STATE.dump_json(found[1])
            connection.execute("UPDATE steps SET way_back = NULL WHERE number = ?", found[:1])
    expected = await history(table)
    assert Paragraph(table.ada.id, "Mirabelle") in expected[1] and len(snapshots) > 5

    def unsigned(dumped):
        plain = json.loads(dumped, object_hook=lambda each: {key: each[key] for key in each if key != "author"})
        return json.dumps(plain).encode()

    state, log = await table.state(), await table.bot.encounters.log(encounter)
    await table.bot.close()
    for each in log:
        first, snapshot = snapshots.get(first_of_run(each.number)), None
        if each.number in snapshots:
            compressor = zlib.compressobj(zdict=unsigned(first) if first and each.number % 12 != 2 else b"")
            snapshot = compressor.compress(unsigned(snapshots[each.number])) + compressor.flush()
        entry = zlib.compress(unsigned(ENTRY.dump_json(each.entry)))
        sql(table.database, "UPDATE steps SET entry = ?, way_back = ? WHERE number = ?", entry, snapshot, each.number)
    sql(table.database, "UPDATE encounters SET state = ?", unsigned(STATE.dump_json(state)))
    sql(table.database, "UPDATE packs SET body = ?", zlib.compress(core_pack().model_dump_json().encode()))
    for query in ("DROP TABLE step_members", "DROP TABLE snapshot_values", "PRAGMA user_version = 11"):
        sql(table.database, query)
    monkeypatch.setattr("bot.db.migrate.scripts", lambda: scripts()[:12])  # the later ones are in the file already
    await table.restart()
    assert sql(table.database, "SELECT * FROM step_members") == steps
    assert await history(table) == expected


async def test_words_go_even_if_the_resolver_raises(table, monkeypatch, caplog):
    await table.ambush()
    await table.public(table.ada, "defend", say="Quince")

    def broken(*_):
        raise ValueError("a rule has changed")

    monkeypatch.setattr("rules.resolver._dispatch", broken)
    assert await delete(table, table.ada) == "It is deleted."
    assert "Quince" not in kept(table) and str(table.ada.id) not in kept(table)
    assert "could not go on" in caplog.text
    caplog.clear()


async def test_a_deletion_reads_only_the_members_own_steps_and_no_snapshot(table):
    await table.ambush()
    await table.public(table.ada, "defend", say="Quince")
    await table.public(table.bram, "say", text="Medlar")
    sql(table.database, "UPDATE steps SET entry = x'00' WHERE user != ?", table.ada.id)
    sql(table.database, "UPDATE steps SET way_back = x'00'")
    assert await redaction.redact(table.bot.database, (await table.session()).id, table.ada.id)
    assert b"[deleted]" in zlib.decompress(sql(table.database, "SELECT entry FROM steps WHERE number = 6")[0][0])


async def test_an_exported_log_has_words_as_plain_text(table):
    await table.ambush()
    await table.public(table.ada, "defend", say="Quince")
    [*_, last] = await table.bot.encounters.log((await table.session()).id)
    assert ENTRY.dump_python(last.entry, mode="json")["command"]["say"] == "Quince"


@pytest.mark.parametrize(
    ("release", "who", "gone", "left"),
    [
        (1, "Ada", ["Hold the road!"], ["It starts to snow."]),
        (1, "GM", ["It starts to snow."], ["Hold the road!"]),
        (2, "Ada", ["Hold the road!", "I tell him", "character:ada"], ["I wait for my moment.", "A horn sounds."]),
        (2, "Bram", ["I wait for my moment."], ["Hold the road!", "I tell him", "It starts to snow."]),
        (2, "GM", ["It starts to snow.", "A horn sounds.", '"Hold the road"'], ["Hold the road!", "I wait for my"]),
    ],
)
async def test_a_member_is_deleted_from_a_released_database(table, release, who, gone, left):
    fixture = FIXTURES / f"release-{release}.db"
    table = Table(table.env, table.database)  # the first one's server and channel have the ids of the fixture's members
    await move_in(table, fixture)
    undoable = "SELECT encounter, number FROM steps WHERE way_back IS NOT NULL"
    with closing(sqlite3.connect(f"{fixture.as_uri()}?immutable=1", uri=True)) as released:
        assert sql(table.database, undoable) == released.execute(undoable).fetchall()
    member = (await table.state()).gms[0] if who == "GM" else (await table.who(who)).owner
    traces = [*gone, str(member)]
    assert all(each in everything_in(table.database) for each in traces)

    report = await store.erase_member(table.bot.database, table.bot.referee, [table.guild.id], member)
    assert not report.failures
    assert not [each for each in traces if each in kept(table)]
    assert all(each in kept(table) for each in left)

    manager = table.member("Owner", manage_guild=True)
    for _ in range(len(report.steps) + 3):  # back past the deletion, into the release's own snapshots
        await table.public(manager, "encounter undo")
    assert not [each for each in traces if each in kept(table)]
    began = (await table.state()).round
    while (state := await table.state()).round < began + 2 and state.phase != "ended":
        await table.public(manager, "encounter resume" if state.paused or state.attempt else "encounter skip")
    assert state.round > began
