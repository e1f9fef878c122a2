"""Which effort a character who is down makes, with nobody there to choose."""

from rules.ai.scoring import Scorer
from rules.ai.terrain_value import of_standing
from rules.combat.choosing.choices import destinations, efforts, targets
from rules.combat.choosing.legality import Prepared, legal
from rules.model.commands import cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant


def choose(scene: Scene, who: Combatant) -> Prepared | None:
    """Return the effort that is worth most, if any is worth making. A move is worth the better ground that it finds."""
    scorer, options = Scorer(scene, who, scene.pack.tactics_of(who.sheet), may_aim=False), []
    for name in efforts(scene, who):
        card = scene.pack.cards[name]
        if card.move:
            here = of_standing(scene, who, scene.ground.get(who.at))
            for to in destinations(scene, who, name):
                options.append((of_standing(scene, who, scene.ground.get(to)) - here, cached_play(who.id, name, to=to)))
        else:
            others: list[Combatant] | list[None] = [None] if card.target == "none" else targets(scene, who, name)
            for target in others:
                options.append((scorer.of(name, card, target).value, cached_play(who.id, name, target and target.id)))
    worth, play = max(options, key=lambda option: option[0], default=(0, None))
    return legal(scene, play) if play and worth > 0 else None
