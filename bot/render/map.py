"""The map: its tokens' labels, its picture, and the same in words."""

import re
from functools import lru_cache
from itertools import chain, count
from string import ascii_lowercase

from anyascii import anyascii

from bot.framework.messages.pictures import MAX_ALT, Ground, MapPicture, Reach, Token, View, Zone
from bot.framework.messages.text import clip, plain
from bot.render.describe import health_word
from bot.render.descriptions.doors import door_lists
from bot.render.descriptions.terrain import listed_within, spot, squares_text, terrain_effect_text
from bot.render.layout import GAP
from bot.render.speech import portrait_of
from bot.render.viewport import view_of
from bot.render.wording import WORDING
from rules.combat.choosing.choices import clear_shots, destinations
from rules.combat.goals import members
from rules.combat.map.free_attacks import exposed_at
from rules.combat.map.obstacles import screen
from rules.content.moments import Reaches, subjects_of
from rules.flow.lineup import sides_of
from rules.model.body import is_mended_stump
from rules.model.commands import MOVE, SPRINT
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import area, blocks, square_name
from rules.util.names import fold
from rules.util.terms import MAX_COMBATANTS, RANK, Role, Severity, Square

SIDE_MARKS = "🔵🟧💚🔺⭐🔷🟣⬜"  # like the tokens in bot/render/images/tokens.py
ROLE_MARKS: dict[Role, str] = {"bystander": "👤", "object": "📦"}
ALT_SQUARES = 40  # characters for where one thing lies, in an alt text that has no room for it all
PAGE_SQUARES = 3800  # and on a line that may have a page to itself
THIN_WALLS = "no way through, blocks shots"
PIPS = {"minor": 1, "inhibited": 2, "disabled": 2, "broken": 3, "missing": 3}
NO_REACH = Reach()


def labels(scene: Scene) -> dict[int, str]:
    """Return each token's label of one or two characters, by id. Earlier joiners choose first, so none changes."""
    return _labels(tuple([who.name for who in scene.combatants]))


@lru_cache(maxsize=256)
def _labels(names: tuple[str, ...]) -> dict[int, str]:
    given: dict[str, int] = {}
    for who, name in enumerate(map(anyascii, names)):
        letters = re.sub("[^a-z]", "", name.lower())
        if numbered := re.search(r" ([0-9]{1,2})$", name):
            # In lower case, so as not to look like a square.
            preferred = [numbered[1], letters[:1] + numbered[1], numbered[1] + letters[:1]]
            # A number that is not their own would mislead.
            preferred += [letters[:1] + letter for letter in ascii_lowercase]
        else:
            preferred = [letters[:1].upper(), *(letters[0].upper() + letter for letter in letters[1:])]
        choices = chain(preferred, map(str, count(MAX_COMBATANTS + 1)))
        given[next(each for each in choices if each not in given and (each.isdigit() or 0 < len(each) <= 2))] = who
    return {who: label for label, who in given.items()}


def reach_of(scene: Scene, who: Combatant) -> Reach:
    """Return where a combatant can go. It gives their speed away, so it must be shown privately."""
    if scene.encounter.phase != "running" or not who.fights:
        return NO_REACH
    ways: dict[Square, str] = {}
    risky: set[Square] = set()
    for card in (MOVE, SPRINT):
        further = [square for square in destinations(scene, who, card) if square not in ways]
        ways |= dict.fromkeys(further, card)
        risky |= exposed_at(scene, who, scene.pack.cards[card], further)
    hidden = clear_shots(scene, who, list(ways))
    shots = {square for _, squares in hidden for square in squares}
    screens = dict.fromkeys(screen(scene, who.at, foe.at) for foe, squares in hidden if squares)
    return Reach(
        label=labels(scene)[who.id],
        move=tuple(square for square, card in ways.items() if card == MOVE),
        sprint=tuple(square for square, card in ways.items() if card == SPRINT),
        risky=tuple(square for square in ways if square in risky),
        shots=tuple(sorted(shots)),
        screen=" or ".join(screens),
    )


def map_picture(
    scene: Scene, reach: Reach = NO_REACH, viewer: Combatant | None = None, *, whole: bool = False
) -> MapPicture:
    """Describe the map's picture. Unless `whole`, a large map is cut to the viewer's part, or else the fight's."""
    part = None if whole else view_of(scene, viewer, reach.move)
    encounter, label, sides = scene.encounter, labels(scene), sides_of(scene)
    shown = [who for who in encounter.roster if who.status != "fled"]
    subjects = [subject for cue, _ in encounter.goals for subject in subjects_of(cue.awaits)]
    named = {who.id for subject in subjects if not subject.is_side for who in members(scene, subject)}
    tokens = [
        Token(
            label=label[who.id],
            at=who.at,
            side=0 if who.role else sides.index(who.side),
            role=who.role,
            in_goal=who.id in named,
            posture="standing" if who.standing else "dead" if who.status == "dead" else "out",
            hurt=PIPS[worst] if who.standing and (worst := _worst_wound(scene, who)) else 0,
            bleeding=bool(scene.bleeding(who)),
            to_act=bool(encounter.turn_of(who)),
            portrait=portrait_of(encounter, who) if who.standing else None,
        )
        for who in shown
    ]
    hurts: dict[int, dict[str, None]] = {}
    for who, token in zip(shown, tokens, strict=True):
        if token.hurt and (worst := _worst_wound(scene, who)):
            hurts.setdefault(token.hurt, {})[health_word(who) if who.role == "object" else WORDING.health[worst]] = None
    zones = _zones(scene)
    alt = _alt(scene, shown, zones, part)
    kinds = [(scene.pack.terrain[kind], squares) for kind, squares in scene.laid.items()]
    return MapPicture(
        alt=clip(alt if len(alt) <= MAX_ALT else _alt(scene, shown, zones, part, ALT_SQUARES), MAX_ALT),
        width=encounter.width,
        height=encounter.height,
        walls=encounter.walls,
        sides={side: sides[side] for side in sorted({token.side for token in tokens if not token.role})},
        hurts={pips: " or ".join(texts) for pips, texts in hurts.items()},
        tokens=tuple(tokens),
        reach=reach,
        grounds=tuple(
            Ground(name=kind.name.lower(), pattern=kind.pattern, colour=kind.colour, squares=squares)
            for kind, squares in kinds
        ),
        zones=zones,
        thin_walls=encounter.thin_walls,
        doors=encounter.doors,
        art=encounter.art,
        part=part,
    )


def _worst_wound(scene: Scene, who: Combatant) -> Severity | None:
    """Return the severity that sets a token's pips. A stump whose limb has healed is no longer a wound."""
    open_wounds = (wound.severity for wound in who.wounds if not is_mended_stump(scene.pack, wound))
    return max(open_wounds, key=RANK.__getitem__, default=None)


def _zones(scene: Scene) -> tuple[Zone, ...]:
    """Return the squares that each side's goals name. Other cues are the GM's secret, and are left out."""
    names = {fold(side): side for side in sides_of(scene)}
    wanted: dict[str, set[Square]] = {}
    for cue, goal in scene.encounter.goals:
        if isinstance(cue.awaits, Reaches):
            names.setdefault(fold(goal.side), goal.side)
            wanted.setdefault(fold(goal.side), set()).update(filter(scene.grid.contains, area(cue.awaits.squares)))
    return tuple(
        Zone(side=list(names).index(side), name=names[side], squares=tuple(sorted(squares)))
        for side, squares in wanted.items()
        if squares
    )


def _alt(
    scene: Scene, shown: list[Combatant], zones: tuple[Zone, ...], part: View | None, most: int | None = None
) -> str:
    sentences = [f"Map of {scene.encounter.width} by {scene.encounter.height} squares"]
    if part:
        sentences[0] += f", showing {_corners(part)}"
        shown = sorted(shown, key=lambda who: not part.shows(who.at))
    for kind, squares in scene.laid.items():
        terrain = scene.pack.terrain[kind]
        sentences.append(f"{terrain.name} at {squares_text(squares, most)}: {terrain_effect_text(terrain)}")
    if scene.encounter.thin_walls:
        sentences.append(f"Thin walls: {THIN_WALLS}")
    sentences += [f"{kind}: {doors}" for kind, doors in door_lists(scene.encounter, most).items()]
    sentences += [f"Goal of {zone.name} at {squares_text(zone.squares, most)}" for zone in zones]
    sentences += [f"{who.name}{f' ({who.role})' if who.role else ''} at {spot(scene, who.at)}" for who in shown]
    return ". ".join(sentences) + "."


def _corners(view: View) -> str:
    return f"{square_name((view.left, view.top))}:{square_name((view.columns[-1], view.rows[-1]))}"


def part_lines(picture: MapPicture) -> list[str]:
    """Say which part of the map a picture shows, if it is not the whole, and how many are out of it."""
    if not (part := picture.part):
        return []
    outside = sum(each.posture == "standing" and not part.shows(each.at) for each in picture.tokens)
    return [f"The picture shows {_corners(part)}" + (f", and leaves out {outside} still standing" if outside else "")]


def ground_lines(scene: Scene, most: int = PAGE_SQUARES) -> list[str]:
    """Return the map's size, and a line for each terrain and state of door, listed in about `most` characters."""
    lines = [f"Map A1:{square_name((scene.encounter.width - 1, scene.encounter.height - 1))}"]
    for kind, squares in scene.laid.items():
        terrain = scene.pack.terrain[kind]
        lines.append(f"**{plain(terrain.name)}** {squares_text(squares, most)} · {terrain_effect_text(terrain)}")
    if scene.encounter.thin_walls:
        lines.append(f"**Thin walls** (white lines) · {THIN_WALLS}")
    return lines + [f"**{kind}:** {doors}" for kind, doors in door_lists(scene.encounter, most).items()]


def reach_lines(scene: Scene, who: Combatant, reach: Reach) -> list[str]:
    if not (reach.move or reach.sprint):
        return []
    lines = [GAP, f"__Where {plain(who.name)} can go__"]
    if reach.move:
        lines.append(f"**Move:** {blocks(reach.move)}")
    if reach.sprint:
        lines.append(f"**Sprint:** {'also ' if reach.move else ''}{blocks(reach.sprint)}")
    if reach.risky:
        safe = {*reach.move, *reach.sprint} - set(reach.risky)
        where = f"all but {blocks(safe)}" if 0 < len(safe) < len(reach.risky) else blocks(reach.risky)
        lines.append(f"⚠️ **Draws a free attack:** {where if safe else 'all of them'}")
    for foe, squares in clear_shots(scene, who, [*reach.move, *reach.sprint]):
        where = f"from {blocks(squares)}" if squares else "from none of them"
        lines.append(f"**Clear shot at {plain(foe.name)}:** {where}")
    return [listed_within(line, PAGE_SQUARES) for line in lines]
