"""The states that undo goes back to. Neighbours are nearly alike, so most are compressed against an earlier one.

Steps fall into runs. A run's first way back stands alone, and is zlib's dictionary for the others. Undo takes the
newest first, so it outlives them; if that first step has no way back, they all stand alone.
"""

import zlib

RUN = 12  # stored files depend on it


def first_of_run(step: int) -> int:
    """The first run begins with step 2, because the start of an encounter cannot be undone."""
    return step - (step - 2) % RUN


def compress(state: bytes, first: bytes | None) -> bytes:
    """`first` is the stored way back of the first step in this one's run."""
    compressor = zlib.compressobj(3, zdict=zlib.decompress(first) if first else b"")
    return compressor.compress(state) + compressor.flush()


def decompress(stored: bytes, first: bytes | None) -> bytes:
    return zlib.decompressobj(zdict=zlib.decompress(first) if first else b"").decompress(stored)
