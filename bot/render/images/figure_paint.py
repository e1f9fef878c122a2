"""Paints a figure's regions and marks as sprites with smooth edges, and caches them."""

from cmath import phase, rect
from functools import cache, lru_cache
from itertools import pairwise
from math import tau
from typing import Literal

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from bot.render.images.canvas import INK, MUTED, PANEL, RAISED, SKY, Colour, blend
from bot.render.images.figure import Curve, Region, bounds, curve
from rules.util.terms import Severity

SMOOTHING = 3  # Pillow draws jagged edges, so shapes are drawn this much larger and then reduced
MARGIN = 5
LEAST_LOSS = 0.12  # of a limb's length, so that a lost thumb still shows
BLOOD: Colour = (240, 68, 76)
# Each is darker than the last, and injuries are hatched too, so that no one needs to tell hues apart.
SHADES: dict[Severity | None, Colour] = {
    None: (226, 231, 238),
    "minor": (240, 196, 92),
    "inhibited": (240, 142, 50),
    "disabled": (214, 70, 48),
    "broken": (92, 10, 36),
    "missing": PANEL,
}
HATCH_GAPS: dict[Severity | None, int] = {"inhibited": 16, "disabled": 9, "broken": 12}

Mark = Literal["bleeding", "critical", "severed", "armour", "threshold"]


class _Pen:
    """Draws a mask of the given size, whose top left corner is at `origin`."""

    def __init__(self, size: tuple[int, int], origin: complex = 0, scale: float = 1) -> None:
        self._image = Image.new("L", (size[0] * SMOOTHING, size[1] * SMOOTHING))
        self._draw = ImageDraw.Draw(self._image)
        self._origin, self._scale = origin, scale * SMOOTHING

    def _points(self, points: Curve) -> list[tuple[float, float]]:
        return [((at := (point - self._origin) * self._scale).real, at.imag) for point in points]

    def fill(self, *shapes: Curve) -> "_Pen":
        for shape in shapes:
            self._draw.polygon(self._points(shape), fill=255)
        return self

    def stroke(self, width: float, *lines: Curve) -> "_Pen":
        for line in lines:
            self._draw.line(self._points(line), fill=255, width=round(width * SMOOTHING))
        return self

    def mask(self) -> Image.Image:
        return self._image.reduce(SMOOTHING)


def _faded(mask: Image.Image, share: float) -> Image.Image:
    return mask.point([round(level * share) for level in range(256)])


def _grown(mask: Image.Image, by: float) -> Image.Image:
    return mask.filter(ImageFilter.BoxBlur(by)).point([min(255, level * 4) for level in range(256)])


@lru_cache(maxsize=64)
def _layers(region: Region, small: bool) -> tuple[tuple[int, int], Image.Image, Image.Image, Image.Image]:
    """Return a region's top left corner, and masks of its shape, its shape with a border, and its lighting."""
    low, high = bounds([region])
    corner = int(low.real) - MARGIN, int(low.imag) - MARGIN
    size = int(high.real) + MARGIN - corner[0], int(high.imag) + MARGIN - corner[1]
    origin = complex(*corner)
    shape = _Pen(size, origin).fill(*region.shapes).mask()
    # A blurred copy, nudged towards the light, makes a flat shape look rounded.
    light = ImageChops.offset(shape, -1 if small else -3, -1 if small else -2)
    light = light.filter(ImageFilter.GaussianBlur(2 if small else 6))
    if not small:
        light.paste(0, mask=_faded(_Pen(size, origin).stroke(1.7, *region.lines).mask(), 0.75))
    light.paste(0, mask=_Pen(size, origin).fill(*region.spots).mask())
    return corner, shape, _grown(shape, 1.5 if small else 2), light


def _hatching(size: tuple[int, int], gap: int, width: int, crossed: bool) -> Image.Image:
    mask = Image.new("L", size)
    draw = ImageDraw.Draw(mask)
    for x in range(-size[1], size[0], gap):
        draw.line((x + size[1], 0, x, size[1]), fill=255, width=width)
        if crossed:
            draw.line((x, 0, x + size[1], size[1]), fill=255, width=width)
    return mask


@lru_cache(maxsize=128)
def sprite(region: Region, worst: Severity | None, small: bool) -> tuple[Image.Image, tuple[int, int]]:
    """Paint a region in the shade of its worst wound. Return the image and its top left corner."""
    corner, shape, bordered, light = _layers(region, small)
    colour = SHADES[worst]
    skin = ImageOps.colorize(light, blend(colour, (14, 18, 34), 0.42), colour)
    if worst == "missing":
        skin.paste(blend(RAISED, PANEL, 0.6), (0, 0, *skin.size))
    if gap := HATCH_GAPS.get(worst):
        hatching = _hatching(shape.size, gap, 2 if worst == "broken" else 3, crossed=worst == "broken")
        skin.paste((226, 96, 110) if worst == "broken" else (60, 10, 10), mask=_faded(hatching, 0.42))
    image = Image.new("RGB", shape.size, (255, 176, 170) if worst == "broken" else PANEL)
    if worst == "missing":
        image.paste(MUTED, mask=_dashes(region, corner, shape.size))
    image.paste(skin, mask=shape)
    image.putalpha(bordered)
    return image, corner


def far_end(region: Region, trunk: complex, share: float) -> tuple[complex, float]:
    """Return the centre and radius of a circle that covers this share of a limb, from its tip."""
    points = [point for shape in region.shapes for point in shape]
    tip = max(points, key=lambda point: abs(point - trunk))
    return tip, max(share, LEAST_LOSS) * max(abs(point - tip) for point in points)


def cut_short(region: Region, worst: Severity | None, small: bool, tip: complex, radius: float) -> Image.Image:
    """Paint a limb as `sprite` does, with all of it near `tip` severed."""
    (limb, corner), (gone, _) = sprite(region, worst, small), sprite(region, "missing", small)
    circle = tuple(tip + rect(radius, tau * step / 36) for step in range(36))
    return Image.composite(gone, limb, _Pen(limb.size, complex(*corner)).fill(circle).mask())


def _dashes(region: Region, corner: tuple[int, int], size: tuple[int, int]) -> Image.Image:
    dashes = []
    for shape in region.shapes:
        run = 0.0
        for start, end in pairwise(shape):
            run += abs(end - start)
            if run % 15 < 9:
                dashes.append((start, end))
    return _Pen(size, complex(*corner)).stroke(5, *dashes).mask()


@cache
def mark(name: Mark, side: int) -> Image.Image:
    """Draw an icon, designed in a square of 100. Each has its own shape, and a border that shows on any shade."""
    cross = "16,29! 29,16! 50,37! 71,16! 84,29! 63,50! 84,71! 71,84! 50,63! 29,84! 16,71! 37,50!"
    burst = tuple(50 + 50j + rect(24 if point % 2 else 47, tau * point / 16) for point in range(16))
    outline, fill, border = {
        "bleeding": (curve("50,10! 66,36 78,62 70,83 50,91 30,83 22,62 34,36", closed=True), BLOOD, INK),
        "critical": (burst, INK, PANEL),
        "severed": (curve(cross, closed=True), INK, PANEL),
        "armour": (curve("50,4! 70,12 92,14! 89,54 74,80 50,97! 26,80 11,54 8,14! 30,12", closed=True), SKY, PANEL),
        "threshold": (curve("45,5! 55,5! 55,95! 45,95!", closed=True), INK, PANEL),
    }[name]
    shape = _Pen((side, side), scale=side / 100).fill(outline).mask()
    image = Image.new("RGB", (side, side), border)
    image.paste(fill, mask=shape)
    if name == "critical":
        bang = curve("44,29! 56,29! 54,56! 46,56!", closed=True), curve("50,60 56,66 50,72 44,66", closed=True)
        image.paste(SHADES["broken"], mask=_Pen((side, side), scale=side / 100).fill(*bang).mask())
    image.putalpha(_grown(shape, side / 20))
    return image


@lru_cache(maxsize=64)
def leader(start: complex, region: Region) -> tuple[Image.Image, tuple[int, int]]:
    """Return the mask of a caption's line, which ends in a dot inside the region, and its top left corner."""
    origin, shape, _, _ = _layers(region, False)

    def inside(point: complex) -> bool:
        x, y = int(point.real) - origin[0], int(point.imag) - origin[1]
        return 0 <= x < shape.width and 0 <= y < shape.height and shape.getpixel((x, y)) == 255

    end, back = region.anchor, rect(2, phase(start - region.anchor))
    while inside(end + 10 * back):
        end += back
    corner = int(min(start.real, end.real)) - MARGIN, int(min(start.imag, end.imag)) - MARGIN
    size = int(abs((end - start).real)) + 2 * MARGIN + 1, int(abs((end - start).imag)) + 2 * MARGIN + 1
    dot = tuple(end + rect(4, tau * step / 12) for step in range(12))
    return _Pen(size, complex(*corner)).stroke(1.7, (start, end)).fill(dot).mask(), corner
