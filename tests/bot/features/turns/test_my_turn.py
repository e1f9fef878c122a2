"""The button that keeps the turn in reach once talk has pushed the prompt up the channel."""

from tests.support.faults import duel, fail, tracker
from tests.support.table import labels, text_of

MY_TURN = "My turn"


def with_the_button(table):
    """The public messages that have it, apart from the tracker."""
    posts = [each for each in table.channel.history() if not each.flags.ephemeral and each.id != tracker(table).id]
    return [each.id for each in posts if MY_TURN in labels(each)]


async def press(table, member):
    return await member.click(tracker(table), label=MY_TURN)


async def test_only_the_newest_talk_has_the_button_until_a_prompt_follows(table):
    await duel(table)
    for member, command, options in [
        (table.ada, "say", {"text": "Stand aside."}),
        (table.stranger, "roll", {"dice": "d6"}),
        (table.gm, "gm narrate", {"text": "Rain."}),
        (table.stranger, "check", {"stat": "str", "as_": "Cato"}),
        (table.bram, "say", {"text": "Now!"}),
    ]:
        post = await table.public(member, command, **options)
        assert labels(post) == [MY_TURN] and with_the_button(table) == [post.response.id]
    told = "\n".join(map(text_of, table.channel.history()))
    assert all(each in told for each in ("Stand aside.", "Rolled", "Rain."))

    menu = await table.ada.click(post.response, label=MY_TURN)
    assert menu.ephemeral and labels(menu)[:4] == ["Attack", "Defend", "Move", "Cards"]
    await table.ada.click(menu.response, label="Defend")
    assert await table.waiting() == ["Bram"] and with_the_button(table) == []


async def test_words_from_the_box_take_the_button_over(table):
    await duel(table)
    await table.public(table.gm, "gm narrate", text="Rain.")
    draft = await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": "So be it."})
    await table.ada.click(draft.response, label="Post now")
    assert with_the_button(table) == [table.channel.last_message.id]


async def test_a_button_left_behind_opens_the_turn_that_is_open_now(table):
    await duel(table)
    old = await table.public(table.ada, "say", text="Stand aside.")
    await table.restart()
    await table.public(table.ada, "defend")
    await table.public(table.bram, "defend")
    menu = await table.bram.click(old.response, label=MY_TURN)
    await table.bram.click(menu.response, label="Defend")
    assert await table.waiting() == ["Ada"]

    await table.public(table.gm, "encounter pause")
    assert "Attack" not in labels(held := await table.ada.click(old.response, label=MY_TURN))
    assert "paused" in text_of(held)
    await table.public(table.gm, "encounter end")
    assert "the fight is over" in text_of(await table.ada.click(old.response, label=MY_TURN))


async def test_out_of_turn_it_queues(table):
    await duel(table)
    await table.public(table.ada, "defend")
    menu = await press(table, table.ada)
    assert "Waiting for Bram" in text_of(menu) and "queued" in text_of(menu)
    await table.ada.click(menu.response, label="Defend")
    assert [order.card for order in (await table.who("Ada")).queued] == ["defend"]


async def test_the_downed_get_their_efforts_and_a_stranger_is_told_whose_turn_it_is(table):
    await duel(table)
    await table.public(table.gm, "gm state", who="Ada", state="dying")
    assert "Hang On" in text_of(await press(table, table.ada))
    told = await press(table, table.stranger)
    assert told.ephemeral and "Waiting for Bram" in text_of(told) and "/join" in text_of(told) and not labels(told)


async def test_there_is_a_button_only_while_a_turn_is_open(table):
    async def places():
        commands = ("say", {"text": "Well?"}), ("status", {}), ("status", {"who": "Bram"}), ("roll", {"dice": "d6"})
        return {MY_TURN in labels(await table.run(table.ada, name, **options)) for name, options in commands}

    await table.gather()
    assert await places() == {False}
    await table.public(table.gm, "encounter begin", ambush="Party")
    assert await places() == {True}
    await table.public(table.gm, "encounter pause")
    assert await places() == {False} and not with_the_button(table) and labels(tracker(table)) == ["GM"]
    await table.public(table.gm, "encounter resume")
    await table.public(table.ada, "act", text="Yield!", target="Bandit 1")
    assert await places() == {False}
    await table.public(table.gm, "encounter end")
    assert await places() == {False}


async def test_a_post_that_takes_no_edit_holds_nothing_up(table):
    await duel(table)
    first = (await table.public(table.ada, "say", text="One.")).response
    fail(table, ("PATCH", f"/channels/*/messages/{first.id}"), 400, 30046)
    await table.public(table.ada, "say", text="Two.")
    third = (await table.public(table.ada, "say", text="Three.")).response
    assert with_the_button(table) == [first.id, third.id]
