"""Core entries give way to a pack of an older format than theirs, whose author could not know of them."""

from collections.abc import Collection, Mapping
from math import inf
from typing import Any

from rules.content.core import core_pack, format_of
from rules.content.pack import PLAYABLE, Pack
from rules.tools.soundness import pack_faults
from rules.util.names import squeezed

# Sections, with the format that they came with. A pack that writes one knows its core entries, whatever it declares.
_LATER_SECTIONS = {"items": 2, "terrain": 2, "styles": 3}
# Release 2 let packs of format 1 change these entries of format 2 key by key, if they gave no name. It never grows.
_CHANGEABLE = {
    "cards": ("first_aid", "defend_ally", "push", "grapple", "parley", "haymaker", "hip_throw"),
    "conditions": ("held",),
    "characters": ("isolde", "jory"),
    "weapons": ("trained_fists",),
    "spells": ("mend",),
    "tactics": ("habit", "bodyguard", "medic", "assassin"),
}

# The blood ladder's rungs in formats 1 and 2, and the texts of the cards that have since come to do more.
_EARLIER_BLOOD = {"lightheaded": 10, "bleeding_out": 20, "hypovolemic_shock": 30}
_EARLIER_TEXTS = {
    "defend": "More guard against the next to-hit roll, until your next turn.",
    "defend_ally": "Until your next turn, attacks on an adjacent ally are made against you, with more guard.",
}
_EARLIER_PATHS = ("creatures.barrow_dead.shield",)  # which the core has since dropped


def is_gone_since(path: str, version: int) -> bool:
    """Return whether the core had this path when a pack of this format was written, so that it may still clear it."""
    return version <= 2 and path in _EARLIER_PATHS


def without_lost_cards(pack: Pack, sections: Mapping[str, Any], version: int) -> Pack:
    """Take what an older pack has cleared out of the core's decks and kits, which may have gained it since."""
    if version > 2:
        return pack
    core, changed = core_pack(), {}
    for section in ("characters", "creatures"):
        sheets = dict(getattr(pack, section))
        for key in sheets.keys() & getattr(core, section).keys():
            for field, known in ("deck", pack.cards), ("kit", pack.items):
                names = getattr(sheets[key], field)
                lost = set(getattr(getattr(core, section)[key], field)).intersection(names) - known.keys()
                if lost and field not in _written(sections, section).get(key, {}):
                    sheets[key] = sheets[key].model_copy(update={field: [name for name in names if name not in lost]})
                    changed[section] = sheets
    return pack.replacing(**changed) if changed else pack


def as_its_author_knew_it(base: Pack, sections: Mapping[str, Any], version: int) -> Pack:
    """Put back what the core had in formats 1 and 2, where a pack of those formats builds on it."""
    return base if version > 2 else _with_earlier_texts(_with_earlier_blood(base, sections), sections)


def _written(sections: Mapping[str, Any], section: str) -> dict[str, dict[str, Any]]:
    entries = sections.get(section)
    return {key: each for key, each in entries.items() if isinstance(each, dict)} if isinstance(entries, dict) else {}


def _with_earlier_blood(base: Pack, sections: Mapping[str, Any]) -> Pack:
    """Put the blood ladder back for a pack that sets a rung on it, unless a pack beneath has moved the core's."""
    levels = [each.get("at") for each in _written(sections, "conditions").values()]
    rungs = {name: each for name in _EARLIER_BLOOD if (each := base.conditions.get(name)) and "blood" in each.at}
    is_moved = any(each.at != core_pack().conditions[name].at for name, each in rungs.items())
    if is_moved or not any(isinstance(at, dict) and "blood" in at for at in levels):
        return base
    earlier = {name: each.model_copy(update={"at": {"blood": _EARLIER_BLOOD[name]}}) for name, each in rungs.items()}
    return base.replacing(conditions=base.conditions | earlier)


def _with_earlier_texts(base: Pack, sections: Mapping[str, Any]) -> Pack:
    """Put a card's text back for a pack that replaces its rules, so that it promises nothing that they leave out."""
    earlier = {
        name: card.model_copy(update={"text": _EARLIER_TEXTS[name]})
        for name, written in _written(sections, "cards").items()
        if name in _EARLIER_TEXTS and "rules" in written
        if (card := base.cards.get(name)) and card.text == core_pack().cards[name].text
    }
    return base.replacing(cards=base.cards | earlier) if earlier else base


def _format_known(version: int, section: str, key: str, *, whole: bool = False) -> int:
    """Return the latest format whose core entry this entry can be meant to change, in a pack of `version`."""
    changes = not whole and key in _CHANGEABLE.get(section, ())
    return max(version, 2 if changes else _LATER_SECTIONS.get(section, 1))


def changeable_ids(base: Pack, section: str, version: int) -> list[str]:
    """Return the ids in a section that a pack of this format can mean to change."""
    newer = set(base.newer)
    return [
        key
        for key in getattr(base, section)
        if (path := f"{section}.{key}") not in newer or format_of(path) <= _format_known(version, section, key)
    ]


def is_whole(entry: Mapping[str, Any]) -> bool:
    """Whether an entry can stand by itself: it has a name, or is a weapon with its numbers."""
    return "name" in entry or {"dp", "damage"} <= entry.keys()


def without_clashes(base: Pack, sections: Mapping[str, Any], version: int) -> Pack:
    """Remove the core entries, newer than this format, whose id or name these sections use for their own."""
    taken = _labels(sections, version)
    clashing = []
    for path in base.newer:
        section, key = path.split(".")
        name = getattr(getattr(base, section)[key], "name", key)
        if any(taken.get((_kind(section), squeezed(label)), inf) < format_of(path) for label in (key, name)):
            clashing.append(path)
    # Before the pack is laid on, so that core's Grapple is never left to put on a house condition called `held`.
    return without_misfits(_without(base, clashing), {}, version) if clashing else base


def without_misfits(pack: Pack, sections: Mapping[str, Any], version: int) -> Pack:
    """Remove the core entries, newer than this format, that lack what they need, unless the sections change them."""
    if not (untouched := {path for path in pack.newer if format_of(path) > version and not has_entry(sections, path)}):
        return pack
    others = {f"{section}.{key}" for section in Pack.SECTIONS for key in getattr(pack, section)} - untouched
    while misfits := untouched & {*_faulty(pack, others), *_without_remedy(pack)}:
        pack = _without(pack, misfits)
    return pack


def _faulty(pack: Pack, spared: Collection[str]) -> list[str]:
    return [".".join(path.split(".")[:2]) for path, _ in pack_faults(pack, spared)]


def _without_remedy(pack: Pack) -> list[str]:
    """Return the conditions, such as Prone, that have lost the core action which ends them."""
    needy = core_pack().recoveries.keys() & pack.conditions.keys()
    return [f"conditions.{name}" for name in needy - pack.recoveries.keys()]


def has_entry(sections: Mapping[str, Any], path: str) -> bool:
    section, key = path.split(".")
    return isinstance(entries := sections.get(section), dict) and key in entries


def _kind(section: str) -> str:
    return "cards" if section in PLAYABLE else section


def _labels(sections: Mapping[str, Any], version: int) -> dict[tuple[str, str], int]:
    """Each id and name that the sections use, by kind, with the latest format that its author could know."""
    labels: dict[tuple[str, str], int] = {}
    for section, entries in sections.items():
        for key, entry in entries.items() if isinstance(entries, dict) else ():
            if isinstance(entry, dict):
                known = _format_known(version, section, key, whole=is_whole(entry))
                for label in ((_kind(section), squeezed(str(each))) for each in (key, entry.get("name", key))):
                    labels[label] = min(known, labels.get(label, known))
    return labels


def _without(pack: Pack, paths: Collection[str]) -> Pack:
    """Remove these entries. An item that goes is also taken out of every sheet's kit."""
    fields = {section: getattr(pack, section) for section in Pack.SECTIONS}
    for section, key in (path.split(".") for path in paths):
        fields[section] = {other: entry for other, entry in fields[section].items() if other != key}
    for section in ("characters", "creatures"):
        fields[section] = {
            key: sheet.model_copy(update={"kit": [item for item in sheet.kit if f"items.{item}" not in paths]})
            if any(f"items.{item}" in paths for item in sheet.kit)
            else sheet
            for key, sheet in fields[section].items()
        }
    return pack.replacing(**fields, newer=[path for path in pack.newer if path not in paths])
