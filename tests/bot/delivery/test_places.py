"""Channels and threads in which the bot cannot do all that it needs to."""

import discord
import simcord

from tests.support.faults import HOUR, duel, fail, posts
from tests.support.table import text_of


async def move_to_thread(table, kind=discord.ChannelType.public_thread):
    thread = table.env.backend.create_thread(table.channel.id, "Ambush", table.gm.id, type=kind.value)
    table.channel = simcord.ChannelHandle(table.env, table.guild, thread)
    await table.env.settle()


async def test_a_private_thread_must_have_the_bot_in_it(table):
    as_invited = {table.bot.user: discord.PermissionOverwrite(manage_threads=False)}
    table.channel = table.guild.create_text_channel("tales", overwrites=as_invited)
    await move_to_thread(table, discord.ChannelType.private_thread)
    assert "Mention me" in await table.private(table.gm, "encounter start")
    table.env.backend.add_thread_member(table.channel.id, table.bot.user.id)
    await table.public(table.gm, "encounter start")


async def test_a_thread_that_closes_is_reopened_once_for_each_step(table):
    async def archive(**more):
        before = len(table.channel.history())
        for state in ({"archived": False}, {"archived": True, **more}):
            table.env.backend.edit_channel(table.channel.id, {}, thread_metadata=state)
            await table.env.settle()
        return [each.content for each in table.channel.history()[before:]]

    await move_to_thread(table)
    await duel(table)
    await table.public(table.gm, "encounter settings", deadline="off")
    fail(table, posts(table), 503, times=1)
    assert await archive() == []
    (notice,) = await archive()
    assert "send any message" in notice
    assert await archive() == []
    await table.public(table.ada, "defend")
    assert await archive() == [notice]
    await table.public(table.bram, "defend")
    assert await archive(locked=True) == []


async def test_without_embed_links_the_fight_pauses_and_no_result_is_lost(table):
    async def embed_links(*, allowed):
        overwrite = simcord.backend.models.Overwrite(
            table.bot.user.id, 1, deny=discord.Permissions(embed_links=not allowed).value
        )
        table.env.backend.set_overwrite(table.channel.id, overwrite)
        await table.env.settle()

    await duel(table)
    await embed_links(allowed=False)
    told = await table.run(table.ada, "defend")
    assert told.ephemeral and "Embed Links" in text_of(told) and "/encounter resume" in text_of(told)
    await table.env.advance_time(30 * HOUR)
    assert (await table.state()).paused == "unreachable"
    assert "Embed Links" in await table.private(table.gm, "encounter resume")
    before = len(table.channel.history())
    await embed_links(allowed=True)
    await table.public(table.gm, "encounter resume")
    assert any("Ada braces" in text_of(each) for each in table.channel.history()[before:])
