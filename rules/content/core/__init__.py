"""The core pack, in TOML files of one topic each. A file's `format` is the pack format that its entries came with."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.content.pack import Pack


@cache
def _core() -> tuple[Pack, dict[str, int]]:
    sections: dict[str, Any] = {}
    formats: dict[str, int] = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            tables = tomllib.loads(file.read_text(encoding="utf-8"))
            version = tables.pop("format", 1)
            for section, entries in tables.items():
                sections.setdefault(section, {}).update(entries)
                formats |= {f"{section}.{key}": version for key in entries if version > 1}
    return Pack.model_validate(sections | {"newer": list(formats)}), formats


def core_pack() -> Pack:
    return _core()[0]


def format_of(path: str) -> int:
    """The pack format that a core entry, such as "cards.grapple", came with."""
    return _core()[1].get(path, 1)
