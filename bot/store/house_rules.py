"""A server's own packs, and the rules that they add up to."""

import asyncio
import hashlib
import sqlite3
from dataclasses import dataclass
from functools import cached_property

from cachetools import LRUCache

from bot.store.database import Database
from rules.basics.names import find, fold, listing
from rules.basics.refusal import Refusal
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.tools.house_rules import overlay

MAX_PACKS = 10  # for each server

_OF_GUILD = "FROM house_rules WHERE guild = ? ORDER BY position"
# Keyed by the digests of the sources, so an entry is never stale, and is right for any server in any database.
_built: LRUCache[tuple[str, ...], Pack] = LRUCache(32)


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
        self.layer, self.reason = layer, reason


async def layers_of(database: Database, guild: int) -> list[Layer]:
    """From the bottom up."""
    return [Layer(*row) for row in await database.rows(f"SELECT name, summary, source {_OF_GUILD}", guild)]


async def active_pack(database: Database, guild: int) -> Pack:
    """The rules that a new encounter in this server gets."""
    digests = tuple(digest for (digest,) in await database.rows(f"SELECT digest {_OF_GUILD}", guild))
    if digests in _built:
        return _built[digests]
    try:
        return await _build(await layers_of(database, guild))
    except _Misfit as misfit:
        raise Refusal(
            "invalid",
            f'The pack "{misfit.layer.name}" no longer fits the core rules. Someone with Manage Server or the GM role '
            f"can mend it with /pack add, or drop it with /pack remove.\n{misfit.reason}",
        ) from None


async def add_pack(database: Database, guild: int, layer: Layer) -> bool:
    """Puts it on top, or in the place of the pack with the same name. Says whether it replaced one."""
    while True:
        before = await layers_of(database, guild)
        namesake = _named(before, layer.name)
        after = [layer if old is namesake else old for old in before]
        replaced = layer in after
        if not replaced:
            after.append(layer)
        if len(after) > MAX_PACKS:
            raise Refusal("limit", f"A server can have {MAX_PACKS} packs. Join two, or drop one with /pack remove.")
        try:
            await _build(after, new=layer)
        except _Misfit as misfit:
            why = "Mend this" if misfit.layer is layer else f'The pack "{misfit.layer.name}" would not work. Mend this'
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
        # Packs that are broken already must not hold one another in place.
        if (misfit := await _misfit(after)) and not await _misfit(before):
            raise Refusal(
                "invalid",
                f'The pack "{misfit.layer.name}" needs "{gone.name}". Remove or change that one first.\n'
                f"{misfit.reason}",
            )
        if await _swap(database, guild, before, after):
            return gone


def _named(layers: list[Layer], name: str) -> Layer | None:
    """Two names that an earlier release told apart may fold alike now. Then only the exact one will do."""
    alike = [(layer.name, layer) for layer in layers if fold(layer.name) == fold(name)]
    return find(name, alike, "pack") if alike else None


async def _build(layers: list[Layer], new: Layer | None = None) -> Pack:
    pack, digests = core_pack(), tuple(layer.digest for layer in layers)
    for count, layer in enumerate(layers, 1):
        try:
            known = None if layer is new else _built.get(digests[:count])
            pack = known or await asyncio.to_thread(overlay, pack, layer.source, stored=layer is not new)
        except Refusal as refusal:
            raise _Misfit(layer, refusal.reason) from None
    if layers:
        _built[digests] = pack
    return pack


async def _misfit(layers: list[Layer]) -> _Misfit | None:
    try:
        await _build(layers)
    except _Misfit as misfit:
        return misfit
    return None


async def _swap(database: Database, guild: int, before: list[Layer], after: list[Layer]) -> bool:
    """Saves nothing if someone else has changed the server's packs since `before` was read."""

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
