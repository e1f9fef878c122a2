"""Several rolls in one command, and explosions written apart."""

import pytest

from bot.features.dice.notation import read_rolls
from tests.support.table import text_of

ROLLS = {
    **dict.fromkeys(("d100, d10", "d100 and d10", "d100; d10"), ("d100", "d10")),
    **dict.fromkeys(("3x d100", "3 × d100", "3xd100", "3#d100", "3 times d100", "d100 3 times"), ("d100",) * 3),
    **dict.fromkeys(("6d6 e", "6d6 E", "6d6 e fire", "6d6 exp"), ("6d6e6",)),
    "d100 to hit, 2x d6+1 damage": ("d100", "d6+1", "d6+1"),
    "2d6 x 10": ("2d6*10",),
    "(d6, d8)kh1": ("(d6,d8)kh1",),
    "d6 escape": ("d6",),
}


@pytest.mark.parametrize("typed", ROLLS)
def test_each_roll_is_read(typed):
    assert tuple(each.dice for each in read_rolls(typed)) == ROLLS[typed]


async def test_each_roll_is_shown_up_to_a_limit(table):
    assert text_of(await table.public(table.ada, "roll", dice="3x d100, d10")).count("Rolled") == 4
    assert "20 rolls" in await table.private(table.ada, "roll", dice="21x d6")
