"""Loads a stored pack. Whatever it has in common with the core pack, or repeats, is kept in memory once."""

from functools import cache, cached_property
from typing import NamedTuple

from cachetools import LRUCache

from rules.content.core import core_pack
from rules.content.pack import Pack, adapter_of
from rules.content.parts import Parts
from rules.util.compression import lines_of

_BYTES_OF_LOOKUPS = 60_000  # a pack's sections and cached properties


class Loaded(NamedTuple):
    pack: Pack
    weight: int  # roughly its bytes in memory, beside the core pack's
    copied: int = 0  # the bytes of its own copy of the core's entries, if it has one


def pack_cache(room: int) -> LRUCache[str, Loaded]:
    """Make a cache of packs by digest, for this many bytes. A pack that is larger still is kept alone."""
    return LRUCache(room, lambda each: min(each.weight + each.copied, room))


@cache
def _core_parts() -> Parts:
    parts = Parts()
    for section in Pack.SECTIONS:
        for entry in getattr(core_pack(), section).values():
            parts.share(entry)
    return parts


def load_pack(compressed: bytes) -> Loaded:
    """Read a `Pack.compressed` of any release. Raises `ValueError` or `zlib.error` if it is damaged."""
    lines, parts = lines_of(compressed), Parts(_core_parts())
    pack = Pack.model_validate_json(next(lines, b""), context=parts)
    for line in lines:
        start, _, entry = line.partition(b" ")
        if (section := start.decode()) not in Pack.SECTIONS:
            raise ValueError("A stored pack has an unknown section")
        getattr(pack, section).update(adapter_of(section).validate_json(entry, context=parts))
    # Releases 1 and 2 stored one line without defaults, so storing their packs again would give other digests.
    vars(pack).update(compressed=compressed)
    for name, member in vars(Pack).items():
        if isinstance(member, cached_property):
            getattr(pack, name)  # now, and not on the event loop in the middle of a fight
    return Loaded(pack, parts.weight + len(compressed) + _BYTES_OF_LOOKUPS)
