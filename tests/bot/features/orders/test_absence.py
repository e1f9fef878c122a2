"""Being away, coming back, and what the table is told of either."""

from rules.flow import order_choices
from tests.support.faults import HOUR, duel, tracker
from tests.support.table import menu_of, text_of


async def test_an_away_player_is_shown_as_such_until_they_press_a_button(table):
    await duel(table)
    prompt = (await table.public(table.ada, "away")).response
    assert "away" in next(line for line in text_of(tracker(table)).splitlines() if "Ada" in line)
    assert "away" in await table.private(table.bram, "status", who="Ada")
    assert "**Away:**" in await table.private(table.ada, "orders show")

    pressed = await table.ada.click(prompt, label="Attack")
    assert "is **back**" in text_of(pressed)
    assert (await table.state()).away == ()
    assert "away" not in text_of(tracker(table))


async def test_only_someone_who_will_be_called_is_promised_a_ping(table):
    await duel(table)
    prompt = (await table.public(table.ada, "defend")).response
    assert "I will ping you" in await table.private(table.ada, "defend")
    assert "/join" in text_of(await table.stranger.click(prompt, label="Attack"))
    assert "ping" not in await table.private(table.gm, "defend", as_="Bandit")
    prompt = (await table.public(table.gm, "gm state", who="Ada", state="surrendered")).response
    assert text_of(await table.ada.click(prompt, label="Attack")).endswith("Ada has surrendered, and cannot act.")


async def test_a_new_reminder_or_time_zone_leaves_the_deadline_where_it_was(table):
    await duel(table)
    due = (await table.session()).clock.due
    await table.env.advance_time(19 * HOUR)
    await table.public(table.gm, "encounter settings", reminder="2h")
    clock = (await table.session()).clock
    assert (clock.due, round(clock.due - clock.remind_at)) == (due, 2 * HOUR)
    await table.public(table.gm, "encounter settings", reminder="8h", time_zone="Asia/Tokyo")
    clock = (await table.session()).clock
    assert (round(clock.due - due), clock.remind_at) == (0, None)


async def test_a_turn_played_by_orders_is_marked(table):
    await duel(table)
    await table.run(table.ada, "orders queue", action="defend")
    assert "orders" not in text_of(await table.public(table.ada, "defend")).lower()
    assert "Ada keeps a wary guard (on orders)" in text_of(await table.public(table.bram, "defend"))


async def when_menu(table):
    panel = await table.run(table.ada, "orders show")
    actions = await table.ada.click(panel.response, label="Add a standing order")
    return await table.choose(table.ada, actions, "Action", "Defend")


async def test_a_player_is_offered_no_condition_on_morale(table):
    await duel(table)
    labels = [option["label"] for option in menu_of(await when_menu(table), "When")["options"]]
    assert "If my pain is past 20%" in labels
    assert not [label for label in labels if "morale" in label]


async def test_a_posted_menu_means_the_same_after_the_conditions_are_reordered(table, monkeypatch):
    await duel(table)
    menu, usual = await when_menu(table), order_choices.common_conditions
    monkeypatch.setattr(order_choices, "common_conditions", lambda pack: usual(pack)[::-1])
    panel = await table.choose(table.ada, menu, "When", "If I am bleeding")
    assert "If I am bleeding: Defend" in text_of(panel)


async def test_a_typed_condition_on_morale_is_for_those_who_have_it(table):
    await duel(table)
    assert await table.suggested(table.ada, "orders standing", "if", "morale") == []
    assert await table.suggested(table.ada, "orders standing", "if", "shaken") == []
    assert await table.suggested(table.gm, "orders standing", "if", "shaken", as_="Bandit")
    assert "no such gauge" in await table.private(table.ada, "orders standing", action="defend", if_="morale 50")
