"""Every release's database must open, whole, and play on. These files are never made again."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.db import carried, house_rules, portraits, servers
from bot.delivery.outgoing import OutgoingMessage
from bot.features.characters.store import approvals, roster
from bot.features.dice.store import secret_lines
from bot.features.encounter import store as saved
from bot.framework.messages.post import Button, Menu, Option, Post
from rules.model.saved import SavedEncounter
from tests.support.paths import FIXTURES
from tests.support.table import channel_text, text_of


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


@pytest.mark.parametrize("release", ["release-1.db", "release-2.db", "release-3.db"])
async def test_a_released_database_opens_and_plays_on(table, release):
    await move_in(table, FIXTURES / release)
    database, guild, manager = table.bot.database, table.guild.id, table.member("Owner", manage_guild=True)
    session, ada, bram = await table.session(), await table.who("Ada"), await table.who("Bram")
    gm = session.encounter.gms[0]
    assert (session.encounter.title, session.encounter.round) == ("Toll Road", 1)
    assert "grazed_leg" in session.scene.body(bram).effects
    assert bram.standing_orders and (await table.who("Bandit Chief")).hidden
    assert (await servers.server(database, guild)).settings.carry
    assert await roster.characters(database, guild, ada.owner)
    assert (await carried.carried_by(database, guild, bram.owner, "Bram")).wounds
    presets = [await saved.body_of(database, each) for each in await saved.headings(database, guild, gm, "encounter")]
    assert [SavedEncounter.model_validate_json(body) for body in presets] and await saved.creatures(database, guild, gm)
    assert await table.bot.encounters.accepted_by(guild, gm) == {ada.owner, bram.owner}  # so the campaign goes on
    assert (bram.owner, "bram") in [(each.owner, each.key) for each in await carried.fighters(database, guild)]
    assert "frozen_ford" in (await house_rules.active_pack(database, guild)).encounters
    assert (await table.run(manager, "encounter log")).response.attachments

    [owed] = [message for message in table.channel.history() if "It starts to snow" in text_of(message)]
    for label in ("Status", "Map", "Attack", "Cards") if release == "release-1.db" else ():
        assert (await manager.click(owed, label=label)).ephemeral
    await table.public(manager, "encounter undo")
    for _ in range(200):
        state = await table.state()
        if state.phase == "ended":
            break
        await table.public(manager, "encounter resume" if state.paused or state.attempt else "encounter skip")
    assert state.winner == "Foes"


async def test_what_release_2_added_is_there_and_takes_effect(table):
    await move_in(table, FIXTURES / "release-2.db")
    database, guild, manager = table.bot.database, table.guild.id, table.member("Owner", manage_guild=True)
    session, ada, bram = await table.session(), await table.who("Ada"), await table.who("Bram")
    assert session.scene.ground[6, 0].name == "Water" and bram.drafts == ("I wait for my moment.",)
    assert await portraits.get(database, guild, ada.owner, "character:wren")
    assert len(await approvals.of_member(database, guild, bram.owner)) == 1
    assert session.encounter.attempt.actor == ada.id
    await table.public(manager, "encounter resume")
    assert "Hold the road" in await table.private(manager, "gm cues")
    assert "Frozen" in await table.private(manager, "status", who="Bram")
    await table.public(manager, "encounter settings", npcs="manual")
    while (await table.state()).round < 3:
        await table.public(manager, "defend", as_=(await table.waiting())[0])
    assert "A horn sounds." in channel_text(table) and "I wait for my moment." in channel_text(table)


async def test_what_release_3_added_is_there_and_takes_effect(table):
    await move_in(table, FIXTURES / "release-3.db")
    database, manager, session = table.bot.database, table.member("Owner", manage_guild=True), await table.session()
    encounter, archer = session.encounter, await table.who("Bandit Archer")
    assert await database.rows("SELECT 1 FROM art WHERE digest = ?", encounter.art.digest)
    assert [door.state for door in encounter.doors] == ["locked"] and not session.scene.grid.in_sight((0, 0), (3, 0))
    assert ("left_arm", "thumb") in session.scene.body(archer).lost and await secret_lines(database, session.id)
    assert "Gold watch" in await table.private(manager, "status", who="Ada")
    await table.public(manager, "encounter resume")
    await table.public(manager, "encounter settings", npcs="manual")
    await table.public(manager, "gm map", door="1", state="open")
    while (await table.state()).round < 4:
        await table.public(manager, "defend", as_=(await table.waiting())[0])
    assert "Rats pour out." in channel_text(table) and "smoke" not in (await table.state()).terrain


async def test_a_released_fight_says_what_its_rules_lack(table):
    await move_in(table, FIXTURES / "release-1.db")
    manager = table.member("Owner", manage_guild=True)
    for command, options in [
        ("aid", {"as_": "Ada"}),
        ("defend", {"as_": "Ada", "ally": "Bram"}),
        ("play-card", {"as_": "Ada", "card": "grapple"}),
        ("orders queue", {"as_": "Ada", "action": "first aid on Bram"}),
        ("orders queue", {"as_": "Ada", "action": "defend Bram"}),
        ("gm give", {"who": "Ada", "item": "Bandage"}),
    ]:
        assert "The rules that this fight began with have no" in await table.private(manager, command, **options)


async def press(table, member, custom_id, value=None):
    """Posts a control with an id as release 1 wrote it, and uses it."""
    options = [Option(label="It", value=value or "")]
    row = Menu(placeholder="Old", id=custom_id, options=options) if value else [Button(label="Old", id=custom_id)]
    await OutgoingMessage(Post(content="Release 1", rows=[row])).send(
        table.bot.get_partial_messageable(table.channel.id).send
    )
    message = table.channel.last_message
    result = await (
        member.select(message, [value], custom_id=custom_id) if value else member.click(message, label="Old")
    )
    return text_of(result)


async def test_every_control_that_release_1_posted_still_does_its_job(table):
    await move_in(table, FIXTURES / "release-1.db")
    owner, pressed = table.member("Owner", manage_guild=True), set()
    ada, foe = (await table.who("Ada")).id, (await table.who("Bandit Chief")).id
    await table.public(owner, "encounter settings", order="strict", npcs="manual")
    await table.public(owner, "gm place", who="Ada", at="A1")
    await table.run(owner, "gm place", who="Bandit Chief", at="B1")

    async def expect(words, template, value=None):
        session = await table.session()
        turn = session.encounter.turn_of(session.encounter.combatants[ada])
        custom_id = template.format(e=session.id, step=session.step, who=ada, turn=turn and turn.id)
        assert words in await press(table, owner, custom_id, value), custom_id
        pressed.add(custom_id.split(":")[1])

    async def skip_to_ada():
        while "Ada" not in await table.waiting():
            await table.public(owner, "encounter skip")

    await skip_to_ada()
    await expect("**Attack:**", "fw:attack:{e}:{turn}:{turn}")
    await expect("**Move:**", "fw:move:{e}:{turn}:{turn}")
    await expect("Ada's hand", "fw:cards:{e}:{turn}:{turn}")
    await expect("**Attack:**", "fw:actor:{e}:attack:0", str((await table.state()).turn_of(await table.who("Ada")).id))
    await expect("Leave this fight", "fw:card:{e}:{turn}:0:o0", "surrender")
    await expect("Ada's hand", "fw:open:{e}:{turn}:0::0")
    await expect("Aiming at Bandit Chief", "fw:aim:{e}:{turn}:0:a0", f"attack,{foe},")
    await expect("Aiming at Bandit Chief", f"fw:aim:{{e}}:{{turn}}:0::attack,{foe},")
    await expect("Toll Road", "fw:status:{e}:{turn}:{turn}")
    await expect("Toll Road", "fw:look:{e}::0")
    await expect("Stats and gear", "fw:look:{e}:{who}:0")
    await expect("Stats and gear", "fw:examine:{e}:0", str(ada))
    await expect("Hands", "fw:see:{e}:0")
    await expect("Map A1:N10", "fw:map:{e}::0")
    await expect("Where Ada can go", "fw:map:{e}:{who}:0")
    await expect("initiative", "fw:why:{e}:4")
    await expect("initiative", "fw:why:{e}:4:0")
    await expect("Your first turn", "fw:help:guide/first_turn:0")
    await expect("Wounds", "fw:topic:main", "rule/wounds")

    await expect("Whose orders?", "fw:orders:{e}")
    await expect("Orders for Ada", "fw:order_whose:{e}:0", str(ada))
    await expect("Orders for Ada", "fw:order_show:{e}:{who}")
    await expect("Do what?", "fw:order_new:{e}:{who}:standing")
    await expect("Attack", "fw:order_card:{e}:{who}:standing:0", "attack")
    await expect("aiming at the head", "fw:order_draft:{e}:{who}:standing:0", "attack,nearest,head")
    await expect("If no enemy is next to me: Defend", "fw:order_add:{e}:{who}:standing:0", "defend,,;3")
    await expect("If my pain is past 40%: Pass", "fw:order_add:{e}:{who}:standing:0", "pass,,;10")
    await expect("1. If my pain", "fw:order_drop:{e}:{who}", "standing,b1a8b875")
    await expect("Orders for Ada", "fw:order_confirm:{e}:{who}")
    await expect("Coward", "fw:order_tactics:{e}:{who}", "coward")
    await expect("1. Defend", f"fw:q:{{e}}:{foe}:defend,,")

    await expect("moves to A2", "fw:do:{e}:{turn}:0:s0-0", "move,A2,")
    await expect("passes", "fw:do:{e}:{turn}:1:pass,,")
    await skip_to_ada()
    await expect("Ada braces", "fw:defend:{e}:{turn}:{turn}")
    await table.public(owner, "encounter pause")
    await expect("The fight goes on", "fw:resume:{e}:{step}")
    await expect("wounded since that offer", "fw:draw:{e}:{step}")
    await expect("It is deleted", "fw:erase:mine")
    assert len(pressed) == 31
