"""A GM's picture of the map, scaled and under a light grid.

Pillow lets go of the interpreter while it decodes and scales, so a thread that does this does not hold the event loop.
"""

from io import BytesIO
from threading import Lock

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw

from rules.model.marks import Art

BYTES_KEPT = 48 * 2**20  # of scaled art. The largest takes 24 MiB
GRID = ((-1, (0, 0, 0, 70)), (0, (255, 255, 255, 60)))  # a dark line beside a light one, so one shows on any art


@cached(
    LRUCache(BYTES_KEPT, getsizeof=lambda image: 4 * image.width * image.height),
    key=lambda art, columns, rows, cell, encoded: (art, columns, rows, cell),
    lock=Lock(),
)
def gridded(art: Art, columns: int, rows: int, cell: int, encoded: bytes) -> Image.Image:
    """Return the art's first columns and rows, at `cell` pixels to a square. It is shared, so do not draw on it."""
    image = Image.open(BytesIO(encoded)).convert("RGB")
    box = 0, 0, image.width * columns / art.width, image.height * rows / art.height
    image = image.resize((columns * cell, rows * cell), Image.Resampling.HAMMING, box)
    draw = ImageDraw.Draw(image, "RGBA")
    for shift, colour in GRID:
        for x in range(shift, image.width, cell):
            draw.line((x, 0, x, image.height), colour)
        for y in range(shift, image.height, cell):
            draw.line((0, y, image.width, y), colour)
    return image
