"""Rosters as GMs keep them: workbooks, lists as people write them, importing again, and the notices that follow."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from pydantic import TypeAdapter

import migrations
from bot.cli import main
from bot.db import carried, portraits
from bot.features.characters.sheets.fields import amend
from bot.features.characters.sheets.reading import read_sheets
from bot.features.characters.store import roster
from rules.content.core import core_pack
from rules.content.sheet import Sheet
from rules.flow.between_fights import carried_out_of
from rules.model.marks import Carried
from rules.util.refusal import Refusal
from tests.bot.features.characters.test_characters import kept, upload
from tests.support.table import labels, text_of


def xlsx(**tabs):
    """A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        tab.sheet_state = "hidden" if title == "Hidden" else "visible"
        for down, row in enumerate(rows, 1):
            for across, cell in enumerate(row, 1):
                value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                tab.cell(down, across, value).number_format = shown
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows, prolog=""):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet><table:table>{rows}</table:table></office:spreadsheet></office:body>"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", f"{prolog}<office:document-content {spaces}>{body}</office:document-content>")
    return file.getvalue()


def cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def far_and_empty():
    book = openpyxl.Workbook()
    for down in range(1, 200):
        book.active.cell(down, 16_384).number_format = "0"
    book.save(file := io.BytesIO())
    return file.getvalue()


def read(data, name="roster.xlsx"):
    return read_sheets(core_pack(), name, data)


def test_cells_read_as_they_look_on_every_visible_tab_of_characters():
    party = [
        ["The party"],
        [],
        ["Name", "MWS", "RWS", "STR", "AGL", "TGH"],
        ["Wren", (0.55, "0%"), (1, "0%"), (54.5, "0"), (61, '0"%"'), 1],
    ]
    file = read(
        xlsx(
            Gear=[["Name", "Price"], ["Rope", 2]],
            Party=party,
            Guests=[["Name", "Ulf", "Yrsa"], ["STR", 70, (0.29, "0.00%")], ["AGL", 40, 41]],
            Hidden=[["Name", "STR"], ["Spy", 1]],
        )
    )
    assert {sheet.name: sheet.stats for sheet in file.sheets} == {
        "Wren": {"mws": 55, "rws": 100, "str": 55, "agl": 61, "tgh": 1},
        "Ulf": {"str": 70, "agl": 40},
        "Yrsa": {"str": 29, "agl": 41},
    }
    assert 'skipped: "Gear", "Hidden"' in "\n".join(file.notes)


def test_an_ods_file_reads_as_it_looks():
    header = row(*map(cell, ("Name", "MWS", "RWS", "STR")))
    skills = cell("55%", 'office:value-type="percentage" office:value="0.55" table:number-columns-repeated="2"')
    mean = cell("55", 'office:value-type="float" office:value="54.67" table:formula="of:=164/3"')
    padding = row(cell("", 'table:number-columns-repeated="16384"'), times=1_000_000)
    file = read(ods(header + row(cell("Old<text:s/>Tam"), skills, mean) + padding), "roster.ods")
    assert file.sheets == [Sheet(name="Old Tam", stats={"mws": 55, "rws": 55, "str": 55})]


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: xlsx(A=[["Name", "STR"], ["Ulf", "=50+5"]]), "Row 2, column STR: Its formula has no saved result"),
        (lambda: xlsx(A=[["Name", "STR"], ["#REF!", 5]], B=[]), 'Tab "A", Row 2, column name: Its formula shows an'),
        (lambda: xlsx(A=[["Name", "STR"], ["Ulf", 0.55]]), '"0.55" will not do'),
        (lambda: ods(row(cell("x", 'table:number-columns-repeated="9999"'), times=10**9)), "100,000 cells"),
        (lambda: ods(row(cell("é" * 30_000), times=40_000)), "1,000,000 letters"),
        (lambda: ods(row(cell("name")) + row(cell("&a;")), '<!DOCTYPE x [<!ENTITY a "Ulf">]>'), "cannot open"),
        (far_and_empty, "span 2,000,000 cells"),
        (lambda: ods(" " * 10_000_000), "unpack to 10,000,000 bytes"),
        (lambda: b"name,STR\nUlf,5", "cannot open this workbook"),
    ],
)
def test_a_workbook_that_cannot_be_read_is_refused_with_the_cause(make, said):
    with pytest.raises(Refusal, match=said):
        read(make())


def test_lists_are_read_as_people_write_them_and_each_row_is_named_for_the_rest():
    kits = ["Bandage x2, Rope", "2 Bandages", "two bandages and a Lantern", "Bandages (2); Rope", "2xBandage"]
    file = read(("name,kit\n" + "\n".join(f'P{n},"{kit}"' for n, kit in enumerate(kits))).encode(), "roster.csv")
    assert [sheet.kit for sheet in file.sheets] == [["bandage", "bandage"]] * 5
    notes = "\n".join(file.notes)
    assert 'Row 2, Row 5, column kit: There is no item called "Rope"' in notes
    assert 'Row 4, column kit: There is no item called "Lantern"' in notes
    typed = {"kit": "2 Throwing Knives, Smelling Salts, Brandies", "deck": "2 Feints", "spare_weapons": "2 Daggers"}
    sheet = amend(core_pack(), Sheet(name="Ulf"), typed)
    assert sheet.kit == ["throwing_knife", "throwing_knife", "smelling_salts", "brandy"]
    assert (sheet.deck, sheet.spare_weapons) == (["feint"] * 2, ["dagger"] * 2)


def message_with(table, words):
    return next(each for each in table.channel.history() if words in text_of(each) and not each.flags.ephemeral)


async def test_a_roster_imported_again_updates_what_was_given_and_tells_the_player(table):
    boss = table.member("Boss", manage_guild=True)
    first = [["Name", "STR", "Armour", "Deck", "Player"], ["Wren", 50, "Mail", None, str(table.ada.id)]]
    reply = await upload(table, boss, xlsx(A=[*first, ["Ulf", 50, None, None, 1.23456789012345e17]]), "a.xlsx")
    assert "Gave 1" in reply and "the spreadsheet has rounded" in reply
    await table.private(table.ada, "character edit", character="Wren", name="Wrenna", deck="Feint", agl=70)
    again = f"name,STR,armour,deck,player\nWren,60,,,{table.ada.id}"
    assert "Updated 1" in await upload(table, boss, again)
    assert await kept(table, table.ada) == [Sheet(name="Wrenna", stats={"str": 60, "agl": 70}, deck=["feint"])]
    assert [each.name for each in await kept(table, boss)] == ["Ulf"]
    notice = message_with(table, "**Wrenna**: STR, armour")
    assert table.pinged(notice) == {table.ada.id} and "50 →" not in text_of(notice)
    assert "STR: 50 → 60\narmour: Mail → none" in text_of(await table.ada.click(notice, label="What changed"))
    assert "No roster" in text_of(await table.bram.click(notice, label="What changed"))
    assert "No change" in await upload(table, boss, again)

    await table.private(table.ada, "character delete", character="Wrenna")
    await upload(table, table.ada, "name\nWren")
    assert "already has" in await upload(table, boss, again)
    assert await kept(table, table.ada) == [Sheet(name="Wren")]


async def test_without_charge_only_a_waiting_offer_is_updated_and_settled_offers_lose_their_buttons(table):
    roster = f"name,STR,player\nWren,%d,{table.ada.id}\nUlf,50,{table.bram.id}"
    await upload(table, table.gm, roster % 50)
    await upload(table, table.gm, roster % 60)
    await table.ada.click(message_with(table, "offers"), label="Take Wren")
    assert labels(message_with(table, "offers")) == ["Take", "Decline"]
    assert "Wren is not updated. You do not have charge" in await upload(table, table.gm, roster % 70)
    assert await kept(table, table.ada) == [Sheet(name="Wren", stats={"str": 60})]
    assert [each.name for each in await kept(table, table.gm)] == ["Ulf"]
    await table.choose(table.gm, await table.run(table.gm, "character list"), "Withdraw", "Ulf")
    assert labels(message_with(table, "offers")) == []


async def test_approve_leaves_a_notice_however_the_sheet_is_settled(table):
    boss = table.member("Boss", manage_guild=True)
    await table.private(boss, "gm server", approval=True)
    await upload(table, table.ada, "name\nWren\nUlf")
    sheet = await boss.click(message_with(table, "Waiting"), label="Read Ulf")
    await boss.click(sheet.response, label="Approve")
    notice = message_with(table, "Waiting")
    assert labels(notice) == ["Approve", "Read"] and "Ulf" not in text_of(notice)
    await table.private(boss, "gm server", approval=False)
    assert labels(message_with(table, "no longer wait")) == []


async def test_a_shield_beside_a_two_handed_weapon_saves_with_a_note(table):
    pack, note = core_pack(), "shield gives no guard"
    gear = {"weapon": "Shortbow", "shield": next(iter(pack.shields.values())).name}
    assert note in await table.private(table.ada, "character create", name="Wren", archetype="Ada", **gear)
    assert note not in await table.private(table.ada, "character edit", character="Wren", weapon="Dagger")
    assert note in read(f"name,weapon,shield\nUlf,Shortbow,{gear['shield']}".encode(), "a.csv").notes[-1]
    await table.public(table.gm, "encounter start")
    added = await table.run(table.gm, "encounter add", creature="Bandit", **gear)
    assert note in text_of(added.followups[-1])


async def test_a_gift_from_before_the_upgrade_is_updated_and_keeps_the_players_choices(table):
    boss, roster = table.member("Boss", manage_guild=True), f"name,STR,deck,player\nWren,%d,,{table.ada.id}"
    await upload(table, boss, roster % 50)
    await table.private(table.ada, "character edit", character="Wren", name="Wrenna", deck="Feint")
    with closing(sqlite3.connect(table.bot.database.path)) as connection:
        script = (Path(migrations.__file__).parent / "015_rosters.sql").read_text()
        connection.executescript(f"DROP TABLE given; DROP TABLE notices; {script}")
    assert "Updated 1" in await upload(table, boss, roster % 60)
    assert await kept(table, table.ada) == [Sheet(name="Wrenna", stats={"str": 60}, deck=["feint"])]
    assert await kept(table, boss) == []


async def test_wounds_and_portrait_outlast_an_update(table):
    database, boss = table.bot.database, table.member("Boss", manage_guild=True)
    roster, who = f"name,STR,player\nWren,%d,{table.ada.id}", (table.guild.id, table.ada.id)
    await upload(table, boss, roster % 50)
    await portraits.put(database, *who, await portraits.character_key(database, *who, "Wren"), b"face")
    await table.public(boss, "encounter start")
    await table.public(table.ada, "join", character="Wren")
    body = TypeAdapter(Carried).dump_json(replace(carried_out_of(core_pack(), await table.who("Wren")), dead=True))
    await database.change("INSERT INTO carried VALUES (?, ?, 'wren', 99, 1, 'Wren', 0, ?)", *who, body.decode())
    assert "Updated 1" in await upload(table, boss, roster % 60)
    assert (await table.who("Wren")).sheet.stats == {"str": 50}
    assert (await carried.carried_by(database, *who, "Wren")).dead
    assert await portraits.get(database, *who, await portraits.character_key(database, *who, "Wren")) == b"face"


def test_the_command_line_reads_a_workbook(tmp_path, capsys):
    (file := tmp_path / "party.xlsx").write_bytes(xlsx(A=[["Name", "STR"], ["Wren", (0.55, "0%")]]))
    assert main(["check", str(file)]) == 0
    assert json.loads(capsys.readouterr().out)["characters"][0]["stats"] == {"str": 55}
    assert main(["simulate", "--party", str(file), "--fights", "1"]) == 0
    assert "Wren" in capsys.readouterr().out


@pytest.mark.parametrize("fenced", ["```json\n%s\n```", "```JSON\r\n%s\r\n```\n", "```js\n%s", "```\n%s```"])
def test_json_is_read_inside_a_code_fence_and_a_curly_quote_is_named(fenced):
    assert read((fenced % '{"name": "Ulf"}').encode(), "message.txt").sheets == [Sheet(name="Ulf")]
    with pytest.raises(Refusal, match=r"is a curly quote.*\nLine 2: "):
        read((fenced % '{"name": \u201cUlf\u201d}').encode(), "message.txt")


async def test_a_cell_that_is_left_out_does_not_wipe_the_players_choice(table):
    boss, roster = table.member("Boss", manage_guild=True), f"name,kit,player\nWren,Rope,{table.ada.id}"
    await upload(table, boss, roster)
    await table.private(table.ada, "character edit", character="Wren", kit="Bandage")
    assert "No change" in await upload(table, boss, roster)
    assert await kept(table, table.ada) == [Sheet(name="Wren", kit=["bandage"])]


async def test_an_import_hands_back_the_sheets_that_it_replaces(table):
    await upload(table, table.ada, "name,STR\nWren,61\nUlf,40")
    before = await kept(table, table.ada)
    again = await table.run(table.ada, "character import", file=("roster.csv", b"name,STR\nWren,20\nUlf,40"))
    (copy,) = again.followups
    data = await copy.attachments[0].read()
    assert copy.ephemeral and b"Ulf" not in data and await kept(table, table.ada) != before
    await upload(table, table.ada, data, "character.json")
    assert await kept(table, table.ada) == before


def test_a_merged_cell_counts_for_every_character_whom_it_covers():
    book = openpyxl.load_workbook(
        io.BytesIO(
            xlsx(
                Across=[["The party"], ["Name", "STR", "AGL"], ["Ann", 70], ["Bob"], ["Cy", 30]],
                Down=[["Name", "Di", "Ed", "Flo"], ["STR", 60, None, 20], ["AGL", 40]],
            )
        )
    )
    for tab, cells in (("Across", "A1:C1"), ("Across", "B3:B4"), ("Down", "B2:C2")):
        book[tab].merge_cells(cells)
    book.save(file := io.BytesIO())
    assert [sheet.stats["str"] for sheet in read(file.getvalue()).sheets] == [70, 70, 30, 60, 60, 20]

    first = row(cell("Ann"), cell(70, 'table:number-rows-spanned="2"'))
    data = ods(row(cell("Name"), cell("STR")) + first + row(cell("Bob"), "<table:covered-table-cell/>"))
    assert [sheet.stats["str"] for sheet in read(data, "roster.ods").sheets] == [70, 70]


async def test_an_import_puts_a_belonging_that_was_taken_up_back_in_the_list(table):
    owner, ada = table.member("Owner", manage_guild=True), table.ada

    async def armed():
        (sheet,) = await roster.characters(table.bot.database, table.guild.id, ada.id)
        return sheet.weapon, sheet.belongings

    await table.run(owner, "character import", file=("party.csv", f"name,player,weapon\nKit,{ada.id},dagger".encode()))
    await table.public(owner, "gm give", who="Kit", item="spear")
    for member, row in (owner, f"name,player,weapon\nKit,{ada.id},club"), (ada, "name,weapon\nKit,club"):
        await table.run(ada, "character edit", character="Kit", weapon="spear")
        assert (await armed())[0] == "spear"
        await table.run(member, "character import", file=("party.csv", row.encode()))
        assert await armed() == ("club", {"weapon:spear": 1})
