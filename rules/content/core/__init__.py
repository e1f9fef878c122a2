"""The core pack, in TOML files of one topic each. Entries that release 1 lacked go in files with `format = 2`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.content.pack import Pack


@cache
def core_pack() -> Pack:
    sections: dict[str, Any] = {"newer": []}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            tables = tomllib.loads(file.read_text(encoding="utf-8"))
            if tables.pop("format", 1) > 1:
                sections["newer"] += [f"{section}.{key}" for section, entries in tables.items() for key in entries]
            for section, entries in tables.items():
                sections.setdefault(section, {}).update(entries)
    return Pack.model_validate(sections)
