"""An /act that holds for the GM, and the panel in which they rule on it."""

from tests.support.table import channel_text, labels, menu_of, text_of

DAY = 24 * 3600
PLEA = "Put it down, lad. Nobody has to die."


async def plead(table, **options):
    await table.ambush()
    return await table.public(table.ada, "act", text=PLEA, target="Bandit 1", **options)


async def press(table, panel, *buttons):
    for label in buttons:
        panel = await table.gm.click(panel.response, label=label)
    return panel


async def test_play_holds_and_three_taps_settle_it(table):
    held = await plead(table)
    assert table.pinged(held) == {table.gm.id} and PLEA in text_of(held) and "Attack" not in labels(held)
    assert "ruling on Ada" in await table.private(table.bram, "defend")
    assert "Only this encounter's GM" in text_of(await table.ada.click(held.response, label="Rule"))

    second, panel = await press(table, held, "Rule"), await press(table, held, "Rule", "Gives up")
    ada, bandit = await table.who("Ada"), await table.who("Bandit 1")
    chance = ada.sheet.stat("cha") + 50 - bandit.sheet.stat("mnd") - 1
    assert panel.response.ephemeral and f"CHA against MND:** {chance}%" in text_of(panel)
    await press(table, panel, "Roll it")
    result = table.prompt
    assert ((await table.who("Bandit 1")).status == "surrendered") == ("passes the CHA" in text_of(result))
    assert await table.waiting() == ["Bram"] and table.pinged(result) == {table.bram.id}
    assert "settled" in text_of(await press(table, second, "So be it"))


async def test_the_gm_waives_the_check_and_narrates(table):
    panel = await press(table, await plead(table, stat="CHA"), "Rule", "Gives up")
    panel = await table.choose(table.gm, panel, "CHA check", "No check")
    await table.restart()
    box = await press(table, panel, "With words…")
    await table.gm.submit_modal(box, {"text": "The club *clatters* down."})
    assert (await table.who("Bandit 1")).status == "surrendered"
    told = channel_text(table)
    assert told.index("*clatters*") < told.index("Bandit 1 **surrenders**") and "CHA check" not in told

    await table.public(table.gm, "encounter undo")
    again = table.channel.history()[-1]
    assert (await table.who("Bandit 1")).standing and "Rule" in labels(again)
    assert "attempt" in text_of(await table.gm.click(again, label="Rule"))


async def test_only_the_words_for_what_happened_are_told(table):
    panel = await press(table, await plead(table, stat="CHA"), "Rule", "Harder −10", "With words…")
    await table.gm.submit_modal(panel, {"text": "He wavers.", "say": "He spits."})
    told = channel_text(table)
    assert ("He wavers." in told) == ("passes the CHA" in told) != ("He spits." in told)


async def test_an_outcome_can_be_a_wound_a_status_or_a_square(table):
    held = await plead(table)
    for outcome, menu, choice in (("Wounded", "How badly", "Flesh wound"), ("Status", "Which status", "Stun")):
        panel = await table.choose(table.gm, await press(table, held, "Rule", outcome), menu, choice)
        await press(table, await table.choose(table.gm, panel, "Contest", "No check"), "So be it")
        bandit = await table.who("Bandit 1")
        found = [wound.severity for wound in bandit.wounds], [(each.condition, each.ticks) for each in bandit.applied]
        assert found == ((["minor"], []) if outcome == "Wounded" else ([], [("stun", 4)]))
        held = await table.public(table.gm, "encounter undo")

    panel = await table.choose(table.gm, await press(table, held, "Rule"), "It falls on", "Ada")
    panel = await table.choose(table.gm, await press(table, panel, "Moved"), "AGL check", "No check")
    refused = await table.gm.submit_modal(
        await press(table, panel, "So be it…"), {"square": "Z9", "text": "She swings."}
    )
    assert "off the map" in text_of(refused) and "She swings." in text_of(refused)
    panel = await table.choose(table.gm, await press(table, held, "Rule"), "It falls on", "Ada")
    panel = await table.choose(table.gm, await press(table, panel, "Moved"), "AGL check", "No check")
    await table.gm.submit_modal(await press(table, panel, "So be it…"), {"square": "n9", "text": ""})
    assert (await table.who("Ada")).at == (13, 8)


async def test_unanswered_it_is_a_plain_act_and_nobody_has_missed_a_turn(table):
    await plead(table, stat="CHA")
    await table.env.advance_time(DAY - 60)
    assert (await table.state()).attempt and table.pinged(table.channel.history()[-1]) == {table.gm.id}
    await table.env.advance_time(120)
    state = await table.state()
    assert state.attempt is None and not state.misses and await table.waiting() == ["Bram"]
    assert "the CHA check" in text_of(table.prompt) and (await table.who("Bandit 1")).standing


async def test_a_plain_act_does_not_hold_unless_the_table_asks(table):
    await table.ambush()
    await table.public(table.ada, "act", text="I bar the door.")
    assert await table.waiting() == ["Bram"] and (await table.state()).attempt is None
    await table.public(table.gm, "encounter settings", hold_act=True)
    assert "needs your ruling" in text_of(await table.public(table.bram, "act", text="I hide."))


async def test_an_act_from_the_menu_holds_with_or_without_a_target(table):
    await table.ambush()
    cards = await table.ada.click(table.prompt, label="Cards")
    assert "Act" in [option["label"] for option in menu_of(cards, "Other actions")["options"]]
    await table.ada.submit_modal(await table.choose(table.ada, cards, "Other actions", "^Act$"), {"text": PLEA})
    assert (await table.state()).attempt.target is None and PLEA in channel_text(table)
    await table.public(table.gm, "encounter resume")
    assert await table.waiting() == ["Bram"]


async def test_a_ruling_maims_nobody_in_a_brawl_and_can_throw_someone_into_a_pit(table):
    await plead(table)
    await table.public(table.gm, "gm map", terrain="pit", squares="A1")
    latest = await table.public(table.gm, "encounter settings", lethal=False)
    assert not table.pinged(latest)
    panel = await press(table, latest, "Rule", "Wounded")
    assert "Critical" not in [option["label"] for option in menu_of(panel, "How badly")["options"]]
    panel = await table.choose(table.gm, await press(table, panel, "Moved"), "How far", "To a square")
    panel = await table.choose(table.gm, panel, "Contest", "No check")
    await table.gm.submit_modal(await press(table, panel, "So be it…"), {"square": "A1", "text": ""})
    assert (await table.who("Bandit 1")).fell
