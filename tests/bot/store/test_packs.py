"""The packs in memory, through the real bot."""

import asyncio
import gc
import time
import weakref
from unittest import mock

import pytest
from cachetools import LRUCache

from bot.basics import lanes
from bot.store import house_rules, packs
from bot.store.house_rules import Layer, active_pack, add_pack
from rules.content.core import core_pack
from rules.tools.house_rules import overlay


@pytest.fixture(autouse=True)
def _nothing_in_memory():
    packs.forget_all()
    house_rules._built.clear()


def bestiary(word, count=1):
    creatures = "".join(f'creatures.{word}{n}.name = "{word} {n}"\n' for n in range(count))
    return Layer(word, "", creatures.encode())


async def test_large_packs_push_out_each_other_and_never_an_ordinary_one(table, monkeypatch):
    monkeypatch.setattr(packs, "ORDINARY_BYTES", 150_000)
    monkeypatch.setattr(packs, "_large", LRUCache(300_000, lambda each: each[1]))
    database = table.bot.database
    for guild, layer in enumerate([bestiary("imp"), bestiary("elk", 150), bestiary("yak", 150)]):
        await add_pack(database, guild, layer)
    assert (len(packs._ordinary), len(packs._large)) == (1, 1)
    with mock.patch.object(house_rules, "overlay", side_effect=AssertionError("it is read, and not laid again")):
        assert "elk149" in (await active_pack(database, 1)).creatures


async def test_a_fight_and_its_server_share_one_pack(table):
    await add_pack(table.bot.database, table.guild.id, bestiary("imp"))
    await table.public(table.gm, "encounter start")
    packs.forget_all()
    assert (await table.sitting()).pack is await active_pack(table.bot.database, table.guild.id)


async def test_only_a_new_file_is_cut_off_for_taking_too_long(table, monkeypatch):
    admin = table.member("Admin", manage_guild=True)
    await add_pack(table.bot.database, table.guild.id, bestiary("imp"))
    await table.public(table.gm, "encounter start")
    packs.forget_all()
    house_rules._built.clear()
    monkeypatch.setattr(lanes, "SECONDS_FOR_A_JOB", -1)
    monkeypatch.setattr(packs, "SMALL_JSON", 0)
    assert "so I stopped" in await table.private(admin, "pack add", file=("more.toml", b"numbers.aimed = -5"))
    assert "imp0" in (await table.sitting()).pack.creatures
    assert "imp0" in (await active_pack(table.bot.database, table.guild.id)).creatures


async def test_an_upload_that_would_take_too_much_memory_is_refused_and_stored_packs_still_work(table, monkeypatch):
    owner = table.member("Owner", manage_guild=True)
    await table.private(owner, "pack add", file=("one.toml", b'[creatures.yeti]\nname = "Yeti"'))
    monkeypatch.setattr(packs, "MOST_BYTES", 1000)
    refusal = await table.private(owner, "pack add", file=("two.toml", b'[creatures.imp]\nname = "Imp"'))
    assert "Nothing was saved" in refusal and "/pack remove" in refusal
    house_rules._built.clear()
    packs.forget_all()
    creatures = (await house_rules.active_pack(table.bot.database, table.guild.id)).creatures
    assert "yeti" in creatures and "imp" not in creatures


async def test_a_pack_that_was_pushed_out_is_not_kept_alive_by_its_fights(table):
    await table.private(table.member("Owner", manage_guild=True), "pack add", file=("a.toml", b"[numbers]\naimed = -7"))
    await table.ambush()
    pack = weakref.ref((await table.sitting()).pack)
    packs.forget_all()
    gc.collect()
    assert pack() is None


@pytest.mark.parametrize("restarted", [False, True])
async def test_the_collector_does_not_walk_a_kept_pack_and_is_not_needed_to_free_it(table, restarted):
    rules = '[{ trigger = "on_play", effects = [{ do = "add_guard", amount = 7 }] }]'
    await add_pack(table.bot.database, 1, Layer("Own", "", f"cards.brace_up.rules = {rules}".encode()))
    if restarted:
        packs.forget_all()
    pack = await active_pack(table.bot.database, 1)
    card = pack.cards["brace_up"]
    parts = [pack, card, card.rules[0], card.played_effects[0]]
    assert not any(map(gc.is_tracked, [*parts, *map(vars, parts), pack.cards, pack.playable, card.rules]))
    left = list(map(weakref.ref, parts))
    del pack, card, parts
    packs.forget_all()
    for _ in range(1000):
        if any(each() for each in left):  # the lane's thread may not have let go of its result yet
            await asyncio.to_thread(time.sleep, 0.005)
    assert not any(each() for each in left)


async def test_the_event_loop_goes_round_between_packs_that_are_asked_for_together():
    stored = [overlay(core_pack(), bestiary(word).source) for word in ("imp", "elk", "yak")]
    loop, opened = asyncio.get_running_loop(), []

    def read(compressed, read=packs.read_stored):
        opened.append("read")
        loop.call_soon_threadsafe(opened.append, "round")
        return read(compressed)

    with mock.patch.object(packs, "read_stored", read), mock.patch.object(lanes, "SECONDS_ON_THE_LOOP", 60):
        await asyncio.gather(*(packs.opened(guild, each.digest, each.compressed) for guild, each in enumerate(stored)))
    assert opened == ["read", "round"] * 3
