"""Names, friendly fire, buttons pressed out of turn, the Aid menu and odds behind a wall."""

import pytest

from bot.features.orders.parsing import order_of
from bot.framework.parsing import as_destination, destination_named
from bot.render.refusals import HarmsFriends
from tests.support.faults import outlasting
from tests.support.hurt import side_by_side
from tests.support.table import channel_text, controls_of, labels, text_of

YES = "Yes, do it anyway"


async def arrange(table, creature="Bandit", at="F5"):
    await table.gather(creature, count=1)
    for who, square in (("Ada", "E5"), ("Bram", "E6"), (creature, at)):
        await table.public(table.gm, "gm place", who=who, at=square)
    await table.public(table.gm, "encounter settings", npcs="manual")
    return await table.public(table.gm, "encounter begin", ambush="Party")


async def test_harm_goes_to_foes_and_asks_before_it_goes_to_friends(table):
    await arrange(table, "Bandit Archer", at="N1")
    assert await table.suggested(table.bram, "attack", "target", "A") == ["Bandit Archer", "Ada"]
    assert "Bandit Archer is" in await table.private(table.bram, "attack", target="A")

    asked = await table.run(
        table.ada, "orders standing", action="attack Bram", if_="pain 55", otherwise="defend", say="Ha"
    )
    assert "would harm Bram" in text_of(asked) and not (await table.who("Ada")).standing_orders
    await table.ada.click(asked.response, label=YES)
    line, fallback = (await table.who("Ada")).standing_orders
    assert (line.target, line.when.percent, line.say, fallback.card) == (1, 55, "Ha", "defend")

    await table.public(table.gm, "gm place", who="Bandit Archer", at="F5")
    await table.public(table.gm, "gm give", who="Ada", item="fire flask")
    blast = await table.private(table.ada, "play-card", card="fire flask", target="Archer")
    assert "Ada (themself)" in blast and "Bram (an ally)" in blast

    asked = await table.run(table.bram, "attack", target="Ada", say="Forgive me.")
    assert asked.ephemeral and "Bram" in await table.waiting()
    await table.bram.click(asked.response, label=YES)
    assert "Forgive me." in channel_text(table) and "Bram" not in await table.waiting()

    who = await table.who("Ada")
    menu = HarmsFriends(who, "Attack", [who], "fw:x:{}".format, "y" * 150).row
    assert len(menu.id) == 100 and menu.id + menu.options[0].value == "fw:x:" + "y" * 150


async def test_a_name_is_not_taken_for_a_square_or_a_side(table):
    await table.gather(count=1)
    assert "reads as a square" in await table.private(table.gm, "encounter add", creature="Bandit", name="g4")
    assert "reads as a square" in await table.private(table.ada, "character create", name="K9", archetype="Ada")
    await table.public(table.gm, "encounter add", creature="Bandit", name="Party")
    assert await table.suggested(table.gm, "gm status", "who", "Party") == ["Party", "Party (side)"]
    await table.public(table.gm, "gm status", who="Party (side)", status="Lucky", hit=5)
    assert [who.name for who in (await table.state()).roster if who.applied] == ["Ada", "Bram"]

    scene = (await table.session()).scene
    ada, stored = scene.combatants[0], scene.combatants[2]
    stored.name = "G4"
    assert destination_named(scene, ada, "G4") == (6, 3)
    assert destination_named(scene, ada, as_destination(stored)) is stored
    assert order_of(scene, ada, "move toward G4").target == order_of(scene, ada, "attack G4").target == stored.id


async def test_a_button_pressed_out_of_turn_queues_for_the_next_turn_and_no_other(table):
    first = outlasting(table, await arrange(table)).response
    await table.ada.click(first, label="Defend")
    again = await table.ada.click(first, label="Defend")
    assert labels(again) == ["Queue Defend"] and not (await table.who("Ada")).queued
    for label in ("Move", "Cards"):
        assert "**queued**" in text_of(await table.ada.click(table.prompt, label=label))
    late = await table.ada.click(table.prompt, label="Attack")
    assert "Queued for Ada's next turn: Defend" in text_of(await table.ada.click(table.prompt, label="Defend"))
    menu = await table.ada.click(table.prompt, label="Attack")
    assert "Attack Bandit; or else Defend" in text_of(await table.ada.click(menu.response, label="Bandit"))

    members = {"Bram": table.bram, "Bandit": table.gm}
    while (await table.who("Ada")).queued:
        await table.public(members[(await table.waiting())[0]], "pass")
    assert (await table.who("Bandit")).recent_attacks == 1
    await table.ada.click(late.response, label="Bandit")
    assert not (await table.who("Ada")).queued and (await table.who("Bandit")).recent_attacks == 1


async def test_aid_puts_the_most_urgent_and_the_surest_first(table):
    await side_by_side(table)
    await table.public(table.gm, "gm wound", who="Ada", where="left forearm", kind="severed")
    await table.public(table.gm, "gm give", who="Bram", item="bandage")
    menu = await table.bram.click(table.prompt, label="Aid Ada")
    assert labels(menu)[:2] == ["Bandage: Ada", "First Aid: Ada"]
    assert [each["style"] for each in controls_of(menu)[:2]] == [1, 2]
    assert "sure, no check · ends the turn · uses 1 of" in text_of(menu) and "% · ends the turn" in text_of(menu)

    await table.public(table.ada, "pass")
    await table.public(table.gm, "gm give", who="Ada", item="bandage")
    menu = await table.ada.click(table.prompt, label="Aid Ada")
    assert "Queued for Ada's next turn" in text_of(await table.ada.click(menu.response, label="Bandage: Ada"))

    await table.public(table.gm, "gm give", who="Bram", item="smelling salts")
    await table.public(table.gm, "gm wound", who="Bram", where="left forearm", kind="severed")
    await table.public(table.gm, "gm set", who="Ada", resource="trauma", value="100%")
    menu = await table.bram.click(table.prompt, label="Aid")
    assert labels(menu)[:3] == ["Smelling Salts: Ada", "First Aid: Ada", "Bandage: Bram"]
    assert "Smelling Salts: sure, no check · 1 action" in text_of(menu)


async def test_odds_name_the_wall_and_a_square_with_a_clear_shot(table):
    await table.gather("Bandit Archer", count=1)
    for who, square in (("Ada", "E5"), ("Bandit Archer", "I5")):
        await table.public(table.gm, "gm place", who=who, at=square)
    await table.public(table.gm, "gm map", walls="G1:G9")
    said = await table.private(table.gm, "odds", target="Ada", as_="Bandit Archer")
    assert "Ada is behind a wall. There is one from" in said and "Out of reach" not in said


@pytest.mark.parametrize("agreed", [False, True])
async def test_an_order_catches_a_friend_only_if_its_player_agreed(table, agreed):
    await arrange(table, at="H5")
    await table.public(table.gm, "gm give", who="Ada", item="fire flask")
    if agreed:
        await table.public(table.gm, "gm place", who="Bram", at="H6")
    asked = await table.run(table.ada, "orders standing", action="fire flask", target="Bandit")
    if agreed:
        await table.ada.click(asked.response, label=YES)
    else:
        await table.public(table.gm, "gm place", who="Bram", at="H6")
    ada = await table.who("Ada")
    assert len(ada.standing_orders) == 1 and "fire_flask" in ada.kit
    await table.env.advance_time(25 * 3600)
    assert "Ada" not in await table.waiting()
    assert ("fire_flask" not in (await table.who("Ada")).kit) == agreed
