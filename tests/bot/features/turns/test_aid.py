"""First aid, shielding, kit, contests, subduing, fate and elites, as a table meets them."""

from bot.render.wording import WORDING
from tests.support.faults import duel
from tests.support.table import channel_text, labels, text_of


async def huddle(table):
    """Ada and Bram are to act, both beside the Bandit."""
    await table.gather(count=1)
    for who, square in (("Ada", "E5"), ("Bram", "E6"), ("Bandit", "F5")):
        await table.public(table.gm, "gm place", who=who, at=square)
    await table.public(table.gm, "encounter settings", npcs="manual")
    return await table.public(table.gm, "encounter begin", ambush="Party")


async def until_turn_of(table, name):
    members = {"Ada": table.ada, "Bram": table.bram, "Bandit": table.gm}
    while name not in (waiting := await table.waiting()):
        await table.public(members[waiting[0]], "pass")


async def aid_until(table, done):
    for _ in range(8):
        await until_turn_of(table, "Ada")
        await table.public(table.ada, "aid")
        if done(await table.who("Bram")):
            return
    raise AssertionError("first aid never worked")


async def test_a_friend_is_bound_got_up_and_shielded_while_he_gets_away(table):
    assert not any(label.startswith("Aid") for label in labels(await huddle(table)))
    hurt = await table.public(table.gm, "gm wound", who="Bram", where="chest", kind="injury, moderate effect")
    assert "Bleeding 0.3 L a turn" in text_of(hurt) and "Aid Bram" in labels(hurt)
    menu = await table.ada.click(hurt.response, label="Aid Bram")
    assert "succeeds" in text_of(menu) and labels(menu)[:2] == ["Bandage: Bram", "First Aid: Bram"]

    await aid_until(table, lambda bram: bram.wounds[0].stanched)
    assert any(f"Bram and {phrase}" in channel_text(table) for phrase in WORDING.variants["stanches"])
    assert not any(label.startswith("Aid") for label in labels(table.prompt))

    await table.public(table.gm, "gm set", who="Bram", resource="trauma", value="100%")
    assert not (await table.who("Bram")).standing
    await aid_until(table, lambda bram: bram.standing)
    assert "Bram, who **gets back up**" in channel_text(table)

    await until_turn_of(table, "Ada")
    await table.public(table.ada, "defend", ally="Bram")
    assert "shielded" in await table.private(table.gm, "status", who="Bram")
    await until_turn_of(table, "Bandit")
    wounds = (await table.who("Bram")).wounds
    assert "With Ada barring the way to Bram, " in text_of(await table.public(table.gm, "attack", target="Bram"))
    await until_turn_of(table, "Bram")
    await table.public(table.bram, "flee")
    bram = await table.who("Bram")
    assert (bram.status, bram.wounds) == ("fled", wounds)


async def test_aid_says_when_nobody_needs_it(table):
    await duel(table)
    assert "Nobody on your side needs first aid" in await table.private(table.ada, "aid")


async def test_an_item_is_handed_out_used_up_and_given_back_by_an_undo(table):
    await huddle(table)
    before = (await table.who("Ada")).kit.count("throwing_knife")
    await table.public(table.gm, "gm give", who="Ada", item="throwing knife", count=2)
    assert "Throwing Knife" in await table.private(table.ada, "hand")
    assert {"Throwing Knife", "Push", "Parley"} <= set(await table.suggested(table.ada, "play-card", "card"))
    await table.public(table.ada, "play-card", card="throwing", target="Bandit")
    assert (await table.who("Ada")).kit.count("throwing_knife") == before + 1
    await table.public(table.gm, "encounter undo")
    assert (await table.who("Ada")).kit.count("throwing_knife") == before + 2
    for card in ("grapple", "push", "parley"):
        await until_turn_of(table, "Ada")
        await table.public(table.ada, "play-card", card=card, target="Bandit")
        assert "Bandit" in table.channel.last_message.embeds[0].description


async def test_subduing_is_typed_chosen_and_ordered(table):
    prompt = await huddle(table)
    await table.choose(table.ada, await table.ada.click(prompt.response, label="Attack"), "Strike to subdue…", "Bandit")
    queued = await table.run(table.ada, "orders queue", action="attack the nearest", subdue=True)
    assert "Attack the nearest, to subdue" in text_of(queued)
    assert "Only an attack" in await table.private(table.ada, "orders queue", action="defend", subdue=True)
    await table.public(table.bram, "attack", target="Bandit", subdue=True)
    log = await table.bot.encounters.log((await table.session()).id)
    assert [each.entry.command.subdue for each in log if each.entry.command.kind == "play"] == [True, True]


async def test_fists_go_up_and_the_weapon_comes_back(table):
    await huddle(table)
    assert "bare fists" in text_of(await table.public(table.ada, "change-weapon", weapon="fists"))
    await until_turn_of(table, "Ada")
    (own, *_) = await table.suggested(table.ada, "change-weapon", "weapon")
    await table.public(table.ada, "change-weapon", weapon=own)
    assert not (await table.who("Ada")).bare_handed


async def test_orders_tend_and_shield_a_friend_who_is_not_yet_hurt(table):
    await huddle(table)
    await table.public(table.ada, "pass")
    assert "First Aid on Bram" in text_of(await table.run(table.ada, "orders queue", action="first aid on Bram"))
    await table.run(table.ada, "orders standing", action="defend Bram")
    await table.public(table.gm, "gm state", who="Bram", state="knocked_out")
    await table.public(table.gm, "pass")
    log = await table.bot.encounters.log((await table.session()).id)
    assert any(getattr(event, "card", "") == "first_aid" for each in log for event in each.entry.events)
    assert (await table.who("Ada")).standing_orders[0].card == "defend_ally"


async def test_an_elite_is_saved_with_its_rank_and_the_settings_give_fate(table):
    await table.gather(count=1)
    changed = await table.public(table.gm, "encounter settings", lethal=False, fate=2)
    assert "not lethal" in text_of(changed) and "2 fate" in text_of(changed)
    await table.public(table.gm, "encounter add", creature="Knight", name="Sir Oren", elite=4, save=True)
    await table.public(table.gm, "encounter add", creature="Sir Oren")
    await table.public(table.gm, "encounter begin", ambush="Party")
    assert [who.elite for who in (await table.state()).combatants[-2:]] == [4, 4]
    assert "Fate 2" in await table.private(table.ada, "status", who="Ada")
    assert "Elite of rank 4" in await table.private(table.gm, "status", who="Sir Oren")


async def test_a_contest_keeps_a_hidden_creatures_stat_to_itself(table):
    await huddle(table)
    await table.run(table.gm, "gm hide", who="Bandit")
    told = await table.public(table.ada, "play-card", card="push", target="Bandit")
    assert "against" not in text_of(told)
    assert "their STR" not in text_of(await table.bram.click(told.response, label="Why?"))


async def test_a_protector_takes_what_is_thrown_too(table):
    await huddle(table)
    await table.public(table.gm, "gm give", who="Bandit", item="throwing knife")
    await table.public(table.ada, "defend", ally="Bram")
    await until_turn_of(table, "Bandit")
    thrown = await table.public(table.gm, "play-card", card="throwing knife", target="Bram")
    assert "With Ada barring the way to Bram, " in text_of(thrown) and not (await table.who("Bram")).wounds


async def hold(table):
    for _ in range(8):
        await until_turn_of(table, "Ada")
        await table.public(table.ada, "play-card", card="grapple", target="Bandit")
        if (await table.who("Bandit")).applied:
            return
    raise AssertionError("the grapple never worked")


async def test_a_hold_ends_when_the_gm_parts_them_or_the_holder_throws_something(table):
    await huddle(table)
    await hold(table)
    await table.public(table.gm, "gm place", who="Bandit", at="F6")
    assert not (await table.who("Bandit")).applied
    await hold(table)
    await table.public(table.gm, "gm give", who="Ada", item="throwing knife")
    await until_turn_of(table, "Ada")
    asked = await table.run(table.ada, "play-card", card="throwing knife", target="Bram")
    await table.ada.click(asked.response, label="Yes, do it anyway")
    assert not (await table.who("Bandit")).applied


async def test_an_orders_fallback_subdues_too_and_defending_oneself_is_plain(table):
    await huddle(table)
    await table.run(table.ada, "orders standing", action="attack Bandit", otherwise="attack the nearest", subdue=True)
    await table.run(table.ada, "orders standing", action="defend Ada")
    lines = [(line.card, line.subdue) for line in (await table.who("Ada")).standing_orders]
    assert lines == [("attack", True), ("attack", True), ("defend", False)]
