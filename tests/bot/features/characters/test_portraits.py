"""Portraits, from the upload to the words and the map."""

import io

from PIL import Image

from bot.features.privacy import store
from bot.framework.messages.post import Post
from bot.render.speech import speech_embeds
from tests.support.table import text_of

RED, LIME = (255, 0, 0), (0, 255, 0)


def picture(colour):
    buffer = io.BytesIO()
    Image.new("RGB", (40, 60), colour).save(buffer, "PNG")
    return "me.png", buffer.getvalue()


async def paint(table, member, colour, **options):
    return await table.private(member, "character portrait", file=picture(colour), **options)


async def speak(table, *names):
    table.bot.sender.pictures_on, session = True, await table.session()
    speakers = [await table.who(name) for name in names]
    post = Post(embeds=[each for who in speakers for each in speech_embeds(session, who, "Hold!")])
    return await table.bot.sender.prepare(table.channel.id, Post.model_validate_json(post.model_dump_json()))


async def faces(table, *names):
    """The colour of the portrait beside the words of each."""
    drawn = (await speak(table, *names)).drawn
    table.bot.sender.pictures_on = False  # maps are slow to draw
    pngs = [drawn.get((number, "thumbnail")) for number in range(len(names))]
    return [png and Image.open(io.BytesIO(png[0])).convert("RGB").getpixel((0, 0)) for png in pngs]


async def colours(message):
    (file,) = message.attachments
    return {colour for _, colour in Image.open(io.BytesIO(await file.read())).convert("RGB").getcolors(1 << 20)}


async def stored(table):
    return (await table.bot.database.rows("SELECT count(*) FROM portraits"))[0][0]


async def test_a_portrait_shows_at_once_in_a_running_fight_until_it_is_removed(table):
    await table.ambush()
    table.bot.sender.pictures_on = True
    assert "beside Ada's words" in await paint(table, table.ada, RED)
    assert RED in await colours(table.channel.pinned_messages()[0])
    assert RED in await colours((await table.run(table.stranger, "map")).response)
    assert await colours((await table.run(table.ada, "character portrait")).response) == {RED}
    assert "deleted" in await table.private(table.ada, "character portrait", remove=True)
    assert RED not in await colours(table.channel.pinned_messages()[0])
    assert "no portrait" in await table.private(table.ada, "character portrait")


async def test_a_portrait_is_attached_once_and_an_edit_keeps_it(table):
    await table.gather()
    await paint(table, table.ada, RED)
    outgoing = await speak(table, "Ada", "Bram", "Ada")
    message = await outgoing.send(table.bot.get_partial_messageable(table.channel.id).send)
    for shown in (message, await outgoing.send(message.edit, editing=True)):
        assert [each.description for each in shown.attachments] == ["Portrait of Ada"]
        assert [bool(each.thumbnail.url) for each in shown.embeds] == [True, False, True]
        assert [each.author.name for each in shown.embeds] == ["Ada", "Bram", "Ada"]


async def test_a_ready_made_character_has_the_portrait_only_for_that_member_in_that_server(table):
    await paint(table, table.ada, RED, character="ada")
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    await table.public(table.bram, "join", character="Ada")
    await table.restart()
    assert await faces(table, "Ada", "Ada 2") == [RED, None]
    await table.bot.database.change("UPDATE portraits SET guild = guild + 1")
    assert await faces(table, "Ada") == [None]


async def test_a_portrait_follows_a_rename_and_goes_with_its_character(table):
    await table.private(table.ada, "character create", name="Wren", archetype="Ada")
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Wren")
    await paint(table, table.ada, RED)
    await table.private(table.ada, "character edit", character="Wren", name="Tam")
    await table.private(table.ada, "character create", name="Wren", archetype="Bram")
    await paint(table, table.ada, LIME, character="Wren")
    assert await faces(table, "Wren") == [RED]
    await table.private(table.ada, "character delete", character="Tam")
    assert await faces(table, "Wren") == [None] and await stored(table) == 1


async def test_every_copy_of_a_saved_creature_has_its_portrait_until_it_is_forgotten(table):
    await table.public(table.gm, "encounter start")
    await table.run(table.gm, "encounter add", creature="Bandit", name="Thug", count=2, save=True)
    await paint(table, table.gm, RED, character="thug")
    await table.public(table.gm, "encounter add", creature="Thug", name="Grug")
    await table.run(table.gm, "encounter add", creature="Thug", name="Boss", save=True)
    await table.public(table.gm, "encounter add", creature="Bandit")
    await table.private(table.gm, "encounter save", name="Alley")
    await table.run(table.gm, "encounter end")
    await table.public(table.gm, "encounter start", preset="Alley")
    assert await faces(table, "Thug 1", "Thug 2", "Grug", "Boss", "Bandit") == [RED, RED, RED, RED, None]
    await table.private(table.gm, "gm forget", name="Thug")
    assert await faces(table, "Thug 1", "Grug", "Boss") == [None, None, RED]


async def test_a_refused_upload_says_why_and_keeps_the_old_portrait(table, monkeypatch):
    monkeypatch.setattr("bot.db.portraits.MAX_FOR_MEMBER", 1)
    assert "Say whose" in await paint(table, table.ada, RED)
    await paint(table, table.ada, LIME, character="Ada")
    assert "turned off" in await paint(table, table.ada, RED, character="Ada")
    assert "can keep 1" in await paint(table, table.ada, LIME, character="Bram")
    assert "not both" in await paint(table, table.ada, LIME, character="Ada", remove=True)
    assert "PNG, JPEG" in await table.private(table.ada, "character portrait", character="Ada", file=("a.png", b"Hi"))
    monkeypatch.delattr("discord.Attachment.read")  # the size alone must refuse it
    large = "a.png", bytes(10 * 2**20 + 1)
    assert "10 MB" in await table.private(table.ada, "character portrait", character="Ada", file=large)
    await table.gather()
    assert await faces(table, "Ada") == [RED] and await stored(table) == 1


async def test_a_map_with_no_portraits_asks_the_database_for_none(table, monkeypatch):
    await table.gather()
    await paint(table, table.ada, RED, character="Dara")
    table.bot.sender.pictures_on, rows, asked = True, table.bot.database.rows, []
    monkeypatch.setattr(table.bot.database, "rows", lambda query, *more: asked.append(query) or rows(query, *more))
    assert (await table.run(table.ada, "map")).response.attachments
    assert not [query for query in asked if "portraits" in query]


async def test_deleting_data_deletes_portraits(table):
    for member in (table.ada, table.bram):
        await paint(table, member, RED, character="Ada")
    await store.erase_belongings(table.bot.database, table.guild.id, table.ada.id)
    assert await stored(table) == 1
    await store.erase_server(table.bot.database, table.guild.id)
    assert await stored(table) == 0


async def test_the_tracker_says_how_to_set_up_until_the_fight_begins(table):
    await table.gather()
    advice = ("**Join**", "/join", "**GM**")
    assert [text_of(table.channel.pinned_messages()[0]).count(each) for each in advice] == [1, 1, 1]
    await table.public(table.gm, "encounter begin", ambush="Party")
    assert not any(each in text_of(table.channel.pinned_messages()[0]) for each in advice)
