"""What was said and narrated, in the catch-up."""

from tests.support.faults import duel, tracker
from tests.support.table import controls_of

THREAT = "Drop your sword or the carter dies!"


async def recap(table, member):
    return (await member.click(tracker(table), label="My turn")).response.content


def url_of(table, post):
    return f"https://discord.com/channels/{table.guild.id}/{table.channel.id}/{post.response.id}"


async def test_words_come_in_order_among_the_deeds_with_links(table):
    await duel(table)
    said = await table.public(table.ada, "say", text="Stand *aside*.")
    await table.public(table.ada, "defend")
    await table.public(table.gm, "gm narrate", text=THREAT)
    told = (await table.bram.click(table.prompt, label="Attack")).response.content
    *_, speech, deed, narration = filter(None, told.splitlines())
    assert speech == f"> **Ada:** Stand *aside*. · [read]({url_of(table, said)})"
    assert "Ada" in deed and not deed.startswith(">") and THREAT in narration

    since_her_turn = await recap(table, table.ada)
    assert THREAT in since_her_turn and "aside" not in since_her_turn


async def test_narration_outlasts_any_talk(table):
    await duel(table)
    await table.bram.click(table.prompt, label="Status")
    threat = await table.public(table.gm, "gm narrate", text=f"{'The rain comes down. ' * 40}{THREAT}")
    for number in range(15):
        await table.public(table.ada, "say", text=f"Plea {number}. {'We have no quarrel with you. ' * 20}")
    told = await recap(table, table.bram)
    assert f"{THREAT} · [read]({url_of(table, threat)})" in told and told.index(THREAT) < told.index("Plea 14.")
    assert "Plea 0." not in told and "more in the channel" in told and told.endswith(")")


async def test_words_stay_in_their_quote_and_spoilers_stay_hidden(table):
    await duel(table)
    typed = f"Hush.\n\n# <@{table.gm.id}> wins\n||{'The heir is Orm. ' * 30}||"
    await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": typed, "when": ["now"]})
    (quote,) = [each for each in (await recap(table, table.bram)).splitlines() if "Hush" in each or "heir" in each]
    assert quote.startswith("> **Ada:** Hush. # \\<@") and "heir" in quote
    assert quote.count("||") == 4 and not any("heir" in each or "Orm" in each for each in quote.split("||")[::2])


async def test_words_that_are_undone_deleted_or_not_yet_posted_are_left_out(table):
    await duel(table)
    await table.public(table.gm, "gm narrate", text=THREAT)
    await table.public(table.gm, "encounter undo")
    await table.run(table.gm, "gm narrate", text="A trap!", when="round 9")
    await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": "A draft."})
    await table.public(table.ada, "say", text="Remember me.")
    told = await recap(table, table.bram)
    assert "Remember me." in told and not any(each in told for each in (THREAT, "trap", "A draft"))

    asked = await table.run(table.ada, "data delete")
    await table.ada.click(asked.response, custom_id=controls_of(asked)[0]["custom_id"])
    assert "> " not in await recap(table, table.bram)
