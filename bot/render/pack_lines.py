"""Fills in the lines that a pack gives a weapon or a card. They are users' text, and stay text."""

import re
from collections.abc import Mapping, Sequence

from bot.framework.messages.text import plain
from bot.render.wording import line, possessive
from rules.content.lines import PLACEHOLDER, meaning_of, placeholders_in
from rules.model.events import CardPlayed
from rules.model.scene import Scene

_WITH_POSSESSIVE = re.compile(PLACEHOLDER.pattern + r"(['’]s\b)?")


def fill_line(lines: Sequence[str], serial: int, values: Mapping[str, str]) -> str:
    """Return the line whose turn it is, as Markdown to follow a name. Empty if none can be filled from `values`.

    The values are not yet escaped. The line is escaped whole, so that no name can complete a mention or a link in it.
    """
    if not (fitting := [each for each in lines if placeholders_in(each) <= values.keys()]):
        return ""

    def value_of(found: re.Match[str]) -> str:
        key = meaning_of(found[1]) or ""
        return values.get(f"{key}'s", possessive(values[key])) if found[2] else values[key]

    written = fitting[serial % len(fitting)].rstrip(".! ")  # the sentence may go on after it
    if written.split()[0].istitle():
        written = written[0].lower() + written[1:]
    return plain(" ".join(_WITH_POSSESSIVE.sub(value_of, written).split()))


def card_line(scene: Scene, play: CardPlayed, *, failed: bool = False) -> str:
    """Return a card's own line for being played, or for a failed check to play it, with its name. Empty if none."""
    card = scene.pack.playable[play.card]
    if card.lines is None:
        return ""
    values = {}
    if play.other == play.who:
        values = {"foe": line("oneself"), "foe's": line("ones_own")}
    elif play.other is not None:
        values = {"foe": scene.combatants[play.other].name}
    told = fill_line(card.lines.miss if failed else card.lines.play, play.serial, values)
    return told and line("own_line", line=told, card=plain(card.name))
