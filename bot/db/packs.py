"""The cache of packs, whether built from house rules or stored with a fight. It is bounded by their bytes."""

import asyncio
import pickle
import zlib

from bot import workers
from bot.db.connection import Database
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.content.sharing import Loaded, load_pack, pack_cache

# Bytes of memory: about 80 ordinary packs, each of which takes 10 ms to read again. A full garbage collection walks
# them all, and with 25 MB it held the event loop for over 100 ms.
ROOM = 8_000_000
LARGE_JSON = 400_000  # bytes; the core pack has about a quarter of that
BYTES_OF_THE_CORE = 500_000  # a pack that comes from a worker has its own copy of the core's entries
LARGE_PACKS = "large packs"  # one queue for all servers, since each needs much memory while it is read or built

cache = pack_cache(ROOM)  # by digest, so an entry is never stale, and is right for any server in any database


async def stored(database: Database, digest: str) -> Pack:
    """Return the rules of a fight. Raises `ValueError` or `zlib.error` if they are damaged."""
    if digest == core_pack().digest:
        return core_pack()
    if loaded := cache.get(digest):
        return loaded.pack
    [(body,)] = await database.rows("SELECT body FROM packs WHERE digest = ?", digest)
    return (await load(digest, body)).pack


async def load(digest: str, compressed: bytes) -> Loaded:
    """Read a pack into the cache. After a restart many requests wait for the same one, and only the first reads it."""
    async with workers.queue(digest, patient=True):
        if loaded := cache.get(digest):
            return loaded
        async with workers.queue("small packs", patient=True):
            loaded = await asyncio.to_thread(_load_if_small, compressed)
        cache[digest] = loaded = loaded or await _load_large(compressed)
        return loaded


async def _load_large(compressed: bytes) -> Loaded:
    """Read a pack in a worker. An old one can take 40 MB, so what it will push out of the cache is dropped first."""
    async with workers.queue("loading a large pack", patient=True):  # until it is unpickled, which takes memory too
        pickled, weight = await workers.run(LARGE_PACKS, _load_and_pickle, compressed, patient=True)
        while cache and cache.currsize + weight > cache.maxsize:
            cache.popitem()
        return Loaded(await asyncio.to_thread(pickle.loads, pickled), weight, BYTES_OF_THE_CORE)


def _load_if_small(compressed: bytes) -> Loaded | None:
    is_small = len(zlib.decompressobj().decompress(compressed, LARGE_JSON)) < LARGE_JSON
    return load_pack(compressed) if is_small else None


def _load_and_pickle(compressed: bytes) -> tuple[bytes, int]:
    """Pickle the pack here, because the pool would send back only its digest."""
    pack, weight, _ = load_pack(compressed)
    return pickle.dumps(pack), weight
