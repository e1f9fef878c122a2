"""The downed: one ping, a button that stays, and efforts that nobody waits for."""

import pytest

from tests.support.hurt import add_old_rules, next_round, rolling, side_by_side
from tests.support.table import channel_text, labels, menu_of, text_of


async def fell(table, state=None):
    """Ada is down, by default collapsed, and Bram is to act."""
    await side_by_side(table)
    if state is None:
        return await table.public(table.gm, "gm set", who="Ada", resource="trauma", value="100%")
    return await table.public(table.gm, "gm state", who="Ada", state=state)


async def efforts_of_ada(table):
    return await table.ada.click(table.prompt, label="Effort: Ada")


async def test_whoever_falls_is_pinged_once_with_their_efforts(table):
    post = await fell(table, "knocked_out")
    assert table.pinged(post) == {table.ada.id}
    assert ", you are down" in post.response.content and "Call Out or Get Up" in post.response.content
    assert await table.waiting() == ["Bram"]

    worse = await table.public(table.gm, "gm state", who="Ada", state="dying")
    assert not table.pinged(worse)
    later = await table.public(table.bram, "pass")
    assert table.ada.id not in table.pinged(later) and "Effort: Ada" in labels(later)
    assert f"<@{table.ada.id}>, you are down" in channel_text(table)
    await table.public(table.ada, "play-card", card="hang on")
    assert f"<@{table.ada.id}>" not in channel_text(table)


@pytest.mark.parametrize("why", ["away", "over", "old rules"])
async def test_a_fall_pings_nobody_who_has_nothing_to_do(table, why):
    if why == "old rules":
        await add_old_rules(table)
    await side_by_side(table)
    if why == "away":
        await table.public(table.ada, "away")
    elif why == "over":
        await table.public(table.bram, "surrender")
    post = await table.public(table.gm, "gm state", who="Ada", state="knocked_out")
    assert table.ada.id not in table.pinged(post) and "Effort" not in text_of(post)
    assert ("Effort: Ada" in labels(post)) == (why == "away")


async def test_a_fall_does_not_ping_a_member_who_never_chose_the_fight(table):
    await side_by_side(table)
    await table.public(table.gm, "gm hand-over", who="Ada", to=table.stranger)
    post = await table.public(table.gm, "gm state", who="Ada", state="dying")
    assert not table.pinged(post) and "Effort: Ada" in labels(post)


async def test_an_effort_leaves_the_open_turn_as_it_was(table):
    await fell(table)
    before = await table.session()
    table.env.backend.advance_clock(3600)
    menu = await efforts_of_ada(table)
    assert [each["label"] for each in menu_of(menu, "Call Out")["options"]] == ["Bram"]
    done = await table.choose(table.ada, menu, "Call Out", "Bram")
    assert text_of(done) == "Ada calls out to Bram."

    after, post = await table.session(), table.channel.last_message
    assert "Ada calls out and" in text_of(post) and "Inspiration" in text_of(post)
    assert after.clock == before.clock and after.clock.due and after.encounter.turns == before.encounter.turns
    assert not table.pinged(post) and f"<@{table.bram.id}>, your turn" in channel_text(table)
    assert "Effort: Ada" not in labels(post)
    assert "made this round's effort" in await table.private(table.ada, "play-card", card="get up")
    assert "Next round" in await table.private(table.ada, "hand")
    await table.bram.click(post, label="Defend")
    assert "Effort: Ada" in labels(table.prompt)


async def test_getting_up_shows_its_chance_and_reads_well_either_way(table):
    await fell(table)
    session = await table.session()
    chance = (await table.who("Ada")).sheet.stat("tgh") + session.pack.cards["get_up"].played_effects[0].difficulty - 1
    with rolling(100):
        await table.ada.click((await efforts_of_ada(table)).response, label=f"Get Up ({chance}%)")
    assert "Ada tries to get up, but cannot (100 against" in text_of(table.channel.last_message)

    assert "Ada's Get Up" in text_of(await table.public(table.gm, "encounter undo"))
    with rolling(1):
        done = await table.ada.click((await efforts_of_ada(table)).response, label=f"Get Up ({chance}%)")
    assert "Ada stirs and **gets back up** (1 against" in text_of(table.channel.last_message)
    assert (await table.who("Ada")).standing and labels(done) == ["Describe it"]


async def test_a_crawl_is_chosen_by_square_and_takes_the_draft_along(table):
    await fell(table)
    form = await table.ada.click(table.prompt, label="Write")
    saved = await table.ada.submit_modal(form, {"text": "Not like this."})
    assert "next action" in text_of(saved)
    menu = await table.ada.click(saved.response, label="Effort: Ada")
    await table.choose(table.ada, menu, "Crawl", "D5")
    told = text_of(table.channel.last_message)
    assert told.index("Not like this.") < told.index("Ada crawls to D5")


async def test_efforts_are_typed_and_suggested_only_for_the_downed(table):
    await fell(table, "dying")
    assert await table.suggested(table.ada, "play-card", "card") == ["Call Out", "Hang On"]
    assert await table.suggested(table.ada, "play-card", "target", card="Call Out") == ["Bram"]
    assert "Ada" in await table.suggested(table.gm, "play-card", "as")
    assert "Call Out" not in await table.suggested(table.bram, "play-card", "card")
    assert "Call Out" not in await table.private(table.bram, "hand")
    assert "Hang On" in labels(await table.run(table.ada, "hand"))
    assert "effort left" in text_of(table.channel.pinned_messages()[0])
    assert "who is down" in text_of(await table.bram.click(table.prompt, label="Effort: Ada"))

    assert labels(await table.run(table.ada, "attack", target="Bandit")) == ["Effort: Ada"]
    assert "Hang On" in labels(await table.ada.click(table.prompt, label="Attack"))
    post = await table.public(table.gm, "play-card", card="Hang On", as_="Ada", say="Not yet.")
    assert "Not yet." in text_of(post) and "Ada hangs on." in text_of(post)


async def test_a_player_of_two_need_not_say_whose_effort_it_is(table):
    await side_by_side(table)
    await table.public(table.gm, "gm hand-over", who="Bram", to=table.ada)
    await table.public(table.gm, "gm state", who="Ada", state="dying")
    assert "Ada hangs on" in text_of(await table.public(table.ada, "play-card", card="Hang On"))
    assert await table.waiting() == ["Bram"]


async def test_the_gm_is_asked_whose_effort(table):
    await fell(table, "dying")
    await table.public(table.gm, "gm state", who="Ada", state="stabilised")
    cato = table.member("Cy")
    await table.let_in(cato, "Cato")
    post = await table.public(table.gm, "gm state", who="Cato", state="dying")
    assert "Cato's efforts" in text_of(await cato.click(post.response, label="Effort"))
    asked = await table.gm.click(post.response, label="Effort")
    assert "Ada's efforts" in text_of(await table.choose(table.gm, asked, "Whose", "Ada"))


async def test_an_effort_is_a_standing_order_and_never_a_queued_one(table):
    await side_by_side(table)
    assert "Hang On" in await table.suggested(table.ada, "orders standing", "action", "hang")
    assert not await table.suggested(table.ada, "orders queue", "action", "hang on")
    assert "standing order" in await table.private(table.ada, "orders queue", action="Hang On")
    await table.run(table.ada, "orders standing", action="Hang On")
    panel = await table.run(table.ada, "orders standing", action="call out")
    assert "Call Out on the nearest" in text_of(panel)

    await table.public(table.gm, "gm state", who="Ada", state="knocked_out")
    assert "Attack the nearest" in text_of(await table.run(table.ada, "orders standing", action="attack the nearest"))
    await next_round(table)
    assert "Ada calls out and" in channel_text(table) and "(on orders)" in channel_text(table)


async def test_an_undo_of_someone_elses_step_does_not_stop_the_dying_hanging_on(table):
    await fell(table, "dying")
    await table.run(table.ada, "orders standing", action="Hang On")
    await table.public(table.bram, "move", to="D6")
    await table.public(table.gm, "encounter undo")
    await next_round(table)
    assert "Ada hangs on (on orders)" in channel_text(table)


async def test_under_the_old_rules_the_downed_only_watch(table):
    await add_old_rules(table)
    await fell(table)
    assert "Ada is down, and cannot act" in await table.private(table.ada, "pass")
    assert "have no Call Out" in await table.private(table.ada, "play-card", card="Call Out")
    assert "effort" not in (await table.private(table.ada, "status")).lower()
