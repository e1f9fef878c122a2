"""What every picture shares: the font, the palette and the encoding."""

import unicodedata
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from anyascii import anyascii
from PIL import Image, ImageFont

Colour = tuple[int, int, int]

# The panel is opaque, so a picture looks the same on Discord's dark and light themes.
PANEL: Colour = (27, 30, 38)
RAISED: Colour = (42, 46, 57)
LINE: Colour = (72, 78, 94)
MUTED: Colour = (165, 172, 188)
INK: Colour = (242, 243, 247)
# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
SKY: Colour = (86, 180, 233)
BLUE: Colour = (0, 114, 178)
GREEN: Colour = (0, 158, 115)
YELLOW: Colour = (240, 228, 66)
ORANGE: Colour = (230, 159, 0)
VERMILION: Colour = (213, 94, 0)
PINK: Colour = (204, 121, 167)

_FONTS = Path(__file__).with_name("fonts")
_NO_GLYPH = "\U0010ffff"


@cache
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    """Load the font with Pillow's basic layout, which is quick and the same on every machine."""
    path = _FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _can_draw(character: str) -> bool:
    if unicodedata.bidirectional(character) in ("R", "AL", "AN") or unicodedata.category(character)[0] in "CM":
        return False  # the basic layout neither reorders nor shapes
    faces = font(16), font(16, bold=True)
    return all(bytes(face.getmask(character)) != bytes(face.getmask(_NO_GLYPH)) for face in faces)


def legible(text: str) -> str:
    """Put text on one line, with whatever the font or the layout cannot draw turned into Latin letters."""
    characters = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(each if _can_draw(each) else anyascii(each) for each in characters).strip()


def fit(text: str, face: ImageFont.FreeTypeFont, width: float) -> str:
    """Make text legible, and cut it with an ellipsis if it is wider than `width`."""
    text = legible(text)
    if face.getlength(text) <= width:
        return text
    while text and face.getlength(f"{text}…") > width:
        text = text[:-1]
    return f"{text.rstrip()}…"


def blend(colour: Colour, ground: Colour, share: float) -> Colour:
    """Mix two colours: `share` of the first, and the rest of the second."""
    red, green, blue = (round(top * share + under * (1 - share)) for top, under in zip(colour, ground, strict=True))
    return red, green, blue


def panel(width: int, height: int) -> Image.Image:
    return Image.new("RGB", (width, height), PANEL)


def png(image: Image.Image) -> bytes:
    """Encode an image at the quickest setting, at which flat colours still pack well."""
    buffer = BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def jpeg(image: Image.Image) -> bytes:
    """Encode a painted image, which as a PNG would be slow and large. Colour keeps its detail, for the tokens' sake."""
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=85, subsampling=0)
    return buffer.getvalue()
