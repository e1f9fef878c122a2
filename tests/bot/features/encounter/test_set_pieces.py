"""Three fights that are about something else, each built from an empty channel and played to both its endings."""

import pytest

from tests.support.hurt import rolling
from tests.support.table import channel_text, labels, text_of

MOST_COMMANDS = 12
BRAWL = [
    ("encounter start", {"title": "The Drowned Rat"}),
    ("encounter settings", {"lethal": False}),
    ("gm map", {"width": 8, "height": 6, "terrain": "rough", "squares": "D1:D2 D5:D6", "muster": "C3"}),
    ("encounter add", {"creature": "Bandit", "name": "Docker", "count": 2, "weapon": "Fists", "mws": 50, "at": "E3"}),
    ("encounter add", {"creature": "Bandit", "name": "Big Sal", "weapon": "Fists", "mws": 50, "at": "D3"}),
    ("gm status", {"who": "Foes", "status": "Drunk", "hit": -30}),
    ("gm goal", {"side": "Party", "when": "Big Sal is down", "text": "Floor Big Sal"}),
    ("gm narrate", {"text": "Whistles in the street: the watch!", "when": "round 6"}),
    ("gm goal", {"side": "Foes", "when": "round 6", "text": "Last until the watch comes"}),
]
BRIDGE = [
    ("encounter start", {"title": "The Ford Bridge"}),
    ("gm map", {"terrain": "water", "squares": "H1:I4 H7:I10", "muster": "G5"}),
    ("encounter add", {"creature": "Cart", "role": "object", "at": "F5"}),
    ("encounter add", {"creature": "Goblin", "count": 2, "at": "N5"}),
    ("encounter add", {"creature": "Bandit", "count": 2, "at": "N4", "when": "round 3"}),
    ("gm narrate", {"text": "A horn sounds in the wood.", "when": "round 3"}),
    ("gm goal", {"side": "Party", "when": "Cart reaches A1:A10", "text": "Get the cart away"}),
    ("gm goal", {"side": "Foes", "when": "Cart is down"}),
]
CRYPT = [
    ("encounter start", {"title": "The Crypt"}),
    ("gm map", {"terrain": "pit", "squares": "H4:H6", "walls": "J1:J3", "muster": "F5"}),
    ("encounter add", {"creature": "Cult Priest", "name": "Abbot", "at": "G5"}),
    ("encounter add", {"creature": "Hostage", "role": "bystander", "at": "L5"}),
    ("encounter add", {"creature": "Cultist", "at": "K5"}),
    ("encounter add", {"creature": "Barrow Dead", "at": "L8", "when": "Party reaches I1:N10"}),
    ("gm goal", {"side": "Party", "when": "Abbot is down"}),
    ("gm goal", {"side": "Foes", "when": "Hostage is down", "text": "The sacrifice"}),
]


async def build(table, commands, *, ambush="Party"):
    assert len(commands) + 1 <= MOST_COMMANDS  # with the beginning
    for command, options in commands:
        reply = await table.run(table.gm, command, **options)
        is_cue = "when" in options and command != "gm goal"
        assert text_of(reply).startswith("Cue set") if is_cue else not reply.ephemeral, text_of(reply)
    await table.public(table.ada, "join", character="Ada")
    await table.public(table.bram, "join", character="Bram")
    return await table.public(table.gm, "encounter begin", ambush=ambush)


async def play_on(table, command, **options):
    """Both players keep trying the same thing, and pass if they cannot. Gives the ending."""
    members = {"Ada": table.ada, "Bram": table.bram}
    for _ in range(60):
        state = await table.state()
        if state.phase == "ended":
            return state
        if state.paused:
            await table.public(table.gm, "encounter resume")
        elif (await table.run(member := members[(await table.waiting())[0]], command, **options)).ephemeral:
            await table.public(member, "pass")
    raise AssertionError("the fight did not end")


@pytest.mark.parametrize(
    ("command", "options", "winner"), [("attack", {"target": "Big Sal"}, "Party"), ("pass", {}, "Foes")]
)
async def test_a_brawl_is_won_by_flooring_one_man_or_lost_to_the_clock_and_kills_nobody(
    table, command, options, winner
):
    assert "Floor Big Sal" in text_of(await build(table, BRAWL))
    state = await play_on(table, command, **options)
    assert state.winner == winner and "🎯" in text_of(table.channel.history()[-1])
    assert all(who.status != "dead" and who.downfall != "dying" for who in state.roster)
    assert any(who.standing and who.side != winner for who in state.roster)
    assert ("Whistles" in channel_text(table)) == (winner == "Foes")


async def test_the_bridge_is_won_by_leading_the_cart_away(table):
    assert "Get the cart away" in text_of(await build(table, BRIDGE))
    assert "5 squares to go" in text_of(table.prompt)
    await table.public(table.ada, "move", to="E4")
    await table.public(table.ada, "move", to="C4", lead="Cart")
    await table.public(table.bram, "defend")
    for square in ("A4", "A3"):
        while "Ada" not in await table.waiting():
            await table.public(table.bram, "defend")
        last = await table.public(table.ada, "move", to=square, lead="Cart")
    state = await table.state()
    assert state.winner == "Party" and (await table.who("Cart")).at[0] == 0 and "Victory for Party" in text_of(last)
    assert any(who.standing and who.side == "Foes" for who in state.roster)


async def test_the_bridge_is_lost_with_the_cart(table):
    await build(table, BRIDGE)
    await table.public(table.ada, "sprint", to="D1")
    await table.public(table.bram, "sprint", to="D10")
    state = await play_on(table, "defend")
    assert state.winner == "Foes" and "Cart is **destroyed**" in channel_text(table)
    assert "A horn sounds" in channel_text(table) and "Bandit 1 and Bandit 2** join the fight" in channel_text(table)


async def kick_the_abbot(table, agl_roll):
    await build(table, CRYPT)
    held = await table.public(table.ada, "act", text="I kick him over the edge.", target="Abbot")
    panel = await table.gm.click(held.response, label="Rule")
    panel = await table.gm.click(panel.response, label="Moved")
    panel = await table.choose(table.gm, panel, "Contest", "No check")
    with rolling(agl_roll):
        await table.gm.click(panel.response, label="So be it")


async def test_the_abbot_may_keep_his_footing(table):
    await kick_the_abbot(table, 1)
    assert channel_text(table).count("teeters") == 1 and "manages not to fall" in channel_text(table)
    assert (await table.who("Abbot")).standing


async def test_the_crypt_is_won_by_pushing_the_abbot_into_the_pit(table):
    await kick_the_abbot(table, 100)
    state = await table.state()
    assert state.winner == "Party" and "falls into the pit" in channel_text(table)
    assert not (await table.who("Hostage")).wounds and "Barrow" not in channel_text(table)


async def test_the_crypt_is_lost_with_the_hostage(table):
    await build(table, CRYPT)
    state = await play_on(table, "defend")
    assert state.winner == "Foes" and not (await table.who("Hostage")).standing
    assert any(who.standing and not who.npc for who in state.roster)
    assert "Attack" not in labels(table.channel.history()[-1])
