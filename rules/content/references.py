"""Checks that every id in a sheet or a pack refers to something that exists."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import get_args

from rules.content import language
from rules.content.definitions import Card, Improvised, Ruled
from rules.content.faults import Fault
from rules.content.pack import PLAYABLE, Pack
from rules.content.preset import Group, Preset, Redrawing
from rules.content.sheet import Sheet
from rules.content.tables import ONLY_WALLS, WALL
from rules.util.door_names import DoorName, parse_door
from rules.util.grid import area, parse_square, parse_squares, square_name
from rules.util.names import listing
from rules.util.refusal import Refusal
from rules.util.terms import MAX_COMBATANTS, Data, Outcome, Square

_PLACE = "location or kind of location"


def missing(path: str, name: object, table: Collection[str], what: str) -> Iterator[Fault]:
    if isinstance(name, str) and name not in table:
        yield path, f'there is no {what} "{name}". Choose from: {listing(table)}'


def under(prefix: str, faults: Iterable[Fault]) -> Iterator[Fault]:
    """Put a prefix before each fault's path."""
    return ((f"{prefix}.{path}", problem) for path, problem in faults)


def unfit_for_a_deck(card: Card) -> str | None:
    """Return why this card cannot be chosen for a deck, or None. A stored deck that holds duds is still played."""
    if "innate" in card.tags:
        return f"{card.name} is always available, and cannot be in a deck"
    if "involuntary" in card.tags:
        return f"{card.name} is a dud, which a condition deals in a fight. A deck holds only techniques"
    return None


def techniques(pack: Pack) -> dict[str, Card]:
    return {key: card for key, card in pack.cards.items() if not unfit_for_a_deck(card)}


def sheet_faults(pack: Pack, sheet: Sheet) -> list[Fault]:
    faults = [
        *missing("body", sheet.body, pack.bodies, "body plan"),
        *missing("weapon", sheet.weapon, pack.weapons, "weapon"),
        *missing("shield", sheet.shield, pack.shields, "shield"),
        *missing("armour", sheet.armour, pack.armour, "armour"),
        *missing("caster", sheet.caster, pack.casters, "caster type"),
        *missing("tactics", sheet.tactics, pack.tactics, "tactics"),
        *(fault for name in sheet.spare_weapons for fault in missing("spare_weapons", name, pack.weapons, "weapon")),
        *(fault for name in sheet.deck for fault in missing("deck", name, pack.cards, "card")),
        *(fault for name in sheet.spells for fault in missing("spells", name, pack.spells, "spell")),
        *(fault for name in sheet.kit for fault in missing("kit", name, pack.items, "item")),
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


def lack_faults(pack: Pack, path: str, lacks: Iterable[str]) -> Iterator[Fault]:
    """Find unknown names in what a sheet lacks. Only new files are held to it, since a later pack may clear one."""
    for name in lacks:
        yield from missing(path, name, [*pack.resources, *pack.conditions], "resource or condition")


def has_object_body(pack: Pack, sheet: Sheet) -> bool:
    return sheet.body in pack.bodies and pack.bodies[sheet.body].breaks_at is not None


def character_faults(pack: Pack, sheet: Sheet) -> list[Fault]:
    """Check a sheet that a player is to run, which cannot have an object's body."""
    if has_object_body(pack, sheet):
        living = listing(key for key, body in pack.bodies.items() if body.breaks_at is None)
        return [("body", f"{sheet.body} is an object's body, which a character cannot have. Choose from: {living}")]
    return sheet_faults(pack, sheet)


def nodes(path: str, node: object) -> Iterator[tuple[str, Data]]:
    """Yield a model and every model nested in it, each with its path."""
    if isinstance(node, list):
        for index, item in enumerate(node):
            yield from nodes(f"{path}[{index}]", item)
    elif isinstance(node, Data):
        yield path, node
        for field in _fields(type(node)):
            if (inner := getattr(node, field)) and type(inner) not in (str, int, float):
                yield from nodes(f"{path}.{field}", inner)


@cache
def _fields(model: type[Data]) -> tuple[str, ...]:
    return tuple(model.model_fields)


def ruled(pack: Pack) -> dict[str, Ruled]:
    """Return every condition, card, spell and item, by path."""
    sections = ("conditions", *PLAYABLE)
    return {f"{section}.{name}": entry for section in sections for name, entry in getattr(pack, section).items()}


def reference_faults(pack: Pack, spared: Collection[str] = ()) -> Iterator[Fault]:
    """Check every reference in a pack, except in the rules and encounters whose paths are `spared`."""
    for name in pack.spells:
        if name in pack.cards:
            yield f"spells.{name}", "a card has the same id. Give the spell another"
    for name, item in pack.items.items():
        if name in pack.cards or name in pack.spells:
            yield f"items.{name}", "a card or spell has the same id. Give one of them another"
        for tag in ("innate", "involuntary"):
            if tag in item.tags:
                yield f"items.{name}.tags", f'an item is played from a kit, so it cannot be "{tag}". Take that tag out'
    yield from _condition_faults(pack)
    yield from _rule_faults(pack, spared)
    places = _places(pack)
    for name, suit in pack.armour.items():
        for place in suit.pieces:
            yield from missing(f"armour.{name}.pieces.{place}", place, places, _PLACE)
    for name, tactics in pack.tactics.items():
        yield from missing(f"tactics.{name}.always_aims_at", tactics.always_aims_at, places, _PLACE)
    if faults := list(_body_faults(pack)):
        yield from faults
        return  # sheets cannot be judged without their bodies
    for section, judge in (("characters", character_faults), ("creatures", sheet_faults)):
        for name, sheet in getattr(pack, section).items():
            yield from under(f"{section}.{name}", judge(pack, sheet))
    for name, preset in pack.encounters.items():
        if f"encounters.{name}" not in spared:
            yield from under(f"encounters.{name}", preset_faults(pack, preset))


def _places(pack: Pack) -> dict[str, None]:
    return dict.fromkeys([*pack.location_kinds, *(name for body in pack.bodies.values() for name in body.locations)])


def part_names(pack: Pack) -> dict[str, None]:
    return dict.fromkeys(name for table in pack.parts.values() for name in table)


def _body_faults(pack: Pack) -> Iterator[Fault]:
    for name, kind in pack.location_kinds.items():
        for index, effect in enumerate(kind.effects or ()):
            yield from missing(f"location_kinds.{name}.effects[{index}]", effect, pack.wound_effects, "wound effect")
    for name, body in pack.bodies.items():
        for place, location in body.locations.items():
            path = f"bodies.{name}.locations.{place}"
            yield from missing(f"{path}.kind", location.kind, pack.location_kinds, "kind of location")
            if location.parts or location.kind in pack.location_kinds:
                yield from missing(f"{path}.parts", location.parts or location.kind, pack.parts, "table of parts")


def _condition_faults(pack: Pack) -> Iterator[Fault]:
    suppressible = dict.fromkeys([*(ladder for ladder, _, _ in pack.ladders), *pack.conditions])
    for name, condition in pack.conditions.items():
        path = f"conditions.{name}"
        yield from missing(f"{path}.successor", condition.successor, pack.conditions, "condition")
        for resource in condition.at:
            yield from missing(f"{path}.at.{resource}", resource, pack.resources, "resource")
        for index, held in enumerate(condition.suppresses):
            yield from missing(f"{path}.suppresses[{index}]", held, suppressible, "ladder or condition")


def signals_of(definitions: Iterable[Ruled]) -> dict[str, None]:
    effects = (effect for each in definitions for rule in (*each.rules, *each.listeners) for effect in rule.effects)
    return dict.fromkeys(effect.name for effect in language.walk(effects) if effect.do == "emit")


def _rule_faults(pack: Pack, spared: Collection[str]) -> Iterator[Fault]:
    entries = ruled(pack) | {f"tactics.{name}": tactics for name, tactics in pack.tactics.items()}
    found = (each for path, entry in entries.items() if path not in spared for each in nodes(path, entry))
    signals: dict[str, None] = {}  # filled when a rule first listens for one
    tables: dict[str, tuple[Collection[str], str]] = {
        "condition": (pack.conditions, "condition"),
        "resource": (pack.resources, "resource"),
        "card": (pack.cards, "card"),
        "terrain": (pack.terrain, "terrain"),
        "aim": (_places(pack) | part_names(pack), "location, kind of location or part"),
    }
    named_by: dict[str | None, tuple[Collection[str], str]] = {
        "condition_gained": tables["condition"],
        "condition_lost": tables["condition"],
        "resource_changed": tables["resource"],
        "card_dealt": tables["card"],
        "card_played": (pack.playable, "card or spell"),
        "wound_effect_applied": (pack.wound_effects, "wound effect"),
        "attack_rolled": (get_args(Outcome), "outcome"),
        "signal": (signals, "emitted signal"),
    }
    signals_known = False
    for path, node in found:
        for field in tables:
            if field in _fields(type(node)):
                yield from missing(f"{path}.{field}", getattr(node, field), *tables[field])
        if isinstance(node, language.Rule):
            event = "card_dealt" if node.trigger == "on_draw" else node.event
            if event == "signal" and not signals_known:
                signals_known = True
                signals.update(signals_of(ruled(pack).values()))
            for inner, test in nodes(path, node):
                if isinstance(test, language.EventNames) and event in named_by:
                    yield from missing(f"{inner}.name", test.name, *named_by[event])
                elif isinstance(test, language.EventNames):
                    yield inner, f"{node.event or node.trigger} names nothing, so this never holds. Use another test"


def groups_in(preset: Preset) -> Iterator[tuple[str, Group]]:
    """Yield the starting groups and then those that cues add, each with its path."""
    yield from ((f"groups[{index}]", group) for index, group in enumerate(preset.groups))
    yield from ((f"cues[{index}].add", cue.add) for index, cue in enumerate(preset.cues) if cue.add)


def statuses_in(preset: Preset) -> Iterator[tuple[str, str | Improvised]]:
    for path, group in groups_in(preset):
        yield from ((f"{path}.statuses[{n}].condition", each.condition) for n, each in enumerate(group.statuses))
    for index, cue in enumerate(preset.cues):
        if cue.status:
            yield f"cues[{index}].status.condition", cue.status.condition


def largest_map(preset: Preset) -> tuple[int, int]:
    """Return the greatest width and height that the map reaches, since a cue may enlarge it."""
    maps: list[Preset | Redrawing] = [preset, *(cue.map for cue in preset.cues if cue.map)]
    return max(each.width or 0 for each in maps), max(each.height or 0 for each in maps)


def off_the_map(width: int, height: int) -> str:
    return f"is off the map, which goes from A1 to {square_name((width - 1, height - 1))}"


def preset_faults(pack: Pack, preset: Preset) -> Iterator[Fault]:
    if faults := list(_map_faults(pack, preset)):
        yield from faults
    else:
        yield from _placing_faults(pack, preset)
    for path, status in statuses_in(preset):
        yield from missing(path, status, pack.conditions, "condition")
    for path, group in groups_in(preset):
        yield from missing(f"{path}.creature", group.creature, pack.creatures, "creature")
        if isinstance(group.creature, Sheet):
            yield from under(f"{path}.creature", sheet_faults(pack, group.creature))
        sheet = pack.creatures.get(group.creature) if isinstance(group.creature, str) else group.creature
        if group.elite and (group.role or (sheet and has_object_body(pack, sheet))):
            yield f"{path}.elite", "a bystander or an object takes no turns, so it cannot be an elite. Leave this out"


def _map_faults(pack: Pack, preset: Preset) -> Iterator[Fault]:
    size, largest = (preset.width, preset.height), largest_map(preset)
    yield from _area_faults("walls", preset.walls, *size)
    layers = [("terrain", preset.terrain, size)]
    for index, cue in enumerate(preset.cues):
        if cue.map:
            later = (cue.map.width or largest[0], cue.map.height or largest[1])
            yield from _area_faults(f"cues[{index}].map.clear", cue.map.clear, *largest)
            layers.append((f"cues[{index}].map.terrain", cue.map.terrain, later))
    for path, terrain, within in layers:
        for kind, squares in terrain.items():
            yield from missing(f"{path}.{kind}", kind, pack.terrain, "terrain")
            yield from _area_faults(f"{path}.{kind}", squares, *within)
    yield from _room_faults(pack, preset)


def _room_faults(pack: Pack, preset: Preset) -> Iterator[Fault]:
    drawings: list[tuple[str, Preset | Redrawing, tuple[int, int]]] = [("", preset, (preset.width, preset.height))]
    drawings += [(f"cues[{n}].map.", cue.map, largest_map(preset)) for n, cue in enumerate(preset.cues) if cue.map]
    numbers: dict[DoorName, int] = {}  # of the doors so far, by their squares
    for prefix, drawing, size in drawings:
        yield from _area_faults(f"{prefix}rooms", drawing.rooms, *size)
        for index, door in enumerate(drawing.doors):
            path, hardest = f"{prefix}doors[{index}]", pack.numbers.hardest_difficulty
            if abs(door.difficulty or 0) > hardest:
                yield f"{path}.difficulty", f"a difficulty goes from +{hardest} (easiest) to -{hardest} (hardest)"
            try:
                name = parse_door(door.at)
            except Refusal as refusal:
                yield f"{path}.at", refusal.reason
                continue
            if not isinstance(name, int):
                yield from _square_faults(f"{path}.at", square_name(name[1]), size, {})
                name = numbers.setdefault(name, max(numbers.values(), default=0) + 1)
            elif name not in numbers.values():
                yield f"{path}.at", f"there is no door {name} yet. To make one, name the two squares, as in F5-G5"
            if door.state in ("wall", "gap") and not prefix:  # cues may come in any order
                numbers = {squares: number for squares, number in numbers.items() if number != name}


def _area_faults(path: str, squares: str, width: int, height: int) -> Iterator[Fault]:
    try:
        if outside := [(x, y) for x, y in parse_squares(squares) if x >= width or y >= height]:
            yield path, f"{square_name(outside[0])} {off_the_map(width, height)}"
    except Refusal as refusal:
        yield path, refusal.reason


def _placing_faults(pack: Pack, preset: Preset) -> Iterator[Fault]:
    kinds = dict.fromkeys(area(preset.walls), ONLY_WALLS[WALL])
    kinds |= {square: pack.terrain[kind] for kind, squares in preset.terrain.items() for square in area(squares)}
    closed = {square: kind.name.lower() for square, kind in kinds.items() if kind.is_closed}
    count, room = sum(group.count for group in preset.groups), preset.width * preset.height - len(closed)
    if count > min(MAX_COMBATANTS, room):
        yield "groups", f"these are {count} combatants, and there is room for {min(MAX_COMBATANTS, room)}"
    yield from _square_faults("muster", preset.muster, (preset.width, preset.height), closed)
    taken = set()
    for index, group in enumerate(preset.groups):
        yield from _square_faults(f"groups[{index}].at", group.at, (preset.width, preset.height), closed)
        if group.at and (square := parse_square(group.at)):
            if square in taken:
                yield f"groups[{index}].at", f"{group.at} holds an earlier group. Choose another square"
            taken.add(square)
    changes = [text for cue in preset.cues if cue.map for text in (cue.map.clear, *cue.map.terrain.values())]
    for square in set().union(*map(area, changes)):
        closed.pop(square, None)
    for index, cue in enumerate(preset.cues):
        yield from _square_faults(f"cues[{index}].add.at", cue.add.at if cue.add else None, largest_map(preset), closed)


def _square_faults(path: str, name: str | None, size: tuple[int, int], closed: Mapping[Square, str]) -> Iterator[Fault]:
    if name and (square := parse_square(name)):
        if not (square[0] < size[0] and 0 <= square[1] < size[1]):
            yield path, f"{name} {off_the_map(*size)}"
        elif kind := closed.get(square):
            article = "an" if kind[0] in "aeiou" else "a"
            yield path, f"{name} holds {article} {kind}, where nobody can stand. Choose another square"
