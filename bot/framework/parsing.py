"""From typed text to combatants, cards, squares and places on a body."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Protocol, TypeVar

from rules.combat.aim_names import aim_named
from rules.combat.choosing.choices import before_door
from rules.combat.choosing.intent import likely_targets
from rules.combat.choosing.legality import at_hand, not_in_these_rules
from rules.combat.equipment.gear import weapon_choices
from rules.combat.map import doors, movement
from rules.content.core import core_pack
from rules.content.language import Move
from rules.content.pack import Pack
from rules.model.commands import FISTS, OWN_WEAPON, Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.authority import is_gm, own_fallen, require_control, usual_actor
from rules.session.session import Caller
from rules.util.door_names import parse_door
from rules.util.grid import parse_square, square_name
from rules.util.names import clean_name, find, fold, listing, matches, squeezed
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE, MAX_NAME, Square
from rules.util.walls import Door

T = TypeVar("T")
TOWARD = "toward "
_DIRECTION = re.compile(r"(north|south)?(east|west)?|[ns]?[ew]?|up|down|left|right|back(wards?)?|forwards?|away")
_WEAPON_WORDS = {FISTS: ("fist", "fists", "bare hands", "unarmed"), OWN_WEAPON: ("own", "my own weapon")}


class Named(Protocol):
    @property
    def name(self) -> str: ...


def entry_named(typed: str, table: Mapping[str, Named], what: str) -> str:
    """Return the id of the entry with this name or id in one of a pack's tables."""
    return typed if typed in table else find(typed, ((entry.name, key) for key, entry in table.items()), what)


def combatant_named(scene: Scene, typed: str) -> Combatant:
    """Find a combatant by name. The whole name of someone removed is refused, even if it is part of another's."""
    roster, removed = scene.encounter.roster, [who for who in scene.combatants if who.status == "removed"]
    if removed and is_whole_name(typed, removed) and not is_whole_name(typed, roster):
        others = f" Choose from: {listing(who.name for who in roster)}." if roster else ""
        raise Refusal("unknown", f'There is no combatant called "{typed.strip()[:MAX_NAME]}" any more.{others}')
    return scene.combatants[find(typed, ((who.name, who.id) for who in roster), "combatant")]


def target_named(scene: Scene, actor: Combatant, card: str, typed: str) -> Combatant:
    """Find a card's target. Part of a name means a foe if the card harms, and a friend if not, where any fits.

    Text that fits no name may be the square that someone is on.
    """
    if not matches(typed, ((who.name, who.id) for who in scene.combatants)):
        there = [who for who in scene.combatants if who.present and who.at == parse_square(typed)]
        if len(there := [who for who in there if who.standing] or there) == 1:
            return there[0]
        if _door_or_none(scene, typed):
            raise Refusal("invalid", "A door is not a target. A move opens a shut one; for a locked one, see /hand.")
    likely = [(who.name, who.id) for who in likely_targets(scene, actor, scene.pack.playable[card])]
    if matches(typed, likely) and not is_whole_name(typed, scene.combatants):
        return scene.combatants[find(typed, likely, "combatant")]
    return combatant_named(scene, typed)


def reads_as_square(text: str) -> bool:
    square = parse_square(text)
    return square is not None and 0 <= min(square) <= max(square) < MAX_MAP_SIDE


def new_name(typed: str) -> str:
    """Clean the name that someone gives a character or an NPC, and refuse one that a move would take for a square."""
    name = clean_name(typed)
    if reads_as_square(name):
        raise Refusal("invalid", f'"{name}" reads as a square of the map. Choose another name, such as "Guard {name}".')
    return name


def as_destination(who: Combatant) -> str:
    """Return the text that `destination_named` reads as this combatant. A stored name may read as a square."""
    return TOWARD + who.name if reads_as_square(who.name) else who.name


def is_whole_name(typed: str, among: Iterable[Named]) -> bool:
    wanted = squeezed(typed)
    return any(squeezed(each.name) == wanted for each in among)


def destination_named(scene: Scene, actor: Combatant, typed: str, move: Move | None = None) -> Square | Combatant:
    """Return the square, or the combatant to move toward, that the text names.

    A door stands for a square before it, or for as much of the way there as `move` allows.
    """
    roster = scene.encounter.roster
    if typed.lower().startswith(TOWARD) and not is_whole_name(typed, roster):
        typed = typed[len(TOWARD) :]
        if is_whole_name(typed, roster):
            return combatant_named(scene, typed)
    if (square := parse_square(typed)) and (scene.grid.contains(square) or not is_whole_name(typed, roster)):
        return square
    if not matches(typed, ((who.name, who.id) for who in roster)) and (door := _door_or_none(scene, typed)):
        return _toward_door(scene, actor, door, move)
    direction = _DIRECTION.fullmatch(squeezed(typed)) and not is_whole_name(typed, scene.combatants)  # "east": no Beast
    if direction or not matches(typed, ((who.name, who.id) for who in scene.combatants)):
        raise Refusal(
            "unknown",
            f'"{typed.strip()[:MAX_NAME]}" is neither a square nor a combatant. Give a letter and then a number, such '
            f"as C4, or someone to move toward. {actor.name} is at {square_name(actor.at)}; see /map.",
        )
    return combatant_named(scene, typed)


def _toward_door(scene: Scene, actor: Combatant, door: Door, move: Move | None) -> Square:
    goal = before_door(scene, actor, door)
    if goal is None:
        raise Refusal("out_of_reach", f"{actor.name} has no way to door {door.number}. See /map.")
    if move is None:
        return goal
    if goal == actor.at:
        raise Refusal("invalid", f"{actor.name} is at door {door.number} already. To go through, name a square beyond.")
    stride = movement.allowance(scene, actor, move)
    if goal in movement.reachable(scene, actor, stride):
        return goal
    return movement.toward(scene, actor, goal, stride) or goal


def square_named(typed: str) -> Square:
    square = parse_square(typed)
    if square is None:
        raise Refusal("invalid", f'"{typed[:20]}" is not a square. Give a letter and a number, such as C4.')
    return square


def _door_or_none(scene: Scene, typed: str) -> Door | None:
    with suppress(Refusal):
        name = parse_door(typed)
        return doors.numbered(scene, name) if isinstance(name, int) else next(iter(doors.crossed(scene, *name)), None)
    return None


def door_named(scene: Scene, typed: str) -> int:
    """Return the number of a door, typed as "2", "door 2" or "F5-G5"."""
    if (door := _door_or_none(scene, typed)) is None:
        raise Refusal("unknown", f'There is no door "{typed.strip()[:20]}". Give its number, which /map shows.')
    return door.number


def spot_named(scene: Scene, card: str, typed: str) -> Square | None:
    """Return the square that an area card is aimed at, or None if the text names somebody or the card takes none."""
    is_square = reads_as_square(typed) and all(fold(typed) != fold(who.name) for who in scene.encounter.roster)
    return parse_square(typed) if is_square and scene.pack.playable[card].takes_a_square else None


def actor_for(scene: Scene, caller: Caller, typed: str | None) -> Combatant:
    """Return the combatant named, or else the caller's own, preferring one whose turn it is."""
    if typed:
        return combatant_named(scene, typed)
    encounter = scene.encounter
    if usual := usual_actor(encounter, caller):
        return usual
    if is_gm(encounter, caller):
        if encounter.turns:
            waiting = listing(scene.combatants[turn.who].name for turn in encounter.turns)
            raise Refusal(
                "forbidden", f"We are waiting for {waiting}. To act for someone, name them with the as option."
            )
        raise Refusal("not_now", "No turn is open. See /status, or name a combatant with the as option.")
    raise Refusal("forbidden", "You have no character in this encounter. Join it with /join.")


def controlled_actor(scene: Scene, caller: Caller, typed: str | None, card: str | None = None) -> Combatant:
    """Return `actor_for`, if the caller controls them. Call it before anything that could reveal their cards.

    If the typed `card` is an effort, it is by default for the caller's character who is down.
    """
    is_effort = card and is_whole_name(card, (scene.pack.cards[name] for name in scene.pack.efforts))
    if is_effort and not typed and (fallen := own_fallen(scene, caller)):
        return fallen[0]
    who = actor_for(scene, caller, typed)
    require_control(scene.encounter, caller, who)
    return who


def card_named(scene: Scene, actor: Combatant, typed: str, among: Iterable[str] | None = None) -> str:
    """Return a card's id. An exact name counts even if the card is not held, so that the rules can say so."""
    playable = scene.pack.playable
    held = [(playable[card].name, card) for card in (actor.hand if among is None else among)]
    named = [card for card in playable if fold(typed) in (fold(card), fold(playable[card].name))]
    if named:
        in_hand = {card for _, card in held}
        return min(named, key=lambda card: (playable[card].name != typed.strip(), card not in in_hand))
    if among is None and not matches(typed, held):
        require_in_these_rules(scene.pack, typed)
        held += [(playable[card].name, card) for card in at_hand(scene, actor)]
    return find(typed, held or [(playable[card].name, card) for card in at_hand(scene, actor)], "card to play")


def require_in_these_rules(pack: Pack, typed: str) -> None:
    """Refuse a card that today's core pack has, but the older pack of this fight lacks."""
    known = {fold(card.name) for card in pack.playable.values()}
    for card in core_pack().playable.values():
        if f"{fold(typed)} ".startswith(f"{fold(card.name)} ") and not {fold(card.name), fold(typed)} & known:
            raise not_in_these_rules(f"{card.name}. See /hand")


def weapon_named(scene: Scene, actor: Combatant, typed: str) -> str:
    """Return the id of the named weapon, among those that the actor could change to."""
    choices = weapon_choices(scene, actor)
    names = [(weapon.name, key) for key, weapon in choices.items()]
    for key, others in _WEAPON_WORDS.items():
        if key in choices and fold(typed) in others:
            return key
    return typed if typed in choices else find(typed, names, "spare weapon")


def parse_play(
    scene: Scene, actor: Combatant, card: str, target: str | None = None, aim: str | None = None, say: str | None = None
) -> Play:
    """Build a play from typed options. `target` names a combatant or, as the card needs, a square or a door."""
    to = other = door = None
    if target and (move := scene.pack.playable[card].move):
        found = destination_named(scene, actor, target, move)
        to, other = (None, found) if isinstance(found, Combatant) else (found, None)
    elif target and scene.pack.playable[card].door:
        door = door_named(scene, target)
    elif target and (to := spot_named(scene, card, target)) is None:
        other = target_named(scene, actor, card, target)
    if aim and other:
        aim = aim_named(scene, [other], aim, f"place on {other.name}")
    return Play(
        actor=actor.id,
        card=card,
        target=other.id if other else None,
        to=to,
        aim=aim,
        door=door,
        say=(say or "").strip(),
    )
