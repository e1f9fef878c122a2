"""Which part of a large map its picture shows."""

from collections.abc import Iterable

from bot.framework.messages.pictures import View
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import distance
from rules.util.terms import Square

SIDES = (14, 18, 22, 26)  # few, since art is scaled for each. More squares than the last are too small on a phone
MARGIN = 2  # squares beyond the outermost combatant


def view_of(scene: Scene, viewer: Combatant | None = None, reach: Iterable[Square] = ()) -> View | None:
    """Return the part round the viewer, or else whoever is to act, with as many others as fit. None is the whole map.

    Until the fight begins the whole is shown, since any of it may yet be used.
    """
    encounter = scene.encounter
    present = [who for who in encounter.roster if who.status != "fled"]
    if max(encounter.width, encounter.height) <= SIDES[-1] or encounter.phase == "setup" or not present:
        return None
    first = min(present, key=lambda who: (who is not viewer, not encounter.turn_of(who), not who.standing)).at
    others = [who.at for who in present if who.standing]
    (left, top), (right, bottom) = first, first
    for squares in (reach, others):
        for x, y in sorted(squares, key=lambda square: distance(first, square)):
            if max(x - left, right - x, y - top, bottom - y) < SIDES[-1] - 2 * MARGIN:
                left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    side = next(side for side in SIDES if side > max(right - left, bottom - top) + 2 * MARGIN)
    width, height = min(side, encounter.width), min(side, encounter.height)
    return View(
        left=max(0, min(encounter.width - width, (left + right + 1 - width) // 2)),
        top=max(0, min(encounter.height - height, (top + bottom + 1 - height) // 2)),
        width=width,
        height=height,
    )
