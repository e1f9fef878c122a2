import re
from types import SimpleNamespace

from rules.content.sheet import Sheet
from tests.support.sheets import save_sheets
from tests.support.table import text_of


async def test_a_check_in_a_fight_is_a_step_that_costs_no_action(table):
    await table.ambush()
    before = await table.session()
    told = text_of(await table.public(table.ada, "check", stat="per", difficulty=20, reason="to spot the trap"))
    assert f"against {(await table.who('Ada')).sheet.stat('per') + 20}" in told and "to spot the trap" in told
    assert (await table.session()).step == before.step + 1
    assert (await table.state()).turns == before.encounter.turns
    assert "not yours" in await table.private(table.bram, "check", stat="per", as_="Ada")


async def test_a_check_outside_a_fight_is_for_the_members_own_character(table):
    assert "/character create" in await table.private(table.ada, "check", stat="str")
    await save_sheets(table.bot.database, table.guild.id, table.ada.id, [Sheet(name="Wren", stats={"str": 90})])
    assert await table.suggested(table.ada, "check", "stat", "stre") == ["STR"]
    told = text_of(await table.public(table.ada, "check", stat="Strength", difficulty=20, reason="**lift**"))
    roll = int(re.search(r"Rolled \*\*(\d+)", told)[1])
    assert f"Wren {'passes' if roll < 96 else 'fails'}" in told and "below 96" in told and r"\*\*lift" in told
    assert "-40" in await table.private(table.ada, "check", stat="str", difficulty=-41)
    await save_sheets(table.bot.database, table.guild.id, table.ada.id, [Sheet(name="Yew")])
    assert "Wren, Yew" in await table.private(table.ada, "check", stat="str")
    assert "below 50" in text_of(await table.public(table.ada, "check", stat="str", as_="yew"))


async def test_an_onlooker_checks_without_touching_the_fight(table):
    await table.ambush()
    before = await table.session()
    await save_sheets(table.bot.database, table.guild.id, table.stranger.id, [Sheet(name="Wren")])
    assert "Wren" in text_of(await table.public(table.stranger, "check", stat="cha"))
    assert (await table.session()).step == before.step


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
        ("1d6 2", "2d6+3"),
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


async def test_other_notations_roll_what_they_mean(table, monkeypatch):
    for dice, faces, heading in [
        ("4d6k3", [2, 6, 4, 5], "**15**"),
        ("4d6 kl3", [2, 6, 4, 5], "**11**"),
        ("4d6dl1", [2, 6, 4, 5], "**15**"),
        ("4D6 drop highest", [2, 6, 4, 5], "**11**"),
        ("2d20kh+1", [3, 17], "**18**"),
        ("1d4 − 1", [3], "**2**"),
        ("2d6×5", [1, 2], "**15**"),
        ("/r 2 d6 x 5", [1, 2], "**15**"),
        ("3d6!", [6, 1, 2, 4], "**13**"),
        ("d00", [100], "**100**"),
        ("1d20+5 to climb", [7], "**12** (to climb)"),
        ("1d20 keep the door shut", [7], "**7** (keep the door shut)"),
        ("1d100<=45", [45], "**45**, needing ≤ 45: **passed**"),
        ("d% < 45%", [45], "**45**, needing < 45: **failed**"),
        ("45 ≥ d100", [46], "**46**, needing ≤ 45: **failed**"),
        ("(1d20>10)*5", [11], "**5**"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr("d20.expression.random", SimpleNamespace(randrange=lambda _, left=faces: left.pop(0) - 1))
            told = text_of(await table.public(table.ada, "roll", dice=dice))
        assert (told.splitlines()[0], faces) == (f"Rolled {heading}", []), dice


async def test_what_might_mean_another_roll_is_not_rolled(table):
    for dice in ("1d20 adv", "1d8 slashing + 2d6", "1d20 d6", "3d6!>4", "2d6²", "4d6 r1", "1<d6<4", "2d6 plus str"):
        assert "2d6+3" in await table.private(table.ada, "roll", dice=dice)
    assert "roll d100" in await table.private(table.ada, "roll", dice="1-100")
