"""Makes an upload into a portrait."""

from io import BytesIO

from PIL import Image, ImageOps

from bot.framework.messages.pictures import MAX_MEGAPIXELS, SIDE
from bot.render.images.canvas import MUTED
from bot.render.images.uploads import decoded, opened

CENTRING = 0.5, 0.2  # in a tall picture, the face is near the top
BACKDROP = MUTED  # both dark and light lines show on it
NO_PICTURE = "I cannot read that file as a picture. Upload a PNG, JPEG, WebP or GIF."


def shrink(upload: bytes) -> bytes:
    """Return an upload's first frame as a small square PNG, the right way up and with no metadata."""
    with opened(upload, MAX_MEGAPIXELS, NO_PICTURE) as image:
        whole = decoded(image, 2 * SIDE).convert("RGBA")
        square = ImageOps.fit(whole, (SIDE, SIDE), Image.Resampling.LANCZOS, centering=CENTRING)
    portrait, buffer = Image.new("RGB", square.size, BACKDROP), BytesIO()
    portrait.paste(square, mask=square)
    portrait.quantize().save(buffer, "PNG", optimize=True)
    return buffer.getvalue()
