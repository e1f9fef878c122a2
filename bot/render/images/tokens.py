"""The map's tokens and marks, as small images with smooth edges."""

import math
from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageOps

from bot.render.images.canvas import GREEN, INK, MUTED, ORANGE, PANEL, PINK, SKY, VERMILION, YELLOW, Colour, blend
from rules.util.terms import Role

Outline = list[tuple[float, float]]
SMOOTHING = 3
ROOM = 1.4  # a sprite's width, in squares: it has room for the ring around whoever is to act


def _ring(corners: int, radii: tuple[float, ...]) -> Outline:
    angles = [(2 * math.pi * n / corners, radii[n % len(radii)]) for n in range(corners)]
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle, radius in angles]


_CIRCLE = _ring(40, (1.04,))
_SQUARE = [(math.copysign(0.7, x) + x / 4, math.copysign(0.7, y) + y / 4) for x, y in _ring(40, (1,))]
_SHIELD = [(-1, -0.9), (-0.4, -1), (0, -0.8), (0.4, -1), (1, -0.9), (1, 0.3), (0, 1.15), (-1, 0.3)]
_PEAK = [(0, -1.2), (0.85, -0.35), (1.05, 0.9), (-1.05, 0.9), (-0.85, -0.35)]
_DROP = [(0, -1.6), *_ring(20, (1,))[3:18]]
# Each side's shape and colour, in the order of SIDE_MARKS in bot/render/map.py.
LOOKS: list[tuple[Outline, Colour]] = [
    (_CIRCLE, SKY),
    (_SQUARE, ORANGE),
    (_SHIELD, blend(GREEN, INK, 0.8)),
    (_PEAK, blend(VERMILION, INK, 0.8)),
    (_ring(10, (1.25, 0.85)), YELLOW),
    (_ring(4, (1.25,)), blend(SKY, INK, 0.5)),
    (_ring(6, (1.12,)), PINK),
    (_SQUARE, INK),
]
# Bystanders and objects have the only outlines with a waist, and the only dull colours.
_CLOVER = _ring(48, tuple(0.82 + 0.4 * abs(math.cos(n * math.pi / 12)) ** 0.7 for n in range(12)))
_ANVIL = [(-1.05, -0.95), (1.05, -0.95), (1.05, -0.55), (0.68, -0.35), (0.68, 0.35), (1.05, 0.55), (1.05, 0.95),
          (-1.05, 0.95), (-1.05, 0.55), (-0.68, 0.35), (-0.68, -0.35), (-1.05, -0.55)]  # fmt: skip
ROLE_LOOKS: dict[Role, tuple[Outline, Colour]] = {
    "bystander": (_CLOVER, (226, 220, 208)),
    "object": (_ANVIL, (190, 168, 140)),
}


def _look(side: int | Role) -> tuple[Outline, Colour]:
    return LOOKS[side % len(LOOKS)] if isinstance(side, int) else ROLE_LOOKS[side]


def colour_of(side: int | Role) -> Colour:
    return _look(side)[1]


class _Sprite:
    def __init__(self, cell: int) -> None:
        self._size = 2 * round(cell * ROOM / 2) * SMOOTHING
        self._unit = cell * SMOOTHING * (0.41 if cell > 36 else 0.47)
        self._image = Image.new("RGBA", (self._size, self._size))
        self._draw = ImageDraw.Draw(self._image)

    def fill(self, outline: Outline, scale: float, colour: Colour, x: float = 0, y: float = 0) -> None:
        self._draw.polygon(self._points(outline, scale, x, y), colour)

    def inlay(self, outline: Outline, scale: float, png: bytes) -> None:
        mask = Image.new("L", self._image.size)
        ImageDraw.Draw(mask).polygon(self._points(outline, scale), 255)
        box = mask.getbbox()
        mask = mask.crop(box)
        self._image.paste(ImageOps.fit(Image.open(BytesIO(png)).convert("RGB"), mask.size), box, mask)

    def _points(self, outline: Outline, scale: float, x: float = 0, y: float = 0) -> Outline:
        middle, unit = self._size / 2, self._unit
        return [(middle + (x + dx * scale) * unit, middle + (y + dy * scale) * unit) for dx, dy in outline]

    def pips(self, count: int, y: float, scale: float = 1) -> None:
        for radius, colour in ((0.29, PANEL), (0.18, INK)):
            for n in range(count):
                self.fill(_CIRCLE, radius * scale, colour, (n - (count - 1) / 2) * 0.5 * scale, y)

    def drop(self, x: float, y: float, scale: float = 1) -> None:
        for radius, colour in ((0.36, PANEL), (0.29, INK), (0.21, VERMILION)):
            self.fill(_DROP, radius * scale, colour, x, y)

    def wounds(self, hurt: int, bleeding: bool) -> None:
        self.pips(hurt, 0.93)
        if bleeding:
            self.drop(0.85, -0.72)

    def finish(self) -> Image.Image:
        return self._image.reduce(SMOOTHING)


@lru_cache(maxsize=256)
def token(
    cell: int,
    side: int | Role,
    posture: str = "standing",
    hurt: int = 0,
    bleeding: bool = False,
    to_act: bool = False,
    face: bytes | None = None,
) -> Image.Image:
    """Draw a combatant's token. With a `face`, the side's shape and colour become its border."""
    sprite, (outline, colour) = _Sprite(cell), _look(side)
    if to_act:
        sprite.fill(outline, 1.3, INK)
    sprite.fill(outline, 1.1, PANEL)
    if posture == "standing":
        sprite.fill(outline, 1, colour)
        if face:
            sprite.inlay(outline, 0.82, face)
        sprite.wounds(hurt, bleeding)
        return sprite.finish()
    sprite.fill(outline, 1, colour if posture == "out" else blend(MUTED, PANEL, 0.6))
    sprite.fill(outline, 0.84, PANEL)
    if posture == "dead":
        for lean in (1, -1):
            stroke = [(-lean, -0.84), (-0.84 * lean, -1), (lean, 0.84), (0.84 * lean, 1)]
            sprite.fill(stroke, 0.9, blend(MUTED, PANEL, 0.45))
    return sprite.finish()


@lru_cache(maxsize=64)
def wound_marks(cell: int, hurt: int, bleeding: bool) -> Image.Image:
    """Draw a token's pips and drop of blood alone, to lay over whatever has covered them."""
    sprite = _Sprite(cell)
    sprite.wounds(hurt, bleeding)
    return sprite.finish()


@lru_cache(maxsize=16)
def goal_marker(cell: int) -> Image.Image:
    """Draw four corners, to go around someone whom a goal names."""
    sprite = _Sprite(cell)
    for colour, outer, inner, end in ((PANEL, 1.42, 0.98, 0.42), (INK, 1.33, 1.08, 0.52)):
        corner = [(outer, outer), (end, outer), (end, inner), (inner, inner), (inner, end), (outer, end)]
        for across, down in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            sprite.fill([(x * across, y * down) for x, y in corner], 1, colour)
    return sprite.finish()


@lru_cache(maxsize=16)
def legend_icon(cell: int, pips: int) -> Image.Image:
    """Draw that many pips for the legend, or the drop of blood if `pips` is 0."""
    sprite = _Sprite(cell)
    if pips:
        sprite.pips(pips, 0, 1.5)
    else:
        sprite.drop(0, 0.2, 2)
    return sprite.finish()
