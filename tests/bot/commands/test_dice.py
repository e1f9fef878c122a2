import re

from bot.store import roster
from rules.content.sheet import Sheet
from tests.support.table import text_of


async def test_a_check_in_a_fight_is_a_step_that_costs_no_action(table):
    await table.ambush()
    before = await table.sitting()
    told = text_of(await table.public(table.ada, "check", stat="per", difficulty=20, reason="to spot the trap"))
    assert f"below {(await table.who('Ada')).sheet.stat('per') + 20}" in told and "to spot the trap" in told
    assert (await table.sitting()).step == before.step + 1
    assert (await table.state()).turns == before.encounter.turns
    assert "not yours" in await table.private(table.bram, "check", stat="per", as_="Ada")


async def test_a_check_outside_a_fight_is_for_the_members_own_character(table):
    assert "/character create" in await table.private(table.ada, "check", stat="str")
    await roster.save(table.bot.database, table.guild.id, table.ada.id, [Sheet(name="Wren", stats={"str": 90})])
    assert await table.suggested(table.ada, "check", "stat", "stre") == ["STR"]
    told = text_of(await table.public(table.ada, "check", stat="Strength", difficulty=20, reason="**lift**"))
    roll = int(re.search(r"Rolled \*\*(\d+)", told)[1])
    assert f"Wren {'passes' if roll < 96 else 'fails'}" in told and "below 96" in told and r"\*\*lift" in told
    assert "-40" in await table.private(table.ada, "check", stat="str", difficulty=-41)
    await roster.save(table.bot.database, table.guild.id, table.ada.id, [Sheet(name="Yew")])
    assert "Wren, Yew" in await table.private(table.ada, "check", stat="str")
    assert "below 50" in text_of(await table.public(table.ada, "check", stat="str", as_="yew"))


async def test_an_onlooker_checks_without_touching_the_fight(table):
    await table.ambush()
    before = await table.sitting()
    await roster.save(table.bot.database, table.guild.id, table.stranger.id, [Sheet(name="Wren")])
    assert "Wren" in text_of(await table.public(table.stranger, "check", stat="cha"))
    assert (await table.sitting()).step == before.step


async def test_dice_notation_is_rolled_as_people_type_it(table):
    for dice, total in [("3d1+4", 7), (" 3D1 + 4 ", 7), ("4d1kh3", 3), ("2*3*1d1", 6), ("100d1", 100)]:
        assert f"Rolled **{total}**" in text_of(await table.public(table.ada, "roll", dice=dice))
    assert "1d100 (" in text_of(await table.public(table.ada, "roll", dice="d%"))


async def test_too_many_dice_and_nonsense_are_refused(table):
    for dice, cause in [
        ("9999999d6", "100 dice"),
        ("1d1e1", "100 dice"),
        ("1d6rr<7", "100 dice"),
        ("1+" * 50 + "1", "100 characters"),
        ("1d0", "0-sided"),
        ("1d6/0", "zero"),
        ("1d6%0", "zero"),
        ("2 d6", "2d6+3"),
        ("1d6+", "2d6+3"),
        (" ", "2d6+3"),
    ]:
        assert cause in await table.private(table.ada, "roll", dice=dice)


async def test_a_roll_keeps_text_inert_and_fits_a_message(table):
    rolled = await table.public(table.ada, "roll", dice="2*3*1d1[@everyone **x**]", reason=f"<@{table.gm.id}>\n# big")
    assert text_of(rolled).splitlines() == [
        f"Rolled **6** (\\<@{table.gm.id}> # big)",
        "Dice: 2 × 3 × 1d1 (**1**) \\[@\u200beveryone \\*\\*x\\*\\*\\]",
    ]
    assert table.pinged(rolled) == set()
    assert "too many to list" in text_of(await table.public(table.ada, "roll", dice="100d" + "9" * 90))
