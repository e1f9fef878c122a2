"""A server's own packs, and the rules that they add up to."""

import hashlib
import sqlite3
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from cachetools import LRUCache

from bot import workers
from bot.db import packs
from bot.db.connection import Database
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.tools.house_rules import overlay
from rules.util.names import find, fold, listing
from rules.util.refusal import Refusal

MAX_PACKS = 10  # for each server
MOST_BYTES = 3_000_000  # of memory, that an upload may bring a server's packs to. Those stored already may take more
LARGE_SOURCES = 100_000  # bytes of TOML

_OF_GUILD = "FROM house_rules WHERE guild = ? ORDER BY position"
_built = LRUCache[tuple[str, ...], str](10_000)  # from the digests of layers to that of the pack which they make


@dataclass(frozen=True)
class Layer:
    name: str
    summary: str
    source: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()


class _Misfit(Exception):
    """A layer does not fit those beneath it."""

    def __init__(self, layer: Layer, reason: str) -> None:
        super().__init__(layer, reason)
        self.layer, self.reason = layer, reason


async def layers_of(database: Database, guild: int) -> list[Layer]:
    """Return a server's packs, from the bottom up."""
    return [Layer(*row) for row in await database.rows(f"SELECT name, summary, source {_OF_GUILD}", guild)]


async def active_pack(database: Database, guild: int) -> Pack:
    """Return the rules that a new encounter in this server gets."""
    digests = tuple(digest for (digest,) in await database.rows(f"SELECT digest {_OF_GUILD}", guild))
    if not digests:
        return core_pack()
    if pack := _cached(digests):
        return pack
    try:
        return await _build(guild, await layers_of(database, guild))
    except _Misfit as misfit:
        raise Refusal(
            "invalid",
            f'The pack "{misfit.layer.name}" no longer fits the core rules. Someone with Manage Server or the GM role '
            f"can mend it with /pack add, or drop it with /pack remove.\n{misfit.reason}",
        ) from None


async def add_pack(database: Database, guild: int, layer: Layer, *, bottom: bool = False) -> bool:
    """Add a pack on top or at the bottom, or in the place of the one with its name. Return whether it replaced one."""
    while True:
        before = await layers_of(database, guild)
        namesake = _named(before, layer.name)
        after = [layer if old is namesake else old for old in before]
        replaced = layer in after
        if not replaced:
            after.insert(0 if bottom else len(after), layer)
        if len(after) > MAX_PACKS:
            raise Refusal("limit", f"A server can have {MAX_PACKS} packs. Join two, or drop one with /pack remove.")
        try:
            await _build(guild, after, new=layer)
        except _Misfit as misfit:
            why = "Mend this" if misfit.layer == layer else f'The pack "{misfit.layer.name}" would not work. Mend this'
            raise Refusal("invalid", f"Nothing was saved. {why}, and add the file again:\n{misfit.reason}") from None
        if await _swap(database, guild, before, after):
            return replaced


async def remove_pack(database: Database, guild: int, name: str) -> Layer:
    while True:
        before = await layers_of(database, guild)
        gone = _named(before, name)
        if gone is None:
            known = f"Choose from: {listing(layer.name for layer in before)}." if before else "This server has none."
            raise Refusal("unknown", f'There is no pack called "{name[:100]}". {known}')
        after = [layer for layer in before if layer is not gone]
        # If the packs were broken already, any of them may be removed.
        if (misfit := await _misfit(guild, after)) and not await _misfit(guild, before):
            raise Refusal(
                "invalid",
                f'The pack "{misfit.layer.name}" needs "{gone.name}". Remove or change that one first.\n'
                f"{misfit.reason}",
            )
        if await _swap(database, guild, before, after):
            return gone


def _named(layers: list[Layer], name: str) -> Layer | None:
    """Find a pack by name. If two stored names now fold alike, only the exact one matches."""
    alike = [(layer.name, layer) for layer in layers if fold(layer.name) == fold(name)]
    return find(name, alike, "pack") if alike else None


def _cached(digests: tuple[str, ...]) -> Pack | None:
    loaded = packs.cache.get(_built.get(digests, ""))
    return loaded.pack if loaded else None


async def _build(guild: int, layers: list[Layer], new: Layer | None = None) -> Pack:
    """Lay the layers over the core pack, going on from any in the cache. Only the `new` one's check can time out."""
    digests = tuple(layer.digest for layer in layers)
    settled = layers.index(new) if new else len(layers)
    key = packs.LARGE_PACKS if sum(len(layer.source) for layer in layers) > LARGE_SOURCES else (guild, "packs")
    async with workers.queue((guild, "building"), patient=not new):  # so that those who wait find it built
        count = next((count for count in range(settled, 0, -1) if _cached(digests[:count])), 0)
        pack = _cached(digests[:count]) or core_pack()
        for stored, group in groupby(layers[count:], lambda layer: layer is not new):
            laid = list(group)
            pack, weight, _ = await packs.load(*await workers.run(key, _lay, pack, laid, stored, patient=stored))
            count += len(laid)
            _built[digests[:count]] = pack.digest
        if new and weight > MOST_BYTES:
            raise Refusal(
                "limit",
                f"Nothing was saved. This server's packs would take {weight / 1e6:.1f} MB of my memory, and the "
                f"limit is {MOST_BYTES / 1e6:g} MB. Leave entries out, or drop a pack with /pack remove.",
            )
        return pack


def _lay(pack: Pack, layers: list[Layer], stored: bool) -> tuple[str, bytes]:
    """Return the digest and body of the pack with these layers on top."""
    for layer in layers:
        try:
            pack = overlay(pack, layer.source, stored=stored)
        except Refusal as refusal:
            raise _Misfit(layer, refusal.reason) from None
    return pack.digest, pack.compressed


async def _misfit(guild: int, layers: list[Layer]) -> _Misfit | None:
    try:
        await _build(guild, layers)
    except _Misfit as misfit:
        return misfit
    return None


async def _swap(database: Database, guild: int, before: list[Layer], after: list[Layer]) -> bool:
    """Save the server's packs, unless someone has changed them since `before` was read. Return whether it did."""

    def work(connection: sqlite3.Connection) -> bool:
        now = connection.execute(f"SELECT name, source {_OF_GUILD}", (guild,)).fetchall()
        if now != [(layer.name, layer.source) for layer in before]:
            return False
        connection.execute("DELETE FROM house_rules WHERE guild = ?", (guild,))
        # The key is never read, and need only be unique, which a folded name may not stay.
        connection.executemany(
            "INSERT INTO house_rules (guild, key, name, position, summary, digest, source) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (guild, layer.name, layer.name, position, layer.summary, layer.digest, layer.source)
                for position, layer in enumerate(after)
            ],
        )
        return True

    return await database.write(work)
