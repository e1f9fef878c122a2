"""Makes an upload into a portrait."""

import struct
from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from bot.framework.messages.pictures import MAX_JPEG_MEGAPIXELS, MAX_MEGAPIXELS, SIDE
from bot.render.images.canvas import MUTED
from rules.util.refusal import Refusal

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
CENTRING = 0.5, 0.2  # in a tall picture, the face is near the top
BACKDROP = MUTED  # both dark and light lines show on it
UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

NO_PICTURE = "I cannot read that file as a picture. Upload a PNG, JPEG, WebP or GIF."
HEIC = "That photo is in HEIC format, which I cannot read. Save it as a JPEG, or upload a screenshot of it."
DAMAGED = "That picture is damaged or cut short. Save it again, or upload a screenshot of it."
TOO_MANY_PIXELS = (
    f"That picture has too many pixels. The limit is {MAX_MEGAPIXELS} megapixels, or {MAX_JPEG_MEGAPIXELS} for a JPEG. "
    "Make it smaller, or upload a screenshot of it."
)


def shrink(upload: bytes) -> bytes:
    """Return an upload's first frame as a small square PNG, the right way up and with no metadata."""
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as image:  # which reads only the header
            limit = MAX_JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else MAX_MEGAPIXELS
            if image.width * image.height > limit * 1_000_000:
                raise Refusal("limit", TOO_MANY_PIXELS)
            square = _square(image)
    except UnidentifiedImageError:
        raise Refusal("invalid", HEIC if upload[4:].startswith(HEIC_BRANDS) else NO_PICTURE) from None
    except Image.DecompressionBombError:
        raise Refusal("limit", TOO_MANY_PIXELS) from None
    except (OSError, SyntaxError, ValueError, EOFError):  # Pillow's decoders raise all of these
        raise Refusal("invalid", DAMAGED) from None
    portrait, buffer = Image.new("RGB", square.size, BACKDROP), BytesIO()
    portrait.paste(square, mask=square)
    portrait.quantize().save(buffer, "PNG", optimize=True)
    return buffer.getvalue()


def _square(image: Image.Image) -> Image.Image:
    image.draft(None, (2 * SIDE, 2 * SIDE))
    image.load()
    # Not ImageOps.exif_transpose, which writes all the tags back and fails on any of the wrong type.
    with suppress(KeyError, SyntaxError, ValueError, TypeError, struct.error):  # no orientation, or none readable
        image = image.transpose(UPRIGHT[image.getexif()[ExifTags.Base.Orientation]])
    if image.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
        image = image.point(lambda level: level / 257)
    return ImageOps.fit(image.convert("RGBA"), (SIDE, SIDE), Image.Resampling.LANCZOS, centering=CENTRING)
