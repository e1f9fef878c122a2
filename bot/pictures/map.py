"""Draws the map, at twice the width of a phone."""

from collections import Counter
from functools import lru_cache

from PIL import Image, ImageDraw

from bot.pictures.canvas import BLUE, INK, MUTED, PANEL, RAISED, SKY, YELLOW, Colour, blend, fit, font, panel, png
from bot.pictures.map_spec import MapPicture, Token
from bot.pictures.portrait_spec import NO_FACES, Faces
from bot.pictures.tokens import badge, colour_of, token, wound_marks
from rules.basics.grid import square_name
from rules.basics.terms import Square

WIDTH, GUTTER, MARGIN = 720, 36, 8
LARGEST_CELL = 72
KEY_CELL, KEY_LINE, KEY_TEXT, KEY_GAP = 28, 38, 22, 22
FLOOR = RAISED
SHADED = blend(INK, FLOOR, 0.03)
WALL = blend(MUTED, PANEL, 0.72)
MOVE = blend(BLUE, FLOOR, 0.6)
SPRINT = blend(BLUE, FLOOR, 0.2)

Key = tuple[Image.Image, str]


def draw_map(spec: MapPicture, faces: Faces = NO_FACES) -> bytes:
    cell = min(LARGEST_CELL, (WIDTH - GUTTER - MARGIN) // max(spec.width, spec.height))
    left, bottom = (WIDTH + GUTTER - MARGIN - cell * spec.width) // 2, GUTTER + cell * spec.height
    keys = _flow(_keys(spec))
    image = panel(WIDTH, bottom + 2 * MARGIN + KEY_LINE * (keys[-1][1] + 1 if keys else 0))
    draw = ImageDraw.Draw(image)

    grounds = dict.fromkeys(spec.reach.sprint, SPRINT) | dict.fromkeys(spec.reach.move, MOVE)
    grounds |= dict.fromkeys(spec.walls, WALL)
    risky, shots = set(spec.reach.risky), set(spec.reach.shots)
    for x in range(spec.width):
        for y in range(spec.height):
            # Alternate columns are shaded, to lead the eye to their letters.
            ground = grounds.get((x, y), FLOOR if x % 2 else SHADED)
            image.paste(_tile(cell, ground, (x, y) in risky, (x, y) in shots), (left + x * cell, GUTTER + y * cell))

    columns, rows = ({each.at[axis] for each in spec.tokens if each.to_act} for axis in (0, 1))
    size = min(24, cell - 6)
    for x in range(spec.width):
        at = left + (x + 0.5) * cell, GUTTER / 2 + 1
        draw.text(at, square_name((x, 0))[0], INK if x in columns else MUTED, font(size, x in columns), "mm")
    for y in range(spec.height):
        at = left - GUTTER / 2, GUTTER + (y + 0.5) * cell
        draw.text(at, str(y + 1), INK if y in rows else MUTED, font(size, y in rows), "mm")

    crowds, placed = Counter(each.at for each in spec.tokens), Counter[Square]()
    tags = []
    for each in sorted(spec.tokens, key=lambda each: (each.posture == "standing", each.to_act)):
        across, down, size = each.at[0] + 0.5, each.at[1] + 0.5, cell
        if crowds[each.at] > 1:  # someone has fallen here, so they share the square along its diagonal
            shift = 0.44 * placed[each.at] / (crowds[each.at] - 1) - 0.22
            across, down, size = across + shift, down + shift, max(22, cell * 2 // 3)
            placed[each.at] += 1
        x, y = left + round(across * cell), GUTTER + round(down * cell)
        face = faces.get(each.portrait) if each.portrait else None
        _centre(image, token(size, each.side, each.posture, each.hurt, each.bleeding, each.to_act, face), x, y)
        if face:
            tags.append((each, x, y, size))
        else:
            _label(draw, each, x, y, size)
    for tag in tags:  # after all the tokens, so that no neighbour covers one
        _tag(draw, *tag)
    for each, x, y, size in tags:
        _centre(image, wound_marks(size, each.hurt, each.bleeding), x, y)

    for x, line, (icon, text) in keys:
        y = bottom + MARGIN + 2 + KEY_LINE * line + KEY_LINE // 2
        _centre(image, icon, x + KEY_CELL // 2, y)
        draw.text((x + KEY_CELL + 8, y), text, INK, font(KEY_TEXT), "lm")
    return png(image)


@lru_cache(maxsize=128)
def _tile(cell: int, ground: Colour, risky: bool = False, shot: bool = False) -> Image.Image:
    tile = panel(cell, cell)
    draw = ImageDraw.Draw(tile)
    draw.rectangle((1, 1, cell - 2, cell - 2), ground)
    if ground == WALL:  # brickwork
        third, mortar = cell // 3, blend(WALL, PANEL, 0.55)
        for y in (third, 2 * third):
            draw.line((1, y, cell - 2, y), mortar, 2)
        for x, top, foot in ((cell // 3, 1, third), (2 * third, third, 2 * third), (third, 2 * third, cell - 2)):
            draw.line((x, top, x, foot), mortar, 2)
    if risky:
        edge, side = cell - 2, max(9, cell // 4)
        draw.polygon([(edge - side, 1), (edge, 1), (edge, 1 + side)], YELLOW)
    if shot:
        draw.circle(((cell - 1) / 2, (cell - 1) / 2), cell / 4, outline=INK, width=2)
    if ground == SPRINT:
        draw.rectangle((cell // 2 - 2, cell // 2 - 2, cell // 2 + 1, cell // 2 + 1), SKY)
    return tile


def _centre(image: Image.Image, sprite: Image.Image, x: int, y: int) -> None:
    image.paste(sprite, (x - sprite.width // 2, y - sprite.height // 2), sprite if sprite.mode == "RGBA" else None)


def _tag(draw: ImageDraw.ImageDraw, who: Token, x: int, y: int, cell: int) -> None:
    """A portrait's label, in the corner that neither the pips nor the drop of blood take."""
    size = max(13, cell * 3 // 8)
    letters = font(size, bold=True)
    left, top = x - cell // 2 - 1, y - cell // 2
    right, bottom = left + round(letters.getlength(who.label)) + size // 4 + 1, top + size + 1
    draw.rounded_rectangle((left, top, right, bottom), size // 4, colour_of(who.side), PANEL)
    draw.text(((left + right + 1) / 2, (top + bottom + 1) / 2), who.label, PANEL, letters, "mm")


def _label(draw: ImageDraw.ImageDraw, who: Token, x: int, y: int, cell: int) -> None:
    size = max(20, cell * 11 // 20) if len(who.label) == 1 else max(16, cell * 11 // 25)
    ink = {"standing": PANEL, "out": colour_of(who.side), "dead": INK}[who.posture]
    draw.text((x, y - bool(who.hurt)), who.label, ink, font(size, bold=True), "mm")


def _keys(spec: MapPicture) -> list[Key]:
    """Only what is on this map."""
    keys = [(token(KEY_CELL, side), fit(name, font(KEY_TEXT), 260)) for side, name in spec.sides.items()]
    if acting := next((each for each in spec.tokens if each.to_act), None):
        keys.append((token(KEY_CELL - 4, acting.side, to_act=True), "to act"))
    keys += [(badge(KEY_CELL, pips), text) for pips, text in sorted(spec.hurts.items())]
    if any(each.bleeding for each in spec.tokens):
        keys.append((badge(KEY_CELL, 0), "bleeding"))
    for posture, text in (("out", "out of the fight"), ("dead", "dead")):
        if fallen := next((each for each in spec.tokens if each.posture == posture), None):
            keys.append((token(KEY_CELL, fallen.side, posture), text))
    grounds = [
        (spec.walls, _tile(KEY_CELL, WALL), "wall"),
        (spec.reach.move, _tile(KEY_CELL, MOVE), f"{spec.reach.label} can move"),
        (spec.reach.sprint, _tile(KEY_CELL, SPRINT), f"{spec.reach.label} can sprint"),
        (spec.reach.risky, _tile(KEY_CELL, FLOOR, True), "draws a free attack"),
        (spec.reach.shots, _tile(KEY_CELL, FLOOR, shot=True), "clear shot past a wall"),
    ]
    return keys + [(tile, text) for squares, tile, text in grounds if squares]


def _flow(keys: list[Key]) -> list[tuple[int, int, Key]]:
    """Each key with its left edge and its line."""
    placed, x, line = [], GUTTER, 0
    for key in keys:
        width = KEY_CELL + 8 + round(font(KEY_TEXT).getlength(key[1]))
        if x + width > WIDTH - MARGIN:
            x, line = GUTTER, line + 1
        placed.append((x, line, key))
        x += width + KEY_GAP
    return placed
