"""Steps, leads, shields and queued blasts, as a table meets them."""

import pytest

from rules.util.grid import distance
from tests.support.table import channel_text, text_of

YES = "Yes, do it anyway"


async def arrange(table, squares, creature="Bandit", count=3):
    """Ann plays Edda, who has flasks and a firebolt. She and Bram are both to act."""
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Edda")
    await table.public(table.bram, "join", character="Bram")
    await table.public(table.gm, "encounter add", creature=creature, count=count)
    for who, square in squares.items():
        await table.public(table.gm, "gm place", who=who, at=square)
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.public(table.gm, "encounter begin", ambush="Party")


async def pass_until(table, done):
    members = {"Edda": table.ada, "Bram": table.bram}
    for _ in range(12):
        if done(await table.state()):
            return
        who = (await table.waiting())[-1]
        await table.public(members.get(who, table.gm), "pass", as_=who)
    raise AssertionError("it never came about")


def queue_is_used(state):
    return not state.combatants[0].queued


async def test_a_thrower_steps_clear_of_her_blast_and_a_cart_moves_or_says_why_not(table):
    await arrange(table, {"Edda": "E5", "Bram": "G9", "Bandit 1": "I4", "Bandit 2": "I5", "Bandit 3": "I6"})
    await table.public(table.gm, "gm map", walls="G3:G7")
    await table.public(table.gm, "encounter add", creature="Cart")
    await table.public(table.gm, "gm place", who="Cart", at="H9")
    assert "Cart would stay on H9" in await table.private(table.bram, "move", to="I9", lead="Cart")

    await table.public(table.ada, "play-card", card="fire flask", target="Bandit 2")
    edda = await table.who("Edda")
    assert distance(edda.at, (8, 4)) > 2 and not edda.wounds

    await table.public(table.bram, "move", to="E9", lead="Cart")
    assert (await table.who("Cart")).at != (7, 8)


@pytest.mark.parametrize("load", ["Cart 1", "Cart 2"])
async def test_a_queued_lead_takes_the_load_that_was_named(table, load):
    await arrange(table, {"Edda": "E5", "Bandit": "L9"}, count=1)
    await table.public(table.gm, "encounter add", creature="Cart", count=2)
    for cart, square in {"Cart 1": "F4", "Cart 2": "F6"}.items():
        await table.public(table.gm, "gm place", who=cart, at=square)
    await table.public(table.ada, "pass")
    refused = await table.run(table.ada, "move", to="C5", lead=load)
    queued = text_of(await table.ada.click(refused.response, label="Queue it"))
    await pass_until(table, queue_is_used)
    assert [who.name for who in (await table.state()).roster if who.role and who.at[0] != 5] == [load]
    assert f"Lead {load} to C5" in queued


async def test_a_defender_takes_a_firebolt(table):
    await arrange(table, {"Edda": "E5", "Bandit 1": "I4", "Bandit 2": "I5"}, count=2)
    await pass_until(table, lambda state: state.turn_of(state.combatants[2]))
    await table.public(table.gm, "defend", ally="Bandit 2", as_="Bandit 1")
    await pass_until(table, lambda state: state.turn_of(state.combatants[0]))
    cast = await table.public(table.ada, "cast", spell="firebolt", target="Bandit 2")
    assert "With Bandit 1 barring the way to Bandit 2, " in text_of(cast) and not (await table.who("Bandit 2")).wounds


async def test_a_wolf_tends_no_wolf(table):
    await arrange(table, {"Wolf 1": "I4", "Wolf 2": "I5"}, "Wolf", count=2)
    await table.public(table.gm, "gm state", who="Wolf 2", state="dying")
    await pass_until(table, lambda state: state.turn_of(state.combatants[2]))
    assert "no hands" in await table.private(table.gm, "stabilise", target="Wolf 2", as_="Wolf 1")


@pytest.mark.parametrize(
    ("target", "bram_is", "thrown"),
    [("Bandit", "far", True), ("Bandit", "late", False), ("the nearest", "near", False), ("Bandit", "near", True)],
)
async def test_an_order_catches_only_the_friends_whom_its_player_agreed_to(table, target, bram_is, thrown):
    await arrange(table, {"Edda": "E5", "Bram": "I6" if bram_is == "near" else "A1", "Bandit": "I5"}, count=1)
    asked = await table.run(table.ada, "orders queue", action="fire flask", target=target, otherwise="defend")
    if (target, bram_is) == ("Bandit", "near"):
        await table.ada.click(asked.response, label=YES)
    if bram_is == "late":
        await table.public(table.gm, "gm place", who="Bram", at="I6")
    assert (await table.who("Edda")).queued
    await pass_until(table, queue_is_used)
    assert ("Fire Flask" in channel_text(table)) == thrown


async def test_a_blast_queued_by_button_asks_and_takes_the_draft_with_it(table):
    await arrange(table, {"Edda": "E5", "Bram": "I6", "Bandit": "I5"}, count=1)
    await table.public(table.ada, "pass")
    form = await table.ada.click(table.prompt, label="Write")
    await table.ada.submit_modal(form, {"text": "Duck, Bram!"})
    menu = await table.choose(table.ada, await table.ada.click(table.prompt, label="Cards"), "item", "Fire Flask")
    asked = await table.ada.click(menu.response, label="Bandit")
    assert "would harm Bram" in text_of(asked)
    assert "draft" in text_of(await table.ada.click(asked.response, label=YES))
    assert "Duck, Bram!" not in channel_text(table)
    await pass_until(table, queue_is_used)
    assert "Duck, Bram!" in channel_text(table) and "Fire Flask" in channel_text(table)
    assert not (await table.who("Edda")).drafts


async def test_a_typed_play_that_is_queued_goes_ahead_of_an_earlier_choice(table):
    await arrange(table, {"Edda": "E5", "Bram": "I6", "Bandit": "I5"}, count=1)
    await table.public(table.ada, "pass")
    await table.ada.click(table.prompt, label="Defend")
    refused = await table.run(table.ada, "play-card", card="fire flask", target="Bandit", say="Boom.")
    asked = await table.ada.click(refused.response, label="Queue it")
    await table.ada.click(asked.response, label=YES)
    lines = [(line.card, line.say, line.may_catch) for line in (await table.who("Edda")).queued]
    assert lines == [("fire_flask", "Boom.", (1,)), ("defend", "", ())]
