"""Draws the body diagram: a figure with its captions, a legend and gauges, or a thumbnail of the figure alone."""

from cmath import phase, rect
from functools import lru_cache

from PIL import Image, ImageDraw

from bot.framework.messages.pictures import BodyPicture, Gauge, Place
from bot.render.images.canvas import INK, LINE, MUTED, ORANGE, PANEL, PINK, RAISED, SKY, Colour, fit, font, panel, png
from bot.render.images.figure import STAGE, Region, curve
from bot.render.images.figure_paint import BLOOD, Mark, cut_short, far_end, leader, mark, sprite
from bot.render.images.figure_plan import Figure, figure_for
from rules.util.terms import Severity, words

WIDTH = STAGE[0]  # twice a phone's
THUMBNAIL = 240
EDGE = 20
TEXT = 22
HEADER = 58
STAGE_TOP = HEADER + 32
LEGEND = 84
LEGEND_COLUMNS = (12, 194, 330, 524)
GAUGE_ROW = 44
BAR_LEFT, BAR_RIGHT = 130, 540
CAPTION_WIDTH = 196
CAPTION_LINE = 22
SHIELD = 30
STUMP_MARK = 26
POINTER: Colour = (118, 127, 148)
GAUGE_COLOURS = {"blood": BLOOD, "pain": ORANGE, "trauma": PINK}
WOUND_MARKS: dict[Severity | None, Mark] = {"broken": "critical", "missing": "severed"}


def draw_body(spec: BodyPicture) -> bytes:
    places = {place.id: place for place in spec.places}
    if spec.small:
        image, figure = panel(THUMBNAIL, THUMBNAIL), figure_for(spec.places, THUMBNAIL)
        _draw_regions(image, figure, places, 0, small=True)
        _marks(image, figure, places, 0, 42)
        return png(image)
    legend_top = STAGE_TOP + STAGE[1] + 6
    gauges_top = legend_top + LEGEND + 12
    image, figure = panel(WIDTH, gauges_top + GAUGE_ROW * len(spec.gauges) + 8), figure_for(spec.places)
    _header(image, spec)
    _draw_regions(image, figure, places, STAGE_TOP, small=False)
    for region in figure:
        if not region.spare:
            place = places[region.id]
            _caption(image, region, place, place.wound(spec.severities))
    _marks(image, figure, places, STAGE_TOP, 44)
    image.paste(_legend(tuple(spec.severities.items())), (0, legend_top))
    for row, gauge in enumerate(spec.gauges):
        _gauge(image, gauge, gauges_top + GAUGE_ROW * row + GAUGE_ROW // 2)
    return png(image)


@lru_cache(maxsize=256)
def _text_mask(text: str, size: int, bold: bool, room: float) -> Image.Image:
    face = font(size, bold)
    text = fit(text, face, room)
    mask = Image.new("L", (round(face.getlength(text)) + 1, size * 3 // 2))
    ImageDraw.Draw(mask).text((0, mask.height / 2), text, 255, face, anchor="lm")
    return mask


def _put(image: Image.Image, what: Image.Image, x: float, y: float, colour: Colour | None = None) -> None:
    """Paste a sprite, or a mask in `colour`, with the middle of its left edge at (x, y)."""
    image.paste(colour or what, (round(x), round(y - what.height / 2)), what)


def _header(image: Image.Image, spec: BodyPicture) -> None:
    image.paste(RAISED, (0, 0, WIDTH, HEADER))
    state = _text_mask(spec.state, 26, False, 240)
    _put(image, state, WIDTH - EDGE - state.width, HEADER / 2, INK)
    _put(image, _text_mask(spec.name, 30, True, WIDTH - 3 * EDGE - state.width), EDGE, HEADER / 2, INK)


def _draw_regions(image: Image.Image, figure: Figure, places: dict[str, Place], top: int, *, small: bool) -> None:
    # A lost limb goes behind the rest, so that it leaves no hole in them.
    for region in sorted(figure, key=lambda region: places[region.id].worst != "missing"):
        place = places[region.id]
        painted, (x, y) = sprite(region, place.worst, small)
        if place.loss:
            painted = cut_short(region, place.worst, small, *_lost_end(figure, places, region))
        image.paste(painted, (x, y + top), painted)


def _lost_end(figure: Figure, places: dict[str, Place], limb: Region) -> tuple[complex, float]:
    trunk = next((region for region in figure if places[region.id].core and not region.spare), figure[0])
    return far_end(limb, trunk.anchor, places[limb.id].lost_share)


def _marks(image: Image.Image, figure: Figure, places: dict[str, Place], top: int, side: int) -> None:
    for region in figure:
        place = places[region.id]
        if place.loss:
            tip, radius = _lost_end(figure, places, region)
            at = tip + rect(radius / 2, phase(region.anchor - tip))
            _put(image, mark("severed", STUMP_MARK), at.real - STUMP_MARK / 2, top + at.imag)
        names: list[Mark] = [WOUND_MARKS[place.worst]] if place.worst in WOUND_MARKS else []
        if place.bleeding:
            names.append("bleeding")
        stack = (len(names) - 1) * side * 0.8
        y = min(max(top + region.anchor.imag - stack / 2, side / 2), image.height - side / 2 - stack)
        for index, name in enumerate([] if region.spare else names):
            _put(image, mark(name, side), region.anchor.real - side / 2, y + index * stack)


def caption_lines(place: Place, wound: str) -> list[tuple[str, Colour]]:
    """Return a location's caption. It says "armour", since a bare number would read as a count of wounds."""
    lines = [
        (words(place.id).capitalize(), INK if wound or place.loss else MUTED),
        (place.loss, INK),
        (wound, INK),
        (f"armour {place.armour}" if place.armour else "", SKY),
    ]
    return [(text, colour) for text, colour in lines if text]


def _caption(image: Image.Image, region: Region, place: Place, wound: str) -> None:
    lines: list[tuple[Image.Image, Colour]] = []
    for text, colour in caption_lines(place, wound):
        bold = bool(wound or place.loss) and not lines
        size = TEXT if font(TEXT, bold).getlength(text) <= CAPTION_WIDTH and colour != SKY else TEXT - 3
        lines.append((_text_mask(text, size, bold, CAPTION_WIDTH), colour))
    width, height = max(mask.width for mask, _ in lines), CAPTION_LINE * len(lines)

    away = region.anchor - region.label
    reach = max(abs(away.real) / (width / 2 + 8), abs(away.imag) / (height / 2 + 6), 1)
    line, (left, top) = leader(region.label + away / reach, region)
    image.paste(POINTER, (left, top + STAGE_TOP), line)

    first = region.label.imag + STAGE_TOP - (height - CAPTION_LINE) / 2
    for row, (mask, colour) in enumerate(lines):
        _put(image, mask, region.label.real - mask.width / 2, first + row * CAPTION_LINE, colour)


@lru_cache(maxsize=1)
def _legend(severities: tuple[tuple[Severity, str], ...]) -> Image.Image:
    image = Image.new("RGB", (WIDTH, LEGEND), RAISED)
    swatch = Region("", "", (curve("0,0! 28,0! 28,24! 0,24!", closed=True),), 0)
    shades = [(sprite(swatch, worst, True)[0], text) for worst, text in severities if worst != "missing"]
    names: tuple[Mark, ...] = ("bleeding", "armour", "severed", "threshold")
    for y, row in ((24, shades), (62, [(mark(name, SHIELD), str(name)) for name in names])):
        for x, (icon, text) in zip(LEGEND_COLUMNS, row, strict=True):
            _put(image, icon, x + 19 - icon.width / 2, y)
            _put(image, _text_mask(text, 21, False, 160), x + 41, y, MUTED)
    _put(image, mark("critical", 26), LEGEND_COLUMNS[-1] + 6, 24)
    return image


def _gauge(image: Image.Image, gauge: Gauge, y: int) -> None:
    draw, length = ImageDraw.Draw(image), BAR_RIGHT - BAR_LEFT
    _put(image, _text_mask(gauge.name, 24, False, BAR_LEFT - EDGE - 8), EDGE, y, INK)
    size = 22 if gauge.steps else 24
    reading = _text_mask(gauge.reading, size, not gauge.steps, WIDTH - BAR_RIGHT - EDGE - 8)
    _put(image, reading, WIDTH - EDGE - reading.width, y, INK)
    draw.rectangle((BAR_LEFT, y - 9, BAR_RIGHT, y + 9), RAISED, LINE)
    if gauge.level > 0:
        draw.rectangle((BAR_LEFT, y - 9, BAR_LEFT + length * gauge.level, y + 9), GAUGE_COLOURS.get(gauge.id, MUTED))
    for step in range(1, gauge.steps):
        x = BAR_LEFT + length * step // gauge.steps
        draw.rectangle((x - 3, y - 9, x + 3, y + 9), PANEL)
    for threshold in gauge.thresholds:
        x = round(BAR_LEFT + length * threshold.at)
        draw.rectangle((x - 3, y - 9, x + 2, y + 9), PANEL)
        draw.rectangle((x - 1, y - 13, x, y + 13), INK)
        if threshold.downs:
            draw.polygon(((x - 7, y - 19), (x + 6, y - 19), (x, y - 10)), INK)
