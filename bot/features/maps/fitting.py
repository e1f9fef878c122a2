"""Cuts an uploaded picture to a map's squares, and makes it small enough to keep."""

from io import BytesIO

from PIL import Image

from bot.features.maps.sizing import Size
from bot.render.images.canvas import MUTED, PANEL
from bot.render.images.uploads import decoded, upright_size
from rules.util.terms import Square

MOST_BYTES = 250_000
LONGEST_SIDE = 2400  # pixels
FEWEST_TO_A_SQUARE, MOST_TO_A_SQUARE = 16, 128  # pixels
QUALITY = 70


def fitted(image: Image.Image, size: Size, corner: Square, width: int, height: int) -> bytes:
    """Return as WebP, with no metadata, exactly these squares of a picture that is `size` squares in all."""
    own = round(upright_size(image)[0] / size[0])
    scale = max(FEWEST_TO_A_SQUARE, min(own, MOST_TO_A_SQUARE, LONGEST_SIDE // max(width, height)))
    image = decoded(image, max(1, round(min(size) * scale)))
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    (left, top), across, down = corner, image.width / size[0], image.height / size[1]
    right, bottom = min(left + width, size[0]), min(top + height, size[1])  # the last square may be only partly there
    canvas = Image.new("RGB", (width * scale, height * scale), PANEL)
    box = left * across, top * down, min(image.width, right * across), min(image.height, bottom * down)
    target = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    # Band by band, since resizing a transparent picture would first copy all of it.
    bands = [image.getchannel(band).resize(target, Image.Resampling.BICUBIC, box, 1.5) for band in image.getbands()]
    part = Image.merge(image.mode, bands)
    canvas.paste(MUTED, (0, 0, *target))  # where it is transparent, both dark and light lines must show
    canvas.paste(part, mask=part if part.mode == "RGBA" else None)
    while True:
        canvas.save(buffer := BytesIO(), "WEBP", quality=QUALITY, method=2)
        if buffer.tell() <= MOST_BYTES:
            return buffer.getvalue()
        scale = int(scale * 0.95 * (MOST_BYTES / buffer.tell()) ** 0.5)
        canvas = canvas.resize((width * scale, height * scale), Image.Resampling.LANCZOS)
