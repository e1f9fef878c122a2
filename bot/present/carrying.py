"""What a character carries between fights."""

from collections import Counter

from bot.basics.text import plain
from bot.post import Embed
from bot.present.body import body_picture
from bot.present.describe import counted, gauge_lines, tallied, wound_text
from bot.present.layout import BLUE, cut
from bot.store.holdings import Holding
from rules.basics.terms import words
from rules.content.pack import Pack
from rules.content.references import sheet_faults
from rules.play.between_fights import FRESH, MAX_REST_DAYS, at_rest, days_until_fit, fitted, lost_limbs

ROOM = 1300  # so that it fits beside the longest sheet, and four fit in a message


def outlook(pack: Pack, holding: Holding) -> str:
    """A few words, not escaped."""
    carried = fitted(pack, holding.sheet, holding.carried or FRESH)
    if carried.dead:
        return "dead"
    days, lost = days_until_fit(pack, carried), ", ".join(map(words, lost_limbs(carried)))
    if days is None:
        mending = f"not fit even after {MAX_REST_DAYS} days of rest"
    else:
        mending = f"fit after {counted(days, 'day')} of rest" if days else "fit"
    notes = ["in a fight now" * holding.in_fight, f"{lost} lost for good, otherwise {mending}" if lost else mending]
    return ", ".join(filter(None, [*notes, "kit used" * bool(carried.used_kit)]))


def note(pack: Pack, holding: Holding, *, carry: bool) -> str:
    """For a suggestion or a list."""
    has_news = holding.in_fight or (carry and holding.carried is not None)
    return ", ".join(filter(None, ["awaits approval" * holding.waits, outlook(pack, holding) if has_news else ""]))


def carrying_embed(pack: Pack, holding: Holding) -> Embed:
    sheet, summary = holding.sheet, plain(outlook(pack, holding))
    embed = Embed(title=f"{plain(sheet.name)} now", description=f"{summary[0].upper()}{summary[1:]}.", colour=BLUE)
    if sheet_faults(pack, sheet):  # their body or kit may be gone from the rules
        return embed
    scene = at_rest(pack, sheet, holding.carried or FRESH)
    (who,) = scene.combatants
    lines = [embed.description]
    lines += ["This is what they brought to it. `/status` there has the rest."] * holding.in_fight
    lines += gauge_lines(scene, who, numbers=True, full=True)
    if sheet.kit:
        kit = Counter(plain(pack.items[item].name) for item in who.kit)
        left = ", ".join(name + f" ×{count}" * (count > 1) for name, count in kit.items())
        lines.append(f"Kit left: {left or 'none'}." + " Any rest refills it." * (len(who.kit) < len(sheet.kit)))
    lines += tallied(
        wound_text(scene, who, wound).capitalize()
        + (f", **{plain(pack.wound_effects[wound.effect].name)}**" if wound.effect else "")
        for wound in who.wounds
    )
    embed.description = "\n".join(cut(lines, ROOM, "… and more."))
    embed.image = body_picture(scene, who, reveal=True)
    return embed
