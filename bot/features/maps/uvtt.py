"""Reads Universal VTT exports (.dd2vtt, .df2vtt, .uvtt). Their lengths are in squares."""

import json
from base64 import b64decode
from itertools import pairwise
from math import dist, isclose
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError, model_validator

from rules.util.refusal import Refusal
from rules.util.terms import Square
from rules.util.walls import UNIT, Door, Segment

EXPORT_AGAIN = "Export it again as Universal VTT, or upload its picture."
MARGIN = 2  # squares round the map, beyond which a wall is cut off
WIDEST_LEAF = 0.75  # of a square, for half of a double door

Length = Annotated[float, Field(ge=-1e9, le=1e9)]


class _Part(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class Point(BaseModel):
    x: Length
    y: Length


Lines = Annotated[list[Annotated[list[Point], Field(fail_fast=True)]], Field(fail_fast=True)]


class Resolution(_Part):
    map_size: Point | None = None
    map_origin: Point = Point(x=0, y=0)
    pixels_per_grid: Length = 0


class Portal(_Part):
    bounds: Annotated[list[Point], Field(min_length=2, fail_fast=True)]
    closed: bool = True


class Export(_Part):
    resolution: Resolution = Resolution()
    line_of_sight: Lines = []
    objects_line_of_sight: Lines = []
    portals: Annotated[list[Portal], Field(fail_fast=True)] = []
    image: str = ""

    def size(self, pixels: tuple[int, int] | None) -> tuple[float, float] | None:
        """Return the size in squares, if the export gives it, or gives the scale of its picture."""
        given, scale = self.resolution.map_size, self.resolution.pixels_per_grid
        if given and min(given.x, given.y) >= 1:
            return given.x, given.y
        return (pixels[0] / scale, pixels[1] / scale) if pixels and scale >= 1 else None

    def take_picture(self) -> bytes:
        """Decode the picture, and let go of its text, which may be tens of megabytes."""
        text, self.image = self.image.rpartition(",")[2], ""  # some write it as a data: address
        if "." in text:  # not base64 but a file's name or a link, which is never followed
            return b""
        try:
            return b64decode(text + "==")
        except ValueError:
            raise Refusal("invalid", f"The picture in that export is damaged. {EXPORT_AGAIN}") from None

    def walls(self, corner: Square, width: int, height: int) -> list[Segment]:
        """Return the walls of a part of the map, measured from its corner. A cropped export has many more."""
        lines = (pair for line in self.line_of_sight + self.objects_line_of_sight for pair in pairwise(line))
        return list(dict.fromkeys(filter(None, (_clipped(self._line(*ends, corner), width, height) for ends in lines))))

    def doors(self, corner: Square, width: int, height: int) -> list[Door]:
        """Return the doors whose middle is on a part of the map, numbered as one reads."""
        found: dict[Segment, bool] = {}
        for portal in self.portals:
            x1, y1, x2, y2 = whole = self._line(portal.bounds[0], portal.bounds[-1], corner)
            is_on_map = 0 <= x1 + x2 <= 2 * width * UNIT and 0 <= y1 + y2 <= 2 * height * UNIT
            if is_on_map and (line := _clipped(whole, width, height)):
                found[line] = portal.closed or found.get(line, False)  # a door's frame may be a portal too
        found = _with_leaves_joined(found)
        lines = sorted(found, key=lambda line: ((line[1] + line[3]) // (2 * UNIT), line[0] + line[2]))
        return [Door(number, line, "shut" if found[line] else "open") for number, line in enumerate(lines, 1)]

    def _line(self, a: Point, b: Point, corner: Square) -> Segment:
        left, top = self.resolution.map_origin.x + corner[0], self.resolution.map_origin.y + corner[1]
        first, last = sorted((round((end.x - left) * UNIT), round((end.y - top) * UNIT)) for end in (a, b))
        return (*first, *last)


def _with_leaves_joined(doors: dict[Segment, bool]) -> dict[Segment, bool]:
    """Make one door of two narrow ones that meet in a line, since the same step would have to open both."""
    joined, starts = dict(doors), {line[:2]: line for line in doors if _length(line) < WIDEST_LEAF}
    for first in starts.values():
        if (second := starts.get(first[2:])) and first in joined and second in joined:
            whole = (*first[:2], *second[2:])
            if isclose(_length(whole), _length(first) + _length(second), rel_tol=0.01):
                joined[whole] = joined.pop(first) | joined.pop(second)
    return joined


def _length(line: Segment) -> float:
    return dist(line[:2], line[2:]) / UNIT


def _clipped(line: Segment, width: int, height: int) -> Segment | None:
    """Return a line without its parts that are far off the map, or None if it has no length or is wholly off it."""
    x1, y1, x2, y2 = line
    enters, leaves = 0.0, 1.0
    for start, end, side in (x1, x2, width), (y1, y2, height):
        if max(start, end) < 0 or min(start, end) > side * UNIT:
            return None
        if span := end - start:
            first, last = sorted(((-MARGIN * UNIT - start) / span, ((side + MARGIN) * UNIT - start) / span))
            enters, leaves = max(enters, first), min(leaves, last)
    if enters >= leaves or (x1, y1) == (x2, y2):
        return None
    wide, high = x2 - x1, y2 - y1
    return x1 + round(wide * enters), y1 + round(high * enters), x1 + round(wide * leaves), y1 + round(high * leaves)


def is_json(upload: bytes) -> bool:
    """Return whether a file opens with a brace, in any of the encodings that editors save in."""
    return upload[:1000].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"{")


def read(upload: bytes) -> Export:
    try:
        export = Export.model_validate(json.loads(upload, strict=False))
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise Refusal("invalid", f"I cannot read {where} in that export. {EXPORT_AGAIN}") from None
    except (ValueError, RecursionError):
        raise Refusal("invalid", f"That export is damaged or cut short. {EXPORT_AGAIN}") from None
    if not export.model_fields_set - {"image"}:
        raise Refusal("invalid", f"That file is JSON, but it has no map that I can read. {EXPORT_AGAIN}")
    return export
