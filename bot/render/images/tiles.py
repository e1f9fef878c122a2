"""The map's squares. Terrain is told by its pattern and reach by its frame, so that neither needs colour."""

import math
from functools import lru_cache
from typing import NamedTuple, assert_never

from PIL import Image, ImageColor, ImageDraw

from bot.render.images.canvas import BLUE, INK, PANEL, RAISED, SKY, YELLOW, Colour, blend, font, panel
from rules.content.tables import Pattern

FLOOR = RAISED
SHADED = blend(INK, FLOOR, 0.03)
MOVE = blend(BLUE, FLOOR, 0.6)
SPRINT = blend(BLUE, FLOOR, 0.2)
SMOOTHING = 3
DIMMEST = 135  # of 255, for a pattern to show on the floor
TINT = 0.16
# How much of the art each hides, of 255.
VEILS = {MOVE: (*BLUE, 80), SPRINT: (*BLUE, 40)}
TERRAIN_VEIL = 210
_FLAME = [(0.5, 0.9), (0.26, 0.82), (0.16, 0.6), (0.27, 0.32), (0.37, 0.48), (0.52, 0.06), (0.66, 0.42), (0.76, 0.3),
          (0.85, 0.6), (0.75, 0.82)]  # fmt: skip


class Texture(NamedTuple):
    """How a terrain looks. `letter` tells apart kinds that share a pattern."""

    pattern: Pattern
    colour: str
    letter: str = ""


@lru_cache(maxsize=256)
def tile(
    cell: int,
    floor: Colour = FLOOR,
    texture: Texture | None = None,
    risky: bool = False,
    shot: bool = False,
    on_art: bool = False,
) -> Image.Image:
    """Draw a square. One that is to lie `on_art` lets it show through."""
    image = Image.new("RGBA", (cell, cell)) if on_art else panel(cell, cell)
    draw, edge, middle = ImageDraw.Draw(image), cell - 2, (cell - 1) / 2
    draw.rectangle((1, 1, edge, edge), VEILS.get(floor, 0) if on_art else floor)
    if texture:
        pattern = _textured(edge, floor, texture)
        pattern.putalpha(TERRAIN_VEIL)
        image.paste(pattern, (1, 1))
        if texture.letter:
            letters = font(max(14, cell * 2 // 5), bold=True)
            draw.text((3, edge), texture.letter, INK, letters, "lb", stroke_width=2, stroke_fill=PANEL)
    if floor == MOVE:
        rim = 3 if on_art and not texture else max(3, cell // 9)  # to part the frame from what is inside it
        draw.rectangle((1, 1, edge, edge), outline=MOVE, width=rim)
        draw.rectangle((1, 1, edge, edge), outline=blend(SKY, INK, 0.8), width=2)
    if floor == SPRINT:
        dot = max(3, cell // 13)
        draw.circle((middle, middle), dot + 3, PANEL if texture or on_art else floor)
        draw.circle((middle, middle), dot, blend(SKY, INK, 0.5))
    if risky:
        side = max(9, cell // 4)
        draw.polygon([(edge - side - 3, 1), (edge, 1), (edge, 4 + side)], PANEL)
        draw.polygon([(edge - side, 1), (edge, 1), (edge, 1 + side)], YELLOW)
    if shot:
        draw.circle((middle, middle), cell / 4 + 2, outline=PANEL, width=6)
        draw.circle((middle, middle), cell / 4, outline=INK, width=2)
    return image


def _brightness(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def _bright_enough(colour: Colour) -> Colour:
    lacking = DIMMEST - _brightness(colour)
    return blend(INK, colour, lacking / (_brightness(INK) - _brightness(colour))) if lacking > 0 else colour


def _textured(side: int, floor: Colour, texture: Texture) -> Image.Image:
    """Draw a terrain's pattern, out to the corners where it can, since a token hides the middle."""
    red, green, blue, *_ = ImageColor.getrgb(texture.colour)
    size, ink = side * SMOOTHING, _bright_enough((red, green, blue))
    image = Image.new("RGB", (size, size), blend((red, green, blue), floor, TINT))
    draw = ImageDraw.Draw(image)

    def line(*points: tuple[float, float], colour: Colour = ink, width: float = 0.07) -> None:
        thickness = max(2 * SMOOTHING, round(width * size))
        draw.line([(x * size, y * size) for x, y in points], colour, thickness, "curve")

    match texture.pattern:
        case "solid":
            draw.rectangle((0, 0, size, size), ink)
            joints = [((x, n / 3), (x, (n + 1) / 3)) for n, x in enumerate((1 / 3, 2 / 3, 1 / 3))]
            for ends in [((0, y), (1, y)) for y in (1 / 3, 2 / 3)] + joints:
                line(*ends, colour=blend(ink, PANEL, 0.55), width=0.04)
        case "hole":
            draw.rectangle((0, 0, size, size), blend(ink, floor, 0.75))
            rim = size * 0.07
            depths = blend((red, green, blue), (0, 0, 0), 0.3)
            draw.rounded_rectangle((rim, rim, size - rim, size - rim), size * 0.3, depths)
        case "dots":
            for x, y in ((0.17, 0.17), (0.66, 0.2), (0.4, 0.47), (0.86, 0.52), (0.15, 0.8), (0.62, 0.83)):
                draw.circle((x * size, y * size), 0.085 * size, ink)
        case "waves":
            for y in (0.17, 0.5, 0.83):
                line(*((n / 24, y + 0.07 * math.sin(n * math.pi / 6)) for n in range(-1, 26)))
        case "crates":
            for x, y in ((0.06, 0.54), (0.56, 0.54), (0.31, 0.08)):
                draw.rectangle((x * size, y * size, (x + 0.38) * size, (y + 0.38) * size), ink)
        case "hatch":
            for n in range(1, 6):
                line((n / 3 + 0.1, -0.1), (n / 3 - 1.1, 1.1), width=0.055)
        case "flames":
            draw.rectangle((0, 0, size, size), blend(ink, floor, 0.3))
            draw.polygon([(x * size, y * size) for x, y in _FLAME], ink)
            draw.ellipse((0.39 * size, 0.54 * size, 0.62 * size, 0.86 * size), blend(INK, ink, 0.7))
        case "cross":
            line((0.1, 0.1), (0.9, 0.9))
            line((0.9, 0.1), (0.1, 0.9))
        case "lines":
            for x in (0.17, 0.5, 0.83):
                line((x, 0), (x, 1))
        case "rings":
            for x, y in ((0.27, 0.27), (0.73, 0.73)):
                draw.circle((x * size, y * size), 0.22 * size, outline=ink, width=max(2 * SMOOTHING, size // 15))
        case _:
            assert_never(texture.pattern)
    return image.reduce(SMOOTHING)
