"""Mentions, warnings, names and signs say what is so."""

from bot.db.servers import Server, save_server
from rules.model.settings import TableSettings
from tests.support.faults import HOUR, duel
from tests.support.scenes import house_pack
from tests.support.table import labels, text_of


def message(table, reply):
    return next(each for each in table.channel.history() if each.id == reply.response.id)


def embeds_text(table):
    return "\n".join(embed.description or "" for each in table.channel.history() for embed in each.embeds)


async def miss_deadline(table):
    for _ in range(2):  # a reminder, and then the deadline
        await table.env.advance_time(12.5 * HOUR)
    return table.channel.last_message


async def test_a_mention_stays_until_its_member_has_acted(table):
    begun = await duel(table)
    await table.public(table.ada, "defend")
    await table.restart()
    await table.public(table.gm, "gm place", who="Bandit", at="N1")
    assert message(table, begun).content == f"<@{table.bram.id}>, your turn."
    edit = next(r for r in table.env.http_requests if r.method == "PATCH" and r.path.endswith(str(begun.response.id)))
    assert list(map(int, edit.json["allowed_mentions"]["users"])) == [table.bram.id]
    assert labels(message(table, begun)) == ["Why?"]
    await table.public(table.bram, "defend")
    assert not message(table, begun).content


async def test_the_first_missed_deadline_warns_and_the_second_pings_once(table):
    await table.gather(count=1)
    await table.public(table.gm, "gm status", who="Bandit", status="Paralysis", ticks=99)
    await table.public(table.gm, "encounter begin", ambush="Party")
    for member in (table.ada, table.bram):
        await table.run(member, "orders standing", action="defend")
    await table.public(table.bram, "defend")
    assert "Ada missed a deadline. A second in a row marks them away" in (await miss_deadline(table)).content
    await table.public(table.bram, "defend")
    second = await miss_deadline(table)
    assert table.ada.id in table.pinged(second) and "`/away back:True`" in second.content
    assert "Ada is **away**" in text_of(second)
    assert table.ada.id not in table.pinged(await table.public(table.bram, "defend"))
    assert f"<@{table.ada.id}>" in next(each for each in table.channel.history() if each.id == second.id).content
    assert "Ada is **back**" in text_of(await table.public(table.ada, "away", back=True))


async def test_the_warning_outlasts_another_players_turn(table):
    await table.gather(count=1)
    await table.public(table.gm, "gm status", who="Bandit", status="Paralysis", ticks=99)
    await table.public(table.gm, "encounter begin", ambush="Party")
    assert "Ada, Bram missed a deadline" in (await miss_deadline(table)).content
    assert "⚠️ Ada missed a deadline" in text_of(await table.public(table.bram, "defend"))


async def test_a_mention_still_goes_after_another_member_deletes_their_data(table):
    called = (await table.ambush()).response.id

    def message():
        return next(each for each in table.channel.history() if each.id == called)

    await table.public(table.ada, "defend", say="Stand back.")
    story = [embed.description for embed in message().embeds]
    await table.ada.click((await table.run(table.ada, "data delete")).response, label="Delete for good")
    stored = str(await table.bot.database.rows("SELECT spent FROM prompts"))
    assert "Stand back" not in stored and str(table.ada.id) not in stored
    assert f"<@{table.bram.id}>" in message().content
    await table.public(table.bram, "defend")
    await table.env.settle()
    assert f"<@{table.bram.id}>" not in message().content
    assert [embed.description for embed in message().embeds] == story != []


async def test_no_embed_has_a_mention_even_after_a_deletion(table):
    await duel(table)
    await table.public(table.ada, "away")
    await table.public(table.gm, "encounter undo")
    await table.public(table.ada, "away")
    appointed = await table.public(table.gm, "gm appoint", member=table.stranger)
    await table.public(table.gm, "gm hand-over", who="Bandit", to=table.ada)
    assert f"<@{table.stranger.id}> is now a GM" in message(table, appointed).content
    asked = await table.run(table.ada, "data delete")
    await table.ada.click(asked.response, label=labels(asked)[0])
    recap = text_of(await table.bram.click(table.prompt, label="Attack"))
    assert "Ada is **away**" in recap and "<@" not in recap + embeds_text(table)


async def test_goals_are_marked_for_the_readers_side_and_states_are_plain_words(table):
    await duel(table)
    await table.public(table.gm, "gm goal", side="Party", when="round 9")
    await table.public(table.gm, "gm goal", side="Foes", when="round 8")
    for options in ({"who": "Bandit"}, {"who": "Bram"}, {}):
        text = await table.private(table.ada, "status", **options)
        assert "🎯 Victory for Party" in text and "⛔ Victory for Foes" in text
    assert await table.suggested(table.gm, "gm state", "state", "kno") == ["knocked out"]
    for typed in ("knocked_out", "standing", "knocked out"):
        await table.public(table.gm, "gm state", who="Ada", state=typed)
        assert (await table.who("Ada")).downfall == (None if typed == "standing" else "knocked_out")
    commands = table.bot.tree.walk_commands()
    assert not [c for each in commands for o in getattr(each, "parameters", ()) for c in o.choices if "_" in c.name]


async def test_rest_in_a_first_carried_fight_says_that_they_are_fighting(table):
    await save_server(table.bot.database, table.guild.id, Server(settings=TableSettings(carry=True)))
    await duel(table)
    assert "In a fight, and so unable to rest: Ada, Bram." in await table.private(table.gm, "gm rest")
    assert "unable to rest: Ada." in await table.private(table.gm, "gm rest", member=table.ada)


async def test_help_says_when_the_fights_rules_are_older(table, monkeypatch):
    await duel(table)
    pack = (await table.session()).pack
    newer = house_pack(weapons={"war_flail": {"name": "War flail", "dp": 50, "damage": 3}})

    async def active_pack(*_):
        return newer

    monkeypatch.setattr("bot.features.help.commands.active_pack", active_pack)
    assert "war_flail" not in pack.weapons
    text = await table.private(table.ada, "help", topic="war flail")
    assert "older rules, which have no War flail" in text and "War Cry" not in text
    assert "older rules" not in await table.private(table.ada, "help", topic="war cry")
