"""A pack: all of the game's numbers and content."""

import hashlib
import zlib
from collections.abc import Container
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, assert_never, get_args, get_origin

from pydantic import Field, TypeAdapter
from pydantic.json_schema import SkipJsonSchema

from rules.content.definitions import Card, Cause, Condition, Injury, Ruled, Spell
from rules.content.language import Effect, Predicate, RemoveCondition, Rule
from rules.content.parts import Shared
from rules.content.preset import Preset
from rules.content.sheet import ArmourPiece, Sheet, Weapon
from rules.content.tables import (
    MAX_TERRAINS,
    ONLY_WALLS,
    BodyPlan,
    Location,
    LocationKind,
    Numbers,
    PartTable,
    Resource,
    SeverityRow,
    Style,
    Terrain,
    WoundEffect,
    faces,
)
from rules.util.compression import lines_of
from rules.util.terms import Amount, Data, Hand, Id, Multiplier, Name, Sense, Severity, Stat, Text

BARE = ArmourPiece()
PLAYABLE = ("cards", "spells", "items")  # the sections that share their ids and names


class Armour(Data):
    """Pieces are keyed by location, or by kind of location, so that one suit fits any body."""

    name: Name
    text: Text = ""
    pieces: dict[Id, ArmourPiece]


class Shield(Data):
    name: Name
    text: Text = ""
    guard: Amount


Arms = Literal["melee", "ranged", "spells"]


class Tactics(Data):
    """How a combatant fights when nobody runs it. The multipliers weigh the scores of its possible plays."""

    name: Name
    text: Text = ""
    default_for: Arms | None = None
    opportunism: Multiplier = 1
    caution: Multiplier = 1
    spells: Multiplier = 1
    aim_margin: Multiplier = 1.1
    always_aims_at: Id | None = None
    keeps_away: Amount = 0
    tolerates: Amount = 0
    stabilises: bool = False
    flees_when: Predicate | None = None
    loyalty: Multiplier = 1  # what a friend's safety is worth; from 3, they guard the worst armoured
    shuns: Annotated[list[Id], Field(max_length=10)] = []  # tags of cards that they never choose
    hunts: bool = False  # goes for the worst armoured foe
    by_habit: bool = False  # attacks the nearest, and plays no card that is not forced


def _is_weighed(effect: Effect) -> bool:
    """Return whether tactics choose this effect by its score. The others have special handling, or are never played."""
    match effect.do:
        case (
            "move"
            | "leave_fight"
            | "play_forced"
            | "attempt"
            | "change_weapon"
            | "stabilise"
            | "hand_over"
            | "take"
            | "reload"
            | "work_door"
        ):
            return False
        case (
            "attack" | "check" | "damage" | "push" | "add_guard" | "add_condition" | "remove_condition"
            | "change_resource" | "deal_card" | "draw" | "discard" | "modify" | "cancel_play" | "emit"
            | "if" | "repeat" | "exhaust" | "end_turn" | "stanch" | "rouse" | "protect" | "lay_terrain"
            | "hold_bleeding" | "resist_death"
        ):  # fmt: skip
            return True
        case _:
            assert_never(effect)


Purpose = Literal["remedy", "protection", "contest"]
REMEDIES = {"stanch", "rouse", "stabilise", "change_resource", "remove_condition", "check", "if"}


def _purpose_of(card: Card, *, is_item: bool) -> Purpose | None:
    verbs = {effect.do for effect in card.played_effects}
    if "protect" in verbs:
        return "protection"
    if card.target in ("ally", "anyone") and verbs <= REMEDIES and (is_item or verbs & {"stanch", "rouse"}):
        return "remedy"
    opposed = any(effect.do == "check" and effect.against for effect in card.played_effects)
    harmless = card.target == "enemy" and not verbs & {"attack", "damage"}
    return "contest" if opposed and harmless and "innate" in card.tags else None


class Pack(Data):
    numbers: Numbers
    unarmed: Weapon
    resources: Annotated[dict[Id, Shared[Resource]], Field(max_length=8)]
    severities: dict[Severity, Shared[SeverityRow]]
    wound_effects: dict[Id, Shared[WoundEffect]]
    location_kinds: dict[Id, Shared[LocationKind]]
    parts: dict[Id, Shared[PartTable]]
    bodies: dict[Id, Shared[BodyPlan]]
    conditions: dict[Id, Shared[Condition]]
    cards: dict[Id, Shared[Card]]
    casters: dict[Id, Stat] = {}
    spells: dict[Id, Shared[Spell]] = {}
    weapons: dict[Id, Shared[Weapon]]
    armour: dict[Id, Shared[Armour]]
    shields: dict[Id, Shared[Shield]] = {}
    tactics: dict[Id, Shared[Tactics]] = {}
    characters: dict[Id, Shared[Sheet]]
    creatures: dict[Id, Shared[Sheet]]
    encounters: dict[Id, Shared[Preset]] = {}
    items: dict[Id, Shared[Card]] = {}
    terrain: Annotated[dict[Id, Shared[Terrain]], Field(max_length=MAX_TERRAINS)] = ONLY_WALLS
    styles: dict[Id, Shared[Style]] = {}
    newer: SkipJsonSchema[list[str]] = []  # the paths of the core entries that format 1 lacked

    SECTIONS: ClassVar[tuple[str, ...]]  # the fields that hold entries by id

    @cached_property
    def compressed(self) -> bytes:
        """The pack as it is stored. Every default is written out, so that no later change in Python can alter it.

        The first line is its JSON with the sections empty. Each entry then has a line: its section, a space, and JSON.
        Parsing a large pack in one piece would take hundreds of megabytes.
        """
        compressor = zlib.compressobj()
        emptied = self.model_copy(update={section: {} for section in self.SECTIONS})
        pieces = [compressor.compress(emptied.model_dump_json().encode())]
        for section in self.SECTIONS:
            for key, entry in getattr(self, section).items():
                line = b"\n%s %s" % (section.encode(), adapter_of(section).dump_json({key: entry}))
                pieces.append(compressor.compress(line))
        return b"".join([*pieces, compressor.flush()])

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for line in lines_of(self.compressed):
            digest.update(line)
        return digest.hexdigest()

    @cached_property
    def playable(self) -> dict[str, Card]:
        return {**self.cards, **self.spells, **self.items}

    @cached_property
    def innate_choices(self) -> list[str]:
        """The innate cards that tactics weigh against a hand: all but those which only move or leave."""
        return [
            name
            for name, card in self.cards.items()
            if "innate" in card.tags
            and not card.effort
            and not self.is_recovery(name)
            and any(map(_is_weighed, card.played_effects))
        ]

    @cached_property
    def recoveries(self) -> dict[str, list[str]]:
        """For each condition that comes of an injury, the quick actions that only take it off their player."""
        found: dict[str, list[str]] = {}
        for name, card in self.cards.items():
            match card.played_effects:
                case [RemoveCondition(who="owner", condition=condition)] if condition in self.injuries:
                    if {"innate", "quick"} <= card.tag_set:
                        found.setdefault(condition, []).append(name)
        return found

    @cached_property
    def door_actions(self) -> list[str]:
        return [name for name, card in self.cards.items() if "innate" in card.tags and card.door]

    @cached_property
    def reloading(self) -> str | None:
        """The action that fills a weapon with shots, if these rules have one."""
        actions = (name for name, card in self.cards.items() if "innate" in card.tags and not card.effort)
        return next((name for name in actions if self.cards[name].only_reloads), None)

    def is_recovery(self, card: str) -> bool:
        return any(card in cards for cards in self.recoveries.values())

    @cached_property
    def efforts(self) -> list[str]:
        """The innate cards that only the downed can play."""
        return [name for name, card in self.cards.items() if card.effort]

    @cached_property
    def injuries(self) -> dict[str, Injury]:
        """The conditions that an injury can put on, each with that injury."""
        return {name: each.injury for name, each in self.conditions.items() if each.injury}

    def can_be_dropped(self, weapon: Weapon) -> bool:
        """Return False for fangs and claws, and for whatever strikes in the style of bare hands."""
        is_bare = weapon is self.unarmed or (weapon.style is not None and weapon.style == self.unarmed.style)
        return weapon.hands > 0 and not is_bare

    @cached_property
    def disarming(self) -> set[str]:
        return {name for name, each in self.conditions.items() if each.disarms}

    @cached_property
    def purposes(self) -> dict[str, Purpose]:
        """The purpose of each card that is seldom useful, so that tactics can rule it out without scoring it."""
        found = {name: _purpose_of(card, is_item=name in self.items) for name, card in self.playable.items()}
        return {name: purpose for name, purpose in found.items() if purpose}

    @cached_property
    def bodies_with_arms(self) -> set[str]:
        return {plan for (plan, _), arms in self.arms.items() if arms}

    @cached_property
    def arms(self) -> dict[tuple[str, Hand], list[str]]:
        """The arm locations for each body plan and dominant hand, with the dominant side first."""
        return {
            (plan, hand): sorted(
                (name for name, row in body.locations.items() if self.location_kinds[row.kind].role == "arm"),
                key=lambda name: body.locations[name].side != hand,
            )
            for plan, body in self.bodies.items()
            for hand in get_args(Hand)
        }

    @cached_property
    def part_by_face(self) -> dict[str, list[str]]:
        return {name: faces(table) for name, table in self.parts.items()}

    @cached_property
    def organs(self) -> dict[str, dict[Sense, list[tuple[str, Location, str]]]]:
        """By body plan and sense: each part that serves it, after its location's id and row."""
        found: dict[str, dict[Sense, list[tuple[str, Location, str]]]] = {plan: {} for plan in self.bodies}
        for plan, body in self.bodies.items():
            for name, location in body.locations.items():
                for part, row in self.parts[location.parts or location.kind].items():
                    if row.serves is not None and row.serves != "grasp":
                        found[plan].setdefault(row.serves, []).append((name, location, part))
        return found

    @cached_property
    def ladders(self) -> list[tuple[str, str, list[tuple[float, str]]]]:
        """Each ladder's name, its resource, and its rungs from the worst down."""
        rungs: dict[tuple[str, str], list[tuple[float, str]]] = {}
        for name, condition in self.conditions.items():
            for resource, level in condition.at.items():
                rungs.setdefault((condition.ladder or resource, resource), []).append((level, name))
        return [(ladder, resource, sorted(steps, reverse=True)) for (ladder, resource), steps in rungs.items()]

    @cached_property
    def collapse_levels(self) -> dict[str, float]:
        """How much of a resource is used up when it puts someone down or kills them, for those that can."""
        return self._collapse_levels(())

    def collapse_levels_for(self, sheet: Sheet) -> dict[str, float]:
        """Return `collapse_levels` without the resources and conditions that a sheet lacks."""
        return self._collapse_levels(sheet.lacks) if sheet.lacks else self.collapse_levels

    def _collapse_levels(self, lacks: Container[str]) -> dict[str, float]:
        found, downing = {}, [each for key, each in self.conditions.items() if each.downs and key not in lacks]
        for name, table in self.resources.items():
            levels = [each.at[name] for each in downing if name in each.at]
            if table.fatal:
                levels.append(table.maximum)
            if name not in lacks and (reachable := [level for level in levels if level <= table.maximum]):
                found[name] = min(reachable)
        return found

    @cached_property
    def maxima(self) -> dict[str, float]:
        return {name: table.maximum for name, table in self.resources.items()}

    @cached_property
    def fatal_resources(self) -> dict[str, Resource]:
        return {name: table for name, table in self.resources.items() if table.fatal}

    @cached_property
    def derived_conditions(self) -> set[str]:
        """The ids of the conditions that follow from a resource or a sense, without being put on."""
        return {name for name, condition in self.conditions.items() if condition.at or condition.below}

    @cached_property
    def sense_levels(self) -> list[tuple[str, Sense, float]]:
        """Each condition that follows from a lost sense, with the sense and the level below which it applies."""
        return [(name, *below) for name, each in self.conditions.items() for below in each.below.items()]

    @cached_property
    def listeners(self) -> dict[str, list[tuple[Ruled, Rule]]]:
        """By kind of event: conditions' listeners, then cards', each in the pack's order."""
        found: dict[str, list[tuple[Ruled, Rule]]] = {}
        for definition in self._ruled():
            for rule in definition.listeners:
                found.setdefault(rule.event or "", []).append((definition, rule))
        return found

    @cached_property
    def heard(self) -> dict[str, set[str]]:
        """By kind of event: whose events any held rule hears. Most events are heard by none, and cost nothing."""
        found: dict[str, set[str]] = {}
        for definition in self._ruled():
            for rule in definition.triggers.get("on_event", []):
                found.setdefault(rule.event or "", set()).add(rule.about)
        return found

    @cached_property
    def carriers(self) -> dict[Cause, set[str]]:
        """The ids of the cards and conditions with a rule for each trigger or event. Most hands hold none."""
        found: dict[Cause, set[str]] = {}
        for name, definition in [*self.conditions.items(), *self.cards.items()]:
            for cause in definition.causes:
                found.setdefault(cause, set()).add(name)
        return found

    def _ruled(self) -> list[Ruled]:
        return [*self.conditions.values(), *self.playable.values()]

    def replacing(self, **changes: object) -> "Pack":
        """Return a pack with these fields changed. Unlike `model_copy`, it does not copy the cached lookups."""
        return Pack(**{name: getattr(self, name) for name in Pack.model_fields} | changes)

    def weapon(self, weapon: str | Weapon | None) -> Weapon:
        return self.weapons[weapon] if isinstance(weapon, str) else weapon or self.unarmed

    def tactics_of(self, sheet: Sheet) -> Tactics:
        """Return the tactics that the sheet names, or else the pack's last default for its way of fighting."""
        if sheet.tactics in self.tactics:
            return self.tactics[sheet.tactics]
        arms = "spells" if sheet.spells else "ranged" if self.weapon(sheet.weapon).mode == "ranged" else "melee"
        fitting = [each for each in self.tactics.values() if each.default_for == arms]
        return fitting[-1] if fitting else Tactics(name="Plain")

    def armour_at(self, sheet: Sheet, location: str) -> ArmourPiece:
        pieces = self.armour[sheet.armour].pieces if isinstance(sheet.armour, str) else sheet.armour or {}
        return pieces.get(location) or pieces.get(self.bodies[sheet.body].locations[location].kind, BARE)


Pack.SECTIONS = tuple(name for name, field in Pack.model_fields.items() if get_origin(field.annotation) is dict)


@cache
def adapter_of(field: str) -> TypeAdapter[Any]:
    annotation: Any = Pack.model_fields[field].annotation
    return TypeAdapter(annotation)
