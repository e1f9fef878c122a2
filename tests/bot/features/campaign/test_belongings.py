"""Things that are given, used, passed on, looted and kept."""

from bot.features.characters.sheets import csv_format, json_format
from bot.features.characters.sheets.reading import read_sheets
from bot.features.characters.store import roster
from rules.content.core import core_pack
from tests.support.table import channel_text, labels, text_of


async def kept(table, member):
    sheets = await roster.characters(table.bot.database, table.guild.id, member.id)
    return sheets[0].belongings if sheets else {}


async def begin(table):
    await table.gather(count=1)
    await table.public(table.gm, "encounter settings", npcs="manual")
    for name, square in (("Ada", "A1"), ("Bram", "A2"), ("Bandit", "B1")):
        await table.public(table.gm, "gm place", who=name, at=square)
    await table.public(table.gm, "encounter begin", ambush="Party")


async def test_gifts_and_loot_last_and_undo_takes_them_back(table):
    gm, ada, bram = table.gm, table.ada, table.bram
    await begin(table)
    assert "to keep" in text_of(await table.public(gm, "gm give", who="Ada", item="crowns, old!", count=30))
    await table.public(gm, "gm give", who="Bandit", item="gold watch")
    menu = await table.run(ada, "play-card", card="Hand Over")
    await table.choose(ada, menu, "Hand Over…", "crowns, old! ×10 to Bram")
    assert await kept(table, ada) == {"keepsake:crowns, old!": 20}
    assert await kept(table, bram) == {"keepsake:crowns, old!": 10}
    await table.public(gm, "encounter undo")
    assert await kept(table, bram) == {}
    assert "up to 1,000,000" in await table.private(gm, "gm give", who="Ada", item="pins", count=10**9)

    ending = await table.public(gm, "gm state", who="Bandit", state="surrendered")
    assert "Loot" in labels(ending)
    await table.restart()
    panel = await ada.click(ending.response, label="Loot")
    brams = await bram.click(ending.response, label="Loot")
    again = await table.choose(ada, panel, "Take…", "gold watch")
    assert "no longer there" in text_of(await table.choose(bram, brams, "Take…", "gold watch"))
    await table.choose(ada, again, "Hand over…", "gold watch")
    assert "keepsake:gold watch" in await kept(table, bram)
    assert "Loot is for the winners" in text_of(await table.stranger.click(ending.response, label="Loot"))
    for _ in range(3):  # two shares of the loot, and the ending
        await table.public(gm, "encounter undo")
    assert (await table.state()).phase == "running"
    assert (await kept(table, ada), await kept(table, bram)) == ({"keepsake:crowns, old!": 30}, {})


async def test_a_gift_between_fights_is_in_one_fight_at_a_time_and_is_used_up(table):
    gm, ada, first = table.gm, table.ada, table.channel
    await table.private(ada, "character import", file=("ada.csv", b"name,weapon\nAda,dagger"))
    assert "in your charge" in await table.private(table.stranger, "gm give", who="Ada", item="spear")
    await table.run(ada, "character gms", accept=gm)
    for item in ("spear", "throwing knife"):
        await table.public(gm, "gm give", who="Ada", item=item)
    both = {"weapon:spear": 1, "item:throwing_knife": 1}
    assert "Belongings: Spear, Throwing Knife" in await table.private(ada, "character show", character="Ada")

    (sheet,) = await roster.characters(table.bot.database, table.guild.id, ada.id)
    for filename, data in (("a.csv", csv_format.write([sheet])), ("a.json", json_format.write([sheet]))):
        assert read_sheets(core_pack(), filename, data).sheets[0].belongings == both
    await table.private(ada, "character import", file=("ada.csv", b"name,weapon\nAda,dagger"))
    assert await kept(table, ada) == both

    await begin(table)
    table.channel = table.guild.create_text_channel("south")
    await table.gather()
    assert (await table.who("Ada")).held == {}
    table.channel = first
    await table.public(ada, "change-weapon", weapon="Spear")
    await table.public(gm, "gm give", who="Ada", item="spear", count=-1)
    assert (await table.who("Ada")).sheet.weapon is None
    await table.public(ada, "play-card", card="Throwing Knife", target="Bandit")
    assert await kept(table, ada) == {}


async def test_sparring_keeps_nothing(table):
    table.gm = table.ada  # whose own fight it is
    assert "Hand Over" in await table.private(table.ada, "help", topic="loot")
    await begin(table)
    assert "for this fight only" in text_of(await table.public(table.ada, "gm give", who="Ada", item="spear"))
    await table.public(table.ada, "encounter add", creature="Bandit", at="B2")
    await table.public(table.ada, "gm state", who="Bandit", state="surrendered")
    menu = await table.run(table.ada, "play-card", card="Take", as_="Ada")
    await table.choose(table.ada, menu, "Take…", "from Bandit")
    assert "from Bandit, for this fight only" in channel_text(table)
    assert len((await table.who("Ada")).borrowed) == 2
    assert "Ada" in await table.waiting()
    assert await kept(table, table.ada) == {}


async def test_belongings_survive_leaving_a_co_gm_and_an_old_file_and_go_with_the_data(table):
    gm, ada, bram, helper = table.gm, table.ada, table.bram, table.stranger
    await table.private(bram, "character create", name="Kit", archetype="Bram")
    await table.gather(count=1)
    await table.public(gm, "gm give", who="Ada", item="crowns", count=30)
    await table.public(gm, "gm appoint", member=helper)
    assert "for this fight only" in text_of(await table.public(helper, "gm give", who="Ada", item="spear"))
    assert "with charge" in await table.private(helper, "gm give", who="Ada", item="crowns", count=-1)
    assert "belongings in a fight" in await table.private(ada, "character give", character="Ada", member=bram)
    old = b'{"name": "Ada", "belongings": {"keepsake:crowns": 99}}'
    assert "not as in the file" in await table.private(ada, "character import", file=("ada.json", old))
    await table.public(ada, "leave")
    await table.run(ada, "join", character="Ada")
    assert (await table.who("Ada")).held == await kept(table, ada) == {"keepsake:crowns": 30}

    await table.public(bram, "leave")
    await table.run(bram, "join", character="Kit")
    await table.private(bram, "character delete", character="Kit")
    assert "would be lost" in await table.private(gm, "gm give", who="Kit", item="spear")

    await ada.click((await table.run(ada, "data delete")).response, label="Delete for good")
    await table.public(gm, "encounter begin", ambush="Party")
    assert await table.bot.database.rows("SELECT * FROM characters") == []


async def test_a_roster_imported_again_leaves_belongings_alone(table):
    owner = table.member("Owner", manage_guild=True)
    row = f'name,player,belongings\nKit,{table.ada.id},"{{""weapon:spear"": 1}}"'.encode()
    await table.run(owner, "character import", file=("party.csv", row))
    await table.public(owner, "gm give", who="Kit", item="spear")
    assert "not as in the file" in text_of(await table.run(owner, "character import", file=("party.csv", row)))
    assert await kept(table, table.ada) == {"weapon:spear": 2}


async def test_only_their_player_or_a_gm_with_charge_uses_up_what_a_character_keeps(table):
    gm, ada, helper, knife = table.gm, table.ada, table.stranger, {"target": "Bandit", "as_": "Ada"}
    await table.private(ada, "character import", file=("ada.csv", b"name,kit,rws,speed\nAda,throwing knife,100,1"))
    await begin(table)
    await table.public(gm, "gm wound", who="Ada", where="left leg")
    for item in ("throwing knife", "bandage"):
        await table.public(gm, "gm give", who="Ada", item=item)
    await table.public(gm, "gm appoint", member=helper)
    await table.public(helper, "play-card", card="Throwing Knife", **knife)  # the sheet's own, which comes back
    await table.public(helper, "encounter undo")
    await table.public(gm, "gm give", who="Ada", item="throwing knife", count=-2)
    await table.public(gm, "gm give", who="Ada", item="throwing knife")
    given = await kept(table, ada)

    assert "whose belongings last" in await table.private(helper, "play-card", card="Throwing Knife", **knife)
    assert "whose belongings last" in await table.private(helper, "orders queue", action="Throwing Knife", **knife)
    await table.public(gm, "play-card", card="Throwing Knife", **knife)
    assert await kept(table, ada) == {"item:bandage": 1}
    assert "whose belongings last" in await table.private(helper, "encounter undo")
    await table.public(gm, "encounter undo")

    await table.public(gm, "gm place", who="Bandit", at="F1")  # which only a throw can reach
    await table.public(helper, "away", member=ada)
    assert "Ada" not in await table.waiting() and await kept(table, ada) == given


async def test_a_weapon_that_is_written_out_in_a_sheet_is_refused_with_the_reason(table):
    gm, ada = table.gm, table.ada
    cook = b'{"name": "Cook", "weapon": {"name": "Ladle", "dp": 40, "damage": 2}}'
    await table.private(gm, "character import", file=("cook.json", cook))
    await table.public(gm, "encounter start")
    await table.public(ada, "join", character="Ada")
    await table.public(gm, "gm place", who="Ada", at="A1")
    await table.public(gm, "encounter add", creature="Cook", count=2, at="B1")
    await table.public(gm, "encounter begin", ambush="Party")
    await table.public(gm, "gm state", who="Cook 1", state="surrendered")
    assert "Not to be taken: Ladle." in await table.private(ada, "play-card", card="Take")
    await table.public(gm, "gm give", who="Cook 1", item="bandage")
    menu = await table.run(ada, "play-card", card="Take")
    assert "Not to be taken: Ladle." in text_of(menu) and "Take…" in labels(menu)
    await table.public(gm, "encounter undo")
    ending = await table.public(gm, "gm state", who="Cook 2", state="surrendered")
    assert "only weapons that the rules list" in text_of(await ada.click(ending.response, label="Loot"))
