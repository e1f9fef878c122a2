"""Draws any picture as a PNG, or a map with art as a JPEG. Importing this loads Pillow."""

from bot.framework.messages.pictures import NO_ART, NO_FACES, Artworks, Faces, Picture
from bot.render.images.body import draw_body
from bot.render.images.chart import draw_chart
from bot.render.images.map import draw_map


def draw(picture: Picture, faces: Faces = NO_FACES, artworks: Artworks = NO_ART) -> bytes:
    match picture.kind:
        case "body":
            return draw_body(picture)
        case "map":
            return draw_map(picture, faces, artworks.get(picture.art.digest) if picture.art else None)
        case "chart":
            return draw_chart(picture)
