import re
from dataclasses import replace

import discord
import pytest

from benchmarks.log_replay import replay
from tests.support.faults import outlasting
from tests.support.table import controls_of, text_of


def apart_from_dice(state):
    return replace(state, seed=0, next_turn=0, turns=[replace(turn, id=0) for turn in state.turns])


async def test_undo_goes_step_by_step_back_to_the_start(table):
    states = []
    for member, command, options in [
        (table.gm, "encounter start", {}),
        (table.ada, "join", {"character": "ada"}),
        (table.gm, "encounter add", {"creature": "bandit", "count": 2}),
        (table.gm, "encounter begin", {"ambush": "party"}),
        (table.ada, "attack", {"target": "bandit 1"}),
        (table.gm, "encounter end", {}),
    ]:
        await table.public(member, command, **options)
        states.append(await table.state())
    for expected in reversed(states[:-1]):
        await table.public(table.gm, "encounter undo")
        state = await table.state()
        assert apart_from_dice(state) == apart_from_dice(expected)
        assert state.seed != expected.seed
    assert "nothing left to undo" in await table.private(table.gm, "encounter undo")


async def test_an_undone_attack_is_marked_and_its_buttons_are_dead(table):
    begun = outlasting(table, await table.ambush())
    attack = await table.public(table.ada, "attack", target="Bandit 1")
    assert "GM" in await table.private(table.ada, "encounter undo")
    undone = await table.public(table.gm, "encounter undo")
    marked = next(message for message in table.channel.history() if message.id == attack.response.id)
    assert "Undone" in marked.content
    assert table.pinged(undone) == {table.ada.id, table.bram.id}
    assert "is over" in text_of(await table.ada.click(begun.response, label="Defend"))
    session = await table.session()
    log = [logged.entry.command for logged in await table.bot.encounters.log(session.id)]
    assert replay(session.pack, log) == session.encounter


async def test_undo_past_an_expiry_and_a_bleeding_tick(table):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="torso", kind="injury, moderate effect")
    await table.public(table.gm, "gm status", who="Ada", status="fatigue", ticks=2)
    await table.public(table.ada, "pass")
    await table.public(table.gm, "encounter undo")
    assert "fatigue" in [applied.condition for applied in (await table.who("Ada")).applied]
    skipped = await table.public(table.gm, "encounter skip", who="Ada")
    assert "Ada is no longer fatigued" in text_of(skipped)
    assert (await table.who("Ada")).resources["blood"] == 47


async def test_two_bleeding_wounds_both_count_and_are_named(table):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="chest", kind="injury, minor effect")
    await table.public(table.gm, "gm wound", who="Ada", where="abdomen", kind="injury, moderate effect")
    status = await table.private(table.bram, "status", who="Ada")
    assert "Shallow cut" in status and "Deep wound" in status
    await table.public(table.ada, "pass")
    assert (await table.who("Ada")).resources["blood"] == 46


async def test_healing_takes_the_pain_back_and_raises_the_fallen(table):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="head", kind="critical")
    assert (await table.who("Ada")).downfall == "dying"
    await table.public(table.gm, "gm heal", who="Ada", wound="1")
    ada = await table.who("Ada")
    assert (ada.status, ada.resources["pain"], ada.wounds) == ("standing", 0, ())


@pytest.mark.parametrize(("typed", "blood"), [("60%", 30), ("3,5 l", 35), ("42", 42)])
async def test_a_resource_is_set_as_people_type_it(table, typed, blood):
    await table.ambush()
    await table.public(table.gm, "gm set", who="Ada", resource="Blood", value=typed)
    assert (await table.who("Ada")).resources["blood"] == blood


async def test_doubtful_edits_are_refused(table):
    await table.ambush()
    assert "4L or 8%" in await table.private(table.gm, "gm set", who="Ada", resource="blood", value="4")
    assert "0 to 10" in await table.private(table.gm, "gm set", who="Ada", resource="pain", value="40")
    assert "no morale" in await table.private(table.gm, "gm set", who="Ada", resource="morale", value="4")
    assert "limb" in await table.private(table.gm, "gm wound", who="Ada", where="head", kind="severed")
    assert "GM" in await table.private(table.ada, "gm set", who="Ada", resource="pain", value="0")
    assert "52" in await table.private(table.gm, "gm map", width=99)


async def by_hand(table, *names):
    """NPCs on sides of their own, handed to the GM, so that they act strictly one after another."""
    await table.public(table.gm, "encounter start")
    for name in names:
        await table.public(table.gm, "encounter add", creature="Bandit", name=name, side=f"{name}s", agl=5)
        await table.public(table.gm, "gm hand-over", who=name, to=table.gm)
    await table.public(table.gm, "encounter begin")


@pytest.mark.parametrize(
    ("command", "options"),
    [("encounter remove", {"who": "C"}), ("flee", {}), ("surrender", {}), ("gm state", {"who": "C", "state": "dead"})],
)
async def test_when_the_last_in_the_order_goes_the_first_acts_next_round(table, command, options):
    await by_hand(table, "A", "B", "C")
    await table.public(table.gm, "pass")
    await table.public(table.gm, "pass")
    await table.public(table.gm, command, **options)
    assert (await table.waiting(), (await table.state()).round) == (["A"], 2)


async def test_a_latecomer_acts_exactly_once_that_round(table):
    await by_hand(table, "A", "B")
    await table.public(table.gm, "pass")
    await table.let_in(table.ada, "Ada")
    acted = []
    while (await table.state()).round == 1:
        acted += await table.waiting()
        await table.public(table.gm, "encounter skip")
    assert acted == ["B", "Ada"]


async def test_each_stun_runs_out_on_its_bearers_turn(table):
    await by_hand(table, "A", "B", "C")
    for name in "BC":
        await table.public(table.gm, "gm status", who=name, status="Stun", ticks=2)
    stunned = []
    for _ in "ABC":
        await table.public(table.gm, "pass")
        stunned.append("".join(who.name for who in (await table.state()).roster if who.applied))
    assert stunned == ["BC", "C", ""]


async def test_when_the_first_of_a_block_dies_the_others_still_act(table):
    await table.gather(count=3)
    for number in "123":
        await table.public(table.gm, "gm hand-over", who=f"Bandit {number}", to=table.stranger)
    await table.public(table.gm, "encounter begin", ambush="Foes")
    first, *others = await table.waiting()
    await table.public(table.gm, "gm state", who=first, state="dead")
    assert await table.waiting() == others
    await table.public(table.stranger, "defend", as_=others[1])


async def test_an_encounter_emptied_still_works(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    await table.public(table.gm, "encounter remove", who="Ada")
    assert await table.private(table.ada, "status")
    assert "two sides" in await table.private(table.gm, "encounter begin")
    await table.let_in(table.ada, "Ada")


async def test_a_player_who_left_the_server_is_handed_over(table):
    await table.ambush()
    table.guild.remove_member(table.ada)
    handed = await table.public(table.gm, "gm hand-over", who="Ada", to=table.stranger)
    assert table.pinged(handed) == {table.stranger.id}
    await table.public(table.stranger, "defend")


async def test_pause_stops_play_until_resumed(table):
    await table.ambush()
    paused = await table.public(table.gm, "encounter pause")
    assert "paused" in await table.private(table.ada, "defend")
    assert (await table.ada.click(paused.response, label="Resume")).ephemeral
    await table.gm.click(paused.response, label="Resume")
    await table.public(table.ada, "defend")


async def test_names_stay_text_and_stay_apart(table):
    await table.public(table.gm, "encounter start")
    for name in ("Daniel", "Dan", "Dan"):
        await table.public(table.gm, "encounter add", creature="Bandit", name=name)
    assert [who.name for who in (await table.state()).roster] == ["Daniel", "Dan", "Dan 2"]
    assert "Daniel, Dan, Dan 2" in await table.private(table.gm, "encounter remove", who="da")
    await table.public(table.gm, "encounter remove", who="dan")
    assert [who.name for who in (await table.state()).roster] == ["Daniel", "Dan 2"]
    name = f"`x` @everyone <@{table.ada.id}> [a](b) 🐺 שלום"
    added = await table.public(table.gm, "encounter add", creature="Wolf", name=name)
    assert table.pinged(added) == set()
    assert rf"\`x\` @{chr(0x200B)}everyone \<@{table.ada.id}> \[a\](b) 🐺 שלום" in text_of(added)


async def test_a_hidden_creatures_numbers_reach_only_the_gm(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Ada")
    added = await table.run(table.gm, "encounter add", creature="Bandit", mws=97, tgh=93, hidden=True)
    assert added.ephemeral  # a public reply would show the options
    await table.public(table.gm, "encounter begin", ambush="Party")
    attack = await table.public(table.ada, "attack", target="Bandit")
    seen = [text_of(message) for message in table.channel.history(viewer=table.ada)]
    seen += [text_of(await table.ada.click(attack.response, label="Why?"))]
    seen += [await table.private(table.ada, "status", who="Bandit"), await table.private(table.ada, "status")]
    assert "MWS 97" in await table.private(table.gm, "status", who="Bandit")
    assert not any(
        "MWS 97" in text or "TGH 93" in text for text in [*seen, text_of(table.channel.pinned_messages()[0])]
    )
    assert "Hands" in await table.private(table.gm, "gm see")
    assert "GM" in await table.private(table.ada, "gm see")


async def test_an_encounter_is_prepared_in_private_saved_and_started_again(table):
    for command, options in [
        ("encounter start", {"title": "The mill", "private": True}),
        ("gm map", {"width": 10, "height": 8, "walls": "e1:E3"}),
        ("encounter add", {"creature": "Wolf", "name": "Old Grey", "mws": 90, "at": "H2", "save": True}),
        ("encounter save", {}),
    ]:
        assert (await table.run(table.gm, command, **options)).ephemeral
    assert "private" in await table.private(table.ada, "status")
    assert await table.suggested(table.ada, "status", "who") == []
    await table.run(table.gm, "encounter end")
    assert table.channel.history(viewer=table.bram) == []

    assert "The mill" not in await table.suggested(table.ada, "encounter start", "preset")
    await table.public(table.gm, "encounter start", preset="the mill")
    state, wolf = await table.state(), await table.who("Old Grey")
    assert (state.width, state.walls, wolf.at, wolf.sheet.stat("mws")) == (10, ((4, 0), (4, 1), (4, 2)), (7, 1), 90)
    await table.public(table.gm, "encounter add", creature="old grey")
    await table.private(table.gm, "gm forget", name="old grey")
    assert "Old Grey" not in await table.suggested(table.gm, "encounter add", "creature", "old")


async def test_a_gm_sets_up_without_waiting_for_anyone(table):
    preset = (await table.suggested(table.gm, "encounter start", "preset"))[0]
    await table.public(table.gm, "encounter start", preset=preset)
    for player in (table.ada, table.bram):
        await table.private(player, "character gms", accept=table.gm)
    await table.public(table.gm, "encounter enrol", member=table.ada, character="Ada")
    await table.public(table.gm, "encounter enrol", member=table.bram, character="Cato")
    await table.public(table.gm, "encounter begin", ambush="Party")
    await table.public(table.gm, "encounter end")
    table.channel = table.guild.create_text_channel("next")
    await table.public(table.gm, "encounter start")
    await table.public(table.gm, "encounter party")
    assert {who.name: who.owner for who in (await table.state()).roster} == {"Ada": table.ada.id, "Cato": table.bram.id}


async def test_co_gms_and_the_gm_role(table):
    await table.ambush()
    await table.public(table.gm, "gm appoint", member=table.stranger)
    assert "The GM\nRain" in text_of(await table.public(table.stranger, "gm narrate", text="Rain"))
    role = table.guild.create_role("GMs", permissions=discord.Permissions.none())
    helper = table.guild.add_member(table.env.create_user("Helper"), roles=[role])
    assert "Manage Server" in await table.private(helper, "gm server", role=role)
    await table.private(table.member("Owner", manage_guild=True), "gm server", role=role)
    await table.restart()
    await table.public(helper, "gm place", who="Ada", at="a1")
    assert (await table.who("Ada")).at == (0, 0)


async def test_thirty_long_names_are_all_reachable(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Dara")
    await table.public(table.gm, "encounter add", creature="Bandit", name="_*" * 28, count=30)
    begun = await table.public(table.gm, "encounter begin", ambush="Party")
    menu = await table.ada.click(begun.response, label="Attack")
    shown = controls_of(menu)
    offered = [*shown, *(option for each in shown for option in each.get("options", []))]
    labels = {each["label"] for each in offered if re.fullmatch(r"[_*]+ \d+", each.get("label", ""))}
    assert len(labels) == 30
    await table.public(table.ada, "attack", target="_*" * 28 + " 30")
    await table.private(table.gm, "gm see")


async def test_the_gm_is_offered_a_draw_after_five_bloodless_rounds(table):
    await by_hand(table, "A", "B")
    for _ in range(10):
        offered = await table.public(table.gm, "defend")
    assert (await table.state()).round == 6
    assert (await table.stranger.click(offered.response, label="Call a draw")).ephemeral
    await table.public(table.gm, "gm wound", who="A", where="chest")
    assert "wounded since" in text_of(await table.gm.click(offered.response, label="Call a draw"))
    await table.public(table.gm, "encounter undo")
    await table.gm.click(offered.response, label="Call a draw")
    state = await table.state()
    assert (state.phase, state.winner) == ("ended", None)


async def test_seeing_everything_in_a_crowd_takes_pages(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.gm, "encounter add", creature="Bandit", name="_*" * 28, count=60)
    first = await table.run(table.gm, "gm see")
    before = text_of(first)
    more = next(control["label"] for control in controls_of(first) if control.get("label", "").startswith("More"))
    assert text_of(await table.gm.click(first.response, label=more)) != before
