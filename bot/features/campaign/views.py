"""What a character carries between fights, and what a rest has healed."""

from collections import Counter

from bot.features.characters.store.states import CharacterState
from bot.framework.messages.post import Embed
from bot.framework.messages.text import plain
from bot.render.body import body_picture
from bot.render.describe import counted, gauge_lines, level_text, tallied, wound_lines, wound_spot
from bot.render.layout import BLUE, cut
from bot.render.wording import line
from rules.content.pack import Pack
from rules.content.references import sheet_faults
from rules.flow.between_fights import (
    FRESH,
    MAX_REST_DAYS,
    at_rest,
    days_to_mend,
    days_until_fit,
    fitted,
    is_critical,
    losses,
)
from rules.model.body import is_mended_stump
from rules.model.marks import Carried, Wound
from rules.util.terms import words

ROOM = 1300  # so that it fits beside the longest sheet, and four fit in a message


def outlook(pack: Pack, character: CharacterState) -> str:
    """Say in a few words how fit a character is. The text is not escaped."""
    carried = fitted(pack, character.sheet, character.carried or FRESH)
    if carried.dead:
        return "dead"
    scene = at_rest(pack, character.sheet, carried)
    days = days_until_fit(pack, carried)
    lost = ", ".join(dict.fromkeys(wound_spot(scene, scene.combatants[0], each) for each in losses(carried)))
    if days is None:
        mending = f"not fit even after {MAX_REST_DAYS} days of rest"
    else:
        mending = f"fit after {counted(days, 'day')} of rest" if days else "fit"
    health = f"{lost} lost for good, otherwise {mending}" if lost else mending
    return ("in a fight now, " if character.in_fight else "") + health + (", kit used" if carried.used_kit else "")


def note(pack: Pack, character: CharacterState, *, carry: bool) -> str:
    """Return the note beside a character's name in a suggestion or a list."""
    has_news = character.in_fight or (carry and character.carried is not None)
    notes = "awaits approval" if character.awaits_approval else "", outlook(pack, character) if has_news else ""
    return ", ".join(filter(None, notes))


def wounds_embed(pack: Pack, character: CharacterState) -> Embed:
    sheet, summary = character.sheet, plain(outlook(pack, character))
    embed = Embed(title=f"{plain(sheet.name)} now", description=f"{summary[0].upper()}{summary[1:]}.", colour=BLUE)
    if sheet_faults(pack, sheet):  # their body or kit may be gone from the rules
        return embed
    scene = at_rest(pack, sheet, character.carried or FRESH)
    (who,) = scene.combatants
    lines = [embed.description]
    if character.in_fight:
        lines.append("This is what they brought to it. `/status` there has the rest.")
    lines += gauge_lines(scene, who, numbers=True, full=True)
    if sheet.kit:
        left = ", ".join(tallied(plain(pack.items[item].name) for item in who.kit)) or "none"
        lines.append(f"Kit left: {left}." + (" Any rest refills it." if len(who.kit) < len(sheet.kit) else ""))
    lines += wound_lines(scene, who, numbers=True)
    embed.description = "\n".join(cut(lines, ROOM, "… and more."))
    embed.image = body_picture(scene, who, reveal=True)
    return embed


def recovery(pack: Pack, name: str, before: Carried, after: Carried) -> str:
    if after.dead:
        return f"**{plain(name)}** is dead, which only the restore option undoes."
    healed = ["life"] if before.dead else []
    mended = _open_wounds(pack, before) - _open_wounds(pack, after)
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


def _open_wounds(pack: Pack, carried: Carried) -> Counter[str]:
    return Counter(wound.location for wound in carried.wounds if not is_mended_stump(pack, wound))


def _injuries(count: int) -> str:
    return "1 injury" if count == 1 else f"{count} injuries"


def _location(pack: Pack, location: str, wounds: list[Wound]) -> str:
    if any(wound.severity == "missing" and not wound.partial for wound in wounds):
        return f"{words(location)} (severed)"
    lost = ", ".join(words(wound.part) for wound in wounds if wound.partial)
    notes = [line("parts_lost", parts=lost)] if lost else []
    mending = [wound for wound in wounds if not is_mended_stump(pack, wound)]
    if days := [days_to_mend(pack, wound) for wound in mending if is_critical(wound)]:
        notes.append(f"{'useless' if lost else 'critical'}, {counted(max(days), 'more day')}")
    elif mending:
        notes.append(_injuries(len(mending)))
    return f"{words(location)} ({'; '.join(notes)})"
