"""Finds the figure for a body plan: a drawn one if it fits, or else one put together from their parts."""

from cmath import rect
from dataclasses import replace
from functools import lru_cache
from math import radians

from bot.framework.messages.pictures import Place
from bot.render.images.figure import FIGURES, MIDDLE, STAGE, Region, bounds, curve, fitted, flip, tube

BETWEEN_CAPTIONS = 330
CAPTION_INSET = 104

Figure = tuple[Region, ...]  # from back to front, each with the id of the location that it shows


def figure_for(places: tuple[Place, ...], thumbnail: int | None = None) -> Figure:
    """Return the figure for these locations, at full size or filling a square of side `thumbnail`."""
    bare = tuple(Place(id=each.id, kind=each.kind, role=each.role, side=each.side, core=each.core) for each in places)
    return _figure(bare, thumbnail)


@lru_cache(maxsize=32)
def _figure(places: tuple[Place, ...], thumbnail: int | None) -> Figure:
    fits = [(drawn, found) for drawn in FIGURES.values() if (found := _match(drawn, places))]
    if fits:
        drawn, found = min(fits, key=lambda fit: sum(not r.spare and r.id not in fit[1] for r in fit[0].values()))
        regions = [
            replace(region, id=found.get(name, found["torso"]), spare=name not in found)
            for name, region in drawn.items()
            if name in found or region.spare
        ]
    else:
        regions = _captioned(fitted(_assemble(places), complex(*STAGE) / 2, BETWEEN_CAPTIONS, STAGE[1] - 20))
    if thumbnail:
        regions = fitted(regions, complex(thumbnail, thumbnail) / 2, thumbnail - 12, thumbnail - 12)
    return tuple(regions)


def _kind(place: Place) -> str:
    """Return the kind of shape to draw for a location, whatever the pack calls it."""
    if place.core:
        return "torso"
    if place.role in ("arm", "leg"):
        return place.role
    named = (kind for kind in ("head", "wing", "tail") if kind in (*place.kind.split("_"), *place.id.split("_")))
    return next(named, "torso" if place.role == "vital" else "limb")


def _match(drawn: dict[str, Region], places: tuple[Place, ...]) -> dict[str, str]:
    """Map a figure's regions to locations. Empty if a location is left over or the figure would be headless."""
    found: dict[str, str] = {}
    for place in sorted(places, key=lambda place: place.id not in drawn):
        free = [
            name
            for name, region in drawn.items()
            if name not in found and region.kind == _kind(place) and place.side in (region.side, None)
        ]
        if not free:
            return {}
        found[place.id if place.id in free else free[0]] = place.id
    return found if "head" in found else {}


def _assemble(places: tuple[Place, ...]) -> list[Region]:
    """Build a figure from parts: upright if it has arms, or else seen from below. x counts from the middle."""
    groups = {
        kind: [place for place in places if _kind(place) == kind]
        for kind in ("wing", "tail", "limb", "leg", "torso", "arm", "head")
    }
    upright = bool(groups["arm"])
    regions = []
    for kind, group in groups.items():
        if kind == "torso":
            regions += _trunk(group, upright)
        elif kind in ("head", "tail"):
            part, joint = _part(kind, upright)
            spread = min(50, 150 / max(len(group), 1)) * (1 if kind == "head" else -0.6)
            if kind == "head" and len(group) > 1:
                part = _on_long_neck(part, joint)
            for index, place in enumerate(sorted(group, key=lambda each: {"right": 0, None: 1, "left": 2}[each.side])):
                regions.append(_turned(part, place, joint, spread * (index - (len(group) - 1) / 2)))
        else:
            regions += _limbs(kind, group, upright)
    return regions


def _borrowed(figure: str, name: str) -> Region:
    return replace(FIGURES[figure][name].moved(lambda point: point - MIDDLE), spare=False)


def _tubular(spine: str) -> Region:
    outline, bands = tube(spine)
    middle = curve(spine)
    return Region("", "limb", (outline,), middle[len(middle) // 2], lines=bands)


def _part(kind: str, upright: bool) -> tuple[Region, complex]:
    """Return the shape of a left or central part, and the joint that it turns about."""
    if kind == "wing":
        return _borrowed("wyvern", "left_wing").moved(lambda point: (point - 250j) * 0.55 + 15 + 115j), 35 + 115j
    if kind == "head" and upright:
        return _borrowed("humanoid", "head"), 120j
    if kind == "head":
        shape = curve("0,14 11,18 18,42 31,64 44,52! 38,84 24,102 22,122! 0,132", closed=True, whole=True)
        eye = curve("9,58! 18,61 23,72! 13,68", closed=True)
        return Region("", kind, (shape,), 88j, spots=(eye, tuple(map(flip, eye)))), 140j
    if kind == "tail":
        return _tubular("0,255,19 0,330,15 -10,390,11 6,445,7 0,495,1"), 265j
    if kind == "arm":
        return _borrowed("humanoid", "left_arm"), 58 + 120j
    if kind == "leg" and upright:
        return _borrowed("humanoid", "left_leg"), 26 + 265j
    if kind == "leg":
        return _tubular("20,190,15 70,176,13 108,168,10 140,192,8 170,222,2"), 20 + 190j
    return _tubular("15,215,14 70,225,13 110,205,10 150,222,7 178,205,1"), 15 + 215j


def _on_long_neck(head: Region, joint: complex) -> Region:
    head = head.moved(lambda point: point - 70j)
    neck, _ = tube(f"0,{joint.imag - 100},16 0,{joint.imag - 50},14 0,{joint.imag},17")
    return replace(head, shapes=(neck, *head.shapes))


def _turned(part: Region, place: Place, joint: complex, degrees: float, shift: complex = 0) -> Region:
    turn = rect(1, radians(degrees))
    return replace(part.moved(lambda point: joint + shift + (point - joint) * turn), id=place.id)


def _limbs(kind: str, group: list[Place], upright: bool) -> list[Region]:
    sides = {side: [place for place in group if place.side == side] for side in ("right", "left")}
    for place in group:
        if place.side is None:
            min(sides.values(), key=len).append(place)
    part, joint = _part(kind, upright)
    regions = []
    for side, limbs in sides.items():
        for index, place in enumerate(limbs):
            step = min(40, 110 / len(limbs))
            if kind == "arm" or (kind == "leg" and upright):  # these hang down, so more of them fan outwards
                limb = _turned(part, place, joint, -step * 0.8 * (len(limbs) - 1 - index))
            else:
                offset = step * (index - (len(limbs) - 1) / 2)
                limb = _turned(part, place, joint, offset * 1.2 - (15 if kind == "wing" else 0), offset * 1j)
            regions.append(limb.moved(flip) if side == "right" else limb)
    return regions


def _trunk(group: list[Place], upright: bool) -> list[Region]:
    """Cut the trunk into one slice for each location, from the top down."""
    outline = curve("0,104 30,114 50,150 46,195 54,240 36,284 0,300", closed=True, whole=True)
    plates = tuple(curve(f"-30,{y} 0,{y + 8} 30,{y}") for y in range(150, 270, 22))
    trunk = _borrowed("humanoid", "torso") if upright else Region("", "torso", (outline,), 0, lines=plates)
    low, high = bounds([trunk])
    depth = (high - low).imag / len(group)

    def cut(place: Place, top: float) -> Region:
        shape = tuple(point for point in trunk.shapes[0] if top - 4 <= point.imag <= top + depth + 4)
        return replace(trunk, id=place.id, shapes=((*shape, shape[0]),), anchor=complex(0, top + depth / 2))

    return [cut(place, low.imag + depth * index) for index, place in enumerate(group)]


def _captioned(regions: list[Region]) -> list[Region]:
    """Place the regions' captions evenly down a column on each side."""
    across = sorted(regions, key=lambda region: round(region.anchor.real))
    half = (len(across) + 1) // 2
    labels = {}
    for x, column in ((CAPTION_INSET, across[:half]), (STAGE[0] - CAPTION_INSET, across[half:])):
        for row, region in enumerate(sorted(column, key=lambda region: region.anchor.imag)):
            labels[region.id] = complex(x, STAGE[1] * (row + 0.5) / len(column))
    return [replace(region, label=labels[region.id]) for region in regions]
