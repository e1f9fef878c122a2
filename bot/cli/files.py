"""Reading the files that are named on the command line."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bot.config import StartupError
from rules.util.refusal import Refusal

if TYPE_CHECKING:
    from rules.content.pack import Pack
    from rules.content.sheet import Sheet

READ_AT_MOST = 10_000_000  # past every upload limit, so that each reader refuses a huge file in its own words


@contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """Yield a file's bytes. A failure to read it, or a refusal inside the block, is reported under its name."""
    try:
        with path.open("rb") as file:
            yield file.read(READ_AT_MOST)
    except OSError as error:
        raise StartupError(f"{path}: cannot read it ({error.strerror}). Check the path.") from None
    except Refusal as refusal:
        raise StartupError(f"{path}: {refusal}") from None


def load_pack(house_rules: list[Path]) -> Pack:
    """Return the core pack with these files laid over it, in order."""
    from rules.content.core import core_pack
    from rules.tools.house_rules import overlay

    pack = core_pack()
    for path in house_rules:
        with reading(path) as data:
            pack = overlay(pack, data, stored=True)
    return pack


def load_sheets(pack: Pack, path: Path) -> list[Sheet]:
    """Return the sheets in a file, and print the reader's notes on them."""
    from bot.features.characters.sheets.reading import read_sheets

    with reading(path) as data:
        read = read_sheets(pack, path.name, data)
    for note in read.notes:
        print(f"fleshwound: {path}: {note}", file=sys.stderr)
    return list(read.sheets)
