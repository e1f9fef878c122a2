"""Decodes a picture that someone has uploaded."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO

from PIL import ExifTags, Image, UnidentifiedImageError

from bot.framework.messages.pictures import MAX_JPEG_MEGAPIXELS
from rules.util.refusal import Refusal

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

HEIC = "That photo is in HEIC format, which I cannot read. Save it as a JPEG, or upload a screenshot of it."
DAMAGED = "That picture is damaged or cut short. Save it again, or upload a screenshot of it."


@contextmanager
def opened(upload: bytes, megapixels: int, no_picture: str) -> Iterator[Image.Image]:
    """Open a picture, with only its header read. Whatever goes wrong in decoding it becomes a refusal."""
    too_many_pixels = (
        f"That picture has too many pixels. The limit is {megapixels} megapixels, or {MAX_JPEG_MEGAPIXELS} for a JPEG. "
        "Make it smaller, or upload a screenshot of it."
    )
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as image:
            limit = MAX_JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else megapixels
            if image.width * image.height > limit * 1_000_000:
                raise Refusal("limit", too_many_pixels)
            yield image
    except UnidentifiedImageError:
        raise Refusal("invalid", HEIC if upload[4:].startswith(HEIC_BRANDS) else no_picture) from None
    except Image.DecompressionBombError:
        raise Refusal("limit", too_many_pixels) from None
    except (OSError, SyntaxError, ValueError, EOFError):  # Pillow's decoders raise all of these
        raise Refusal("invalid", DAMAGED) from None


def turn_of(image: Image.Image) -> Image.Transpose | None:
    """Return what puts a photo the right way up."""
    # Not ImageOps.exif_transpose, which writes all the tags back and fails on any of the wrong type.
    with suppress(KeyError, SyntaxError, ValueError, TypeError, struct.error):  # no orientation, or none readable
        return UPRIGHT[image.getexif()[ExifTags.Base.Orientation]]
    return None


def upright_size(image: Image.Image) -> tuple[int, int]:
    turns = Image.Transpose
    is_on_its_side = turn_of(image) in (turns.TRANSPOSE, turns.TRANSVERSE, turns.ROTATE_90, turns.ROTATE_270)
    return (image.height, image.width) if is_on_its_side else image.size


def decoded(image: Image.Image, least_side: int) -> Image.Image:
    """Return the first frame, the right way up. A JPEG may come out smaller, down to `least_side`."""
    image.draft(None, (least_side, least_side))
    image.load()
    if (turn := turn_of(image)) is not None:
        image = image.transpose(turn)
    if image.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
        image = image.point(lambda level: level / 257)
    return image
