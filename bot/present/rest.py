"""What a rest has healed, and what is left."""

from collections import Counter

from bot.basics.text import plain
from bot.present.describe import counted, level_text
from rules.basics.terms import words
from rules.content.pack import Pack
from rules.model.state import Carried, Wound
from rules.play.between_fights import days_to_mend, is_critical


def recovery(pack: Pack, name: str, before: Carried, after: Carried) -> str:
    if after.dead:
        return f"**{plain(name)}** is dead, which only the restore option undoes."
    healed = ["life"] if before.dead else []
    mended = Counter(wound.location for wound in before.wounds) - Counter(wound.location for wound in after.wounds)
    healed += [f"{words(location)} ({_injuries(count)})" for location, count in mended.items()]
    left = [
        _location(pack, location, [wound for wound in after.wounds if wound.location == location])
        for location in dict.fromkeys(wound.location for wound in after.wounds)
    ]
    for key, resource in pack.resources.items():
        old, new = (state.resources.get(key, resource.start) for state in (before, after))
        label = plain(resource.name.lower())
        if old != new:
            healed.append(f"{label} {level_text(resource, old)} → {level_text(resource, new)}")
        if new != resource.start:
            left.append(f"{label} {level_text(resource, new)}")
    sentences = [
        "Kit refilled." if before.used_kit and not after.used_kit else "",
        f"Healed: {', '.join(healed)}." if healed else "",
        f"Left: {', '.join(left)}." if left else "Fully fit.",
    ]
    return f"**{plain(name)}** · {' '.join(filter(None, sentences))}"


def _injuries(count: int) -> str:
    return "1 injury" if count == 1 else f"{count} injuries"


def _location(pack: Pack, location: str, wounds: list[Wound]) -> str:
    if any(wound.severity == "missing" for wound in wounds):
        return f"{words(location)} (severed)"
    if days := [days_to_mend(pack, wound) for wound in wounds if is_critical(wound)]:
        return f"{words(location)} (critical, {counted(max(days), 'more day')})"
    return f"{words(location)} ({_injuries(len(wounds))})"
