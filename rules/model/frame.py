"""The frame: a sheet's body plan and armour, looked up once. No wound changes it."""

from dataclasses import dataclass

from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.content.tables import LocationKind


@dataclass(slots=True)
class BodyLocation:
    kind: LocationKind
    parts: str  # the id of its table of parts
    critical_at: int
    armour: int
    armour_modifier: int  # to hit it


@dataclass(slots=True)
class Frame:
    sheet: Sheet
    locations: dict[str, BodyLocation]
    total_armour: int
    signature: str  # equal for two sheets only if a blow harms them alike


def frame_of(pack: Pack, sheet: Sheet) -> Frame:
    locations, worn = {}, []
    for name, row in pack.bodies[sheet.body].locations.items():
        piece = pack.armour_at(sheet, name)
        kind = pack.location_kinds[row.kind]
        locations[name] = BodyLocation(kind, row.parts or row.kind, row.critical_at, piece.value, piece.modifier)
        worn.append((piece.value, piece.modifier))
    signature = f"{pack.digest} {sheet.body} {sheet.stat(pack.numbers.endurance_stat)} {worn}"
    return Frame(sheet, locations, sum(value for value, _ in worn), signature)
