"""What a combatant can legally do now, for autocomplete and menus."""

from rules.basics.grid import distance
from rules.basics.refusal import Refusal
from rules.basics.terms import Square
from rules.model.commands import Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play import movement
from rules.play.legality import check_card, innate_cards, legal, suits


def can_play(scene: Scene, who: Combatant, card: str, *, aimed: bool = False) -> bool:
    try:
        check_card(scene, who, card, aimed=aimed)
    except Refusal:
        return False
    return True


def playable_hand(scene: Scene, who: Combatant) -> list[str]:
    return [card for card in dict.fromkeys(who.hand) if can_play(scene, who, card)]


def playable_innate(scene: Scene, who: Combatant) -> list[str]:
    return [card for card in innate_cards(scene, who) if can_play(scene, who, card)]


def candidates(scene: Scene, who: Combatant, card: str) -> list[Combatant]:
    """Those whom the card suits, at any distance: the likeliest first."""
    definition = scene.pack.playable[card]
    hostile = definition.target in ("enemy", "square")
    return sorted(
        (other for other in scene.combatants if suits(definition, who, other)),
        key=lambda other: ((other.side == who.side) == hostile, not other.standing, distance(who.at, other.at)),
    )


def targets(scene: Scene, who: Combatant, card: str) -> list[Combatant]:
    return [o for o in candidates(scene, who, card) if legal(scene, Play(actor=who.id, card=card, target=o.id))]


def aims(scene: Scene, who: Combatant, card: str, target: Combatant) -> list[str]:
    attack = scene.pack.playable[card].attack
    if attack is None or not can_play(scene, who, card, aimed=True):
        return []
    return [
        name
        for name, row in scene.plan(target).locations.items()
        if name not in scene.body(target).severed and attack.aim in (None, name, row.kind)
    ]


def destinations(scene: Scene, who: Combatant, card: str) -> list[Square]:
    """Nearest first."""
    move = scene.pack.playable[card].move
    if move is None or not can_play(scene, who, card):
        return []
    squares = movement.reachable(scene, who, movement.allowance(scene, who, move))
    if not who.applied and not any("on_play_attempt" in scene.pack.cards[held].triggers for held in who.hand):
        return squares
    return [square for square in squares if legal(scene, Play(actor=who.id, card=card, to=square))]
