"""The prompt and Status say what a wound does next, and offer what can be done about it."""

from math import ceil

import pytest

from rules.content.core import core_pack
from tests.support.hurt import add_old_rules, next_round, rolling, side_by_side
from tests.support.table import labels, text_of

PACK = core_pack()
SURGE = PACK.conditions["adrenaline_surge"]
RATE = PACK.wound_effects["shallow_cut"].bleeding
FIRST_STAGE = PACK.conditions["lightheaded"].at["blood"]


async def cut(table, who="Ada"):
    return await table.public(table.gm, "gm wound", who=who, where="chest", kind="injury, minor effect")


async def leave_blood(table, points, who="Ada"):
    return await table.public(table.gm, "gm set", who=who, resource="blood", value=f"{points / 10:g}L")


async def status_of(table, member, who):
    return await table.run(member, "status", who=who)


async def test_slow_bleeding_raises_no_alarm_until_something_is_near(table):
    await side_by_side(table)
    await table.public(table.ada, "pass")
    assert "🩸" not in text_of(await cut(table))
    near = await leave_blood(table, PACK.maxima["blood"] - FIRST_STAGE + 2 * RATE)
    assert "Ada is bleeding, one step away: **Lightheaded** in 2 turns." in text_of(near)
    assert "**death** in 3 turns" in text_of(await leave_blood(table, 3 * RATE))


async def test_the_last_turn_is_put_off_by_the_action_that_the_prompt_names(table):
    await side_by_side(table)
    await cut(table)
    warning = text_of(await leave_blood(table, RATE))
    assert "Ada bleeds to death as this turn ends" in warning and "Defend holds it" in warning
    await table.ada.click((await status_of(table, table.ada, "Ada")).response, label="Defend")
    assert (await table.who("Ada")).standing and "loses no blood for a turn" in text_of(table.prompt)


async def test_under_the_old_rules_defend_is_no_remedy_and_adrenaline_does_not_burn(table):
    await add_old_rules(table)
    await side_by_side(table)
    await cut(table)
    warning = text_of(await leave_blood(table, RATE))
    assert "Ada bleeds to death as this turn ends" in warning and "Defend" not in warning
    status = await status_of(table, table.ada, "Ada")
    assert "Defend" not in labels(status) and "First Aid" in labels(status)
    assert "runs out in 4 turns." in text_of(status)


@pytest.mark.parametrize("fights_on", [True, False])
async def test_adrenaline_ends_when_status_said_and_gives_what_it_hid(table, fights_on):
    await side_by_side(table)
    await table.public(table.gm, "gm status", who="Ada", status=SURGE.name)
    post = await table.public(table.gm, "gm set", who="Ada", resource="pain", value="65%")
    assert "⏳" not in text_of(post)
    per_turn = PACK.numbers.ticks_per_turn
    soonest, latest = ceil(SURGE.ticks / (per_turn + SURGE.burn.ticks)), ceil(SURGE.ticks / per_turn)
    status = text_of(await status_of(table, table.ada, "Ada"))
    assert f"in {soonest} turns if they fight on, or else in {latest} turns" in status
    penalty = -PACK.conditions["suffering"].hit
    assert f"hides **Suffering** (−{penalty} to hit) and a dud: Retch. Adrenaline crash follows." in status

    for left in range(soonest if fights_on else latest, 0, -1):
        while "Ada" not in await table.waiting():
            await table.public(table.bram, "pass")
        assert "Retch" not in [PACK.cards[card].name for card in (await table.who("Ada")).hand]
        if left == 1:
            assert "runs out as this turn ends" in text_of(table.prompt) and "Retch" in text_of(table.prompt)
        with rolling(100, 50, 100, 50):
            await (table.public(table.ada, "attack", target="Bandit") if fights_on else table.public(table.ada, "pass"))
    assert "retch" in (await table.who("Ada")).hand


async def test_status_leads_with_what_comes_next_and_offers_what_the_reader_has(table):
    await side_by_side(table)
    await cut(table)
    assert labels(await status_of(table, table.ada, "Ada"))[:-1] == ["First Aid", "Defend", "My turn"]
    assert labels(await status_of(table, table.stranger, "Ada")) == ["My turn", "Look at…"]
    await table.public(table.gm, "gm set", who="Ada", resource="pain", value="40%")
    for item in ("Bandage", "Poppy Milk"):
        await table.public(table.gm, "gm give", who="Ada", item=item)
    status = await table.run(table.ada, "status")
    assert labels(status)[:-1] == ["Bandage", "First Aid", "Defend", "Poppy Milk", "My turn"]
    text = text_of(status)
    turns = ceil(FIRST_STAGE / RATE)
    assert text.index(f"**Lightheaded** in {turns} turns") < text.index("↳ Bandage") < text.index("__Wounds__")
    assert "**death**" not in text  # which is too far off to mention
    await table.ada.click(status.response, label="Bandage")
    assert "🩸" not in text_of(await status_of(table, table.ada, "Ada"))


async def test_the_status_button_is_brief_while_there_is_something_to_do(table):
    await side_by_side(table)
    assert "Stats and gear" in text_of(await table.ada.click(table.prompt, label="Status"))
    await cut(table)
    brief = await table.ada.click(table.prompt, label="Status")
    assert text_of(brief).index("Lightheaded") < text_of(brief).index("Shallow cut")
    assert "Stats and gear" not in text_of(brief) and not brief.response.embeds[0].image
    full = await table.ada.click(brief.response, label="Body and gear")
    assert "Stats and gear" in text_of(full) and "First Aid" in labels(full)


async def test_a_draught_shows_its_price_and_is_not_offered_to_someone_it_would_drop(table):
    await side_by_side(table)
    await table.public(table.gm, "gm give", who="Ada", item="Poppy Milk")
    await table.public(table.gm, "gm set", who="Ada", resource="pain", value="40%")
    eased, price = (abs(100 * each.amount / PACK.maxima[each.resource]) for each in PACK.items["poppy_milk"].outcomes)
    assert f"Poppy Milk: pain −{eased:g}%, trauma +{price:g}%" in text_of(await status_of(table, table.ada, "Ada"))
    limit = 100 * PACK.conditions["incapacitated"].at["trauma"] / PACK.maxima["trauma"]
    await table.public(table.gm, "gm set", who="Ada", resource="trauma", value=f"{limit - price:g}%")
    assert (await table.who("Ada")).standing
    assert "Poppy Milk" not in labels(await status_of(table, table.ada, "Ada"))


async def test_status_offers_defend_against_a_dud(table):
    await side_by_side(table)
    await table.public(table.gm, "gm set", who="Ada", resource="pain", value="40%")
    status = await status_of(table, table.ada, "Ada")
    assert "Defend: gets rid of Wince" in text_of(status)
    assert "shakes off **Wince**" in text_of(await table.ada.click(status.response, label="Defend")) + text_of(
        table.prompt
    )


async def test_the_prompt_adds_up_what_wounds_cost_unless_their_bearer_is_hidden(table):
    assert "**Wounds**" not in text_of(await side_by_side(table))
    with rolling(1, 1, 1):
        post = await table.public(table.gm, "gm wound", who="Ada", where="left forearm", kind="injury, minor effect")
    penalty = PACK.wound_effects["grazed_arm"].skill
    assert f"**Wounds**: −{penalty} to hit\n" in text_of(post)
    assert f"**Wounds**: −{penalty} to hit" in text_of(await status_of(table, table.bram, "Ada"))
    await table.run(table.gm, "gm hide", who="Ada")
    assert "**Wounds**" not in text_of(table.prompt) + text_of(await status_of(table, table.bram, "Ada"))


async def test_the_prompt_says_when_wounds_rule_out_a_weapon(table):
    await side_by_side(table)
    weapon = PACK.weapon((await table.who("Bram")).sheet.weapon)
    assert weapon.hands == 2
    assert "cannot use" not in text_of(await table.public(table.gm, "gm status", who="Bram", status="Disarmed"))
    post = await table.public(table.gm, "gm wound", who="Bram", where="left forearm", kind="critical")
    assert f"cannot use {weapon.name}" in text_of(post)


async def test_a_friends_status_offers_aid_now_or_queued(table):
    await side_by_side(table)
    await table.public(table.gm, "gm state", who="Ada", state="knocked_out")
    status = await status_of(table, table.bram, "Ada")
    assert "can be roused" in text_of(status) and labels(status)[:-1] == ["First Aid: Ada", "My turn"]
    with rolling(1):
        await table.bram.click(status.response, label="First Aid: Ada")
    assert (await table.who("Ada")).standing

    await cut(table)
    idle, name = (table.bram, "Bram") if await table.waiting() == ["Ada"] else (table.ada, "Ada")
    if len(await table.waiting()) > 1:
        await table.public(idle, "pass")
    status = await status_of(table, idle, "Ada")
    assert labels(status)[0].startswith("Queue First Aid")
    await idle.click(status.response, label=labels(status)[0])
    assert [line.card for line in (await table.who(name)).queued] == ["first_aid"]


async def test_the_dying_see_their_turns_and_their_chance(table):
    await side_by_side(table)
    await table.public(table.ada, "pass")
    await table.public(table.gm, "gm state", who="Ada", state="dying")
    chance = (await table.who("Ada")).sheet.stat("tgh") - 1
    status = await status_of(table, table.ada, "Ada")
    assert f"safe for {PACK.numbers.dying_grace} turns, then a TGH check to live ({chance}%)" in text_of(status)
    await table.ada.click(status.response, label="Hang On")
    better = min(chance + PACK.cards["hang_on"].outcomes[0].amount, PACK.numbers.highest_target - 1)
    assert f"({better}%)" in text_of(await status_of(table, table.bram, "Ada"))


async def test_a_hidden_creatures_prognosis_has_no_numbers(table):
    await side_by_side(table)
    await cut(table, "Bandit")
    await table.run(table.gm, "gm hide", who="Bandit")
    seen = text_of(await status_of(table, table.ada, "Bandit"))
    assert "Bleeding" in seen and "turn" not in seen and "Lightheaded" not in seen
    assert "Lightheaded" in text_of(await status_of(table, table.gm, "Bandit"))


async def test_the_walking_dead_have_no_gauge_of_pain_or_blood(table):
    await table.ambush("Barrow Dead", count=1)
    name = (await table.state()).combatants[-1].name
    told = text_of(await cut(table, name)) + text_of(await status_of(table, table.gm, name))
    before, lacks, after = told.partition("Is without: pain, blood, adrenaline surge")
    rest = (before + after).lower()
    assert lacks and "Trauma" in told and "pain" not in rest and "blood" not in rest


async def test_the_prone_and_the_disarmed_get_a_button_and_nobody_else_sees_those_cards(table):
    assert not {"Stand Up", "Pick Up"} & set(labels(await side_by_side(table)))
    assert not await table.suggested(table.ada, "play-card", "card", "up")
    assert "Stand Up" not in await table.suggested(table.ada, "orders queue", "action", "stand")
    await table.public(table.gm, "gm status", who="Ada", status="Prone")
    post = await table.public(table.gm, "gm status", who="Bram", status="Disarmed")
    assert labels(await table.run(table.ada, "move", to="D5")) == ["Play Stand Up"]
    assert labels(await table.ada.click(post.response, label="Move")) == ["Play Stand Up"]
    assert "Stand Up" in labels(await status_of(table, table.ada, "Ada"))
    assert "not yours" in text_of(await table.bram.click(post.response, label="Ada: Stand Up"))

    await table.ada.click(post.response, label="Ada: Stand Up")
    assert "Ada stands up" in text_of(table.prompt) and "Ada: Stand Up" not in labels(table.prompt)
    await table.bram.click(table.prompt, label="Bram: Pick Up")
    assert "Bram snatches up the fallen weapon" in text_of(table.prompt)
    assert sorted(await table.waiting()) == ["Ada", "Bram"]


@pytest.mark.parametrize(("status", "remedy"), [("Prone", "Stand Up"), ("Disarmed", "Pick Up")])
async def test_the_attack_menu_warns_the_prone_and_the_disarmed_and_offers_the_way_out(table, status, remedy):
    await side_by_side(table)
    await table.public(table.gm, "gm status", who="Ada", status=status)
    menu = await table.ada.click(table.prompt, label="Attack")
    assert f"⚠️ **{status}**" in text_of(menu)
    await table.ada.click(menu.response, label=remedy)
    assert remedy not in labels(await table.ada.click(table.prompt, label="Attack"))
    assert not (await table.who("Ada")).applied


async def test_out_of_turn_the_prone_queue_standing_up_and_then_a_move(table):
    await side_by_side(table)
    await table.public(table.ada, "pass")
    await table.public(table.gm, "gm status", who="Ada", status="Prone")
    refusal = await table.ada.click(table.prompt, label="Move")
    queued = await table.ada.click(refusal.response, label="Queue Stand Up")
    await table.choose(table.ada, await table.ada.click(queued.response, label="Move"), "Toward", "Move away")
    await next_round(table)
    if (await table.who("Ada")).queued:
        await table.public(table.bram, "pass")
    ada = await table.who("Ada")
    assert not ada.applied and ada.at != (4, 4)
