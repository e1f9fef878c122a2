"""Checks that the ids in a sheet or a pack lead somewhere."""

from collections.abc import Iterator, Mapping

from rules.names import listing
from rules.pack import Pack
from rules.sheet import Sheet

Fault = tuple[str, str]  # a path, and what is wrong there


def missing(path: str, name: object, table: Mapping[str, object], what: str) -> Iterator[Fault]:
    if isinstance(name, str) and name not in table:
        yield path, f'there is no {what} "{name}". Choose from: {listing(table)}'


def sheet_faults(pack: Pack, sheet: Sheet) -> list[Fault]:
    faults = [
        *missing("body", sheet.body, pack.bodies, "body plan"),
        *missing("weapon", sheet.weapon, pack.weapons, "weapon"),
        *missing("shield", sheet.shield, pack.shields, "shield"),
        *missing("armour", sheet.armour, pack.armour, "armour"),
        *missing("caster", sheet.caster, pack.casters, "caster type"),
        *(fault for name in sheet.spare_weapons for fault in missing("spare_weapons", name, pack.weapons, "weapon")),
        *(fault for name in sheet.deck for fault in missing("deck", name, pack.cards, "card")),
        *(fault for name in sheet.spells for fault in missing("spells", name, pack.spells, "spell")),
    ]
    if faults:
        return faults
    locations = pack.bodies[sheet.body].locations
    if isinstance(sheet.armour, dict):
        places = {**locations, **{location.kind: location for location in locations.values()}}
        faults += [fault for name in sheet.armour for fault in missing("armour", name, places, "location")]
    if sheet.spells and not sheet.caster:
        faults.append(("caster", f"spells need a caster type. Choose from: {listing(pack.casters)}"))
    faults += [
        ("deck", f"{name} is always available, and cannot be in a deck")
        for name in sheet.deck
        if "innate" in pack.cards[name].tags
    ]
    weapon = pack.weapon(sheet.weapon)
    if weapon.hands > sum(pack.location_kinds[location.kind].role == "arm" for location in locations.values()):
        faults.append(("weapon", f"a {sheet.body} has too few arms for {weapon.name}. Give it a weapon for no hands"))
    return faults
