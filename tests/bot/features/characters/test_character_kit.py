"""Kit and fate on a member's own characters."""

import pytest

from tests.bot.features.characters.test_characters import attached, kept, upload


async def test_kit_is_chosen_shown_kept_and_cleared(table):
    made = await table.private(table.ada, "character create", name="Wren", archetype="Ada", kit="BANDAGE x2; poppy")
    assert "Kit: Bandage ×2, Poppy Milk" in made and "Fate" not in made
    assert "Kit: Bandage ×2" in await table.private(table.ada, "character edit", character="Wren", str=60)
    [offer] = await table.suggested(table.ada, "character edit", "kit", "Bandage x2, anti")
    assert offer.startswith("Bandage x2, Antidote")
    assert "Kit: Bandage ×2, Antidote" in await table.private(table.ada, "character edit", character="Wren", kit=offer)
    assert "Kit" not in await table.private(table.ada, "character edit", character="Wren", kit="none")


@pytest.mark.parametrize("kind", ["CSV", "JSON"])
async def test_kit_and_fate_are_imported_as_typed_and_survive_an_export(table, kind):
    await upload(table, table.ada, "Name,KIT,Fate\nUlf,bandage x2; Smelling-Salts,2\nWren,,0\nYrsa,none,-")
    sheets = await kept(table, table.ada)
    assert [(each.kit, each.fate) for each in sheets] == [
        (["bandage", "bandage", "smelling_salts"], 2),
        ([], 0),
        ([], 0),
    ]
    assert "Fate: 2" in await table.private(table.ada, "character show", character="Ulf")
    file = await attached(await table.run(table.ada, "character export", format=kind))
    await table.private(table.gm, "character import", file=file)
    assert await kept(table, table.gm) == sheets


async def test_a_spreadsheet_with_its_own_kit_and_fate_columns_still_imports_and_is_told_why(table):
    reply = await upload(table, table.ada, "name,kit,fate\nUlf,Ladle,6\nWren,bandage x20; brandy,Doomed to drown")
    assert 'Row 2, column kit: There is no item called "Ladle". Choose from: Bandage' in reply
    assert all(f"Row {row}, column {column}" in reply for row in (2, 3) for column in ("kit", "fate"))
    assert [(each.kit, each.fate) for each in await kept(table, table.ada)] == [([], 0), (["bandage"] * 20, 0)]
    assert "no item called" in await table.private(table.ada, "character edit", character="Ulf", kit="Ladle")
