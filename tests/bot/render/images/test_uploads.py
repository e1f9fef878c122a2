"""Pictures as cameras and paint programs really save them."""

import io

import pytest
from PIL import ExifTags, Image

from bot.render.images.portrait import BACKDROP, shrink
from rules.util.refusal import Refusal


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def flat(mode, colour, size=(300, 200)):
    return Image.new(mode, size, colour)


@pytest.mark.parametrize(
    ("upload", "colour"),
    [
        (saved(flat("CMYK", (0, 255, 255, 0)), "JPEG"), (255, 0, 0)),
        (saved(flat("I;16", 0x4040), "PNG"), (64, 64, 64)),
        (saved(flat("RGBA", (9, 9, 9, 0)), "PNG"), BACKDROP),
        (saved(flat("RGB", "red", (1, 1)), "WEBP"), (255, 0, 0)),
        (saved(flat("RGB", "red"), "GIF", save_all=True, append_images=[flat("RGB", "blue")]), (255, 0, 0)),
    ],
    ids=["CMYK", "16-bit", "transparent", "one pixel", "animated"],
)
def test_a_picture_becomes_a_small_square_in_its_own_colours(upload, colour):
    portrait = Image.open(io.BytesIO(shrink(upload)))
    assert portrait.size == (128, 128)
    assert portrait.convert("RGB").getpixel((64, 64)) == pytest.approx(colour, abs=4)


def test_a_phones_photo_is_turned_upright_and_loses_its_metadata():
    photo, exif = flat("RGB", "black", (200, 200)), Image.Exif()
    photo.paste("white", (0, 0, 100, 200))
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Ann"  # its left edge is the top
    portrait = Image.open(io.BytesIO(shrink(saved(photo, "JPEG", exif=exif, icc_profile=b"Ann's"))))
    assert [portrait.convert("L").getpixel(at) > 128 for at in ((120, 8), (8, 120))] == [True, False]
    assert portrait.info == {} and not portrait.getexif()


@pytest.mark.parametrize(
    ("upload", "reason"),
    [
        (b"", "Upload a PNG"),
        (saved(flat("RGB", "red"), "BMP"), "Upload a PNG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC.*JPEG"),
        *(
            (saved(Image.effect_noise((99, 99), 50), kind)[:2000], "cut short")
            for kind in ("PNG", "JPEG", "WEBP", "GIF")
        ),
        (saved(flat("1", 0, (5001, 5000)), "PNG")[:99], "25 megapixels"),  # only a header, so it was never decoded
    ],
    ids=["empty", "BMP", "HEIC", "half a PNG", "half a JPEG", "half a WebP", "half a GIF", "huge"],
)
def test_what_cannot_be_a_portrait_is_refused_with_the_cause(upload, reason):
    with pytest.raises(Refusal, match=reason):
        shrink(upload)
