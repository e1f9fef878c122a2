"""Labels for what can be done at a door. The text is not yet escaped."""

from rules.combat import doors
from rules.combat.checks import held, total
from rules.combat.legality import Prepared
from rules.model.scene import Scene
from rules.odds.outcomes import chance_under


def door_label(scene: Scene, prepared: Prepared) -> str:
    """Name a play and its door, as in "Force Door 2 (45%)"."""
    card, who, door = prepared.card, prepared.actor, doors.numbered(scene, prepared.play.door)
    if card.door is None or door is None:
        return card.name
    label = f"{card.name} {door.number}" if card.name.lower().endswith("door") else f"{card.name}: door {door.number}"
    if card.door.stat is None or who.hidden:
        return label
    return f"{label} ({chance_under(held(scene.numbers, total(doors.reasons_for(scene, who, card.door, door)))):.0%})"


def past_door_label(scene: Scene, way: Prepared, door: int) -> str:
    """Label a play that opens a door, or a move that goes to it."""
    return f"{way.card.name} toward door {door}" if way.card.move else door_label(scene, way)
