import pytest

from rules.combat.cards import forced_duds
from tests.support.faults import outlasting
from tests.support.table import controls_of, text_of


async def take_turn(table):
    state = await table.state()
    who = state.combatants[state.turns[0].who]
    member = {table.ada.id: table.ada, table.bram.id: table.bram}[who.owner]
    if duds := forced_duds((await table.session()).scene, who):
        return await table.public(member, "play-card", card=duds[0])
    enemies = [each.name for each in state.roster if each.npc and each.standing]
    targets = [name for name in await table.suggested(member, "attack", "target") if name in enemies]
    return await (table.public(member, "attack", target=targets[0]) if targets else table.public(member, "pass"))


@pytest.mark.parametrize("restarting", [False, True])
async def test_a_fight_is_played_to_its_end(table, restarting):
    await table.gather()
    await table.public(table.gm, "encounter begin")
    assert len(table.channel.pinned_messages()) == 1
    for _ in range(60):
        if restarting:
            before = await table.state()
            await table.restart()
            assert await table.state() == before
        last = await take_turn(table)
        if (await table.state()).phase == "ended":
            break
    assert (await table.state()).winner in text_of(last)
    assert table.channel.pinned_messages() == []
    await table.public(table.bram, "encounter start")


async def test_a_block_is_pinged_once_and_acts_in_any_order(table):
    begun = await table.ambush()
    assert table.pinged(begun) == {table.ada.id, table.bram.id}
    first = await table.public(table.bram, "defend")
    assert table.pinged(first) == set()
    assert await table.waiting() == ["Ada"]


async def test_refusals_are_private_and_change_nothing(table):
    assert "/encounter start" in await table.private(table.ada, "defend")
    await table.ambush()
    await table.public(table.bram, "defend")
    assert "waiting for Ada" in await table.private(table.bram, "defend")
    assert "Bandit 1, Bandit 2" in await table.private(table.ada, "attack", target="bandit")
    assert "Choose from" in await table.private(table.ada, "attack", target="dragon")
    assert "off the map" in await table.private(table.ada, "move", to="Z26")
    assert "not yours" in await table.private(table.bram, "defend", as_="Ada")
    assert "/join" in await table.private(table.stranger, "defend")
    assert "GM" in await table.private(table.ada, "encounter end")
    assert "already" in await table.private(table.ada, "encounter start")
    assert "60" in await table.private(table.gm, "encounter add", creature="wolf", count=9_999_999)


async def test_the_gm_and_a_manager_can_act_for_anyone(table):
    await table.ambush()
    await table.public(table.gm, "defend", as_="ada")
    await table.public(table.member("Owner", manage_guild=True), "encounter end")
    assert (await table.state()).phase == "ended"


async def test_a_hand_is_for_its_owner(table):
    await table.ambush()
    session = await table.session()
    names = {session.pack.cards[card].name for card in (await table.who("Ada")).hand}
    techniques = {card.name for card in session.pack.cards.values() if "innate" not in card.tags}
    shown = await table.private(table.ada, "hand")
    assert all(name in shown for name in names)
    assert set(await table.suggested(table.ada, "play-card", "card")) & techniques <= names
    assert await table.suggested(table.bram, "play-card", "card", as_="Ada") == []
    assert "not yours" in await table.private(table.bram, "play-card", card="x", as_="Ada")


async def test_an_attack_by_buttons_after_a_restart(table):
    begun = await table.ambush()
    await table.restart()
    assert "are for" in text_of(await table.stranger.click(begun.response, label="Attack"))
    menu = await table.ada.click(begun.response, label="Attack")
    assert menu.ephemeral
    twin = await table.ada.click(begun.response, label="Attack")
    await table.ada.click(menu.response, label="Bandit 1")
    result = table.prompt
    assert "is over" in text_of(await table.ada.click(twin.response, label="Bandit 1"))
    assert "MWS" in text_of(await table.stranger.click(result, label="Why?"))


async def test_a_button_pressed_twice_happens_once(table):
    begun = outlasting(table, await table.ambush())
    menu, twin = [await table.ada.click(begun.response, label="Move") for _ in range(2)]
    await table.choose(table.ada, menu, "Toward", "Move toward Bandit 1")
    assert "has acted since" in text_of(await table.choose(table.ada, twin, "Toward", "away"))
    await table.bram.click(begun.response, label="Defend")
    assert (await table.bram.click(begun.response, label="Defend")).ephemeral
    assert await table.waiting() == ["Ada"]


async def test_a_target_out_of_reach_offers_to_close_in(table):
    await table.ambush()
    await table.public(table.ada, "move", to="A1")
    refused = await table.run(table.ada, "attack", target="Bandit 1")
    assert refused.ephemeral
    await table.ada.click(refused.response, label=controls_of(refused)[0]["label"])
    assert (await table.who("Ada")).at != (0, 0)


async def test_an_unexpected_error_is_logged_answered_and_changes_nothing(table, monkeypatch, caplog):
    await table.ambush()
    monkeypatch.setattr("rules.flow.advance.advance", lambda fight: 1 / 0)
    assert "nothing has changed" in await table.private(table.ada, "defend")
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


async def test_a_result_that_could_not_be_answered_is_posted_after_a_restart(table):
    await table.ambush()
    table.env.inject_error("POST", "/interactions/*/callback")
    table.env.inject_error("POST", "/channels/*/messages")
    await table.ada.slash(table.channel, "defend", say="Hold the line")
    assert not any("Hold the line" in text_of(message) for message in table.channel.history())
    await table.restart()
    assert sum("Hold the line" in text_of(message) for message in table.channel.history()) == 1


async def test_the_tracker_follows_the_fight(table):
    await table.ambush()
    await table.public(table.ada, "move", to="A1")
    assert "A1" in text_of(table.channel.pinned_messages()[0])


async def test_leaving_and_joining_again_heals_nothing_and_gives_no_turn(table):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="left arm", kind="severed")
    await table.public(table.ada, "leave")
    await table.let_in(table.ada, "Ada")
    assert [wound.severity for wound in (await table.who("Ada")).wounds] == ["missing"]
    assert await table.waiting() == ["Bram"]


async def test_prose_stays_text(table):
    await table.ambush()
    said = await table.public(table.ada, "act", text="+ see https://example.com &lt;", say="1) \u202eup")
    assert r"\+ see https\://example.com \&lt;" in text_of(said)
    assert r"1\) up" in text_of(said)
    assert "blank" in await table.private(table.gm, "encounter add", creature="Wolf", name="\u200b")


async def test_an_away_player_is_told_that_their_action_was_not_made(table):
    await table.ambush()
    await table.public(table.bram, "away")
    [private] = (await table.public(table.bram, "defend")).followups
    assert private.ephemeral
    assert [control["label"] for control in controls_of(private)] == ["Queue it"]
