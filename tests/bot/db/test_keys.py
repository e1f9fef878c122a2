"""Rows under the keys that release 1 gave them, when it folded names in another way."""

from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from bot.db import carried
from bot.features.characters.store import roster
from bot.features.encounter import store as saved
from rules.content.sheet import Sheet
from rules.flow.between_fights import FRESH
from rules.model.marks import Carried, Wound
from rules.util.refusal import Refusal
from tests.support.sheets import save_sheets

RELEASED_KEYS = {"Bjørn": "bjørn", "O’Dell": "o’dell", "O'Dell": "o'dell", "Мой": "мои"}
HURT = replace(FRESH, wounds=(Wound("left_leg", "thigh", "inhibited"),))


@pytest.fixture
async def mine(table):
    """Each is a character and a saved creature. All but O'Dell carry a wound."""
    database, guild, owner = mine = table.bot.database, table.guild.id, table.ada.id
    for name, key in RELEASED_KEYS.items():
        sheet, body = Sheet(name=name).model_dump_json(), TypeAdapter(Carried).dump_json(HURT).decode()
        await database.change("INSERT INTO characters VALUES (?, ?, ?, ?)", guild, owner, key, sheet)
        await database.change("INSERT INTO saved VALUES (?, ?, 'creature', ?, ?)", guild, owner, key, sheet)
        if name != "O'Dell":
            await database.change("INSERT INTO carried VALUES (?, ?, ?, 1, 1, ?, 0, ?)", guild, owner, key, name, body)
    return mine


async def strengths(sheets):
    return {sheet.name: sheet.stat("str") for sheet in await sheets}


async def test_saving_replaces_only_the_one_that_is_named(mine):
    new = [Sheet(name=name, stats={"str": 70}) for name in ("Bjorn", "O’Dell", "Мои")]
    assert await save_sheets(*mine, new) == ["Bjorn", "O’Dell"]
    for sheet in new:
        await saved.save(*mine, sheet)
    expected = {"Bjorn": 70, "O’Dell": 70, "O'Dell": 50, "Мои": 70, "Мой": 50}
    assert await strengths(roster.characters(*mine)) == await strengths(saved.creatures(*mine)) == expected
    assert {name for name in expected if await carried.carried_by(*mine, name)} == {"Bjorn", "O’Dell", "Мой"}
    with pytest.raises(Refusal, match="too alike"):
        await save_sheets(*mine, [Sheet(name="o'dell")])


async def test_each_saved_thing_can_be_forgotten(table, mine):
    for left, name in enumerate(RELEASED_KEYS, 1):
        await table.private(table.ada, "gm forget", name=f"{name} (creature)")
        assert set(await strengths(saved.creatures(*mine))) == set(list(RELEASED_KEYS)[left:])


async def test_each_character_fights_with_their_own_wounds_and_rests(table, mine):
    gm = table.member("Owner", manage_guild=True)
    await table.run(gm, "gm server", carry=True)
    await table.public(gm, "encounter start")
    for name in ("Bjorn", "O'Dell"):
        await table.public(table.ada, "join", character=name)
    assert [who.wounds for who in (await table.state()).roster] == [HURT.wounds, ()]
    await table.public(gm, "encounter add", creature="Bandit")
    await table.public(gm, "encounter begin", ambush="Party")
    await table.public(gm, "encounter end")
    assert len(await carried.patients(*mine[:2])) == len(RELEASED_KEYS)
    await table.public(gm, "gm rest", character="Bjorn", restore=True)
    assert {name for name in RELEASED_KEYS if (await carried.carried_by(*mine, name)).wounds} == {"O’Dell", "Мой"}


async def test_wounds_follow_a_new_name(table, mine):
    await table.private(table.ada, "character edit", character="Bjorn", name="Ulf")
    assert (await carried.carried_by(*mine, "Ulf"), await carried.carried_by(*mine, "Bjørn")) == (HURT, None)


async def test_two_names_that_now_fold_alike_can_each_be_used_edited_and_deleted(table, mine):
    for name, strength in (("O’Dell", 60), ("O'Dell", 70)):
        await table.private(table.ada, "character edit", character=name, str=strength)
    assert await strengths(roster.characters(*mine)) == {"Bjørn": 50, "Мой": 50, "O’Dell": 60, "O'Dell": 70}
    assert (await carried.carried_by(*mine, "O’Dell"), await carried.carried_by(*mine, "O'Dell")) == (HURT, None)
    await table.public(table.ada, "encounter start")
    assert set(await table.suggested(table.ada, "encounter add", "creature", "dell")) == {"O’Dell", "O'Dell"}
    for name, left in (("O’Dell", {"O'Dell"}), ("O'Dell", set())):
        await table.private(table.ada, "character delete", character=name)
        assert set(await strengths(roster.characters(*mine))) == {"Bjørn", "Мой", *left}
