"""The packs in memory, through the real bot."""

import asyncio
import gc
import weakref
from unittest import mock

import pytest

from bot import workers
from bot.db import house_rules, packs
from bot.db.house_rules import Layer, active_pack, add_pack
from rules.content.core import core_pack
from rules.content.sharing import pack_cache
from rules.tools.house_rules import overlay


@pytest.fixture(autouse=True)
def _nothing_in_memory():
    packs.cache.clear()


def bestiary(word, count=1):
    creatures = "".join(f'creatures.{word}{n}.name = "{word} {n}"\n' for n in range(count))
    return Layer(word, "", creatures.encode())


async def test_a_pack_that_was_pushed_out_is_built_again(table, monkeypatch):
    monkeypatch.setattr(packs, "cache", pack_cache(300_000))
    for guild, layer in enumerate([bestiary("elk", 150), bestiary("yak", 150)]):
        await add_pack(table.bot.database, guild, layer)
    assert len(packs.cache) == 1
    assert "elk149" in (await active_pack(table.bot.database, 0)).creatures


async def test_a_large_pack_is_read_in_a_worker_and_only_once(table, monkeypatch):
    monkeypatch.setattr(packs, "LARGE_JSON", 1000)
    pack = overlay(core_pack(), bestiary("imp").source)
    with mock.patch.object(packs, "load_pack", side_effect=AssertionError("not in this process")):
        first, second = await asyncio.gather(*(packs.load(pack.digest, pack.compressed) for _ in range(2)))
    assert first is second and first.pack == pack and first.pack.digest == pack.digest


async def test_a_fight_and_its_server_share_one_pack(table):
    await add_pack(table.bot.database, table.guild.id, bestiary("imp"))
    await table.public(table.gm, "encounter start")
    packs.cache.clear()
    assert (await table.session()).pack is await active_pack(table.bot.database, table.guild.id)


async def test_only_a_new_file_is_cut_off_for_taking_too_long(table, monkeypatch):
    admin = table.member("Admin", manage_guild=True)
    await add_pack(table.bot.database, table.guild.id, bestiary("imp"))
    await table.public(table.gm, "encounter start")
    packs.cache.clear()
    monkeypatch.setattr(workers, "SECONDS_FOR_A_JOB", 1e-5)
    assert "so I stopped" in await table.private(admin, "pack add", file=("more.toml", b"numbers.aimed = -5"))
    assert "imp0" in (await table.session()).pack.creatures
    assert "imp0" in (await active_pack(table.bot.database, table.guild.id)).creatures


async def test_an_upload_that_would_take_too_much_memory_is_refused_and_stored_packs_still_work(table, monkeypatch):
    owner = table.member("Owner", manage_guild=True)
    await table.private(owner, "pack add", file=("one.toml", b'[creatures.yeti]\nname = "Yeti"'))
    monkeypatch.setattr(house_rules, "MOST_BYTES", 1000)
    refusal = await table.private(owner, "pack add", file=("two.toml", b'[creatures.imp]\nname = "Imp"'))
    assert "Nothing was saved" in refusal and "/pack remove" in refusal
    packs.cache.clear()
    creatures = (await house_rules.active_pack(table.bot.database, table.guild.id)).creatures
    assert "yeti" in creatures and "imp" not in creatures


async def test_a_pack_that_was_pushed_out_is_not_kept_alive_by_its_fights(table):
    await table.private(table.member("Owner", manage_guild=True), "pack add", file=("a.toml", b"[numbers]\naimed = -7"))
    await table.ambush()
    pack = weakref.ref((await table.session()).pack)
    packs.cache.clear()
    gc.collect()
    assert pack() is None
