"""The core pack, in TOML files of one topic each."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.content.pack import Pack


@cache
def core_pack() -> Pack:
    sections: dict[str, Any] = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            tables = tomllib.loads(file.read_text(encoding="utf-8"))
            tables.pop("format", None)
            for section, entries in tables.items():
                sections.setdefault(section, {}).update(entries)
    return Pack.model_validate(sections)
