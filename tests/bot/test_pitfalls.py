"""Faults that combat trackers are known for, where no feature's own tests already play them out."""

import pytest

from rules.model.events import AttackRolled, DamageRolled
from tests.support.faults import outlasting
from tests.support.table import text_of

HOUR = 3600


async def let_the_deadline_pass(table):
    await table.env.advance_time(20 * HOUR + 1)  # to the reminder
    await table.env.advance_time(4 * HOUR + 1)
    return text_of(table.channel.history()[-1])


async def last_events(table, kind):
    session = await table.session()
    [logged] = await table.bot.encounters.log(session.id, session.step)
    return [event for event in logged.entry.events if isinstance(event, kind)]


async def facing(table, character, creature, ambush="Party", **changes):
    """Two neighbours, and the GM runs the creature by hand."""
    await table.public(table.gm, "encounter start")
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.public(table.ada, "join", character=character)
    await table.public(table.gm, "gm place", who=character, at="E5")
    await table.public(table.gm, "encounter add", creature=creature, at="F5", **changes)
    return await table.public(table.gm, "encounter begin", ambush=ambush)


async def test_when_the_order_changes_mid_round_everybody_acts_once(table):
    await table.public(table.gm, "encounter start")
    await table.public(table.gm, "encounter settings", npcs="manual", order="strict")
    for name, side in zip("ABCD", ["Red", "Blue"] * 2, strict=True):
        await table.public(table.gm, "encounter add", creature="Bandit", name=name, side=side, agl=5)
    await table.public(table.gm, "encounter begin")
    await table.public(table.gm, "pass")
    await table.public(table.gm, "gm set", who="A", resource="pain", value="30%")  # 5 off A's initiative
    await table.public(table.gm, "encounter settings", order="sides")
    acted = {1: ["A"], 2: []}
    while (number := (await table.state()).round) in acted:
        acted[number] += await table.waiting()
        await table.public(table.gm, "encounter skip")
    assert acted == {1: list("ABCD"), 2: list("BDCA")}


async def test_the_deadline_runs_for_a_player_who_left_the_server_and_the_gm_can_act_for_them(table):
    await table.ambush()
    for player in (table.ada, table.bram):
        table.guild.remove_member(player)
    await table.public(table.gm, "defend", as_="Bram")
    assert await table.waiting() == ["Ada"]
    assert "Ada **runs out of time**" in await let_the_deadline_pass(table)
    assert (await table.state()).round == 1


async def test_a_turn_that_ends_by_its_deadline_bleeds_and_ticks_once(table):
    await table.ambush()
    await table.public(table.gm, "gm wound", who="Ada", where="torso", kind="injury, moderate effect")
    await table.public(table.gm, "gm status", who="Ada", status="Fatigue", ticks=4)
    await table.public(table.gm, "gm status", who="Ada", status="Fright", ticks=2)
    await table.public(table.gm, "encounter settings", npcs="manual")
    await table.run(table.ada, "orders standing", action="pass")  # or she would Defend, which holds the blood
    assert "Ada" in await table.waiting()
    told = await let_the_deadline_pass(table)
    assert told.count("no longer frightened") == 1
    ada = await table.who("Ada")
    assert ada.resources["blood"] == 47
    assert [applied.ticks for applied in ada.applied if applied.condition == "fatigue"] == [2]


@pytest.mark.parametrize(("arm", "penalty"), [("left arm", -20), ("right arm", None)])
async def test_a_left_handers_weapon_arm_is_the_left(table, arm, penalty):
    await facing(table, "Cato", "Bandit")
    await table.public(table.gm, "gm wound", who="Cato", where=arm, kind="critical")
    await table.public(table.ada, "attack", target="Bandit")
    first, *_ = await last_events(table, AttackRolled)
    assert dict(first.reasons).get("off hand") == penalty


async def test_a_wolf_is_hit_on_a_wolfs_body(table):
    await facing(table, "Ada", "Wolf")
    legs = {f"{side} {leg}" for side in ("left", "right") for leg in ("foreleg", "hind leg")}
    assert set(await table.suggested(table.ada, "attack", "aim", target="Wolf")) >= {"head", "torso", *legs}
    assert "no place on Wolf" in await table.private(table.ada, "attack", target="Wolf", aim="left arm")
    struck = await until_damage(table, table.ada, "attack", target="Wolf", aim="left hind leg")
    assert {wound.location for wound in (await table.who("Wolf")).wounds} == {"left_hind_leg"}
    assert {roll.armour for roll in struck} == {1}  # the fur on its legs


async def until_damage(table, member, command, **options):
    """An undo brings fresh dice, so the same blow is tried until it lands."""
    for _ in range(20):
        await table.public(member, command, **options)
        if rolls := await last_events(table, DamageRolled):
            return rolls
        await table.public(table.gm, "encounter undo")
    pytest.fail("Twenty blows in a row missed.")


@pytest.mark.parametrize("blow", ["free attack", "card", "spell"])
async def test_armour_counts_against_every_kind_of_blow(table, blow):
    await table.private(table.ada, "character create", name="Ida", archetype="Edda", agl=90, deck="Heavy Blow x4")
    await facing(table, "Ida", "Bandit", "Foes" if blow == "free attack" else "Party", armour="plate", agl=10)
    member, command, options = {
        "free attack": (table.gm, "move", {"to": "J5"}),
        "card": (table.ada, "play-card", {"card": "Heavy Blow", "target": "Bandit"}),
        "spell": (table.ada, "cast", {"spell": "Firebolt", "target": "Bandit"}),
    }[blow]
    rolls = await until_damage(table, member, command, **options)
    bandit, pack = await table.who("Bandit"), (await table.session()).pack
    plate = pack.armour_at(bandit.sheet, bandit.wounds[0].location)
    assert rolls[0].armour == plate.value > 0
    to_hit = [(roll.free, roll.armour) for roll in await last_events(table, AttackRolled)]
    assert to_hit == ([] if blow == "spell" else [(blow == "free attack", plate.modifier)])


async def test_status_is_current_straight_after_an_action(table):
    await table.ambush()
    await table.public(table.ada, "move", to="B2")
    assert "Ada** at B2" in await table.private(table.bram, "status")
    await table.public(table.ada, "defend")
    assert "On guard: +10" in await table.private(table.bram, "status", who="Ada")


async def test_yesterdays_button_works_after_a_restart_only_while_its_turn_is_open(table):
    begun = outlasting(table, await facing(table, "Ada", "Bandit", agl=5))  # so Ada's next turn follows at once
    await table.env.advance_time(18 * HOUR)
    await table.restart()
    assert not (await table.ada.click(begun.response, label="Defend")).ephemeral
    await table.restart()
    before = await table.state()
    assert "turn that is over" in text_of(await table.ada.click(begun.response, label="Defend"))
    assert await table.state() == before


async def test_after_fifty_posts_of_chatter_the_prompt_shows_where_things_stand(table):
    await facing(table, "Ada", "Bandit")
    await table.public(table.gm, "gm wound", who="Ada", where="chest", kind="injury, minor effect")
    for number in range(50):
        await table.stranger.send(table.channel, f"Chatter {number}")
    await table.env.advance_time(20 * HOUR + 1)
    reminder = table.channel.history()[-1]
    assert table.pinged(reminder) == {table.ada.id}
    for fact in ("at E5, beside Bandit", "Injured", "pain 15%", "Bleeding 0.1 L a turn"):
        assert fact in text_of(reminder)
    assert not (await table.ada.click(reminder, label="Defend")).ephemeral


async def test_twenty_six_wounds_are_all_shown_and_the_last_can_be_healed(table):
    await facing(table, "Ada", "Bandit")
    places = await table.suggested(table.gm, "gm wound", "where", ":", who="Ada")
    for place in [*places, "left leg: foot"]:
        await table.public(table.gm, "gm wound", who="Ada", where=place, kind="flesh wound")
        await table.public(table.gm, "gm set", who="Ada", resource="pain", value="0")
        await table.public(table.gm, "gm set", who="Ada", resource="trauma", value="0")
    wounds = (await table.who("Ada")).wounds
    assert len(wounds) == 26
    listed = (await table.private(table.bram, "status", who="Ada")).split("__Wounds__\n")[1].split("Impaired")[0]
    assert sum(int(line.partition("×")[2] or 1) for line in listed.splitlines()) == 26
    for number in ("26", "1"):
        offers = await table.suggested(table.gm, "gm heal", "wound", f"{number}.", who="Ada")
        await table.public(table.gm, "gm heal", who="Ada", wound=offers[0])
    assert (await table.who("Ada")).wounds == wounds[1:-1]


async def test_the_gms_view_and_the_public_one_each_keep_their_audience(table):
    await facing(table, "Ada", "Bandit")
    await table.public(table.gm, "gm hide", who="Bandit")
    for pain in ("17%", "23%"):
        await table.run(table.gm, "gm set", who="Bandit", resource="pain", value=pain)
        assert pain in await table.private(table.gm, "gm see")
        await table.env.advance_time(60)  # for the tracker's edit
        gms, players = [await member.click(table.prompt, label="Status") for member in (table.gm, table.stranger)]
        assert gms.ephemeral and pain in text_of(gms)
        offers = await table.ada.autocomplete(table.channel, "attack", "target", "")
        public = [players, *table.channel.pinned_messages(), *table.channel.history(viewer=table.ada)]
        assert offers and pain not in str([offers, *map(text_of, public)])
