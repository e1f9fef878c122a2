"""What release 1 took, and answered rightly, is still taken."""

import pytest

from bot.features.characters.store import roster
from bot.features.encounter.times import hours_named, zone_named
from bot.features.gm.edits import level_named
from rules.content.core import core_pack
from rules.util.refusal import Refusal
from tests.support.table import text_of


async def kept(table):
    return {each.name: each for each in await roster.characters(table.bot.database, table.guild.id, table.ada.id)}


async def upload(table, text):
    return await table.private(table.ada, "character import", file=("a.csv", text.encode()))


async def test_a_file_with_a_dud_opens_with_a_note(table):
    assert "duds" in await upload(table, 'name,deck\nUlf,"wince, feint"')
    assert (await kept(table))["Ulf"].deck == ["wince", "feint"]
    assert "always available" in await upload(table, "name,deck\nUlf,attack")


@pytest.mark.parametrize("first", ["Ulf", "O'Dell", "O’Dell"])
async def test_a_file_with_names_that_now_fold_alike_opens_with_a_note(table, first):
    await upload(table, f"name\n{first}")
    for strength in (60, 70):
        assert "easily mixed up" in await upload(table, f"name,STR\nO’Dell,{strength}\nO'Dell,{strength + 1}")
        found = {name: sheet.stat("str") for name, sheet in (await kept(table)).items() if name != "Ulf"}
        assert found == {"O’Dell": strength, "O'Dell": strength + 1}


async def test_a_lone_number_is_rolled_with_a_hint(table):
    said = text_of(await table.public(table.ada, "roll", dice="100"))
    assert "**100**" in said and "roll d100" in said
    assert "**8**" in text_of(await table.public(table.ada, "roll", dice="5+3"))
    assert "cannot read" in await table.private(table.ada, "roll", dice="3d6 six times")


async def test_part_of_a_name_is_enough_to_forget(table):
    await table.gather()
    await table.private(table.gm, "encounter save", name="The old crypt")
    assert "The old crypt is no longer saved" in await table.private(table.gm, "gm forget", name="crypt")


def test_three_decimals_are_read_where_they_cannot_be_thousands():
    blood = core_pack().resources["blood"]
    assert level_named("2.500L", blood, 0) == level_named("2,500 litres", blood, 0) == level_named("2.5L", blood, 0)
    assert level_named("12.500%", blood, 0) == blood.maximum / 8
    assert hours_named("1.500h") == 1.5
    with pytest.raises(Refusal):
        level_named("2,500ml", blood, 0)
    with pytest.raises(Refusal):
        hours_named("5,000m")


@pytest.mark.parametrize("typed", ["NewYork", "America/NewYork", "America / New York", "newyo"])
def test_spaces_do_not_matter_in_a_time_zone(typed):
    assert zone_named(typed) == "America/New_York"
