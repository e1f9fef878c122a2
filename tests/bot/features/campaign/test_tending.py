from unittest import mock

from rules.util.dice import ScriptedDice
from tests.bot.features.campaign.test_rest import ada_in_the_next_fight, hard_fight
from tests.support.table import text_of


async def test_a_friend_gives_first_aid_once_between_fights(table):
    await hard_fight(table)
    assert "another character" in await table.private(table.ada, "aid", target="Ada")
    with mock.patch("bot.features.campaign.first_aid.Dice", lambda seed: ScriptedDice(seed, [1])):
        assert "left leg (1 injury)" in text_of(await table.public(table.bram, "aid", target="Ada"))
    assert "has had first aid" in await table.private(table.bram, "aid", target="Ada")
    assert "nothing that first aid" in await table.private(table.ada, "aid", target="Bram")
    assert (await ada_in_the_next_fight(table)).wounds == ()


async def test_first_aid_between_fights_needs_wounds_to_be_carried(table):
    await hard_fight(table, carry=False)
    assert "carry" in await table.private(table.bram, "aid", target="Ada")
