"""A GM changes characters in their charge while no fight holds them."""

from tests.support.table import text_of


async def test_a_raised_skill_and_a_lost_hand_last_and_only_a_gm_with_charge_gives_them(table):
    gm, ann, hand = table.gm, table.ada, {"who": "Ada", "where": "left hand", "kind": "severed"}
    await table.public(gm, "encounter start")
    await table.public(ann, "join", character="Ada")
    await table.public(gm, "encounter add", creature="Bandit")
    await table.public(gm, "encounter begin", ambush="Party")
    await table.public(gm, "encounter end")
    assert "would not last" in await table.private(gm, "gm wound", **hand)
    await table.private(table.member("Owner", manage_guild=True), "gm server", carry=True)

    for other in (table.stranger, ann):
        assert "no character is in your charge" in await table.private(other, "gm wound", **hand)
        assert await table.suggested(other, "gm heal", "who") == []
    assert "charge" in await table.private(table.stranger, "character edit", character="Ada", member=ann, rws=99)
    assert await table.suggested(gm, "gm wound", "who") == ["Ada"]
    assert "left arm: hand" in await table.suggested(gm, "gm wound", "where", "hand", who="Ada")
    assert "does not last" in await table.private(gm, "gm wound", who="Ada", where="head", kind="flesh wound")
    assert "afresh" in await table.private(gm, "gm set", who="Ada", resource="morale", value="10%")

    told = await table.public(gm, "gm wound", **hand)
    assert "left hand (severed)" in text_of(told) and f"<@{gm.id}>" in text_of(told)
    assert table.pinged(told) == {ann.id}
    await table.public(gm, "gm wound", who="ada", where="right leg")
    newest = (await table.suggested(gm, "gm heal", "wound", who="Ada"))[1]
    assert "Healed: right" in text_of(await table.public(gm, "gm heal", who="Ada", wound=newest))
    await table.public(gm, "gm set", who="Ada", resource="pain", value="7")
    assert "→ 77" in text_of(await table.public(gm, "character edit", character="Ada", member=ann, rws=77))
    shown = await table.private(ann, "character show", character="Ada")
    assert shown.count(f"<@{gm.id}>") == 5 and "left hand (severed)" in shown

    await table.public(gm, "encounter start")
    await table.public(gm, "character edit", character="Ada", member=ann, name="Adele")
    await table.public(gm, "gm set", who="Adele", resource="pain", value="+1")  # she is not in this fight yet
    await table.public(ann, "join", character="Adele")
    adele = await table.who("Adele")
    assert (adele.sheet.stat("rws"), adele.resources["pain"]) == (77, 8)
    assert [(wound.location, wound.severity) for wound in adele.wounds] == [("left_arm", "missing")]

    table.channel = table.guild.create_text_channel("tavern")
    assert "is in a fight" in await table.private(gm, "gm heal", who="Adele", wound="all")
    await gm.click((await table.run(gm, "data delete")).response, label="Delete for good")
    assert await table.bot.database.rows("SELECT * FROM character_changes") == []


async def test_namesakes_need_a_member_and_the_history_follows_its_character(table):
    owner = table.member("Owner", manage_guild=True)
    assert "/character edit" in await table.private(owner, "help", topic="level up")
    await table.private(owner, "gm server", carry=True)
    for member in (table.ada, table.bram):
        await table.private(member, "character create", name="Kit", archetype="Ada")
    assert "member option" in await table.private(owner, "gm wound", who="Kit", where="head")
    await table.public(owner, "gm wound", who="Kit", where="head", member=table.bram)
    assert "Wounded" not in await table.private(table.ada, "character show", character="Kit")

    offer = await table.run(table.bram, "character give", character="Kit", member=table.stranger)
    await table.stranger.click(offer.response, label="Take")
    assert "Wounded" in await table.private(table.stranger, "character show", character="Kit")
    await table.private(table.stranger, "character delete", character="Kit")
    assert await table.bot.database.rows("SELECT * FROM character_changes") == []


async def test_undo_takes_back_a_gift_and_even_a_death_and_leaves_older_wounds(table):
    owner, ann = table.member("Owner", manage_guild=True), table.ada
    await table.private(owner, "gm server", carry=True)
    await table.private(ann, "character create", name="Kit", archetype="Ada")

    async def undo(told, member=owner):
        return text_of(await member.click(told.response, label="Undo"))

    await table.public(owner, "gm wound", who="Kit", where="left hand", kind="severed")
    before = await table.private(ann, "character show", character="Kit")
    gift = await table.public(owner, "gm give", who="Kit", item="crowns", count=300)
    wound = await table.public(owner, "gm wound", who="Kit", where="right leg")
    death = await table.public(owner, "gm set", who="Kit", resource="blood", value="0%")
    assert "Dead" in text_of(death)
    await table.restart()
    assert "charge" in await undo(death, ann) and "charge" in await undo(death, table.stranger)
    assert "later changes first" in await undo(wound)
    for told in (death, gift, wound):
        assert "Undone" in await undo(told)
    assert await table.private(ann, "character show", character="Kit") == before
    await table.public(owner, "gm give", who="Kit", item="spear")
    assert "undone already" in await undo(gift)


async def test_undo_follows_a_character_to_a_new_name_and_player_but_not_past_a_fight(table):
    owner, ann, bo = table.member("Owner", manage_guild=True), table.ada, table.bram
    await table.private(owner, "gm server", carry=True)
    await table.private(ann, "character create", name="Kit", archetype="Ada")
    wound = await table.public(owner, "gm wound", who="Kit", where="left leg")
    await table.private(ann, "character edit", character="Kit", name="Kat")
    offer = await table.public(ann, "character give", character="Kat", member=bo)
    await bo.click(offer.response, label="Take")
    assert "Undone" in text_of(await owner.click(wound.response, label="Undo"))
    assert "Fit." in await table.private(bo, "character show", character="Kat")
    for name in ("Kit", "Kat"):  # wounds stay with a name, unless they are undone
        assert "Fit after" not in await table.private(ann, "character create", name=name, archetype="Ada")

    await table.public(owner, "gm wound", who="Kat", member=bo, where="left leg")
    healing = await table.public(owner, "gm heal", who="Kat", member=bo, wound="all")
    await table.public(owner, "encounter start")
    await table.public(bo, "join", character="Kat")
    await table.public(owner, "encounter add", creature="Bandit")
    await table.public(owner, "encounter begin", ambush="Party")
    assert "is in a fight" in text_of(await owner.click(healing.response, label="Undo"))
    await table.public(owner, "encounter end")  # which leaves Kat just as the healing did
    assert "has fought" in text_of(await owner.click(healing.response, label="Undo"))
