"""Draws any picture as a PNG. Importing this loads Pillow."""

from bot.framework.messages.pictures import NO_FACES, Faces, Picture
from bot.render.images.body import draw_body
from bot.render.images.chart import draw_chart
from bot.render.images.map import draw_map


def draw(picture: Picture, faces: Faces = NO_FACES) -> bytes:
    match picture.kind:
        case "body":
            return draw_body(picture)
        case "map":
            return draw_map(picture, faces)
        case "chart":
            return draw_chart(picture)
