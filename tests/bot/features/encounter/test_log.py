import gzip
import json

import discord

from rules.content.core import core_pack
from rules.content.sheet import Sheet
from rules.model import commands
from rules.model.commands import Add, Start
from rules.session.session import Caller


async def edit(table, command):
    await table.bot.referee.submit(table.channel.id, Caller(table.gm.id), lambda _: command)


async def log_of(table, member, **options):
    result = await table.run(member, "encounter log", **options)
    assert result.ephemeral
    [attachment] = result.response.attachments
    return (await attachment.read()).decode()


async def test_anyone_reads_the_fight_without_hands_and_with_text_inert(table):
    await table.ambush()
    await table.public(table.ada, "defend", say="<img src=x> [a](b)")
    text = await log_of(table, table.stranger)
    assert text.startswith("# The fight") and "## Ambush" in text and "Ada braces for the next blow" in text
    assert r"> \<img src=x> \[a\](b)" in text
    cards = (await table.session()).pack.cards
    assert not [card for card in (await table.who("Bram")).hand if cards[card].name in text]


async def test_gm_edits_are_in_the_log_and_undone_steps_are_not(table):
    await table.ambush()
    for command in (
        commands.Narrate(text="The bridge groans."),
        commands.GiveWound(who=0, location="left_leg", part="thigh", severity="inhibited"),
        commands.ClearWound(who=0),
        commands.SetResource(who=0, resource="blood", value=45),
        commands.SetCondition(who=0, condition="poison"),
        commands.Place(who=0, at=(0, 0)),
        commands.SetState(who=3, state="fled"),
    ):
        before = await log_of(table, table.ada)
        await edit(table, command)
        assert (await log_of(table, table.ada)).count("\n\n") > before.count("\n\n"), command
    await table.public(table.gm, "encounter add", creature="Bandit", name="Mistake")
    await table.public(table.gm, "encounter undo")
    text = await log_of(table, table.ada)
    assert "The bridge groans." in text and "Mistake" not in text and "undo" not in text and "<@" not in text
    steps = json.loads(await log_of(table, table.gm, format="json"))["steps"]
    assert [step["command"]["kind"] for step in steps if step["undone"]][:1] == ["add"]
    assert not [step for step in steps if "seed" in json.dumps(step)]


async def test_a_hidden_creatures_numbers_stay_out_of_the_markdown(table):
    await table.ambush()
    await edit(table, Add(sheet=Sheet(name="Shade", stats={"per": 77}), side="Foes", npc=True, hidden=True))
    await table.public(table.gm, "check", stat="per", as_="Shade")
    text = await log_of(table, table.ada)
    assert "the PER check" in text and "77" not in text
    assert "the GM's" in await table.private(table.ada, "encounter log", format="json")
    assert "77" in await log_of(table, table.gm, format="json")


async def test_finished_encounters_are_kept_and_give_up_their_seeds_once_they_cannot_go_on(table):
    assert "/encounter start" in await table.private(table.ada, "encounter log")
    await table.ambush()
    await table.public(table.gm, "encounter end")
    assert '"seed"' not in await log_of(table, table.gm, format="json")
    await table.public(table.bram, "encounter start", title="Second")
    assert await table.suggested(table.ada, "encounter log", "encounter") == ["Second #2", "The fight #1"]
    assert "## How it ended" in await log_of(table, table.ada, encounter="#1")
    await table.public(table.ada, "join", character="Ada")
    await table.public(table.bram, "encounter add", creature="Wolf")
    await table.public(table.bram, "encounter begin", ambush="Party")
    assert '"seed"' in await log_of(table, table.gm, format="json", encounter="The fight #1")
    assert "the GM's" in await table.private(table.bram, "encounter log", format="json", encounter="#1")


async def test_a_private_preparation_is_the_gms_alone(table):
    start = Start(title="Surprise", gm=table.gm.id, seed=1, private=True)
    await table.bot.referee.start(table.guild.id, table.channel.id, Caller(table.gm.id), core_pack(), start, 1)
    await edit(table, Add(sheet=Sheet(name="Dragon"), side="Foes", npc=True))
    assert await table.suggested(table.ada, "encounter log", "encounter") == []
    assert "no log" in await table.private(table.ada, "encounter log", encounter="Surprise")
    await edit(table, commands.Remove(who=0))
    await edit(table, Add(sheet=Sheet(name="Rat"), side="Foes", npc=True))
    await table.public(table.gm, "encounter open")
    await table.private(table.ada, "character gms", accept=table.gm)
    await edit(table, Add(sheet=Sheet(name="Wren"), side="Party", npc=False, owner=table.ada.id))
    await table.public(table.gm, "encounter begin", ambush="Party")
    text = await log_of(table, table.ada)
    assert "Rat" in text and "**Party:** Wren" in text and "Dragon" not in text
    assert "Dragon" not in await log_of(table, table.gm)
    assert "Dragon" in await log_of(table, table.gm, format="json")


async def test_a_log_over_the_upload_limit_is_compressed(table, monkeypatch):
    await table.ambush()
    whole = await log_of(table, table.gm, format="json")
    limit = property(lambda _: len(whole) // 2, lambda *_: None)
    monkeypatch.setattr(discord.Interaction, "filesize_limit", limit)
    [attachment] = (await table.run(table.gm, "encounter log", format="json")).response.attachments
    assert attachment.filename == "the-fight.json.gz"
    assert gzip.decompress(await attachment.read()).decode() == whole
