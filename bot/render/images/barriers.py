"""Thin walls and doors on the map. Each has a dark edge, to show on light art too, and is told by its shape."""

from collections.abc import Iterable
from functools import lru_cache

from PIL import Image, ImageDraw

from bot.render.images.canvas import GREEN, INK, PANEL, Colour, blend, font, panel
from rules.util.walls import UNIT, Door, DoorState, Segment

SMOOTHING = 3
DOOR_COLOURS: dict[DoorState, Colour] = {"open": blend(GREEN, INK, 0.6), "shut": INK, "locked": (200, 50, 30)}
POST = 0.16  # of an open door's width, at each end


def draw_barriers(
    board: Image.Image, walls: Iterable[Segment], doors: Iterable[Door], cell: int, corner: tuple[int, int]
) -> None:
    """Draw walls, and doors without their numbers. `corner` is where A1 would be on the board."""
    draw, scale, (left, top) = ImageDraw.Draw(board), cell / UNIT, corner

    def stroke(segments: Iterable[Segment], colour: Colour, width: int) -> None:
        placed = ((left + a * scale, top + b * scale, left + c * scale, top + d * scale) for a, b, c, d in segments)
        lines = [
            (a, b, c, d)
            for a, b, c, d in placed
            if (a >= 0 or c >= 0) and (b >= 0 or d >= 0) and min(a, c) <= board.width and min(b, d) <= board.height
        ]
        for ink, thickness in ((PANEL, width + 4), (colour, width)):
            for line in lines:
                draw.line(line, ink, thickness)

    stroke(walls, INK, max(3, cell // 12) | 1)
    for door in doors:
        stroke(_posts(door.line) if door.state == "open" else [door.line], DOOR_COLOURS[door.state], cell // 5 | 1)


def _posts(line: Segment) -> list[Segment]:
    x1, y1, x2, y2 = line
    across, down = round((x2 - x1) * POST), round((y2 - y1) * POST)
    return [(x1, y1, x1 + across, y1 + down), (x2 - across, y2 - down, x2, y2)]


@lru_cache(maxsize=256)
def door_plate(size: int, state: DoorState, text: str = "") -> Image.Image:
    """Draw a door's number: in a ring if it is open, on a plate if it is shut, and on a padlock if it is locked."""
    high, edge, colour = size * SMOOTHING, 2 * SMOOTHING, DOOR_COLOURS[state]
    letters = font(high * 9 // 10, bold=True)
    wide = max(high, round(letters.getlength(text)) + edge)
    image = Image.new("RGBA", (wide + 2 * edge, 2 * high + 2 * edge))
    draw, x, top = ImageDraw.Draw(image), image.width // 2, edge + high // 2
    if state == "locked":
        for ink, more in ((PANEL, edge), (INK, 0)):
            shackle = (x - high * 0.36 - more, edge - more, x + high * 0.36 + more, top + high // 2)
            draw.rounded_rectangle(shackle, high * 0.36 + more, outline=ink, width=high // 6 + 2 * more)
    radius = high // 2 if state == "open" else edge
    draw.rounded_rectangle((0, top - edge, image.width - 1, top + high + edge), radius + edge, PANEL)
    fill, ink = {"open": (PANEL, INK), "shut": (colour, PANEL), "locked": (colour, INK)}[state]
    draw.rounded_rectangle(
        (edge, top, edge + wide, top + high),
        radius,
        fill,
        INK if state == "locked" else colour,
        2 * SMOOTHING if state == "open" else SMOOTHING,
    )
    draw.text((x, top + high // 2), text, ink, letters, "mm")
    return image.reduce(SMOOTHING)


@lru_cache(maxsize=8)
def barrier_icon(cell: int, state: DoorState | None) -> Image.Image:
    """Draw a door for the legend, or with no state a wall."""
    icon, line = panel(cell + 6, cell + 6), (0, UNIT // 2, UNIT, UNIT // 2)
    draw_barriers(icon, [] if state else [line], [Door(0, line, state)] if state else [], icon.width, (0, 0))
    if state:
        plate = door_plate(cell // 2, state)
        icon.paste(plate, ((icon.width - plate.width) // 2, (icon.height - plate.height) // 2), plate)
    return icon
