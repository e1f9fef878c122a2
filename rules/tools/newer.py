"""The core entries that format 1 lacked give way to a pack of that format, whose author could not know of them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from rules.basics.names import squeezed
from rules.content.pack import PLAYABLE, Pack
from rules.tools.soundness import pack_faults

# Format 1 had no entries of its own in these, so what it says there is a change to core's.
_LATER_SECTIONS = ("items", "terrain")
# Packs of format 1 have been able to change these newer entries key by key, by leaving out the name. It never grows.
_CHANGEABLE = {
    "cards": ("first_aid", "defend_ally", "push", "grapple", "parley", "haymaker", "hip_throw"),
    "conditions": ("held",),
    "characters": ("isolde", "jory"),
    "weapons": ("trained_fists",),
    "spells": ("mend",),
    "tactics": ("habit", "bodyguard", "medic", "assassin"),
}


def could_know(base: Pack, section: str) -> list[str]:
    """The ids in a section that a pack of format 1 can mean to change."""
    unknown = () if section in _LATER_SECTIONS else base.newer
    changeable = _CHANGEABLE.get(section, ())
    return [key for key in getattr(base, section) if key in changeable or f"{section}.{key}" not in unknown]


def is_whole(entry: Mapping[str, Any]) -> bool:
    """Whether it can stand as a new entry of format 1, in which only a weapon could go without a name."""
    return "name" in entry or {"dp", "damage"} <= entry.keys()


def making_room(base: Pack, sections: Mapping[str, Any]) -> Pack:
    """Without the newer entries whose id or name these sections use for one of their own."""
    taken = set(_labels(sections))
    clashing = []
    for path in base.newer:
        section, key = path.split(".")
        name = getattr(getattr(base, section)[key], "name", key)
        if {(_kind(section), squeezed(label)) for label in (key, name)} & taken:
            clashing.append(path)
    # Before the pack is laid on, so that core's Grapple is never left to put on a house condition called `held`.
    return without_misfits(_without(base, clashing), {}) if clashing else base


def without_misfits(pack: Pack, sections: Mapping[str, Any]) -> Pack:
    """Without the newer entries that lack what they need. The faults of those that the sections change are theirs."""
    untouched = {path for path in pack.newer if not has_entry(sections, path)}
    others = {f"{section}.{key}" for section in Pack.SECTIONS for key in getattr(pack, section)} - untouched
    while misfits := untouched & {".".join(path.split(".")[:2]) for path, _ in pack_faults(pack, others)}:
        pack = _without(pack, misfits)
    return pack


def has_entry(sections: Mapping[str, Any], path: str) -> bool:
    section, key = path.split(".")
    return isinstance(entries := sections.get(section), dict) and key in entries


def _kind(section: str) -> str:
    return "cards" if section in PLAYABLE else section


def _labels(sections: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for section, entries in sections.items():
        if section not in _LATER_SECTIONS and isinstance(entries, dict):
            for key, entry in entries.items():
                if isinstance(entry, dict) and (is_whole(entry) or key not in _CHANGEABLE.get(section, ())):
                    yield from ((_kind(section), squeezed(str(label))) for label in (key, entry.get("name", key)))


def _without(pack: Pack, paths: Collection[str]) -> Pack:
    """An item that goes is also taken out of every sheet's kit."""
    fields = {name: getattr(pack, name) for name in Pack.model_fields}
    for section, key in (path.split(".") for path in paths):
        fields[section] = {other: entry for other, entry in fields[section].items() if other != key}
    for section in ("characters", "creatures"):
        fields[section] = {
            key: sheet.model_copy(update={"kit": [item for item in sheet.kit if f"items.{item}" not in paths]})
            if any(f"items.{item}" in paths for item in sheet.kit)
            else sheet
            for key, sheet in fields[section].items()
        }
    return Pack(**fields | {"newer": [path for path in pack.newer if path not in paths]})
