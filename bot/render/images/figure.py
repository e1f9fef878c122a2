"""The drawn figures, and the curves that they are made of. A point is a complex number, so that it turns easily."""

import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Literal

from rules.util.terms import Data, Hand

STAGE = (720, 520)
MIDDLE = STAGE[0] / 2
STEPS = 6  # straight pieces between two points of a curve

Curve = tuple[complex, ...]


@dataclass(frozen=True, eq=False)  # hashed by identity, which keeps the caches of its pictures quick
class Region:
    id: str
    kind: str
    shapes: tuple[Curve, ...]
    anchor: complex
    label: complex = 0
    lines: tuple[Curve, ...] = ()
    spots: tuple[Curve, ...] = ()
    side: Hand | None = None
    spare: bool = False

    def moved(self, move: Callable[[complex], complex]) -> "Region":
        def each(curves: tuple[Curve, ...]) -> tuple[Curve, ...]:
            return tuple(tuple(map(move, curve)) for curve in curves)

        return replace(
            self,
            shapes=each(self.shapes),
            lines=each(self.lines),
            spots=each(self.spots),
            anchor=move(self.anchor),
            label=move(self.label),
        )


class _Drawing(Data):
    """A region as figures.toml gives it."""

    id: str
    kind: str
    anchor: str
    label: str
    side: Hand | None = None
    spare: bool = False
    mirror: Literal["whole", "pair"] | None = None
    shapes: list[str] = []
    lines: list[str] = []
    spots: list[str] = []
    tube: str | None = None


def bounds(regions: Iterable[Region]) -> tuple[complex, complex]:
    """Return the top left and bottom right corners of the box around the regions."""
    points = [point for region in regions for shape in region.shapes for point in shape]
    across, down = [point.real for point in points], [point.imag for point in points]
    return complex(min(across), min(down)), complex(max(across), max(down))


def fitted(regions: list[Region], middle: complex, width: float, height: float) -> list[Region]:
    low, high = bounds(regions)
    scale = min(width / (high - low).real, height / (high - low).imag)
    return [region.moved(lambda point: middle + (point - (low + high) / 2) * scale) for region in regions]


def flip(point: complex) -> complex:
    return -point.conjugate()


def _point(text: str) -> complex:
    across, down = text.rstrip("!").split(",")[:2]
    return complex(float(across), float(down))


def _spline(knots: list[tuple[complex, bool]], *, closed: bool) -> Curve:
    """Return a Catmull-Rom curve through the knots. Each knot is a point, and whether it is a sharp corner."""
    padded = [knots[-1], *knots, *knots[:2]] if closed else [knots[0], *knots, knots[-1]]
    points = []
    for index in range(len(padded) - 3):
        (before, _), (start, sharp_start), (end, sharp_end), (after, _) = padded[index : index + 4]
        leaving = end - start if sharp_start else (end - before) / 2
        arriving = end - start if sharp_end else (after - start) / 2
        for step in range(STEPS):
            t = step / STEPS
            bend = t * (1 - t) * ((1 - t) * leaving - t * arriving)
            points.append(start + (end - start) * t * t * (3 - 2 * t) + bend)
    return (*points, padded[-2][0])


def curve(text: str, *, closed: bool = False, whole: bool = False) -> Curve:
    """Read a curve such as "0,0! 5,9", where "!" marks a corner. `whole` adds the mirror image of a half shape."""
    knots = [(_point(word), word.endswith("!")) for word in text.split()]
    if whole:
        knots += [(flip(point), sharp) for point, sharp in knots[-2:0:-1]]
    return _spline(knots, closed=closed)


def tube(text: str) -> tuple[Curve, tuple[Curve, ...]]:
    """Read a spine of "x,y,radius" points. Return the outline around it, and the bands across it."""
    spine = curve(text)
    radii = _spline([(float(word.split(",")[2]), False) for word in text.split()], closed=False)
    one, other, bands = [], [], []
    for index, (point, radius) in enumerate(zip(spine, radii, strict=True)):
        ahead = spine[min(index + 1, len(spine) - 1)] - spine[max(index - 1, 0)]
        ahead *= radius / abs(ahead)
        one.append(point + ahead * 1j)
        other.append(point - ahead * 1j)
        if index % 2:
            bands.append(tuple(point + ahead * offset for offset in (0.9j, 0.12 + 0.5j, 0.15 + 0.1j)))
    return (*one, *reversed(other), one[0]), tuple(bands)


def _regions(drawing: _Drawing) -> list[Region]:
    whole = drawing.mirror == "whole"
    shapes = tuple(curve(text, closed=True, whole=whole) for text in drawing.shapes)
    lines = tuple(curve(text) for text in drawing.lines)
    spots = tuple(curve(text, closed=True) for text in drawing.spots)
    if drawing.tube:
        outline, bands = tube(drawing.tube)
        shapes, lines = (outline, *shapes), lines + bands
    anchor, label = _point(drawing.anchor), _point(drawing.label)
    region = Region(drawing.id, drawing.kind, shapes, anchor, label, lines, spots, drawing.side, drawing.spare)
    if drawing.mirror is None:
        return [region]
    twin = region.moved(flip)
    if whole:
        found = [replace(region, lines=lines + twin.lines, spots=spots + twin.spots)]
    else:  # the figure faces the reader, so its right is on their left
        found = [replace(twin, id=f"right_{twin.id}", side="right"), replace(region, id=f"left_{twin.id}", side="left")]
    return [each.moved(lambda point: point + MIDDLE) for each in found]


def _load() -> dict[str, dict[str, Region]]:
    """Read figures.toml into each figure's regions by id, from back to front."""
    drawings = tomllib.loads((files("bot.render.images") / "figures.toml").read_text("utf-8"))
    return {
        name: {region.id: region for row in rows for region in _regions(_Drawing.model_validate(row))}
        for name, rows in drawings.items()
    }


FIGURES = _load()
