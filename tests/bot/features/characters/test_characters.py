from unittest import mock

import discord
import pytest

from bot.features.characters.store import roster
from rules.content.core import core_pack
from rules.content.sheet import Sheet
from tests.support.sheets import save_sheets
from tests.support.table import text_of


async def kept(table, member):
    return await roster.characters(table.bot.database, table.guild.id, member.id)


async def upload(table, member, text, filename="roster.csv"):
    data = text if isinstance(text, bytes) else text.encode()
    return await table.private(member, "character import", file=(filename, data))


async def attached(result):
    (file,) = result.response.attachments
    return file.filename, await file.read()


async def test_a_character_is_made_changed_deleted_and_brought_back(table):
    made = await table.private(table.ada, "character create", name="Wren", archetype="ada", str=71, weapon="RAPIER")
    assert "STR 71" in made and "Rapier" in made
    assert "already have" in await table.private(table.ada, "character create", name="wren", archetype="Bram")
    await table.private(table.ada, "character edit", character="wr", name="Wrenna", armour="none", dominant="left")
    await table.restart()
    ada = core_pack().characters["ada"]
    changed = {
        "name": "Wrenna",
        "stats": ada.stats | {"str": 71},
        "weapon": "rapier",
        "armour": None,
        "dominant": "left",
    }
    assert await kept(table, table.ada) == [ada.model_copy(update=changed)]
    assert "left-handed" in await table.private(table.ada, "character show", character="Wrenna")

    assert "whole name" in await table.private(table.ada, "character delete", character="Wren")
    file = await attached(await table.run(table.ada, "character delete", character="wrenna"))
    assert await kept(table, table.ada) == []
    await table.private(table.ada, "character import", file=file)
    assert await kept(table, table.ada) == [ada.model_copy(update=changed)]


async def test_a_refused_edit_loses_nothing(table):
    await upload(table, table.ada, "name\nDan\nDaniel")
    assert "already have" in await table.private(table.ada, "character edit", character="dan", name="Daniel")
    assert "no weapon" in await table.private(table.ada, "character edit", character="dan", str=9, weapon="Ladle")
    assert "Dan, Daniel" in await table.private(table.ada, "character show", character="da")
    assert await kept(table, table.ada) == [Sheet(name="Dan"), Sheet(name="Daniel")]


async def test_characters_belong_to_their_member(table):
    await upload(table, table.ada, "name\nWren")
    assert await table.suggested(table.ada, "character show", "character") == ["Wren"]
    assert await table.suggested(table.bram, "character show", "character") == []
    assert "no characters" in await table.private(table.bram, "character delete", character="Wren")
    assert await roster.characters(table.bot.database, table.guild.id + 1, table.ada.id) == []


async def test_a_deck_is_completed_card_by_card(table):
    assert "Brace x2, Feint" in await table.suggested(table.ada, "character create", "deck", "Brace x2, fei")
    assert "Attack" not in await table.suggested(table.ada, "character create", "deck", "att")
    assert "Rapier" in await table.suggested(table.ada, "character edit", "weapon", "rap")


async def test_an_import_says_what_it_replaced_and_ignored(table):
    await upload(table, table.gm, "name,STR\nWren,40")
    reply = await upload(table, table.gm, "name,STR,Gold\nWREN,60,3\nTam,70,4")
    assert "Added 1 character: Tam" in reply and "Replaced 1 character of the same name: WREN" in reply
    assert '"Gold"' in reply
    assert [sheet.stat("str") for sheet in await kept(table, table.gm)] == [70, 60]


async def test_one_bad_cell_saves_nothing(table):
    assert "Row 3, column AGL" in await upload(table, table.gm, "name,AGL\nWren,60\nTam,quick")
    assert await kept(table, table.gm) == []


@pytest.mark.parametrize("kind", ["CSV", "JSON"])
async def test_a_roster_passes_to_another_member_unchanged(table, kind):
    await upload(table, table.gm, "name,STR,deck\n=1+1,60,Feint x2\n@everyone `[a](b)` <@123> 🐺,40,")
    file = await attached(await table.run(table.gm, "character export", format=kind))
    await table.private(table.ada, "character import", file=file)
    assert len(await kept(table, table.ada)) == 2
    assert await kept(table, table.ada) == await kept(table, table.gm)
    assert "@\u200beveryone \\`\\[a\\](b)\\` \\<@123> 🐺" in await table.private(table.ada, "character list")


async def test_other_kinds_of_file_and_huge_ones_are_refused_undownloaded(table):
    with mock.patch.object(discord.Attachment, "read") as download:
        for filename in ("party.XLS", "party.pdf", "party.png"):
            reply = await upload(table, table.gm, b"\x89", filename)
            assert "JSON" in reply and "Save As" in reply
        assert "1,000,000 bytes" in await upload(table, table.gm, b"x" * 1_000_001)
    download.assert_not_called()


async def test_a_full_roster_is_listed_whole_and_takes_no_more(table):
    await upload(table, table.gm, "\n".join(["name", *(f"{n:*>60}" for n in range(200))]))
    assert "200 characters" in await table.private(table.gm, "character create", name="More", archetype="Ada")
    listed = await table.run(table.gm, "character list")
    assert "attached file" in text_of(listed)
    assert "Replaced 200" in await table.private(table.gm, "character import", file=await attached(listed))


async def test_a_full_server_takes_no_more(table):
    with mock.patch.object(roster, "MAX_FOR_SERVER", 2):
        await upload(table, table.gm, "name\nA")
        assert "A server can keep 2" in await upload(table, table.ada, "name\nB\nC")
    assert await kept(table, table.ada) == []


async def test_a_character_whose_gear_has_left_the_pack_is_shown_and_mended(table):
    await save_sheets(table.bot.database, table.guild.id, table.ada.id, [Sheet(name="Cook", weapon="ladle")])
    assert "Mend this" in await table.private(table.ada, "character show", character="Cook")
    assert "Mend this" not in await table.private(table.ada, "character edit", character="Cook", weapon="none")
    assert await kept(table, table.ada) == [Sheet(name="Cook")]


async def test_a_wounded_fighter_is_untouched_by_import_and_delete(table):
    await upload(table, table.ada, "name,STR\nWren,60")
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Wren")
    await table.public(table.gm, "encounter add", creature="Bandit")
    await table.public(table.gm, "encounter begin", ambush="Party")
    for _ in range(30):
        if (await table.who("Wren")).wounds:
            break
        await table.public(table.ada, "pass")
    before = await table.who("Wren")
    assert before.wounds
    assert "Replaced" in await upload(table, table.ada, "name,STR\nWren,99")
    assert "Deleted" in await table.private(table.ada, "character delete", character="Wren")
    await table.restart()
    assert await table.who("Wren") == before


async def test_a_roster_in_a_players_own_words_is_read_and_what_is_missing_is_said(table):
    reply = await upload(table, table.ada, "Name,MWS,Strength,Agility,Constitution,Cards\nUlf,61%,70,45,12,Feint")
    assert await kept(table, table.ada) == [Sheet(name="Ulf", stats={"mws": 61, "str": 70, "agl": 45}, deck=["feint"])]
    assert '"Constitution"' in reply and "50 for everyone: RWS, TGH" in reply


async def test_every_fault_of_a_file_is_told_at_once(table):
    reply = await upload(table, table.ada, "name,STR,weapon\nUlf,strong,Ladle\nBo,50,Club,Mace\nCy,101,")
    places = ["Row 2, column STR", "Row 2, column weapon", "Row 3, column 4", "Row 4, column STR", "Nothing was saved."]
    assert [line.split(":")[0] for line in reply.splitlines()] == places


async def test_faults_past_one_message_are_counted(table):
    reply = await upload(table, table.ada, "name,weapon\n" + "".join(f"N{n},{'*' * 60}\n" for n in range(200)))
    assert reply.endswith(f"… and {200 - reply.count('column weapon')} more.\nNothing was saved.")
