"""Reads compressed text a line at a time. A stored pack can unpack to over 20 MB, so it is never unpacked whole."""

import zlib
from collections.abc import Iterator

_BYTES_AT_A_TIME = 4096  # of compressed data


def lines_of(compressed: bytes) -> Iterator[bytes]:
    """Yield each line with its line break, if it has one. Raises `zlib.error` if the data is damaged."""
    decompressor, rest = zlib.decompressobj(), b""
    for start in range(0, len(compressed), _BYTES_AT_A_TIME):
        *lines, rest = (rest + decompressor.decompress(compressed[start : start + _BYTES_AT_A_TIME])).split(b"\n")
        yield from (line + b"\n" for line in lines)
    if not decompressor.eof:
        raise zlib.error("The compressed data is cut short")
    if rest:
        yield rest
