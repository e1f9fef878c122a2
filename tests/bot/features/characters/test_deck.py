"""Choosing a deck, through the real bot."""

from bot.features.characters.store import roster
from rules.content.core import core_pack
from rules.content.sheet import MAX_DECK, Sheet
from tests.support.sheets import save_sheets
from tests.support.table import controls_of, menu_of, text_of

TECHNIQUES = {card.name: card for card in core_pack().cards.values() if not {"innate", "involuntary"} & {*card.tags}}


async def keep(table, sheet):
    await save_sheets(table.bot.database, table.guild.id, table.ada.id, [sheet])
    return await table.run(table.ada, "character show", character=sheet.name)


async def deck(table):
    (sheet,) = await roster.characters(table.bot.database, table.guild.id, table.ada.id)
    return sheet.deck


async def pick(table, reply, placeholder, *cards):
    return await table.ada.select(reply.response, list(cards), custom_id=menu_of(reply, placeholder)["custom_id"])


def offered(reply):
    menus = [each for each in controls_of(reply) if each.get("placeholder", "").startswith("Add")]
    return {option["label"]: option.get("description") for menu in menus for option in menu["options"]}


async def test_a_deck_is_built_from_menus_of_every_technique_across_a_restart(table):
    reply = await table.run(table.ada, "character create", name="A: " + "é" * 57, archetype="Ada", deck="none")
    assert offered(reply).keys() == TECHNIQUES.keys()
    assert offered(reply)["Feint"] == TECHNIQUES["Feint"].text
    await table.restart()
    reply = await pick(table, reply, "Add", "feint", "brace")
    reply = await pick(table, reply, "Add", "feint")
    assert await deck(table) == ["feint", "brace", "feint"]
    assert "Feint ×2" in text_of(reply)
    await pick(table, reply, "Take out", "feint", "brace")
    assert await deck(table) == ["feint"]


async def test_suggestions_are_techniques_with_their_text_and_can_be_typed_on_from(table):
    first = await table.ada.autocomplete(table.channel, "character create", "deck", "")
    assert {each["value"] for each in first} <= TECHNIQUES.keys()
    (feint,) = await table.ada.autocomplete(table.channel, "character create", "deck", "Brace, fein")
    assert feint["name"] == f"Brace, Feint ‹{TECHNIQUES['Feint'].text}›"
    typed_on = feint["name"] + ", shov"
    assert await table.suggested(table.ada, "character create", "deck", typed_on) == ["Brace, Feint, Shove"]
    await table.run(table.ada, "character create", name="Ulf", archetype="Ada", deck=typed_on)
    assert await deck(table) == ["brace", "feint", "shove"]


async def test_a_dud_is_refused_in_a_new_deck_and_stays_in_an_old_one(table):
    assert "Wince is a dud" in await table.private(
        table.ada, "character create", name="A", archetype="Ada", deck="wince"
    )
    assert "a dud" in await table.private(table.ada, "character create", name="A", archetype="Ada", deck="Retch x2")
    await keep(table, Sheet(name="Ulf", deck=["wince", "feint"]))
    reply = await table.run(table.ada, "character edit", character="Ulf", str=60)
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ulf")
    assert (await table.who("Ulf")).sheet.deck == ["wince", "feint"]
    await pick(table, reply, "Take out", "wince")
    assert await deck(table) == ["feint"]


async def test_a_full_deck_takes_no_more_and_an_old_menu_finds_no_renamed_character(table):
    reply = await pick(table, await keep(table, Sheet(name="Ulf", deck=["feint"] * MAX_DECK)), "Add", "brace")
    assert f"holds {MAX_DECK}" in text_of(reply)
    await table.run(table.ada, "character edit", character="Ulf", name="Rolf")
    assert "renamed or deleted" in text_of(await pick(table, reply, "Take out", "feint"))
    assert await deck(table) == ["feint"] * MAX_DECK


async def test_every_technique_of_a_large_pack_can_be_reached(table):
    pack = "".join(f'cards.c{n}.name = "{"x" * 58}{n}"\n' for n in range(MAX_DECK))
    await table.private(table.member("Admin", manage_guild=True), "pack add", file=("a.toml", pack.encode()))
    first = await keep(table, Sheet(name="Ulf", deck=[f"c{n}" for n in range(MAX_DECK)]))
    seen = offered(first)
    second = await table.ada.click(first.response, custom_id=controls_of(first)[-1]["custom_id"])
    assert len(seen | offered(second)) == len(TECHNIQUES) + MAX_DECK
