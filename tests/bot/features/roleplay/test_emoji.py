"""A server's own emoji in people's words."""

from tests.support.faults import duel, fail, requests
from tests.support.table import channel_text, menu_of, text_of

EMOJI = "GET", "/guilds/*/emojis"


def add_wolf(table):
    return f"<:dire_wolf:{table.guild.create_emoji('dire_wolf').id}>"


async def write(table, text):
    return await table.ada.submit_modal(await table.run(table.ada, "say"), {"text": text})


async def test_an_emoji_shows_wherever_it_can_and_is_named_elsewhere(table):
    wolf = add_wolf(table)
    await duel(table)
    said = await table.public(table.ada, "say", text=f"{wolf} <@{table.bram.id}> ||Orm||")
    assert f"{wolf} \\<@" in text_of(said) and not table.pinged(said)
    assert wolf in text_of(await table.bram.click(table.prompt, label="Attack"))
    assert wolf in text_of(await table.public(table.ada, "roll", dice="d6", reason=wolf))
    checked = await table.public(table.ada, "check", stat="PER", reason=f"{wolf} <@{table.bram.id}> *hush*")
    assert f"({wolf} \\<@{table.bram.id}> \\*hush\\*)" in text_of(checked)
    assert wolf in text_of(await table.run(table.ada, "check", stat="PER", reason=wolf, secret=True))
    goal = await table.public(table.gm, "gm goal", side="Party", when="round 30", text=f"Skin {wolf} **now**")
    assert text_of(goal).count(f"**Skin {wolf} \\*\\*now\\*\\***") == 2  # in the news, and in the prompt
    assert wolf in text_of(await table.run(table.ada, "orders queue", action="Defend", say=wolf))

    assert wolf in text_of(await table.run(table.gm, "gm narrate", text=f"Howls {wolf}", when="round 9"))
    cues = await table.run(table.gm, "gm cues")
    assert wolf in text_of(cues) and '"Howls :dire_wolf:"' in menu_of(cues, "Drop")["options"][-1]["label"]

    (file,) = (await table.run(table.ada, "encounter log")).response.attachments
    shown, _, folded = (await file.read()).decode().partition("<details>")
    assert ":dire\\_wolf:" in shown and wolf not in shown + folded and "Orm" not in shown and "Orm" in folded


async def test_a_name_typed_in_the_box_becomes_the_emoji_and_is_a_name_there_again(table):
    wolf = add_wolf(table)
    await duel(table)
    await write(table, "At 10:30:00.")
    assert not requests(table, EMOJI)
    assert f"{wolf}{wolf} :cat:" in text_of(await write(table, ":Dire_Wolf::dire_wolf: :cat:"))
    box = await table.run(table.ada, "say")
    assert box.modal["components"][0]["component"]["value"] == ":dire_wolf::dire_wolf: :cat:"
    await write(table, f":dire_wolf: {wolf}")
    assert f"{wolf} {wolf}" in text_of(await table.public(table.ada, "defend"))
    assert len(requests(table, EMOJI)) == 1


async def test_a_ruling_takes_emoji_by_name(table):
    wolf = add_wolf(table)
    await duel(table)
    held = await table.public(table.ada, "act", text="Yield!", target="Bandit")
    panel = await table.gm.click(held.response, label="Rule")
    await table.gm.submit_modal(await table.gm.click(panel.response, label="With words…"), {"text": "No. :dire_wolf:"})
    assert f"No. {wolf}" in channel_text(table)


async def test_words_are_kept_as_typed_if_the_emoji_cannot_be_had_or_would_not_fit(table):
    wolf = add_wolf(table)
    await duel(table)
    fail(table, EMOJI, 500, times=1)
    assert ":dire\\_wolf:" in text_of(await write(table, ":dire_wolf:"))
    await table.env.advance_time(61)
    assert wolf in text_of(await write(table, ":dire_wolf:"))
    await write(table, full := ":dire_wolf:" * 270)
    assert (await table.who("Ada")).drafts == (full,)
