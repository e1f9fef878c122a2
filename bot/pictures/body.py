"""Draws the body diagram."""

from io import BytesIO

from PIL import Image, ImageDraw

from bot.pictures.body_spec import BodyPicture


def draw_body(spec: BodyPicture) -> bytes:
    image, out = Image.new("RGB", (360, 200)), BytesIO()
    ImageDraw.Draw(image).text((8, 8), spec.alt.replace(". ", "\n"))
    image.save(out, "PNG")
    return out.getvalue()
