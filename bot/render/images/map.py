"""Draws the map, at twice the width of a phone."""

from collections import Counter
from functools import partial
from itertools import product

from PIL import Image, ImageDraw

from bot.framework.messages.pictures import Faces, Ground, MapPicture, Token, View, Zone
from bot.render.images.art import gridded
from bot.render.images.barriers import DOOR_COLOURS, barrier_icon, door_plate, draw_barriers
from bot.render.images.canvas import INK, MUTED, PANEL, blend, fit, font, jpeg, legible, panel, png
from bot.render.images.tiles import FLOOR, MOVE, SHADED, SPRINT, Texture, tile
from bot.render.images.tokens import ROLE_LOOKS, colour_of, goal_marker, legend_icon, token, wound_marks
from rules.util.grid import column_name
from rules.util.terms import Square
from rules.util.walls import UNIT, unpacked

WIDTH, GUTTER, MARGIN = 720, 36, 8
LARGEST_CELL = 72
SMALLEST_CELL = 26  # the whole of a large map makes a larger picture, to be zoomed into
KEY_CELL, KEY_LINE, KEY_TEXT, KEY_GAP = 28, 38, 22, 22
WALL = blend(MUTED, PANEL, 0.72)  # for a stored picture that has only `walls`

Key = tuple[Image.Image, str]


def draw_map(spec: MapPicture, faces: Faces, art: bytes | None = None) -> bytes:
    view = spec.part or View(width=spec.width, height=spec.height)
    cell = max(SMALLEST_CELL, min(LARGEST_CELL, (WIDTH - GUTTER - MARGIN) // max(view.width, view.height)))
    width, bottom = max(WIDTH, GUTTER + cell * view.width + MARGIN), GUTTER + cell * view.height
    edge = (width + GUTTER - MARGIN - cell * view.width) // 2
    left, top = edge - view.left * cell, GUTTER - view.top * cell  # where A1 would be
    shown = [each for each in spec.tokens if view.shows(each.at)]
    keys = _wrap(_legend(spec), width)
    image = panel(width, bottom + 2 * MARGIN + KEY_LINE * (keys[-1][1] + 1 if keys else 0))
    image.paste(_board(spec, view, cell, art), (edge, GUTTER))
    draw = ImageDraw.Draw(image)

    columns, rows = ({each.at[axis] for each in shown if each.to_act} for axis in (0, 1))
    size = min(24, cell - 6)
    for x in view.columns:
        at, name = (left + (x + 0.5) * cell, GUTTER / 2 + 1), column_name(x)
        letters = font(size if len(name) == 1 else min(size, cell * 5 // 9), x in columns)
        draw.text(at, name, INK if x in columns else MUTED, letters, "mm")
    for y in view.rows:
        at = edge - GUTTER / 2, top + (y + 0.5) * cell
        draw.text(at, str(y + 1), INK if y in rows else MUTED, font(size, y in rows), "mm")

    crowds, placed = Counter(each.at for each in shown), Counter[Square]()
    tags = []
    for each in sorted(shown, key=lambda each: (each.posture == "standing", each.to_act)):
        across, down, size = each.at[0] + 0.5, each.at[1] + 0.5, cell
        if crowds[each.at] > 1:  # someone has fallen here, so they share the square along its diagonal
            shift = 0.44 * placed[each.at] / (crowds[each.at] - 1) - 0.22
            across, down, size = across + shift, down + shift, max(22, cell * 2 // 3)
            placed[each.at] += 1
        x, y = left + round(across * cell), top + round(down * cell)
        face = faces.get(each.portrait) if each.portrait else None
        if each.in_goal:
            _centre(image, goal_marker(size), x, y)
        _centre(image, token(size, each.look, each.posture, each.hurt, each.bleeding, each.to_act, face), x, y)
        if face:
            tags.append((each, x, y, size))
        else:
            _label(draw, each, x, y, size)
    for tag in tags:  # after all the tokens, so that no neighbour covers one
        _tag(draw, *tag)
    for each, x, y, size in tags:
        _centre(image, wound_marks(size, each.hurt, each.bleeding), x, y)
    for door in spec.doors:  # over the tokens, since a door matters most when someone stands at it
        x1, y1, x2, y2 = door.line
        x, y = left + (x1 + x2) * cell // (2 * UNIT), top + (y1 + y2) * cell // (2 * UNIT)
        if edge <= x <= edge + cell * view.width and GUTTER <= y <= bottom:
            _centre(image, door_plate(max(15, cell // 2), door.state, str(door.number)), x, y)

    for x, line, (icon, text) in keys:
        y = bottom + MARGIN + 2 + KEY_LINE * line + KEY_LINE // 2
        _centre(image, icon, x + KEY_CELL // 2, y)
        draw.text((x + KEY_CELL + 8, y), text, INK, font(KEY_TEXT), "lm")
    return jpeg(image) if art else png(image)


def _board(spec: MapPicture, view: View, cell: int, art: bytes | None) -> Image.Image:
    """Draw the squares in view, with all that lies under the tokens."""
    board = panel(view.width * cell, view.height * cell)
    left, top = corner = -view.left * cell, -view.top * cell
    painted = View(width=0, height=0)
    if art and spec.art:
        painted = View(width=min(spec.art.width, spec.width), height=min(spec.art.height, spec.height))
        board.paste(gridded(spec.art, painted.width, painted.height, cell, art), corner)
    floors = dict.fromkeys(spec.reach.sprint, SPRINT) | dict.fromkeys(spec.reach.move, MOVE)
    textures = {square: texture for ground, texture in _textures(spec) for square in ground.squares}
    risky, shots = set(spec.reach.risky), set(spec.reach.shots)
    for x, y in product(view.columns, view.rows):
        on_art = x < painted.width and y < painted.height
        if not on_art or (x, y) in floors or (x, y) in textures:
            # Alternate columns are shaded, to lead the eye to their letters.
            floor = floors.get((x, y), FLOOR if x % 2 else SHADED)
            square = tile(cell, floor, textures.get((x, y)), (x, y) in risky, (x, y) in shots, on_art)
            board.paste(square, (left + x * cell, top + y * cell), square if on_art else None)
    for nth, zone in enumerate(spec.zones):
        shared = sum(not set(zone.squares).isdisjoint(earlier.squares) for earlier in spec.zones[:nth])
        _outline(board, zone, cell, corner, shared)
    draw_barriers(board, unpacked(spec.thin_walls), spec.doors, cell, corner)
    return board


def _textures(spec: MapPicture) -> list[tuple[Ground, Texture]]:
    walls = Ground(name="wall", pattern="solid", colour=f"#{bytes(WALL).hex()}", squares=spec.walls)
    found: list[tuple[Ground, Texture]] = []
    for ground in spec.grounds or ([walls] if spec.walls else []):
        taken = {texture.letter for _, texture in found if texture.pattern == ground.pattern}
        letters = ["", *filter(str.isalnum, legible(ground.name).upper()), str(len(found))]
        found.append((ground, Texture(ground.pattern, ground.colour, next(e for e in letters if e not in taken))))
    return found


def _outline(image: Image.Image, zone: Zone, cell: int, corner: tuple[int, int], nth: int = 0) -> None:
    """Outline a goal's squares, inside the lines of `nth` overlapping zones. White dashes show without colour."""
    draw, inside, width = ImageDraw.Draw(image), set(zone.squares), max(4, cell // 9)
    near = min(nth * (width + 1), cell // 3)
    far = cell - 1 - near
    edges = {
        (0, -1): (0, near, cell - 1, near + width - 1),
        (0, 1): (0, far - width + 1, cell - 1, far),
        (-1, 0): (near, 0, near + width - 1, cell - 1),
        (1, 0): (far - width + 1, 0, far, cell - 1),
    }
    places = {(x, y): (corner[0] + x * cell, corner[1] + y * cell) for x, y in zone.squares}
    boxes = [
        (left + box[0], top + box[1], left + box[2], top + box[3])
        for (x, y), (left, top) in places.items()
        for (across, down), box in edges.items()
        if (x + across, y + down) not in inside
    ]
    for colour, halo in ((PANEL, 2), (colour_of(zone.side), 0)):
        for left, top, right, foot in boxes:
            draw.rectangle((left - halo, top - halo, right + halo, foot + halo), colour)
    for left, top, right, foot in boxes:
        across, down = (cell // 4, 0) if right - left > foot - top else (0, cell // 4)
        draw.rectangle((left + across, top + down, right - across, foot - down), INK)
    # The side's shape, at both ends of each patch. It is too small to be taken for a combatant.
    seal = token(max(15, cell * 2 // 5), zone.side)
    for (x, y), (left, top) in places.items():
        for step, inset in ((-1, near + width), (1, far - width)):
            if (x + step, y) not in inside and (x, y + step) not in inside:
                _centre(image, seal, left + inset, top + inset)


def _zone_icon(zone: Zone) -> Image.Image:
    icon = panel(KEY_CELL + 10, KEY_CELL + 10)
    _outline(icon, zone.model_copy(update={"squares": ((0, 0),)}), KEY_CELL, (5, 5))
    return icon


def _centre(image: Image.Image, sprite: Image.Image, x: int, y: int) -> None:
    image.paste(sprite, (x - sprite.width // 2, y - sprite.height // 2), sprite if sprite.mode == "RGBA" else None)


def _tag(draw: ImageDraw.ImageDraw, who: Token, x: int, y: int, cell: int) -> None:
    """Draw a portrait's label, in the corner that neither the pips nor the drop of blood take."""
    size = max(13, cell * 3 // 8)
    letters = font(size, bold=True)
    left, top = x - cell // 2 - 1, y - cell // 2
    right, bottom = left + round(letters.getlength(who.label)) + size // 4 + 1, top + size + 1
    draw.rounded_rectangle((left, top, right, bottom), size // 4, colour_of(who.look), PANEL)
    draw.text(((left + right + 1) / 2, (top + bottom + 1) / 2), who.label, PANEL, letters, "mm")


def _label(draw: ImageDraw.ImageDraw, who: Token, x: int, y: int, cell: int) -> None:
    size = max(20, cell * 11 // 20) if len(who.label) == 1 else max(16, cell * 11 // 25)
    ink = {"standing": PANEL, "out": colour_of(who.look), "dead": INK}[who.posture]
    draw.text((x, y - 1 if who.hurt else y), who.label, ink, font(size, bold=True), "mm")


def _legend(spec: MapPicture) -> list[Key]:
    """Return an icon and a caption for each thing that is on this map."""
    short = partial(fit, face=font(KEY_TEXT), width=260)
    keys = [(token(KEY_CELL, side), short(name)) for side, name in spec.sides.items()]
    keys += [(token(KEY_CELL, role), role) for role in ROLE_LOOKS if any(each.role == role for each in spec.tokens)]
    if acting := next((each for each in spec.tokens if each.to_act), None):
        keys.append((token(KEY_CELL - 4, acting.side, to_act=True), "to act"))
    keys += [(legend_icon(KEY_CELL, pips), text) for pips, text in sorted(spec.hurts.items())]
    if any(each.bleeding for each in spec.tokens):
        keys.append((legend_icon(KEY_CELL, 0), "bleeding"))
    for posture, text in (("out", "down or out"), ("dead", "dead")):
        if fallen := next((each for each in spec.tokens if each.posture == posture), None):
            keys.append((token(KEY_CELL, fallen.look, posture), text))
    keys += [(_zone_icon(zone), f"goal of {short(zone.name)}") for zone in spec.zones]
    if any(each.in_goal for each in spec.tokens):
        keys.append((goal_marker(KEY_CELL - 4), "named in a goal"))
    keys += [(tile(KEY_CELL + 4, FLOOR, texture), short(ground.name)) for ground, texture in _textures(spec)]
    if spec.thin_walls:
        keys.append((barrier_icon(KEY_CELL, None), "thin wall"))
    states = {door.state for door in spec.doors}
    keys += [(barrier_icon(KEY_CELL, state), f"{state} door") for state in DOOR_COLOURS if state in states]
    reach = spec.reach
    marks = [
        (reach.move, tile(KEY_CELL, MOVE), f"{reach.label} can move"),
        (reach.sprint, tile(KEY_CELL, SPRINT), f"{reach.label} can sprint"),
        (reach.risky, tile(KEY_CELL, risky=True), "draws a free attack"),
        (reach.shots, tile(KEY_CELL, shot=True), f"clear shot past {short(reach.screen)}"),
    ]
    return keys + [(icon, text) for squares, icon, text in marks if squares]


def _wrap(keys: list[Key], room: int) -> list[tuple[int, int, Key]]:
    """Lay out the legend in lines. Return each key with its left edge and its line number."""
    placed, x, line = [], GUTTER, 0
    for key in keys:
        width = KEY_CELL + 8 + round(font(KEY_TEXT).getlength(key[1]))
        if x + width > room - MARGIN:
            x, line = GUTTER, line + 1
        placed.append((x, line, key))
        x += width + KEY_GAP
    return placed
