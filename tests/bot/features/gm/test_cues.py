"""Cues, goals, terrain and improvised statuses, as a GM types them and as players do not see them."""

import pytest

from tests.support.faults import tracker
from tests.support.table import channel_text, labels, text_of


async def set_cue(table, command, **options):
    reply = await table.run(table.gm, command, **options)
    assert reply.ephemeral and text_of(reply).startswith("Cue set"), text_of(reply)
    return text_of(reply)


async def quiet_fight(table):
    """Ada and Bram are to act, and the Bandit is the GM's."""
    await table.gather(count=1)
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.public(table.gm, "encounter begin", ambush="Party")


async def test_players_learn_nothing_of_a_cue_until_it_happens(table):
    await quiet_fight(table)
    posted, when = channel_text(table), "Party reaches A1:B10"
    await set_cue(table, "encounter add", creature="Ogre", name="Lurker", side="Cellar", at="A1", when=when)
    await set_cue(table, "gm narrate", text="The trapdoor bangs open.", when=when)
    await set_cue(table, "gm status", who="Party", status="Choking", hit=-10, when=when)
    await set_cue(table, "gm map", terrain="dark", squares="A1:B10", when=when)
    await set_cue(table, "encounter pause", when=when)
    assert channel_text(table) == posted

    log = await table.run(table.ada, "encounter log")
    seen = [(await log.response.attachments[0].read()).decode()]
    seen += [await table.private(table.ada, command) for command in ("status", "map", "gm cues", "encounter simulate")]
    seen += [await table.private(table.ada, "gm narrate", text="x", when="Lur is down")]
    seen += [await table.private(table.ada, "gm goal", side="Cel", when="round 9")]
    for command, option in (("gm goal", "when"), ("gm goal", "side"), ("gm status", "status"), ("gm status", "who")):
        seen += await table.suggested(table.ada, command, option)
    assert not [
        word for word in ("Lurker", "Cellar", "trapdoor", "Choking", "to B10", "A1:B10") if word in "\n".join(seen)
    ]

    await table.restart()
    sprung = await table.public(table.ada, "move", to="B5")
    for told in ("Lurker** joins the fight", "trapdoor", "Choking", "**darkness** from A1 to B10", "holds here"):
        assert told in text_of(sprung)
    assert table.pinged(sprung) == {table.gm.id}


async def test_an_undo_rearms_a_cue(table):
    await quiet_fight(table)
    await set_cue(table, "gm narrate", text="First.", when="Ada reaches B5")
    assert "First." in text_of(await table.public(table.ada, "move", to="B5"))
    undone = text_of(await table.public(table.gm, "encounter undo"))
    assert "Ada's Move" in undone and "cue" not in undone and "Write" not in undone
    listed = await table.private(table.gm, "gm cues")
    assert "First." in listed and "✓" not in listed
    assert "First." in text_of(await table.public(table.ada, "move", to="B5"))


async def test_the_gm_lists_and_drops_cues_and_goals(table):
    await quiet_fight(table)
    await set_cue(table, "gm narrate", text="Never told.", when="round 1")
    await table.public(table.gm, "gm goal", side="party", when="Round 3", text="Hold on")
    assert "Hold on" in text_of(table.prompt) and "2 rounds to go" in text_of(table.prompt)
    await table.env.advance_time(60)
    assert "Hold on" in text_of(tracker(table))
    listed = await table.choose(table.gm, await table.run(table.gm, "gm cues"), "Drop", "Never told")
    listed = await table.choose(table.gm, listed, "Drop", "Hold on")
    assert "Nothing is waiting" in text_of(listed) and "A goal is dropped" in channel_text(table)
    await table.public(table.gm, "encounter skip")
    assert "Never told" not in channel_text(table)


async def test_a_cue_that_cannot_happen_calls_the_gm_and_refuses_nobody(table):
    await quiet_fight(table)
    await set_cue(table, "gm status", who="Bandit", status="Stun", clear=True, when="Ada reaches B5")
    moved = await table.public(table.ada, "move", to="B5")
    assert (await table.who("Ada")).at == (1, 4) and table.gm.id in table.pinged(moved) and "Stun" not in text_of(moved)
    assert "Bandit does not have Stun" in await table.private(table.gm, "gm cues")


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("gm narrate", {"text": "Boo", "when": "after lunch"}, '"Ada reaches H1:H10"'),
        ("gm narrate", {"text": "Boo", "when": "Abbot is down"}, "no combatant or side called"),
        ("gm narrate", {"text": "Boo", "when": "Party reaches A1:N10"}, "has come already"),
        ("gm narrate", {"text": "Boo", "when": "Ada morale 50"}, "has no morale"),
        ("encounter add", {"creature": "Wolf", "at": "Z20", "when": "round 2"}, "off the map"),
        ("gm map", {"terrain": "lava", "squares": "A1"}, "Water"),
        ("gm map", {"terrain": "water"}, "terrain and squares together"),
        ("gm status", {"who": "Ada", "status": "Drunk"}, "give it a modifier"),
        ("gm status", {"who": "Ada", "status": "stun", "hit": -5}, "in the rules already"),
        ("gm goal", {"side": "Pirates", "when": "round 5"}, "no side called"),
    ],
)
async def test_a_slip_is_refused_with_its_cause(table, command, options, cause):
    await quiet_fight(table)
    assert cause in (await table.private(table.gm, command, **options)).replace("\\", "")


async def test_when_suggests_moments_that_are_accepted_and_keeps_what_is_typed(table):
    await quiet_fight(table)
    offered = await table.suggested(table.gm, "gm narrate", "when")
    assert {"round 2", "Foes are down", "Bandit is down", "Bandit pain 50"} <= set(offered)
    for when in offered:
        await set_cue(table, "gm narrate", text="Boo", when=when)
    assert (await table.suggested(table.gm, "gm narrate", "when", "ada reaches b2"))[0] == "Ada reaches B2"


async def test_an_improvised_status_falls_on_a_side_and_counts(table):
    await quiet_fight(table)
    put_on = await table.public(table.gm, "gm status", who="Party", status="Knee-deep", hit=-15, actions=1, ticks=4)
    assert "−15 to hit, at most 1 action" in text_of(put_on)
    await table.public(table.gm, "encounter add", creature="Ogre", at="F5")
    blow = await table.public(table.ada, "attack", target="Ogre")
    assert "Knee" in text_of(await table.ada.click(blow.response, label="Why?"))
    await table.public(table.gm, "gm status", who="Party", status="knee deep", clear=True)
    assert not (await table.who("Bram")).applied


async def test_a_saved_encounter_holds_its_ground_cues_goals_and_muster(table):
    await table.run(table.gm, "encounter start", title="Ford", private=True)
    await table.run(table.gm, "gm map", terrain="Water", squares="h1:h10", muster="b2")
    await table.run(table.gm, "encounter add", creature="Altar", role="object", at="K5")
    await set_cue(table, "encounter add", creature="Wolf", count=2, when="round 2")
    await set_cue(table, "gm status", who="Wolf 2", status="Mad", hit=10, when="Altar is down")
    await table.run(table.gm, "gm goal", side="Party", when="Altar is down")
    await table.run(table.gm, "encounter save")
    prepared = await table.state()
    await table.run(table.gm, "encounter end")

    await table.public(table.gm, "encounter start", preset="Ford")
    again = await table.state()
    assert (again.terrain, again.muster) == (prepared.terrain, (1, 1)) and again.combatants[0].role == "object"
    assert [(cue.when, cue.command.kind) for cue in again.cues] == [(c.when, c.command.kind) for c in prepared.cues]
    await table.public(table.ada, "join", character="Ada")
    assert (await table.who("Ada")).at == (1, 1)
    assert "Wolf 1 and Wolf 2** join" in text_of(await table.public(table.gm, "encounter begin", ambush="Party"))


async def test_what_is_sprung_as_the_fight_begins_is_told(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    when = "round 3"
    await set_cue(table, "gm narrate", text="A howl.", when=when)
    await set_cue(table, "encounter add", creature="Wolf", when=when)
    await set_cue(table, "gm status", who="Wolf", status="Rush", when=when)
    await set_cue(table, "encounter pause", when=when)
    begun = text_of(await table.public(table.gm, "encounter begin"))
    assert all(told in begun for told in ("A howl.", "Wolf** joins", "speed", "holds here")) and "Ambush" not in begun


async def test_a_goal_that_is_met_before_the_fight_or_left_off_the_map_is_pointed_out(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.gm, "encounter add", creature="Bar", role="object", at="A1")
    await table.public(table.gm, "encounter add", creature="Wolf", name="All Mother")
    await table.public(table.gm, "gm goal", side="Party", when="Party reaches E1:E10")
    assert "when All Mother is down" in text_of(
        await table.public(table.gm, "gm goal", side="Party", when="All Mother is down")
    )
    assert "off the map" in await table.private(table.gm, "gm map", width=4)
    await table.public(table.ada, "join", character="Ada")
    assert "met already" in await table.private(table.gm, "encounter begin")
    assert (await table.who("Bar")).role == "object"


async def test_a_hold_comes_before_a_goal_of_the_same_moment_and_the_winners_tend_a_bystander(table):
    await quiet_fight(table)
    await table.public(table.gm, "encounter add", creature="Hostage", role="bystander")
    await table.public(table.gm, "gm state", who="Hostage", state="dying")
    await set_cue(table, "encounter pause", when="Ada moves to B5")
    await table.public(table.gm, "gm goal", side="Party", when="Ada reaches B5")
    assert table.pinged(await table.public(table.ada, "move", to="B5")) == {table.gm.id}
    await table.public(table.gm, "encounter resume")
    assert (await table.state()).winner == "Party" and (await table.who("Hostage")).downfall != "dying"


async def test_a_slip_in_a_cue_offers_no_way_to_post_its_words_and_a_wrong_cue_is_one_tap_to_drop(table):
    await quiet_fight(table)
    refused = await table.run(table.gm, "gm narrate", text="The secret.", when="whenever")
    assert "The secret." in text_of(refused) and not labels(refused)
    await table.gm.click(
        (await table.run(table.gm, "gm map", terrain="smoke", squares="A1", when="round 2")).response, label="Drop it"
    )
    assert not (await table.state()).cues
