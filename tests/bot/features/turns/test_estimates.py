"""An estimate is marked wherever odds are shown."""

import re

from tests.support.table import text_of


async def face(table, character):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character=character)
    await table.run(table.gm, "encounter add", creature="Bandit", name="Brute", at="H2")
    await table.run(table.gm, "gm place", who=character, at="G2")
    return (await table.public(table.gm, "encounter begin", ambush="Party")).response


async def test_two_attacks_are_marked_in_the_table_and_the_menus(table):
    prompt = await face(table, "Hale")  # with twin knives
    odds = await table.private(table.ada, "odds", target="Brute")
    assert re.search(r"`(~\d+% *){3}` Attack", odds)
    assert "~ marks an estimate" in odds
    attack = (await table.ada.click(prompt, label="Attack")).response
    assert re.search(r"hit \\?~\d+%.*estimate", text_of(attack))
    assert re.search(r"`(~\d+% *){3}` Head", text_of(await table.choose(table.ada, attack, "where to hit", "Brute")))


async def test_a_single_attack_is_not_marked(table):
    await face(table, "Ada")
    assert "~" not in await table.private(table.ada, "odds", target="Brute")
