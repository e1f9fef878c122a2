"""Any picture, as a PNG. Importing this loads Pillow."""

from bot.pictures.body import draw_body
from bot.pictures.chart import draw_chart
from bot.pictures.map import draw_map
from bot.pictures.portrait_spec import NO_FACES, Faces
from bot.pictures.spec import Picture


def draw(picture: Picture, faces: Faces = NO_FACES) -> bytes:
    match picture.kind:
        case "body":
            return draw_body(picture)
        case "map":
            return draw_map(picture, faces)
        case "chart":
            return draw_chart(picture)
