"""The packs in memory, whether built from house rules or stored with a fight. They are bounded by their bytes."""

import asyncio
import zlib
from collections.abc import Hashable
from contextlib import AbstractAsyncContextManager, nullcontext
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.basics import lanes
from bot.basics.memory import spare_the_collector
from bot.store.database import Database
from rules.content.pack import Pack
from rules.content.sharing import prepare, read_stored

Weighed = tuple[Pack, int]

# Each class of pack has its own room, so that large ones never push out ordinary ones.
ORDINARY_BYTES = 500_000  # of memory, for one pack
ROOM_FOR_ORDINARY, ROOM_FOR_LARGE = 50_000_000, 60_000_000
MOST_BYTES = ROOM_FOR_LARGE // 20  # that an upload may bring a server's packs to. Those stored already may be larger
SMALL_JSON, LARGE_JSON = 150_000, 1_000_000  # the core pack is about half of the first
_LARGE_LANE, _MEASURING_LANE = "large packs", "measuring packs"

# By digest, so an entry is never stale, and is right for any server in any database.
_ordinary = LRUCache[str, Weighed](ROOM_FOR_ORDINARY, lambda each: each[1])
_large = LRUCache[str, Weighed](ROOM_FOR_LARGE, lambda each: min(each[1], ROOM_FOR_LARGE))
_in_use = WeakValueDictionary[str, Pack]()  # which a request may still hold after it was pushed out


def known(digest: str) -> Pack | None:
    kept = _ordinary.get(digest) or _large.get(digest)
    return kept[0] if kept else _in_use.get(digest)


def ready(pack: Pack) -> Weighed:
    """To be kept. It is heavy work."""
    weight = prepare(pack)
    spare_the_collector(pack)
    return pack, weight


def keep(pack: Pack, weight: int) -> Pack:
    """Gives the one to use, which is an earlier copy if there is one."""
    pack = _in_use.setdefault(pack.digest, pack)
    (_ordinary if weight <= ORDINARY_BYTES else _large)[pack.digest] = pack, weight
    return pack


def bytes_kept() -> int:
    return int(_ordinary.currsize + _large.currsize)


def forget_all() -> None:
    for each in (_ordinary, _large, _in_use):
        each.clear()


def lane_of(guild: int) -> Hashable:
    """Beside the server's own lane. Behind its other jobs, one large pack would keep all the rest waiting."""
    return guild, "packs"


def room(*, large: bool) -> AbstractAsyncContextManager[None]:
    """Large packs are read or built one at a time in all, since each needs much memory while that lasts."""
    return lanes.turn(_LARGE_LANE, refusing=False) if large else nullcontext()


async def stored(database: Database, guild: int, digest: str) -> Pack:
    """The rules of a fight. Raises `ValueError` or `zlib.error` if they are damaged."""
    if pack := known(digest):
        return pack
    [(body,)] = await database.rows("SELECT body FROM packs WHERE digest = ?", digest)
    return await opened(guild, digest, body)


async def opened(guild: int, digest: str, compressed: bytes) -> Pack:
    """After a restart many requests wait here for the same pack, and only the first reads it."""

    def read() -> Weighed:
        return ready(read_stored(compressed))

    async with lanes.turn((digest, "reading"), refusing=False):
        if pack := known(digest):
            return pack
        size = await _size_of(compressed)
        run = lanes.soon if size < SMALL_JSON else lanes.patiently
        async with room(large=size == LARGE_JSON):
            return keep(*await run(lane_of(guild), read))


async def _size_of(compressed: bytes) -> int:
    """Up to `LARGE_JSON`. One at a time in all, so that the event loop goes round between packs that come together."""
    async with lanes.turn(_MEASURING_LANE, refusing=False):
        await asyncio.sleep(0)
        return len(zlib.decompressobj().decompress(compressed, LARGE_JSON))
