"""What is left of a private menu once it has been used, and queuing its play again."""

import asyncio

from rules.model.order import Order
from rules.referee import Referee
from tests.bot.features.turns.test_odds_and_menus import face, labels, tap
from tests.support.table import controls_of, text_of

AGAIN = "Queue the same for next turn"


async def strike(table):
    """The brute is too tough to fall, and too clumsy to matter."""
    menu = await tap(table, await face(table, tgh=99, mws=1), "Attack")
    await tap(table, menu, "Brute")
    return menu


def results(table):
    return [each for each in table.channel.history() if "Why?" in labels(each)]


async def test_a_spent_menu_becomes_one_line_and_the_result_calls_the_next_player(table):
    await face(table, tgh=99, mws=1)
    prompt = await table.public(table.bram, "defend")
    menu, before = await tap(table, prompt, "Attack"), len(results(table))
    await tap(table, menu, "Brute")
    assert (text_of(menu), len(controls_of(menu)), labels(menu)) == ("Ada attacks Brute.", 2, [AGAIN, "Describe it"])
    (result,) = results(table)[before:]
    state = await table.state()
    assert table.pinged(result) == set(state.awaited) != set()


async def test_a_slow_answer_replaces_the_menu_too(table, monkeypatch):
    menu, submit = await tap(table, await face(table, tgh=99), "Attack"), Referee.submit

    async def slowly(*arguments):
        await asyncio.sleep(0.03)
        return await submit(*arguments)

    monkeypatch.setattr("bot.framework.context.DEFER_AFTER_SECONDS", 0.01)
    monkeypatch.setattr(Referee, "submit", slowly)
    assert (await tap(table, menu, "Brute")).deferred
    assert text_of(menu) == "Ada attacks Brute."


async def test_a_menu_that_cannot_be_edited_loses_nothing_and_cannot_play_twice(table):
    menu, before = await tap(table, await face(table, tgh=99), "Attack"), len(results(table))
    table.env.inject_error("POST", "/interactions/*", status=500, times=1)
    await tap(table, menu, "Brute")
    assert len(results(table)) == before + 1
    assert "went through" in text_of(await tap(table, menu, "Brute"))
    assert "is over" in text_of(await tap(table, menu, "Brute"))


async def test_one_tap_queues_the_attack_and_it_takes_the_next_turn(table):
    menu = await tap(table, await face(table, tgh=99, mws=1), "Attack")
    await tap(table, await table.choose(table.ada, menu, "where to hit", "Brute"), "Head")
    await tap(table, menu, AGAIN)
    assert text_of(menu).startswith("Queued for Ada's next turn: Attack Brute, aiming at the head; or else Attack the")
    assert "\n" not in text_of(menu)
    ambush = (await table.state()).round
    await table.public(table.bram, "defend")
    assert ((await table.state()).round, await table.waiting()) == (ambush + 1, ["Bram"])
    assert not (await table.who("Ada")).queued


async def test_a_second_tap_does_no_harm_and_the_orders_can_be_cancelled(table):
    menu = await strike(table)
    table.env.inject_error("POST", "/interactions/*", status=500, times=1)  # so that the button stays
    await tap(table, menu, AGAIN)
    once = await table.state()
    assert "went through" in text_of(await tap(table, menu, AGAIN))
    assert text_of(await tap(table, menu, AGAIN)).startswith("Queued for")
    assert await table.state() == once
    await tap(table, menu, "Cancel them")
    assert not (await table.who("Ada")).queued


async def test_orders_left_meanwhile_are_kept(table):
    menu = await strike(table)
    await table.run(table.ada, "orders queue", action="Flee")
    assert "already has orders" in text_of(await tap(table, menu, AGAIN))
    assert (await table.who("Ada")).queued == (Order(card="flee"),)


async def test_with_the_next_turn_open_already_it_says_which_turn_is_queued(table):
    menu = await strike(table)
    await table.public(table.bram, "defend")
    assert "still yours to take. Queued for the one after" in text_of(await tap(table, menu, AGAIN))
    assert "Ada" in await table.waiting()


async def test_nothing_is_queued_for_the_fallen_or_after_the_end(table):
    menu = await strike(table)
    await table.public(table.gm, "gm state", who="Ada", state="dying")
    assert "is down" in text_of(await tap(table, menu, AGAIN))
    menu = await table.bram.click(table.channel.last_message, label="Attack")
    await table.bram.click(menu.response, label="Brute")
    await table.public(table.gm, "encounter end")
    await table.bram.click(menu.response, label=AGAIN)
    assert "Queued" not in text_of(menu) and not (await table.who("Bram")).queued


async def test_a_dud_played_from_a_refusal_leads_back_to_the_menus(table):
    await face(table)
    await table.run(table.gm, "gm set", who="Ada", resource="pain", value="65%")
    refusal = await table.run(table.ada, "attack", target="Brute")
    await tap(table, refusal, "Play Retch")
    assert text_of(refusal) == "Ada plays Retch. Your turn is still open, with 1 action left."
    assert labels(refusal) == ["Attack", "Defend", "Move", "Cards", "Describe it"]
    assert text_of(await tap(table, refusal, "Defend")) == "Ada defends."


async def test_the_question_of_who_acts_becomes_one_line(table):
    asked = await table.gm.click(await face(table), label="Defend")
    await table.choose(table.gm, asked, "Who acts", "Bram")
    assert (text_of(asked), labels(asked)) == ("Bram defends.", [AGAIN, "Describe it"])
