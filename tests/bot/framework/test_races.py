"""Interactions that arrive together, sent straight down the simulated gateway."""

import random

from simcord.backend.serializers import message_payload
from simcord.interactions import base_payload
from simcord.results import InteractionResult

from benchmarks.kill_life import slash
from benchmarks.log_replay import replay
from tests.support.faults import commands, duel, fail, log_of, posts, requests
from tests.support.table import controls_of, text_of


def typed(table, member, command, **options):
    return slash(table.env, member.id, table.channel, command, **options)


def pressed(table, member, result, label):
    backend = table.env.backend
    button = next(each for each in controls_of(result) if each["label"] == label)
    data = {"custom_id": button["custom_id"], "component_type": 2}
    place = {"channel_id": table.channel.id, "guild_id": table.guild.id, "user_id": member.id}
    message = message_payload(backend, backend.get_message(table.channel.id, result.response.id))
    return base_payload(backend, type=3, data=data, **place)[1] | {"message": message}


async def together(table, payloads):
    for payload in payloads:
        table.env.backend.emit("INTERACTION_CREATE", payload)
    await table.env.settle()
    return [InteractionResult(table.env, table.env.backend.interactions[int(each["id"])]) for each in payloads]


async def test_fifty_at_once_give_the_result_of_a_serial_order(table):
    begun = await duel(table)
    gms = [table.member(f"Manager {n}", manage_guild=True) for n in range(10)]
    payloads = [pressed(table, member, begun, "Defend") for member in (table.ada, table.bram) for _ in range(5)]
    for number, gm in enumerate(gms):
        blood = {"who": "Ada", "resource": "blood", "value": f"{70 + 2 * number}%"}
        payloads += [
            typed(table, gm, "encounter skip" if number % 5 else "encounter undo"),
            typed(table, gm, "gm set", **blood),
        ]
        payloads += [typed(table, gm, "attack", target="Bandit", **{"as": name}) for name in ("Ada", "Bram")]
    random.Random(1).shuffle(payloads)
    before = await table.session()
    results = await together(table, payloads)
    assert len(results) == 50 and all(result.acknowledged for result in results)

    session, log = await table.session(), await log_of(table)
    assert [logged.number for logged in log] == list(range(1, session.step + 1))
    assert replay(session.pack, [logged.entry.command for logged in log]) == session.encounter
    done = {
        int(payload["id"])
        for payload, result in zip(payloads, results, strict=True)
        if not result.ephemeral or "on its way" in text_of(result)
    }
    logged = await table.bot.database.rows("SELECT request FROM steps WHERE number > ?", before.step)
    assert sorted(request for (request,) in logged) == sorted(done)
    assert len(done) > 5
    assert await table.bot.outbox_store.channels_owed() == []


async def test_two_people_starting_together_start_one(table):
    results = await together(table, [typed(table, member, "encounter start") for member in (table.gm, table.ada)])
    (refused,) = [result for result in results if result.ephemeral]
    assert "already" in text_of(refused)
    assert await table.bot.database.rows("SELECT count(*) FROM encounters") == [(1,)]


async def test_an_interaction_delivered_again_counts_once(table):
    await duel(table)
    skip = typed(table, table.gm, "encounter skip")
    await together(table, [skip, skip])
    await table.restart()
    await together(table, [skip])
    assert (await commands(table))[-2:] == ["begin", "skip"]


async def test_a_repeated_interaction_does_not_strand_the_post_of_the_first(table, monkeypatch):
    await duel(table)
    fail(table, ("POST", "/interactions/*"), 500, times=1)
    fail(table, posts(table), 500, times=1)
    skip = typed(table, table.gm, "encounter skip")
    await together(table, [skip])
    tries, commit = len(requests(table, posts(table))), table.bot.encounters.commit

    async def as_the_retry_falls_due(step):
        await table.bot.outbox_store.park(table.channel.id, parked=False)
        table.bot.outbox.nudge(table.channel.id)
        await table.bot.outbox.channel_tasks.tasks[table.channel.id]
        await commit(step)

    monkeypatch.setattr(table.bot.encounters, "commit", as_the_retry_falls_due)
    monkeypatch.setattr("bot.framework.repeats.SECONDS_KEPT", -1)  # or it would be turned away before the referee
    await together(table, [skip])
    assert len(requests(table, posts(table))) == tries + 1
