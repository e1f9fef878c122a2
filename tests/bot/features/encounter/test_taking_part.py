"""Who may join, how many encounters a member may start, and fights whose place is gone."""

import discord
import pytest
import simcord

from bot.db import acceptances, join_requests
from bot.db.servers import Server, save_server
from rules.content.core import core_pack
from rules.flow.lineup import MAX_EVER_ADDED
from rules.model.commands import Add, Narrate, Remove, Start
from rules.model.settings import TableSettings
from rules.resolver import resolve, start
from rules.session import consent
from rules.session.authority import require_admission
from rules.session.session import Caller
from rules.util.refusal import Refusal
from tests.support.faults import fail, posts, requests
from tests.support.table import labels, text_of


def notices(table):
    return [each for each in table.channel.history() if "Let in" in labels(each)]


async def asks(table, member, character, **options):
    assert "GM's say" in await table.private(member, "join", character=character, **options)
    return notices(table)[-1]


async def test_a_latecomer_waits_for_the_gm_who_is_pinged_once(table):
    await table.ambush()
    notice = await asks(table, table.stranger, "Cato")
    assert table.pinged(notice) == {table.gm.id}
    await asks(table, table.stranger, "Cato")
    assert not table.pinged(await asks(table, table.stranger, "Dara"))
    await table.restart()
    cato, dara = notices(table)
    assert len(await join_requests.waiting(table.bot.database, table.guild.id)) == 2
    for member in (table.stranger, table.ada):
        assert "Only this encounter's GM" in text_of(await member.click(cato, label="Let in"))
    await table.gm.click(cato, label="Let in")
    await table.gm.click(dara, label="Refuse")
    assert (await table.who("Cato")).keeper == table.stranger.id and not notices(table)
    assert not table.pinged(await asks(table, table.stranger, "Dara"))
    await table.public(table.gm, "encounter end")
    assert not notices(table)


async def test_before_the_fight_only_another_side_or_a_removed_player_asks(table):
    await table.gather()
    await asks(table, table.stranger, "Cato", side="Foes")
    await table.private(table.stranger, "leave")
    assert not notices(table)
    await table.public(table.gm, "encounter remove", who="Ada")
    await table.public(table.gm, "encounter undo")
    await table.public(table.ada, "leave")
    await table.public(table.ada, "join", character="Ada", side="party")
    await table.public(table.gm, "gm wound", who="Bram", where="left leg")
    await table.public(table.bram, "leave")
    await asks(table, table.bram, "Bram")
    await table.public(table.gm, "encounter remove", who="Ada")
    assert "removed by a GM" in text_of(await asks(table, table.ada, "Dara"))
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    await asks(table, table.ada, "Dara")


async def test_an_invitation_lets_in_one_character_on_its_side(table):
    await table.ambush()
    await table.public(table.gm, "encounter enrol", member=table.stranger)
    await asks(table, table.stranger, "Cato", side="Foes")
    await table.public(table.stranger, "join", character="Cato")
    assert not notices(table)
    await asks(table, table.stranger, "Dara")


async def test_the_dead_do_not_come_back_by_deleting_their_data(table):
    await table.ambush()
    await table.public(table.gm, "gm state", who="Ada", state="dead")
    await table.public(table.ada, "leave")
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    assert "Another Ada left" in text_of(await asks(table, table.ada, "Ada"))


async def test_a_gm_lets_in_only_the_sheet_that_they_were_shown(table):
    await table.ambush()
    await table.run(table.stranger, "character create", name="Wren", archetype="Cato")
    fail(table, posts(table), 503, times=1)
    await table.private(table.stranger, "join", character="Wren")
    await table.restart()
    await table.run(table.stranger, "character edit", character="Wren", mws=100)
    assert "has changed" in text_of(await table.gm.click(notices(table)[0], label="Let in"))
    assert len((await table.state()).roster) == 4 and not notices(table)


def test_whoever_left_before_the_fight_uses_up_nothing():
    pack, (state, _) = core_pack(), start(Start(title="Mill", gm=1000, seed=1))
    wolves = Add(sheet=pack.creatures["wolf"], side="Foes", npc=True, count=3)
    state, _ = resolve(pack, state, wolves.model_copy(update={"count": 1}))
    state, _ = resolve(pack, state, Remove(who=0))
    state.combatants = [state.combatants[0].copy() for _ in range(MAX_EVER_ADDED)]
    for place, who in enumerate(state.combatants):
        who.id = place
    after, _ = resolve(pack, state, wolves)
    assert [who.name for who in after.roster] == ["Wolf 1", "Wolf 2", "Wolf 3"]
    assert after.combatants[:MAX_EVER_ADDED] == state.combatants  # the log goes on naming them
    join = Add(sheet=pack.characters["ada"], side="Party", npc=False, owner=2000)
    state.combatants[0].keeper = 2000
    require_admission(state, Caller(3000), join)
    with pytest.raises(Refusal, match="come and gone"):
        require_admission(state, Caller(2000), join)
    for who in state.combatants:
        who.removed_as = "standing"
    with pytest.raises(Refusal, match=f"Up to {MAX_EVER_ADDED}"):
        resolve(pack, state, wolves)


async def test_a_member_starts_only_so_many_and_a_servers_gm_can_end_them(table, monkeypatch):
    monkeypatch.setattr(consent, "MAX_STARTED", 1)
    owner, home = table.member("Owner", manage_guild=True), table.channel
    await table.public(table.stranger, "encounter start")
    await table.public(table.stranger, "encounter end")
    table.channel = table.guild.create_text_channel(
        "den", overwrites={owner: discord.PermissionOverwrite(view_channel=False)}
    )
    await table.run(table.stranger, "encounter start", title="Secret", private=True)
    table.channel = home
    for command in ("encounter start", "encounter undo"):
        assert "1 live encounters" in await table.private(table.stranger, command)
    assert "no live fight" in await table.private(table.ada, "encounter list")
    listed = await table.run(owner, "encounter list")
    assert "Secret" not in text_of(listed)
    asked = await table.choose(owner, listed, "End", "")
    assert str(table.stranger.id) in text_of(asked) and "Secret" not in text_of(asked)
    await owner.click(asked.response, label="End it")
    await table.public(table.stranger, "encounter start")


@pytest.mark.parametrize("how", ["thread", "parent", "while off"])
async def test_a_deleted_place_ends_its_fight_and_frees_its_characters(table, how):
    backend, parent = table.env.backend, table.channel
    await table.run(table.member("Owner", manage_guild=True), "gm server", carry=True)
    thread = backend.create_thread(parent.id, "Ambush", table.gm.id, type=discord.ChannelType.public_thread.value)
    table.channel = simcord.ChannelHandle(table.env, table.guild, thread)
    await table.env.settle()
    await table.ambush()
    if how == "thread":
        backend.delete_channel(thread.id)
    else:
        backend.edit_channel(thread.id, {}, thread_metadata={"archived": True, "locked": True})
        await table.restart()
        assert (await table.state()).phase == "running"
        with pytest.MonkeyPatch.context() as unheard:
            unheard.setattr(backend, "emit", lambda *_, **__: None)
            backend.delete_channel(thread.id)
        table.bot.get_guild(table.guild.id)._threads.clear()
        await table.restart() if how == "while off" else backend.delete_channel(parent.id)
    await table.env.settle()
    assert (await table.state()).phase == "ended"
    table.channel = table.guild.create_text_channel("next")
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")


async def test_a_server_that_a_new_session_omits_has_removed_the_bot(table):
    kept = table.env.create_guild("Kept")
    await table.public(table.gm, "encounter start")
    user = {"id": table.bot.user.id, "username": "bot", "discriminator": "0", "avatar": None}
    ready = {"shard": [0, 1], "user": user, "guilds": [{"id": str(kept.id), "unavailable": True}]}
    with table.env.time_context():
        table.bot._connection.parsers["READY"](ready)
    await table.env.advance_time(5)
    assert await table.bot.database.rows("SELECT guild FROM removals") == [(table.guild.id,)]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("gm state", {"state": "dead"}),
        ("gm set", {"resource": "pain", "value": "2"}),
        ("gm status", {"status": "Paralysis"}),
    ],
)
async def test_leaving_the_setup_wipes_nothing_that_the_gm_did(table, command, options):
    await table.gather()
    await table.public(table.gm, command, who="Ada", **options)
    await table.public(table.ada, "leave")
    await asks(table, table.ada, "Ada")
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    await asks(table, table.ada, "Ada")


@pytest.mark.parametrize(("status", "code"), [(503, 0), (403, 50001), (403, 50013), (404, 10003)])
async def test_an_outage_or_a_lost_permission_ends_no_fight(monkeypatch, table, status, code):
    monkeypatch.setattr("bot.app.SECONDS_TO_FINISH", 0.1)  # closing waits for the post that cannot be sent
    await table.ambush()
    channel = table.channel.id
    table.bot.get_guild(table.guild.id).unavailable = code == 10003
    fail(table, ("*", f"/channels/{channel}*"), status, code)
    with table.env.time_context():
        await table.bot.referee.submit(channel, Caller(table.gm.id), lambda _: Narrate(text="Rain."))
        table.bot.outbox.check_exists(channel, lambda: table.bot.fetch_channel(channel))
    await table.env.advance_time(20)
    assert requests(table, ("GET", f"/channels/{channel}"))
    assert (await table.state()).phase == "running"


@pytest.mark.parametrize("asks_again", [False, True])
async def test_to_be_let_in_accepts_only_the_gms_whom_the_player_asked(table, asks_again):
    database, guild, heir = table.bot.database, table.guild.id, table.member("Heir")
    await save_server(database, guild, Server(settings=TableSettings(carry=True)))
    await table.ambush()
    notice = await asks(table, table.stranger, "Cato")
    await table.public(table.gm, "gm appoint", member=heir)
    await table.public(heir, "gm appoint", member=table.gm, gm=False)
    if asks_again:
        await asks(table, table.stranger, "Cato")
    await heir.click(notice, label="Let in")
    assert await acceptances.gms_of(database, guild, table.stranger.id) == ([heir.id] if asks_again else [])
    assert (await table.who("Cato")).sparring is not asks_again
