"""Reads compressed text a line at a time. A stored pack can unpack to over 20 MB."""

import zlib
from collections.abc import Iterator
from io import BytesIO

_BYTES_AT_A_TIME = 4096  # of compressed data


def lines_of(compressed: bytes) -> Iterator[bytes]:
    """Yield each line with its line break, if it has one. Raises `zlib.error` if the data is damaged."""
    decompressor, line = zlib.decompressobj(), BytesIO()  # it grows in place, since an old pack is all one line
    for start in range(0, len(compressed), _BYTES_AT_A_TIME):
        for piece in BytesIO(decompressor.decompress(compressed[start : start + _BYTES_AT_A_TIME])):
            line.write(piece)
            if piece.endswith(b"\n"):
                yield line.getvalue()
                line = BytesIO()
    if not decompressor.eof:
        raise zlib.error("The compressed data is cut short")
    if rest := line.getvalue():
        yield rest
