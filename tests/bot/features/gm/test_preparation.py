"""What a GM prepares out of sight is shown, saved, simulated and undone as they would expect."""

from rules.combat.words import opening_events
from rules.model.commands import HandOver, Write
from rules.session.session import THE_BOT, Caller
from tests.bot.features.simulation.test_simulate import shown
from tests.support.table import channel_text, labels, text_of


async def test_private_words_are_saved_and_are_posted_when_the_encounter_is_shown(table):
    gm = table.gm
    await table.run(gm, "encounter start", private=True)
    await table.run(gm, "encounter add", creature="Bandit")
    await table.run(gm, "gm narrate", text="Mist rises.")
    await table.run(gm, "say", text="Halt!", as_="Bandit")
    await table.run(gm, "gm narrate", text="A slip.")
    await table.run(gm, "encounter undo")
    await table.run(gm, "gm give", who="Bandit", item="Bandage")
    await table.run(gm, "encounter settings", fate=2)
    assert "Not saved" not in await table.private(gm, "encounter save", name="Ford")
    assert "Mist" not in channel_text(table) and "Mist" in await table.private(gm, "gm cues")
    opened = text_of(await table.public(gm, "encounter open"))
    assert opened.index("Mist rises.") < opened.index("Halt!") and "slip" not in opened
    assert "Write" not in text_of(await table.public(gm, "encounter undo"))
    await table.run(gm, "encounter enrol", member=gm, character="Ada")
    assert "Not saved: players' characters" in await table.private(gm, "encounter save", name="Other")
    begun = text_of(await table.public(gm, "encounter begin", ambush="Party"))
    assert begun.index("Halt!") < begun.index("The fight begins") and begun.count("Halt!") == 1
    await table.public(gm, "encounter end")
    again = text_of(await table.public(gm, "encounter start", preset="Ford"))
    assert "Mist rises." in again and "Halt!" in again
    assert "bandage" in (await table.who("Bandit")).kit and (await table.state()).settings.fate == 2


async def test_the_gm_alone_is_told_of_a_cue_for_someone_who_did_not_join(table):
    await table.gather()
    await table.run(table.gm, "gm narrate", text="A wail.", when="Ada dies")
    await table.run(table.gm, "gm narrate", text="A cheer.", when="Bandit 1 is killed")
    await table.private(table.gm, "encounter save", name="Ford")
    await table.public(table.gm, "encounter end")
    await table.public(table.gm, "encounter start", preset="Ford")
    await table.public(table.bram, "join", character="Bram")
    [warning] = (await table.public(table.gm, "encounter begin", ambush="Party")).followups
    assert "Not in this fight: **Ada**" in text_of(warning) and text_of(warning).count("Not here") == 1
    assert "wail" not in channel_text(table) and "Not in this fight" not in channel_text(table)


async def test_an_undo_takes_back_a_gms_unseen_steps_in_private_and_play_goes_on(table):
    await table.ambush()
    await table.public(table.ada, "defend")
    await table.run(table.gm, "gm narrate", text="Thunder.", when="round 3")
    await table.choose(table.gm, await table.run(table.gm, "gm cues"), "Drop", "Thunder")
    await table.run(table.gm, "orders tactics", as_="Bandit 1", tactics="Medic")
    await table.run(table.ada, "orders tactics", tactics="Medic")
    before, story = await table.session(), channel_text(table)
    for told in ("Bandit 1's orders", "cue is back", "cue is gone"):
        undone = await table.run(table.gm, "encounter undo")
        assert undone.ephemeral and told in text_of(undone)
    after = await table.session()
    assert not after.encounter.cues and (after.encounter.turns, after.clock) == (before.encounter.turns, before.clock)
    assert (await table.who("Ada")).sheet.tactics == "medic" != (await table.who("Bandit 1")).sheet.tactics
    assert channel_text(table) == story
    assert "Ada's Defend" in text_of(await table.public(table.gm, "encounter undo"))


async def test_a_simulation_with_no_party_offers_the_last_one_and_the_ready_made_one(table):
    await table.ambush()
    await table.public(table.gm, "encounter end")
    await table.run(table.gm, "encounter start", private=True)
    await table.run(table.gm, "encounter add", creature="Wolf")
    offer = await table.run(table.gm, "encounter simulate", fights=2)
    assert offer.ephemeral and labels(offer) == ["The last party", "The ready-made party"]
    assert "last party: Ada, Bram" in text_of(offer)
    found = await shown(await table.gm.click(offer.response, label="The last party"), "2 simulated fights")
    assert "Bram" in found and "Cato" not in found
    assert [who.name for who in (await table.state()).roster] == ["Wolf"]


async def test_a_gms_words_in_a_public_setup_are_saved_and_no_players_are(table):
    await table.gather()
    await table.public(table.gm, "gm narrate", text="Mist rises.")
    await table.public(table.gm, "say", text="Halt!", as_="Bandit 1")
    await table.public(table.ada, "say", text="Never.")
    await table.bot.referee.submit(table.channel.id, THE_BOT, lambda _: HandOver(who=3, owner=table.bram.id))
    await table.public(table.bram, "say", text="Never.", as_="Bandit 2")
    await table.bot.referee.submit(table.channel.id, Caller(table.bram.id), lambda _: Write(actor=3, say="My plot."))
    assert "orders and drafts of Bandit 2" in await table.private(table.gm, "encounter save", name="Ford")
    assert "Mist" not in text_of(await table.public(table.gm, "encounter begin", ambush="Party"))
    await table.public(table.gm, "encounter end")
    again = text_of(await table.public(table.gm, "encounter start", preset="Ford"))
    assert again.index("Mist rises.") < again.index("Halt!") and "Never" not in again
    assert not (await table.who("Bandit 2")).drafts


async def test_a_deleted_gm_leaves_no_opening(table):
    await table.run(table.gm, "encounter start", private=True)
    await table.run(table.gm, "gm narrate", text="Mist rises.")
    await table.gm.click((await table.run(table.gm, "data delete")).response, label="Delete for good")
    assert not opening_events(await table.state())
