"""From typed text to combatants, cards and squares."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from rules.basics.grid import parse_square
from rules.basics.names import find, fold, listing
from rules.basics.refusal import Refusal
from rules.basics.terms import Square, words
from rules.model.commands import Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.legality import innate_cards
from rules.table.authority import is_gm, own_combatants
from rules.table.sitting import Caller


class Named(Protocol):
    @property
    def name(self) -> str: ...


def entry_named(typed: str, table: Mapping[str, Named], what: str) -> str:
    """The id of an entry in one of a pack's tables."""
    return typed if typed in table else find(typed, ((entry.name, key) for key, entry in table.items()), what)


def combatant_named(scene: Scene, typed: str) -> Combatant:
    return scene.combatants[find(typed, ((who.name, who.id) for who in scene.encounter.roster), "combatant")]


def square_named(typed: str) -> Square:
    square = parse_square(typed)
    if square is None:
        raise Refusal("invalid", f'"{typed[:20]}" is not a square. Give a letter and a number, such as C4.')
    return square


def actor_for(scene: Scene, caller: Caller, typed: str | None) -> Combatant:
    """The one named, or else the caller's own, preferring one whose turn it is."""
    if typed:
        return combatant_named(scene, typed)
    encounter = scene.encounter
    own = [who for who in own_combatants(encounter, caller) if who.owner is not None or encounter.turn_of(who)]
    if own:
        return min(own, key=lambda who: (encounter.turn_of(who) is None, not who.standing, who.owner is None))
    if is_gm(encounter, caller):
        if encounter.turns:
            waiting = listing(scene.combatants[turn.who].name for turn in encounter.turns)
            raise Refusal(
                "forbidden", f"We are waiting for {waiting}. To act for someone, name them with the as option."
            )
        raise Refusal("not_now", "No turn is open. See /status, or name a combatant with the as option.")
    raise Refusal("forbidden", "You have no character in this encounter. Join it with /join.")


def card_named(scene: Scene, actor: Combatant, typed: str, among: Iterable[str] | None = None) -> str:
    """A card that exists but is not held is passed on, so that the refusal can say so."""
    playable = scene.pack.playable
    held = [(playable[card].name, card) for card in (actor.hand if among is None else among)]
    for card in (*(card for _, card in held), *playable):
        if fold(typed) in (fold(card), fold(playable[card].name)):
            return card
    return find(typed, held or [(playable[card].name, card) for card in innate_cards(scene, actor)], "card to play")


def play_of(
    scene: Scene, actor: Combatant, card: str, target: str | None = None, aim: str | None = None, say: str | None = None
) -> Play:
    """`target` is a combatant, or for a card that moves, a square too."""
    to = other = None
    if target and scene.pack.playable[card].move:
        to = parse_square(target)
        if any(fold(who.name) == fold(target) for who in scene.encounter.roster):
            to = None
    if target and to is None:
        other = combatant_named(scene, target)
    if aim and other:
        aim = find(aim, ((words(name), name) for name in scene.plan(other).locations), f"place on {other.name}")
    return Play(actor=actor.id, card=card, target=other.id if other else None, to=to, aim=aim, say=(say or "").strip())
