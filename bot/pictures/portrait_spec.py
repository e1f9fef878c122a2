"""A portrait as a post holds it, and the limits on an upload. Importing this does not load Pillow."""

from collections.abc import Mapping
from types import MappingProxyType

from rules.basics.terms import Data

SIDE = 128  # pixels, as it is stored
MAX_MEGABYTES = 10
MAX_BYTES = MAX_MEGABYTES * 2**20  # as Discord counts them
MAX_MEGAPIXELS = 25
MAX_JPEG_MEGAPIXELS = 65  # phones take 50, and a JPEG can be decoded at an eighth of its size


class Portrait(Data):
    """Where to look for one when the post is sent. There may be none."""

    owner: int
    key: str
    guild: int | None = None  # needed only in a channel that may never have had an encounter


Faces = Mapping[Portrait, bytes]  # the PNGs of those that were found
NO_FACES: Faces = MappingProxyType({})
