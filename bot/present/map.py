"""The map: its tokens' labels, its picture, and the same in words."""

import re
from itertools import chain, count
from string import ascii_lowercase

from bot.basics.text import clip, plain
from bot.pictures.body_spec import MAX_ALT
from bot.pictures.map_spec import MapPicture, Reach, Token
from bot.present.describe import health_word
from bot.present.layout import GAP
from bot.present.portraits import portrait_of
from rules.basics.grid import blocks as blocks
from rules.basics.grid import square_name
from rules.basics.terms import MAX_COMBATANTS, Square
from rules.model.commands import MOVE, SPRINT
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.play.choices import clear_shots, destinations
from rules.play.lineup import sides_of
from rules.play.movement import draws_free_attack, free_attackers

SIDE_MARKS = "🔵🟧💚🔺⭐🔷🟣⬜"  # like the tokens in bot/pictures/tokens.py
PIPS = {"minor": 1, "inhibited": 2, "disabled": 2, "broken": 3, "missing": 3}
NO_REACH = Reach()


def labels(scene: Scene) -> dict[int, str]:
    """One or two characters each, by id. They are given in order of joining, so a newcomer changes none."""
    from anyascii import anyascii

    given: dict[str, int] = {}
    for who in scene.combatants:
        name = anyascii(who.name)
        letters = re.sub("[^a-z]", "", name.lower())
        if numbered := re.search(r" ([0-9]{1,2})$", name):
            # In lower case, so as not to look like a square.
            wishes = [numbered[1], letters[:1] + numbered[1], numbered[1] + letters[:1]]
            # A number that is not their own would mislead.
            wishes += [letters[:1] + letter for letter in ascii_lowercase]
        else:
            wishes = [letters[:1].upper(), *(letters[0].upper() + letter for letter in letters[1:])]
        choices = chain(wishes, map(str, count(MAX_COMBATANTS + 1)))
        given[next(each for each in choices if each not in given and (each.isdigit() or 0 < len(each) <= 2))] = who.id
    return {who: label for label, who in given.items()}


def reach_of(scene: Scene, who: Combatant) -> Reach:
    """Private, because it gives their speed away."""
    if scene.encounter.phase != "running" or not who.standing:
        return NO_REACH
    ways: dict[Square, str] = {}
    for card in (MOVE, SPRINT):
        for square in destinations(scene, who, card):
            ways.setdefault(square, card)
    cards, held = scene.pack.cards, bool(free_attackers(scene, who, None))
    risky = [square for square, card in ways.items() if held and draws_free_attack(scene, who, cards[card], square)]
    shots = {square for _, squares in clear_shots(scene, who, list(ways)) for square in squares}
    return Reach(
        label=labels(scene)[who.id],
        move=tuple(square for square, card in ways.items() if card == MOVE),
        sprint=tuple(square for square, card in ways.items() if card == SPRINT),
        risky=tuple(risky),
        shots=tuple(sorted(shots)),
    )


def map_picture(scene: Scene, reach: Reach = NO_REACH) -> MapPicture:
    encounter, label, sides = scene.encounter, labels(scene), sides_of(scene)
    shown = [who for who in encounter.roster if who.status != "fled"]
    tokens = [
        Token(
            label=label[who.id],
            at=who.at,
            side=sides.index(who.side),
            posture="standing" if who.standing else "dead" if who.status == "dead" else "out",
            hurt=max((PIPS[wound.severity] for wound in who.wounds), default=0) * who.standing,
            bleeding=bool(scene.bleeding(who)),
            to_act=bool(encounter.turn_of(who)),
            portrait=portrait_of(encounter, who) if who.standing else None,
        )
        for who in shown
    ]
    hurts: dict[int, dict[str, None]] = {}
    for who, token in zip(shown, tokens, strict=True):
        if token.hurt:
            hurts.setdefault(token.hurt, {})[health_word(who)] = None
    places = "".join(f" {who.name} at {square_name(who.at)}." for who in shown)
    return MapPicture(
        alt=clip(f"Map of {encounter.width} by {encounter.height} squares.{places}", MAX_ALT),
        width=encounter.width,
        height=encounter.height,
        walls=encounter.walls,
        sides={side: sides[side] for side in sorted({token.side for token in tokens})},
        hurts={pips: " or ".join(texts) for pips, texts in hurts.items()},
        tokens=tuple(tokens),
        reach=reach,
    )


def ground_line(scene: Scene) -> str:
    encounter = scene.encounter
    corner = square_name((encounter.width - 1, encounter.height - 1))
    return f"Map A1:{corner}" + f" · walls {blocks(encounter.walls)}" * bool(encounter.walls)


def reach_lines(scene: Scene, who: Combatant, reach: Reach) -> list[str]:
    if not (reach.move or reach.sprint):
        return []
    lines = [GAP, f"__Where {plain(who.name)} can go__"]
    lines += [f"**Move:** {blocks(reach.move)}"] * bool(reach.move)
    lines += [f"**Sprint:** {'also ' * bool(reach.move)}{blocks(reach.sprint)}"] * bool(reach.sprint)
    if reach.risky:
        safe = {*reach.move, *reach.sprint} - set(reach.risky)
        where = f"all but {blocks(safe)}" if 0 < len(safe) < len(reach.risky) else blocks(reach.risky)
        lines.append(f"⚠️ **Draws a free attack:** {where if safe else 'all of them'}")
    for foe, squares in clear_shots(scene, who, [*reach.move, *reach.sprint]):
        where = f"from {blocks(squares)}" if squares else "from none of them"
        lines.append(f"**Clear shot at {plain(foe.name)}:** {where}")
    return lines
