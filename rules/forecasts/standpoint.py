"""Where a play is made from, which decides the ground that counts and the way that a push goes."""

from rules.model.commands import Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.choices import vantage
from rules.play.legality import legal, reach_of


def on_arrival(scene: Scene, who: Combatant, card: str, target: Combatant) -> Scene:
    """With its player where an approach or a charge would end, or else on the nearest square that is in reach."""
    definition = scene.pack.playable[card]
    if not scene.ground or definition.move or definition.target == "none":
        return scene
    if scene.grid.reaches(who.at, target.at, reach_of(scene, who, definition)):
        return scene
    prepared = legal(scene, Play(actor=who.id, card=card, target=target.id))
    encounter = scene.encounter.copy()
    encounter.combatants[who.id].at = (prepared.ends_on if prepared else vantage(scene, who, card, target)) or who.at
    return Scene(scene.pack, encounter)
