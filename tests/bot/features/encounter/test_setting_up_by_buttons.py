"""Choosing an encounter from a list, and joining it with a button."""

from bot.features.encounter import store as saved
from rules.model.saved import SavedEncounter
from tests.support.table import channel_text, labels, menu_of, text_of


async def test_a_gm_chooses_an_encounter_and_players_join_by_buttons(table):
    gm = table.gm
    for number in range(25):
        await saved.save(table.bot.database, table.guild.id, gm.id, SavedEncounter(name=f"Cave {number}"))
    started = await table.public(gm, "encounter start")
    preset = (await table.session()).pack.encounters["toll_road"]
    await table.restart()
    listed = await gm.click(started.followups[-1], label="More (1 of 2)")
    assert all(option["description"] for option in menu_of(listed, "Choose")["options"])
    await table.choose(gm, listed, "Choose", preset.name)
    state = await table.state()
    assert state.title == preset.name and len(state.roster) == sum(group.count for group in preset.groups)
    assert preset.name in channel_text(table)

    await table.public(gm, "encounter undo")
    assert (await table.state()).roster == []

    posts = [each for each in table.channel.history() if "Join" in labels(each)]
    tracker, post = (next(each for each in posts if each.pinned == pinned) for pinned in (True, False))
    choices = await table.ada.click(tracker, label="Join")
    await table.choose(table.ada, choices, "Join as", "Ada")
    choices = await table.bram.click(post, label="Join")
    form = await table.bram.click(choices.response, label="Make one")
    await table.private(table.bram, "character create", name="Wit", archetype="Cato")
    refused = await table.bram.submit_modal(form, {"name": "Wit", "archetype": ["Bram"]})
    assert "already have" in text_of(refused)
    form = await table.bram.click(refused.response, label="Try again…")
    name, archetype = (each["component"] for each in form.modal["components"])
    assert name["value"] == "Wit" and [each["value"] for each in archetype["options"] if each["default"]] == ["Bram"]
    made = await table.bram.submit_modal(form, {"name": "Wat", "archetype": ["Bram"]})
    assert "Wat is saved" in text_of(made)
    assert [(who.name, who.owner) for who in (await table.state()).roster] == [
        ("Ada", table.ada.id),
        ("Wat", table.bram.id),
    ]


async def test_a_choice_never_replaces_what_has_been_added_and_may_be_a_saved_encounter(table):
    started = await table.public(table.gm, "encounter start")
    await table.public(table.gm, "encounter add", creature="Bandit")
    assert "added here already" in text_of(await table.choose(table.gm, started.followups[-1], "Choose", "."))
    assert [who.name for who in (await table.state()).roster] == ["Bandit"]

    await table.public(table.gm, "say", text="Who goes there?", as_="Bandit")
    await table.public(table.gm, "gm map", terrain="Water", squares="A1", muster="B9")
    await table.private(table.gm, "encounter save", name="Camp")
    await table.public(table.gm, "encounter end")
    listed = (await table.public(table.gm, "encounter start")).followups[-1]
    assert menu_of(listed, "Choose")["options"][0]["description"] == "Saved, with Bandit"
    await table.choose(table.gm, listed, "Choose", "Camp")
    assert [who.name for who in (await table.state()).roster] == ["Bandit"]


async def test_a_player_who_joins_before_the_gm_has_chosen_gets_the_same_fight(table):
    async def scene():
        state = await table.state()
        return sorted(
            (who.name, who.side, who.at, who.fate, [state.combatants[each.target].name for each in who.queued])
            for who in state.roster
        )

    await table.run(table.gm, "encounter start", preset="Toll road", private=True)
    await table.run(table.gm, "encounter settings", fate=2)
    speaker, other = (who.name for who in (await table.state()).roster[:2])
    await table.run(table.gm, "gm place", who=other, side="Watch")
    await table.run(table.gm, "orders queue", action="Attack", target=other, as_=speaker)
    await table.run(table.gm, "say", text="Stand and deliver.", as_=speaker)
    await table.run(table.gm, "encounter save", name="Camp")
    await table.run(table.gm, "encounter open")
    await table.public(table.ada, "join", character="Ada")
    expected = await scene()
    assert [other] in [each[-1] for each in expected]
    await table.public(table.gm, "encounter end")

    listed = (await table.public(table.gm, "encounter start")).followups[-1]
    await table.public(table.ada, "join", character="Ada")
    await table.choose(table.gm, listed, "Choose", "Camp")
    await table.public(table.bram, "join", character="Bram")
    assert [each for each in await scene() if each[0] != "Bram"] == expected
    await table.public(table.gm, "gm place", who="Bram", side="Rebels")
    await table.public(table.gm, "encounter begin", ambush="Party")
    log = (await (await table.run(table.gm, "encounter log")).response.attachments[0].read()).decode()
    cast = {side: next(line for line in log.splitlines() if side in line) for side in ("Party", "Foes", "Rebels")}
    assert "Ada" in cast["Party"] and speaker in cast["Foes"] and "Bram" in cast["Rebels"]
    assert f"**{speaker}**" in log.partition("Stand and deliver.")[0][-60:]
