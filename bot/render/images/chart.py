"""Draws the chart of a simulation, at twice the width of a phone."""

from PIL import ImageDraw

from bot.framework.messages.pictures import Bar, ChartPicture
from bot.render.images.canvas import INK, LINE, MUTED, ORANGE, PINK, RAISED, SKY, Colour, fit, font, legible, panel, png

WIDTH, MARGIN = 720, 24
BASELINE, TALLEST = 220, 124
RISKS_TOP, ROW = 336, 44
DEAD_LEFT, MAIMED_LEFT, TRACK = 196, 456, 164
PERCENT_WIDTH = 76  # the room before a track for its percentage
NAME_WIDTH = DEAD_LEFT - MARGIN - 10


def draw_chart(spec: ChartPicture) -> bytes:
    foot = RISKS_TOP + ROW * len(spec.risks)
    image = panel(WIDTH, foot + 56)
    draw = ImageDraw.Draw(image)
    _rounds(draw, spec.endings)
    for x, text, colour in (
        (MARGIN, "Risk of", INK),
        (DEAD_LEFT + PERCENT_WIDTH, "death", ORANGE),
        (MAIMED_LEFT + PERCENT_WIDTH, "maiming", PINK),
    ):
        draw.text((x, RISKS_TOP - 14), text, colour, font(26, bold=True), "ls")
    for number, row in enumerate(spec.risks):
        y = RISKS_TOP + ROW * number + ROW // 2
        draw.text((MARGIN, y), _name(row.name), INK, font(24), "lm")
        _bar(draw, row.dead, DEAD_LEFT, y, ORANGE)
        _bar(draw, row.maimed, MAIMED_LEFT, y, PINK)
    _whisker(draw, MARGIN, MARGIN + 36, foot + 26)
    draw.text((MARGIN + 48, foot + 26), "95% interval", MUTED, font(22), "lm")
    if spec.left_out:
        draw.text((WIDTH - MARGIN, foot + 26), f"{spec.left_out} more in the text", MUTED, font(22), "rm")
    return png(image)


def _name(name: str) -> str:
    """Fit a name to its column, but keep the number that tells creatures apart."""
    stem, _, number = legible(name).rpartition(" ")
    if not (stem and number.isdigit() and len(number) < 4):
        return fit(name, font(24), NAME_WIDTH)
    return f"{fit(stem, font(24), NAME_WIDTH - font(24).getlength(f' {number}'))} {number}"


def _rounds(draw: ImageDraw.ImageDraw, endings: dict[str, float]) -> None:
    draw.text((MARGIN, 44), "Round in which the fight ends", INK, font(26, bold=True), "ls")
    slot, most = (WIDTH - 2 * MARGIN) / len(endings), max(endings.values())
    half = min(slot / 2 - 5, 48)
    for number, (rounds, share) in enumerate(endings.items()):
        x, top = MARGIN + slot * (number + 0.5), BASELINE - round(TALLEST * share / most)
        draw.rectangle((x - half, top, x + half, BASELINE), SKY)
        draw.text((x, top - 8), f"{share:.0%}", INK, font(22), "ms")
        draw.text((x, BASELINE + 30), rounds, MUTED, font(22), "ms")
    draw.line((MARGIN, BASELINE + 1, WIDTH - MARGIN, BASELINE + 1), LINE, 2)


def _bar(draw: ImageDraw.ImageDraw, bar: Bar, column: int, y: int, colour: Colour) -> None:
    left = column + PERCENT_WIDTH
    draw.rectangle((left, y - 13, left + TRACK, y + 13), RAISED)
    if bar.value:
        draw.rectangle((left, y - 13, left + TRACK * bar.value, y + 13), colour)
    _whisker(draw, left + round(TRACK * bar.low), left + round(TRACK * bar.high), y)
    draw.text((left - 10, y), f"{bar.value:.0%}", INK, font(22, bold=True), "rm")


def _whisker(draw: ImageDraw.ImageDraw, low: int, high: int, y: int) -> None:
    for line in ((low, y, high, y), (low, y - 7, low, y + 7), (high, y - 7, high, y + 7)):
        draw.line(line, INK, 3)
