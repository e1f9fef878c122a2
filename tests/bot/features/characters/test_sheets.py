import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli import main
from bot.features.characters.sheets import csv_format, json_format
from bot.features.characters.sheets.fields import amend
from bot.features.characters.sheets.reading import read_sheets
from rules.content.core import core_pack
from rules.content.references import has_object_body
from rules.content.sheet import Sheet, Weapon
from rules.util.refusal import Refusal
from tests.support.paths import EXAMPLES

WREN = Sheet(name="Wren", stats={"str": 60}, weapon="arming_sword", deck=["feint", "feint", "brace"])


def read(text, filename="roster.csv"):
    return read_sheets(core_pack(), filename, text if isinstance(text, bytes) else text.encode())


def test_what_a_sheet_lacks_is_read_by_name_and_survives_an_export():
    (ghoul,) = read('name,lacks\nGhoul,"pain, BLOOD and Adrenaline surge"').sheets
    assert ghoul.lacks == ["pain", "blood", "adrenaline_surge"]
    assert read(csv_format.write([ghoul, WREN])).sheets == read(json_format.write([ghoul, WREN]), "a.json").sheets
    assert read(csv_format.write([ghoul, WREN])).sheets == [ghoul, WREN]


def test_a_column_of_other_things_lacked_spoils_no_roster():
    file = read("name,lacks\nWren,manners")
    assert file.sheets == [Sheet(name="Wren")] and any('"manners"' in note for note in file.notes)


def test_amending_changes_only_what_is_given():
    changes = {"str": None, "agl": 70, "weapon": "NONE", "armour": "mai", "deck": "2x heavy-blow; SHOVE"}
    assert amend(core_pack(), WREN, changes) == Sheet(
        name="Wren", stats={"str": 60, "agl": 70}, armour="mail", deck=["heavy_blow", "heavy_blow", "shove"]
    )


@pytest.mark.parametrize(
    "text",
    [
        'name,STR,weapon,deck\nWren,60,Arming Sword,"Feint, Feint, Brace"',
        "\ufeffsep=;\r\nName;Str;Weapon;Deck\r\nWren;60,0;arming_sword;feint x2, brace\r\n;;;\r\n",
        "```csv\nname,STR,weapon,deck\nWren,6.0E+01,Arming Sword,Feint x2; Brace\n```",
        "My roster\n\n\tdeck\t NAME \tstr\tweapon\n\t2 Feint; Brace\t Wren \t60.0\tARMING SWORD\n",
        '{"Name": "Wren", "STR": "60", "weapon": "Arming sword", "shield": null, "deck": "Feint x2, Brace"}',
        '{"characters": [{"name": "Wren", "stats": {"str": 60}, "weapon": "arming_sword",'
        ' "deck": ["Feint x2", "brace"]}]}',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text):
    assert read(text, "upload.txt").sheets == [WREN]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\n\nname,STR\nA,60\nB,6O", "Row 5, column STR"),
        ("name,STR\nA,1.000", "Row 2, column STR"),
        ("name,STR\nA,60.5", "whole number"),
        ("name,STR\nA,101", "1 to 100"),
        ("name,STR\n,60", "Row 2, column name"),
        ("name,weapon\nA,arming", "Row 2, column weapon"),
        ("name,deck\nA,Feint x9999999", "40 at most"),
        ("name,deck\nA,Feint,Brace", "Row 2, column 3"),
        ('name,text\nA,"open\nB,shut', "Row 2 is not valid CSV"),
        ("name,str,STR\nA,1,2", "STR twice"),
        ("name\nDan\ndan", "also the name in row 2"),
        ("name\n" + "\n".join(f"N{n}" for n in range(201)), "200 characters"),
        ("who,STR\nA,60", 'headed "name"'),
        ("name\n", "no characters"),
        ("name\nRenée".encode("cp1252"), "CSV UTF-8"),
        ("name\nA".encode("utf-16-le"), "CSV UTF-8"),
        ('[{"name": "A"}, {"name": "B", "str": true}]', "Character 2, column STR"),
        ('{"name": "A", "weapon": {"dp": 5}}', "column weapon: damage"),
        ('{"name": "A", "name": "B"}', "twice"),
        ('{"name": "\\ud83d"}', "half of an emoji"),
        ('{"name": "A",\n}', "line "),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text, "upload.txt")


def test_whatever_is_skipped_or_assumed_is_reported():
    notes = "\n".join(read("Roster\nname,Gold,,STR\nA,5,x,60\nTotal").notes)
    for told in ("skipped: 1", '"Gold"', "column 3 (no heading)", "blank: 4", '"Total"', "Total's STR"):
        assert told in notes


@pytest.mark.parametrize("form", [csv_format, json_format])
def test_every_sheet_in_the_pack_survives_an_export(form):
    for section in (core_pack().characters, core_pack().creatures):
        sheets = [sheet for sheet in section.values() if not has_object_body(core_pack(), sheet)]
        assert read(form.write(sheets), "export").sheets == sheets


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("=+-@'\",;|a1{é", min_size=1, max_size=8), st.text("=+-@'\",; \t\r\na", max_size=12))
def test_awkward_text_is_exported_as_text_and_comes_back_the_same(name, text):
    sheet = Sheet(name=name, text=text, weapon=Weapon(name=name, dp=1, damage=1))
    exported = csv_format.write([sheet])
    assert read(exported).sheets == [sheet]
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(exported.decode("utf-8-sig"), newline=""), delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)


def test_check_prints_what_it_read(capsys):
    assert main(["check", str(EXAMPLES / "roster.csv")]) == 0
    roster = json.loads(capsys.readouterr().out)["characters"]
    assert [(each["name"], each["stats"]["str"]) for each in roster] == [
        ("Renée Voss", 58),
        ("Old Tam", 72),
        ("Wren", 46),
    ]
    assert main(["check", str(EXAMPLES / "character.json")]) == 0
    assert json.loads(capsys.readouterr().out)["characters"] == roster[:1]


def test_check_knows_house_rules_only_when_given_them(tmp_path, capsys):
    sheet, pack = tmp_path / "a.csv", tmp_path / "house.toml"
    sheet.write_text("name,weapon\nA,Ladle\n")
    pack.write_text('[weapons.ladle]\nname = "Ladle"\ndp = 1\ndamage = 1\n')
    assert main(["check", str(sheet)]) == 1
    out, err = capsys.readouterr()
    assert not out and "Row 2, column weapon" in err and err.count("\n") == 1
    assert main(["check", str(sheet), "--pack", str(pack)]) == 0
    assert json.loads(capsys.readouterr().out)["characters"][0]["weapon"] == "ladle"
    assert main(["check", str(pack)]) == 0
    assert main(["check", str(tmp_path / "missing.csv")]) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Character,Strength,Weapon,Cards\nWren,60%,Arming Sword,Feint x2; Brace",
        "Name:,Strength (STR),Weapon:,Techniques\nWren,60 %,Arming Sword,Feint x2; Brace",
        "name,STR (%),STR (bonus),weapon,deck,Cards\nWren,60,6,Arming Sword,Feint x2; Brace,3",
        "Name,Wren\nSTR,60\nWeapon,Arming Sword\nDeck,Feint x2; Brace",
        "Character\n\n;Stat;Value\n;Strength:;60%\n;Name:;Wren\n;Weapon:;Arming Sword\n;Cards:;Feint x2, Brace",
        '{"party": [WREN], "version": 2}',
        '{"name": "The Company", "members": [WREN]}',
        "```json\nWREN\n```",
        '{"data": {"character": WREN}}',
        '{"campaign": {"name": "Winter"}, "characters": [WREN]}',
        '{"party": {"Wren": {"attributes": {"Strength": "60%"}, "weapon": "arming_sword", "cards": "2 Feint, Brace"}}}',
        '{"name": "Wren", "str": 60, "weapon": "arming_sword", "deck": "2 Feint, Brace", "bag": [{"name": "Rope"}]}',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_laid_out(text):
    assert read(text.replace("WREN", WREN.model_dump_json()), "upload.txt").sheets == [WREN]


@pytest.mark.parametrize(
    "text",
    [
        "The party\nName,Ulf,Per\nMWS,61,55\nDexterity,9,9\nSpeed (squares),5,4 squares",
        "Name,Ulf\nMWS,61\n\nName,Per\nMWS,55\nSpeed,4",
        "Name,MWS,Speed\nUlf,61,\nPer,55,4",
        '{"Ulf": {"MWS": 61}, "Per": {"MWS": 55, "speed": 4}}',
    ],
)
def test_a_character_called_per_is_not_a_stat(text):
    both = [Sheet(name="Ulf", stats={"mws": 61}), Sheet(name="Per", stats={"mws": 55}, speed=4)]
    assert read(text, "upload.txt").sheets == both


@pytest.mark.parametrize(
    "text",
    ["Name,Dexterity,Wisdom\nUlf,14,9", "Name,Ulf\nDexterity,14\nWisdom,9", '{"name": "Ulf", "Dexterity": 14}'],
)
def test_another_games_stats_are_named_and_not_converted(text):
    reading = read(text, "upload.txt")
    assert reading.sheets == [Sheet(name="Ulf")]
    assert all(told in " ".join(reading.notes) for told in ('"Dexterity"', "all stats are 50", "MWS, RWS, STR"))


def test_two_lists_that_could_both_be_the_characters_are_not_guessed_between():
    with pytest.raises(Refusal, match='"party", "loot"'):
        read('{"party": [{"name": "Ulf"}], "loot": [{"name": "Rope"}]}', "a.json")
