import discord

from bot.features.encounter import store as saved
from rules.content.sheet import Sheet
from tests.support.table import text_of


async def test_the_list_shows_what_each_may_see_with_their_own_first(table):
    hall, guild = table.channel, table.guild
    await table.public(table.stranger, "encounter start", title="Picnic")
    table.channel = guild.create_text_channel("prep")
    await table.run(table.gm, "encounter start", title="Plot", private=True)
    shut = discord.PermissionOverwrite(view_channel=False)
    table.channel = guild.create_text_channel("shut", overwrites={table.stranger: shut})
    await table.ambush()
    began = (await table.bot.encounters.log((await table.session()).id))[-1].at
    await table.env.advance_time(600)
    await table.public(table.ada, "defend")
    table.channel = hall

    answer = await table.run(table.bram, "encounter list")
    text = text_of(answer)
    assert answer.ephemeral and text.index("(yours)") < text.index("Picnic") and "Plot" not in text
    assert f"Waiting for Bram since <t:{began:.0f}:R>. Due <t:" in text
    assert "Setting up in private" in await table.private(table.gm, "encounter list")
    assert "The fight" not in await table.private(table.stranger, "encounter list")


async def test_what_is_shared_reaches_only_the_servers_gms_and_stays_its_owners(table):
    one, two = (table.member(name, manage_guild=True) for name in ("One", "Two"))
    await table.public(one, "encounter start")
    await table.run(one, "encounter add", creature="Bandit", name="Grug", mws=77, save=True)
    await table.private(one, "encounter save", name="Crypt")
    assert "Crypt" not in await table.suggested(two, "encounter start", "preset")
    for name in ("Crypt", "Grug"):
        assert "is shared" in await table.private(one, "gm share", name=name)
    await table.private(one, "encounter save", name="Crypt")
    assert "Crypt" not in await table.suggested(table.gm, "encounter start", "preset")
    assert "There is no" in await table.private(two, "gm forget", name="Crypt")

    table.channel = table.guild.create_text_channel("second")
    assert "Shared" in (await two.autocomplete(table.channel, "encounter start", "preset", "Crypt"))[0]["name"]
    await table.public(two, "encounter start", preset="Crypt")
    await table.public(two, "encounter add", creature="Grug")
    assert [who.sheet.stat("mws") for who in (await table.state()).roster] == [77, 77]
    await table.private(two, "encounter save", name="Crypt")
    assert (await table.suggested(two, "encounter start", "preset"))[:2] == ["Crypt", "Crypt (shared)"]
    await table.private(one, "gm share", name="Crypt", shared=False)
    assert "Crypt (shared)" not in await table.suggested(two, "encounter start", "preset")


async def test_a_bare_name_sent_twice_forgets_one_thing(table):
    for name in ("Wolf", "Dire Wolf"):
        await saved.save(table.bot.database, table.guild.id, table.gm.id, Sheet(name=name))
    await table.private(table.gm, "gm forget", name="Wolf")
    assert "whole name" in await table.private(table.gm, "gm forget", name="Wolf")
    assert await table.suggested(table.gm, "gm forget", "name") == ["Dire Wolf (creature)"]
