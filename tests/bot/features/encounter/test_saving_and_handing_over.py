"""What a GM saves comes back as it was, and whoever is handed a combatant is called to its turns."""

from tests.support.table import text_of


async def test_a_gm_takes_charge_of_an_npc_and_gives_it_back_to_its_tactics(table):
    await table.gather(count=1)
    assert "The GM takes charge of Bandit." in text_of(await table.public(table.gm, "gm hand-over", who="Bandit"))
    begun = await table.public(table.gm, "encounter begin", ambush="Foes")
    assert (await table.waiting(), table.pinged(begun)) == (["Bandit"], {table.gm.id})
    back = await table.public(table.gm, "gm hand-over", who="Bandit", tactics=True)
    assert "leaves Bandit to their tactics" in text_of(back)
    assert "Bandit" not in await table.waiting()
    assert "/away" in await table.private(table.gm, "gm hand-over", who="Ada", tactics=True)


async def test_untitled_encounters_are_saved_apart_and_a_replacement_is_announced(table):
    await table.gather()
    assert "The fight is saved." in await table.private(table.gm, "encounter save")
    assert "The fight 2 is saved." in await table.private(table.gm, "encounter save")
    assert "in place of" in await table.private(table.gm, "encounter save", name="the fight 2")
    assert len(await table.suggested(table.gm, "gm forget", "name")) == 2


async def test_a_saved_creature_stays_hidden_and_a_saved_npc_keeps_its_status(table):
    await table.public(table.gm, "encounter start", title="Crypt")
    await table.run(table.gm, "encounter add", creature="Wolf", name="Grim", hidden=True, save=True)
    await table.run(table.gm, "gm status", who="Grim", status="Paralysis", ticks=4)
    await table.run(table.gm, "gm wound", who="Grim", where="head")
    assert "Not saved" not in await table.private(table.gm, "encounter save")
    await table.public(table.gm, "encounter end")

    await table.public(table.gm, "encounter start", preset="Crypt")
    applied = [(each.condition, each.ticks) for each in (await table.who("Grim")).applied]
    assert applied == [("paralysis", 4), ("adrenaline_surge", 8)]  # the wound brought on the second
    assert [wound.location for wound in (await table.who("Grim")).wounds] == ["head"]
    await table.run(table.gm, "encounter add", creature="Grim", name="Second")
    await table.run(table.gm, "encounter add", creature="Grim", name="Third", hidden=False)
    assert [who.hidden for who in (await table.state()).roster] == [True, True, False]
