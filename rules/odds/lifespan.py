"""How long someone has, if nobody helps them."""

from math import ceil

from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.numbers import exact


def turns_to_bleed_out(scene: Scene, who: Combatant) -> int | None:
    """Return the turns left before bleeding kills, an open one included, or None if it never will."""
    rate, blood = scene.bleeding(who), scene.pack.resources["blood"]
    if not rate or not blood.fatal or scene.pack.collapse_levels.get("blood", blood.maximum) < blood.maximum:
        return None
    return ceil(exact(who.resources["blood"] / rate))


def turns_of_grace(scene: Scene, who: Combatant) -> int | None:
    """Return how many more turns someone who is dying is sure to survive."""
    return max(0, scene.numbers.dying_grace - who.dying_turns) if who.downfall == "dying" else None
